"""A worker in a process of its own, where a hang or a hard crash stops nothing else.

Steps end a loop. The clock here is the last resort, for one operation that never ends.
"""

import json
import os
import re
import subprocess
import sys
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from minesweeper.engine.runner.worker import Reply, request_for

GAME = "minesweeper.engine.runner.worker:serve_game"
MAX_REPLY_BYTES = 50_000_000
# Neither the working folder nor ours stays on the path: a random.py there is not the library's.
START = """
import sys
_, packages, module, function, *arguments = sys.argv
sys.path[:] = filter(None, sys.path)
import importlib, signal, typing
sys.path.insert(0, packages)
import minesweeper
del sys.path[0]
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
getattr(importlib.import_module(module), function)(*arguments)
"""


class Ended(Exception):
    """The child gave no reply. `dump` may list the frames that it was in, innermost first."""

    def __init__(self, status: int, dump: str) -> None:
        self.status, self.dump = status, dump
        self.timed_out = dump.startswith("Timeout")

    def frames_in(self, file: str) -> list[tuple[int, str]]:
        name = re.escape(file.encode("ascii", "backslashreplace").decode())
        found = re.findall(rf'{name}", line (\d+) in (\S+)', self.dump)
        return [(int(line), function) for line, function in found]


class Child:
    def __init__(self, start: str, *arguments: str, folder: Path, **variables: str) -> None:
        """`start` is a "module:function" that ends in `serve`. Raises OSError or `Ended`."""
        self.parent = os.getpid()
        packages = str(Path(__file__).resolve().parents[3])
        entry = [packages, *start.split(":"), *arguments]
        self._process = subprocess.Popen(
            [sys.executable, "-X", "utf8", "-c", START, *entry],  # open() is UTF-8 on every system
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=os.environ | variables,
        )
        self.close = weakref.finalize(self, _stop, self._process, self.parent)
        self._reply()

    def ask(self, method: str, seconds: float, **arguments: Any) -> Reply:
        assert self._process.stdin
        try:
            with suppress(OSError):  # it has ended, as its reply will show
                self._process.stdin.write(f"{seconds} {request_for(method, arguments)}\n".encode())
                self._process.stdin.flush()
            return self._reply()
        except BaseException:  # after Ctrl+C, the unread reply must not answer the next request
            self.close()
            raise

    def _reply(self) -> Reply:
        assert self._process.stdin and self._process.stdout
        line = self._process.stdout.readline(MAX_REPLY_BYTES)
        if line.startswith(b"{") and line.endswith(b"\n"):
            reply: Reply = json.loads(line)
            return reply
        if len(line) == MAX_REPLY_BYTES:
            self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        dump = (line + self._process.stdout.read()).decode("utf-8", "replace")
        raise Ended(self._process.wait(), dump)


def _stop(process: "subprocess.Popen[bytes]", parent: int) -> None:
    if parent == os.getpid():  # else this is a fork, and the child belongs to the other process
        with suppress(OSError), process:  # leaving the block closes the pipes and waits
            process.kill()
