"""Loads the pieces of a file and calls into them, within a number of steps."""

import ast
import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, islice, repeat
from operator import length_hint
from types import FrameType, ModuleType
from typing import Any

from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.runner.pieces import STEP, Piece, walk

MAX_MESSAGE = 200
MAX_LIST = 5_000  # items, where a board has 256
FIRST_LOOK = 6_000  # steps before the lists are looked at, and twice as many each time after
# Its "kind" is an exception's name, "syntax" or "endless". It may have a "message" and a "line".
Error = dict[str, Any]


class OutOfSteps(BaseException):
    """A bare `except:` does not help against it: every further step raises it again."""


class Program:
    def __init__(self, file: str, pieces: list[Piece]) -> None:
        self.file, self.pieces = file, pieces
        self.module = ModuleType("dropped_in_game_logic")
        self.module.__file__ = os.path.abspath(file)  # noqa: PTH100 (Path is slow, and this is hot)
        self.steps_used = 0
        self._steps_left = repeat(True, 0)
        self._stopped_on: list[int] | None = None

    def load(self, steps: int = 0, printed: Callable[[], str] = str) -> list[Error]:
        """Run each piece, carrying on past any that fails. Returns what went wrong, by line."""
        sys.modules[self.module.__name__] = self.module  # dataclasses look their module up by name
        names, problems = vars(self.module), []
        for piece in self.pieces:
            functions = {name: names[name] for name in FUNCTIONS.values() if name in names}
            error: Error | None = {"kind": "syntax", "message": piece.error}
            if piece.code:
                _, error = self.run(exec, (piece.code, names), steps)
            if printed() or piece.is_test:
                error = error or {"kind": "test code"}
            if error:
                line = piece.error_line or piece.line
                problems.append(error | {"line": line, "names": sorted(piece.binds)})
            for name, function in functions.items():  # as after `find_blanks = find_blanks(...)`
                if name in names and not callable(names[name]):
                    names[name] = function
        return problems

    def run(
        self, function: Callable[..., Any], arguments: Iterable[Any], steps: int = 0
    ) -> tuple[Any, Error | None]:
        """No `steps` is for pieces that count none, in a process where Ctrl+C is meant for us."""
        self._steps_left, self._stopped_on = repeat(True, steps), None
        later = map(self._next_stretch, range((steps // FIRST_LOOK).bit_length()))
        stretches = islice(self._steps_left, FIRST_LOOK), chain.from_iterable(later)
        counter = chain(*stretches, self._steps_left, iter(self._refuse, None))
        vars(self.module)[STEP] = counter.__next__
        value, error = None, None
        try:
            value = function(*arguments)
        except BaseException as raised:
            if isinstance(raised, KeyboardInterrupt) and not steps:
                raise
            error = self._described(raised)
        self.steps_used += steps - length_hint(self._steps_left)
        if self._stopped_on is not None:
            return None, {"kind": "endless", "line": self._loop_around(self._stopped_on)}
        return value, error

    def spend(self, steps: int | None = None) -> None:
        """Take this many from the call that is running, or all that it has left."""
        deque(islice(self._steps_left, steps), maxlen=0)

    def _next_stretch(self, number: int) -> Iterable[bool]:
        """A loop that searches or copies an ever longer list would take hours over its steps."""
        variables = sys._getframe(1).f_locals.values()
        if any(type(value) is list and len(value) > MAX_LIST for value in variables):
            self.spend()
        return islice(self._steps_left, FIRST_LOOK << (number + 1))

    def _refuse(self) -> bool:
        if self._stopped_on is None:
            self._stopped_on = []
            frame: FrameType | None = sys._getframe()
            while frame:
                if frame.f_code.co_filename == self.file:
                    self._stopped_on.append(frame.f_lineno)
                frame = frame.f_back
        raise OutOfSteps

    def _loop_around(self, stack: list[int]) -> int | None:
        """The outermost loop that was running, a while loop if there is one."""
        lines = dict.fromkeys(reversed(stack))
        running = (piece for piece in self.pieces if any(line in piece.lines for line in lines))
        nodes = [node for piece in running for top in piece.statements() for node in walk(top)]
        loops = (
            node.lineno
            for kind in (ast.While, ast.For)
            for line in lines
            for node in nodes
            if isinstance(node, kind) and node.lineno <= line <= (node.end_lineno or 0)
        )
        return next(loops, None)

    def _described(self, error: BaseException) -> Error:
        lines, step = [], error.__traceback__
        while step and not isinstance(error, MemoryError):
            if step.tb_frame.f_code.co_filename == self.file:
                lines.append(step.tb_lineno)
            step = step.tb_next
        error.__traceback__ = None  # frees the file's variables
        described: Error = {"kind": type(error).__name__}
        if isinstance(error, RecursionError):  # where the stack happened to run out says nothing
            lines = [line for line, _ in Counter(lines).most_common(1)]
        else:
            with suppress(Exception, OutOfSteps):
                described["message"] = str(error)[:MAX_MESSAGE]
        if isinstance(error, OSError):
            file = f": {error.filename!r}" if error.filename else ""
            problem = f"{error.strerror or error}{file}"[:MAX_MESSAGE]
            described["file_problem"] = problem or described["kind"]
        return described | {"line": lines[-1] if lines else None}
