"""All that is shown of a game, as plain data. The window, the browser and the console draw it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from minesweeper.engine.board import Cell, CellStatus, CellType
from minesweeper.game import Game, Status
from minesweeper.records.record import Unranked

if TYPE_CHECKING:
    from minesweeper.engine.logic import LogicFault
    from minesweeper.records.record import Result
    from minesweeper.records.timeline import Timeline
    from minesweeper.solver.grading import Verdict
    from minesweeper.solver.hints import Hint
    from minesweeper.solver.odds import Analysis

NOTHING = "–"
_REASONS = {
    Unranked.ASSISTED: "help taken",
    Unranked.SEEDED: "known board",
    Unranked.REPEATED: "played before",
    Unranked.FAULTY_RULES: "rules not yet right",
}
_WITHOUT_PART = {
    1: "Part 1 places the bombs of the 16x16 board. The other boards bring their own.",
    2: "Part 2 numbers the cells. Until then, a dig shows you where the bombs are.",
    3: "Part 3 opens a patch of blanks. Until then, a dig opens one cell.",
    4: "Part 4 spots a win. Until then, a game cannot be won.",
}


class Face(IntEnum):
    """What a cell shows. Faces 0 to 8 are dug cells with that number."""

    HIDDEN = 9
    FLAG = 10
    WRONG_FLAG = 11
    MINE = 12
    BLAST = 13


class Mark(StrEnum):
    """What a page says of a cell."""

    CLUE = "clue"
    SAFE = "safe"
    GUESS = "guess"
    MINE = "mine"
    WRONG_FLAG = "wrong_flag"


@dataclass(frozen=True)
class Page:
    """Words, and the marks on the board that go with them: a step of a hint, or a verdict."""

    title: str
    text: str  # one paragraph to a line
    marks: Mapping[int, Mark] = field(default_factory=dict)  # the last one matters most
    count: str = ""  # "2 of 3"
    has_next: bool = False


@dataclass(frozen=True)
class Risks:
    percents: tuple[int, ...]  # for each cell
    note: str  # empty, unless they are estimates

    @classmethod
    def of(cls, analysis: Analysis) -> Risks:
        note = "This position is too tangled to count, so the percentages are estimates."
        return cls(tuple(map(whole_percent, analysis.risk)), "" if analysis.exact else note)


@dataclass(frozen=True)
class Ending:
    """A faulty game_logic.py can leave a game without figures, or a loss without a verdict."""

    page: Page
    result: Result | None
    verdict: Verdict | None
    fault: LogicFault | None  # why there is no result


@dataclass(frozen=True)
class View:
    """A board, with whatever is drawn over it."""

    cols: int
    faces: bytes
    marks: Mapping[int, Mark]
    risks: Risks | None

    @classmethod
    def of(
        cls, game: Game | Timeline, page: Page | None = None, risks: Risks | None = None
    ) -> View:
        return cls(
            game.board.cols, _faces(game, game.board.cells), page.marks if page else {}, risks
        )


def faces_changed(game: Game | Timeline, cells: Iterable[int]) -> dict[int, int]:
    """The new faces after a move that changed these cells. A loss can change any cell's face."""
    every = list(range(len(game.board.cells)) if _shows_mines(game) else cells)
    return dict(zip(every, _faces(game, map(game.board.cells.__getitem__, every)), strict=True))


def _shows_mines(game: Game | Timeline) -> bool:
    """Until Part 2 is written, its bombs are all that a game has to show."""
    return game.status is Status.LOST or (2 in game.absent_parts and game.status is Status.PLAYING)


def _faces(game: Game | Timeline, cells: Iterable[Cell]) -> bytes:
    if _shows_mines(game):
        return bytes(map(_face_with_mines, cells))
    dug, flag, hidden, flagged = CellStatus.DUG, CellStatus.FLAG, Face.HIDDEN, Face.FLAG
    return bytes(
        it.value if it.status is dug else flagged if it.status is flag else hidden for it in cells
    )


def _face_with_mines(cell: Cell) -> int:
    is_mine = cell.type is CellType.MINE
    if cell.status is CellStatus.DUG:
        return Face.BLAST if is_mine else cell.value
    if cell.status is CellStatus.FLAG:
        return Face.FLAG if is_mine else Face.WRONG_FLAG
    return Face.MINE if is_mine else Face.HIDDEN


def whole_percent(risk: float) -> int:
    """Only a proof shows as certain, so no other risk is rounded to 0 or 100."""
    return round(100 * risk) if risk in (0, 1) else min(max(round(100 * risk), 1), 99)


def figures(result: Result) -> dict[str, str]:
    done = "" if result.bbbv_done == result.bbbv else f"{result.bbbv_done}/"
    return {
        "Time": time_text(result.seconds),
        "3BV": f"{done}{result.bbbv}",
        "3BV/s": speed_text(result.speed),
        "Efficiency": share_text(result.efficiency),
    }


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def time_text(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    return f"{seconds:.{2 if seconds < 100 else 1}f} s" if seconds < 600 else clock_text(seconds)


def speed_text(speed: float | None) -> str:
    return NOTHING if speed is None else f"{speed:.2f}"


def share_text(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.0%}"


def ranking_note(reasons: Collection[Unranked]) -> str:
    """Empty for a ranked game."""
    return (
        "Unranked: " + ", ".join(_REASONS.get(it, it) for it in sorted(reasons)) if reasons else ""
    )


def hint_pages(hint: Hint) -> tuple[Page, ...]:
    """Each gives more away: that there is a move, then where to look, then the answer."""
    clues = dict.fromkeys(hint.clues, Mark.CLUE)
    answer = clues | dict.fromkeys(hint.mines, Mark.MINE)
    answer |= {hint.cell: Mark.SAFE if hint.safe else Mark.GUESS}
    answer |= dict.fromkeys(hint.wrong_flags, Mark.WRONG_FLAG)
    steps = enumerate(zip(hint.steps, ({}, clues, answer), strict=True), 1)
    return tuple(Page("Hint", text, marks, f"{n} of 3", n < 3) for n, (text, marks) in steps)


def absent_parts_page(game: Game) -> Page | None:
    if not game.absent_parts:
        return None
    return Page("Not written yet", "\n".join(_WITHOUT_PART[it] for it in sorted(game.absent_parts)))


def ending_page(game: Game, verdict: Verdict | None) -> Page:
    if game.status is Status.WON:
        return Page("You won!", "")
    if 2 in game.absent_parts:
        return Page("You lost", "Part 2 is not written yet, so no number warned you.")
    if verdict is None:
        return Page("You lost", "The numbers on this board contradict each other.")
    marks = dict.fromkeys(verdict.clues, Mark.CLUE)
    if verdict.better is not None:
        marks[verdict.better] = Mark.GUESS if verdict.lowest_risk else Mark.SAFE
    return Page(verdict.title, verdict.text, marks)
