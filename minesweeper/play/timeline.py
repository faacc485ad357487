"""The board of a recorded game at any of its moves."""

from bisect import bisect_right
from typing import NamedTuple

from minesweeper.engine.board import Board, Cell, CellStatus
from minesweeper.engine.logic import Logic
from minesweeper.engine.position import Position
from minesweeper.play.game import Status
from minesweeper.play.record import Record


class _Change(NamedTuple):
    cell: int
    before: CellStatus
    after: CellStatus


class Timeline:
    """Plays the game once, and from then on only turns cells over. It is drawn like a `Game`."""

    def __init__(self, record: Record, logic: Logic | None = None) -> None:
        self.settings = record.settings
        self.mines = record.mines
        self.absent_parts = frozenset[int]()
        self.made = 0  # how many of the moves the board shows
        self._times = [move.seconds for move in record.moves]
        self._changes: list[list[_Change]] = []
        self._states = [(Status.READY, self.settings.mines)]

        game = record.new_game(logic)
        shown = [CellStatus.UNKNOWN] * self.settings.cells
        for move in record.moves:
            changes = [_Change(i, shown[i], game.board[i].status) for i in move.apply(game)]
            for change in changes:
                shown[change.cell] = change.after
            self._changes.append(changes)
            self._states.append((game.status, game.mines_left))
        self.last_status = game.status
        self._exploded = game.exploded
        self.board = Board(self.settings.rows, self.settings.cols)
        self.board.cells = [Cell(cell.type, value=cell.value) for cell in game.board.cells]

    def seek(self, made: int) -> list[int]:
        """Show the board after this many moves, or the nearest end. Returns the cells changed."""
        made = max(0, min(made, len(self._changes)))
        if made >= self.made:
            turned = {it.cell: it.after for move in self._changes[self.made : made] for it in move}
        else:
            undone = reversed(self._changes[made : self.made])
            turned = {it.cell: it.before for move in undone for it in move}
        for cell, status in turned.items():
            self.board.cells[cell].status = status
        self.made = made
        return list(turned)

    def moves_by(self, seconds: float) -> int:
        """How many moves had been made when the clock showed this."""
        return bisect_right(self._times, seconds)

    @property
    def status(self) -> Status:
        return self._states[self.made][0]

    @property
    def mines_left(self) -> int:
        return self._states[self.made][1]

    @property
    def over(self) -> bool:
        return self.status in (Status.WON, Status.LOST)

    @property
    def exploded(self) -> tuple[int, ...]:
        return self._exploded if self.over else ()

    @property
    def position(self) -> Position:
        cells, exploded = self.board.cells, self.exploded
        numbers = tuple(
            cell.value if cell.status is CellStatus.DUG and index not in exploded else None
            for index, cell in enumerate(cells)
        )
        flags = frozenset(i for i, cell in enumerate(cells) if cell.status is CellStatus.FLAG)
        return Position(*self.settings.shape, numbers, flags)
