"""What is said beside the board. A hint, a verdict and a reviewed move are each a few pages."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from minesweeper.engine.position import Position
from minesweeper.play.game import Game
from minesweeper.solver.frames import Mark, Page, Technique, numbers_at

if TYPE_CHECKING:
    from minesweeper.solver.hints import Step

_NUDGES = {
    "dig": "There is a cell that is certainly safe. Can you find it?",
    "flag": "There is a mine that you can be sure of. Can you find it?",
    "unflag": "One of your flags is wrong. Can you find it?",
    "guess": "No cell is certain, so you have to guess. Which would you try?",
}
_WITHOUT_PART = {
    1: "Part 1 places the bombs of the 16x16 board. The other boards bring their own.",
    2: "Part 2 numbers the cells. Until then, a dig shows you where the bombs are.",
    3: "Part 3 opens a patch of blanks. Until then, a dig opens one cell.",
    4: "Part 4 spots a win. Until then, a game cannot be won.",
}


class Pager:
    """Some pages, and which of them is on show."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self.pages = tuple(pages)
        self.at = 0

    @property
    def page(self) -> Page:
        return self.pages[self.at]

    @property
    def count(self) -> str:
        return f"{self.at + 1} of {len(self.pages)}" if len(self.pages) > 1 else ""

    @property
    def has_next(self) -> bool:
        return self.at + 1 < len(self.pages)

    def turn(self, by: int) -> None:
        self.at = max(0, min(self.at + by, len(self.pages) - 1))


def hint_pages(step: Step, position: Position) -> list[Page]:
    """Each gives more away: that there is a move, then where to look, then why."""
    answer = list[Page](step.frames)
    if step.technique == Technique.FIRST_DIG:
        return answer
    nudge = Page("Hint", _NUDGES[step.action])
    shapes = {cell: shape for page in answer for cell, shape in page.shapes.items()}
    if not shapes:
        if any(frame.uses_mine_count for frame in step.frames):
            return [nudge, Page("Hint", "Count the mines that are left."), *answer]
        return [nudge, *answer]
    around = {cell: Mark.HIDDEN for page in answer if page.shapes for cell in page.marks}
    flags = dict.fromkeys(position.flags & around.keys(), Mark.FLAG)
    these = "do these numbers" if len(shapes) > 1 else "does this number"
    look = Page(
        "Hint",
        f"Look here. What {these} tell you?",
        around | flags | dict.fromkeys(shapes, Mark.CLUE),
        spoken=f"Look at {numbers_at(position, list(shapes))}.",
        shapes=shapes,
        dims=True,
    )
    return [nudge, look, *answer]


def absent_parts_pages(game: Game) -> list[Page]:
    text = "\n".join(_WITHOUT_PART[part] for part in sorted(game.absent_parts))
    return [Page("Not written yet", text)] if text else []
