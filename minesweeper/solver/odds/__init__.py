"""The chance of a mine under every hidden cell, within a bounded effort.

`constraints` applies each number on its own, and `counting` counts the layouts of what is left.
When the `budget` does not cover that, pairs are compared and an estimate fills in the rest.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from minesweeper.engine.position import Position
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import (
    ConstraintSystem,
    ImpossiblePosition,
    check_mine_count,
    settle,
    settle_pairs,
)
from minesweeper.solver.odds.counting import Odds, Risks, split

__all__ = ["Analysis", "ImpossiblePosition", "analyse"]

# Steps and seconds for each stage. The seconds add up to well under the 2 that are promised.
_FIRST_TRY = 60_000, 0.1  # covers the positions of ordinary play
_PAIRS = 600_000, 0.15
_SECOND_TRY = 1_000_000, 0.45
_ESTIMATE = 800_000, 0.25


@dataclass(frozen=True)
class Analysis:
    """What a position says about its hidden cells. Their risk is 0.0 or 1.0 only with proof."""

    risk: tuple[float, ...]  # the chance of a mine in each cell; 0.0 on open cells
    exact: bool  # False when the position was too tangled, and the risks are estimates
    safe: frozenset[int]  # hidden cells that are proven safe
    mines: frozenset[int]  # hidden cells that are proven mines


def analyse(position: Position) -> Analysis:
    """The chance of a mine under each cell, with every layout that fits equally likely.

    Flags are ignored. Raises ImpossiblePosition on finding that no layout fits.
    """
    system = settle(position)
    with suppress(OverBudget):
        return _report(position, system, Odds.of(system, Budget(*_FIRST_TRY)).risks(), exact=True)

    system = settle_pairs(system, Budget(*_PAIRS))
    counted = []
    budget = Budget(*_SECOND_TRY)
    with suppress(OverBudget):
        for region in sorted(split(system.constraints), key=lambda region: len(region.constraints)):
            counted.append(region.count(budget))
        odds = Odds(system, counted, system.interior(), budget)
        return _report(position, system, odds.risks(), exact=True)

    check_mine_count(system.mines_left, *system.mine_bounds())
    estimates, odds_on_a_mine = _estimate(system, Budget(*_ESTIMATE))
    risks: Risks = [(risk, (cell,)) for cell, risk in estimates.items()]
    for region in counted:  # these have better risks, and proofs
        risks += region.risks_at(odds_on_a_mine)
    return _report(position, system, risks, exact=False)


def _report(position: Position, system: ConstraintSystem, groups: Risks, exact: bool) -> Analysis:
    risks = [0.0] * len(position.numbers)
    safe, mines = [], []
    for risk, cells in ((1.0, system.mines), *groups):
        for cell in cells:
            risks[cell] = risk
        if risk == 0.0:
            safe.append(cells)
        elif risk == 1.0:
            mines.append(cells)
    return Analysis(tuple(risks), exact, system.safe.union(*safe), system.mines.union(*mines))


# Approximate risks for a position that is too tangled to count, by belief propagation.
#
# Each constraint tells each of its cells how much likelier a mine is, judging by what the others
# have told the rest. Were there no loops among the constraints, this would settle on exact risks.

_ROUNDS = 20
_LONGEST_ODDS = 1000.0  # an estimate never sounds certain


def _estimate(system: ConstraintSystem, budget: Budget) -> tuple[dict[int, float], float]:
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
