"""Keeps student code repeatable, unattended, inside its folder and within its time.

This stops accidents, such as a full path to the real score file. It is no sandbox.
"""

import builtins
import io
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import process_time, sleep
from types import FrameType
from typing import Any

from minesweeper.engine.contract import CALL_SECONDS, LOGIC_FILE, PART_SECONDS, RECURSION_LIMIT

MEMORY_BYTES = 512 * 2**20
FILE_BYTES = 16 * 2**20
PRINTED_BYTES = 2_000  # kept of each call
NO_ROOM_STATUS = 117  # the child's exit status when it cannot write to the scratch folder
MAX_RECURSION_LIMIT = 15_000  # for a file that asks for more

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR
PATHS_CHANGED = {"os.remove": 1, "os.rename": 2, "os.rmdir": 1, "os.mkdir": 1, "shutil.rmtree": 1}
FIRST_CALL_SECONDS = 0.5  # a part begins with its simplest input
PATIENCE = 10  # code that is slow but does answer gets this many times its slowest call so far
READING_SECONDS = 10  # for parsing the file, before any of it runs
IMPORT_SECONDS = 20  # importing a large library is not held against a call
WAITING_SECONDS = 5  # for a call that blocks, and so uses no processor time
FROZEN_SECONDS = 2
TICK = 0.02


class AskedForInput(BaseException):
    """Not an Exception, so that a loop that asks again after bad input lets it through."""


class Printout(io.RawIOBase):
    """Stands in for the console, and keeps the start of what is printed."""

    kept = b""

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later calls print here too."""

    def write(self, data: Any) -> int:
        if len(self.kept) <= PRINTED_BYTES:
            self.kept += data[: PRINTED_BYTES + 1]
        return len(data)

    def take(self) -> str:
        kept, self.kept = self.kept, b""
        text = kept[:PRINTED_BYTES].decode("utf-8", "ignore").replace("\r\n", "\n")
        return text + "..." * (len(kept) > PRINTED_BYTES)


class StudentEnvironment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.printout = Printout()
        self._set_depth = sys.setrecursionlimit
        self._entropy = random.Random()
        self._patch()
        self._builtins = dict(vars(builtins))
        self._random = dict(vars(random))
        _limit_resources()
        sys.dont_write_bytecode = True
        sys.addaudithook(self._refuse_outside_changes)

    def reset(self) -> None:
        """Undo what an earlier part may have done to the process."""
        vars(builtins).update(self._builtins)
        vars(random).update(self._random)
        self._set_depth(RECURSION_LIMIT)
        os.chdir(self.folder)
        console: Any = self.printout
        sys.stdout = io.TextIOWrapper(console, "utf-8", "backslashreplace", write_through=True)

    def seed(self, number: int) -> None:
        """Chance falls the same way on every run, so a rerun gives the same marks."""
        self._entropy.seed(number)
        random.seed(self._entropy.getrandbits(32))

    def _patch(self) -> None:
        def no_input(prompt: object = "") -> str:
            raise AskedForInput

        def set_depth(limit: int) -> None:
            self._set_depth(min(max(limit, RECURSION_LIMIT), MAX_RECURSION_LIMIT))

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, self._entropy.random() if a is None else a, version)

        real_seed = random.Random.seed
        for owner, name, replacement in [
            (builtins, "input", no_input),
            (time, "sleep", lambda seconds: None),
            (sys, "setrecursionlimit", set_depth),
            (os, "urandom", self._entropy.randbytes),
            (random, "_urandom", self._entropy.randbytes),  # behind SystemRandom and secrets
            (random.Random, "seed", seed),
            (random, "seed", seed.__get__(vars(random)["_inst"])),
        ]:
            setattr(owner, name, replacement)

    def _refuse_outside_changes(self, event: str, args: tuple[Any, ...]) -> None:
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


class Watchdog:
    """Counts processor time, so a busy machine slows a correct solution but cannot fail it."""

    def __init__(self, stop: Callable[[str, list[int]], None]) -> None:
        """`stop` gets the reason and the student's lines on the stack, innermost first."""
        self._stop = stop
        self._watched = threading.get_ident()
        self._importing = 0.0
        self.begin_part()
        self.begin_call(READING_SECONDS)
        threading.Thread(target=self._watch, daemon=True).start()

    def begin_part(self) -> None:
        self._part_began = self._call_began = self._clock()
        self._slowest = 0.0

    def begin_call(self, seconds: float = CALL_SECONDS) -> None:
        now = self._clock()
        self._slowest = max(self._slowest, now - self._call_began)
        self._deadline = now + max(seconds, self._slowest * PATIENCE)
        self._call_began = now
        self._idle_ticks = 0

    def _clock(self) -> float:
        return process_time() - min(self._importing, IMPORT_SECONDS)

    def _watch(self) -> None:
        while True:
            # One huge sum inside the interpreter starves this thread; then the system steps in.
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_PROF, FROZEN_SECONDS)
            before = process_time()
            sleep(TICK)
            used = process_time() - before
            stack = _stack(sys._current_frames()[self._watched])
            if any(file.startswith("<frozen importlib") for file, _ in stack):
                self._importing += used
            elif used < TICK / 20:
                self._idle_ticks += 1
            lines = [line for file, line in stack if file == LOGIC_FILE]
            now = self._clock()
            if now > self._deadline:
                self._stop("endless", lines)
            elif now - self._part_began > PART_SECONDS:
                self._stop("slow", lines)
            elif self._idle_ticks * TICK > WAITING_SECONDS:
                self._stop("waiting", lines)


def _stack(frame: FrameType | None) -> list[tuple[str, int]]:
    stack = []
    while frame:
        stack.append((frame.f_code.co_filename, frame.f_lineno or 0))
        frame = frame.f_back
    return stack
