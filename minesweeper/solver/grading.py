"""How good a move was, judged only by what the player could see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import cell_name, check_on_board
from minesweeper.engine.position import Position
from minesweeper.solver.frames import Frame, Mark, percent, winning
from minesweeper.solver.guessing import best_guess, fifty_fifty, win_chances
from minesweeper.solver.hints import Explainer, lowest_risk
from minesweeper.solver.narrator import Narrator
from minesweeper.solver.odds import Analysis, ImpossiblePosition, analyse

# A guess is poor if it wins less often than this, beside the best. Where the chances of winning are
# not known, it is poor if it survives less often than this, beside the safest.
FAIR_SHARE = 0.9
_MARKED = "the cell with the question mark"


class Assessment(StrEnum):
    """What a good player would make of a move. The history stores these values."""

    SAFE = "safe"
    FAIR_GUESS = "forced_guess"
    FIFTY_FIFTY = "fifty_fifty"
    POOR_GUESS = "poor_guess"
    NEEDLESS_GUESS = "needless_guess"
    WRONG_FLAG = "wrong_flag"
    MINE = "mine"

    @property
    def is_mistake(self) -> bool:
        return self not in (Assessment.SAFE, Assessment.FAIR_GUESS, Assessment.FIFTY_FIFTY)

    @property
    def noun(self) -> str:
        return _WORDS[self][0]

    @property
    def as_a_loss(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    # Only a faulty game_logic.py puts a mine on a proven safe cell.
    Assessment.SAFE: ("safe move", "Wrong numbers"),
    Assessment.FAIR_GUESS: ("fair guess", "Bad luck"),
    Assessment.FIFTY_FIFTY: ("true 50/50", "Bad luck"),
    Assessment.POOR_GUESS: ("poor guess", "Poor guess"),
    Assessment.NEEDLESS_GUESS: ("needless guess", "Needless guess"),
    Assessment.WRONG_FLAG: ("wrong flag", "Wrong flag"),
    Assessment.MINE: ("logic error", "Logic error"),
}


@dataclass(frozen=True)
class Judgement:
    assessment: Assessment
    cell: int  # the riskiest of those dug
    risk: float
    lowest_risk: float  # of any hidden cell
    exact: bool
    chances: Mapping[int, float] = field(default_factory=dict)  # of winning, if a guess's is known

    @property
    def best(self) -> int:
        """The likeliest to win of the cells in `chances`: the one dug, if none does better."""
        return max(self.chances, key=self.chances.__getitem__)


@dataclass(frozen=True)
class Verdict:
    assessment: Assessment
    frames: tuple[Frame, ...]  # what happened, then why


def grade(position: Position, cells: Iterable[int], analysis: Analysis | None = None) -> Judgement:
    """Judge digging `cells`: one for a dig, several for a chord.

    A caller that has already analysed the position passes its `analysis`.
    """
    cells = list(cells)
    if not cells:
        raise InputError("a move that digs no cell has no grade")
    for cell in cells:
        check_on_board(cell, position.rows, position.cols)
    analysis = analysis or analyse(position)
    cell = max(cells, key=analysis.risk.__getitem__)
    risk, lowest = analysis.risk[cell], lowest_risk(position, analysis)
    if risk == 0:
        assessment = Assessment.SAFE
    elif cell in analysis.mines:
        assessment = Assessment.MINE
    else:
        assessment = Assessment.NEEDLESS_GUESS if analysis.safe else Assessment.FAIR_GUESS

    sides = fifty_fifty(position, analysis, cell)
    if sides and sides[0].union(analysis.safe).issuperset(cells):
        assessment = Assessment.FIFTY_FIFTY
    if assessment not in (Assessment.FAIR_GUESS, Assessment.FIFTY_FIFTY):
        return Judgement(assessment, cell, risk, lowest, analysis.exact)

    if cell in (chances := win_chances(position, analysis, [cell])):
        is_poor = _falls_short(chances[cell], max(chances.values()))
    else:
        chances, is_risky = {}, analysis.exact and _falls_short(1 - risk, 1 - lowest)
        is_poor = is_risky and cell != best_guess(position, analysis)
    if is_poor and assessment is Assessment.FAIR_GUESS:
        assessment = Assessment.POOR_GUESS
    return Judgement(assessment, cell, risk, lowest, analysis.exact, chances)


def _falls_short(chance: float, best: float) -> bool:
    return chance < FAIR_SHARE * best - 1e-9


@lru_cache(maxsize=1)  # the history and the ending both ask
def verdict(position: Position, cell: int, wrong_flag: int | None = None) -> Verdict | None:
    """Explain a dig at `cell`, given the position just before it.

    `wrong_flag` is the flag that made a chord dig it. There is no verdict if a faulty
    game_logic.py has shown numbers that no mines could give.
    """
    try:
        explainer = Explainer(position, near=cell)
    except ImpossiblePosition:
        return None
    analysis = explainer.analysis
    move = grade(position, [cell], analysis)
    assessment = move.assessment
    if wrong_flag is not None and assessment is not Assessment.FIFTY_FIFTY:
        assessment = Assessment.WRONG_FLAG

    risk, lowest = percent(move.risk, move.exact), percent(move.lowest_risk, move.exact)
    this, marks = f"[the ringed cell|{cell_name(cell, position.cols)}]", {cell: Mark.DUG}
    narrator, reasons = Narrator(position, {}), tuple[Frame, ...]()
    match assessment:
        case Assessment.SAFE:
            narrator.say(f"{this} was safe by the numbers shown, so they were wrong.", marks=marks)
        case Assessment.WRONG_FLAG:
            assert wrong_flag is not None
            reasons = _blame_flag(explainer, wrong_flag, marks)
        case Assessment.MINE:
            narrator.say(f"{this} had to be a mine, and the numbers showed it.", marks=marks)
            reasons = explainer.why([cell], mine=True).frames
        case Assessment.NEEDLESS_GUESS:
            step = explainer.sure_step(flagging=False)
            assert step
            better, reasons = step.cells[0], step.frames
            safe = f"[the ticked one|{cell_name(better, position.cols)}] was certainly safe"
            narrator.say(
                f"{this} had a risk of {risk}, but {safe}.", marks={better: Mark.SAFE} | marks
            )
        case Assessment.FIFTY_FIFTY:
            same, opposite = fifty_fifty(position, analysis, cell) or (frozenset(), frozenset())
            explainer.say_fifty_fifty(narrator, same | opposite, "so this was no mistake", marks)
        case _ if move.chances:
            was = "the best guess" if move.best == cell else "a good try"
            sentence = f"you had to guess, and {this} was {was}, at a risk of {risk}."
            if assessment is Assessment.POOR_GUESS:
                sentence = f"you had to guess, but {this}, at a risk of {risk}, was a poor choice."
                if risk == lowest:
                    sentence = f"{this} was the safest, at {risk}, but its number tells too little."
            narrator.say(sentence, marks=marks)
        case _ if risk == lowest:
            narrator.say(f"you had to guess, and {this} was the safest, at {risk}.", marks=marks)
        case Assessment.FAIR_GUESS:
            sentence = f"you had to guess, and {this} was a good try, at {risk}"
            if cell == best_guess(position, analysis):
                sentence += ": it was the likeliest to open the way"
            narrator.say(f"{sentence}.", marks=marks)
        case _:
            better = explainer.safest()
            safest = f"[{_MARKED}|{cell_name(better, position.cols)}] risked"
            sentence = f"you had to guess, but {this} risked {risk} and {safest} only {lowest}."
            narrator.say(sentence, marks={better: Mark.GUESS} | marks)
    if move.chances and assessment is not Assessment.WRONG_FLAG:
        _say_chances(narrator, move)
    return Verdict(assessment, (*narrator.frames, *reasons))


def _say_chances(narrator: Narrator, move: Judgement) -> None:
    best, yours = move.best, move.chances[move.cell]
    sentence = winning("your guess", yours)
    if best != move.cell:
        marked = f"[{_MARKED}|{cell_name(best, narrator.position.cols)}]"
        sentence = winning(marked, move.chances[best], ("yours", yours))
    narrator.say(sentence, marks={best: Mark.GUESS} | {move.cell: Mark.DUG})


def _blame_flag(explainer: Explainer, flag: int, marks: dict[int, Mark]) -> tuple[Frame, ...]:
    position, analysis = explainer.position, explainer.analysis
    narrator, crossed = Narrator(position, {}), {flag: Mark.WRONG_FLAG}
    which = f"[the crossed flag|the flag at {cell_name(flag, position.cols)}]"
    sentence = f"{which} was wrong, so clearing around the number dug the real mine."
    narrator.say(sentence, marks=marks | crossed)
    if flag in analysis.safe:
        return narrator.frames + explainer.why([flag], mine=False).frames
    chance = percent(analysis.risk[flag], analysis.exact)
    narrator.say(f"nothing proved that flag: the chance of a mine was {chance}.", marks=crossed)
    return narrator.frames
