"""Plays a board of any size through functions that know only 16x16.

There is no second numbering, flood fill or win check here: a mistake in game_logic.py shows
on the board.
"""

from collections.abc import Collection, Sequence, Set
from itertools import product

from minesweeper.engine.answers import CELLS, SIDE, Answers
from minesweeper.engine.openings import Openings
from minesweeper.engine.tiles import overlapping_windows, tile_cells


class Rules:
    """The rules for the length of one move."""

    def __init__(self, answers: Answers, rows: int, cols: int, mines: frozenset[int]) -> None:
        self._answers = answers
        self._rows = rows
        self._cols = cols
        self._mines = mines

    def numbers(self) -> list[int]:
        """The number on each cell; 0 on a mine."""
        numbers = [0] * (self._rows * self._cols)
        windows = product(overlapping_windows(self._rows), overlapping_windows(self._cols))
        for (top, rows), (left, cols) in windows:
            cells = tile_cells(self._rows, self._cols, top, left)
            counts = self._answers.numbers({i for i, cell in cells.items() if cell in self._mines})
            for row in rows:
                local = (row - top) * SIDE + cols.start - left
                first = cells[local]
                numbers[first : first + len(cols)] = counts[local : local + len(cols)]
        return numbers

    def opened_by(
        self, digs: Sequence[int], numbers: Sequence[int], closed: Collection[int]
    ) -> list[int]:
        """The cells that these digs open. Openings stop at `closed` cells: flags and open ones."""
        zeros = [cell for cell in digs if numbers[cell] == 0]
        openings = self._openings(numbers, closed).around(zeros) if zeros else ()
        return [*digs, *sorted(set[int]().union(*openings).difference(digs))]

    def bbbv(self, numbers: Sequence[int], dug: Set[int] = frozenset()) -> int:
        """The fewest digs that clear the board: one an opening, one for each number outside.

        With `dug`, only what is still to be dug is counted.
        """
        safe = [cell for cell in range(len(numbers)) if cell not in self._mines]
        openings = list(self._openings(numbers, closed=()).around(safe))
        unfinished = sum(not opening <= dug for opening in openings)
        return unfinished + len(set(safe).difference(dug, *openings))

    def is_won(self, dug: Collection[int]) -> bool:
        size = self._rows * self._cols
        for start in range(0, size, CELLS):
            cells = range(start, start + CELLS)
            pressed = [cell in dug or cell >= size for cell in cells]
            bombs = {cell - start for cell in self._mines.intersection(cells)}
            if not self._answers.is_won(pressed, bombs):
                return False
        return True

    def _openings(self, numbers: Sequence[int], closed: Collection[int]) -> Openings:
        return Openings(self._answers, self._cols, numbers, self._mines, closed)
