"""From a position to the risk of each cell, within a bounded effort."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from minesweeper.engine.position import Position
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.estimate import estimate
from minesweeper.solver.odds.exact import Odds
from minesweeper.solver.odds.pairs import settle_pairs
from minesweeper.solver.odds.puzzle import Puzzle, check_mine_count
from minesweeper.solver.odds.regions import split
from minesweeper.solver.odds.settle import settle
from minesweeper.solver.odds.tally import Tally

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
    puzzle = settle(position)
    with suppress(OverBudget):
        odds = Odds.of(puzzle, Budget(*_FIRST_TRY))
        return _report(position, puzzle, odds.groups(), exact=True)

    puzzle = settle_pairs(puzzle, Budget(*_PAIRS))
    regions = sorted(split(puzzle.clues), key=len)
    tallies = []
    budget = Budget(*_SECOND_TRY)
    with suppress(OverBudget):
        for clues in regions:
            tallies.append(Tally.of(clues, budget))
        odds = Odds(tallies, puzzle.interior(), puzzle.mines_left, budget)
        return _report(position, puzzle, odds.groups(), exact=True)
    return _report(position, puzzle, _estimated(puzzle, tallies), exact=False)


def _estimated(puzzle: Puzzle, tallies: list[Tally]) -> Groups:
    """Estimates for all cells, then better risks and proofs for the regions that were counted."""
    check_mine_count(puzzle.mines_left, *puzzle.mine_bounds())
    risks, odds_on_a_mine = estimate(puzzle, Budget(*_ESTIMATE))
    for cell, risk in risks.items():
        yield risk, (cell,)
    for tally in tallies:
        yield from zip(
            tally.risks(tally.shares_at(odds_on_a_mine)), tally.region.groups, strict=True
        )


def _report(position: Position, puzzle: Puzzle, groups: Groups, exact: bool) -> Analysis:
    risks = [0.0] * len(position.numbers)
    safe, mines = [], []
    for risk, cells in ((1.0, puzzle.mines), *groups):
        for cell in cells:
            risks[cell] = risk
        if risk == 0.0:
            safe.append(cells)
        elif risk == 1.0:
            mines.append(cells)
    return Analysis(tuple(risks), exact, puzzle.safe.union(*safe), puzzle.mines.union(*mines))
