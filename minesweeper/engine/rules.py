"""Plays a board of any size through functions that know only 16x16.

There is no second numbering, flood fill or win check here: a mistake in game_logic.py shows
on the board.
"""

import reprlib
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, product
from typing import Any

from minesweeper.engine.board import IS_DUG, Board
from minesweeper.engine.contract import BOMB, CELLS, SIDE
from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.logic import Logic

WALL = 1  # any value but 0 stops find_blanks
Grid = list[int | str]


class Answers:
    """One move's calls to Parts 1 to 4, with each answer checked for shape but never mended.

    They share a time limit, and each is given its own copies.
    """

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


class Rules:
    """The rules for the length of one move."""

    def __init__(self, answers: Answers, board: Board, mines: frozenset[int]) -> None:
        self._answers = answers
        self._board = board
        self._rows, self._cols = board.rows, board.cols
        self._mines = mines

    def numbers(self) -> list[int]:
        """The number on each cell; 0 on a mine."""
        numbers = [0] * (self._rows * self._cols)
        if 2 in self._answers.absent:
            return numbers
        windows = product(overlapping_windows(self._rows), overlapping_windows(self._cols))
        for (top, rows), (left, cols) in windows:
            cells = tile_cells(self._rows, self._cols, top, left)
            counts = self._answers.numbers({i for i, cell in cells.items() if cell in self._mines})
            for row in rows:
                local = (row - top) * SIDE + cols.start - left
                first = cells[local]
                numbers[first : first + len(cols)] = counts[local : local + len(cols)]
        return numbers

    def opened_by(self, digs: Sequence[int], numbers: Sequence[int]) -> list[int]:
        """The cells that these digs open. Openings stop at flags and at open cells."""
        zeros = [cell for cell in digs if numbers[cell] == 0]
        openings = self._openings(numbers, self._board.touched(), zeros) if zeros else ()
        return [*digs, *sorted(set[int]().union(*openings).difference(digs))]

    def bbbv(self, numbers: Sequence[int], dug: Set[int] = frozenset()) -> int:
        """The fewest digs that clear the board: one an opening, one for each number outside.

        With `dug`, only what is still to be dug is counted.
        """
        safe = [cell for cell in range(len(numbers)) if cell not in self._mines]
        openings = list(self._openings(numbers, (), safe))
        unfinished = sum(not opening <= dug for opening in openings)
        return unfinished + len(set(safe).difference(dug, *openings))

    def is_won(self, opened: Sequence[int]) -> bool:
        """Once a move has `opened` these too. Where it was made, there is usually more to dig."""
        if 4 in self._answers.absent:
            return False
        size = self._rows * self._cols
        starts, first = range(0, size, CELLS), opened[0] // CELLS
        for start in chain(starts[first:], starts[:first]):
            cells, faces = range(start, start + CELLS), self._board.faces[start : start + CELLS]
            pressed = [IS_DUG[face] for face in faces] + [True] * (CELLS - len(faces))
            for cell in filter(cells.__contains__, opened):
                pressed[cell - start] = True
            bombs = {cell - start for cell in self._mines.intersection(cells)}
            if not self._answers.is_won(pressed, bombs):
                return False
        return True

    def _openings(
        self, numbers: Sequence[int], closed: Iterable[int], starts: Iterable[int]
    ) -> Iterable[set[int]]:
        if 2 in self._answers.absent or 3 in self._answers.absent:
            return ()
        return Openings(self._answers, self._cols, numbers, self._mines, closed).around(starts)


class Openings:
    """Eight-way openings on any board, from a find_blanks that steps four ways on 16x16.

    Each call's blanks open their neighbours, and a zero among those seeds another call.
    """

    def __init__(
        self,
        answers: Answers,
        cols: int,
        numbers: Sequence[int],
        mines: Iterable[int],
        closed: Iterable[int],
    ) -> None:
        self._answers = answers
        self._rows, self._cols = len(numbers) // cols, cols
        self._around = neighbour_table(self._rows, cols)
        self._closed = set(closed)
        self._values: Grid = list(numbers)
        for cell in self._closed:
            self._values[cell] = WALL
        for cell in mines:
            self._values[cell] = BOMB
        self._spread: set[int] = set()  # cells whose neighbours need no further look

    def around(self, starts: Iterable[int]) -> Iterator[set[int]]:
        """The opening around each start that is a zero and is not in an earlier opening."""
        for start in starts:
            if self._values[start] == 0 and start not in self._spread:
                yield self._opening(start)

    def _opening(self, start: int) -> set[int]:
        opening: set[int] = set()
        seeds = [start]
        while seeds:
            if (seed := seeds.pop()) in self._spread:
                continue
            blanks = self._blanks(seed)
            self._spread |= blanks
            reached = blanks.union(*map(self._around.__getitem__, blanks))
            opening |= reached
            seeds += [cell for cell in reached - self._spread if self._is_seed(cell, blanks)]
        self._spread |= opening
        return opening - self._closed

    def _blanks(self, seed: int) -> set[int]:
        row, col = divmod(seed, self._cols)
        cells = tile_cells(self._rows, self._cols, row - row % SIDE, col - col % SIDE)
        grid = [self._values[cells[i]] if i in cells else WALL for i in range(CELLS)]
        found = self._answers.blanks(grid, row % SIDE * SIDE + col % SIDE)
        return {seed, *[cells[i] for i in found if i in cells]}

    def _is_seed(self, cell: int, blanks: set[int]) -> bool:
        """Only a zero that find_blanks could not have reached: one that it missed stays missed."""
        return self._values[cell] == 0 and any(
            other in blanks and not self._is_reachable(cell, other) for other in self._around[cell]
        )

    def _is_reachable(self, cell: int, neighbour: int) -> bool:
        (row, col), (to_row, to_col) = divmod(cell, self._cols), divmod(neighbour, self._cols)
        if row // SIDE != to_row // SIDE or col // SIDE != to_col // SIDE:
            return False
        return 0 in (self._values[cell + to_col - col], self._values[neighbour + col - to_col])


def tile_cells(rows: int, cols: int, top: int, left: int) -> Mapping[int, int]:
    """For the 16x16 grid with this corner: the board's index of each grid index on the board."""
    width = min(SIDE, cols - left)
    cells: dict[int, int] = {}
    for row in range(min(SIDE, rows - top)):
        local, first = row * SIDE, (top + row) * cols + left
        cells.update(zip(range(local, local + width), range(first, first + width), strict=True))
    return cells


def overlapping_windows(length: int) -> Iterator[tuple[int, range]]:
    """Where each 16-cell window starts, and the lines in it whose neighbours it sees whole."""
    start = done = 0
    while done < length:
        end = length if start + SIDE >= length else start + SIDE - 1
        yield start, range(done, end)
        start, done = end - 1, end
