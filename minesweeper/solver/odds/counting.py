"""Exact odds: counting each region's layouts, and joining the regions through the mine count.

A region is counted by dynamic programming along it. Each constraint has two counters: the mines
and the safe cells that it still needs. Filling a group of cells lowers the counters of its
constraints, and none may go below zero. Part-filled layouts with the same counters can be finished
in the same ways, so they are counted as one *state*.

A state is an integer. Each counter is four bits under a guard bit, which going below zero clears,
so one subtraction and one mask try a filling against every constraint. A full constraint leaves its
place to a later one. The mines used so far sit above the counters.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Context, Decimal, localcontext
from functools import cached_property, lru_cache
from itertools import accumulate, chain, combinations, product
from math import comb, nextafter
from operator import mul
from typing import Any

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import (
    Cells,
    Constraint,
    ConstraintSystem,
    ImpossiblePosition,
    check_mine_count,
    constraints_by_cell,
)

_COUNTER_BITS = 5
_CONSTRAINT_BITS = 2 * _COUNTER_BITS
_GUARDS = 0b10000_10000
_LEAST_CHANCE = 1e-300  # what is possible is never given less, so that it cannot round to zero
_MAX_LAYOUTS = 1e200  # of a region; leaves room in a float for the chance of each
# For each size of group: the ways to hold so many mines and so many safe cells. They are floats
# because Python is quickest at multiplying two of those.
_FILLINGS = [
    [(float(comb(size, mines)), float(mines), float(size - mines)) for mines in range(size + 1)]
    for size in range(9)
]

Count = Any  # of a board's layouts: a float, or a Decimal where that could overflow
_MOST_CELLS_FOR_FLOATS = 1000
_DECIMALS = Context(prec=19, Emax=999_999, Emin=-999_999)
_FACTORIALS = list(accumulate(range(1, MAX_SIDE**2 + 1), _DECIMALS.multiply, initial=Decimal(1)))

Risks = list[tuple[float, Collection[int]]]  # a risk, and the cells that have it
# Cells that touch the same constraints; a 1 in the mine counter of each of those; and the
# counters of the ones that begin here.
Group = tuple[list[int], int, int]
# A state and the ways to it; a filling's ways, mines and safe cells; and the next state.
Transition = tuple[int, float, float, float, float, int]


def split(constraints: Sequence[Constraint]) -> Iterator["Region"]:
    """The regions, each in an order that leaves few constraints half filled at a time."""
    constraints_at = constraints_by_cell(constraints)
    cells_left = [len(cells) for cells, _ in constraints]
    wanted = [(len(cells) - need) << _COUNTER_BITS | need for cells, need in constraints]
    place_of = [0] * len(constraints)  # a 1 in its mine counter, once it is begun
    fullest_first = cells_left.__getitem__
    for first in range(len(constraints)):
        if place_of[first]:
            continue
        members, groups, begun, beginning = [], [], [first], wanted[first]
        place_of[first] = 1
        vacant: list[int] = []
        while begun:
            begun.sort(key=fullest_first)
            current = begun.pop(0)
            members.append(constraints[current])
            alike: dict[int, list[int]] = {}
            for cell in constraints[current][0] if cells_left[current] else ():
                places = 0
                for index in constraints_at.pop(cell, ()):
                    if not place_of[index]:
                        begun.append(index)
                        place = vacant.pop() if vacant else 1 << _CONSTRAINT_BITS * len(begun)
                        place_of[index] = place
                        beginning += place * wanted[index]
                    cells_left[index] -= 1
                    places += place_of[index]
                if places in alike:
                    alike[places].append(cell)
                elif places:
                    alike[places] = group = [cell]
                    groups.append((group, places, beginning))
                    beginning = 0
            vacant.append(place_of[current])
        yield Region(members, groups, one_mine=1 << _CONSTRAINT_BITS * len(vacant))


class Region:
    """Constraints that share no cell with any others. It has to be counted before it is asked."""

    def __init__(self, constraints: list[Constraint], groups: list[Group], one_mine: int) -> None:
        self.constraints = constraints
        self._groups = groups
        self._one_mine = one_mine  # the bit above the counters
        self._guards = one_mine // ((1 << _CONSTRAINT_BITS) - 1) * _GUARDS
        self._transitions: list[tuple[list[int], list[Transition]]] = []  # for each group
        self._fixed_risks: Risks = []  # kept if no other region can change them

    @cached_property
    def cells(self) -> Cells:
        return frozenset().union(*(cells for cells, _ in self.constraints))

    def count(self, budget: Budget) -> "Region":
        """Find the `fewest` mines that it holds, and its `layouts` with so many, one more, etc."""
        guards, one_mine = self._guards, self._one_mine
        step_cost = 1 + one_mine.bit_length() // 400  # long integers are slow, and take memory
        budget.spend(50 * len(self.constraints))  # covers the groups that have few states
        states = {guards: 1.0}  # each with the number of ways to reach it
        for cells, places, beginning in self._groups:
            fillings = _FILLINGS[len(cells)]
            if len(states) > 4:
                budget.spend(len(states) * len(fillings) * step_cost)
            one_safe = places << _COUNTER_BITS
            all_safe, one_more = beginning - one_safe * len(cells), one_safe - places + one_mine
            transitions = []
            following: dict[int, float] = {}
            for state, count in states.items():
                after = state + all_safe
                for ways, mines, safes in fillings:
                    if after & guards == guards:
                        following[after] = following.get(after, 0.0) + count * ways
                        transitions.append((state, count, ways, mines, safes, after))
                    after += one_more
            self._transitions.append((cells, transitions))
            states = following
        if not states:
            raise ImpossiblePosition
        self._ends = range(min(states), max(states) + 1, one_mine)
        self.fewest = self._ends.start // one_mine
        self.layouts = [states.get(end, 0.0) for end in self._ends]
        if max(self.layouts) > _MAX_LAYOUTS:
            raise OverBudget
        return self

    def risks(self, chances: Sequence[float]) -> Risks:
        """Given the chance of any one layout with the fewest mines, with one more, and so on."""
        if self._fixed_risks:
            return self._fixed_risks
        # Walking backwards: the chance that each single way of reaching a state is the true one.
        worth = dict(zip(self._ends, chances, strict=True))
        risks: Risks = []
        for cells, transitions in reversed(self._transitions):
            earlier: dict[int, float] = {}
            mined = clear = 0.0
            for state, count, ways, mines, safes, after in transitions:
                if after in worth:
                    value = worth[after] * ways
                    earlier[state] = earlier.get(state, 0.0) + value
                    value *= count
                    mined += value * mines
                    clear += value * safes
            risks.append((risk_from(mined, clear), cells))
            worth = earlier
        if len(chances) == 1:
            self._fixed_risks = risks
        return risks

    def risks_at(self, odds: float) -> Risks:
        """The risks without the other regions: each mine is simply `odds` to one on."""
        powers = range(len(self.layouts))
        weights = [odds ** (power - powers[-1] if odds > 1 else power) for power in powers]
        total = sum(map(mul, weights, self.layouts))
        return self.risks([max(weight / total, _LEAST_CHANCE) for weight in weights])

    def layouts_with(self, mines: int) -> list[Cells]:
        """Every layout that has this many mines, as the cells that hold them."""
        endings: dict[int, list[Cells]] = {self._guards + mines * self._one_mine: [frozenset()]}
        for cells, transitions in reversed(self._transitions):
            earlier = defaultdict(list)
            for state, _, _, held, _, after in transitions:
                choices = combinations(cells, int(held))
                for ending, chosen in product(endings.get(after, ()), choices):
                    earlier[state].append(ending.union(chosen))
            endings = earlier
        return [layout for layouts in endings.values() for layout in layouts]


class Odds:
    """Counted regions, joined. Raises ImpossiblePosition when made, if no layout fits.

    The mines that they do not hold lie in the *interior*: the cells that touch no number. The
    *spare* mines are those left when every region has its fewest, and lists of ways are indexed
    by how many of those have been used.
    """

    def __init__(
        self, system: ConstraintSystem, regions: list[Region], interior: Cells, budget: Budget
    ) -> None:
        self.system, self.regions, self.interior, self.budget = system, regions, interior, budget
        fewest = leeway = 0
        for region in regions:
            fewest += region.fewest
            leeway += len(region.layouts) - 1
        check_mine_count(system.mines_left, fewest, fewest + leeway + len(interior))
        self._spare = spare = system.mines_left - fewest
        number: Count = float if len(system.undecided) <= _MOST_CELLS_FOR_FLOATS else Decimal
        # Each region whose mines can vary, with its layouts and the ways to fill all after it.
        self._flexible: list[tuple[Region, list[Count], list[Count]]] = []
        with localcontext(_DECIMALS):
            after = [_choose(len(interior), spare - used, number) for used in range(leeway + 1)]
            self._ways_inside, rigid = after, number(1)
            for region in regions:
                if len(region.layouts) == 1:
                    rigid *= number(region.layouts[0])
                else:
                    layouts = list(map(number, region.layouts))
                    budget.spend((len(after) - len(layouts) + 1) * len(layouts))
                    self._flexible.append((region, layouts, after))
                    after = _sliding_sums(layouts, after)
            self._total = after[0]
            self.layouts: Count = self._total * rigid
        if not self.layouts:
            raise ImpossiblePosition("no layout that fits its numbers has that many mines")

    @classmethod
    def of(cls, system: ConstraintSystem, budget: Budget) -> "Odds":
        regions = [region.count(budget) for region in split(system.constraints)]
        return cls(system, regions, system.interior(), budget)

    def risks(self) -> Risks:
        """Every undecided cell, in groups that share a risk."""
        risks = []
        for region in self.regions:
            if len(region.layouts) == 1:
                risks += region.risks([1.0])
        before: list[Count] = [1]
        with localcontext(_DECIMALS):
            for region, layouts, after in reversed(self._flexible):
                risks += region.risks(list(map(self._share, _sliding_sums(before, after))))
                margin = [0] * (len(layouts) - 1)
                before = _sliding_sums(layouts[::-1], margin + before + margin)
            if self.interior:
                totals = list(map(mul, before, self._ways_inside))
                spare, cells = self._spare, len(self.interior)
                mined = sum(map(mul, totals, range(spare, -1, -1)))
                clear = sum(map(mul, totals, range(cells - spare, cells + 1)))
                risks.append((risk_from(self._share(mined), self._share(clear)), self.interior))
        return risks

    def _share(self, layouts: Count) -> float:
        return max(float(layouts / self._total), _LEAST_CHANCE) if layouts else 0.0

    def all_layouts(self) -> list[Cells]:
        """Every way to place the mines that are left, for a position that has few."""
        ways_after = {region: after for region, _, after in self._flexible}
        begun: dict[int, list[Cells]] = {0: [frozenset()]}  # by the spare mines that they use
        for region in reversed(self.regions):
            longer: dict[int, list[Cells]] = defaultdict(list)
            for used, extra in product(begun, range(len(region.layouts))):
                if region not in ways_after or ways_after[region][used + extra]:
                    for more in region.layouts_with(region.fewest + extra):
                        longer[used + extra] += [layout | more for layout in begun[used]]
            begun = longer
        return [
            layout.union(inside)
            for used, layouts in begun.items()
            for layout in layouts
            for inside in combinations(self.interior, self._spare - used)
        ]

    def supposing(self, *extra: Constraint) -> "Odds":
        """The odds if these held too. Only the regions that they touch are counted again."""
        self.budget.spend(30 * len(self.regions))
        cells = frozenset().union(*(cells for cells, _ in extra))
        regions = [region for region in self.regions if cells.isdisjoint(region.cells)]
        touched = (region.constraints for region in self.regions if region not in regions)
        regions += [region.count(self.budget) for region in split([*chain(*touched), *extra])]
        return Odds(self.system, regions, self.interior - cells, self.budget)

    def chance_of(self, supposed: "Odds") -> float:
        with localcontext(_DECIMALS):
            return float(supposed.layouts / self.layouts)


def _sliding_sums(weights: list[Count], values: list[Count]) -> list[Count]:
    """The weighted sum of each run of `values`."""
    run = len(weights)
    return [sum(map(mul, weights, values[at : at + run])) for at in range(len(values) - run + 1)]


@lru_cache(maxsize=1024)
def _choose(cells: int, mines: int, number: Count) -> Count:
    if not 0 <= mines <= cells:
        return number(0)
    return number(_FACTORIALS[cells] / (_FACTORIALS[mines] * _FACTORIALS[cells - mines]))


def risk_from(mined: float, clear: float) -> float:
    """The risk given the weight on each side. Rounding never makes it 0 or 1, which mean proof."""
    risk = mined / (mined + clear)
    return nextafter(1.0, 0.0) if clear and risk == 1.0 else risk
