import json
from dataclasses import replace
from datetime import datetime

import pytest

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Move
from minesweeper.play.record import Record, Unranked
from minesweeper.records import format
from minesweeper.records.format import from_json, to_data, to_json
from tests.conftest import ROOT
from tests.records.games import SAMPLES, random_game, win


def move(action="dig", row=0, col=2, seconds=0):
    return {"action": action, "row": row, "col": col, "seconds": seconds}


@pytest.mark.parametrize("seed", range(20))
def test_a_record_comes_back_the_same(seed):
    record = random_game(seed)
    assert from_json(to_json(record)) == record


def test_a_game_with_flags_but_no_dig_has_no_layout():
    record = replace(win(), mines=None, moves=(Move(Action.FLAG, 3, 0.0),), seconds=0.0)
    assert from_json(to_json(record)) == record


def test_version_1_still_opens():
    assert from_json((SAMPLES / "record-v1.json").read_bytes()) == Record(
        settings=Settings(3, 4, 2, first_click="safe", seed=7),
        mines=frozenset({0, 11}),
        moves=(
            Move(Action.DIG, 1, 0.0),
            Move(Action.FLAG, 0, 1.25),
            Move(Action.CHORD, 1, 2.5),
            Move(Action.DIG, 8, 4.125),
        ),
        seconds=4.125,
        name="Zoë",
        started=datetime.fromisoformat("2026-04-08T14:30:00+02:00"),
        unranked=frozenset({Unranked.SEEDED}),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_saved_again_by_an_editor_is_the_same(encoding):
    record = win()
    text = json.dumps(to_data(record) | {"note": "mine", "rows": 3.0}, indent=1, ensure_ascii=False)
    assert from_json(text.replace("\n", "\r\n").encode(encoding)) == record


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a Minesweeper record"),
        ({"version": 2, "moves": "unheard of"}, "version 2 record: update"),
        ({"version": 0}, "the version"),
        ({"rows": 101}, "rows must be"),
        ({"rows": None}, '"rows" must be a whole number'),
        ({"rows": True}, '"rows" must be a whole number'),
        ({"mines": 3}, "layout is 3x3 with 2 mines, not 3x3 with 3"),
        ({"layout": ["*..", "..", "..*"]}, "row 2 has 2 cells"),
        ({"layout": None}, "move 1 digs, but there is no"),
        ({"no_guess": "false"}, "true or false"),
        ({"name": "a\x1b[2J"}, "control characters"),
        ({"started": "2026-04-08"}, '"started" must be like'),
        ({"started": "0001-01-01T00:00:00+14:00"}, '"started" must be like'),
        ({"unranked": ["lucky"]}, '"unranked" takes assisted'),
        ({"seconds": 3}, "clock runs backwards"),
        ({"seconds": float("nan")}, '"seconds" must be from 0'),
        ({"seconds": 10**400}, '"seconds" must be from 0'),
        ({"moves": [move(col=3)]}, 'move 1: "col" must be a whole number from 0 to 2'),
        ({"moves": [move("poke")]}, 'move 1: "action" takes dig, flag, chord'),
        ({"moves": [move(seconds=2), move(seconds=1)]}, "move 2: the clock runs backwards"),
        ({"moves": [move(col=0), move()]}, "move 2 comes after the game was lost"),
        ({"moves": [move()] * 100_001}, "at most 100,000 moves"),
    ],
)
def test_an_inconsistent_record_is_refused_with_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        from_json(json.dumps(to_data(win()) | change))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b" \n", "empty"),
        (b"name,date", "not a JSON record"),
        (b'{"a": 1,}', "line 1, column"),
        (b"\x80\x81\x82\x83", "not UTF-8"),
        (b"[" * 1_000_000, "nesting too deep"),
        (b"9" * 5000, "number too long"),
        (b" " * (format.MAX_BYTES + 1), "at most 20,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_text_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        from_json(text)


def test_every_truncation_is_called_one():
    text = to_json(win()).rstrip()
    for length in range(1, len(text)):
        with pytest.raises(InputError, match="cut short"):
            from_json(text[:length])


def test_the_example_in_the_manual_is_a_won_game():
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    example = manual.split("```json")[1].split("```")[0]
    assert from_json(example).played_out().status.value == "won"


def test_a_finished_game_lasts_as_long_as_its_moves():
    won = to_data(random_game(0)) | {"rows": 1, "cols": 3, "mines": 1, "layout": ["*.."]}
    won |= {"moves": [move()], "seconds": 0}
    with pytest.raises(InputError, match=r'ends at .* but "seconds" is 900'):
        from_json(to_json(replace(from_json(json.dumps(won)), seconds=900)))


def test_a_replay_under_another_ending_is_told_which_ones_are_read():
    with pytest.raises(InputError, match="nor named as an AVF, EVF"):
        from_json(b"\x80\x81\x82\x83")
