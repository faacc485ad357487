"""16x16 pieces of a board of any size."""

from collections.abc import Iterator, Mapping

from minesweeper.engine.answers import SIDE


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
