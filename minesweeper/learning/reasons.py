"""Which technique a cell, a position or a whole puzzle needs. Here, flags are known mines."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from minesweeper.engine.position import Position
from minesweeper.learning.puzzle import FLAG, HIDDEN, Puzzle
from minesweeper.solver.deduction import (
    Chain,
    Deduction,
    clues_near,
    evident_mines,
    from_the_other_end,
    read_clues,
    technique_of,
)
from minesweeper.solver.frames import Technique
from minesweeper.solver.hints import Explainer
from minesweeper.solver.narrator import Narrator
from minesweeper.solver.odds.budget import Budget, OverBudget

PATTERN_LENGTH = 4  # numbers in the longest, the 1-2-2-1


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
        *_, last = frames = proof.frames
        clues = {cell for frame in frames for cell in frame.clues}
        mines = frozenset(last.mines) - proof.position.flags
        return cls(proof.technique, tuple(sorted(clues)), frozenset(last.safe), mines)

    @property
    def cells(self) -> frozenset[int]:
        return self.safe | self.mines


def easiest(position: Position) -> Reason | None:
    """The easiest that decides any cell, or None if it is time to guess."""
    clues, count = read_clues(position, position.flags)
    chain = Chain(clues)
    if steps := [*chain.read()] or [*chain.compare()]:
        return _easiest_of(position, steps, steps)
    with suppress(OverBudget):
        for steps in Chain(clues, Budget(1_000_000, seconds=1)).rounds(count):
            return Reason.of_step(Technique.COUNTING, steps[0])
    explainer = Explainer(position)
    safe = explainer.analysis.safe
    return Reason.of_proof(explainer.why(safe, mine=False)) if safe else None


def deciding(position: Position, cell: int) -> Reason | None:
    """The easiest that decides this cell, if any does, whether or not it has a flag."""
    if cell in position.flags:
        position = replace(position, flags=position.flags - {cell})
    for rule, rings in (Chain.read, 1), (Chain.compare, PATTERN_LENGTH):
        steps = list(rule(Chain(clues_near(position, [cell], rings))))
        if useful := [step for step in steps if cell in step.decided]:
            return _easiest_of(position, useful, steps)
    explainer = Explainer(position, cell)
    is_mine = cell in explainer.analysis.mines
    if not (is_mine or cell in explainer.analysis.safe):
        return None
    return Reason.of_proof(explainer.why([cell], is_mine))


def with_evident_mines(position: Position) -> Position:
    """Flags the mines that one number shows at a glance."""
    return replace(position, flags=position.flags | evident_mines(read_clues(position)[0]))


def hardest_needed(puzzle: Puzzle) -> Technique | None:
    """To clear it, always by the easiest reason. None if that takes a guess."""
    hardest = Technique.ALL_FOUND
    while HIDDEN in puzzle.cells:
        if not (reason := easiest(puzzle.position)):
            return None
        hardest = max(hardest, reason.technique, key=Technique.hardness)
        puzzle = puzzle.with_cells(reason.mines, FLAG).dug(reason.safe)
    return hardest


def _easiest_of(position: Position, steps: list[Deduction], others: list[Deduction]) -> Reason:
    """One of the `others` may make a step part of a longer pattern."""

    def named(step: Deduction) -> Reason:
        pattern = from_the_other_end(position, step, others)
        return Reason.of_step(pattern[0] if pattern else technique_of(position, step), step)

    return min(map(named, steps), key=lambda reason: (reason.technique.hardness(), reason.clues[0]))
