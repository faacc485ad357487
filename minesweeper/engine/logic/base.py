"""What every way of running a game_logic.py has in common."""

import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

from minesweeper.engine.errors import MinesweeperError

PARTS = {
    "define_bomb_positions": 1,
    "number_values": 2,
    "find_blanks": 3,
    "check_win_condition": 4,
    "write_score": 5,
    "get_top_five_scores": 6,
}


class LogicFault(MinesweeperError):
    """game_logic.py crashed, hung or gave an answer that no board could use."""

    def __init__(self, file: str, function: str | None, line: int | None, cause: str) -> None:
        super().__init__(file, function, line, cause)
        self.file = file
        self.function = function  # None for code outside the six functions
        self.part = PARTS.get(function or "")
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        part = f", Part {self.part} ({self.function})" if self.part else ""
        line = f", line {self.line}" if self.line else ""
        return f"{self.file}{part}{line}: {self.cause}"


class Reply(NamedTuple):
    value: Any
    arguments: tuple[Any, ...]  # as the call left them: Part 2 may answer in place
    warnings: str = ""  # what a call on the score file wrote to stderr


class Logic(ABC):
    def __init__(self, path: Path, source: bytes) -> None:
        self.path = path
        self.source = source

    def __deepcopy__(self, memo: object) -> "Logic":
        return self  # copies of a game share their rules

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.source)  # a module or a process cannot be pickled

    @abstractmethod
    def call(
        self, function: str, *arguments: Any, folder: Path | None = None, started: float = 0
    ) -> Reply:
        """Run one of the six functions, or raise `LogicFault`.

        Calls on the score file name the `folder` to run in. Calls that make up one move share
        a time limit, which counts from the `time.monotonic()` at which the move `started`.
        """

    def close(self) -> None:  # noqa: B027 (only some kinds hold anything)
        """Let go of whatever runs the file. A later call starts it again."""

    def fault(self, function: str, cause: str, line: int | None = None) -> LogicFault:
        """A fault in `function`: at its `def`, unless a better line is known."""
        if line is None:
            definition = rb"\s*def\s+%b\b" % function.encode()
            lines = enumerate(self.source.splitlines(), 1)
            line = max((n for n, text in lines if re.match(definition, text)), default=None)
        return LogicFault(self.path.name, function, line, cause)

    def function_at(self, line: int | None) -> str | None:
        """Which of the six functions holds this line, judged from text that may not parse."""
        for text in reversed(self.source.splitlines()[: line or 0]):
            if statement := re.match(rb"(?:def\s+)?(\w+)", text):
                name = statement[1].decode()
                return name if name in PARTS else None
        return None
