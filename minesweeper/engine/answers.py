"""Parts 1 to 4 on their own 16x16 board, with each answer checked for shape but never mended."""

import reprlib
import time
from collections.abc import Collection
from functools import cached_property
from typing import Any

from minesweeper.engine.contract import BOMB, CELLS
from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import Logic

Grid = list[int | str]


class Answers:
    """The calls of one move. They share a time limit, and each is given its own copies."""

    def __init__(self, logic: Logic, absent: Collection[int] = ()) -> None:
        self._logic = logic
        self.absent = absent  # parts that are not called: what they would do does not happen

    @cached_property
    def _started(self) -> float:
        """The time of the first call: a slow no-guess deal before it is not the file's doing."""
        return time.monotonic()

    def bomb_positions(self, number: int) -> frozenset[int]:
        if 1 in self.absent:
            raise InputError("Part 1 is not written yet, so this board has no bombs to dig among.")
        function = "define_bomb_positions"
        reply = self._logic.call(function, set(), number, [*range(CELLS)], started=self._started)
        bombs = frozenset(self._indices(function, reply.value, "a set"))
        if len(bombs) != number:
            raise self._logic.fault(function, f"it returned {len(bombs)} positions, not {number}")
        return bombs

    def numbers(self, bombs: Collection[int]) -> list[int]:
        """The count for each cell; 0 on a bomb."""
        function = "number_values"
        blank: Grid = [BOMB if cell in bombs else 0 for cell in range(CELLS)]
        reply = self._logic.call(function, blank, set(bombs), started=self._started)
        returned = isinstance(reply.value, list | tuple) and len(reply.value) == CELLS
        grid = reply.value if returned else reply.argument
        if not isinstance(grid, list | tuple) or len(grid) != CELLS:
            raise self._logic.fault(function, f"the grid no longer has {CELLS} cells")
        counts = [0 if cell in bombs else value for cell, value in enumerate(grid)]
        if (cell := _first_stray(counts, below=9)) is not None:
            cause = f"cell {cell} holds {reprlib.repr(counts[cell])}, not a count from 0 to 8"
            raise self._logic.fault(function, cause)
        return list(map(int, counts))

    def blanks(self, grid: Grid, start: int) -> Collection[int]:
        reply = self._logic.call("find_blanks", list(grid), start, started=self._started)
        return self._indices("find_blanks", reply.value, "a list")

    def is_won(self, pressed: list[bool], bombs: Collection[int]) -> bool:
        function = "check_win_condition"
        won = self._logic.call(function, list(pressed), set(bombs), started=self._started).value
        if not isinstance(won, int) or won not in (0, 1):
            raise self._logic.fault(function, f"it returned {reprlib.repr(won)}, not True or False")
        return bool(won)

    def _indices(self, function: str, value: Any, expected: str) -> Collection[int]:
        if not isinstance(value, list | tuple | set | frozenset):
            cause = f"it returned {reprlib.repr(value)}, not {expected} of cell indices"
            raise self._logic.fault(function, cause)
        items = list(value)
        if (place := _first_stray(items, below=CELLS)) is not None:
            cause = f"it returned {reprlib.repr(items[place])}, which is not a cell from 0 to 255"
            raise self._logic.fault(function, cause)
        return items


def _first_stray(items: list[Any], below: int) -> int | None:
    """Where the first item stands that is not a whole number from 0 to just under `below`."""
    if set(map(type, items)) == {int} and min(items) >= 0 and max(items) < below:
        return None  # the usual case, without a Python step for each cell
    fits = (isinstance(item, int) and 0 <= item < below for item in items)
    return next((place for place, fit in enumerate(fits) if not fit), None)
