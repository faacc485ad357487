"""Ends the process when the student's code runs too long.

It counts processor time, so a busy machine slows a correct solution down but cannot fail it.
"""

import signal
import sys
import threading
from collections.abc import Callable
from time import process_time, sleep
from types import FrameType

from minesweeper.engine.contract import CALL_SECONDS, LOGIC_FILE, PART_SECONDS

FIRST_CALL_SECONDS = 0.5  # a part begins with its simplest input
PATIENCE = 10  # code that is slow but does answer gets this many times its slowest call so far
READING_SECONDS = 10  # for parsing the file, before any of it runs
IMPORT_SECONDS = 20  # importing a large library is not held against a call
WAITING_SECONDS = 5  # for a call that blocks, and so uses no processor time
FROZEN_SECONDS = 2
TICK = 0.02


class Watchdog:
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
