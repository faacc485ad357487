"""Loads a game_logic.py by its path and calls it, so that a broken one harms nothing."""

import ast
import hashlib
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.logic.base import Logic, LogicFault
from minesweeper.engine.logic.direct import DirectLogic
from minesweeper.engine.paths import SHIPPED_LOGIC

__all__ = ["Logic", "LogicFault", "default_logic", "is_model_answer", "load_logic"]

MAX_SOURCE_BYTES = 1_000_000
# SHA-256 of the model answer. A test keeps it in step with the file.
MODEL_ANSWER = "4f38beef16f0006b06bf2b1319c1431631c2df5d9f33706ab92b22010b81ddd6"


def load_logic(path: Path) -> Logic:
    """The six functions in `path`. Faults in the file surface as `LogicFault` when it is called."""
    path = path.resolve()
    source = _read(path)
    if _digest(source) == MODEL_ANSWER or _is_being_debugged(source):
        return DirectLogic(path, source)
    from minesweeper.engine.logic.guarded import GuardedLogic  # most players never need it

    return GuardedLogic(path, source)


@cache
def default_logic() -> Logic:
    return load_logic(SHIPPED_LOGIC)


def is_model_answer(logic: Logic) -> bool:
    """Whether this is the shipped solution, unchanged, and so needs no checking."""
    return _digest(logic.source) == MODEL_ANSWER


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(source) > MAX_SOURCE_BYTES:
        raise InputError(f"{path} is larger than {MAX_SOURCE_BYTES:,} bytes")
    return source


def _digest(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


def _is_being_debugged(source: bytes) -> bool:
    """A breakpoint needs the debugger's own process, and no time limit."""
    if any(name in sys.modules for name in ("pydevd", "debugpy")):
        return True
    if type(getattr(sys.gettrace(), "__self__", None)).__name__.endswith(("Pdb", "Idb", "Tracer")):
        return True  # pdb, IDLE, Thonny
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        calls = (node.func for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        names = (getattr(func, "id", None) or getattr(func, "attr", None) for func in calls)
        return any(name in ("breakpoint", "set_trace") for name in names)
    return False
