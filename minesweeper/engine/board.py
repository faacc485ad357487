"""What each cell of one game shows."""

from collections.abc import Iterable
from enum import IntEnum
from operator import index as as_integer

from minesweeper.engine.errors import NotInBoard
from minesweeper.engine.geometry import check_on_board, neighbour_table
from minesweeper.engine.position import Position
from minesweeper.engine.settings import Settings


class Face(IntEnum):
    """What a cell shows. Faces 0 to 8 are dug cells with that number."""

    HIDDEN = 9
    FLAG = 10
    WRONG_FLAG = 11
    MINE = 12
    BLAST = 13


NUMBER_ON = (*range(9), *[None] * len(Face))  # by face
IS_DUG = tuple(face < Face.HIDDEN or face == Face.BLAST for face in range(len(NUMBER_ON)))


def faces_of(numbers: Iterable[int | None], flags: Iterable[int]) -> bytes:
    """What the cells of a position show."""
    faces = bytearray(Face.HIDDEN if number is None else number for number in numbers)
    for cell in flags:
        faces[cell] = Face.FLAG
    return bytes(faces)


class Board:
    """It knows no mine that has not been dug, so only a display adds `MINE` and `WRONG_FLAG`."""

    def __init__(self, settings: Settings) -> None:
        self.rows, self.cols, self._mines = settings.shape
        self.faces = bytearray([Face.HIDDEN]) * settings.cells
        self.flags: set[int] = set()
        self._numbers: list[int | None] = [None] * settings.cells  # so that a position is a copy

    def __getitem__(self, cell: int) -> int:
        check_on_board(as_integer(cell), self.rows, self.cols)
        return self.faces[cell]

    def __setitem__(self, cell: int, face: int) -> None:
        self.faces[cell], self._numbers[cell] = face, NUMBER_ON[face]
        if face == Face.FLAG:
            self.flags.add(cell)
        else:
            self.flags.discard(cell)

    def index(self, row: int, col: int) -> int:
        """The cell at `row` and `col`, both counted from 0."""
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise NotInBoard(f"row {row}, col {col} is not on a {self.rows}x{self.cols} board")
        return row * self.cols + col

    def neighbours(self, cell: int, face: Face) -> list[int]:
        """The cells that touch `cell` and show this face."""
        around = neighbour_table(self.rows, self.cols)[cell]
        return [other for other in around if self.faces[other] == face]

    def touched(self) -> list[int]:
        """The cells that are dug or flagged."""
        hidden = Face.HIDDEN.value  # looked up once, for a board of 10,000
        return [cell for cell, face in enumerate(self.faces) if face != hidden]

    @property
    def cleared(self) -> int:
        """How many cells are dug."""
        return len(self.faces) - self.faces.count(Face.HIDDEN) - len(self.flags)

    @property
    def mines_left(self) -> int:
        """Mines less flags; below zero when there are too many flags."""
        return self._mines - len(self.flags)

    def position(self, hiding: Iterable[int] = ()) -> Position:
        numbers = self._numbers.copy()
        for cell in hiding:
            numbers[cell] = None
        return Position(self.rows, self.cols, self._mines, tuple(numbers), frozenset(self.flags))
