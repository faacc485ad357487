"""What the checker and its worker both know."""

import datetime
from typing import Any, NamedTuple

from minesweeper.engine.contract import BOMB, CELLS

LAST_ERRORS = ("endless", "MemoryError", "RecursionError", "missing")  # dear, or sure to repeat
_VALUES: dict[str, int | str] = {BOMB: BOMB, **{str(count): count for count in range(9)}}


class Change(NamedTuple):
    """It replaces a stretch of the file's text. Rank 0 is the likeliest, and is tried first."""

    rank: int
    line: int
    kind: str
    start: int
    end: int
    text: str

    def applied(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


def grid_from(text: str) -> list[int | str]:
    """A grid is stored as one character for each cell."""
    return list(map(_VALUES.__getitem__, text))


def arguments(part: int, given: dict[str, Any]) -> list[Any]:
    match part:
        case 1:
            return [set(), given["number"], list(range(CELLS))]
        case 2:
            grid: list[int | str] = [0] * CELLS
            for bomb in given["bombs"]:
                grid[bomb] = BOMB
            return [grid, set(given["bombs"])]
        case 3:
            return [grid_from(given["grid"]), given["start"]]
        case 4:
            return [[c == "1" for c in given["pressed"]], set(given["bombs"])]
        case 5:
            name, date, seconds, is_win = given["game"]
            return [name, datetime.date.fromisoformat(date), seconds, is_win]
    return []
