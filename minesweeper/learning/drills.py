"""A mistake or a hesitation, cut down to a small puzzle that comes back until it is easy."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product
from random import randrange

from minesweeper.learning.coach import Decision, quick_seconds
from minesweeper.learning.exercise import Exercise, Goal
from minesweeper.learning.lessons import lesson_on
from minesweeper.learning.puzzle import (
    HIDDEN,
    MINE,
    MINE_GOAL,
    ORIENTATIONS,
    SAFE_GOAL,
    Puzzle,
)
from minesweeper.learning.reasons import deciding, with_evident_mines
from minesweeper.solver.frames import Page, Technique
from minesweeper.solver.odds import analyse

INTERVALS = (1, 3, 7, 14, 30)  # days
MARGINS = (1, 2, 4)  # around the numbers that matter


@dataclass(frozen=True)
class Drill:
    puzzle: Puzzle
    technique: Technique
    due: date | None = date.min  # None once it is learnt
    streak: int = 0  # times solved in a row, with no wrong move and no hint

    @classmethod
    def of(cls, decision: Decision) -> "Drill":
        """The least of its orientations, so that the same mistake twice is one drill."""
        puzzle = _smallest_crop(decision)
        return cls(
            min(map(puzzle.oriented, range(ORIENTATIONS)), key=str), decision.reason.technique
        )

    @classmethod
    def from_row(cls, puzzle: str, technique: str, due: str | None, streak: int) -> "Drill":
        """Raises ValueError or TypeError for values that make no sense."""
        if technique not in Technique.__members__:
            raise ValueError(f"no technique is called {technique}")
        day = date.fromisoformat(due) if due else None
        return cls(Puzzle.from_text(str(puzzle)), Technique[technique], day, int(streak))

    @property
    def row(self) -> tuple[str, str, str | None, int]:
        due = self.due.isoformat() if self.due else None
        return str(self.puzzle), self.technique.name, due, self.streak

    def exercise(self) -> Exercise:
        puzzle, lesson = self.puzzle.oriented(randrange(ORIENTATIONS)), lesson_on(self.technique)
        praise = f"{lesson.title}: {lesson.summary[0].lower()}{lesson.summary[1:]}"
        if not (wanted := puzzle.where(SAFE_GOAL, MINE_GOAL)):
            task = Page("From your games", "No cell is certain. Make a good guess.")
            return Exercise(puzzle, Goal.GUESS, task, lesson.summary)
        near = wanted.union(*map(puzzle.around, wanted))
        reason = deciding(with_evident_mines(puzzle.position), min(wanted))
        near = near.union(*map(puzzle.around, reason.clues if reason else ()))
        area = tuple(sorted(wanted | near & puzzle.where(HIDDEN, MINE)))
        text = "Find one certain move in the outline: a dig or a flag."
        return Exercise(puzzle, Goal.ONE_CELL, Page("From your games", text, area=area), praise)

    def after(self, is_clean: bool, seconds: float, today: date) -> "Drill":
        """It is learnt once it is solved quickly, after a gap."""
        streak = self.streak + 1 if is_clean else 0
        if streak > 1 and seconds <= quick_seconds(self.technique):
            return replace(self, due=None, streak=streak)
        days = INTERVALS[min(streak, len(INTERVALS) - 1)]
        return replace(self, due=today + timedelta(days), streak=streak)


def _smallest_crop(decision: Decision) -> Puzzle:
    """A cut changes the numbers along it, so each crop is solved again. At worst there is none."""
    whole, reason = Puzzle.of(decision.position, decision.mines), decision.reason
    if not reason.cells:  # a guess is judged by every risk on the board, and a cut changes them all
        return whole
    whole = whole.with_cells(reason.safe, SAFE_GOAL).with_cells(reason.mines, MINE_GOAL)
    needed = {decision.cell, *reason.clues}
    if reason.technique is Technique.COUNTING:
        needed |= whole.where(HIDDEN, MINE, SAFE_GOAL, MINE_GOAL)
    row, col = divmod(decision.cell, whole.cols)
    downs = _spans([cell // whole.cols for cell in needed], whole.rows)
    acrosses = _spans([cell % whole.cols for cell in needed], whole.cols)
    for rows, cols in sorted(product(downs, acrosses), key=_size):
        crop = whole.cropped(rows, cols)
        if _is_same_problem(crop, rows.index(row) * len(cols) + cols.index(col), reason.technique):
            return crop
    return whole


def _is_same_problem(crop: Puzzle, cell: int, technique: Technique) -> bool:
    position, goals = crop.position, crop.where(SAFE_GOAL, MINE_GOAL)
    if not (crop.could_arise and position.flags <= analyse(position).mines):
        return False
    reason = deciding(with_evident_mines(position), cell)
    return reason is not None and (reason.technique, reason.cells) == (technique, goals)


def _spans(lines: list[int], side: int) -> set[range]:
    """Rows or columns that take in these ones, with each pair of margins."""
    return {
        range(max(min(lines) - before, 0), min(max(lines) + after + 1, side))
        for before, after in product(MARGINS, repeat=2)
    }


def _size(box: tuple[range, range]) -> tuple[int, ...]:
    rows, cols = box
    return len(rows) * len(cols), len(rows), rows.start, cols.start
