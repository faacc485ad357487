"""Loads and calls a file on request. Requests and replies are JSON, so no print passes for one.

A worker says what the code did. It is never told what the code should have done.
"""

import builtins
import datetime
import faulthandler
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from os import _exit  # the real one: the checks replace it for the student's code
from pathlib import Path
from typing import Any

from minesweeper.engine.contract import BOMB, CELLS, MAX_PRINTED, RECURSION_LIMIT
from minesweeper.engine.runner.pieces import Piece, pieces_of
from minesweeper.engine.runner.program import Program

MAX_ITEMS = 5_000
MAX_TEXT = 200
LOADING_STEPS = 1_000_000  # for each top-level statement
BYTES_PER_STEP = 100  # printing takes steps, or a loop that prints a growing list would crawl
ORDINARY = {*range(CELLS), BOMB}
KINDS = (list, tuple, set, frozenset, dict)
Reply = dict[str, Any]


class AskedForInput(BaseException):
    """Not an Exception, so that a loop that asks again after bad input lets it through."""


class Printout(io.RawIOBase):
    """Stands in for the console, and keeps the start of what is printed."""

    def __init__(self, worker: "Worker") -> None:
        self._worker, self._kept = worker, b""

    def stream(self) -> io.TextIOWrapper:
        console: Any = self
        self._stream = io.TextIOWrapper(console, "utf-8", "backslashreplace", newline="\n")
        return self._stream

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later calls print here too."""

    def write(self, data: Any) -> int:
        if len(self._kept) <= self._worker.most_printed:
            self._kept += data
        self._worker.program.spend(len(data) // BYTES_PER_STEP)
        return len(data)

    def take(self) -> str:
        try:  # noqa: SIM105 (`suppress` would take longer than all the rest)
            self._stream.flush()
        except ValueError:  # the file has detached it
            pass
        if not self._kept:
            return ""
        kept, self._kept, most = self._kept, b"", self._worker.most_printed
        text = kept[:most].decode("utf-8", "ignore")
        return f"{text}..." if len(kept) > most else text


class Worker:
    most_printed = MAX_PRINTED

    def __init__(self) -> None:
        self.program = Program("", [])
        self._stdout, self._stderr = Printout(self), Printout(self)
        sys.stdout, sys.stderr = self._stdout.stream(), self._stderr.stream()
        sys.dont_write_bytecode = True
        sys.setrecursionlimit(RECURSION_LIMIT)
        builtins.input = _no_input

    def answer(self, request: str) -> str:
        method, arguments = json.loads(request, object_hook=_revived)
        return json.dumps(getattr(self, method)(**arguments))

    def load(self, source: str, file: str) -> Reply:
        sys.path.append(str(Path(file).parent))  # for modules of its own
        return self._load(file, pieces_of(source, file), LOADING_STEPS)

    def call(
        self,
        function: str,
        arguments: list[Any],
        steps: int,
        folder: str = "",
        needs_argument: Callable[[Any], bool] = lambda value: True,
    ) -> Reply:
        """The reply has an "error", or the "value" and the first "argument" as it was left."""
        target = vars(self.program.module).get(function)
        if not callable(target):
            return {"error": {"kind": "missing"}}

        def attempt() -> Reply:
            if folder:
                os.chdir(folder)
            value = plain(target(*arguments))  # a generator does its work only now
            is_wanted = arguments and needs_argument(value)
            return {"value": value, "argument": plain(arguments[0]) if is_wanted else None}

        self.program.steps_used = 0
        reply, error = self.program.run(attempt, (), steps)
        return (reply or {"error": error}) | {
            "printed": self._stdout.take(),
            "warnings": self._stderr.take(),
            "steps": self.program.steps_used,
        }

    def _load(self, file: str, pieces: list[Piece], steps: int) -> Reply:
        sys.stdout, sys.stderr = self._stdout.stream(), self._stderr.stream()
        self.program, printed = Program(file, pieces), []
        sys.modules["game_logic"] = self.program.module

        def take() -> str:
            printed.append(self._stdout.take())
            return printed[-1]

        problems = self.program.load(steps, take)
        said = ("".join(printed) + self._stderr.take())[: self.most_printed]
        return {"problems": problems, "printed": said, "steps": self.program.steps_used}


def _no_input(prompt: object = "") -> str:
    raise AskedForInput


def request_for(method: str, arguments: dict[str, Any]) -> str:
    return json.dumps([method, arguments], default=_tagged)


def _tagged(value: set[int] | datetime.date) -> dict[str, Any]:
    return {"<set>": sorted(value)} if isinstance(value, set) else {"<date>": value.isoformat()}


def _revived(tagged: dict[str, Any]) -> Any:
    if "<date>" in tagged:
        return datetime.date.fromisoformat(tagged["<date>"])
    return set(tagged["<set>"]) if "<set>" in tagged else tagged


def plain(value: Any, depth: int = 2) -> Any:
    """A number, text or None as itself; anything else as its kind and, if it has them, items."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if value is None or isinstance(value, bool | float):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else {"kind": "huge number"}
    if isinstance(value, str):
        return value[:MAX_TEXT]
    kind = next((kind for kind in KINDS if isinstance(value, kind)), type(value)).__name__
    if not depth or not isinstance(value, Iterable):
        return {"kind": kind}
    items = list(islice(value, MAX_ITEMS if depth == 2 else 20))
    if not (set(map(type, items)) <= {int, bool, str} and ORDINARY.issuperset(items)):
        items = [plain(item, depth - 1) for item in items]
    return {"kind": "iterator" if isinstance(value, Iterator) else kind, "items": items}


def items_of(value: Any) -> list[Any] | None:
    """The items of a `plain` list, set or the like; None for anything else."""
    return value.get("items") if isinstance(value, dict) and value["kind"] != "dict" else None


def serve(answer: Callable[[str], str]) -> None:
    """The child's side: it answers until its pipe closes or a request's time is up."""
    # The pipes are moved out of the way of the file's own input() and print().
    # Not by open(): the checks close whatever that has opened.
    requests = io.BufferedReader(io.FileIO(os.dup(0)))
    replies = io.BufferedWriter(io.FileIO(os.dup(1), "w"))
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    reply = "{}"
    try:
        while True:
            replies.write(f"{reply}\n".encode())
            replies.flush()
            seconds, request = requests.readline().decode().split(" ", 1)
            # This timer needs no GIL and no signal, and raises nothing that could be swallowed.
            faulthandler.dump_traceback_later(max(float(seconds), 0.001), exit=True, file=replies)
            reply = answer(request)
            faulthandler.cancel_dump_traceback_later()
    finally:
        _exit(1)  # without waiting for threads or exit handlers that the file left


def serve_game() -> None:
    serve(Worker().answer)
