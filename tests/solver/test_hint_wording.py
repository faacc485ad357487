"""What hints say, on positions that can be checked by eye."""

import pytest

from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position
from minesweeper.play.pages import hint_pages
from minesweeper.solver.frames import percent, places
from minesweeper.solver.hints import Explainer, explain
from minesweeper.solver.odds import ImpossiblePosition
from tests.solver.proofs import played


def hint_for(text, mines):
    """Its pages, as they are spoken to a player who does without flags."""
    position = Position.from_text(text, mines)
    return [page.spoken for page in hint_pages(explain(position, flagging=False), position)]


@pytest.mark.parametrize(
    ("board", "mines", "words"),
    [
        ("######/#12###/#00###", 5, "touches no mines"),
        ("####/1221", 2, "allows at most one mine in row 1, columns 3 and 4"),
        ("#####/###21/##310/##100", 5, ", which already has one mine, so"),
        ("###/121", 2, "must be a mine"),
        ("1##/###", 1, "The board has 1 mine."),
        ("##/##", 0, "The board has no mines"),
        ("######/#2##3#/##212#/##1011/##3210/####10", 9, "Suppose"),
        ("##/11", 1, "it is a true 50/50"),
    ],
)
def test_the_reasoning_is_spoken(board, mines, words):
    assert words in " ".join(hint_for(board, mines))


def test_counting_asks_the_player_to_look_at_the_counter():
    assert hint_for("##/##", 0)[1] == "Count the mines that are left."


def test_a_long_count_sums_up_the_mines_already_found():
    position = Position.from_text("1#1" * 20 + "1##", 21)
    narrator = Explainer(position).why([62], mine=False)
    assert [frame.spoken for frame in narrator.frames] == [
        "One step at a time, 21 numbers (among them those at row 1, columns 1, 4, 7, 10, 13 and 16)"
        " settle 21 mines.",
        "The board has 21 mines and 21 are found, which leaves none, so row 1, column 63 is safe.",
    ]


def test_the_first_two_pages_keep_the_cell_back():
    for position in played(0, 16, 30, 99):
        step = explain(position, flagging=False)
        if step.action == "dig":
            name = cell_name(step.cells[0], 30)
            for page in hint_pages(step, position)[:2]:
                assert not any(name + after in page.spoken for after in " ,;.")


def test_a_wrong_flag_is_pointed_out():
    nudge, *_, last = hint_for("1F1F#", 2)
    assert nudge.startswith("One of your flags is wrong")
    assert last == "So the flag at row 1, column 4 is wrong: take it off."


def test_an_impossible_position_is_refused():
    with pytest.raises(ImpossiblePosition):
        hint_for("2#", 1)


@pytest.mark.parametrize(
    ("risk", "text"),
    [
        (0, "0%"),
        (1e-9, "under 0.1%"),
        (1 / 3, "33.3%"),
        (0.1, "10%"),
        (0.99999, "over 99.9%"),
        (1, "100%"),
    ],
)
def test_only_a_certainty_reads_as_one(risk, text):
    assert percent(risk) == text


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ([5], "row 2, column 2"),
        ([2, 0, 1], "row 1, columns 1, 2 and 3"),
        ([1, 5], "rows 1 and 2, column 2"),
        ([0, 1, 7], "row 1, columns 1 and 2, and row 2, column 4"),
        ([0, 5, 10], "row 1, column 1; row 2, column 2; and row 3, column 3"),
    ],
)
def test_cells_are_listed_compactly(cells, text):
    assert places(Position.from_text("####/####/####", 1), cells) == text
