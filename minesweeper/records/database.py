"""The one SQLite file that holds games, waiting results and learning."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.settings import Settings

FILE_NAME = "history.sqlite3"
VERSION = 3
BUSY_SECONDS = 1

_SCHEMA = """
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL UNIQUE,
    played TEXT NOT NULL,
    board_type TEXT NOT NULL, -- Settings.key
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

CREATE TABLE IF NOT EXISTS unfinished (id TEXT PRIMARY KEY, record TEXT NOT NULL);
-- What has happened since that record. With no index, a move writes one page.
CREATE TABLE IF NOT EXISTS steps (
    id INTEGER PRIMARY KEY, game TEXT NOT NULL, clock REAL NOT NULL,
    action TEXT, cell INTEGER, seconds REAL -- NULL if only the clock has moved
);
-- Results that high_scores.csv does not have yet.
CREATE TABLE IF NOT EXISTS waiting (
    id INTEGER PRIMARY KEY, project TEXT NOT NULL,
    name TEXT NOT NULL, day TEXT NOT NULL, seconds INTEGER NOT NULL, won INTEGER NOT NULL,
    size_before INTEGER -- of the file, once Part 5 is about to run
);

CREATE TABLE IF NOT EXISTS lessons (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS lessons_begun (name TEXT PRIMARY KEY, solved INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS studied (game TEXT PRIMARY KEY, tallies TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS drills (
    puzzle TEXT PRIMARY KEY, technique TEXT NOT NULL, due TEXT, streak INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS drilled (day TEXT PRIMARY KEY, done INTEGER NOT NULL);

-- Files of earlier releases, so that none is taken in twice.
CREATE TABLE IF NOT EXISTS imported (file TEXT PRIMARY KEY)
"""
# Plain SQLITE_ERROR is a missing table or column. The other codes are trouble with the disk.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class HistoryError(MinesweeperError):
    """The history cannot be used just now."""


class HistorySetAside(HistoryError):
    """The history was damaged, and has been moved out of the way: the next call starts anew."""


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[Connection]:
    """A connection for one job, which happens whole or not at all. Raises `HistoryError`."""
    with as_history_error(path):
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        source = path if writing or path.exists() else ":memory:"
        try:
            with closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as database, database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if _version(database, path) < VERSION:
                    _upgrade(database, path)
                yield database
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            # An error with no code is a stored value that makes no sense.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                raise _set_aside(path) from error
            raise


@contextmanager
def in_memory() -> Iterator[Connection]:
    """The same tables, for games that are kept elsewhere."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        yield database


@contextmanager
def as_history_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unusable(path, error.strerror) from error
    except sqlite3.DatabaseError as error:
        raise _unusable(path, error) from error


def connect_quick(path: Path) -> Connection | None:
    """A connection that commits to a log, without waiting for the disk.

    None unless the database is there, sound and of this version. `transaction` sees to that.
    """
    with suppress(sqlite3.Error):
        database = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        with suppress(sqlite3.Error):
            if database.execute("PRAGMA user_version").fetchone() == (VERSION,):
                database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                return database
        database.close()
    return None


def put_log_away(path: Path) -> None:
    """With a log, even reading needs room and a writable folder. Other windows keep it in use."""
    with suppress(HistoryError, sqlite3.Error):
        if path.exists():
            with closing(sqlite3.connect(path, timeout=0)) as database:
                _version(database, path)
                database.execute("PRAGMA journal_mode = DELETE")


def is_first_import(database: Connection, file: str) -> bool:
    """Notes the file as taken in, if this transaction commits."""
    return bool(database.execute("INSERT OR IGNORE INTO imported VALUES (?)", (file,)).rowcount)


def _version(database: Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise HistoryError(f"{path} is from a newer Minesweeper, so it is left untouched.")
    return version


def _upgrade(database: Connection, path: Path) -> None:
    """Add missing tables, and replace version 1's titles by keys. It commits with the job."""
    database.rollback()
    database.execute("BEGIN IMMEDIATE")
    if _version(database, path) == 1:  # read again, since another window may have come first
        shapes = {"Beginner": "9x9/10", "Intermediate": "16x16/40", "Expert": "16x30/99"}
        for (title,) in database.execute("SELECT DISTINCT board_type FROM games").fetchall():
            size, _, no_guess = str(title).partition(" ")
            rows, cols, mines = map(int, shapes.get(size, size).replace("x", "/").split("/"))
            key = Settings(rows, cols, mines, no_guess=bool(no_guess)).key
            database.execute("UPDATE games SET board_type = ? WHERE board_type = ?", (key, title))
    for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {VERSION}"):
        database.execute(statement)


def _set_aside(path: Path) -> HistoryError:
    aside = path.with_stem(f"{path.stem}-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
    try:
        path.rename(aside)
        for suffix in ("-wal", "-shm"):  # a new database must not take up the old one's log
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    except OSError as error:
        return _unusable(path, f"it is damaged, and cannot be moved ({error.strerror})")
    return HistorySetAside(f"The history was damaged, so a new one begins. The old one is {aside}.")


def _unusable(path: Path, cause: object) -> HistoryError:
    return HistoryError(f"The history in {path} cannot be used: {cause}.")
