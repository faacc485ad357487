"""The scratch folder that student code runs in: alike on every system, clean for each part."""

import builtins
import io
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO, Any
from weakref import WeakSet

from minesweeper.course.child.calls import plain
from minesweeper.engine.contract import LOGIC_FILE, SCORES_FILE

MAX_FILE_TEXT = 100_000
TAKE_A_PATH = {
    builtins: ["open"],
    io: ["open"],
    os: ["open", "stat", "access"],
    os.path: ["exists", "isfile"],
    Path: ["open", "stat"],  # Python 3.10 does not look these up in io and os
}


class ScratchFolder:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._scores = self._path / SCORES_FILE
        self._opened = WeakSet[IO[Any]]()  # weak, so that a forgotten file still closes itself
        self._other_names: dict[str, str] = {}
        for owner, names in TAKE_A_PATH.items():
            for name in names:
                setattr(owner, name, self._redirected(getattr(owner, name)))

    def clear(self) -> None:
        """Leave nothing of what earlier code wrote."""
        self._close_all()
        self._other_names = {}
        for path in self._path.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path.name != LOGIC_FILE:
                with suppress(OSError):
                    path.unlink()

    def lay_out_scores(self, given: dict[str, Any]) -> None:
        """In place, since the student may hold the file open, and then Windows cannot delete it."""
        if "file" not in given:
            return
        if given["file"] is None:
            self._close_all()
            self._scores.unlink(missing_ok=True)
            return
        self._flush_all()
        # Not "wb": some file systems wait for the disk when a file is emptied and written again.
        with self._scores.open("r+b" if self._scores.exists() else "wb") as file:
            file.write(given["file"].encode("utf-8"))
            file.truncate()

    def effects(self, given: dict[str, Any], args: list[Any]) -> dict[str, Any]:
        """What a call left behind: in the score file if it has one, else in its first argument."""
        if "file" not in given:
            return {} if "pressed" in given else {"argument": plain(args[0])}
        on_return = self._read_scores()
        self._flush_all()
        text = self._read_scores()
        names = {path.name for path in self._path.iterdir()}
        return {
            "file": text,
            "unflushed": text != on_return,
            "others": sorted(names - {LOGIC_FILE, SCORES_FILE})[:3],
            **self._other_names,
        }

    def _read_scores(self) -> str | None:
        if not self._scores.is_file():
            return None
        return self._scores.read_bytes().decode("utf-8-sig", "replace")[:MAX_FILE_TEXT]

    def _flush_all(self) -> None:
        for file in list(self._opened):
            with suppress(ValueError):  # it is closed
                file.flush()

    def _close_all(self) -> None:
        for file in list(self._opened):
            with suppress(ValueError, OSError):
                file.close()

    def _redirected(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            if args:
                args = (self._meant(args[0]), *args[1:])
            elif "file" in options:
                options["file"] = self._meant(options["file"])
            result = function(*args, **options)
            if isinstance(result, io.IOBase):
                self._opened.add(result)  # type: ignore[arg-type]
            return result

        return call

    def _meant(self, path: Any) -> Any:
        """The score file, for any path that names it on the student's own computer."""
        text = str(path) if isinstance(path, str | Path) else ""
        if not text.lower().endswith(SCORES_FILE) or path is self._scores:
            return path
        written = PureWindowsPath(text)  # which reads both kinds of slash
        if written.name.lower() != SCORES_FILE:
            return path
        folder = Path(os.path.realpath(Path(text).parent))
        if written.anchor and not (
            Path(text).is_absolute() and folder.is_relative_to(self._path.parent)
        ):
            self._other_names["full_path"] = text[-200:]
        elif folder != self._path or Path(text).name != written.name:
            return path
        elif written.name != SCORES_FILE:
            self._other_names["other_case"] = written.name
        return self._scores
