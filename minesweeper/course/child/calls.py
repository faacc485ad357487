"""Turns a case into arguments, and what came back into plain data."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from minesweeper.engine.contract import BOMB, CELLS

MAX_ITEMS = 5_000
MAX_TEXT = 200
ORDINARY = {*range(CELLS), BOMB}
KINDS = (list, tuple, set, frozenset, dict)
_VALUES: dict[str, int | str] = {BOMB: BOMB, **{str(count): count for count in range(9)}}


def grid_from(text: str) -> list[int | str]:
    """A grid is stored as one character for each cell."""
    return list(map(_VALUES.__getitem__, text))


def arguments(part: int, given: dict[str, Any]) -> list[Any]:
    match part:
        case 1:
            return [set(), given["number"], list(range(CELLS))]
        case 2:
            bombs = set(given["bombs"])
            return [[BOMB if cell in bombs else 0 for cell in range(CELLS)], bombs]
        case 3:
            return [grid_from(given["grid"]), given["start"]]
        case 4:
            return [[c == "1" for c in given["pressed"]], set(given["bombs"])]
        case 5:
            name, date, seconds, is_win = given["game"]
            return [name, datetime.date.fromisoformat(date), seconds, is_win]
    return []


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
    if not (set(map(type, items)) <= {int, str} and ORDINARY.issuperset(items)):
        items = [plain(item, depth - 1) for item in items]
    return {"kind": "iterator" if isinstance(value, Iterator) else kind, "items": items}
