"""Looks for the easiest of some provable cells, and for enough clues to prove it."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from minesweeper.solver.hints.chain import Chain
from minesweeper.solver.hints.clues import Clue, by_cell, covered, denial, linked
from minesweeper.solver.hints.deduction import Deduction
from minesweeper.solver.hints.minimal import needed, totals
from minesweeper.solver.odds.budget import Budget

MAX_RIVALS = 4  # hard proofs that are worked out in full and compared


class Evidence(NamedTuple):
    cell: int
    clues: list[Clue]
    mine_count: Clue | None = None


class Search:
    """For `cells` that are all provably mines, or all provably safe."""

    def __init__(
        self, clues: list[Clue], cells: frozenset[int], mine: bool, budget: Budget
    ) -> None:
        self._clues = clues
        self._cells = cells
        self._mine = mine
        self._budget = budget
        self._chain = Chain(clues, budget)

    def without_count(self) -> Evidence | None:
        """By one or two numbers at a time, or else by as few numbers at once as can be found."""
        if steps := self._chain.reach(self._cells):
            return self._from_steps(steps)
        if found := self._look_ever_further():
            around = covered(self._clues_of(found.clues))
            behind = self._chain.steps_behind(around & self._chain.known.keys())
            return Evidence(found.cell, self._clues_of([*behind, *found.clues]))
        return None

    def with_count(self, count: Clue) -> Evidence:
        """Carry on from `without_count`. Given every clue on the board, this cannot fail."""
        unsettled, rest = self._chain.unsettled(), count.given(self._chain.known)
        behind = self._chain.steps_behind(self._chain.known)
        if steps := self._chain.reach(self._cells, count):
            return self._from_steps(steps, count)
        untouched_first = sorted(self._cells, key=covered(unsettled).__contains__)
        rivals = (self._trimmed(cell, unsettled, rest) for cell in untouched_first[:MAX_RIVALS])
        found = min(rivals, key=lambda it: len(it.clues))
        return Evidence(found.cell, self._clues_of([*behind, *found.clues]), count)

    def _look_ever_further(self) -> Evidence | None:
        touching = by_cell(self._chain.unsettled())
        cells, reach = sorted(self._cells), 6
        while cells:
            self._budget.spend(20 * reach * len(cells))
            near = {c: [*islice(linked(denial(c, self._mine), touching), reach)] for c in cells}
            proven = (c for c in cells if not totals(near[c], frozenset(), self._budget))
            if rivals := [self._trimmed(c, near[c][1:]) for c in islice(proven, MAX_RIVALS)]:
                return min(rivals, key=lambda it: len(it.clues))
            cells = [cell for cell in cells if len(near[cell]) == reach]
            reach *= 2
        return None

    def _trimmed(self, cell: int, clues: list[Clue], count: Clue | None = None) -> Evidence:
        return Evidence(cell, needed(clues, denial(cell, self._mine), count, self._budget), count)

    def _from_steps(self, steps: list[Deduction], count: Clue | None = None) -> Evidence:
        return Evidence(min(self._cells & steps[-1].decided), self._clues_of(steps), count)

    def _clues_of(self, used: Sequence[Deduction | Clue]) -> list[Clue]:
        """The whole clues behind these steps and leftovers."""
        numbers = {number for it in used for number in it.numbers}
        return [clue for clue in self._clues if clue.numbers[0] in numbers]
