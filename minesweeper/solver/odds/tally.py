"""Counting one region's layouts by dynamic programming along it.

Each clue has two purses: the mines and the safe cells that it has yet to be given. Filling a group
of cells spends from the purses of its clues, and none may be overdrawn. Part-filled layouts with
the same purses have the same future, so they are counted together as one *state*.

A state is an integer. Each purse is four bits under a guard bit, which an overdraft clears, so one
subtraction and one mask try a move against every clue. The mines used so far sit above the purses.
"""

from collections.abc import Mapping, Sequence
from math import comb

from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.puzzle import Cells, Clue, ImpossiblePosition
from minesweeper.solver.odds.regions import groups_in_order

_PURSE = 5  # bits
_CLUE = 2 * _PURSE
_GUARDS = 0b10000_10000
_MAX_LAYOUTS = 10**200  # leaves room in a float for the weights that multiply it
_CHOICES = [[(mines, comb(size, mines)) for mines in range(size + 1)] for size in range(9)]


class Region:
    """The shape of some clues, whatever numbers they show."""

    def __init__(self, scopes: Sequence[Cells], budget: Budget) -> None:
        self.scopes = scopes
        self.purse_bits = _CLUE * len(scopes)
        self.step_cost = 1 + self.purse_bits // 400  # long integers are slow, and take memory
        budget.spend(len(scopes) * (40 + 2 * self.step_cost))
        one_mine = 1 << self.purse_bits
        self.guards = (one_mine - 1) // ((1 << _CLUE) - 1) * _GUARDS
        self.groups: list[list[int]] = []
        self.moves: list[list[tuple[int, int, int]]] = []  # for each group: price, ways, mines
        for cells, clues in groups_in_order(scopes):
            purses = 0
            for clue in clues:
                purses += 1 << _CLUE * clue
            all_safe = len(cells) * purses << _PURSE
            swap = purses - (purses << _PURSE) - one_mine
            self.groups.append(cells)
            self.moves.append(
                [(all_safe + mines * swap, ways, mines) for mines, ways in _CHOICES[len(cells)]]
            )

    def start(self, needs: Sequence[int]) -> int:
        """The state with every purse full."""
        state = self.guards
        for clue, (cells, need) in enumerate(zip(self.scopes, needs, strict=True)):
            if not 0 <= need <= len(cells):
                raise ImpossiblePosition
            state += (need + (len(cells) - need << _PURSE)) << _CLUE * clue
        return state


class Tally:
    """A region's layouts, given the mines that each clue needs."""

    def __init__(self, region: Region, needs: Sequence[int], budget: Budget) -> None:
        self.region = region
        self.needs = needs
        guards = region.guards
        states = {region.start(needs): 1}
        self._layers = []  # the states before each group, and the number of ways to each
        for moves in region.moves:
            budget.spend(len(states) * len(moves) * region.step_cost)
            self._layers.append(states)
            following: dict[int, int] = {}
            for price, ways, _ in moves:
                for state, count in states.items():
                    state -= price
                    if state & guards == guards:
                        following[state] = following.get(state, 0) + count * ways
            if not following:
                raise ImpossiblePosition
            states = following
        if max(states.values()) > _MAX_LAYOUTS:
            raise OverBudget
        #: The number of layouts for each number of mines.
        self.layouts = {state >> region.purse_bits: count for state, count in states.items()}

    @classmethod
    def of(cls, clues: Sequence[Clue], budget: Budget) -> "Tally":
        scopes, needs = zip(*clues, strict=True)
        return cls(Region(scopes, budget), needs, budget)

    def risks(self, shares: Mapping[int, float]) -> list[float]:
        """Each group's risk, given the chance that the region holds each number of mines."""
        region = self.region
        worth = {
            region.guards + (mines << region.purse_bits): share / self.layouts[mines]
            for mines, share in shares.items()
        }
        risks = []
        for moves, states in zip(reversed(region.moves), reversed(self._layers), strict=True):
            earlier: dict[int, float] = {}
            mined = clear = 0.0
            size = len(moves) - 1
            for price, ways, mines in moves:
                chance = 0.0
                for state, value in worth.items():
                    state += price
                    if state in states:
                        value *= ways
                        earlier[state] = earlier.get(state, 0.0) + value
                        chance += states[state] * value
                mined += chance * mines
                clear += chance * (size - mines)
            risks.append(
                uncertain(mined / (mined + clear)) if mined and clear else float(not clear)
            )
            worth = earlier
        return risks[::-1]


def uncertain(risk: float) -> float:
    """Keep rounding from turning a risk into 0 or 1, which stand for proof."""
    return risk if 0.0 < risk < 1.0 else 1e-100 if risk < 0.5 else 1.0 - 2**-53
