"""Exact odds, by joining the regions through the total number of mines.

The mines that the regions do not hold lie in the *interior*: the cells that touch no number.
The counts reach 10**3000, so they are decimals, which neither overflow nor round to zero.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from functools import lru_cache
from itertools import accumulate, chain
from math import prod
from operator import mul

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.solver.odds.budget import Budget
from minesweeper.solver.odds.constraints import (
    Cells,
    ConstraintSystem,
    ImpossiblePosition,
    check_mine_count,
    narrow_path,
    split,
)
from minesweeper.solver.odds.counting import LEAST_CHANCE, CountedRegion, Region, risk_from

ROUNDING = Context(prec=19, Emax=999_999, Emin=-999_999)
_ZERO, _ONE = Decimal(0), Decimal(1)
_FACTORIALS = list(accumulate(range(1, MAX_SIDE**2 + 1), ROUNDING.multiply, initial=_ONE))


@dataclass
class Odds:
    """Raises ImpossiblePosition when made, if no layout fits."""

    counted_regions: list[CountedRegion]
    interior: Cells  # the undecided cells that touch no number
    mines_left: int
    budget: Budget

    def __post_init__(self) -> None:
        regions = [counted.layouts for counted in self.counted_regions]
        self._board_count = BoardCount(regions, len(self.interior), self.mines_left, self.budget)
        self.layouts = self._board_count.layouts

    @classmethod
    def of(cls, system: ConstraintSystem, budget: Budget) -> "Odds":
        counted_regions = [
            CountedRegion.of(constraints, budget) for constraints in split(system.constraints)
        ]
        return cls(counted_regions, system.interior(), system.mines_left, budget)

    def groups(self) -> Iterator[tuple[float, Sequence[int] | Cells]]:
        """Every undecided cell, in groups that share a risk."""
        for counted, shares in zip(self.counted_regions, self._board_count.shares(), strict=True):
            yield from zip(counted.risks(shares), counted.region.groups, strict=True)
        if self.interior:
            yield self._board_count.interior_risk(), self.interior


class Supposition:
    """Extra constraints on some sets of cells. Only the regions they touch are counted again."""

    def __init__(self, odds: Odds, scopes: Sequence[Cells]) -> None:
        cells = frozenset().union(*scopes)
        touched = [
            counted
            for counted in odds.counted_regions
            if not cells.isdisjoint(counted.region.cells)
        ]
        self._odds = odds
        self._untouched = [counted for counted in odds.counted_regions if counted not in touched]
        self._interior = odds.interior - cells
        self._needs = [*chain.from_iterable(counted.needs for counted in touched)]
        scopes = [*chain.from_iterable(counted.region.scopes for counted in touched), *scopes]
        self._region = Region(scopes, narrow_path(scopes), odds.budget)

    def holding(self, *needs: int) -> Odds:
        """The odds if the sets hold these numbers of mines."""
        odds = self._odds
        odds.budget.spend(30 * len(odds.counted_regions))
        counted = CountedRegion(self._region, [*self._needs, *needs], odds.budget)
        return Odds([*self._untouched, counted], self._interior, odds.mines_left, odds.budget)


class BoardCount:
    """Each region is given as its number of layouts for each number of mines.

    The *spare* mines are those left when every region has the fewest it can hold. The lists here
    are indexed by how many spare mines the regions have used.
    """

    def __init__(
        self, regions: Sequence[Mapping[int, int]], interior: int, mines: int, budget: Budget
    ) -> None:
        fewest = sum(map(min, regions))
        check_mine_count(mines, fewest, sum(map(max, regions)) + interior)
        self._regions = regions
        self._interior = interior
        self._spare = mines - fewest
        self._flexible = []  # the regions whose mines can vary, and the ways to fill those before
        with localcontext(ROUNDING):
            ways = [_ONE]
            for index, region in enumerate(regions):
                if len(region) > 1:
                    budget.spend(len(ways) * len(region))
                    self._flexible.append((index, ways))
                    ways = _extended(ways, region)
            self._ways_inside = [_choose(interior, self._spare - n) for n in range(len(ways))]
            self._totals = list(map(mul, ways, self._ways_inside))
            self._total = sum(self._totals, _ZERO)
            rigid = (count for region in regions if len(region) == 1 for count in region.values())
            self.layouts = self._total * prod(rigid)
        if not self.layouts:
            raise ImpossiblePosition("no layout that fits its numbers has that many mines")

    def interior_risk(self) -> float:
        spare, cells = self._spare, self._interior
        with localcontext(ROUNDING):
            mined = sum(map(mul, self._totals, range(spare, -1, -1)), _ZERO)
            clear = sum(map(mul, self._totals, range(cells - spare, cells + 1)), _ZERO)
            return risk_from(self._share(mined), self._share(clear))

    def shares(self) -> list[dict[int, float]]:
        """For each region, the chance of each number of mines that it can really hold."""
        shares = [dict.fromkeys(region, 1.0) for region in self._regions]
        after = self._ways_inside  # the ways to fill all that comes after a region
        with localcontext(ROUNDING):
            for index, before in reversed(self._flexible):
                region = self._regions[index]
                fewest = min(region)
                share = shares[index] = {}
                onward = [_ZERO] * len(before)
                for held, layouts in region.items():
                    count, rest = Decimal(layouts), after[held - fewest :]
                    if others := sum(map(mul, before, rest), _ZERO):
                        share[held] = self._share(count * others)
                        onward = [a + count * b for a, b in zip(onward, rest, strict=False)]
                after = onward
        return shares

    def _share(self, layouts: Decimal) -> float:
        return max(float(layouts / self._total), LEAST_CHANCE) if layouts else 0.0


def _extended(ways: list[Decimal], region: Mapping[int, int]) -> list[Decimal]:
    fewest = min(region)
    extended = [_ZERO] * (len(ways) + max(region) - fewest)
    for held, layouts in region.items():
        count = Decimal(layouts)
        for used, earlier in enumerate(ways, held - fewest):
            extended[used] += earlier * count
    return extended


@lru_cache(maxsize=1024)
def _choose(cells: int, mines: int) -> Decimal:
    if not 0 <= mines <= cells:
        return _ZERO
    return _FACTORIALS[cells] / (_FACTORIALS[mines] * _FACTORIALS[cells - mines])
