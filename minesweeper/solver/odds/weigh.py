"""Joining the regions through the total number of mines.

The mines that the regions do not hold lie in the *interior*: the cells that touch no number.
The counts reach 10**3000, so they are decimals, which neither overflow nor round to zero.
"""

from collections.abc import Mapping, Sequence
from decimal import Context, Decimal, localcontext
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.solver.odds.budget import Budget
from minesweeper.solver.odds.puzzle import ImpossiblePosition
from minesweeper.solver.odds.tally import uncertain

_ROUNDING = Context(prec=19, Emax=999_999, Emin=-999_999)
_ZERO = Decimal(0)
_LEAST_SHARE = 1e-100
_FACTORIALS = list(accumulate(range(1, MAX_SIDE**2 + 1), _ROUNDING.multiply, initial=Decimal(1)))


class Weights(NamedTuple):
    layouts: Decimal  # of the whole board
    shares: list[dict[int, float]]  # for each region, the chance of each possible mine count
    interior_risk: float


def weigh(
    regions: Sequence[Mapping[int, int]], interior: int, mines: int, budget: Budget
) -> Weights:
    """Combine regions, each given as its number of layouts for each number of mines."""
    fewest = [min(region) for region in regions]
    spare = mines - sum(fewest)  # lists below are indexed by how many of these have been used
    with localcontext(_ROUNDING):
        prefixes = [[Decimal(1)]]
        for region, least in zip(regions, fewest, strict=True):
            before = prefixes[-1]
            budget.spend(3 * len(before) * len(region))
            after = [_ZERO] * (len(before) + max(region) - least)
            for held, count in region.items():
                ways = Decimal(count)
                for used, earlier in enumerate(before, held - least):
                    after[used] += earlier * ways
            prefixes.append(after)

        frontier = prefixes.pop()
        rest = [_choose(interior, spare - used) for used in range(len(frontier))]
        totals = list(map(mul, frontier, rest))
        layouts = sum(totals, _ZERO)
        if not layouts:
            raise ImpossiblePosition(_miscount(spare, interior + len(frontier) - 1))
        mined = sum(map(mul, totals, range(spare, -1, -1)), _ZERO)
        clear = sum(map(mul, totals, range(interior - spare, interior + 1)), _ZERO)
        risk = uncertain(float(mined / (mined + clear))) if mined and clear else float(not clear)

        shares = []
        for region, least in zip(reversed(regions), reversed(fewest), strict=True):
            before = prefixes.pop()
            share = {}
            wider = [_ZERO] * len(before)  # `rest`, with this region counted in
            for held, count in region.items():
                ways, others = Decimal(count), rest[held - least :]
                if total := sum(map(mul, before, others), _ZERO):
                    share[held] = max(float(total * ways / layouts), _LEAST_SHARE)
                    wider = [so_far + ways * other for so_far, other in zip(wider, others)]  # noqa: B905
            shares.append(share)
            rest = wider
    return Weights(layouts, shares[::-1], risk)


def _choose(cells: int, mines: int) -> Decimal:
    if not 0 <= mines <= cells:
        return _ZERO
    return _FACTORIALS[cells] / (_FACTORIALS[mines] * _FACTORIALS[cells - mines])


def _miscount(spare: int, room: int) -> str:
    if spare < 0:
        return f"its numbers need at least {-spare} more than the mine count"
    if spare > room:
        return f"the mine count is at least {spare - room} more than it has room for"
    return "no layout that fits its numbers has that many mines"
