"""Where cells are. A cell is the flat index `row * cols + col`, from 0 at top left."""

from functools import lru_cache

MAX_SIDE = 100


@lru_cache(maxsize=16)
def neighbour_table(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    """For each cell, the cells that touch it, in reading order."""
    row_spans = [range(max(row - 1, 0), min(row + 2, rows)) for row in range(rows)]
    col_spans = [range(max(col - 1, 0), min(col + 2, cols)) for col in range(cols)]
    return tuple(
        tuple(
            [r * cols + c for r in row_spans[row] for c in col_spans[col] if r != row or c != col]
        )
        for row in range(rows)
        for col in range(cols)
    )


def cell_name(index: int, cols: int) -> str:
    """A cell as people read it, counting from 1."""
    row, col = divmod(index, cols)
    return f"row {row + 1}, column {col + 1}"
