"""Plays a board of any size through functions that know only 16x16.

There is no second numbering, flood fill or win check here: a mistake in game_logic.py shows
on the board.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import product

from minesweeper.engine.answers import BOMB, CELLS, SIDE, Answers, Grid
from minesweeper.engine.geometry import neighbour_table

WALL = 1  # any value but 0 stops find_blanks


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
        for (top, rows), (left, cols) in product(_windows(self._rows), _windows(self._cols)):
            bombs = {local for local, cell in self._tile(top, left) if cell in self._mines}
            counts = self._answers.numbers(bombs)
            for row, col in product(rows, cols):
                numbers[row * self._cols + col] = counts[(row - top) * SIDE + col - left]
        return numbers

    def opened_by(
        self, digs: Iterable[int], numbers: Sequence[int], closed: Collection[int]
    ) -> list[int]:
        """The cells that these digs open. Openings stop at `closed` cells: flags and open ones."""
        opened = dict.fromkeys(digs)  # a set that keeps its order
        for opening in self._openings(list(opened), numbers, closed):
            opened.update(opening)
        return list(opened)

    def bbbv(self, numbers: Sequence[int], dug: Set[int] = frozenset()) -> int:
        """The fewest digs that clear the board: one an opening, one for each number outside.

        With `dug`, only what is still to be dug is counted.
        """
        safe = [cell for cell in range(len(numbers)) if cell not in self._mines]
        openings = list(self._openings(safe, numbers, closed=()))
        unfinished = sum(not opening.keys() <= dug for opening in openings)
        return unfinished + len(set(safe).difference(dug, *openings))

    def is_won(self, dug: Collection[int]) -> bool:
        size = self._rows * self._cols
        for start in range(0, size, CELLS):
            cells = range(start, start + CELLS)
            pressed = [cell in dug or cell >= size for cell in cells]
            bombs = {cell - start for cell in cells if cell in self._mines}
            if not self._answers.is_won(pressed, bombs):
                return False
        return True

    def _openings(
        self, starts: Iterable[int], numbers: Sequence[int], closed: Collection[int]
    ) -> Iterator[dict[int, None]]:
        """The opening around each start that is a zero and is not in an earlier opening."""
        around = neighbour_table(self._rows, self._cols)
        grids: dict[tuple[int, int], Grid] = {}
        spread: set[int] = set()

        def value(cell: int) -> int | str:
            return BOMB if cell in self._mines else WALL if cell in closed else numbers[cell]

        def blanks_from(seed: int) -> list[int]:
            top, left = corner = self._corner(seed)
            cells = dict(self._tile(top, left))
            if corner not in grids:
                grids[corner] = [value(cells[i]) if i in cells else WALL for i in range(CELLS)]
            row, col = divmod(seed, self._cols)
            found = self._answers.blanks(grids[corner], (row - top) * SIDE + col - left)
            return [seed, *(cells[i] for i in found if i in cells and cells[i] not in closed)]

        def needs_own_call(blank: int, other: int) -> bool:
            """Whether find_blanks could not have stepped from `blank` to this zero."""
            if self._corner(blank) != self._corner(other):
                return True
            across = other % self._cols - blank % self._cols
            return value(blank + across) != 0 and value(other - across) != 0

        for start in starts:
            if start in spread or value(start) != 0:
                continue
            opening = {start: None}
            seeds = [start]
            while seeds:
                if (seed := seeds.pop()) in spread:
                    continue
                blanks = blanks_from(seed)
                spread.update(blanks)
                opening.update(dict.fromkeys(blanks))
                for blank in blanks:
                    for other in around[blank]:
                        if other not in spread and other not in closed:
                            opening[other] = None
                            if value(other) == 0 and needs_own_call(blank, other):
                                seeds.append(other)
            spread.update(opening)
            yield opening

    def _corner(self, cell: int) -> tuple[int, int]:
        """The top row and left column of the 16x16 tile that holds this cell."""
        row, col = divmod(cell, self._cols)
        return row - row % SIDE, col - col % SIDE

    def _tile(self, top: int, left: int) -> list[tuple[int, int]]:
        """(index in the 16x16 grid, index on the board) for the board's cells from this corner."""
        rows, cols = range(min(SIDE, self._rows - top)), range(min(SIDE, self._cols - left))
        return [(r * SIDE + c, (top + r) * self._cols + left + c) for r in rows for c in cols]


def _windows(length: int) -> Iterator[tuple[int, range]]:
    """Where each 16-cell window starts, and the lines in it whose neighbours it sees whole."""
    start = done = 0
    while done < length:
        end = length if start + SIDE >= length else start + SIDE - 1
        yield start, range(done, end)
        start, done = end - 1, end
