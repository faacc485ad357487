"""The proofs behind `explain`, and every claim in its words, against brute force."""

import re
from random import Random

import pytest

from minesweeper.solver import proof
from minesweeper.solver.hints import explain
from minesweeper.solver.odds import analyse
from minesweeper.solver.odds.budget import Budget
from tests.solver.oracle import all_layouts, hidden_cells, scattered, showing, touching
from tests.solver.proofs import is_tight, played, proves, small_positions

CELL = r"[Rr]ow (\d+), column (\d+)"
pytestmark = pytest.mark.usefixtures("stopped_clock")


def index(position, row, col):
    return (int(row) - 1) * position.cols + int(col) - 1


def proved(position, cells, mine=False):
    return proof.prove(position, frozenset(cells), mine, proof.Allowance())


def spoken(step):
    return "\n".join(frame.spoken for frame in step.frames)


def clues_of(step):
    return {clue for frame in step.frames for clue in frame.clues}


@pytest.mark.parametrize("mine", [False, True])
def test_small_boards_agree_with_every_layout(mine):
    kinds, tight = set(), []
    for position in (position for seed in range(100) for position in small_positions(seed)):
        layouts, hidden = all_layouts(position), set(hidden_cells(position))
        if cells := hidden.intersection(*layouts) if mine else hidden.difference(*layouts):
            found = proved(position, cells, mine)
            assert found.cell in cells
            tight.append(is_tight(position, found))
            kinds.add((found.uses_mine_count, bool(found.refutation)))
    assert len(kinds) == 4, "direct and indirect proofs, with and without the count"
    assert sum(tight) > 0.95 * len(tight), "a spare number stays only if it shortens the argument"


@pytest.mark.parametrize("seed", range(6))
def test_expert_clues_are_enough_and_few_are_spare(seed):
    safe = {position: analyse(position).safe for position in played(seed, 16, 30, 99)}
    proofs = {position: proved(position, cells) for position, cells in safe.items() if cells}
    local = {position: found for position, found in proofs.items() if not found.uses_mine_count}
    assert len(local) > 10
    assert sum(is_tight(*it) for it in local.items()) > 0.9 * len(local)


@pytest.mark.slow
def test_the_words_claim_only_what_is_so():
    claims = 0
    for position in (position for seed in range(70) for position in played(seed, 6, 6, 9)):
        step = explain(position, flagging=False)
        text = spoken(step)
        assert text.isascii()
        for number, row, col in re.findall(rf"[Tt]he (\d) at {CELL}", text):
            assert index(position, row, col) in clues_of(step)
            assert position.numbers[index(position, row, col)] == int(number)
        analysis = analyse(position)
        for row, col, claim in re.findall(rf"{CELL} is (safe|a mine)", text.split("Suppose")[0]):
            proven = analysis.mines if claim == "a mine" else analysis.safe
            assert index(position, row, col) in proven
            claims += 1
    assert claims > 100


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
            (frame,) = explain(position, flagging=False).frames
            assert "already has its" in frame.text
    assert easy > 100


@pytest.mark.slow
@pytest.mark.parametrize("steps", [0, 300, 3000])
def test_a_proof_cut_short_is_still_a_proof(monkeypatch, steps):
    monkeypatch.setattr(proof, "Budget", lambda _, seconds: Budget(steps, seconds))
    for position in (position for seed in range(30) for position in small_positions(seed)):
        safe, step = analyse(position).safe, explain(position, flagging=False)
        assert (step.action == "dig") == bool(safe)
        if safe:
            assert safe.issuperset(step.cells)
            found = proved(position, safe)
            assert proves(position, found.clues, found.uses_mine_count, found.cell, mine=False)


@pytest.mark.parametrize("side", [30, 100])
def test_a_cell_walled_in_by_mines_is_proven_by_counting(side):
    wall = {1, side, side + 1}
    mines = frozenset(wall.union(range(4 * side, side * side, 7)))
    position = showing(side, side, mines, set(range(1, side * side)) - mines)
    step = explain(position, flagging=False)
    assert (step.cells, step.technique) == ((0,), "Counting the mines")
    assert set(step.frames[-1].mines) == mines


def test_a_huge_tangle_of_numbers_gets_a_sound_and_short_hint():
    position, mines = scattered(Random(3), 100, 100, 3000, 2500)
    step = explain(position, flagging=False)
    assert step.action == "dig"
    assert mines.isdisjoint(step.cells)
    assert len(spoken(step)) < 500


def test_an_easy_proof_survives_an_analysis_that_used_up_the_time(monkeypatch):
    readings = iter([0.0])
    monkeypatch.setattr(proof, "monotonic", lambda: next(readings, 60.0))
    position, _ = scattered(Random(3), 30, 30, 150, 250)
    step = explain(position, flagging=False)
    assert (len(clues_of(step)), step.technique) == (1, "All its mines found")
