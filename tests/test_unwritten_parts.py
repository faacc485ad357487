"""The game grows as a student writes the parts, and nothing stands in for one that is absent."""

import pytest

from minesweeper import Game, InputError, LogicFault, Settings, Status
from minesweeper.engine.board import Face
from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.logic import load_logic
from minesweeper.play.game import Action
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session
from minesweeper.records.store import GameStore

CORNERS = {"settings": Settings(3, 3, 2), "mines": {0, 8}, "name": "Ada"}


@pytest.fixture(params=["raise NotImplementedError", '"""To do."""\n    pass'])
def without(request, logic_file):
    def load(*parts):
        stubs = (f"def {FUNCTIONS[part]}(*given):\n    {request.param}\n" for part in parts)
        path = logic_file.with_name(f"without{len(parts)}.py")
        path.write_text(logic_file.read_text("utf-8") + "".join(stubs), "utf-8")
        return load_logic(path)

    return load


def test_without_part_1_a_dig_says_so(without):
    session = Session(Settings(), name="Ada", logic=without(*FUNCTIONS))
    with pytest.raises(InputError, match="Part 1 is not written yet"):
        session.play(Action.DIG, 0)
    assert session.game.mines is None and "Part 1 places" in session.page.text


@pytest.mark.parametrize("absent", [(2, 3, 4), (2,)])
def test_part_1_alone_shows_its_bombs(without, absent):
    session = Session(Settings(), name="Ada", logic=without(*absent))
    assert session.play(Action.DIG, 0) == [0]
    shown = {cell for cell, face in enumerate(session.view.faces) if face == Face.MINE}
    assert shown == session.game.mines and len(shown) == 40
    assert "Part 2" in session.page.text and "Part 1" not in session.page.text
    assert session.unranked == {Unranked.FAULTY_RULES}
    session.play(Action.DIG, min(shown))
    assert session.ending.verdict is None and "Part 2 is not written" in session.page.text


@pytest.mark.parametrize(
    ("absent", "position", "status"),
    [
        ((3, 4), "##0/###/0##", Status.PLAYING),
        ((4,), "#10/121/01#", Status.PLAYING),
        ((5, 6), "F10/121/01F", Status.WON),
    ],
)
def test_each_further_part_adds_its_own_rule(without, absent, position, status):
    session = Session(**CORNERS, logic=without(*absent))
    session.play(Action.DIG, 2)
    session.play(Action.DIG, 6)
    assert (str(session.game.position).split(), session.game.status) == (
        position.split("/"),
        status,
    )
    assert Face.MINE not in session.view.faces


def test_parts_5_and_6_say_that_they_are_absent(without, logic_file, home):
    before = logic_file.with_name("high_scores.csv").read_bytes()
    session = Session(Settings(), name="Ada", logic=without(5, 6))
    session.play(Action.DIG, 0)
    session.play(Action.DIG, min(session.game.mines))
    summary = GameStore(session.game.logic).finish(session.record, session.game)
    assert [problem[:26] for problem in summary.problems] == [
        f"Part {part} is not written yet," for part in (5, 6)
    ]
    assert logic_file.with_name("high_scores.csv").read_bytes() == before


def test_a_game_played_under_whole_rules_is_never_replayed_under_half(without):
    session = Session(**CORNERS)
    session.play(Action.DIG, 2)
    with pytest.raises(LogicFault):
        Session.from_record(session.record, logic=without(3))
    with pytest.raises(LogicFault):
        Game.from_layout("*../.../..*", logic=without(3)).dig(2)
