"""A game is its mines plus its timed moves: the save file, the replay and the server's row."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from minesweeper.engine.board import Board, Face
from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import Logic
from minesweeper.engine.position import Position
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Game, Move, Status

DEFAULT_NAME = "UPDATE_ME"
MAX_NAME = 40
MAX_MOVES = 100_000


class Unranked(StrEnum):
    """Why a game does not count in rankings. Version 1 readers take any other word for damage."""

    ASSISTED = "assisted"  # a hint or the probability overlay
    SEEDED = "seeded"  # a seed, a layout or a board code: the mines could be known
    REPEATED = "repeated"  # the same board again, a retry, or taken over from a replay
    IMPORTED = "imported"  # its times cannot be trusted: from a file, or a clock that stepped back
    FLAG_WIN = "flag win"
    FAULTY_RULES = "faulty rules"  # game_logic.py was unfinished, or granted a win too soon


@dataclass(frozen=True)
class Record:
    settings: Settings
    mines: frozenset[int] | None  # None before the first dig
    moves: tuple[Move, ...]  # with those that changed nothing: they count against efficiency
    seconds: float
    name: str
    started: datetime  # with its time zone
    unranked: frozenset[Unranked] = frozenset()

    def continues(self, earlier: "Record") -> bool:
        """Whether this is the same game, at the same move or a later one."""
        same_game = (self.started, self.settings) == (earlier.started, earlier.settings)
        return same_game and self.moves[: len(earlier.moves)] == earlier.moves

    def new_game(self, logic: Logic | None = None) -> Game:
        """The board before any move."""
        return Game(self.settings, mines=self.mines, logic=logic)

    def played_out(self, logic: Logic | None = None) -> Game:
        """The board after every move."""
        game = self.new_game(logic)
        for move in self.moves:
            move.apply(game)
        return game


@dataclass(frozen=True)
class Result:
    """The figures of a finished game."""

    won: bool
    seconds: float
    bbbv: int
    bbbv_done: int  # equals bbbv on a cleared board
    clicks: int
    used_flags: bool

    @classmethod
    def of(cls, game: Game, moves: Sequence[Move], seconds: float) -> "Result":
        return cls(
            won=game.status is Status.WON,
            seconds=seconds,
            bbbv=game.bbbv or 0,
            bbbv_done=game.bbbv_done,
            clicks=len(counted_clicks(moves)),
            used_flags=game.used_flags,
        )

    @property
    def speed(self) -> float | None:
        """3BV a second; None for a game that ended on its first click."""
        return self.bbbv_done / self.seconds if self.seconds else None

    @property
    def efficiency(self) -> float:
        """3BV a click. Good chording takes it above 1."""
        return self.bbbv_done / max(self.clicks, 1)


def counted_clicks(moves: Sequence[Move]) -> range:
    """Before the first dig, the count starts again whenever no flag is up, as in ms-toollib."""
    flags: set[int] = set()
    first = 0
    for index, (action, cell, _) in enumerate(moves):
        if action is Action.DIG and cell not in flags:
            break
        if action is Action.FLAG:
            flags ^= {cell}
        if not flags:
            first = index + 1
    return range(first, len(moves))


def checked_name(name: str) -> str:
    """A player's name, trimmed, if it fits on one line of a score table."""
    name = name.strip()
    if not 1 <= len(name) <= MAX_NAME:
        raise InputError(f"a name must have 1 to {MAX_NAME} characters, not {len(name)}")
    if any(c < " " or "\x7f" <= c < "\xa0" or "\ud800" <= c <= "\udfff" for c in name):
        raise InputError("a name cannot hold line breaks or other control characters")
    return name


class SharedBoard(NamedTuple):
    settings: Settings
    mines: frozenset[int]
    start: int


def move_to_data(move: Move, cols: int) -> dict[str, Any]:
    row, col = divmod(move.cell, cols)
    return {"action": move.action.value, "row": row, "col": col, "seconds": move.seconds}


class Timeline:
    """A recorded game's board at any of its moves. It is drawn like a `Game`.

    The game is played once, and from then on cells are only turned over.
    """

    absent_parts = frozenset[int]()

    def __init__(self, record: Record, logic: Logic | None = None) -> None:
        self.settings, self.mines, self._moves = record.settings, record.mines, record.moves
        self.board = Board(record.settings)
        self.made = 0  # how many of the moves the board shows
        self.end = game = record.new_game(logic)  # after every move
        self.changes: list[list[int]] = []  # the cells that each move changed
        self._statuses = [game.status]
        for move in record.moves:
            self.changes.append(move.apply(game))
            self._statuses.append(game.status)

    def seek(self, made: int) -> list[int]:
        """Show the board after this many moves, or the nearest end. Returns the cells changed."""
        made, turned = max(0, min(made, len(self.changes))), list[int]()
        while self.made != made:
            is_back = made < self.made
            index = self.made - is_back
            for cell in self.changes[index]:
                self._turn(cell, is_flag=self._moves[index].action is Action.FLAG)
            turned += self.changes[index]
            self.made += -1 if is_back else 1
        return list(dict.fromkeys(turned))

    def aimed_at(self, move: Move) -> list[int]:
        """The cell that this move would dig or flag now, or the cells that its chord would dig."""
        if move.action is Action.CHORD:
            return self.board.neighbours(move.cell, Face.HIDDEN)
        return [move.cell]

    def _turn(self, cell: int, is_flag: bool) -> None:
        """Every change is to or from a hidden cell, so making it again undoes it."""
        if self.board.faces[cell] != Face.HIDDEN:
            self.board[cell] = Face.HIDDEN
        else:
            self.board[cell] = Face.FLAG if is_flag else self.end.board.faces[cell]

    @property
    def status(self) -> Status:
        return self._statuses[self.made]

    @property
    def mines_left(self) -> int:
        return self.board.mines_left

    @property
    def over(self) -> bool:
        return self.status in (Status.WON, Status.LOST)

    @property
    def exploded(self) -> tuple[int, ...]:
        return self.end.exploded if self.over else ()

    @property
    def position(self) -> Position:
        return self.board.position()
