"""Runs a game_logic.py in a child process, where a hang or a hard crash stops only the child."""

import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from minesweeper.engine.logic.base import Logic, LogicFault, Reply

MOVE_SECONDS = 2.2  # leaves time to start the child and show the fault within 3 s
_PACKAGE_PARENT = Path(__file__).resolve().parents[3]
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]);"
    "from minesweeper.engine.logic.worker import serve; serve(sys.argv[2])"
)


class GuardedLogic(Logic):
    def __init__(self, path: Path, source: bytes) -> None:
        super().__init__(path, source)
        self._lock = threading.Lock()
        self._child: _Child | None = None

    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Reply:
        with self._lock:
            # After a fork, the child on hand belongs to the other process.
            if self._child is None or self._child.parent != os.getpid():
                self._child = _Child(self.path, self.source)
            spent = time.monotonic() - started if started else 0
            try:
                answer = self._child.ask((function, arguments, folder, MOVE_SECONDS - spent))
            except (EOFError, OSError, pickle.UnpicklingError):
                fault = self._post_mortem(function, self._child.last_words())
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

    def _post_mortem(self, function: str, dump: str) -> LogicFault:
        """Read faulthandler's dump, which lists the innermost frame first."""
        if dump.startswith("Timeout"):
            cause = f"still running after {MOVE_SECONDS:.0f} seconds: is there an endless loop?"
        else:
            cause = "it stopped Python itself, with os._exit() or by running out of memory"
        file = re.escape(self.path.name.encode("ascii", "backslashreplace").decode())
        frames = re.findall(rf'{file}", line (\d+) in (\S+)', dump)
        line = int(frames[0][0]) if frames else None
        if frames and frames[-1][1] == "<module>":
            return LogicFault(self.path.name, self.function_at(line), line, cause)
        return self.fault(function, cause, line)


class _Child:
    def __init__(self, path: Path, source: bytes) -> None:
        self.parent = os.getpid()
        handle, name = tempfile.mkstemp(prefix="minesweeper-logic-")
        os.close(handle)
        self._dump = Path(name)
        process = subprocess.Popen(
            # -P: a random.py in the working directory must not stand in for the library's.
            [sys.executable, "-B", "-P", "-c", _START, str(_PACKAGE_PARENT), name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=path.parent,
        )
        assert process.stdin and process.stdout
        self._requests: IO[bytes] = process.stdin
        self._replies: IO[bytes] = process.stdout
        self.stop = weakref.finalize(self, _stop, process, self._dump, self.parent)
        self.ask((path, source))

    def ask(self, request: object) -> object:
        pickle.dump(request, self._requests)
        self._requests.flush()
        return pickle.load(self._replies)

    def last_words(self) -> str:
        return self._dump.read_text(encoding="ascii", errors="replace")


def _stop(process: "subprocess.Popen[bytes]", dump: Path, parent: int) -> None:
    if parent == os.getpid():
        with suppress(OSError), process:  # leaving the block closes the pipes and waits
            process.kill()
        with suppress(OSError):
            dump.unlink()
