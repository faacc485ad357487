"""What student code runs in: repeatable, unattended and alike on every system.

No part can spoil it for the next.
"""

import builtins
import errno
import io
import os
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import IO, Any
from weakref import WeakSet

from minesweeper.engine.contract import RECURSION_LIMIT, SCORES_FILE

MAX_RECURSION_LIMIT = 15_000  # for a file that asks for more
MEMORY_BYTES = 512 * 2**20
FILE_BYTES = 16 * 2**20
PATHS_CHANGED = {"os.remove": 1, "os.rename": 2, "os.rmdir": 1, "os.mkdir": 1, "shutil.rmtree": 1}
BINARY = getattr(os, "O_BINARY", 0)
MAX_FILE_TEXT = 100_000
TAKE_A_PATH = {
    builtins: ["open"],
    io: ["open"],
    os: ["open", "stat", "access"],
    os.path: ["exists", "isfile"],
    Path: ["open", "stat"],  # Python 3.10 does not look these up in io and os
}


class StudentEnvironment:
    def __init__(self) -> None:
        self.set_depth = sys.setrecursionlimit
        self._entropy = random.Random()
        self._patch()
        self._builtins = dict(vars(builtins))
        self._random = dict(vars(random))

    def reset(self, folder: Path) -> None:
        """Undo what an earlier part may have done to the process."""
        vars(builtins).update(self._builtins)
        vars(random).update(self._random)
        self.set_depth(RECURSION_LIMIT)
        if os.getcwd() != str(folder):  # noqa: PTH109 (this runs for every edit that is tried)
            os.chdir(folder)

    def seed(self, number: int) -> None:
        """Chance falls the same way on every run, so a rerun gives the same marks."""
        self._entropy.seed(number)
        self._random["seed"](self._entropy.getrandbits(32))

    def _patch(self) -> None:
        def set_depth(limit: int) -> None:
            self.set_depth(min(max(limit, RECURSION_LIMIT), MAX_RECURSION_LIMIT))

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, self._entropy.random() if a is None else a, version)

        real_seed = random.Random.seed
        for owner, name, replacement in [
            (os, "_exit", sys.exit),
            (os, "system", lambda command: 0),  # to clear the screen, as a rule
            (time, "sleep", lambda seconds: None),
            (sys, "setrecursionlimit", set_depth),
            (os, "urandom", self._entropy.randbytes),
            (random, "_urandom", self._entropy.randbytes),  # behind SystemRandom and secrets
            (random.Random, "seed", seed),
            (random, "seed", seed.__get__(vars(random)["_inst"])),
        ]:
            setattr(owner, name, replacement)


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
        with self._descriptor(os.O_WRONLY | os.O_CREAT) as file:
            os.ftruncate(file, os.write(file, text.encode("utf-8")))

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
        with suppress(OSError), self._descriptor(os.O_RDONLY) as file:
            return os.read(file, MAX_FILE_TEXT).decode("utf-8-sig", "replace")
        return None

    @contextmanager
    def _descriptor(self, flags: int) -> Iterator[int]:
        """Of the score file. In the sandbox, a file object takes several times as long to open."""
        file = os.open(self._scores, flags | BINARY, 0o666)
        try:
            yield file
        finally:
            os.close(file)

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


def limit_resources(**limits: int) -> None:
    """Such as DATA=1000. Windows has no such limits."""
    if sys.platform != "win32":
        import resource

        for name, limit in limits.items():
            with suppress(ValueError, OSError):  # macOS refuses some, and a lower limit may stand
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))


def refuse_changes_outside(folder: Path) -> None:
    """Against accidents, where there is no sandbox."""

    def audit(event: str, args: tuple[Any, ...]) -> None:
        is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        for path in args[: 1 if is_write else PATHS_CHANGED.get(event, 0)]:
            if isinstance(path, int) or path == os.devnull:
                continue
            if not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
                raise PermissionError(errno.EACCES, "it is outside the project's folder", path)
        if event in ("os.kill", "os.killpg") and args[0] != os.getpid():
            raise PermissionError("the checks do not let code stop other programs")

    sys.addaudithook(audit)
