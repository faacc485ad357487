"""A proof: a cell, the fewest numbers that decide it, and the argument from those numbers.

A `Search` picks the easiest of some provable cells, and enough clues to prove it. Every number
that is not `needed` is dropped, and a `Chain` argues from the rest.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from time import monotonic
from typing import NamedTuple

from minesweeper.engine.position import Position
from minesweeper.solver.contradiction import needed, totals
from minesweeper.solver.deduction import (
    Chain,
    Clue,
    Deduction,
    by_cell,
    covered,
    denial,
    linked,
    read_clues,
)
from minesweeper.solver.odds.budget import Budget, OverBudget

HARD_RIVALS = 4  # hard proofs that are worked out in full and compared
NEARBY_CLUES = 150
LEAST_SECONDS = 0.08  # enough for an easy proof, even when the analysis has used up the time


class Allowance:
    """The time for one hint or verdict, counted from before its analysis."""

    def __init__(self) -> None:
        self._deadline = monotonic() + 1.6

    def budget(self, steps: int, share: float) -> Budget:
        """So many steps, within a share of the time that is left."""
        return Budget(steps, max(share * (self._deadline - monotonic()), LEAST_SECONDS))


@dataclass(frozen=True)
class Proof:
    """That `cell` is a mine, or that it is safe.

    The `steps` end by deciding the cell. Or they only prepare, and `refutation` shows that the
    opposite leads to a contradiction. With neither, nothing short of trying every layout does it.
    """

    cell: int
    mine: bool
    clues: tuple[int, ...]  # those of the last step first
    uses_mine_count: bool
    steps: tuple[Deduction, ...] = ()
    refutation: tuple[Deduction, ...] = ()


class Evidence(NamedTuple):
    cell: int
    clues: list[Clue]
    mine_count: Clue | None = None


def prove(
    position: Position,
    cells: frozenset[int],
    mine: bool,
    time: Allowance,
    known: Collection[int] = (),
) -> Proof:
    """A proof for the easiest of `cells`, which are all provably mines or all provably safe.

    The `known` mines need no proof.
    """
    cell, clues, count = _gather(position, cells, mine, time, known)
    budget = time.budget(3_000_000, share=0.6)
    clues = needed(clues, denial(cell, mine), count, budget)
    with suppress(OverBudget):
        if count and not totals([denial(cell, mine), *clues], frozenset(), budget):
            count = None
    steps, refutation = _argue(Evidence(cell, clues, count), mine, time.budget(1_000_000, share=1))
    last_first = [number for step in reversed(steps + refutation) for number in step.numbers]
    numbers = dict.fromkeys(last_first + [clue.numbers[0] for clue in clues])
    return Proof(cell, mine, tuple(numbers), count is not None, tuple(steps), tuple(refutation))


def _gather(
    position: Position, cells: frozenset[int], mine: bool, time: Allowance, known: Collection[int]
) -> Evidence:
    """Search the whole board, or one part if that is too much work. Failing both, cite it all."""
    clues, count = read_clues(position, known)
    with suppress(OverBudget):
        search = Search(clues, cells, mine, time.budget(3_000_000, share=0.5))
        return search.without_count() or search.with_count(count)

    cell = min(cells)
    row, col = divmod(cell, position.cols)

    def distance(clue: Clue) -> int:
        other_row, other_col = divmod(clue.numbers[0], position.cols)
        return max(abs(other_row - row), abs(other_col - col))

    with suppress(OverBudget):
        nearby = sorted(clues, key=distance)[:NEARBY_CLUES]
        if found := Search(nearby, cells, mine, time.budget(1_000_000, share=0.5)).without_count():
            return found
    return Evidence(cell, clues, count)


def _argue(
    evidence: Evidence, mine: bool, budget: Budget
) -> tuple[list[Deduction], list[Deduction]]:
    """The steps and the refutation of a `Proof` from just this evidence."""
    cell, clues, count = evidence
    with suppress(OverBudget):
        chain = Chain(clues, budget)
        if steps := chain.reach(frozenset({cell}), count):
            return steps, []
        settled = set(chain.known)
        steps = chain.refute(cell, not mine, count) or chain.steps_behind(settled)
        certain = [step for step in steps if step.decided <= settled and not step.impossible]
        return certain, [step for step in steps if step not in certain]
    return [], []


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
        rivals = (self._trimmed(cell, unsettled, rest) for cell in untouched_first[:HARD_RIVALS])
        found = min(rivals, key=lambda it: len(it.clues))
        return Evidence(found.cell, self._clues_of([*behind, *found.clues]), count)

    def _look_ever_further(self) -> Evidence | None:
        touching = by_cell(self._chain.unsettled())
        cells, reach = sorted(self._cells), 6
        while cells:
            self._budget.spend(20 * reach * len(cells))
            near = {c: [*islice(linked(denial(c, self._mine), touching), reach)] for c in cells}
            proven = (c for c in cells if not totals(near[c], frozenset(), self._budget))
            if rivals := [self._trimmed(c, near[c][1:]) for c in islice(proven, HARD_RIVALS)]:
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
