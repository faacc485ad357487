"""What is said beside the board. A hint, a verdict and a reviewed move are each a few pages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from minesweeper.engine.position import Position
from minesweeper.play.game import Game, Status
from minesweeper.solver.frames import Frame, Mark, Technique, numbers_at

if TYPE_CHECKING:
    from minesweeper.solver.grading import Verdict
    from minesweeper.solver.hints import Step

SHAPES = 4  # circle, square, diamond, hexagon, each in a colour of its own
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


class Badge(NamedTuple):
    """A number in a sentence, drawn in the same shape as on the board."""

    digit: int
    shape: int


@dataclass(frozen=True)
class Page:
    title: str
    text: str  # one paragraph to a line
    marks: Mapping[int, Mark] = field(default_factory=dict)  # the last one matters most
    words: tuple[str | Badge, ...] = ()  # `text` in pieces
    spoken: str = ""  # `text` with its places named
    shapes: Mapping[int, int] = field(default_factory=dict)  # of each cell marked as a clue
    area: tuple[int, ...] = ()  # outlined, under the `label`
    label: str = ""
    dims: bool = False  # every cell that has no mark

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", self.words or (self.text,))
        object.__setattr__(self, "spoken", self.spoken or self.text)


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


def pages_of(title: str, frames: Sequence[Frame], position: Position) -> list[Page]:
    """A number keeps its shape from the first frame to the last."""
    named = dict.fromkeys(it for frame in frames for it in frame.words if isinstance(it, int))
    shapes = {cell: n % SHAPES for n, cell in enumerate(named)}
    return [
        Page(
            title,
            frame.text,
            frame.marks,
            words=tuple(
                Badge(position.numbers[word] or 0, shapes[word]) if isinstance(word, int) else word
                for word in frame.words
            ),
            spoken=frame.spoken,
            shapes={cell: shapes.get(cell, 0) for cell in frame.clues},
            area=frame.area,
            label=frame.label,
            dims=True,
        )
        for frame in frames
    ]


def hint_pages(step: Step, position: Position) -> list[Page]:
    """Each gives more away: that there is a move, then where to look, then why."""
    answer = pages_of(step.technique, step.frames, position)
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


def ending_pages(game: Game, verdict: Verdict | None) -> list[Page]:
    if game.status is Status.WON:
        return [Page("You won!", "")]
    if 2 in game.absent_parts:
        return [Page("You lost", "Part 2 is not written yet, so no number warned you.")]
    if verdict is None:
        return [Page("You lost", "The numbers on this board contradict each other.")]
    first, *reasons = pages_of(verdict.title, verdict.frames, game.position_before_loss)
    return [replace(first, dims=False), *reasons]  # the player wants to see where the mines were


def absent_parts_pages(game: Game) -> list[Page]:
    text = "\n".join(_WITHOUT_PART[it] for it in sorted(game.absent_parts))
    return [Page("Not written yet", text)] if text else []
