"""Keeps this worker's copies of the games in step with the database, which holds the truth.

A worker changes its own copy, then writes the change on condition that the game's revision has
not moved. If another worker got there first, it catches up and makes the change again.
"""

import re
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Engine, RowMapping, bindparam, select

from minesweeper.engine.errors import MinesweeperError
from minesweeper.play.game import Status
from minesweeper.play.record import Record
from minesweeper.play.session import Session
from minesweeper.web.errors import Conflict, NoSuchGame
from minesweeper.web.storage.database import games, moves
from minesweeper.web.storage.hosted import HostedGame, stored_record

T = TypeVar("T")

ATTEMPTS = 3
CAPACITY = 1_000_000  # cells: 2,000 Expert games, or 100 of the largest
SMALLEST = 500  # even a tiny board counts for this many
ID_BYTES = 16
_ID = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")

# Built once, because building a statement takes longer than running it.
_this_game = games.c.id == bindparam("game_id")
_SUMMARY = select(*games.c["revision", "settings", "over", "touched"]).where(_this_game)
_GAME = games.select().where(_this_game)
_MOVES = (
    moves.select()
    .where(moves.c.game == bindparam("game_id"))
    .where(moves.c.number >= bindparam("start"), moves.c.number < bindparam("stop"))
    .order_by(moves.c.number)
)
_UPDATE = games.update().where(
    _this_game, games.c.revision == bindparam("seen"), games.c.touched >= bindparam("expiry")
)
_APPEND = moves.insert()


@dataclass
class Slot:
    size: int
    lock: threading.Lock = field(default_factory=threading.Lock)  # held to touch `hosted`
    hosted: HostedGame | None = None


class Cache:
    """The games that this worker used last, up to a fixed number of cells."""

    def __init__(self) -> None:
        self._slots: OrderedDict[str, Slot] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, game_id: str) -> Slot | None:
        with self._lock:
            if game_id in self._slots:
                self._slots.move_to_end(game_id)
            return self._slots.get(game_id)

    def slot(self, game_id: str, cells: int) -> Slot:
        with self._lock:
            if game_id not in self._slots:
                self._slots[game_id] = Slot(max(cells, SMALLEST))
                self._size += self._slots[game_id].size
            self._slots.move_to_end(game_id)
            while self._size > CAPACITY:
                self._size -= self._slots.popitem(last=False)[1].size
            return self._slots[game_id]


class Games:
    def __init__(self, engine: Engine, expire_days: float) -> None:
        self._engine = engine
        self._lifetime = expire_days * 24 * 3600
        self._cache = Cache()

    def add(self, session: Session) -> str:
        """Store a new game, and return its id."""
        hosted = HostedGame(secrets.token_hex(ID_BYTES), session)
        row, new_moves = hosted.new_row(), hosted.new_moves()
        with self._engine.begin() as connection:
            connection.execute(games.insert(), row)
            if new_moves:
                connection.execute(_APPEND, new_moves)
        return hosted.id

    def use(self, game_id: str, act: Callable[[HostedGame], T]) -> T:
        """Call `act` on the game as it stands, and store what it changed before returning."""
        for _ in range(ATTEMPTS):
            slot, revision = self._find(game_id)
            with slot.lock:
                hosted = slot.hosted = self._up_to_date(game_id, slot.hosted, revision)
                result = act(hosted)
                if not hosted.unsaved or self._store(hosted):
                    return result
        raise Conflict("other moves on this game kept getting in first: send this one again")

    def change(self, game_id: str, act: Callable[[HostedGame], T]) -> T:
        """`use` without its first read, for a game that no other worker has been playing.

        Only a stored change proves that the copy was current. Anything else is done again.
        """
        if slot := self._cache.get(game_id):
            with slot.lock, suppress(MinesweeperError):
                hosted = slot.hosted
                if hosted and not hosted.unsaved and not hosted.is_shared:
                    result = act(hosted)
                    if hosted.unsaved and self._store(hosted):
                        return result
        return self.use(game_id, act)

    def finished_record(self, game_id: str) -> Record:
        """Read without playing the game again, which takes seconds on a large board."""
        self._find(game_id)
        row, stored_moves = self._read(game_id, 0)
        if not row["over"]:
            raise Conflict("the game is not over yet")
        return stored_record(row, stored_moves)

    def is_quick(self, game_id: str) -> bool:
        """Whether a move will be quick: no game to load, no mines to deal, no hint to wait for."""
        slot = self._cache.get(game_id)
        hosted = slot.hosted if slot and not slot.lock.locked() else None
        return hosted is not None and hosted.session.game.status is Status.PLAYING

    def rename(self, game_id: str, name: str) -> None:
        """This leaves `touched` alone, which dates a score and breaks its ties."""
        renamed = games.update().where(_this_game).values(name=name, revision=games.c.revision + 1)
        with self._engine.begin() as connection:
            connection.execute(renamed, {"game_id": game_id})

    def sweep(self) -> None:
        """Delete the games that were abandoned."""
        abandoned = (games.c.over.is_(False), games.c.touched < self._expiry)
        with self._engine.begin() as connection:
            connection.execute(games.delete().where(*abandoned))

    @property
    def _expiry(self) -> float:
        return time.time() - self._lifetime

    def _find(self, game_id: str) -> tuple[Slot, int]:
        if not _ID.fullmatch(game_id):
            raise NoSuchGame
        with self._engine.connect() as connection:
            row = connection.execute(_SUMMARY, {"game_id": game_id}).first()
        if row is None or (not row.over and row.touched < self._expiry):
            raise NoSuchGame
        return self._cache.slot(game_id, row.settings["rows"] * row.settings["cols"]), row.revision

    def _up_to_date(self, game_id: str, hosted: HostedGame | None, revision: int) -> HostedGame:
        is_behind = hosted is not None and hosted.revision < revision
        if hosted and hosted.unsaved:  # its change was never stored, and cannot be taken back
            hosted = None
        if hosted and hosted.revision >= revision:
            return hosted
        if hosted and hosted.session.game.status is Status.READY:  # it lacks the mines
            hosted = None
        row, unseen = self._read(game_id, len(hosted.session.moves) if hosted else 0)
        if hosted is None:
            hosted = HostedGame.load(row, unseen)
        else:
            hosted.catch_up(row, unseen)
        hosted.is_shared = is_behind
        return hosted

    def _read(self, game_id: str, start: int) -> tuple[RowMapping, list[RowMapping]]:
        """The game, and its moves from number `start` on."""
        with self._engine.connect() as connection:
            row = connection.execute(_GAME, {"game_id": game_id}).mappings().first()
            if row is None:
                raise NoSuchGame
            span = {"game_id": game_id, "start": start, "stop": row["moves"]}
            return row, list(connection.execute(_MOVES, span).mappings())

    def _store(self, hosted: HostedGame) -> bool:
        """False if another worker changed the game first."""
        columns, new_moves = hosted.changed_columns(), hosted.new_moves()
        with self._engine.begin() as connection:
            condition = {"game_id": hosted.id, "seen": hosted.revision, "expiry": self._expiry}
            if not connection.execute(_UPDATE, columns | condition).rowcount:
                return False
            if new_moves:
                connection.execute(_APPEND, new_moves)
        hosted.mark_stored(columns["revision"], new_moves)
        return True
