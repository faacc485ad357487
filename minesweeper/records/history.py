"""Every local game that has ended."""

import hashlib
import json
import sqlite3
import zlib
from contextlib import closing
from datetime import datetime
from itertools import starmap, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from minesweeper.records.database import HistoryError, transaction
from minesweeper.records.entry import Ending, Entry
from minesweeper.records.format import from_data, to_data
from minesweeper.records.home import data_folder
from minesweeper.records.record import Record, Unranked
from minesweeper.records.result import Result
from minesweeper.records.statistics import BEST_TIMES, Statistics, Win, summarise

__all__ = ["History", "HistoryError", "Standing"]

FILE_NAME = "history.sqlite3"

_COLUMNS = """played, board_type, name, ending, unranked, verdict,
    seconds, bbbv, bbbv_done, clicks, used_flags"""
_IN_ORDER = "games INDEXED BY games_in_order"  # left to itself, SQLite would sort
_RANKED = "board_type = :type AND unranked = ''"
_RANKED_WINS = f"{_RANKED} AND ending = 'won'"


class Standing(NamedTuple):
    """Where a game leaves the player on its type of board."""

    personal_best: bool = False
    previous_best: float | None = None
    streak: int = 0


class History:
    """Any method may raise `HistoryError`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / FILE_NAME

    def add(self, entry: Entry, record: Record) -> Standing:
        """A game that is already here stays as it is."""
        with transaction(self.path, writing=True) as database:
            best = _best_time(database, entry.board_type)
            insert(database, entry, record)
            is_faster = best is None or entry.result.seconds < best
            is_best = entry.ranked and entry.result.won and is_faster
            return Standing(is_best, best, _streak(database, entry.board_type))

    def board_types(self) -> list[str]:
        """The most recently played first."""
        query = "SELECT board_type FROM games GROUP BY board_type ORDER BY max(id) DESC"
        with transaction(self.path) as database:
            return [board_type for (board_type,) in database.execute(query)]

    def count(self, board_type: str | None = None) -> int:
        with transaction(self.path) as database:
            return _count(database, board_type)

    def games(self, board_type: str | None = None, offset: int = 0, limit: int = 20) -> list[Entry]:
        """The newest first."""
        page = f"{_of_type(board_type)} ORDER BY id DESC LIMIT :limit OFFSET :offset"
        with transaction(self.path) as database:
            return _entries(database, page, type=board_type, limit=limit, offset=offset)

    def record(self, id: int) -> Record:
        with transaction(self.path) as database:
            row = database.execute("SELECT json_zlib FROM records WHERE id = ?", (id,)).fetchone()
        if row is None:
            raise HistoryError("This game is no longer in the history.")
        try:
            return from_data(json.loads(zlib.decompress(row[0])))
        except (zlib.error, ValueError, TypeError) as error:
            raise HistoryError(f"This game's moves cannot be read: {error}.") from error

    def statistics(self, board_type: str) -> Statistics:
        with transaction(self.path) as database:

            def in_order(columns: str, where: str) -> list[Any]:
                query = f"SELECT {columns} FROM {_IN_ORDER} WHERE {where} ORDER BY id"
                return database.execute(query, {"type": board_type}).fetchall()

            endings = in_order("ending, verdict", _RANKED)
            wins = list(starmap(Win, in_order("seconds, bbbv, clicks", _RANKED_WINS)))
            fastest = f"{_RANKED_WINS} ORDER BY seconds, id LIMIT {BEST_TIMES}"
            best = _entries(database, fastest, type=board_type)
            unranked = _count(database, board_type) - len(endings)
            return summarise(board_type, endings, wins, best, unranked)


def insert(database: sqlite3.Connection, entry: Entry, record: Record) -> None:
    result = entry.result
    row = (
        _fingerprint(record),
        *(entry.played.isoformat(), entry.board_type, entry.name, entry.ending.value),
        *(",".join(sorted(entry.unranked)), entry.verdict),
        *(result.seconds, result.bbbv, result.bbbv_done, result.clicks, result.used_flags),
    )
    places = ", ".join("?" * len(row))
    added = database.execute(
        f"INSERT OR IGNORE INTO games (fingerprint, {_COLUMNS}) VALUES ({places})", row
    )
    if added.rowcount:
        packed = zlib.compress(json.dumps(to_data(record)).encode())
        database.execute("REPLACE INTO records VALUES (?, ?)", (added.lastrowid, packed))


def _fingerprint(record: Record) -> bytes:
    """The same for a game that comes back from a file."""
    game = [record.started.isoformat(), record.name, sorted(record.mines or ()), record.moves]
    return hashlib.sha256(json.dumps(game).encode()).digest()[:16]


def _of_type(board_type: str | None) -> str:
    return "1" if board_type is None else "board_type = :type"


def _count(database: sqlite3.Connection, board_type: str | None) -> int:
    query = f"SELECT count(*) FROM games WHERE {_of_type(board_type)}"
    return int(database.execute(query, {"type": board_type}).fetchone()[0])


def _best_time(database: sqlite3.Connection, board_type: str) -> float | None:
    query = f"SELECT min(seconds) FROM games WHERE {_RANKED_WINS}"
    (best,) = database.execute(query, {"type": board_type}).fetchone()
    return None if best is None else float(best)


def _streak(database: sqlite3.Connection, board_type: str) -> int:
    query = f"SELECT ending FROM {_IN_ORDER} WHERE {_RANKED} ORDER BY id DESC"
    with closing(database.execute(query, {"type": board_type})) as newest_first:
        return len(list(takewhile(lambda row: row[0] == Ending.WON, newest_first)))


def _entries(database: sqlite3.Connection, where: str, **values: object) -> list[Entry]:
    rows = database.execute(f"SELECT id, {_COLUMNS} FROM games WHERE {where}", values)
    return [
        Entry(
            id=id,
            played=datetime.fromisoformat(played),
            board_type=str(board_type),
            name=str(name),
            ending=Ending(ending),
            unranked=frozenset(Unranked(it) for it in str(unranked).split(",") if it),
            verdict=verdict,
            result=_result(ending, *figures),
        )
        for id, played, board_type, name, ending, unranked, verdict, *figures in rows
    ]


def _result(ending: str, seconds: float, bbbv: int, done: int, clicks: int, flags: int) -> Result:
    won = ending == Ending.WON
    return Result(won, float(seconds), int(bbbv), int(done), int(clicks), bool(flags))
