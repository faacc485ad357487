"""Joining the regions through the total number of mines.

The mines that the regions do not hold lie in the *interior*: the cells that touch no number.
The counts reach 10**3000, so they are decimals, which neither overflow nor round to zero.
"""

from collections.abc import Mapping, Sequence
from decimal import Context, Decimal, localcontext
from functools import lru_cache
from itertools import accumulate
from math import prod
from operator import mul

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.solver.odds.budget import Budget
from minesweeper.solver.odds.puzzle import ImpossiblePosition, check_mine_count
from minesweeper.solver.odds.tally import LEAST_CHANCE, risk_from

ROUNDING = Context(prec=19, Emax=999_999, Emin=-999_999)
_ZERO, _ONE = Decimal(0), Decimal(1)
_FACTORIALS = list(accumulate(range(1, MAX_SIDE**2 + 1), ROUNDING.multiply, initial=_ONE))


class Weighing:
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
