"""Counting one region's layouts by dynamic programming along it.

Each constraint has two counters: the mines and the safe cells that it still needs. Filling a group
of cells lowers the counters of its constraints, and none may go below zero. Part-filled layouts
with the same counters can be finished in the same ways, so they are counted as one *state*.

A state is an integer. Each counter is four bits under a guard bit, which going below zero clears,
so one subtraction and one mask try a filling against every constraint. The mines used so far sit
above the counters.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import comb, exp, log, nextafter

from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import Cells, Constraint, ImpossiblePosition, narrow_path

LEAST_CHANCE = 1e-100  # what is possible is never given less, so that it cannot round to zero

_COUNTER_BITS = 5
_CONSTRAINT_BITS = 2 * _COUNTER_BITS
_GUARDS = 0b10000_10000
_SHORT = 30  # constraints; up to here, a better path costs more to find than it saves
_MAX_LAYOUTS = 10**200  # leaves room in a float for the weights that multiply it
# For each size of group: the number of ways to hold so many mines and so many safe cells.
_WAYS = [[(comb(size, n), n, size - n) for n in range(size + 1)] for size in range(9)]

Filling = tuple[int, int, int, int]  # of a group: the change of state, ways, mines and safe cells
# A state and the ways to it; a filling's ways, mines and safe cells; and the next state.
Transition = tuple[int, int, int, int, int, int]


class Region:
    """Some constraints without their numbers, to be filled in the order of `path`."""

    def __init__(self, scopes: Sequence[Cells], path: Iterable[int], budget: Budget) -> None:
        self.scopes = scopes
        self.cells = frozenset().union(*scopes)
        self.counter_bits = _CONSTRAINT_BITS * len(scopes)
        self.step_cost = 1 + self.counter_bits // 400  # long integers are slow, and take memory
        budget.spend(len(scopes) * (40 + 2 * self.step_cost))
        one_mine = 1 << self.counter_bits
        self.guards = (one_mine - 1) // ((1 << _CONSTRAINT_BITS) - 1) * _GUARDS
        groups = _groups(scopes, path)
        self.groups = list(groups.values())
        self.fillings: list[list[Filling]] = []  # for each group
        for counters, cells in groups.items():
            mine, safe = counters - one_mine, counters << _COUNTER_BITS
            if len(cells) == 1:  # as most are, and this is quicker
                fillings = [(safe, 1, 0, 1), (mine, 1, 1, 0)]
            else:
                fillings = [(m * mine + s * safe, ways, m, s) for ways, m, s in _WAYS[len(cells)]]
            self.fillings.append(fillings)

    def start(self, needs: Sequence[int]) -> int:
        """The state before any cell is filled."""
        state = self.guards
        for constraint, (cells, need) in enumerate(zip(self.scopes, needs, strict=True)):
            if not 0 <= need <= len(cells):
                raise ImpossiblePosition
            state += (need + (len(cells) - need << _COUNTER_BITS)) << _CONSTRAINT_BITS * constraint
        return state

    def finish(self, mines: int) -> int:
        """The state with every counter at zero."""
        return self.guards + (mines << self.counter_bits)


def _groups(scopes: Sequence[Cells], path: Iterable[int]) -> dict[int, list[int]]:
    """The cells that touch the same constraints, keyed by a 1 in the mine counter of each."""
    counters_of: dict[int, int] = {}
    for constraint in path:
        counter = 1 << _CONSTRAINT_BITS * constraint
        for cell in scopes[constraint]:
            counters_of[cell] = counters_of.get(cell, 0) + counter
    groups = defaultdict(list)
    for cell, counters in counters_of.items():
        groups[counters].append(cell)
    return groups


class CountedRegion:
    """A region's layouts, given the mines that each constraint needs."""

    def __init__(self, region: Region, needs: Sequence[int], budget: Budget) -> None:
        self.region = region
        self.needs = needs
        guards = region.guards
        states = {region.start(needs): 1}  # each with the number of ways to reach it
        self._transitions: list[list[Transition]] = []  # for each group
        for fillings in region.fillings:
            budget.spend(len(states) * len(fillings) * region.step_cost)
            transitions = []
            following: dict[int, int] = {}
            for state, count in states.items():
                for change, ways, mines, safes in fillings:
                    after = state - change
                    if after & guards == guards:
                        following[after] = following.get(after, 0) + count * ways
                        transitions.append((state, count, ways, mines, safes, after))
            if not following:
                raise ImpossiblePosition
            self._transitions.append(transitions)
            states = following
        if max(states.values()) > _MAX_LAYOUTS:
            raise OverBudget
        #: The number of layouts for each number of mines.
        self.layouts = {state >> region.counter_bits: count for state, count in states.items()}
        self._fixed_risks: list[float] = []  # kept if no other region can change them

    @classmethod
    def of(cls, constraints: Sequence[Constraint], budget: Budget) -> "CountedRegion":
        scopes, needs = [cells for cells, _ in constraints], [need for _, need in constraints]
        path = narrow_path(scopes) if len(scopes) > _SHORT else range(len(scopes))
        return cls(Region(scopes, path, budget), needs, budget)

    def risks(self, shares: Mapping[int, float]) -> list[float]:
        """Each group's risk, given the chance that the region holds each number of mines."""
        if self._fixed_risks:
            return self._fixed_risks
        # Walking backwards: the chance that each single way of reaching a state is the true one.
        worth = {self.region.finish(n): share / self.layouts[n] for n, share in shares.items()}
        risks = []
        for transitions in reversed(self._transitions):
            earlier: dict[int, float] = {}
            mined = clear = 0.0
            for state, count, ways, mines, safes, after in transitions:
                if (value := worth.get(after)) is not None:
                    value *= ways
                    earlier[state] = earlier.get(state, 0.0) + value
                    value *= count
                    mined += value * mines
                    clear += value * safes
            risks.append(risk_from(mined, clear))
            worth = earlier
        risks.reverse()
        if len(self.layouts) == 1:
            self._fixed_risks = risks
        return risks

    def shares_at(self, odds: float) -> dict[int, float]:
        """Shares for `risks` that need no other region: each mine is simply `odds` to one on."""
        logs = {mines: log(count) + mines * log(odds) for mines, count in self.layouts.items()}
        peak = max(logs.values())
        return {mines: max(exp(it - peak), LEAST_CHANCE) for mines, it in logs.items()}

    def layouts_with(self, mines: int) -> list[Cells]:
        """Every layout that has this many mines, as the cells that hold them."""
        region = self.region
        endings: dict[int, list[Cells]] = {region.finish(mines): [frozenset()]}
        for cells, transitions in zip(region.groups[::-1], self._transitions[::-1], strict=True):
            earlier = defaultdict(list)
            for state, _, _, held, _, after in transitions:
                for ending, chosen in product(endings.get(after, ()), combinations(cells, held)):
                    earlier[state].append(ending.union(chosen))
            endings = earlier
        return [layout for layouts in endings.values() for layout in layouts]


def risk_from(mined: float, clear: float) -> float:
    """The risk given the weight on each side. Rounding never makes it 0 or 1, which mean proof."""
    if not (mined and clear):
        return 1.0 if mined else 0.0
    risk = mined / (mined + clear)
    return risk if risk < 1.0 else nextafter(1.0, 0.0)
