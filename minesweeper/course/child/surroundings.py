"""The world that student code finds itself in: repeatable, unattended and fenced in.

The fence stops accidents, such as a full path to the real score file. It is no sandbox.
"""

import builtins
import os
import random
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from minesweeper.engine.contract import RECURSION_LIMIT

MEMORY_BYTES = 512 * 2**20
FILE_BYTES = 16 * 2**20
MAX_RECURSION_LIMIT = 15_000  # for a file that asks for more

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR
PATHS_CHANGED = {"os.remove": 1, "os.rename": 2, "os.rmdir": 1, "os.mkdir": 1, "shutil.rmtree": 1}


class AskedForInput(BaseException):
    """Not an Exception, so that a loop that asks again after bad input lets it through."""


class Surroundings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.printed = False
        self._print = print
        self._set_depth = sys.setrecursionlimit
        self._entropy = random.Random()
        self._patch()
        self._builtins = dict(vars(builtins))
        self._random = dict(vars(random))
        _limit_resources()
        sys.dont_write_bytecode = True
        sys.addaudithook(self._fence)

    def reset(self) -> None:
        """Undo what an earlier part may have done to the process."""
        vars(builtins).update(self._builtins)
        vars(random).update(self._random)
        self._set_depth(RECURSION_LIMIT)
        os.chdir(self.folder)

    def seed(self, number: int) -> None:
        """Chance falls the same way on every run, so a rerun gives the same marks."""
        self._entropy.seed(number)
        random.seed(self._entropy.getrandbits(32))

    def _patch(self) -> None:
        def noted_print(*args: Any, **options: Any) -> None:
            self.printed |= options.get("file") is None
            self._print(*args, **options)

        def no_input(prompt: object = "") -> str:
            raise AskedForInput

        def set_depth(limit: int) -> None:
            self._set_depth(min(max(limit, RECURSION_LIMIT), MAX_RECURSION_LIMIT))

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, self._entropy.random() if a is None else a, version)

        real_seed = random.Random.seed
        for owner, name, replacement in [
            (builtins, "print", noted_print),
            (builtins, "input", no_input),
            (time, "sleep", lambda seconds: None),
            (sys, "setrecursionlimit", set_depth),
            (os, "urandom", self._entropy.randbytes),
            (random, "_urandom", self._entropy.randbytes),  # behind SystemRandom and secrets
            (random.Random, "seed", seed),
            (random, "seed", seed.__get__(vars(random)["_inst"])),
        ]:
            setattr(owner, name, replacement)

    def _fence(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and args[2] & WRITE_FLAGS:
            paths = args[:1]
        elif event in PATHS_CHANGED:
            paths = args[: PATHS_CHANGED[event]]
        elif event in ("os.kill", "os.killpg") and args[0] != os.getpid():
            raise PermissionError("the checks do not let code stop other programs")
        else:
            return
        for path in paths:
            if isinstance(path, int) or path == os.devnull:
                continue
            if not Path(os.fsdecode(path)).resolve().is_relative_to(self.folder):
                raise PermissionError(f"{os.fsdecode(path)} is outside the project's folder")


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        for kind, limit in [
            (resource.RLIMIT_DATA, MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, FILE_BYTES),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError, OSError):  # macOS refuses some, and a lower limit may stand
                resource.setrlimit(kind, (limit, limit))
