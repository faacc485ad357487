"""The easiest next step for this player: it starts from their flags, and near their last move."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from minesweeper.engine.geometry import check_on_board
from minesweeper.engine.position import Position
from minesweeper.solver.deduction import (
    Chain,
    Deduction,
    evident_mines,
    from_the_other_end,
    read_clues,
    technique_of,
)
from minesweeper.solver.frames import Frame, Mark, Technique, percent, places, winning
from minesweeper.solver.guessing import best_guess, fifty_fifty, win_chances
from minesweeper.solver.narrator import Narrator
from minesweeper.solver.odds import Analysis, analyse
from minesweeper.solver.odds.budget import OverBudget
from minesweeper.solver.proof import Allowance, prove

SHORT_ENOUGH = 5  # frames for a dig; past that, a mine with a shorter argument comes first


@dataclass(frozen=True)
class Step:
    action: Literal["dig", "flag", "unflag", "guess"]
    cells: tuple[int, ...]
    technique: str
    frames: tuple[Frame, ...]


def explain(position: Position, near: int | None = None, flagging: bool = True) -> Step:
    """Without `flagging`, no step is to flag, and the mines that a step needs are drawn in."""
    if near is not None:
        check_on_board(near, position.rows, position.cols)
    return Explainer(position, near).step(flagging)


class Explainer:
    def __init__(
        self, position: Position, near: int | None = None, analysis: Analysis | None = None
    ) -> None:
        self._time = Allowance()
        self.position, self._near = position, near or 0
        self.analysis = analysis or analyse(position)
        self._flagged = dict.fromkeys(sorted(position.flags & self.analysis.mines), True)

    def step(self, flagging: bool, with_chance: bool = True) -> Step:
        """`with_chance`, a guess in an endgame also says how often it wins."""
        return self._unflag() or self.sure_step(flagging) or self._guess(with_chance)

    def _unflag(self) -> Step | None:
        if not (wrong := self.position.flags & self.analysis.safe):
            return None
        narrator = self.why(wrong, mine=False)
        last = narrator.frames[-1]
        cells = tuple(cell for cell in last.safe if cell in wrong)
        where = places(self.position, cells)
        sentence = f"so [this flag|the flag at {where}] is wrong: take it off."
        if len(cells) > 1:
            sentence = f"so [these flags|the flags at {where}] are wrong: take them off."
        crossed = dict.fromkeys(cells, Mark.WRONG_FLAG)
        narrator.say(sentence, last.clues, also=cells, marks=crossed)
        return Step("unflag", cells, narrator.technique, narrator.frames)

    def why(
        self, cells: Collection[int], mine: bool, known: dict[int, bool] | None = None
    ) -> Narrator:
        """The argument for the easiest of these provable cells."""
        known = self._flagged if known is None else known
        known = {cell: True for cell in known if cell not in cells}
        narrator = Narrator(self.position, known)
        narrator.prove(prove(self.position, frozenset(cells), mine, self._time, known))
        return narrator

    def sure_step(self, flagging: bool) -> Step | None:
        """A step that needs no luck, if there is one worth taking."""
        safe, known = self.analysis.safe, dict(self._flagged)
        if not (safe or flagging):
            return None
        if not flagging:  # such a player sees these at a glance
            known |= dict.fromkeys(evident_mines(read_clues(self.position)[0]), True)
        with suppress(OverBudget):
            chain = Chain(read_clues(self.position, known)[0], self._time.budget(3_000_000, 0.5))
            for steps in chain.rounds():
                if useful := [step for step in steps if flagging or step.safe]:
                    step = min(useful, key=self._effort)
                    return self._simple(step, steps, chain.steps_behind(step.uses), known, flagging)
            known |= chain.known
        if not safe:
            return None
        dig, mines = self._digging(self.why(safe, False, known)), self.analysis.mines - known.keys()
        if flagging and mines and len(dig.frames) > SHORT_ENOUGH:
            flag = self._flagging(self.why(mines, True, known), known)
            return min(dig, flag, key=lambda step: len(step.frames))
        return dig

    def _effort(self, step: Deduction) -> tuple[int, bool, int, int]:
        cells = step.safe or step.mines
        largest = (
            max(self.position.numbers[cell] or 0 for cell in step.numbers) if step.numbers else 0
        )
        is_corner = technique_of(self.position, step) is Technique.CORNER
        return min(map(self._distance, cells)), not step.safe, -len(cells), largest - is_corner

    def _distance(self, cell: int) -> int:
        (row, col), (to_row, to_col) = (
            divmod(end, self.position.cols) for end in (cell, self._near)
        )
        return (row - to_row) ** 2 + (col - to_col) ** 2

    def _simple(
        self,
        step: Deduction,
        rivals: list[Deduction],
        lead: list[Deduction],
        known: dict[int, bool],
        flagging: bool,
    ) -> Step:
        """One or two numbers. Of the steps that found its mines, only the last is retold."""
        drawn_in = {cell: True for earlier in lead[:-1] for cell in earlier.mines}
        narrator = Narrator(self.position, known | drawn_in)
        pattern = from_the_other_end(self.position, step, rivals) if flagging else None
        narrator.run(lead[-1:], ())
        narrator.run([step], () if pattern else step.safe)
        if pattern:
            narrator.technique, other = pattern
            narrator.mirror(step, other)
        elif step.safe:
            return self._digging(narrator)
        return self._flagging(narrator, known)

    def _flagging(self, narrator: Narrator, known: dict[int, bool]) -> Step:
        frames = narrator.frames
        cells = tuple(cell for cell in frames[-1].mines if cell not in known)
        return Step("flag", cells, narrator.technique, frames)

    def _digging(self, narrator: Narrator) -> Step:
        frames = narrator.frames
        return Step("dig", frames[-1].safe, narrator.technique, frames)

    def _guess(self, with_chance: bool) -> Step:
        position, analysis = self.position, self.analysis
        cell, hidden = self._unflagged(best_guess(position, analysis)), position.hidden
        narrator, marks = Narrator(position, self._flagged), {cell: Mark.GUESS}
        this = f"[this one|{places(position, [cell])}]"
        risk = percent(analysis.risk[cell], analysis.exact)
        lowest = percent(lowest_risk(position, analysis), analysis.exact)
        none = "no cell is certain" if analysis.exact else "no safe cell was found in this tangle"
        if len(hidden) == len(position.numbers):
            technique = Technique.FIRST_DIG
            narrator.say(f"the first dig is safe in a dealt game, so try {this}.", marks=marks)
        elif sides := fifty_fifty(position, analysis, cell):
            technique = Technique.FIFTY_FIFTY
            self.say_fifty_fifty(narrator, sides[0] | sides[1], "so guess now", marks)
        elif risk == lowest:
            technique = Technique.SAFEST
            narrator.say(f"{none}, and {this} is the safest: its risk is {risk}.", marks=marks)
        else:
            technique, safest = Technique.WAY_ON, self.safest()
            there = f"[the safest|the safest, {places(position, [safest])},]"
            narrator.say(f"{none}, and {there} has a risk of {lowest}.", also=[safest])
            sentence = f"{this} risks {risk}, but its number is likelier to open the way."
            narrator.say(sentence, marks=marks)
        if with_chance and technique is not Technique.FIRST_DIG:
            chances = win_chances(position, analysis, [cell])
            if cell in chances:
                narrator.say(winning(this, chances[cell]), marks=marks)
        if cell in position.flags:
            narrator.say(f"your flag on {this} is not proven: take it off first.", marks=marks)
        narrator.technique = technique
        return Step("guess", (cell,), technique, narrator.frames)

    def _unflagged(self, cell: int) -> int:
        """In place of a flagged guess, one with no flag that is no worse, if there is any."""
        position, risk = self.position, self.analysis.risk
        if cell not in position.flags:
            return cell
        free = [
            other
            for other in position.hidden
            if other not in position.flags and risk[other] <= risk[cell]
        ]
        chances = win_chances(position, self.analysis, [cell, *free])
        return next(
            (other for other in free if chances.get(other, 0) >= chances.get(cell, 0)), cell
        )

    def say_fifty_fifty(
        self, narrator: Narrator, area: frozenset[int], ending: str, marks: dict[int, Mark]
    ) -> None:
        where = f"[the outlined cells|{places(self.position, area)}]"
        sentence = f"no number can ever settle {where}: it is a true 50/50, {ending}."
        narrator.say(sentence, area=area, label="50/50", marks=marks)

    def safest(self) -> int:
        """Of the hidden cells with the lowest risk, the nearest one that has no flag."""
        risk, flags, hidden = self.analysis.risk, self.position.flags, self.position.hidden
        return min(
            hidden, key=lambda cell: (round(risk[cell], 9), cell in flags, self._distance(cell))
        )


def lowest_risk(position: Position, analysis: Analysis) -> float:
    if analysis.safe:
        return 0.0
    return min(map(analysis.risk.__getitem__, position.hidden), default=0.0)
