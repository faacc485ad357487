"""Which technique a cell, a position or a whole puzzle needs. Here, flags are known mines."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf
from sys import maxsize
from typing import NamedTuple

from minesweeper.engine.position import Position
from minesweeper.learning.puzzle import FLAG, HIDDEN, Puzzle
from minesweeper.solver.deduction import (
    Chain,
    Clue,
    Deduction,
    evident_mines,
    from_the_other_end,
    read_clues,
    technique_of,
)
from minesweeper.solver.frames import Technique
from minesweeper.solver.hints import Explainer
from minesweeper.solver.narrator import Narrator
from minesweeper.solver.odds.budget import Budget, OverBudget


class Reason(NamedTuple):
    technique: Technique
    clues: tuple[int, ...]
    safe: frozenset[int]
    mines: frozenset[int]

    @classmethod
    def of_step(cls, technique: Technique, step: Deduction) -> "Reason":
        return cls(technique, step.numbers, step.safe, step.mines)

    @classmethod
    def of_proof(cls, proof: Narrator) -> "Reason":
        clues = {cell for frame in proof.frames for cell in frame.clues}
        last = proof.frames[-1]
        mines = frozenset(last.mines) - proof.position.flags
        return cls(proof.technique, tuple(sorted(clues)), frozenset(last.safe), mines)

    @property
    def cells(self) -> frozenset[int]:
        return self.safe | self.mines


def easiest(position: Position) -> Reason | None:
    """The easiest that decides any cell, or None if it is time to guess."""
    clues, count = read_clues(position, position.flags)
    if found := next(_simple(position, clues), None):
        return found
    with suppress(OverBudget):
        for steps in Chain(clues, Budget(1_000_000, seconds=1)).rounds(count):
            return Reason.of_step(Technique.COUNTING, steps[0])
    explainer = Explainer(position)
    safe = explainer.analysis.safe
    return Reason.of_proof(explainer.why(safe, mine=False)) if safe else None


def deciding(position: Position, cell: int) -> Reason | None:
    """The easiest that decides this cell, if any does. Flags need not be on the evident mines."""
    position = with_evident_mines(position, but=cell)
    clues, _ = read_clues(position, position.flags)
    if found := next((it for it in _simple(position, clues) if cell in it.cells), None):
        return found
    explainer = Explainer(position, cell)
    is_mine = cell in explainer.analysis.mines
    if not (is_mine or cell in explainer.analysis.safe):
        return None
    return Reason.of_proof(explainer.why([cell], is_mine))


def with_evident_mines(position: Position, but: int | None = None) -> Position:
    """Flags the mines that one number shows at a glance."""
    return replace(position, flags=(position.flags | evident_mines(position)) - {but})


def hardest_needed(puzzle: Puzzle) -> Technique | None:
    """To clear it, always by the easiest reason. None if that takes a guess."""
    hardest = Technique.ALL_FOUND
    while HIDDEN in puzzle.cells:
        if not (reason := easiest(puzzle.position)):
            return None
        hardest = max(hardest, reason.technique, key=Technique.hardness)
        puzzle = puzzle.with_cells(reason.mines, FLAG).dug(reason.safe)
    return hardest


def _simple(position: Position, clues: list[Clue]) -> Iterator[Reason]:
    """Every deduction from one number, then from two, the easiest first."""
    chain = Chain(clues, Budget(maxsize, seconds=inf))  # one pass is cheap on any board
    for rule in (chain.read, chain.compare):
        steps = list(rule())
        reasons = (Reason.of_step(_name(position, step, steps), step) for step in steps)
        yield from sorted(reasons, key=lambda it: (it.technique.hardness(), it.clues[0]))


def _name(position: Position, step: Deduction, others: list[Deduction]) -> Technique:
    pattern = from_the_other_end(position, step, others)
    return pattern[0] if pattern else technique_of(position, step)
