"""The history's tables, and how a game goes into them and comes out."""

import hashlib
import json
import zlib
from datetime import datetime
from sqlite3 import Connection

from minesweeper.records.entry import Entry, Outcome
from minesweeper.records.format import from_data, to_data
from minesweeper.records.record import Record, Unranked
from minesweeper.records.result import Result

VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL UNIQUE,
    played TEXT NOT NULL,
    board_type TEXT NOT NULL,
    name TEXT NOT NULL,
    ending TEXT NOT NULL,
    unranked TEXT NOT NULL,
    verdict TEXT,
    seconds REAL NOT NULL,
    bbbv INTEGER NOT NULL,
    bbbv_done INTEGER NOT NULL,
    clicks INTEGER NOT NULL,
    used_flags INTEGER NOT NULL
);
-- Holds all that statistics read, so that they never visit the table.
CREATE INDEX IF NOT EXISTS games_in_order
    ON games (board_type, id, unranked, ending, seconds, bbbv, clicks);
CREATE INDEX IF NOT EXISTS games_by_time ON games (board_type, unranked, ending, seconds);
-- Apart from the figures, so that statistics do not wade through the moves.
CREATE TABLE IF NOT EXISTS records (id INTEGER PRIMARY KEY REFERENCES games, json_zlib BLOB);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_COLUMNS = """played, board_type, name, ending, unranked, verdict,
    seconds, bbbv, bbbv_done, clicks, used_flags"""


def insert(database: Connection, entry: Entry, record: Record) -> None:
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


def unpack(packed: bytes) -> Record:
    return from_data(json.loads(zlib.decompress(packed)))


def _fingerprint(record: Record) -> bytes:
    """The same for a game that comes back from a file."""
    game = [record.started.isoformat(), record.name, sorted(record.mines or ()), record.moves]
    return hashlib.sha256(json.dumps(game).encode()).digest()[:16]


def of_type(board_type: str | None) -> str:
    return "1" if board_type is None else "board_type = :type"


def count(database: Connection, board_type: str | None) -> int:
    query = f"SELECT count(*) FROM games WHERE {of_type(board_type)}"
    return int(database.execute(query, {"type": board_type}).fetchone()[0])


def entries(database: Connection, where: str, **values: object) -> list[Entry]:
    rows = database.execute(f"SELECT id, {_COLUMNS} FROM games WHERE {where}", values)
    return [
        Entry(
            id=id,
            played=datetime.fromisoformat(played),
            board_type=str(board_type),
            name=str(name),
            ending=Outcome(ending),
            unranked=frozenset(Unranked(it) for it in str(unranked).split(",") if it),
            verdict=verdict,
            result=_result(ending, *figures),
        )
        for id, played, board_type, name, ending, unranked, verdict, *figures in rows
    ]


def _result(ending: str, seconds: float, bbbv: int, done: int, clicks: int, flags: int) -> Result:
    won = ending == Outcome.WON
    return Result(won, float(seconds), int(bbbv), int(done), int(clicks), bool(flags))
