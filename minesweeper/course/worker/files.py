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

from minesweeper.engine.contract import SCORES_FILE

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
        self._path = path
        self._scores = self._path / SCORES_FILE
        self._opened = WeakSet[IO[Any]]()  # weak, so that a forgotten file still closes itself
        self._other_names: dict[str, str] = {}
        self._laid_out: str | None = None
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
            else:
                with suppress(OSError):
                    path.unlink()

    def lay_out_scores(self, text: str | None) -> None:
        """In place, since the student may hold the file open, and then Windows cannot delete it."""
        self._laid_out = text
        if text is None:
            self._close_all()
            self._scores.unlink(missing_ok=True)
            return
        self._flush_all()
        # Not "wb": some file systems wait for the disk when a file is emptied and written again.
        flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
        with io.FileIO(os.open(self._scores, flags), "w") as file:
            file.truncate(file.write(text.encode("utf-8")))

    def effects(self, is_writing: bool) -> dict[str, Any]:
        """What a call left behind in the score file, and beside it if it wrote elsewhere."""
        on_return = self._read_scores()
        text = self._read_scores() if self._flush_all() else on_return
        others = self._path.iterdir() if text == self._laid_out and is_writing else ()
        return {
            "file": text,
            "unflushed": text != on_return,
            "others": sorted({path.name for path in others} - {SCORES_FILE})[:3],
            **self._other_names,
        }

    def _read_scores(self) -> str | None:
        with suppress(OSError), io.FileIO(self._scores) as file:
            return file.read(MAX_FILE_TEXT).decode("utf-8-sig", "replace")
        return None

    def _flush_all(self) -> bool:
        """Returns whether any file was still open."""
        left_open = False
        for file in list(self._opened):
            with suppress(ValueError):  # it is closed
                file.flush()
                left_open = True
        return left_open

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
        if not text.lower().endswith(SCORES_FILE) or text in (SCORES_FILE, str(self._scores)):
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
