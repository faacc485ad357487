"""How good a move was, judged only by what the player could see."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from minesweeper.engine.position import Position
from minesweeper.solver.hints import hint
from minesweeper.solver.odds import analyse


class Grade(StrEnum):
    SAFE = "safe"
    FORCED_GUESS = "forced_guess"
    NEEDLESS_GUESS = "needless_guess"
    MINE = "mine"


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    cell: int
    risk: float
    lowest_risk: float
    exact: bool


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    title: str
    cell: int
    risk: float
    lowest_risk: float
    better: int | None
    clues: tuple[int, ...]
    mines: tuple[int, ...]
    text: str


def grade(position: Position, cells: Iterable[int]) -> Judgement:
    analysis = analyse(position)
    cell = max(cells, key=analysis.risk.__getitem__)
    lowest = min(r for r, n in zip(analysis.risk, position.numbers, strict=True) if n is None)
    if cell in analysis.safe:
        kind = Grade.SAFE
    elif cell in analysis.mines:
        kind = Grade.MINE
    else:
        kind = Grade.NEEDLESS_GUESS if analysis.safe else Grade.FORCED_GUESS
    return Judgement(kind, cell, analysis.risk[cell], lowest, analysis.exact)


def verdict(position: Position, cell: int) -> Verdict:
    it, advice = grade(position, [cell]), hint(position)
    titles = {Grade.MINE: "Logic error", Grade.NEEDLESS_GUESS: "Needless guess"}
    title = titles.get(it.grade, "Bad luck")
    return Verdict(
        it.grade, title, cell, it.risk, it.lowest_risk, advice.cell, advice.clues, (), advice.text
    )
