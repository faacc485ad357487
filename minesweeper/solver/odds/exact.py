"""Exact odds for a whole puzzle, and for the puzzle with something more supposed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from minesweeper.solver.odds.budget import Budget
from minesweeper.solver.odds.puzzle import Cells, Puzzle
from minesweeper.solver.odds.regions import narrow_path, split
from minesweeper.solver.odds.tally import Region, Tally
from minesweeper.solver.odds.weigh import Weighing


@dataclass
class Odds:
    """Raises ImpossiblePosition when made, if no layout fits."""

    tallies: list[Tally]
    interior: Cells  # the undecided cells that touch no number
    mines_left: int
    budget: Budget

    def __post_init__(self) -> None:
        regions = [tally.layouts for tally in self.tallies]
        self._weighing = Weighing(regions, len(self.interior), self.mines_left, self.budget)
        self.layouts = self._weighing.layouts

    @classmethod
    def of(cls, puzzle: Puzzle, budget: Budget) -> "Odds":
        tallies = [Tally.of(clues, budget) for clues in split(puzzle.clues)]
        return cls(tallies, puzzle.interior(), puzzle.mines_left, budget)

    def groups(self) -> Iterator[tuple[float, Sequence[int] | Cells]]:
        """Every undecided cell, in groups that share a risk."""
        for tally, shares in zip(self.tallies, self._weighing.shares(), strict=True):
            yield from zip(tally.risks(shares), tally.region.groups, strict=True)
        if self.interior:
            yield self._weighing.interior_risk(), self.interior


class Supposition:
    """Extra clues over some sets of cells. Only the regions that they touch are counted again."""

    def __init__(self, odds: Odds, scopes: Sequence[Cells]) -> None:
        cells = frozenset().union(*scopes)
        touched = [tally for tally in odds.tallies if not cells.isdisjoint(tally.region.cells)]
        self._odds = odds
        self._untouched = [tally for tally in odds.tallies if tally not in touched]
        self._interior = odds.interior - cells
        self._needs = [*chain.from_iterable(tally.needs for tally in touched)]
        scopes = [*chain.from_iterable(tally.region.scopes for tally in touched), *scopes]
        self._region = Region(scopes, narrow_path(scopes), odds.budget)

    def holding(self, *needs: int) -> Odds:
        """The odds if the sets hold these numbers of mines."""
        odds = self._odds
        odds.budget.spend(30 * len(odds.tallies))
        tally = Tally(self._region, [*self._needs, *needs], odds.budget)
        return Odds([*self._untouched, tally], self._interior, odds.mines_left, odds.budget)
