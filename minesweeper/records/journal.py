"""A game that the history does not have yet, in a file that grows by one line a move.

A line is a whole record, or the changes since the line before. Nothing is ever rewritten, so
a crash can only tear the last line. The lock on the file shows that a window is playing the
game, and the system lifts it however that window ends.

A save that fails takes the line break off the last whole line. That needs no room on the disk,
and tells the next start that the game went further than the file.
"""

import json
import os
import sys
import time
from contextlib import suppress
from io import FileIO
from pathlib import Path

from minesweeper.play.record import Record, move_to_data
from minesweeper.records.format import Data, from_data, to_data

SUFFIX = ".jsonl"
MAX_BYTES = 50_000_000  # the longest game, with the clock saved each second for ten days


class Journal:
    """Any method may raise OSError. A save that failed is made up for by the next one."""

    def __init__(self, path: Path, mode: str) -> None:
        self.path = path
        self.data: Data = {}  # the lines that were read, merged
        self.is_behind = False  # whether the last save before the reading failed
        self._saved: Record | None = None
        self._end = 0  # of the last whole line, before its line break
        self._file = FileIO(path, mode)
        try:
            _lock(self._file)
        except OSError:
            self._file.close()
            raise

    @classmethod
    def create(cls, folder: Path) -> "Journal":
        folder.mkdir(parents=True, exist_ok=True)
        return cls(folder / f"{time.time_ns()}-{os.urandom(4).hex()}{SUFFIX}", "x+")

    @classmethod
    def claim(cls, path: Path) -> "Journal | None":
        """None if another window has the game, or has just finished it."""
        try:
            return cls(path, "r+")
        except OSError:
            return None

    def read(self) -> Record | None:
        """The saved game, if one was ever written whole. Raises ValueError for damage."""
        if self.path.stat().st_size > MAX_BYTES:
            raise ValueError("no game is this long")
        content = self._file.readall()
        whole, _, rest = content.rpartition(b"\n")
        with suppress(ValueError, RecursionError):  # a torn line
            self.is_behind = isinstance(json.loads(rest), dict)
        self._end = len(content if self.is_behind else whole)
        try:
            for line in map(json.loads, content[: self._end].splitlines()):
                if "format" in line:
                    self.data = line
                    from_data(line)  # a newer version is refused before its changes are misread
                else:
                    if moves := line.pop("moves", None):
                        self.data["moves"] += moves
                    self.data.update(line)
        except (KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("a line is not part of a record") from error
        self._saved = from_data(self.data) if "format" in self.data else None
        return self._saved

    def save(self, record: Record | None, **notes: object) -> None:
        """The `notes` come back in `data`. They and the record's changes are one line."""
        changes = (self._changes(record) if record and record != self._saved else {}) | notes
        if not changes:
            return
        line = json.dumps(changes, separators=(",", ":")).encode() + b"\n"
        line = b"\n" + line if self._end else line
        try:
            self._file.seek(self._end)  # over a torn line, if there is one
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
        except OSError:
            self._file.truncate(self._end)
            raise
        self._saved, self._end = record, self._end + written - 1

    def close(self) -> None:
        """Leave the game for the next start."""
        with suppress(OSError):
            self._file.close()

    def discard(self) -> None:
        # Windows deletes only closed files. Emptied first, it cannot be resumed in between.
        with suppress(OSError):
            self._file.truncate(0)
        self.close()
        with suppress(OSError):
            self.path.unlink()

    def _changes(self, record: Record) -> Data:
        saved = self._saved
        if saved is None or (saved.mines, saved.name) != (record.mines, record.name):
            return to_data(record)
        new_moves = record.moves[len(saved.moves) :]
        changes: Data = {
            "seconds": record.seconds,
            "moves": [move_to_data(move, record.settings.cols) for move in new_moves],
        }
        if record.unranked != saved.unranked:
            changes["unranked"] = sorted(record.unranked)
        return changes


def journals(folder: Path) -> list[Path]:
    """The most recently played first. An empty file may be one that is about to be locked."""
    found = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):
            status = path.stat()
            if status.st_size:
                found.append((status.st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]


if sys.platform == "win32":
    import msvcrt

    def _lock(file: FileIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(file: FileIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
