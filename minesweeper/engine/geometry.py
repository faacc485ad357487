"""Where cells are. A cell is the flat index `row * cols + col`, from 0 at top left."""

from functools import lru_cache

from minesweeper.engine.errors import NotInBoard

MAX_SIDE = 100


@lru_cache(maxsize=16)
def neighbour_table(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    """For each cell, the cells that touch it, in reading order."""
    table: list[tuple[int, ...]] = []
    for row in range(rows):
        downs = [down for down in (-1, 0, 1) if 0 <= row + down < rows]
        steps: list[int] = []
        for col in range(cols):
            if col < 2 or col == cols - 1:  # the columns in between share their steps
                rights = [right for right in (-1, 0, 1) if 0 <= col + right < cols]
                steps = [down * cols + right for down in downs for right in rights if down or right]
            cell = row * cols + col
            table.append(tuple([cell + step for step in steps]))
    return tuple(table)


def check_on_board(cell: int, rows: int, cols: int) -> None:
    if not 0 <= cell < rows * cols:
        raise NotInBoard(f"cell {cell} is not on a {rows}x{cols} board")


def cell_name(index: int, cols: int) -> str:
    """A cell as people read it, counting from 1."""
    row, col = divmod(index, cols)
    return f"row {row + 1}, column {col + 1}"
