"""The history's SQLite file, and what happens when it is damaged, newer or out of reach."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from minesweeper.engine.errors import MinesweeperError
from minesweeper.records.tables import SCHEMA, VERSION

BUSY_SECONDS = 1

# Plain SQLITE_ERROR is a missing table or column. The other codes are trouble with the disk.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class HistoryError(MinesweeperError):
    """The history cannot be used just now."""


class HistorySetAside(HistoryError):
    """The history was damaged, and has been moved out of the way: the next call starts anew."""


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection for one job. None is held between jobs, so that windows can share the file."""
    try:
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        source = path if writing or path.exists() else ":memory:"
        with closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise HistoryError(f"{path} is from a newer Minesweeper, so it is left untouched.")
            if version < VERSION:
                database.executescript(SCHEMA)
            with database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
    except OSError as error:
        raise _unusable(path, error.strerror) from error
    except (sqlite3.DatabaseError, ValueError, TypeError) as error:
        # An error with no code is a stored value that makes no sense.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
            raise _set_aside(path) from error
        raise _unusable(path, error) from error


def _set_aside(path: Path) -> HistoryError:
    aside = path.with_stem(f"{path.stem}-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
    try:
        path.rename(aside)
    except OSError as error:
        return _unusable(path, f"it is damaged, and cannot be moved ({error.strerror})")
    return HistorySetAside(f"The history was damaged, so a new one begins. The old one is {aside}.")


def _unusable(path: Path, cause: object) -> HistoryError:
    return HistoryError(f"The history in {path} cannot be used: {cause}.")
