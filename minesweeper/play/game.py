"""One game: its deal, the moves, and what they do to the board."""

from collections.abc import Iterable
from enum import Enum, StrEnum
from operator import index as as_integer
from typing import NamedTuple

from minesweeper.engine.board import Board, Face
from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import Logic, default_logic
from minesweeper.engine.position import Position
from minesweeper.engine.rules import Answers, Rules
from minesweeper.engine.scatter import random_source, scatter
from minesweeper.engine.settings import CLASSIC, Settings
from minesweeper.engine.textboard import Layout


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
        self.board = Board(settings)
        self.status = Status.READY
        self.mines = None if mines is None else frozenset(mines)  # None until dealt
        self.exploded: tuple[int, ...] = ()  # the mines that the losing move dug
        self.used_flags = False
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
        return self.board.mines_left

    @property
    def absent_parts(self) -> frozenset[int]:
        """Those of Parts 1 to 4 that this game goes without."""
        return self.logic.unwritten - {5, 6} if self.skips_unwritten else frozenset()

    @property
    def won_too_soon(self) -> bool:
        """Whether a faulty Part 4 granted the win with safe cells still hidden."""
        hidden = self.settings.cells - self.settings.mines - self.board.cleared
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
        dug = set(self.board.touched()) - self.board.flags
        left = self._rules(self.mines).bbbv(self._numbers, dug)
        return max(0, (self.bbbv or 0) - left)

    @property
    def position(self) -> Position:
        """What the player sees."""
        return self.board.position()

    @property
    def position_before_loss(self) -> Position:
        """What the player saw before the last dig or chord: a fatal chord opens safe cells too."""
        return self.board.position(hiding=self._last_opened)

    def dig(self, index: int) -> list[int]:
        if self.board[index] != Face.HIDDEN or self.over:
            return []
        return self._open([as_integer(index)])

    def flag(self, index: int) -> list[int]:
        """Put a flag on a hidden cell, or take it off."""
        index = as_integer(index)
        face = self.board[index]
        if face < Face.HIDDEN or self.over:
            return []
        self.used_flags = True
        self.board[index] = Face.FLAG if face == Face.HIDDEN else Face.HIDDEN
        self._grant_flag_win()
        return [index]

    def chord(self, index: int) -> list[int]:
        """Dig around a number that already has that many flags next to it."""
        targets = self.chord_targets(index)
        return self._open(targets) if targets else []

    def chord_targets(self, index: int) -> list[int]:
        """The cells that a chord here would dig."""
        if self.board[index] != len(self.board.neighbours(index, Face.FLAG)) or self.over:
            return []
        return self.board.neighbours(index, Face.HIDDEN)

    def _open(self, digs: list[int]) -> list[int]:
        answers = Answers(self.logic, self.absent_parts)
        mines = self.mines or deal_through(answers, self.settings, digs[0])
        rules = Rules(answers, self.board, mines)
        numbers = self._numbers or rules.numbers()
        opened = rules.opened_by(digs, numbers)
        exploded = tuple(index for index in opened if index in mines)
        won = not exploded and rules.is_won(opened)

        # Every call to game_logic.py has returned, so the move can no longer fail half-way.
        self.status, self.mines, self._numbers = Status.PLAYING, mines, numbers
        self._last_opened = tuple(opened)
        for index in opened:
            self.board[index] = Face.BLAST if index in mines else numbers[index]
        if exploded:
            self.status, self.exploded = Status.LOST, exploded
        elif won:
            self.status, unflagged = Status.WON, sorted(mines - self.board.flags)
            for index in unflagged:
                self.board[index] = Face.FLAG
            return opened + unflagged
        self._grant_flag_win()
        return opened

    def _grant_flag_win(self) -> None:
        may_win = self.settings.flag_win and self.status is Status.PLAYING
        if may_win and frozenset(self.board.flags) == self.mines:
            self.status = Status.WON

    def _rules(self, mines: frozenset[int]) -> Rules:
        return Rules(Answers(self.logic, self.absent_parts), self.board, mines)


def deal(settings: Settings, first: int) -> frozenset[int]:
    """The mines for a game whose first dig is `first`."""
    return deal_through(Answers(default_logic()), settings, as_integer(first))


def deal_through(answers: Answers, settings: Settings, first: int) -> frozenset[int]:
    """A classic board comes from Part 1, and only the mines under the first dig are moved.

    Part 1 knows no other size and takes no seed, so other boards are dealt here.
    """
    if settings.no_guess:
        from minesweeper.solver.no_guess import deal_no_guess  # ordinary games start without it

        return deal_no_guess(settings, first)
    placed: frozenset[int] = frozenset()
    if settings.shape == CLASSIC.shape and settings.seed is None:
        placed = answers.bomb_positions(settings.mines)
    return scatter(settings, first, random_source(settings), placed)
