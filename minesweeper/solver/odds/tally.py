"""Counting one region's layouts by dynamic programming along it.

Each clue has two purses: the mines and the safe cells that it has yet to be given. Filling a group
of cells spends from the purses of its clues, and none may be overdrawn. Part-filled layouts with
the same purses have the same future, so they are counted together as one *state*.

A state is an integer. Each purse is four bits under a guard bit, which an overdraft clears, so one
subtraction and one mask try a move against every clue. The mines used so far sit above the purses.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import comb, exp, log, nextafter

from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.puzzle import Cells, Clue, ImpossiblePosition
from minesweeper.solver.odds.regions import narrow_path

LEAST_CHANCE = 1e-100  # what is possible is never given less, so that it cannot round to zero

_PURSE = 5  # bits
_CLUE = 2 * _PURSE
_GUARDS = 0b10000_10000
_SHORT = 30  # clues; up to here, a better path costs more to find than it saves
_MAX_LAYOUTS = 10**200  # leaves room in a float for the weights that multiply it
# For each size of group: the number of ways to hold so many mines and so many safe cells.
_FILLINGS = [[(comb(size, n), n, size - n) for n in range(size + 1)] for size in range(9)]

Move = tuple[int, int, int, int]  # filling a group: its price, the ways to, mines and safe cells
Step = tuple[int, int, Move, int]  # a state, the ways to reach it, a move, and the state after


class Region:
    """The shape of some clues, whatever numbers they show, to be filled in the order of `path`."""

    def __init__(self, scopes: Sequence[Cells], path: Iterable[int], budget: Budget) -> None:
        self.scopes = scopes
        self.cells = frozenset().union(*scopes)
        self.purse_bits = _CLUE * len(scopes)
        self.step_cost = 1 + self.purse_bits // 400  # long integers are slow, and take memory
        budget.spend(len(scopes) * (40 + 2 * self.step_cost))
        one_mine = 1 << self.purse_bits
        self.guards = (one_mine - 1) // ((1 << _CLUE) - 1) * _GUARDS
        groups = _groups(scopes, path)
        self.groups = list(groups.values())
        self.moves: list[list[Move]] = []  # for each group
        for purses, cells in groups.items():
            mine, safe = purses - one_mine, purses << _PURSE
            self.moves.append(
                [(m * mine + s * safe, ways, m, s) for ways, m, s in _FILLINGS[len(cells)]]
            )

    def start(self, needs: Sequence[int]) -> int:
        """The state with every purse full."""
        state = self.guards
        for clue, (cells, need) in enumerate(zip(self.scopes, needs, strict=True)):
            if not 0 <= need <= len(cells):
                raise ImpossiblePosition
            state += (need + (len(cells) - need << _PURSE)) << _CLUE * clue
        return state

    def finish(self, mines: int) -> int:
        """The state with every purse empty."""
        return self.guards + (mines << self.purse_bits)


def _groups(scopes: Sequence[Cells], path: Iterable[int]) -> dict[int, list[int]]:
    """The cells that touch the same clues, under a 1 in the mine purse of each of those clues."""
    purses_of: dict[int, int] = {}
    for clue in path:
        purse = 1 << _CLUE * clue
        for cell in scopes[clue]:
            purses_of[cell] = purses_of.get(cell, 0) + purse
    groups = defaultdict(list)
    for cell, purses in purses_of.items():
        groups[purses].append(cell)
    return groups


class Tally:
    """A region's layouts, given the mines that each clue needs."""

    def __init__(self, region: Region, needs: Sequence[int], budget: Budget) -> None:
        self.region = region
        self.needs = needs
        guards = region.guards
        states = {region.start(needs): 1}  # each with the number of ways to reach it
        self._steps: list[list[Step]] = []  # for each group
        for moves in region.moves:
            budget.spend(len(states) * len(moves) * region.step_cost)
            steps = []
            following: dict[int, int] = {}
            for state, count in states.items():
                for move in moves:
                    after = state - move[0]
                    if after & guards == guards:
                        following[after] = following.get(after, 0) + count * move[1]
                        steps.append((state, count, move, after))
            if not following:
                raise ImpossiblePosition
            self._steps.append(steps)
            states = following
        if max(states.values()) > _MAX_LAYOUTS:
            raise OverBudget
        #: The number of layouts for each number of mines.
        self.layouts = {state >> region.purse_bits: count for state, count in states.items()}
        self._fixed_risks: list[float] = []  # kept if no other region can change them

    @classmethod
    def of(cls, clues: Sequence[Clue], budget: Budget) -> "Tally":
        scopes, needs = [cells for cells, _ in clues], [need for _, need in clues]
        path = narrow_path(scopes) if len(scopes) > _SHORT else range(len(scopes))
        return cls(Region(scopes, path, budget), needs, budget)

    def risks(self, shares: Mapping[int, float]) -> list[float]:
        """Each group's risk, given the chance that the region holds each number of mines."""
        if self._fixed_risks:
            return self._fixed_risks
        # Walking backwards: the chance that each single way of reaching a state is the true one.
        worth = {self.region.finish(n): share / self.layouts[n] for n, share in shares.items()}
        risks = []
        for steps in reversed(self._steps):
            earlier: dict[int, float] = {}
            mined = clear = 0.0
            for state, count, (_, ways, mines, safes), after in steps:
                if after in worth:
                    value = worth[after] * ways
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
        for cells, steps in zip(region.groups[::-1], self._steps[::-1], strict=True):
            earlier = defaultdict(list)
            for state, _, (_, _, held, _), after in steps:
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
