"""Eight-way openings on any board, from a find_blanks that steps four ways on 16x16."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from minesweeper.engine.answers import BOMB, CELLS, SIDE, Answers, Grid
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.tiles import tile_cells

WALL = 1  # any value but 0 stops find_blanks


class Openings:
    """Each call's blanks open their neighbours, and a zero among those seeds another call."""

    def __init__(
        self,
        answers: Answers,
        cols: int,
        numbers: Sequence[int],
        mines: Iterable[int],
        closed: Collection[int],
    ) -> None:
        self._answers = answers
        self._rows, self._cols = len(numbers) // cols, cols
        self._around = neighbour_table(self._rows, cols)
        self._closed = closed
        self._values: Grid = list(numbers)
        for cell in closed:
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
        return {cell for cell in opening if cell not in self._closed}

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
