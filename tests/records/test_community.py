import json
import random
import struct

import ms_toollib
import pytest

from minesweeper.engine.errors import InputError
from minesweeper.engine.textboard import Layout
from minesweeper.play.game import Status
from minesweeper.play.record import Result
from minesweeper.records import community
from minesweeper.records.files import open_record
from minesweeper.records.format import from_json, to_json
from tests.records.games import SAMPLES

RECORDED = ["beginner.evf", "intermediate.avf", "intermediate.rmv", "expert.mvf"]
BUTTONS = {"left": (2, 3), "right": (4, 5), "middle": (6, 7), "right, then both": (4, 2, 3, 5)}
WON = [("left", 0, 2), ("left", 2, 0)]


def evf(clicks, *, rows=3, cols=3, mines=(0, 8), count=2, bbbv=2, seconds=None, name=b"Ann"):
    """An EVF file of the first version, written by hand, with a second between clicks."""
    time = (len(clicks) - 1 if seconds is None else seconds) * 1000
    header = struct.pack(">4BHBHH", 1, 0, rows, cols, count, 16, 0, bbbv) + time.to_bytes(3)
    texts = b"test\0" + name + b"\0\0\0" + b"1775658600000000\0" * 2 + b"\0"
    size = (rows * cols + 7) // 8
    board = sum(1 << (size * 8 - 1 - mine) for mine in mines).to_bytes(size)
    events = b"".join(
        bytes([code]) + (n * 1000).to_bytes(3) + struct.pack(">HH", col * 16 + 8, row * 16 + 8)
        for n, (button, row, col) in enumerate(clicks)
        for code in BUTTONS[button]
    )
    return header + texts + board + events + b"\xff"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_it(content, name="game.EVF"):
        (tmp_path / name).write_bytes(content)
        return open_record(tmp_path / name)

    yield open_it
    assert not (tmp_path / "crash.log").exists()


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_games_give_their_known_values(shared_replays, name):
    known = json.loads((shared_replays / "games.json").read_bytes())[name]
    record = open_record(shared_replays / name)
    game, cols = record.new_game(), record.settings.cols
    effective = [
        [move.action, *divmod(move.cell, cols)] for move in record.moves if move.apply(game)
    ]
    assert effective == known["moves"]
    assert Layout(record.settings.rows, cols, record.mines) == Layout.from_text(known["layout"])
    assert (game.bbbv, record.seconds, game.status) == (known["bbbv"], known["seconds"], Status.WON)
    assert from_json(to_json(record)) == record


@pytest.mark.parametrize("name", RECORDED)
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_recorded_games_cut_short_are_refused(shared_replays, opened, name, share):
    content = (shared_replays / name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        opened(content[: int(len(content) * share)], name)


def clicks_by_both(path):
    video = getattr(ms_toollib, f"{path.suffix[1:].title()}Video")(str(path))
    video.parse()
    video.analyse()
    video.current_time = 1e8
    record = open_record(path)
    return Result.of(record.played_out(), record.moves, record.seconds).clicks, video.cl


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_games_have_the_clicks_that_ms_toollib_counts(shared_replays, name):
    ours, theirs = clicks_by_both(shared_replays / name)
    assert ours == theirs


@pytest.mark.parametrize("seed", range(8))
def test_idle_clicks_are_counted_as_ms_toollib_does(tmp_path, seed):
    pick = random.Random(seed).choice
    before = [(pick(["right", "right", "middle"]), 0, 0) for _ in range(seed % 5)]
    idle = [(pick(list(BUTTONS)), *pick([(0, 1), (0, 2), (1, 2)])) for _ in range(8)]
    path, clicks = tmp_path / "game.evf", [WON[0], *idle, WON[1]]
    path.write_bytes(evf(before + clicks, seconds=len(clicks) - 1))
    ours, theirs = clicks_by_both(path)
    assert ours == theirs


def test_a_chord_on_a_blank_opens_what_flags_had_held_back(opened):
    flags = [("right", 0, 2), ("right", 1, 2)]
    clicks = [*flags, ("left", 0, 0), *flags, ("middle", 0, 1), ("left", 0, 4)]
    record = opened(evf(clicks, rows=2, cols=5, mines=[9], count=1, seconds=4))
    assert (record.played_out().status, len(record.moves)) == (Status.WON, 7)


def test_an_unsupported_version_of_clone_is_named(opened):
    texts = b"Minesweeper Clone", b"2004-2007", b"An author", b"2007 release 2"
    with pytest.raises(InputError, match="from Clone 2007 release 2, an unsupported version"):
        opened(b"".join(bytes([len(it)]) + it for it in texts) + bytes(40), "game.mvf")


def test_a_lost_game_written_by_ms_toollib():
    record = open_record(SAMPLES / "lost.evf")
    assert [f"{move.action} {move.cell}" for move in record.moves] == [
        *("flag 0", "flag 2", "flag 2"),
        *("dig 1", "dig 1", "chord 1", "dig 8"),
    ]
    assert [move.seconds for move in record.moves[:4]] == [0, 0, 0, 0]
    assert (record.name, record.played_out().exploded) == ("Ann", (8,))


def test_a_replay_with_no_date_takes_that_of_its_file(opened, tmp_path):
    dated = evf([("left", 0, 1), ("left", 0, 0)])
    record = opened(dated.replace(b"1775658600000000", b"0"))
    saved = (tmp_path / "game.EVF").stat().st_mtime
    assert record.started.timestamp() == pytest.approx(saved, abs=1)


def test_a_wide_board_a_middle_click_and_a_click_off_the_board(opened):
    clicks = [("left", 0, 1), ("right", 0, 0), ("left", 2, 4), ("middle", 0, 1)]
    record = opened(evf(clicks, rows=2, cols=4, mines=[0], count=1))
    assert record.settings.shape == (2, 4, 1)
    assert record.moves == (("dig", 1, 0), ("flag", 0, 1), ("dig", 1, 2), ("chord", 1, 3))
    assert record.unranked == {"imported"}


@pytest.mark.parametrize(("name", "shown"), [(b"", "Anonymous"), (b"\x1b" + b"a" * 99, "a" * 40)])
def test_any_name_is_made_fit_to_show(opened, name, shown):
    assert opened(evf(WON, name=name)).name == shown


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (evf(WON)[:-9], "cut short"),
        (b"\x63" + evf(WON)[1:], "unsupported version of EVF"),
        (evf(WON, count=3), "must have 3 mines"),
        (evf(WON, bbbv=5), "claims a 3BV of 5"),
        (evf(WON, seconds=60), "claims 60.0 seconds"),
        (evf(WON[:1]), "stop before the game is won or lost"),
        (evf(WON, cols=101), "columns must be"),
        (evf([("right", 0, 0)] * 2000, rows=255, cols=255), "too many clicks"),
        (bytes(community.MAX_BYTES + 1), "at most 5,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_replay_is_refused_with_the_cause(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content)


@pytest.mark.parametrize("suffix", community.SUFFIXES)
def test_another_kind_of_file_under_the_name_is_refused(opened, suffix):
    with pytest.raises(InputError, match=f"not an {suffix[1:].upper()} replay"):
        opened(b"<html>Not found</html>", f"game{suffix}")


def test_without_the_extra_the_message_says_what_to_install(opened, monkeypatch):
    monkeypatch.setattr(community, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*replays"):
        opened(evf(WON))
