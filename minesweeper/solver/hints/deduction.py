"""One deduction. Every kind is the same comparison of two clues.

The `needy` clue puts as many mines as it can in the cells that it alone touches, and the rest in
the cells it shares with the `limit` clue. If that rest is all the limit allows, the needy clue's
own cells are mines and the limit's own cells are safe. Comparing a number with NOTHING gives the
two rules for a single number, and comparing several with the mine count gives counting.
"""

from dataclasses import dataclass
from enum import IntEnum

from minesweeper.solver.hints.clues import Clue, Known


class Rule(IntEnum):
    """The value is how hard a person finds it."""

    ONE_NUMBER = 1
    TWO_NUMBERS = 3
    MINES_RUN_OUT = 4
    CELLS_RUN_OUT = 5


COUNTING = (Rule.MINES_RUN_OUT, Rule.CELLS_RUN_OUT)


@dataclass(eq=False)
class Deduction:
    rule: Rule
    needy: Clue
    limit: Clue
    uses: Known  # cells decided earlier, and already taken out of both clues

    def __post_init__(self) -> None:
        self.numbers = self.needy.numbers + self.limit.numbers
        self.mines = self.needy.cells - self.limit.cells
        self.safe = self.limit.cells - self.needy.cells
        self.decided = self.mines | self.safe

    @classmethod
    def compare(cls, needy: Clue, limit: Clue, known: Known) -> "Deduction":
        """Compare two numbers, or one with NOTHING, using only the known cells that matter."""
        uses = {cell: False for cell in needy.cells - limit.cells if known.get(cell) is False}
        uses |= {cell: True for cell in limit.cells - needy.cells if known.get(cell)}
        rule = Rule.TWO_NUMBERS if needy.numbers and limit.numbers else Rule.ONE_NUMBER
        return cls(rule, needy.given(uses), limit.given(uses), uses)

    @property
    def impossible(self) -> bool:
        return _slack(self.needy, self.limit) < 0


def is_telling(needy: Clue, limit: Clue) -> bool:
    """Whether the comparison decides a cell or shows a contradiction."""
    room = _slack(needy, limit)
    return room < 0 or (room == 0 and needy.cells != limit.cells)


def _slack(needy: Clue, limit: Clue) -> int:
    """How many more mines `limit` has room for, beyond those that `needy` must give it."""
    return limit.mines - needy.mines + len(needy.cells - limit.cells)
