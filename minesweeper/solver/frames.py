"""What an explanation is made of: sentences, each with its marks on the board."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position

_NUMBER = re.compile(r"<(\d+)>")
_CHOICE = re.compile(r"\[(.*?)\|(.*?)\]")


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
        return list(Technique).index(self)


@dataclass(frozen=True)
class Frame:
    text: str  # one sentence, with no coordinates
    spoken: str  # the same with its places named, for a reader who cannot see the marks
    words: tuple[str | int, ...]  # `text` in pieces; an int is the cell of a number that it names
    marks: Mapping[int, Mark] = field(default_factory=dict)
    area: tuple[int, ...] = ()  # outlined, under the `label`
    label: str = ""
    mines: tuple[int, ...] = ()  # these two are certain, never just supposed
    safe: tuple[int, ...] = ()
    uses_mine_count: bool = False

    @property
    def clues(self) -> tuple[int, ...]:
        return tuple(cell for cell, mark in self.marks.items() if mark is Mark.CLUE)


def worded(position: Position, sentence: str) -> Frame:
    """In `sentence`, <7> stands for the number in cell 7, and [a|b] is a if drawn, b if spoken."""

    def digit(found: re.Match[str]) -> str:
        return str(position.numbers[int(found[1])])

    def placed(found: re.Match[str]) -> str:
        return f"{digit(found)} at {cell_name(int(found[1]), position.cols)}"

    drawn, spoken = (_CHOICE.sub(side, sentence) for side in (r"\1", r"\2"))
    drawn, spoken = (text[:1].upper() + text[1:] for text in (drawn, spoken))
    words = (int(piece) if n % 2 else piece for n, piece in enumerate(_NUMBER.split(drawn)))
    return Frame(_NUMBER.sub(digit, drawn), _NUMBER.sub(placed, spoken), tuple(words))
