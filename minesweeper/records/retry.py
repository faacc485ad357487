"""Writes that failed, queued for another try."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from minesweeper.records.format import Data

VERSION = 1


class RetryQueue:
    """One file an item, so that it outlives the window; in memory while that fails too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._in_memory: list[Data] = []

    @property
    def is_safe(self) -> bool:
        """Whether every queued item would survive a restart."""
        return not self._in_memory

    @property
    def promise(self) -> str:
        """What the player can be told about a queued item."""
        return "will be tried again" + ("" if self.is_safe else " until you quit")

    def add(self, item: Data) -> None:
        self._in_memory.append(item)

    def deliver(self, write: Callable[[Data], object]) -> None:
        """Write each item, oldest first. If `write` raises, the rest stay queued."""
        try:
            for path in self._files():
                self._deliver_file(path, write)
            while self._in_memory:
                write(self._in_memory[0])
                del self._in_memory[0]
        finally:
            self.store()

    def _files(self) -> list[Path]:
        try:
            return sorted(self._folder.glob(f"*.v{VERSION}.json"))
        except OSError:
            return []

    def _deliver_file(self, path: Path, write: Callable[[Data], object]) -> None:
        taken = path.with_suffix(".taken")
        try:
            path.rename(taken)  # only one window can win this
            item = json.loads(taken.read_bytes())
        except (OSError, ValueError):
            return
        try:
            write(item)
        except (ValueError, KeyError, TypeError):
            return  # a damaged item stays aside, and does not hold up the others
        except BaseException:
            with suppress(OSError):
                taken.rename(path)
            raise
        with suppress(OSError):
            taken.unlink()

    def store(self) -> None:
        """Move what is in memory to files, as far as the disk allows."""
        for item in list(self._in_memory):
            order = len(self._files())  # the clock is too coarse on Windows to tell two apart
            name = f"{time.time_ns()}-{order:06}-{os.getpid()}.v{VERSION}.json"
            draft = self._folder / f"{name}.draft"
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                draft.write_text(json.dumps(item), encoding="utf-8")
                draft.rename(self._folder / name)
            except OSError:
                with suppress(OSError):
                    draft.unlink()
                return
            del self._in_memory[0]
