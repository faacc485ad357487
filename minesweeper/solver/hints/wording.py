"""Puts a proof into words, one paragraph for each step."""

from collections.abc import Collection, Sequence

from minesweeper.engine.position import Position
from minesweeper.solver.hints.patterns import pattern_note
from minesweeper.solver.hints.phrases import (
    MAX_NAMED,
    amount,
    capital,
    number_at,
    numbers_at,
    places,
)
from minesweeper.solver.hints.proof import Proof
from minesweeper.solver.hints.step import COUNTING, Deduction, Rule

MAX_STEPS = 7  # of a longer run, the early ones are summed up
LAST_STEPS = 3


def explain(position: Position, proof: Proof) -> list[str]:
    narrator = _Narrator(position, proof)
    paragraphs = narrator.run(proof.steps)
    cell = places(position, [proof.cell])
    truth, opposite = ("a mine", "safe") if proof.mine else ("safe", "a mine")
    if proof.refutation:
        paragraphs.append(f"Suppose {cell} were {opposite}.")
        paragraphs += narrator.run(proof.refutation)
        paragraphs.append(f"That is impossible, so {cell} is {truth}.")
    elif not any(proof.cell in step.decided for step in proof.steps):
        fit = numbers_at(position, proof.clues)
        mines = f"all {position.mines} mines" if proof.uses_mine_count else "mines"
        lead = "Now count the mines left. " if proof.uses_mine_count else ""
        paragraphs.append(
            f"{lead}No short argument was found, so try each way to place {mines} that fits {fit}."
            f" In every one, {cell} is {truth}."
        )
    return paragraphs


class _Narrator:
    def __init__(self, position: Position, proof: Proof) -> None:
        self.position = position
        self.proof = proof
        steps = proof.steps + proof.refutation
        self.mattering = {proof.cell}.union(*(step.uses for step in steps))

    def run(self, steps: Sequence[Deduction]) -> list[str]:
        """A paragraph for each step, or for the last few after a summary of the others."""
        cut = 0
        if len(steps) > MAX_STEPS:
            counting = [i for i, step in enumerate(steps) if step.rule in COUNTING]
            if counting:  # the count is the point, and the mines before it only add up
                cut = max(counting[0], len(steps) - MAX_STEPS)
            elif self.proof.uses_mine_count and not steps[-1].impossible:
                cut = len(steps)
            else:
                cut = len(steps) - LAST_STEPS
        summary = [self._summary(steps[:cut])] if cut else []
        return summary + [self._paragraph(step) for step in steps[cut:]]

    def _summary(self, steps: Sequence[Deduction]) -> str:
        mines = {cell for step in steps for cell in step.mines}
        numbers = {number for step in steps for number in step.numbers}
        where = f", at {places(self.position, mines)}" if 0 < len(mines) <= MAX_NAMED else ""
        return f"Step by step, {len(numbers)} numbers pin down {amount(len(mines), 'mine')}{where}."

    def _paragraph(self, step: Deduction) -> str:
        if step.rule in COUNTING:
            return self._counting(step)
        if step.rule is Rule.TWO_NUMBERS:
            return capital(self._two_numbers(step) + pattern_note(self.position, step))
        return capital(self._full(step) if step.limit.numbers else self._cramped(step))

    def _full(self, step: Deduction) -> str:
        """A number that has all its mines."""
        number = number_at(self.position, *step.numbers)
        if not step.uses:
            return f"{number} touches no mines, so {self._are_safe(step)}."
        where = places(self.position, step.uses)
        if step.impossible:
            return f"but then {number} touches too many mines ({where})."
        its = "its mine" if len(step.uses) == 1 else f"its {len(step.uses)} mines"
        return f"{number} already has {its} ({where}), so {self._are_safe(step)}."

    def _cramped(self, step: Deduction) -> str:
        """A number with no more cells than mines."""
        number, room = number_at(self.position, *step.numbers), len(step.mines)
        if step.impossible:
            space = f"room for only {amount(room, 'mine')}" if room else "no room for a mine"
            return f"but then {number} has {space}."
        if step.uses:
            cells = f"now has only {amount(room, 'cell')} where a mine can be"
        else:
            cells = f"touches only {amount(room, 'hidden cell')}"
        return f"{number} {cells}, so {self._are_mines(step.mines)}."

    def _two_numbers(self, step: Deduction) -> str:
        needy, limit = (number_at(self.position, cell) for cell in step.numbers)
        first, second = (self.position.numbers[cell] for cell in step.numbers)
        the_needy, the_limit = f"the {first}", f"the {second}"
        if first == second:
            the_needy, the_limit = f"the first {first}", f"the second {second}"
        if found := [cell for cell, mine in step.uses.items() if mine]:
            limit += f" (which already has {self._mines_at(found)})"
        needs = f"{needy} needs {amount(step.needy.mines, 'mine')}"
        if not step.mines:
            inside = f"{needs}, and every cell it could use also touches {limit}"
            if step.impossible:
                return f"but then {inside}. That is too many for {the_limit}."
            return f"{inside}. That gives {the_limit} all it needs, so {self._are_safe(step)}."
        shared = (
            f"{needs}. The cells it shares with {limit} can hold at most {step.limit.mines}."
            f" {capital(the_needy)} has only {amount(len(step.mines), 'other cell')} to use"
        )
        if step.impossible:
            return f"but then {shared}, which is too few."
        text = f"{shared}, so {self._are_mines(step.mines)}."
        if step.safe & self.mattering:
            text += (
                f" The shared cells must then hold {step.limit.mines}. That gives {the_limit}"
                f" all it needs, so {self._are_safe(step)}."
            )
        return text

    def _counting(self, step: Deduction) -> str:
        outside_is_safe = step.rule is Rule.MINES_RUN_OUT
        pack, rest = (step.needy, step.limit) if outside_is_safe else (step.limit, step.needy)
        total, found = self.position.mines, self.position.mines - rest.mines
        text = f"Count the mines left: the board has {total or 'none'}"
        if rest.mines < 0:
            return f"{text}, but that makes {found}."
        text += f", minus {found} found, which leaves {rest.mines or 'none'}." if found else "."
        if len(pack.numbers) == 1:
            text += f" {capital(numbers_at(self.position, pack.numbers))} needs {pack.mines}."
        elif pack.numbers:
            text += (
                f" {capital(numbers_at(self.position, pack.numbers))} cannot share a mine,"
                f" and need {pack.mines} between them."
            )
        if outside_is_safe:
            if step.impossible:
                return f"{text} That is more than are left."
            return f"{text} No mine is left for any other cell, so {self._are_safe(step)}."
        text += (
            f" That leaves {amount(rest.mines - pack.mines, 'mine')}"
            f" for {amount(len(step.mines), 'other cell')}"
        )
        return f"{text}." if step.impossible else f"{text}, so {self._are_mines(step.mines)}."

    def _are_safe(self, step: Deduction) -> str:
        cells = step.safe & self.mattering or step.safe
        if len(cells) > MAX_NAMED:
            return f"the other {len(cells)} cells are safe"
        return f"{places(self.position, cells)} {'is' if len(cells) == 1 else 'are'} safe"

    def _are_mines(self, cells: Collection[int]) -> str:
        if len(cells) > 3:
            return "they are all mines"
        return f"{places(self.position, cells)} {'is a mine' if len(cells) == 1 else 'are mines'}"

    def _mines_at(self, cells: Collection[int]) -> str:
        return f"{'a mine' if len(cells) == 1 else 'mines'} at {places(self.position, cells)}"
