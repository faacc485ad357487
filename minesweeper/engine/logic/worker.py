"""The child's side of `GuardedLogic`: answers calls until its pipe closes or its time is up."""

import faulthandler
import io
import numbers
import os
import pickle
import signal
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from minesweeper.engine.logic.base import LogicFault, Reply
from minesweeper.engine.logic.direct import DirectLogic

MAX_PRINTED = 20_000  # characters a call: enough to debug with, too few to flood a console
MAX_ITEMS = 100_000
RECURSION_LIMIT = 4_000  # a correct Part 3 may visit each cell from all four sides


class _CappedOutput(io.TextIOBase):
    """Passes print() on to the game's console."""

    room = MAX_PRINTED

    def write(self, text: str) -> int:
        if self.room > 0:
            with suppress(OSError):
                os.write(2, text[: self.room].encode(errors="replace"))
            self.room -= len(text)
        return len(text)


def serve(dump_path: str) -> None:
    # Move the pipes out of the way of the file's own input() and print().
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.stdout = sys.stderr = output = _CappedOutput()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game to handle
    sys.setrecursionlimit(RECURSION_LIMIT)

    path, source = pickle.load(requests)
    sys.path.append(str(path.parent))
    logic = DirectLogic(path, source)
    answer: Reply | LogicFault | None = None
    with Path(dump_path).open("wb") as dump, suppress(EOFError, BrokenPipeError):
        faulthandler.enable(dump)
        while True:
            pickle.dump(answer, replies)
            replies.flush()
            function, arguments, folder, seconds = pickle.load(requests)
            output.room = MAX_PRINTED
            # This timer needs no GIL and raises nothing that a bare `except:` could swallow.
            faulthandler.dump_traceback_later(max(seconds, 0.001), exit=True, file=dump)
            try:
                reply = logic.call(function, *arguments, folder=folder)
                after = tuple(_plain(argument) for argument in reply.arguments)
                answer = Reply(_plain(reply.value), after, reply.warnings[:MAX_PRINTED])
            except LogicFault as fault:
                answer = fault
            except BaseException as error:
                answer = logic.fault(function, f"it raised {type(error).__name__}")
            faulthandler.cancel_dump_traceback_later()


def _plain(value: Any, depth: int = 2) -> object:
    """`value` in built-in types, since the parent has none of the file's own classes."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, str):
        return "".join(value)
    if hasattr(value, "tolist"):  # a NumPy value
        return _plain(value.tolist(), depth)
    is_flat = isinstance(value, Collection) and not isinstance(value, Mapping)
    if is_flat and depth and len(value) <= MAX_ITEMS:
        return [item if type(item) is int else _plain(item, depth - 1) for item in value]
    return f"<a {type(value).__name__}>"
