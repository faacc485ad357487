"""Runs a game_logic.py in a child process, where a hang or a hard crash stops only the child."""

import faulthandler
import io
import numbers
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from minesweeper.engine.contract import MAX_PRINTED, MOVE_SECONDS, RECURSION_LIMIT
from minesweeper.engine.logic.direct import Logic, LogicFault, Reply

MAX_ITEMS = 100_000
_PACKAGE_PARENT = Path(__file__).resolve().parents[3]
_START = (
    "import sys, typing; sys.path.insert(0, sys.argv[1]); import minesweeper; del sys.path[0];"
    "from minesweeper.engine.logic.guarded import serve; serve(sys.argv[2])"
)


class GuardedLogic(Logic):
    def __init__(self, path: Path, source: bytes) -> None:
        super().__init__(path, source)
        self._lock = threading.Lock()
        self._child: _LogicProcess | None = None

    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Reply:
        with self._lock:
            # After a fork, the child on hand belongs to the other process.
            if self._child is None or self._child.parent != os.getpid():
                self._child = self._start()
            # However long Python took to start, that is not the file's doing.
            began = max(started, self._child.ready) if started else time.monotonic()
            spent = time.monotonic() - began
            try:
                answer = self._child.ask((function, arguments, folder, MOVE_SECONDS - spent))
            except (EOFError, OSError, pickle.UnpicklingError):
                fault = self._fault_from_dump(function, self._child.read_dump(), began)
                self.close()
                raise fault from None
            except BaseException:  # Ctrl+C: the unread reply must not answer the next call
                self.close()
                raise
        if isinstance(answer, LogicFault):
            raise answer
        assert isinstance(answer, Reply)
        return answer

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._child = None

    def _start(self) -> "_LogicProcess":
        try:
            return _LogicProcess(self.path, self.source)
        except (OSError, EOFError) as error:  # such as a full temporary folder
            cause = f"it could not be started, through no fault of its own: {error}"
            raise LogicFault(self.path.name, None, None, cause) from error

    def _fault_from_dump(self, function: str, dump: str, began: float) -> LogicFault:
        """Read faulthandler's dump, which lists the innermost frame first."""
        # A full disk leaves the dump empty.
        if dump.startswith("Timeout") or (not dump and time.monotonic() - began >= MOVE_SECONDS):
            cause = f"still running after {MOVE_SECONDS:.0f} seconds: is there an endless loop?"
        else:
            cause = "it stopped Python itself, with os._exit() or by running out of memory"
        file = re.escape(self.path.name.encode("ascii", "backslashreplace").decode())
        frames = re.findall(rf'{file}", line (\d+) in (\S+)', dump)
        line = int(frames[0][0]) if frames else None
        if frames and frames[-1][1] == "<module>":
            return LogicFault(self.path.name, self.function_at(line), line, cause)
        return self.fault(function, cause, line)


class _LogicProcess:
    def __init__(self, path: Path, source: bytes) -> None:
        self.parent = os.getpid()
        handle, name = tempfile.mkstemp(prefix="minesweeper-logic-")
        os.close(handle)
        self._dump = Path(name)
        process = subprocess.Popen(
            # -P: a random.py in the working directory must not stand in for the library's.
            # -X utf8: open() reads and writes UTF-8 on every system, as it does in the checks.
            [sys.executable, "-B", "-P", "-X", "utf8", "-c", _START, str(_PACKAGE_PARENT), name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=path.parent,
        )
        assert process.stdin and process.stdout
        self._requests: IO[bytes] = process.stdin
        self._replies: IO[bytes] = process.stdout
        self.stop = weakref.finalize(self, _stop, process, self._dump, self.parent)
        self.ask((path, source))
        self.ready = time.monotonic()

    def ask(self, request: object) -> object:
        pickle.dump(request, self._requests)
        self._requests.flush()
        return pickle.load(self._replies)

    def read_dump(self) -> str:
        return self._dump.read_text(encoding="ascii", errors="replace")


def _stop(process: "subprocess.Popen[bytes]", dump: Path, parent: int) -> None:
    if parent == os.getpid():
        with suppress(OSError), process:  # leaving the block closes the pipes and waits
            process.kill()
        with suppress(OSError):
            dump.unlink()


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
    """The child's side: answers calls until its pipe closes or its time is up."""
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
    logic = Logic(path, source)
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
