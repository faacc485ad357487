"""Slow work that must not hold up the window."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from threading import Thread
from typing import Generic, TypeVar

from gui.paint.canvas import Canvas

T = TypeVar("T")
_MOMENT = 0.015  # seconds: an answer that comes so soon is waited for, so that nothing flickers

_CHILD = """import pickle, sys
sys.path[:] = sys.argv[1:]
pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"""


def result_of(future: Future[T]) -> T | None:
    """None while the work goes on, and if it failed."""
    return future.result() if future.done() and not future.exception() else None


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's thread, this one does not keep the program from quitting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def in_child_process(work: Callable[[], T]) -> Future[T]:
    """For long work that can be pickled: a busy thread makes every drawing call wait its turn.

    multiprocessing would import the main script again, and hold up quitting.
    """

    def run() -> T:
        command = [sys.executable, "-P", "-c", _CHILD, *sys.path]
        child = subprocess.run(command, input=pickle.dumps(work), capture_output=True, check=True)
        result: T = pickle.loads(child.stdout)
        return result

    return in_background(run)


class Latest(Generic[T]):
    """Works on one question at a time, and drops an answer whose question has changed."""

    _question: tuple[object, ...] = ()
    _job: Future[T] | None = None

    def answer(self, canvas: Canvas, work: Callable[..., T], *question: object) -> Future[T] | None:
        """The finished work, or None and a later frame."""
        if self._job and canvas.awaits(self._job):
            return None
        if not self._job or question != self._question:
            self._question, self._job = question, in_background(partial(work, *question))
            wait([self._job], _MOMENT)
        return None if canvas.awaits(self._job) else self._job
