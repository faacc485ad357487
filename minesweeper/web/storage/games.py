"""Keeps this worker's copies of the games in step with the database, which holds the truth.

A worker changes its own copy, then writes the change on condition that the game's revision has
not moved. If another worker got there first, it catches up and makes the change again.
"""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from cachetools import LRUCache, cached
from sqlalchemy import Engine, RowMapping, bindparam, select
from sqlalchemy.exc import IntegrityError

from minesweeper.play.game import Status
from minesweeper.play.record import Record
from minesweeper.play.session import Session
from minesweeper.web.errors import Refused
from minesweeper.web.storage.database import games, moves
from minesweeper.web.storage.hosted import ID, HostedGame, PlayedGame, stored_record

T = TypeVar("T")

ATTEMPTS = 3
CAPACITY = 1_000_000  # cells: 2,000 Expert games, or 100 of the largest
SMALLEST = 500  # even a tiny board counts for this many
MAX_PLAYED = 10_000  # of a browser's games, the latest so many count
_NO_SUCH_GAME = "there is no such game; it may have been abandoned, and expired"

# Built once, because building a statement takes longer than running it.
_this_game = games.c.id == bindparam("game_id")
_is_kept = games.c.over | (games.c.touched >= bindparam("expiry"))
_FIND = select(*games.c["revision", "started", "settings"]).where(_this_game, _is_kept)
_GAME = games.select().where(_this_game)
_MOVES = (
    moves.select()
    .where(moves.c.game == bindparam("game_id"))
    .where(moves.c.number >= bindparam("start"), moves.c.number < bindparam("stop"))
    .order_by(moves.c.number)
)
_UPDATE = games.update().where(_this_game, games.c.revision == bindparam("seen"))
_APPEND = moves.insert()


@dataclass
class Slot:
    game_id: str
    started: float  # an id can come again, once its game has expired
    cells: int
    lock: threading.Lock = field(default_factory=threading.Lock)  # held to touch `hosted`
    hosted: HostedGame | None = None


class Games:
    def __init__(self, engine: Engine, expire_days: float) -> None:
        self._engine = engine
        self._lifetime = expire_days * 24 * 3600
        slots: LRUCache[object, Slot] = LRUCache(CAPACITY, lambda slot: max(slot.cells, SMALLEST))
        self._slot = cached(slots, lock=threading.Lock())(Slot)

    def add(self, game_id: str, session: Session, player: str | None = None) -> None:
        """Store a new game, unless there is one with this id."""
        hosted = HostedGame(game_id, session, player)
        with suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(games.insert(), hosted.new_row())
            if new_moves := hosted.new_moves():
                connection.execute(_APPEND, new_moves)

    def use(self, game_id: str, act: Callable[[HostedGame], T]) -> T:
        """Call `act` on the game as it stands, and store what it changed before returning."""
        for _ in range(ATTEMPTS):
            slot, revision = self._find(game_id)
            with slot.lock:
                hosted = slot.hosted = self._up_to_date(game_id, slot.hosted, revision)
                result = act(hosted)
                if not hosted.unsaved or self._store(hosted):
                    return result
        raise Refused(409, "other moves on this game kept getting in first: send this one again")

    def finished_record(self, game_id: str) -> Record:
        """Read without playing the game again, which takes seconds on a large board."""
        self._find(game_id)
        row, stored_moves = self._read(game_id, 0)
        if not row["over"]:
            raise Refused(409, "the game is not over yet")
        return stored_record(row, stored_moves)

    def played_by(self, player: str | None, only_unfinished: bool = False) -> list[PlayedGame]:
        """The games that have had a move, the latest first."""
        query = (
            select(
                *games.c["id", "name", "settings", "board_type", "started", "unranked", "ending"]
            )
            .where(games.c.player == (player or ""), games.c.moves > 0, _is_kept)
            .order_by(games.c.started.desc())
            .limit(MAX_PLAYED)
        )
        if only_unfinished:
            query = query.where(~games.c.over)
        with self._engine.connect() as connection:
            rows = connection.execute(query, {"expiry": self._expiry}).mappings().all()
        return [PlayedGame.of(row) for row in rows]

    def sweep(self) -> None:
        """Delete the games that were abandoned."""
        abandoned = (games.c.over.is_(False), games.c.touched < self._expiry)
        with self._engine.begin() as connection:
            connection.execute(games.delete().where(*abandoned))

    @property
    def _expiry(self) -> float:
        return time.time() - self._lifetime

    def _find(self, game_id: str) -> tuple[Slot, int]:
        row = None
        if re.fullmatch(ID, game_id):
            with self._engine.connect() as connection:
                row = connection.execute(
                    _FIND, {"game_id": game_id, "expiry": self._expiry}
                ).first()
        if row is None:
            raise Refused(404, _NO_SUCH_GAME)
        cells = row.settings["rows"] * row.settings["cols"]
        return self._slot(game_id, row.started, cells), row.revision

    def _up_to_date(self, game_id: str, hosted: HostedGame | None, revision: int) -> HostedGame:
        if hosted and not hosted.unsaved:  # a change that was never stored cannot be taken back
            if hosted.revision >= revision:
                return hosted
            if hosted.session.game.status is not Status.READY:  # or else it lacks the mines
                hosted.catch_up(*self._read(game_id, len(hosted.session.moves)))
                return hosted
        return HostedGame.load(*self._read(game_id, 0))

    def _read(self, game_id: str, start: int) -> tuple[RowMapping, list[RowMapping]]:
        """The game, and its moves from number `start` on."""
        with self._engine.connect() as connection:
            row = connection.execute(_GAME, {"game_id": game_id}).mappings().first()
            if row is None:
                raise Refused(404, _NO_SUCH_GAME)
            span = {"game_id": game_id, "start": start, "stop": row["moves"]}
            return row, list(connection.execute(_MOVES, span).mappings())

    def _store(self, hosted: HostedGame) -> bool:
        """False if another worker changed the game first."""
        columns, new_moves = hosted.changed_columns(), hosted.new_moves()
        with self._engine.begin() as connection:
            condition = {"game_id": hosted.id, "seen": hosted.revision}
            if not connection.execute(_UPDATE, columns | condition).rowcount:
                return False
            if new_moves:
                connection.execute(_APPEND, new_moves)
        hosted.mark_stored(columns["revision"])
        return True
