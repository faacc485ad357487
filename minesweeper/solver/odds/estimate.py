"""Approximate risks for clues that are too tangled to count."""

from collections.abc import Sequence
from contextlib import suppress

from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.puzzle import Clue

_ROUNDS = 30
_DOUBT = 0.001


def estimate(clues: Sequence[Clue], density: float, budget: Budget) -> dict[int, float]:
    risk = {cell: density for cells, _ in clues for cell in cells}
    with suppress(OverBudget):
        for _ in range(_ROUNDS):
            for cells, need in clues:
                budget.spend(3 * len(cells))
                scale = need / sum(risk[cell] for cell in cells)
                for cell in cells:
                    risk[cell] = min(max(risk[cell] * scale, _DOUBT), 1 - _DOUBT)
    return risk
