"""Approximate risks for a position that is too tangled to count, by belief propagation.

Each constraint tells each of its cells how much likelier a mine is, judging by what the others have
told the rest. Were there no loops among the constraints, this would settle on the exact risks.
"""

from collections.abc import Sequence
from contextlib import suppress

from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import ConstraintSystem

_ROUNDS = 20
_LONGEST_ODDS = 1000.0  # an estimate never sounds certain


def estimate(system: ConstraintSystem, budget: Budget) -> tuple[dict[int, float], float]:
    """Each undecided cell's risk, and the odds on a mine in a cell that touches no number."""
    cell_count = len(system.undecided)
    density = _odds(system.mines_left, cell_count - system.mines_left)
    prior = density
    evidence = dict.fromkeys(system.undecided, 1.0)  # the product of what a cell has been told
    told = [[1.0] * len(cells) for cells, _ in system.constraints]

    def risks() -> list[float]:
        return [1 - 1 / (1 + prior * factor) for factor in evidence.values()]

    with suppress(OverBudget):
        for _ in range(_ROUNDS):
            for (cells, need), factors in zip(system.constraints, told, strict=True):
                budget.spend(10 + len(cells) * (5 + need))
                others = [evidence[cell] / old for cell, old in zip(cells, factors, strict=True)]
                factors[:] = _factors([prior * other for other in others], need)
                for cell, other, factor in zip(cells, others, factors, strict=True):
                    evidence[cell] = other * factor
            budget.spend(cell_count)
            expected = sum(risks())
            prior = _odds(prior * density, _odds(expected, cell_count - expected))
    doubt = 1 / _LONGEST_ODDS
    hedged = (min(max(risk, doubt), 1 - doubt) for risk in risks())
    return dict(zip(evidence, hedged, strict=True)), prior


def _factors(odds: Sequence[float], need: int) -> list[float]:
    """For each cell, the odds that the others hold one mine too few, against just enough."""
    weights = [1.0] + [0.0] * need  # of all the cells holding 0, 1, 2... mines
    for cell in odds:
        for mines in range(need, 0, -1):
            weights[mines] += cell * weights[mines - 1]
    factors = []
    for cell in odds:
        one_fewer = enough = 0.0
        for weight in weights:  # takes this cell back out
            one_fewer, enough = enough, weight - cell * enough
        factors.append(_odds(one_fewer, enough))
    return factors


def _odds(towards: float, against: float) -> float:
    if towards >= against * _LONGEST_ODDS:
        return _LONGEST_ODDS
    return towards / against if against < towards * _LONGEST_ODDS else 1 / _LONGEST_ODDS
