"""Loads a game_logic.py by its path and calls it, so that a broken one harms nothing."""

import ast
import hashlib
import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from minesweeper.engine.contract import MAX_SOURCE_BYTES
from minesweeper.engine.logic.direct import Logic, LogicFault
from minesweeper.engine.paths import SHIPPED_LOGIC, read_at_most

__all__ = ["Logic", "LogicFault", "default_logic", "is_model_answer", "load_logic"]

# Written by scripts/model_answer.py. If it is out of date, game_logic.py is treated as a student's.
DIGEST_FILE = Path(__file__).with_name("model_answer.json")


def load_logic(path: Path) -> Logic:
    """The six functions in `path`. Faults in the file surface as `LogicFault` when it is called."""
    path = path.resolve()
    too_long = f"{path} is larger than {MAX_SOURCE_BYTES:,} bytes"
    source = read_at_most(path, MAX_SOURCE_BYTES, too_long)
    if digest(source) == _model_digest() or _is_being_debugged(source):
        return Logic(path, source)
    from minesweeper.engine.logic.guarded import GuardedLogic  # most players never need it

    return GuardedLogic(path, source)


@cache
def default_logic() -> Logic:
    return load_logic(SHIPPED_LOGIC)


def is_model_answer(logic: Logic) -> bool:
    """Whether this is the shipped solution, unchanged, and so needs no checking."""
    return digest(logic.source) == _model_digest()


def _model_digest() -> object:
    return json.loads(DIGEST_FILE.read_bytes())


def digest(source: bytes) -> str:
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
