"""The cells of one game."""

from dataclasses import dataclass
from enum import Enum
from operator import index as as_integer

from minesweeper.engine.errors import NotInBoard
from minesweeper.engine.geometry import check_on_board, neighbour_table


class CellType(Enum):
    SAFE = "safe"
    MINE = "mine"


class CellStatus(Enum):
    UNKNOWN = "unknown"
    DUG = "dug"
    FLAG = "flag"


@dataclass(slots=True)
class Cell:
    type: CellType = CellType.SAFE
    status: CellStatus = CellStatus.UNKNOWN
    value: int = 0  # mines next to a safe cell


class Board:
    def __init__(self, rows: int, cols: int) -> None:
        self.rows = rows
        self.cols = cols
        self.cells = [Cell() for _ in range(rows * cols)]

    def __getitem__(self, index: int) -> Cell:
        check_on_board(as_integer(index), self.rows, self.cols)
        return self.cells[index]

    def index(self, row: int, col: int) -> int:
        """The cell at `row` and `col`, both counted from 0."""
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise NotInBoard(f"row {row}, col {col} is not on a {self.rows}x{self.cols} board")
        return row * self.cols + col

    def neighbours(self, index: int, status: CellStatus) -> list[int]:
        """The cells that touch `index` and have this status."""
        around = neighbour_table(self.rows, self.cols)[index]
        return [other for other in around if self.cells[other].status is status]

    def touched(self) -> list[int]:
        """The cells that are dug or flagged."""
        return [index for index, it in enumerate(self.cells) if it.status is not CellStatus.UNKNOWN]
