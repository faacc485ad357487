"""Ends a game in a process whose nth write is its last, or finds the disk full.

A write is whatever changes a file: each SQL statement that changes the database, each commit,
closing a database that was changed, deleting a file, and Part 5's row.
"""

import builtins
import errno
import os
import sqlite3
import sys
from pathlib import Path

from minesweeper.engine.logic import Logic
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

        class Database(sqlite3.Connection):
            def execute(self, sql, *values):
                if sql.startswith(
                    ("INSERT", "REPLACE", "UPDATE", "DELETE", "PRAGMA user_version =")
                ):
                    self.about_to_write()
                return super().execute(sql, *values)

            def __exit__(self, kind, *error):
                if not kind and self.total_changes:
                    self.about_to_write()  # the commit
                return super().__exit__(kind, *error)

            def close(self):
                if self.total_changes:
                    disk.write(needs_room=False)  # the log is emptied
                super().close()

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
