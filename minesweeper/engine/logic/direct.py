"""Runs a game_logic.py in this process."""

import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from minesweeper.engine.logic.base import Logic, LogicFault, Reply


class DirectLogic(Logic):
    """Turns exceptions into faults, but has no defence against an endless loop."""

    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Reply:
        target = getattr(self._module, function, None)
        if not callable(target):
            raise self.fault(function, "there is no function with this name")
        try:
            if folder is None:
                return Reply(_collected(target(*arguments)), arguments)
            with chdir(folder), redirect_stderr(io.StringIO()) as warnings:
                return Reply(_collected(target(*arguments)), arguments, warnings.getvalue())
        except (Exception, SystemExit) as error:
            raise self.fault(function, _describe(error), self._line_of(error)) from error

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
