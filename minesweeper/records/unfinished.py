"""Games under way, in the history's database: a whole record, then one row for each save."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection

from minesweeper.play.game import Action, Move
from minesweeper.play.record import Record, Unranked
from minesweeper.records.database import HistoryError, as_history_error, connect_quick, transaction
from minesweeper.records.format import from_data, to_data

_ADD_STEP = "INSERT INTO steps (game, clock, action, cell, seconds) VALUES (?, ?, ?, ?, ?)"


class SavedGame:
    """One window's hold on a game. A save that failed is made up for by the next one.

    The hold is SQLite's lock on an empty file, which the system lifts however the window ends.
    A save that fails sets that file's date to 1970. That needs no room on the disk, and tells
    the next start that the game went further than the database.
    """

    def __init__(self, path: Path, id: str | None = None) -> None:
        """Raises `HistoryError` if another window has the game."""
        self.id = id or new_id()
        self._path = path
        self._lock_file = path.parent / "playing" / self.id
        self._saved: Record | None = None
        self._database: Connection | None = None
        with as_history_error(path):
            self._lock_file.parent.mkdir(parents=True, exist_ok=True)
            self._lock = sqlite3.connect(self._lock_file, timeout=0, check_same_thread=False)
            try:
                self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error:
                self._lock.close()
                raise

    def read(self) -> Record | None:
        """None if the game has just ended. Raises `HistoryError`, or ValueError for damage."""
        record = read(self._path, self.id)
        with suppress(OSError):
            if record and not self._lock_file.stat().st_mtime:
                # What it lacks may be a hint, or the fatal move.
                return replace(record, unranked=record.unranked | {Unranked.REPEATED})
        return record

    def save(self, record: Record) -> None:
        """Raises `HistoryError`."""
        try:
            if not self._add_step(record):
                self._save_whole(record)
        except HistoryError:
            self.fall_behind()
            raise
        self._saved = record

    def _add_step(self, record: Record) -> bool:
        """The usual save, of the clock and at most one move. False if that will not do."""
        saved = self._saved
        if not (saved and self._database):
            return False
        if (saved.mines, saved.name, saved.unranked) != (
            record.mines,
            record.name,
            record.unranked,
        ):
            return False
        match record.moves[len(saved.moves) :]:
            case () if record.seconds == saved.seconds:
                return True
            case ():
                move: tuple[object, ...] = None, None, None
            case ((action, cell, seconds),):
                move = str(action), cell, seconds
            case _:
                return False
        try:
            self._database.execute(_ADD_STEP, (self.id, record.seconds, *move))
        except sqlite3.Error:
            self.disconnect()
            return False  # the whole record is tried next, and its error says what is wrong
        return True

    def _save_whole(self, record: Record) -> None:
        self._database = self._database or connect_quick(self._path)
        if self._database:
            try:
                with self._database as database:
                    database.execute("BEGIN IMMEDIATE")
                    write(database, self.id, record)
            except sqlite3.Error:
                self.disconnect()
        if not self._database:  # this makes the database, or says what is wrong with it
            with transaction(self._path, writing=True) as database:
                write(database, self.id, record)
        with suppress(OSError):
            os.utime(self._lock_file)

    def fall_behind(self) -> None:
        self.disconnect()
        with suppress(OSError):
            os.utime(self._lock_file, (0, 0))

    def disconnect(self) -> None:
        """Windows cannot set a damaged database aside while it is open."""
        if self._database:
            self._database.close()
        self._database = None

    def close(self) -> None:
        """Leave the game for the next start."""
        self.disconnect()
        self._lock.close()

    def discard(self) -> None:
        """Call once the game is out of the table."""
        self.close()
        with suppress(OSError):
            self._lock_file.unlink()


def new_id() -> str:
    return os.urandom(8).hex()


def write(database: Connection, id: str, record: Record) -> None:
    delete(database, id)
    database.execute("INSERT INTO unfinished VALUES (?, ?)", (id, json.dumps(to_data(record))))
    database.execute(_ADD_STEP, (id, record.seconds, None, None, None))  # makes it the latest


def delete(database: Connection, id: str) -> None:
    database.execute("DELETE FROM unfinished WHERE id = ?", (id,))
    database.execute("DELETE FROM steps WHERE game = ?", (id,))


def ids(path: Path) -> list[str]:
    """The most recently played first."""
    with transaction(path) as database:
        rows = database.execute("SELECT game FROM steps GROUP BY game ORDER BY max(id) DESC")
        return [id for (id,) in rows if str(id).isalnum()]  # each is used as a file's name


def read(path: Path, id: str) -> Record | None:
    """Raises `HistoryError`, or ValueError for damage."""
    query = "SELECT clock, action, cell, seconds FROM steps WHERE game = ? ORDER BY id"
    with transaction(path) as database:
        row = database.execute("SELECT record FROM unfinished WHERE id = ?", (id,)).fetchone()
        steps = database.execute(query, (id,)).fetchall()
    if not (row and steps):
        return None
    try:
        record = from_data(json.loads(row[0]))
        moves = (Move(Action(action), cell, at) for _, action, cell, at in steps if action)
        record = replace(record, moves=(*record.moves, *moves), seconds=steps[-1][0])
        return from_data(to_data(record))  # checks the steps too
    except (TypeError, RecursionError) as error:
        raise ValueError("a value is not part of a record") from error


def records(path: Path) -> Iterator[Record]:
    """All that can be read, whichever window has them."""
    for id in ids(path):
        with suppress(ValueError):
            if record := read(path, id):
                yield record


def set_aside(path: Path, id: str) -> None:
    """Its rows stay, under an id that `ids` passes over."""
    with transaction(path, writing=True) as database:
        database.execute("UPDATE unfinished SET id = 'damaged ' || id WHERE id = ?", (id,))
        database.execute("UPDATE steps SET game = 'damaged ' || game WHERE game = ?", (id,))
