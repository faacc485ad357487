"""Watches one call to see how it works: which lines run, and what calls itself.

Watching, unlike reading the source, ignores dead code and sees through any style of recursion.
"""

import random
import sys
import threading
from collections import Counter
from types import CodeType, FrameType
from typing import Any

from minesweeper.engine.contract import LOGIC_FILE

SAMPLE = random.Random.sample.__code__
COLLECTIONS = (list, tuple, set, frozenset, dict)


class Tracer:
    def __init__(self) -> None:
        self._lines: set[int] = set()
        self._samples: set[tuple[int, int]] = set()
        self._active = Counter[CodeType]()
        self._depth = Counter[CodeType]()
        self._calls = Counter[CodeType]()
        self._known_before: dict[CodeType, list[tuple[str, set[int]]]] = {}
        self._idle: set[CodeType] = set()

    def __enter__(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def __exit__(self, *error: object) -> None:
        sys.settrace(None)
        threading.settrace(None)

    def report(self, result: object) -> dict[str, Any]:
        """`late` names the kinds of collection that held the result before a recursion began."""
        answer = _cells(result)
        return {
            "lines": sorted(self._lines),
            "samples": sorted(self._samples),
            "recursion": {
                f"{code.co_name}:{code.co_firstlineno}": {
                    "depth": self._depth[code],
                    "calls": self._calls[code],
                    "late": [
                        kind for kind, cells in known if len(answer ^ cells) <= 1 < len(cells)
                    ],
                    "idle": code in self._idle,
                }
                for code, known in sorted(
                    self._known_before.items(), key=lambda item: self._calls[item[0]]
                )
            },
        }

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        if code is SAMPLE and frame.f_back and isinstance(frame.f_locals["k"], int):
            self._samples.add((frame.f_back.f_lineno, frame.f_locals["k"]))
        if code.co_filename != LOGIC_FILE:
            return None
        self._active[code] += 1
        if self._active[code] > 1:
            self._calls[code] += 1
            self._depth[code] = max(self._depth[code], self._active[code])
            if code not in self._known_before:
                self._known_before[code] = _collections_on_stack(frame)
                if _only_counts(frame):
                    self._idle.add(code)
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            self._lines.add(frame.f_lineno)
        elif event == "return":
            self._active[frame.f_code] -= 1
        return self._on_step


def _only_counts(frame: FrameType) -> bool:
    """Whether a function has nothing in its reach but whole numbers and itself."""
    numbers = {name for name, value in frame.f_locals.items() if type(value) is int}
    return {*frame.f_locals, *frame.f_code.co_names} <= {*numbers, frame.f_code.co_name}


def _collections_on_stack(frame: FrameType | None) -> list[tuple[str, set[int]]]:
    found = []
    while frame:
        if frame.f_code.co_filename == LOGIC_FILE:
            found += [(type(value).__name__, _cells(value)) for value in frame.f_locals.values()]
        frame = frame.f_back
    return found


def _cells(value: object) -> set[int]:
    return (
        {item for item in value if type(item) is int} if isinstance(value, COLLECTIONS) else set()
    )
