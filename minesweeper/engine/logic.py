"""Calls a game_logic.py for the game, and says what went wrong in it."""

import ast
import hashlib
import io
import json
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from minesweeper.engine.contract import (
    FUNCTIONS,
    GAME_STEPS,
    MAX_SOURCE_BYTES,
    MOVE_SECONDS,
    PART_OF,
)
from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.paths import SHIPPED_LOGIC, read_at_most, read_packaged
from minesweeper.engine.runner.pieces import REFUSALS, called, decoded, is_placeholder, pieces_of
from minesweeper.engine.runner.program import Error, Program

if TYPE_CHECKING:
    from minesweeper.engine.runner.child import Child

# Written by scripts/model_answer.py. If it is out of date, game_logic.py is treated as a student's.
DIGEST_FILE = Path(__file__).with_name("model_answer.json")
CAUSES = {
    "missing": "there is no function with this name",
    "endless": "it is still running after millions of steps: is there an endless loop?",
    "timeout": f"still running after {MOVE_SECONDS:.0f} seconds: is there an endless loop?",
    "died": "it stopped Python itself, with os._exit() or by running out of memory",
    "SystemExit": "it calls exit(), which would close the game",
    "AskedForInput": "it calls input(), but nobody types into the game's logic",
    "RecursionError": "RecursionError: the recursion never reaches its base case",
    "NotImplementedError": "it is not written yet",
}


class LogicFault(MinesweeperError):
    """game_logic.py crashed, hung or gave an answer that no board could use."""

    def __init__(
        self, file: str, function: str | None, line: int | None, cause: str, file_problem: str = ""
    ) -> None:
        super().__init__(file, function, line, cause, file_problem)
        self.file = file
        self.function = function  # None for code outside the six functions
        self.part = PART_OF.get(function or "")
        self.line = line
        self.cause = cause
        self.file_problem = file_problem  # if it raised an OSError: what that said, in plain words

    @property
    def place(self) -> str:
        part = f", Part {self.part} ({self.function})" if self.part else ""
        line = f", line {self.line}" if self.line else ""
        return f"{self.file}{part}{line}"

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Answer(NamedTuple):
    value: Any
    argument: Any  # the first, as the call left it: Part 2 may answer in place
    warnings: str = ""  # what a call on the score file wrote to stderr


class Logic:
    """Runs in this process. It turns exceptions into faults, but cannot end an endless loop."""

    def __init__(self, path: Path, source: bytes) -> None:
        self.path = path
        self.source = source

    def __deepcopy__(self, memo: object) -> "Logic":
        return self  # copies of a game share their rules

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.source)  # a module or a process cannot be pickled

    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Answer:
        """Run one of the six functions, or raise `LogicFault`.

        Calls on the score file name the `folder` to run in. Calls that make up one move share
        a time limit, which counts from the `time.monotonic()` at which the move `started`.
        """
        target = vars(self._program.module).get(function)
        if not callable(target):
            raise self._fault_for(function, {"kind": "missing"})

        def attempt() -> Answer:
            value = target(*arguments)
            value = list(value) if isinstance(value, Iterator) else value
            return Answer(value, arguments[0] if arguments else None)

        def attempt_in_folder() -> Answer:
            with chdir(folder or "."), redirect_stderr(io.StringIO()) as warnings:
                return attempt()._replace(warnings=warnings.getvalue())

        answer, error = self._program.run(attempt_in_folder if folder else attempt, ())
        if error:
            raise self._fault_for(function, error)
        return Answer(*answer)

    @cached_property
    def unwritten(self) -> frozenset[int]:
        """The parts that the file never names, or that are still only a placeholder."""
        try:
            statements = ast.parse(decoded(self.source)).body
        except REFUSALS:
            return frozenset()  # a call will say what is wrong
        defined = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
        return frozenset(
            part
            for part, name in FUNCTIONS.items()
            if (name in defined and is_placeholder(defined[name]))
            or (name.encode() not in self.source and b"import *" not in self.source)
        )

    def close(self) -> None:
        """Let go of whatever runs the file. A later call starts it again."""

    def fault(
        self, function: str, cause: str, line: int | None = None, file_problem: str = ""
    ) -> LogicFault:
        """A fault in `function`: at its `def`, unless a better line is known."""
        if line is None:
            definition = rb"\s*def\s+%b\b" % function.encode()
            lines = enumerate(self.source.splitlines(), 1)
            line = max((n for n, text in lines if re.match(definition, text)), default=None)
        return LogicFault(self.path.name, function, line, cause, file_problem)

    def function_at(self, line: int | None) -> str | None:
        """Which of the six functions holds this line, judged from text that may not parse."""
        pieces = pieces_of(decoded(self.source), str(self.path), counted=False)
        text = next((piece.text for piece in pieces if line in piece.lines), "")
        defined = re.match(r"(?:@.*\n)*\s*def\s+(\w+)", text)
        return defined[1] if defined and defined[1] in PART_OF else None

    def _fault_for(self, function: str | None, error: Error) -> LogicFault:
        """With no `function`, the error came while the file was loading."""
        kind, line = error["kind"].replace("syntax", "SyntaxError"), error.get("line")
        cause = CAUSES.get(kind) or f"{kind}: {error.get('message', '')}".removesuffix(": ")
        if function is None:
            return LogicFault(self.path.name, self.function_at(line), line, cause)
        return self.fault(function, cause, line, error.get("file_problem", ""))

    def _require_loaded(self, problems: list[Error]) -> None:
        for problem in problems:
            if problem["kind"] != "test code":
                raise self._fault_for(None, problem)

    @cached_property
    def _program(self) -> Program:
        file = str(self.path)
        program = Program(file, pieces_of(decoded(self.source), file, counted=False))
        self._require_loaded(program.load())
        return program


class GuardedLogic(Logic):
    """Runs in a child process, which only a student's file needs: hence the late imports."""

    def __init__(self, path: Path, source: bytes) -> None:
        super().__init__(path, source)
        self._lock = threading.Lock()
        self._child: Child | None = None
        self._ready = 0.0

    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Answer:
        with self._lock:
            # After a fork, the child on hand belongs to the other process.
            if not (self._child and self._child.close.alive and self._child.parent == os.getpid()):
                self._start()
            # However long Python took to start, that is not the file's doing.
            spent = time.monotonic() - max(started, self._ready) if started else 0
            request = {"arguments": arguments, "steps": GAME_STEPS, "folder": str(folder or "")}
            reply = self._ask(function, "call", spent, function=function, **request)
        if error := reply.get("error"):
            raise self._fault_for(function, error)
        return Answer(_usable(reply["value"]), _usable(reply["argument"]), reply["warnings"])

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _start(self) -> None:
        from minesweeper.engine.runner.child import GAME, Child, Ended

        try:
            self._child = Child(GAME, folder=self.path.parent)
        except (OSError, Ended) as error:
            cause = f"it could not be started, through no fault of its own: {error}"
            raise LogicFault(self.path.name, None, None, cause) from error
        self._ready = time.monotonic()
        reply = self._ask(None, "load", 0, source=decoded(self.source), file=str(self.path))
        try:
            self._require_loaded(reply["problems"])
        except LogicFault:
            self.close()
            raise

    def _ask(self, running: str | None, method: str, spent: float, **request: Any) -> Any:
        from minesweeper.engine.runner.child import Ended

        assert self._child
        try:
            reply = self._child.ask(method, MOVE_SECONDS - spent, **request)
        except Ended as end:
            line = next((line for line, _ in end.frames_in(self.path.name)), None)
            kind = "timeout" if end.timed_out else "died"
            raise self._fault_for(running, {"kind": kind, "line": line}) from None
        warnings = "" if request.get("folder") else reply.get("warnings", "")
        with suppress(OSError, AttributeError):  # there may be no console
            sys.stderr.write(reply.get("printed", "") + warnings)
        return reply


def _usable(value: Any) -> Any:
    """A worker's form of a value, as a list or as words that a fault can quote."""
    if not isinstance(value, dict):
        return value
    if value["kind"] == "dict" or "items" not in value:
        return f"<a {value['kind']}>"
    return [_usable(item) if type(item) is dict else item for item in value["items"]]


def load_logic(path: Path) -> Logic:
    """The six functions in `path`. Faults in the file surface as `LogicFault` when it is called."""
    path = path.resolve()
    too_long = f"{path} is larger than {MAX_SOURCE_BYTES:,} bytes"
    source = read_at_most(path, MAX_SOURCE_BYTES, too_long)
    if digest(source) == _model_digest() or _is_being_debugged(source):
        return Logic(path, source)
    return GuardedLogic(path, source)


@cache
def default_logic() -> Logic:
    return load_logic(SHIPPED_LOGIC)


def is_model_answer(logic: Logic) -> bool:
    """Whether this is the shipped solution, unchanged, and so needs no checking."""
    return digest(logic.source) == _model_digest()


def _model_digest() -> object:
    return json.loads(read_packaged(DIGEST_FILE))


def digest(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


def _is_being_debugged(source: bytes) -> bool:
    """A breakpoint needs the debugger's own process, and no time limit."""
    if any(name in sys.modules for name in ("pydevd", "debugpy")):
        return True
    if type(getattr(sys.gettrace(), "__self__", None)).__name__.endswith(("Pdb", "Idb", "Tracer")):
        return True  # pdb, IDLE, Thonny
    with suppress(*REFUSALS):
        calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        return any(called(call) in ("breakpoint", "set_trace") for call in calls)
    return False
