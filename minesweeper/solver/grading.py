"""How good a move was, judged only by what the player could see."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from minesweeper.engine.errors import InputError, NotInBoard
from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position
from minesweeper.solver.hints.advice import lowest_risk, prove_safe
from minesweeper.solver.hints.phrases import capital, percent
from minesweeper.solver.hints.proof import Allowance, prove
from minesweeper.solver.hints.wording import explain
from minesweeper.solver.odds import Analysis, ImpossiblePosition, analyse


class Grade(StrEnum):
    SAFE = "safe"
    FORCED_GUESS = "forced_guess"
    NEEDLESS_GUESS = "needless_guess"
    MINE = "mine"


TITLES = {
    Grade.SAFE: "Wrong numbers",  # only a faulty game_logic.py puts a mine on a proven safe cell
    Grade.FORCED_GUESS: "Bad luck",
    Grade.NEEDLESS_GUESS: "Needless guess",
    Grade.MINE: "Logic error",
}


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    cell: int  # the riskiest of those dug
    risk: float
    lowest_risk: float  # of any hidden cell
    exact: bool


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    cell: int
    risk: float
    lowest_risk: float
    text: str  # one paragraph to a line
    better: int | None = None  # a provably safe cell, or else a safer one
    clues: tuple[int, ...] = ()  # the numbers that `text` reasons from
    mines: tuple[int, ...] = ()  # established on the way

    @property
    def title(self) -> str:
        return TITLES[self.grade]


def grade(position: Position, cells: Iterable[int], analysis: Analysis | None = None) -> Judgement:
    """Judge digging `cells`: one for a dig, several for a chord.

    A caller that has already analysed the position passes its `analysis`.
    """
    cells = list(cells)
    if not cells:
        raise InputError("a move that digs no cell has no grade")
    for cell in cells:
        if not 0 <= cell < len(position.numbers):
            raise NotInBoard(f"cell {cell} is not on a {position.rows}x{position.cols} board")
    analysis = analysis or analyse(position)
    cell = max(cells, key=analysis.risk.__getitem__)
    risk = analysis.risk[cell]
    if risk == 0:
        kind = Grade.SAFE
    elif cell in analysis.mines:
        kind = Grade.MINE
    else:
        kind = Grade.NEEDLESS_GUESS if analysis.safe else Grade.FORCED_GUESS
    return Judgement(kind, cell, risk, lowest_risk(position, analysis), analysis.exact)


@lru_cache(maxsize=1)  # the history and the ending both ask
def verdict(position: Position, cell: int) -> Verdict | None:
    """Explain a fatal dig at `cell`, given the position just before it.

    There is no verdict if a faulty game_logic.py has shown numbers that no mines could give.
    """
    time = Allowance()
    try:
        analysis = analyse(position)
    except ImpossiblePosition:
        return None
    move = grade(position, [cell], analysis)
    facts = move.grade, cell, move.risk, move.lowest_risk
    about = "" if move.exact else "about "
    dug = capital(cell_name(cell, position.cols))
    risked = f"{dug} had a risk of {about}{percent(move.risk)}"

    if move.grade is Grade.SAFE:
        return Verdict(*facts, f"{dug} was safe by the numbers shown, so they were wrong.")

    if move.grade is Grade.NEEDLESS_GUESS:
        proof = prove_safe(position, analysis, time)
        lead = f"{risked}, but {cell_name(proof.cell, position.cols)} was certainly safe."
        text = "\n".join([lead, *explain(position, proof)])
        return Verdict(*facts, text, proof.cell, proof.clues, proof.mines)

    better, instead = None, []
    if percent(move.lowest_risk) != percent(move.risk):
        better = _safest(position, analysis, cell)
        where = cell_name(better, position.cols)
        lowest = f"The lowest risk was {about}{percent(move.lowest_risk)}, at {where}."
        instead = [lowest if move.lowest_risk else f"There was a safe cell at {where}."]

    if move.grade is Grade.MINE:
        proof = prove(position, frozenset({cell}), mine=True, time=time)
        text = "\n".join([f"{dug} had to be a mine.", *explain(position, proof), *instead])
        return Verdict(*facts, text, better, proof.clues, proof.mines)

    lead = "You had to guess." if move.exact else "No safe cell could be found."
    sentences = [f"{risked}.", *instead] if instead else [f"{risked}, the lowest there was."]
    return Verdict(*facts, " ".join([lead, *sentences]), better)


def _safest(position: Position, analysis: Analysis, dug: int) -> int:
    """The hidden cell of lowest risk that is nearest to the one dug."""
    row, col = divmod(dug, position.cols)

    def drawbacks(cell: int) -> tuple[float, bool, int]:
        distance = abs(cell // position.cols - row) + abs(cell % position.cols - col)
        return analysis.risk[cell], cell in position.flags, distance

    return min((c for c, number in enumerate(position.numbers) if number is None), key=drawbacks)
