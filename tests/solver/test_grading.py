"""Grades and verdicts, against every layout."""

from collections import Counter

import pytest

from minesweeper.engine.errors import InputError, NotInBoard
from minesweeper.engine.position import Position
from minesweeper.solver.grading import Grade, grade, verdict
from tests.solver.oracle import all_layouts, hidden_cells
from tests.solver.proofs import proves, small_positions

# The second cell is a mine, the fourth is safe, and one of the last two is a mine.
ROW = Position.from_text("1#1###", 2)


def true_risks(position):
    layouts = all_layouts(position)
    return {
        cell: sum(cell in mines for mines in layouts) / len(layouts)
        for cell in hidden_cells(position)
    }


def test_every_dig_is_graded_and_explained_as_brute_force_says(monkeypatch):
    for module in ("odds.budget", "hints.proof"):  # a busy machine must not cut a proof short
        monkeypatch.setattr(f"minesweeper.solver.{module}.monotonic", lambda: 0.0)
    seen = Counter()
    for position in (position for seed in range(60) for position in small_positions(seed)):
        risks = true_risks(position)
        lowest = min(risks.values())
        for cell, risk in risks.items():
            guess = Grade.FORCED_GUESS if lowest else Grade.NEEDLESS_GUESS
            expected = {0: Grade.SAFE, 1: Grade.MINE}.get(risk, guess)
            seen[expected] += 1
            loss = verdict(position, cell)
            for it in grade(position, [cell]), loss:
                assert (it.grade, it.cell) == (expected, cell)
                assert (it.risk, it.lowest_risk) == pytest.approx((risk, lowest))
            if loss.better is not None:
                assert risks[loss.better] == pytest.approx(lowest)
            assert all(risks[mine] == 1 for mine in loss.mines)
            if expected in (Grade.MINE, Grade.NEEDLESS_GUESS):
                mine = expected is Grade.MINE
                counts = "ount the mines" in loss.text
                proven = cell if mine else loss.better
                assert proves(position, loss.clues, counts, proven, mine)
                for spare in loss.clues:
                    assert not proves(position, set(loss.clues) - {spare}, counts, proven, mine)
    assert all(seen[kind] > 50 for kind in Grade)


def test_a_chord_is_as_bad_as_its_worst_cell():
    assert grade(ROW, [3]).grade is Grade.SAFE
    assert (grade(ROW, [3, 4]).grade, grade(ROW, [3, 4]).cell) == (Grade.NEEDLESS_GUESS, 4)
    assert (grade(ROW, [4, 1, 3]).grade, grade(ROW, [4, 1, 3]).cell) == (Grade.MINE, 1)


def test_a_logic_error_says_why_the_cell_was_a_mine():
    loss = verdict(ROW, 1)
    assert (loss.title, loss.clues, loss.better) == ("Logic error", (0,), 3)
    assert loss.text.splitlines() == [
        "Row 1, column 2 had to be a mine.",
        "The 1 at row 1, column 1 touches only one hidden cell, so row 1, column 2 is a mine.",
        "There was a safe cell at row 1, column 4.",
    ]


def test_a_needless_guess_shows_the_safe_cell():
    loss = verdict(ROW, 5)
    assert (loss.title, loss.better, loss.mines) == ("Needless guess", 3, (1,))
    assert "had a risk of 50%, but row 1, column 4 was certainly safe." in loss.text


def test_bad_luck_sets_the_risk_beside_the_lowest():
    position = Position.from_text("1##/###/###", 2)
    careless, careful = verdict(position, 1), verdict(position, 8)
    assert careless.title == careful.title == "Bad luck"
    assert careless.text == (
        "You had to guess. Row 1, column 2 had a risk of 33.3%."
        " The lowest risk was 20%, at row 1, column 3."
    )
    assert careful.better is None
    assert careful.text.endswith("had a risk of 20%, the lowest there was.")


def test_a_mine_under_a_proven_safe_cell_is_blamed_on_the_numbers():
    assert verdict(ROW, 3).title == "Wrong numbers"


@pytest.mark.parametrize(
    ("cells", "error"), [([], InputError), ([6], NotInBoard), ([3, -1], NotInBoard)]
)
def test_a_move_needs_cells_on_the_board(cells, error):
    with pytest.raises(error):
        grade(ROW, cells)
