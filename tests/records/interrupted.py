"""Ends a game in a process whose nth write is its last, or finds the disk full.

A write is whatever changes a file: making, adding to, cutting or deleting a journal, each SQL
statement that changes the history, and Part 5's row.
"""

import builtins
import errno
import os
import sqlite3
import sys
from io import FileIO
from pathlib import Path

from minesweeper.engine.logic import Logic
from minesweeper.records import journal
from minesweeper.records.store import GameStore
from tests.records.games import classic_loss, finish

KILLED = 9


class Disk:
    """Calls `trouble` before the write numbered `at`, and before each later one."""

    def __init__(self, at, trouble):
        self.at, self.trouble, self.writes = at, trouble, 0

    def write(self, needs_room=True):
        self.writes += 1
        if self.writes >= self.at:
            self.trouble(needs_room)

    def install(self, patch):
        disk, real_open, connect, unlink = self, open, sqlite3.connect, Path.unlink

        class JournalFile(FileIO):
            def __init__(self, path, mode):
                if "x" in mode:
                    disk.write()
                super().__init__(path, mode)

            def write(self, data):  # in two halves, so that lines are torn too
                disk.write()
                return super().write(data[: len(data) // 2] if len(data) > 60 else data)

            def truncate(self, size):
                disk.write(needs_room=False)
                return super().truncate(size)

        class Database(sqlite3.Connection):
            def execute(self, sql, *values):
                if sql.startswith(("INSERT", "REPLACE", "PRAGMA user_version =")):
                    self.about_to_write()
                return super().execute(sql, *values)

            def __exit__(self, kind, *error):
                if not kind and self.total_changes:
                    self.about_to_write()  # the commit
                return super().__exit__(kind, *error)

            def about_to_write(self):
                try:
                    disk.write()
                except OSError:
                    full = sqlite3.OperationalError("database or disk is full")
                    full.sqlite_errorcode = sqlite3.SQLITE_FULL
                    raise full from None

        def opened(file, mode="r", **options):
            if mode == "a":
                try:
                    disk.write()
                except OSError:
                    with real_open(file, "ab") as scores:
                        scores.write(b"Zo")  # all that there was room for
                    raise
            return real_open(file, mode, **options)

        patch(journal, "FileIO", JournalFile)
        patch(sqlite3, "connect", lambda *it, **how: connect(*it, **how, factory=Database))
        patch(builtins, "open", opened)
        patch(Path, "unlink", lambda path: (disk.write(needs_room=False), unlink(path)))


def full(needs_room):
    if needs_room:
        raise OSError(errno.ENOSPC, "No space left on device")


if __name__ == "__main__":
    path, at = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    Disk(at, lambda _: os._exit(KILLED)).install(setattr)
    store = GameStore(Logic(path, path.read_bytes()))
    if store.resume_unfinished():
        finish(store, classic_loss())
    store.close()
