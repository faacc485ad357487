"""What hints say, on positions that can be checked by eye."""

import pytest

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position
from minesweeper.solver.hints import hint, percent
from minesweeper.solver.hints.phrases import places
from minesweeper.solver.odds import ImpossiblePosition
from tests.solver.proofs import played


def hint_for(text, mines):
    return hint(Position.from_text(text, mines))


def test_a_mine_is_established_before_it_is_used():
    advice = hint_for("1#1##", 2)
    assert (advice.cell, advice.clues, advice.mines) == (3, (2, 0), (1,))
    assert advice.steps == (
        "There is a safe move: you do not need to guess.",
        "Look at the 1 at row 1, column 1 and the 1 at row 1, column 3.",
        "Dig row 1, column 4. It is safe.\n"
        "The 1 at row 1, column 1 touches only one hidden cell, so row 1, column 2 is a mine.\n"
        "The 1 at row 1, column 3 already has its mine, so row 1, column 4 is safe.",
    )


@pytest.mark.parametrize(
    ("board", "mines", "cells", "words"),
    [
        ("####/11##", 2, {2, 6}, "This is the 1-1 pattern."),
        ("######/#12###/#00###", 5, None, "touches no mines"),
        ("######/###432/#32100/#20000/#10000/#10000", 9, {30}, "This is the 1-2 pattern."),
        ("####/1221", 2, {0, 3}, "allows at most one mine in row 1, columns 1 and 2"),
        ("#####/###21/##310/##100", 5, {2}, ", which already has one mine, so"),
        ("###/121", 2, {1}, "must be a mine"),
        ("1##/###", 1, {2, 5}, "The board has 1 mine."),
        ("##/##", 0, {0}, "The board has no mines"),
        ("######/#2##3#/##212#/##1011/##3210/####10", 9, None, "Suppose"),
    ],
)
def test_the_reasoning_is_named(board, mines, cells, words):
    advice = hint_for(board, mines)
    assert advice.safe
    assert words in advice.text
    assert cells is None or advice.cell in cells


def test_counting_asks_the_player_to_look_at_the_counter():
    advice = hint_for("1##/###", 1)
    assert (advice.clues, advice.uses_mine_count) == ((0,), True)
    assert advice.steps[1] == "Look at how many mines are left, and at the 1 at row 1, column 1."


def test_a_long_count_sums_up_the_mines_already_found():
    advice = hint_for("1#1" * 20 + "1##", 21)
    assert (advice.cell, len(advice.clues), len(advice.mines)) == (62, 21, 21)
    assert advice.text.splitlines()[1:] == [
        "One step at a time, 21 numbers (among them those at row 1, columns 1, 4, 7, 10, 13 and 16)"
        " settle 21 mines.",
        "The board has 21 mines and 21 are found, which leaves none, so row 1, column 63 is safe.",
    ]


def test_the_first_two_steps_keep_the_cell_back():
    for position in played(0, 16, 30, 99):
        advice = hint(position)
        name = cell_name(advice.cell, 30)
        assert name in advice.text
        for step in advice.steps[:2]:
            assert not any(name + after in step for after in " ,;.")


def test_a_wrong_flag_is_pointed_out():
    advice = hint_for("1F1F#", 2)
    assert (advice.cell, advice.wrong_flags) == (3, (3,))
    assert "at least one is wrong" in advice.steps[0]
    assert advice.text.startswith("Take the flag off row 1, column 4 and dig it.")
    assert "The flag at row 1, column 4 is wrong" in advice.text


def test_a_flag_that_might_be_right_is_left_alone():
    assert hint_for("F#/11", 1).wrong_flags == ()


def test_with_nothing_safe_it_gives_the_best_guess_and_its_risk():
    advice = hint_for("##/11", 1)
    assert (advice.safe, advice.risk, advice.clues) == (False, 0.5, ())
    assert "you have to guess" in advice.steps[0]
    assert "50%" in advice.text


def test_positions_with_no_move_are_refused():
    with pytest.raises(ImpossiblePosition):
        hint_for("2#", 1)
    with pytest.raises(InputError, match="nothing left to dig"):
        hint_for("1#", 1)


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
