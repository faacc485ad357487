"""Games under way, in the history's database: a whole record, then one row for each save."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection

from minesweeper.play.game import Action, Move
from minesweeper.play.record import Record, Unranked
from minesweeper.records.database import HistoryError, as_history_error, connect_quick, transaction
from minesweeper.records.format import from_data, to_data

_ADD_CLOCK = "INSERT INTO steps (game, clock) VALUES (?, ?)"
_NOT_IN_STEPS = attrgetter("mines", "name", "unranked")


class SavedGame:
    """One window's hold on a game. A save that failed is made up for by the next one.

    The hold is SQLite's lock on an empty file, which the system lifts however the window ends.
    A save that fails sets that file's date to 1970. That needs no room on the disk, and tells
    the next start that the game went further than the database.
    """

    record: Record  # the latest, whether or not the database has it

    def __init__(self, path: Path, id: str | None = None) -> None:
        self.id = id or new_id()
        self._path = path
        self._lock_file = path.parent / "playing" / self.id
        self._lock: Connection | None = None
        self._database: Connection | None = None
        self._written: Record | None = None  # through that connection

    def hold(self) -> None:
        """Raises `HistoryError` if another window has the game."""
        if self._lock:
            return
        with as_history_error(self._path):
            self._lock_file.parent.mkdir(parents=True, exist_ok=True)
            lock = sqlite3.connect(self._lock_file, timeout=0, check_same_thread=False)
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error:
                lock.close()
                raise
        self._lock = lock

    def load(self) -> bool:
        """False if the game has just ended. Raises `HistoryError`, or ValueError for damage."""
        if not (record := read(self._path, self.id)):
            return False
        self.record = record
        with suppress(OSError):
            if not self._lock_file.stat().st_mtime:  # it may lack a hint, or the fatal move
                self.record = replace(record, unranked=record.unranked | {Unranked.REPEATED})
        return True

    def save(self, record: Record) -> None:
        """Raises `HistoryError`."""
        self.record, is_whole = record, self._written is None
        try:
            self.hold()
            if not self._save_quickly():  # this makes the database, or says what is wrong with it
                with transaction(self._path, writing=True) as database:
                    write(database, self.id, record)
        except HistoryError:
            self.fall_behind()
            raise
        if is_whole:
            with suppress(OSError):
                os.utime(self._lock_file)

    def _save_quickly(self) -> bool:
        record, written = self.record, self._written
        self._database = self._database or connect_quick(self._path)
        if not self._database:
            return False
        try:
            with self._database as database:
                if not written or _NOT_IN_STEPS(written) != _NOT_IN_STEPS(record):
                    write(database, self.id, record)
                elif moves := record.moves[len(written.moves) :]:
                    for action, cell, seconds in moves:
                        step = self.id, record.seconds, action.value, cell, seconds
                        database.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", step)
                elif record.seconds != written.seconds:
                    database.execute(_ADD_CLOCK, (self.id, record.seconds))
        except sqlite3.Error:
            self.disconnect()
            return False
        self._written = record
        return True

    def fall_behind(self) -> None:
        self.disconnect()
        with suppress(OSError):
            os.utime(self._lock_file, (0, 0))

    def disconnect(self) -> None:
        """Windows cannot set a damaged database aside while it is open."""
        if self._database:
            self._database.close()
        self._database = self._written = None

    def close(self) -> None:
        """Leave the game for the next start."""
        self.disconnect()
        if self._lock:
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
    database.execute(_ADD_CLOCK, (id, record.seconds))  # makes it the latest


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
