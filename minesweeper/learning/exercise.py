"""A puzzle being played. A wrong move is never made: the pages show why it is wrong."""

from dataclasses import replace
from enum import Enum, auto
from typing import Literal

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
from minesweeper.play.display import Face, View
from minesweeper.play.game import Action
from minesweeper.play.pages import Page, Pager, pages_of
from minesweeper.solver.frames import Mark, amount, percent
from minesweeper.solver.grading import Assessment, grade, verdict
from minesweeper.solver.hints import Explainer, explain

MOST_PAGES = 3  # a longer proof is likely beyond the lesson
Mood = Literal["task", "hint", "wrong", "solved"]


class Goal(Enum):
    CLEAR = auto()
    CLEAR_AND_FLAG = auto()
    CLEAR_BY_CHORDS = auto()
    ONE_CELL = auto()  # any of those that the puzzle marks
    GUESS = auto()


class Exercise:
    def __init__(self, puzzle: Puzzle, goal: Goal, task: list[Page], praise: str) -> None:
        """The first page of `task` is shown again after each right move."""
        self.puzzle, self._goal, self._task, self._praise = puzzle, goal, task[0], praise
        self._wanted = puzzle.where(SAFE_GOAL, MINE_GOAL)
        self.is_clean = True  # no wrong move, and no hint
        self._say("task", task)

    @property
    def position(self) -> Position:
        return self.puzzle.position

    @property
    def view(self) -> View:
        cells = zip(self.position.numbers, self.puzzle.cells, strict=True)
        faces = (Face.FLAG if it == FLAG else Face.HIDDEN if n is None else n for n, it in cells)
        return View(self.puzzle.cols, bytes(faces), self.pager.page, None)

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
        if self.solved:
            return
        self.is_clean = False
        if self._wanted:
            cell = min(self._wanted)
            proof = Explainer(self.position, cell).why([cell], self.puzzle.cells[cell] in MINES)
            self._say("hint", pages_of(proof.technique, proof.frames, self.position))
        else:
            self._say("hint", next_step_pages(self.position))

    def _dig(self, cell: int) -> None:
        judged = grade(self.position, [cell])
        if judged.assessment is Assessment.SAFE and self._goal is Goal.CLEAR_BY_CHORDS:
            text = "That cell is safe, but here, click a number that has all its flags instead."
            self._say("task", [Page("Try a chord", text)])
        elif judged.assessment is Assessment.SAFE:
            self._go_on(self.puzzle.dug([cell]))
        elif self._goal is Goal.GUESS and not judged.assessment.is_mistake:
            text = f"Its risk is {percent(judged.risk)}. {self._praise}"
            self._say("solved", [Page("A good guess", text, {cell: Mark.GUESS})])
        elif judged.assessment.is_mistake and (found := verdict(self.position, cell)):
            title = f"{found.assessment.noun.capitalize()}: taken back"
            first, *why = pages_of(title, found.frames, self.position)
            if len(why) > MOST_PAGES:
                easier = "That takes many steps to see, so here is an easier move to start with."
                first = Page(title, f"{first.text}\n{easier}", first.marks)
                why = next_step_pages(self.position)
            self._refuse([replace(first, dims=False), *why])
        else:  # a 50/50 is fair in a game, but here there is something certain to find
            text = "Nothing can settle that cell. Look for one that is certain."
            self._say("task", [Page("A 50/50", text, {cell: Mark.GUESS})])

    def _flag(self, cell: int) -> None:
        explainer = Explainer(self.position, cell)
        risk, crossed = explainer.analysis.risk[cell], {cell: Mark.WRONG_FLAG}
        title = "Wrong flag: taken back"
        if risk == 1:
            self._go_on(self.puzzle.with_cells([cell], FLAG))
        elif risk == 0:
            why = pages_of(title, explainer.why([cell], mine=False).frames, self.position)
            self._refuse([Page(title, "That cell is safe, and here is why.", crossed), *why])
        else:
            text = f"Nothing proves a mine there: the chance is {percent(risk)}."
            self._refuse([Page("Unproven flag: taken back", text, crossed)])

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
            self._say("solved", [Page("Solved", self._praise)])
        elif self._goal is Goal.CLEAR_AND_FLAG and HIDDEN not in puzzle.cells:
            text = f"Every safe cell is open. You have {amount(self.mines_left, 'mine')} to flag."
            self._say("task", [Page("Nearly there", text)])
        else:
            self._say("task", [self._task])

    def _refuse(self, pages: list[Page]) -> None:
        self.is_clean = False
        self._say("wrong", pages)

    def _say(self, mood: Mood, pages: list[Page]) -> None:
        self.mood, self.pager = mood, Pager(pages)


def next_step_pages(position: Position) -> list[Page]:
    reason = easiest(position)
    step = explain(position, near=min(reason.cells) if reason else None)
    return pages_of(step.technique, step.frames, position)
