"""The shortest argument that decides one of some provable cells.

Steps of one or two numbers are used if they reach a cell. If not, the opposite is supposed of
each cell in turn. The mine count is brought in where that fails, or takes too long to tell.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count as serial
from math import inf
from time import monotonic
from typing import NamedTuple

from minesweeper.engine.position import Position
from minesweeper.solver.contradiction import needed, totals
from minesweeper.solver.deduction import (
    COUNTING,
    Chain,
    Clue,
    Deduction,
    covered,
    denial,
    read_clues,
)
from minesweeper.solver.odds.budget import Budget, OverBudget

MAX_DEPTH = 3  # suppositions inside the first
LONGEST_WITHOUT_COUNT = 7  # frames; up to this, a few numbers are easier than the whole board
NEARBY_CLUES = 150
LEAST_SECONDS = 0.08  # enough for an easy proof, even when the analysis has used up the time


class Allowance:
    """The time for one hint or verdict, counted from before its analysis."""

    def __init__(self) -> None:
        self._deadline = monotonic() + 1.6

    def budget(self, steps: int, share: float) -> Budget:
        """So many steps, within a share of the time that is left."""
        return Budget(steps, max(share * (self._deadline - monotonic()), LEAST_SECONDS))


class Case(NamedTuple):
    """If `cell` were so, the `steps` end in a contradiction, or both `cases` of another cell do."""

    cell: int
    mine: bool
    steps: tuple[Deduction, ...]
    cases: tuple["Case", ...] = ()

    @property
    def all_steps(self) -> list[Deduction]:
        return [*self.steps, *(step for case in self.cases for step in case.all_steps)]

    @property
    def length(self) -> float:
        return 1 + _length(self.steps) + sum(case.length for case in self.cases)


class Proof(NamedTuple):
    """That `cell` is a mine, or that it is safe.

    The `steps` end by deciding the cell, or only prepare for the `refutation` of the opposite.
    With neither, the work ran out, and it is only known that the `clues` decide it.
    """

    cell: int
    mine: bool
    clues: tuple[int, ...]
    uses_mine_count: bool
    steps: tuple[Deduction, ...] = ()
    refutation: Case | None = None

    @property
    def length(self) -> float:
        return _length(self.steps) + (self.refutation.length + 1 if self.refutation else 0)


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
    clues, count = read_clues(position, known)
    if proof := Search(clues, cells, mine, time.budget(6_000_000, share=0.5)).shortest(count):
        return _trimmed(proof, clues, count, time.budget(500_000, share=0.3))

    cell = min(cells)  # the whole board is too much work, so look at one part
    row, col = divmod(cell, position.cols)

    def distance(clue: Clue) -> int:
        other_row, other_col = divmod(clue.numbers[0], position.cols)
        return max(abs(other_row - row), abs(other_col - col))

    clues.sort(key=distance)
    nearby = clues[:NEARBY_CLUES]
    if proof := Search(nearby, cells, mine, time.budget(1_000_000, share=0.5)).shortest(None):
        return proof
    opposite, budget = denial(cell, mine), time.budget(3_000_000, share=1)
    counted: Clue | None = count
    with suppress(OverBudget):
        if not totals([opposite, *nearby], frozenset(), budget):
            clues, counted = nearby, None
    numbers = tuple(clue.numbers[0] for clue in needed(clues, opposite, counted, budget))
    return Proof(cell, mine, numbers, counted is not None)


def _trimmed(proof: Proof, clues: list[Clue], count: Clue, budget: Budget) -> Proof:
    """The same from fewer numbers, if some are spare and the argument is no longer for it."""
    cell, mine, counted = proof.cell, proof.mine, count if proof.uses_mine_count else None
    numbers = set(proof.clues)
    fewer = needed(
        [clue for clue in clues if clue.numbers[0] in numbers], denial(cell, mine), counted, budget
    )
    if len(fewer) == len(numbers):
        return proof
    other = Search(fewer, frozenset({cell}), mine, budget).shortest(counted)
    return other if other and other.length <= proof.length else proof


class Search:
    """For `cells` that are all provably mines, or all provably safe."""

    def __init__(
        self, clues: list[Clue], cells: frozenset[int], mine: bool, budget: Budget
    ) -> None:
        self._cells = cells
        self._mine = mine
        self._chain = Chain(clues, budget)
        self._best: Proof | None = None

    def shortest(self, count: Clue | None) -> Proof | None:
        """If the budget runs out, the shortest so far."""
        with suppress(OverBudget):
            if steps := self._chain.reach(self._cells):
                self._offer(steps)
                return self._best
            self._suppose(None, 0)
            if count and not (self._best and self._best.length <= LONGEST_WITHOUT_COUNT):
                if steps := self._chain.fork().reach(self._cells, count):
                    self._offer(steps)
                self._suppose(count, 0)
            for depth in range(1, MAX_DEPTH + 1):
                for counted in dict.fromkeys([None, count]):
                    if not self._best:
                        self._suppose(counted, depth)
        return self._best

    def _suppose(self, count: Clue | None, depth: int) -> None:
        cells = self._cells if count else self._cells & covered(self._chain.unsettled())
        for cell in sorted(cells):
            limit = self._best.length - 1 if self._best else inf
            if case := _refute(self._chain, cell, not self._mine, count, depth, limit):
                self._offer(self._chain.steps_behind(_uses(case.all_steps)), case)

    def _offer(self, steps: list[Deduction], case: Case | None = None) -> None:
        cell = case.cell if case else min(self._cells & steps[-1].decided)
        every = steps + (case.all_steps if case else [])
        numbers = dict.fromkeys(number for step in every for number in step.numbers)
        counts = any(step.rule in COUNTING for step in every)
        proof = Proof(cell, self._mine, tuple(numbers), counts, tuple(steps), case)
        if not self._best or proof.length < self._best.length:
            self._best = proof


def _refute(
    start: Chain, cell: int, mine: bool, count: Clue | None, depth: int, limit: float
) -> Case | None:
    """A contradiction, of a length under `limit`, from supposing `cell` to be so.

    Of the steps that could come next, it always takes the one with the shortest argument.
    """
    if limit <= 2:
        return None
    chain, order = start.fork(), serial()
    behind: dict[int, dict[Deduction, int]] = {}  # the steps that decide each cell, and their order
    waiting: list[tuple[float, bool, int, Deduction]] = []

    def lead(steps: Iterable[Deduction]) -> dict[Deduction, int]:
        return {step: n for used in _uses(steps) for step, n in behind.get(used, {}).items()}

    def case(steps: dict[Deduction, int], cases: tuple[Case, ...] = ()) -> Case:
        return Case(cell, mine, tuple(sorted(steps, key=steps.__getitem__)), cases)

    news = {cell: mine}
    while True:
        if news:
            chain.learn(news)
            for step in (*chain.read(), *chain.compare(), *chain.count(count)):
                if (length := 1 + _length(lead([step])) + step.length) < limit:
                    heappush(waiting, (length, not step.impossible, next(order), step))
        if not waiting:
            break
        step = heappop(waiting)[-1]
        argument = lead([step]) | {step: next(order)}
        if step.impossible:
            return case(argument)
        news = {
            other: other in step.mines for other in sorted(step.decided) if other not in chain.known
        }
        behind |= dict.fromkeys(news, argument)

    best = None
    for other in _worth_trying(start, chain, count) if depth else ():
        first = _refute(chain, other, True, count, depth - 1, limit - 3)
        if first and (
            second := _refute(chain, other, False, count, depth - 1, limit - 1 - first.length)
        ):
            found = case(lead(first.all_steps + second.all_steps), (first, second))
            if found.length < limit:
                best, limit = found, found.length
    return best


def _worth_trying(start: Chain, chain: Chain, count: Clue | None) -> list[int]:
    """The undecided cells of the numbers that a supposition has changed."""
    unchanged = set() if count else set(start.unsettled())
    return sorted(covered(clue for clue in chain.unsettled() if clue not in unchanged))


def _uses(steps: Iterable[Deduction]) -> Iterator[int]:
    return (cell for step in steps for cell in step.uses)


def _length(steps: Iterable[Deduction]) -> float:
    return sum(step.length for step in steps)
