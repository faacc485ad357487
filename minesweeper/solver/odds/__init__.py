"""The chance of a mine under every hidden cell, within a bounded effort.

`constraints` applies each number on its own and splits what is left into independent regions,
`counting` counts each region's layouts, and `exact` joins them through the total number of mines.
When the `budget` does not cover that, pairs are compared and `estimate` fills in the rest.
"""

from collections.abc import Collection, Iterable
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
    split,
)
from minesweeper.solver.odds.counting import CountedRegion
from minesweeper.solver.odds.estimate import estimate
from minesweeper.solver.odds.exact import Odds

__all__ = ["Analysis", "ImpossiblePosition", "analyse"]

Groups = Iterable[tuple[float, Collection[int]]]  # a risk, and the cells that have it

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
        odds = Odds.of(system, Budget(*_FIRST_TRY))
        return _report(position, system, odds.groups(), exact=True)

    system = settle_pairs(system, Budget(*_PAIRS))
    regions = sorted(split(system.constraints), key=len)
    counted_regions = []
    budget = Budget(*_SECOND_TRY)
    with suppress(OverBudget):
        for constraints in regions:
            counted_regions.append(CountedRegion.of(constraints, budget))
        odds = Odds(counted_regions, system.interior(), system.mines_left, budget)
        return _report(position, system, odds.groups(), exact=True)
    return _report(position, system, _estimated(system, counted_regions), exact=False)


def _estimated(system: ConstraintSystem, counted_regions: list[CountedRegion]) -> Groups:
    """Estimates for all cells, then better risks and proofs for the regions that were counted."""
    check_mine_count(system.mines_left, *system.mine_bounds())
    risks, odds_on_a_mine = estimate(system, Budget(*_ESTIMATE))
    for cell, risk in risks.items():
        yield risk, (cell,)
    for counted in counted_regions:
        yield from zip(
            counted.risks(counted.shares_at(odds_on_a_mine)), counted.region.groups, strict=True
        )


def _report(position: Position, system: ConstraintSystem, groups: Groups, exact: bool) -> Analysis:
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
