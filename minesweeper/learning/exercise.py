"""A puzzle being played. A wrong move is never made: the pages show why it is wrong."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Literal

from minesweeper.engine.board import faces_of
from minesweeper.engine.geometry import check_on_board
from minesweeper.engine.position import Position
from minesweeper.learning.puzzle import (
    FLAG,
    HIDDEN,
    MINE,
    MINE_GOAL,
    MINES,
    OPEN,
    SAFE_GOAL,
    Puzzle,
)
from minesweeper.learning.reasons import easiest
from minesweeper.play.display import Pager, View
from minesweeper.play.game import Action
from minesweeper.solver.frames import Mark, Page, Technique, amount, percent
from minesweeper.solver.grading import Assessment, grade
from minesweeper.solver.hints import Explainer, explain
from minesweeper.solver.odds import analyse

MOST_PAGES = 3  # of a proof, unless the easiest move takes more
LONG_HINT = 5  # pages, after which it takes no further step
Mood = Literal["task", "hint", "wrong", "solved"]


class Goal(Enum):
    CLEAR = auto()
    CLEAR_AND_FLAG = auto()
    CLEAR_BY_CHORDS = auto()
    ONE_CELL = auto()  # any of those that the puzzle marks
    GUESS = auto()


class Exercise:
    def __init__(
        self,
        puzzle: Puzzle,
        goal: Goal,
        task: Page,
        praise: str,
        opening: Sequence[Page] = (),
        taught: Technique = Technique.EVERY_LAYOUT,
    ) -> None:
        """`task` is shown after each right move. No proof uses a technique harder than `taught`."""
        self.puzzle, self.task = puzzle, task
        self._goal, self._praise, self._taught = goal, praise, taught
        self._wanted = puzzle.where(SAFE_GOAL, MINE_GOAL)
        self.is_clean = True  # no wrong move, and no hint
        self._say("task", opening or [task])

    @property
    def position(self) -> Position:
        return self.puzzle.position

    @property
    def view(self) -> View:
        faces = faces_of(self.position.numbers, self.position.flags)
        return View(self.puzzle.cols, faces, self.pager.page, None)

    @property
    def mines_left(self) -> int:
        return self.position.mines - len(self.position.flags)

    @property
    def solved(self) -> bool:
        return self.mood == "solved"

    def play(self, action: Action, cell: int) -> bool:
        """Whether the board changed. To dig a number is to dig around it."""
        before = self.puzzle
        check_on_board(cell, before.rows, before.cols)
        symbol = before.cells[cell]
        if self.solved or symbol == FLAG:  # a flag that was let stand is right, so it stays
            return False
        if symbol == OPEN:
            if action is not Action.FLAG:
                self._chord(cell)
        elif action is Action.FLAG:
            self._flag(cell)
        elif action is Action.DIG:
            self._dig(cell)
        return self.puzzle != before

    def hint(self) -> None:
        if not self.solved:
            self.is_clean = False
            self._say("hint", self._way_on())

    def _way_on(self) -> list[Page]:
        if not self._wanted:
            return next_move_pages(self.position, self._goal)
        cell = min(self._wanted)
        proof = Explainer(self.position, cell).why([cell], self.puzzle.cells[cell] in MINES)
        return list(proof.frames)

    def _dig(self, cell: int) -> None:
        judged = grade(self.position, [cell])
        if judged.assessment is Assessment.SAFE and self._goal is Goal.CLEAR_BY_CHORDS:
            text = "That cell is safe, but here, click a number that has all its flags instead."
            self._say("task", [Page("Try a chord", text)])
        elif judged.assessment is Assessment.SAFE:
            self._go_on(self.puzzle.dug([cell]))
        elif self._goal is Goal.GUESS and not judged.assessment.is_mistake:
            luck = "it was safe"
            if self.puzzle.cells[cell] in MINES:
                luck = "this time it was a mine. That is bad luck, and no mistake"
            self._solve(Page("A good guess", f"Its risk was {percent(judged.risk)}, and {luck}."))
        else:
            self._take_back(cell, Mark.DUG)

    def _flag(self, cell: int) -> None:
        if cell in analyse(self.position).mines:
            self._go_on(self.puzzle.with_cells([cell], FLAG))
        else:
            self._take_back(cell, Mark.WRONG_FLAG)

    def _take_back(self, cell: int, mark: Mark) -> None:
        """Proves the move wrong if the player could follow that, or else shows a right one."""
        explainer, pages = Explainer(self.position, cell), self._way_on()
        risk = explainer.analysis.risk[cell]
        if 0 < risk < 1:
            text = f"That cell has a {percent(risk)} chance of a mine. Here is a better move."
        else:
            proof = explainer.why([cell], mine=risk == 1)
            is_taught = proof.technique.hardness() <= self._taught.hardness()
            if is_taught and len(proof.frames) <= max(MOST_PAGES, len(pages)):
                text = f"That cell is {'a mine' if risk else 'safe'}. Here is why."
                pages = list(proof.frames)
            else:
                text = "It is too soon to be sure of that cell. Here is where to start."
        self.is_clean = False
        self._say("wrong", [Page("Taken back", text, {cell: mark}), *pages])

    def _chord(self, cell: int) -> None:
        around, number = set(self.puzzle.around(cell)), self.position.numbers[cell] or 0
        flags = len(around & self.position.flags)
        if not (hidden := around - self.puzzle.where(OPEN, FLAG)):
            return
        if flags == number:
            self._go_on(self.puzzle.dug(hidden))
        else:
            text = (
                f"This {number} has {amount(flags, 'flag')}. "
                f"Once it has {amount(number, 'flag')}, a click on it digs the other cells."
            )
            self._say("task", [Page("Not yet", text, {cell: Mark.CLUE}, shapes={cell: 0})])

    def _go_on(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        if self._goal is Goal.ONE_CELL:
            is_done = puzzle.where(SAFE_GOAL, MINE_GOAL) != self._wanted
        else:
            unflagged = self._goal is Goal.CLEAR_AND_FLAG and MINE in puzzle.cells
            is_done = HIDDEN not in puzzle.cells and not unflagged
        if is_done:
            self._solve(Page("Solved", self._praise))
        elif self._goal is Goal.CLEAR_AND_FLAG and HIDDEN not in puzzle.cells:
            text = f"Every safe cell is open. You have {amount(self.mines_left, 'mine')} to flag."
            self._say("task", [Page("Nearly there", text)])
        else:
            self._say("task", [self.task])

    def _solve(self, page: Page) -> None:
        if self._goal is not Goal.ONE_CELL:  # it ends as a won game does
            puzzle = self.puzzle.with_cells(self.puzzle.where(MINE), FLAG)
            self.puzzle = puzzle.with_cells(puzzle.where(HIDDEN), OPEN)
        self._say("solved", [page])

    def _say(self, mood: Mood, pages: Sequence[Page]) -> None:
        self.mood, self.pager = mood, Pager(pages)


def next_move_pages(position: Position, goal: Goal) -> list[Page]:
    """Each step ends in what to do. They go on to a safe cell, if one is near."""
    pages: list[Page] = []
    while len(pages) < LONG_HINT:
        reason = easiest(position)
        step = explain(position, near=min(reason.cells) if reason else None)
        *first, last = step.frames
        verb = "Flag" if step.action == "flag" else "Dig"
        order = f" {verb} {'it' if len(step.cells) == 1 else 'them'}."
        if goal is Goal.CLEAR_BY_CHORDS:
            order = " Click the number."
        pages += [*first, last.extended(after=order)]
        if step.action != "flag" or goal is Goal.CLEAR_AND_FLAG:
            break
        position = replace(position, flags=position.flags.union(step.cells))
    return pages
