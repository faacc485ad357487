"""A proof: a cell, the fewest numbers that decide it, and the argument from those numbers."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from minesweeper.engine.position import Position
from minesweeper.solver.hints.chain import Chain
from minesweeper.solver.hints.clues import Clue, denial, read_clues
from minesweeper.solver.hints.deduction import Deduction
from minesweeper.solver.hints.minimal import needed, totals
from minesweeper.solver.hints.search import Evidence, Search
from minesweeper.solver.odds.budget import Budget, OverBudget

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
