"""One game: the moves, and what they do to the board."""

from collections.abc import Iterable
from enum import Enum, StrEnum
from itertools import chain
from operator import index as as_integer
from typing import NamedTuple

from minesweeper.engine.answers import Answers
from minesweeper.engine.board import Board, CellStatus, CellType
from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import Logic, default_logic
from minesweeper.engine.position import Position
from minesweeper.engine.rules import Rules
from minesweeper.engine.settings import CLASSIC, Settings
from minesweeper.engine.textboard import Layout
from minesweeper.play.dealing import deal_through


class Status(Enum):
    READY = "ready"
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


class Action(StrEnum):
    DIG = "dig"
    FLAG = "flag"
    CHORD = "chord"


class Move(NamedTuple):
    action: Action
    cell: int
    seconds: float  # on the game's clock

    def apply(self, game: "Game") -> list[int]:
        play = {Action.DIG: game.dig, Action.FLAG: game.flag, Action.CHORD: game.chord}
        return play[self.action](self.cell)


class Game:
    """A move returns the cells that it changed: none if it does nothing or the game is over.

    A move that raises, as with `NotInBoard` or `LogicFault`, leaves the game as it was.
    """

    def __init__(
        self,
        settings: Settings = CLASSIC,
        *,
        mines: Iterable[int] | None = None,
        logic: Logic | None = None,
    ) -> None:
        self.settings = settings
        self.logic = logic or default_logic()
        self.skips_unwritten = False  # otherwise a part that is not written is a `LogicFault`
        self.board = Board(settings.rows, settings.cols)
        self.status = Status.READY
        self.mines = None if mines is None else frozenset(mines)  # None until dealt
        self.exploded: tuple[int, ...] = ()  # the mines that the losing move dug
        self.used_flags = False
        self._dug: set[int] = set()
        self._flags: set[int] = set()
        self._last_opened: tuple[int, ...] = ()
        self._numbers: list[int] = []
        self._bbbv: int | None = None
        if self.mines is not None and (
            len(self.mines) != settings.mines
            or not all(0 <= mine < settings.cells for mine in self.mines)
        ):
            raise InputError(f"the board must have {settings.mines} mines, each on its own cell")

    @classmethod
    def from_layout(cls, text: str, *, logic: Logic | None = None) -> "Game":
        """A game with fixed mines, `*` for a mine and `.` for a safe cell. Any dig may lose."""
        layout = Layout.from_text(text)
        return cls(layout.settings, mines=layout.mines, logic=logic)

    def __repr__(self) -> str:
        return f"<Game {self.settings.board_type}, {self.status.value}>"

    @property
    def over(self) -> bool:
        return self.status in (Status.WON, Status.LOST)

    @property
    def mines_left(self) -> int:
        """Mines less flags; below zero when there are too many flags."""
        return self.settings.mines - len(self._flags)

    @property
    def absent_parts(self) -> frozenset[int]:
        """Those of Parts 1 to 4 that this game goes without."""
        return self.logic.unwritten - {5, 6} if self.skips_unwritten else frozenset()

    @property
    def won_too_soon(self) -> bool:
        """Whether a faulty Part 4 granted the win with safe cells still hidden."""
        hidden = self.settings.cells - self.settings.mines - len(self._dug)
        return self.status is Status.WON and hidden > 0 and not self.settings.flag_win

    @property
    def bbbv(self) -> int | None:
        """The board's 3BV, or None while the mines are not dealt."""
        if self._bbbv is None and self.mines is not None:
            rules = self._rules(self.mines)
            self._bbbv = rules.bbbv(self._numbers or rules.numbers())
        return self._bbbv

    @property
    def bbbv_done(self) -> int:
        """How much of the 3BV the player has cleared."""
        if self.mines is None or not self._numbers:
            return 0
        left = self._rules(self.mines).bbbv(self._numbers, self._dug)
        return max(0, (self.bbbv or 0) - left)

    @property
    def position(self) -> Position:
        """What the player sees."""
        return self._position(hiding=self.exploded)

    @property
    def position_before_loss(self) -> Position:
        """What the player saw before the last dig or chord: a fatal chord opens safe cells too."""
        return self._position(hiding=self._last_opened)

    def dig(self, index: int) -> list[int]:
        if self.board[index].status is not CellStatus.UNKNOWN or self.over:
            return []
        return self._open([as_integer(index)])

    def flag(self, index: int) -> list[int]:
        """Put a flag on a hidden cell, or take it off."""
        index = as_integer(index)
        cell = self.board[index]
        if cell.status is CellStatus.DUG or self.over:
            return []
        self._flags ^= {index}
        self.used_flags = True
        cell.status = CellStatus.FLAG if index in self._flags else CellStatus.UNKNOWN
        self._grant_flag_win()
        return [index]

    def chord(self, index: int) -> list[int]:
        """Dig around a number that already has that many flags next to it."""
        targets = self.chord_targets(index)
        return self._open(targets) if targets else []

    def chord_targets(self, index: int) -> list[int]:
        """The cells that a chord here would dig."""
        cell = self.board[index]
        if cell.status is not CellStatus.DUG or self.over:
            return []
        if len(self.board.neighbours(index, CellStatus.FLAG)) != cell.value:
            return []
        return self.board.neighbours(index, CellStatus.UNKNOWN)

    def _open(self, digs: list[int]) -> list[int]:
        answers = Answers(self.logic, self.absent_parts)
        mines = self.mines or deal_through(answers, self.settings, digs[0])
        rules = Rules(answers, self.board.rows, self.board.cols, mines)
        numbers = self._numbers or rules.numbers()
        opened = rules.opened_by(digs, numbers, closed=chain(self._dug, self._flags))
        exploded = tuple(index for index in opened if index in mines)
        won = not exploded and rules.is_won(self._dug, opened)

        # Every call to game_logic.py has returned, so the move can no longer fail half-way.
        if self.status is Status.READY:
            self._lay(mines, numbers)
        self._dug.update(opened)
        self._last_opened = tuple(opened)
        for index in opened:
            self.board.cells[index].status = CellStatus.DUG
        if exploded:
            self.status, self.exploded = Status.LOST, exploded
        elif won:
            self.status = Status.WON
            return opened + self._flag_all(mines)
        self._grant_flag_win()
        return opened

    def _lay(self, mines: frozenset[int], numbers: list[int]) -> None:
        self.status, self.mines, self._numbers = Status.PLAYING, mines, numbers
        for cell, number in zip(self.board.cells, numbers, strict=True):
            cell.value = number
        for index in mines:
            self.board[index].type = CellType.MINE

    def _flag_all(self, mines: frozenset[int]) -> list[int]:
        unflagged = sorted(mines - self._flags)
        self._flags.update(unflagged)
        for index in unflagged:
            self.board[index].status = CellStatus.FLAG
        return unflagged

    def _grant_flag_win(self) -> None:
        may_win = self.settings.flag_win and self.status is Status.PLAYING
        if may_win and frozenset(self._flags) == self.mines:
            self.status = Status.WON

    def _position(self, hiding: Iterable[int]) -> Position:
        numbers: list[int | None] = [None] * self.settings.cells
        for index in self._dug.difference(hiding):
            numbers[index] = self._numbers[index]
        return Position(*self.settings.shape, tuple(numbers), frozenset(self._flags))

    def _rules(self, mines: frozenset[int]) -> Rules:
        return Rules(
            Answers(self.logic, self.absent_parts), self.board.rows, self.board.cols, mines
        )
