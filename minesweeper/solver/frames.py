"""What an explanation is made of: sentences, each with its marks on the board."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position
from minesweeper.engine.wording import plural


class Mark(StrEnum):
    """How a cell that a sentence means is drawn, whatever it shows otherwise."""

    CLUE = "clue"  # an open number
    HIDDEN = "hidden"
    FLAG = "flag"
    SAFE = "safe"
    MINE = "mine"
    SUPPOSED_SAFE = "supposed_safe"
    SUPPOSED_MINE = "supposed_mine"
    GUESS = "guess"
    DUG = "dug"  # the cell that is being judged, as it was before the dig
    WRONG_FLAG = "wrong_flag"
    WASTED = "wasted"  # a click here was not needed


class Technique(StrEnum):
    """The easiest first. Drills are stored under these members' names."""

    ALL_FOUND = "All its mines found"
    NO_SPARE_CELL = "No cell to spare"
    CORNER = "A corner"
    ONE_ONE = "The 1-1 pattern"
    ONE_TWO = "The 1-2 pattern"
    ONE_TWO_ONE = "The 1-2-1 pattern"
    ONE_TWO_TWO_ONE = "The 1-2-2-1 pattern"
    REDUCED_ONE_ONE = "Reduction to a 1-1"
    REDUCED_ONE_TWO = "Reduction to a 1-2"
    HOLE = "A hole"
    TWO_NUMBERS = "Comparing two numbers"
    COUNTING = "Counting the mines"
    SUPPOSING = "Supposing"
    EVERY_LAYOUT = "Trying every layout"
    FIRST_DIG = "The first dig"
    FIFTY_FIFTY = "A 50/50"
    SAFEST = "The safest cell"
    WAY_ON = "The best way on"

    def hardness(self) -> int:
        return _HARDNESS[self]


_HARDNESS = {technique: rank for rank, technique in enumerate(Technique)}


class Badge(NamedTuple):
    """A number in a sentence, drawn in the same shape as on the board."""

    digit: int
    shape: int


@dataclass(frozen=True)
class Page:
    """What is said beside a board, with its marks on the board."""

    title: str
    text: str  # one paragraph to a line
    marks: Mapping[int, Mark] = field(default_factory=dict)  # the last one matters most
    words: tuple[str | Badge, ...] = ()  # `text` in pieces
    spoken: str = ""  # `text` with its places named, for a reader who cannot see the marks
    shapes: Mapping[int, int] = field(default_factory=dict)  # of each cell marked as a clue
    area: tuple[int, ...] = ()  # outlined, under the `label`
    label: str = ""
    dims: bool = False  # every cell that has no mark

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", self.words or (self.text,))
        object.__setattr__(self, "spoken", self.spoken or self.text)

    def extended(self, before: str = "", after: str = "") -> "Page":
        text, spoken = (before + middle + after for middle in (self.text, self.spoken))
        words = tuple(filter(None, (before, *self.words, after)))
        return replace(self, text=text, words=words, spoken=spoken)


@dataclass(frozen=True)
class Frame(Page):
    """One sentence of an argument."""

    mines: tuple[int, ...] = ()  # these two are certain, never just supposed
    safe: tuple[int, ...] = ()
    uses_mine_count: bool = False

    @property
    def clues(self) -> tuple[int, ...]:
        return tuple(cell for cell, mark in self.marks.items() if mark is Mark.CLUE)


def titled(title: str, pages: Iterable[Page]) -> list[Page]:
    return [replace(page, title=title) for page in pages]


# Cells, amounts and chances in plain words.

MAX_NAMED = 6


def percent(risk: float, exact: bool = True) -> str:
    """A risk for people. Only a certainty reads as 0% or 100%."""
    if not exact:
        return f"about {percent(risk)}"
    if 0 < risk < 0.001:
        return "under 0.1%"
    if 0.999 < risk < 1:
        return "over 99.9%"
    return f"{100 * risk:.1f}".removesuffix(".0") + "%"


def winning(cell: str, chance: float, other: tuple[str, float] | None = None) -> str:
    """The chance of winning the whole game by digging a cell, and perhaps by digging another."""
    beside = f", and {other[0]} wins {percent(other[1])}" if other else ""
    return f"With perfect play, {cell} wins the game {percent(chance)} of the time{beside}."


def in_words(count: int) -> str:
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
    return words[count] if 0 <= count < len(words) else str(count)


def amount(count: int, noun: str) -> str:
    """'no mines', 'one mine', '12 mines'."""
    return f"{in_words(count)} {plural(count, noun)}"


def listing(items: Sequence[object], comma: str = ", ", last: str = " and ") -> str:
    *others, final = map(str, items or [""])
    return comma.join(others) + last + final if others else final


def places(position: Position, cells: Collection[int]) -> str:
    """'row 3, columns 4 and 5, and row 4, column 5'."""
    spots = [divmod(cell, position.cols) for cell in sorted(cells)]
    if len(spots) > 1 and len({col for _, col in spots}) == 1:
        return f"rows {listing([row + 1 for row, _ in spots])}, column {spots[0][1] + 1}"
    lines = []
    for row, group in groupby(spots, key=lambda spot: spot[0]):
        cols = [col + 1 for _, col in group]
        lines.append(f"row {row + 1}, {plural(len(cols), 'column')} {listing(cols)}")
    return listing(lines, "; ", ", and " if len(lines) == 2 else "; and ")


def number_at(position: Position, cell: int) -> str:
    return f"{position.numbers[cell]} at {cell_name(cell, position.cols)}"


def numbers_at(position: Position, cells: Sequence[int]) -> str:
    """The numbers in these cells. Of a great many, only the first few are named."""
    if len(cells) <= 2:
        return listing([f"the {number_at(position, cell)}" for cell in sorted(cells)])
    if len(cells) <= 2 * MAX_NAMED:
        return f"the numbers at {places(position, cells)}"
    return f"{len(cells)} numbers (among them those at {places(position, cells[:MAX_NAMED])})"
