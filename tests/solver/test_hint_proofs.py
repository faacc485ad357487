"""Every hint's clues, and every claim in its text, against brute force."""

import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from minesweeper.solver.hints import hint, proof
from minesweeper.solver.odds import analyse
from minesweeper.solver.odds.budget import Budget
from tests.solver.oracle import all_layouts, hidden_cells, scattered, showing, touching
from tests.solver.proofs import assert_tight, played, proves, small_positions

CELL = r"[Rr]ow (\d+), column (\d+)"


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """Only counted work may end a search, however busy the machine is."""
    monkeypatch.setattr("minesweeper.solver.odds.budget.monotonic", lambda: 0.0)
    monkeypatch.setattr(proof, "monotonic", lambda: 0.0)


def index(position, row, col):
    return (int(row) - 1) * position.cols + int(col) - 1


def test_small_boards_agree_with_every_layout():
    kinds = Counter()
    for position in (position for seed in range(100) for position in small_positions(seed)):
        layouts = all_layouts(position)
        safe = set(hidden_cells(position)).difference(*layouts)
        advice = hint(position)
        assert advice.safe == bool(safe)
        share = sum(advice.cell in mines for mines in layouts) / len(layouts)
        assert advice.risk == pytest.approx(share)
        if safe:
            assert_tight(position, advice.clues, advice.uses_mine_count, advice.cell, mine=False)
            assert all(mines.issuperset(advice.mines) for mines in layouts)
        kinds[advice.safe, advice.uses_mine_count, "Suppose" in advice.text] += 1
    assert len(kinds) == 5, "guesses, and direct and indirect proofs with and without the count"


@pytest.mark.parametrize("seed", range(6))
def test_expert_clues_are_enough_and_none_is_spare(seed):
    hints = [(position, hint(position)) for position in played(seed, 16, 30, 99)]
    local = [(position, it) for position, it in hints if it.safe and not it.uses_mine_count]
    assert len(local) > 10
    for position, advice in local:
        assert_tight(position, advice.clues, False, advice.cell, mine=False)


def test_the_text_claims_only_what_the_clues_prove():
    claims = 0
    for position in (position for seed in range(70) for position in played(seed, 6, 6, 9)):
        advice = hint(position)
        assert advice.text.isascii()
        for number, row, col in re.findall(rf"[Tt]he (\d) at {CELL}", advice.text):
            assert index(position, row, col) in advice.clues
            assert position.numbers[index(position, row, col)] == int(number)
        certain = advice.text.partition("Suppose")[0]
        for row, col, claim in re.findall(rf"{CELL} is (safe|a mine)", certain):
            cell, mine = index(position, row, col), claim == "a mine"
            assert proves(position, advice.clues, advice.uses_mine_count, cell, mine)
            claims += 1
    assert claims > 200


def test_a_number_with_all_its_mines_is_preferred_to_harder_reasoning():
    easy = 0
    for position in (position for seed in range(30) for position in played(seed, 9, 9, 16)):
        hidden = set(hidden_cells(position))
        numbers = [
            (touching(9, 9, cell) & hidden, number)
            for cell, number in enumerate(position.numbers)
            if number is not None
        ]
        full = [cells for cells, number in numbers if len(cells) == number]
        if any(len(cells & mines) == n < len(cells) for cells, n in numbers for mines in full):
            easy += 1
            advice = hint(position)
            assert len(advice.clues) <= 2
            assert "already has its" in advice.text
    assert easy > 100


def test_flags_are_never_believed():
    random = Random(1)
    for position in (position for seed in range(60) for position in small_positions(seed)):
        flags = frozenset(cell for cell in hidden_cells(position) if random.random() < 0.4)
        safe = set(hidden_cells(position)).difference(*all_layouts(position))
        advice = hint(replace(position, flags=flags))
        assert set(advice.wrong_flags) == safe & flags
        if safe:
            assert advice.cell in (safe - flags or safe)
            assert_tight(position, advice.clues, advice.uses_mine_count, advice.cell, mine=False)


@pytest.mark.parametrize("steps", [0, 300, 3000])
def test_a_proof_cut_short_is_still_a_proof(monkeypatch, steps):
    monkeypatch.setattr(proof, "Budget", lambda _, seconds: Budget(steps, seconds))
    for position in (position for seed in range(30) for position in small_positions(seed)):
        advice = hint(position)
        assert advice.safe == bool(analyse(position).safe)
        if advice.safe:
            assert proves(position, advice.clues, advice.uses_mine_count, advice.cell, mine=False)


@pytest.mark.parametrize("side", [30, 100])
def test_a_cell_walled_in_by_mines_is_proven_by_counting(side):
    wall = {1, side, side + 1}
    mines = frozenset(wall.union(range(4 * side, side * side, 7)))
    advice = hint(showing(side, side, mines, set(range(1, side * side)) - mines))
    assert (advice.cell, advice.uses_mine_count) == (0, True)
    assert set(advice.mines) == mines
    assert len(advice.clues) <= len(mines)


def test_a_huge_tangle_of_numbers_gets_a_sound_and_short_hint():
    position, mines = scattered(Random(3), 100, 100, 3000, 2500)
    advice = hint(position)
    assert advice.safe
    assert advice.cell not in mines
    assert len(advice.text) < 500


def test_an_easy_proof_survives_an_analysis_that_used_up_the_time(monkeypatch):
    readings = iter([0.0])
    monkeypatch.setattr(proof, "monotonic", lambda: next(readings, 60.0))
    position, _ = scattered(Random(3), 30, 30, 150, 250)
    advice = hint(position)
    assert len(advice.clues) == 1
    assert "touches no mines" in advice.text
