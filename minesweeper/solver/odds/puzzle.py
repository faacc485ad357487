"""A position with the geometry taken out: sets of cells, and how many mines each set holds."""

from typing import NamedTuple

from minesweeper.engine.errors import InputError

Cells = frozenset[int]
Clue = tuple[Cells, int]  # the undecided cells around a number, and the mines among them


class ImpossiblePosition(InputError):
    """No layout of mines fits the position."""

    def __init__(self, reason: str = "its numbers contradict each other") -> None:
        super().__init__(reason)

    def __str__(self) -> str:
        return f"this position is impossible: {self.args[0]}"


class Puzzle(NamedTuple):
    clues: list[Clue]
    undecided: Cells
    mines_left: int  # among the undecided cells
    safe: Cells  # proven, and still hidden
    mines: Cells  # proven
