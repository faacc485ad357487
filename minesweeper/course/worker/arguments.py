"""Turns what a case gives into the arguments of a call."""

import datetime
from typing import Any

from minesweeper.engine.contract import BOMB, CELLS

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
