"""Calls a game_logic.py in this process, and says what went wrong in it."""

import ast
import io
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from minesweeper.engine.contract import FUNCTIONS, PART_OF
from minesweeper.engine.errors import MinesweeperError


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


class Reply(NamedTuple):
    value: Any
    arguments: tuple[Any, ...]  # as the call left them: Part 2 may answer in place
    warnings: str = ""  # what a call on the score file wrote to stderr


class Logic:
    """Turns exceptions into faults, but has no defence against an endless loop."""

    def __init__(self, path: Path, source: bytes) -> None:
        self.path = path
        self.source = source

    def __deepcopy__(self, memo: object) -> "Logic":
        return self  # copies of a game share their rules

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.source)  # a module or a process cannot be pickled

    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Reply:
        """Run one of the six functions, or raise `LogicFault`.

        Calls on the score file name the `folder` to run in. Calls that make up one move share
        a time limit, which counts from the `time.monotonic()` at which the move `started`.
        """
        target = getattr(self._module, function, None)
        if not callable(target):
            raise self.fault(function, "there is no function with this name")
        try:
            if folder is None:
                return Reply(_collected(target(*arguments)), arguments)
            with chdir(folder), redirect_stderr(io.StringIO()) as warnings:
                return Reply(_collected(target(*arguments)), arguments, warnings.getvalue())
        except (Exception, SystemExit) as error:
            problem = _file_problem(error) if isinstance(error, OSError) else ""
            raise self.fault(function, _describe(error), self._line_of(error), problem) from error

    @cached_property
    def unwritten(self) -> frozenset[int]:
        """The parts that the file never names, or that are still only a placeholder."""
        try:
            statements = ast.parse(self.source).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return frozenset()  # a call will say what is wrong
        bodies = {it.name: it.body for it in statements if isinstance(it, ast.FunctionDef)}
        return frozenset(
            part
            for part, name in FUNCTIONS.items()
            if (name in bodies and all(map(_is_placeholder, bodies[name])))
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
        for text in reversed(self.source.splitlines()[: line or 0]):
            if statement := re.match(rb"(?:def\s+)?(\w+)", text):
                name = statement[1].decode()
                return name if name in PART_OF else None
        return None

    @cached_property
    def _module(self) -> ModuleType:
        module = ModuleType("dropped_in_game_logic")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module  # dataclasses look their module up by name
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            line = self._line_of(error)
            function = self.function_at(line)
            raise LogicFault(self.path.name, function, line, _describe(error)) from error
        return module

    def _line_of(self, error: BaseException) -> int | None:
        """The deepest line of the file that the error passed through."""
        if isinstance(error, SyntaxError) and error.filename == str(self.path):
            return error.lineno
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(self.path)]
        return lines[-1] if lines else None


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
    return isinstance(statement, ast.Raise) and "NotImplemented" in ast.dump(statement)


def _collected(value: object) -> object:
    """A generator's code runs only when it is read, so read it while faults are being caught."""
    return list(value) if isinstance(value, Iterator) else value


def _describe(error: BaseException) -> str:
    match error:
        case SystemExit():
            return "it calls exit(), which would close the game"
        case EOFError():
            return "it calls input(), but nobody types into the game's logic"
        case RecursionError():
            return "RecursionError: the recursion never reaches its base case"
        case NotImplementedError():
            return "it is not written yet"
        case SyntaxError():
            return f"{type(error).__name__}: {error.msg}"
    return f"{type(error).__name__}: {error}"[:300].removesuffix(": ")


def _file_problem(error: OSError) -> str:
    file = f": {error.filename!r}" if error.filename else ""
    return f"{error.strerror or error}{file}"[:300] or type(error).__name__
