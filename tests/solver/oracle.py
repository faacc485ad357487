"""Slow and obvious answers for small boards, sharing no code with the solver."""

from collections import defaultdict
from functools import cache
from itertools import combinations

from minesweeper.engine.position import Position


@cache
def touching(rows, cols, cell):
    row, col = divmod(cell, cols)
    return frozenset(
        r * cols + c
        for r in (row - 1, row, row + 1)
        for c in (col - 1, col, col + 1)
        if 0 <= r < rows and 0 <= c < cols and (r, c) != (row, col)
    )


def showing(rows, cols, mines, opened):
    numbers = tuple(
        len(touching(rows, cols, cell) & mines) if cell in opened else None
        for cell in range(rows * cols)
    )
    return Position(rows, cols, len(mines), numbers)


def scattered(random, rows, cols, mine_count, open_count):
    """A position with cells opened at random, and the mines that it was made from."""
    cells = random.sample(range(rows * cols), mine_count + open_count)
    mines = frozenset(cells[:mine_count])
    return showing(rows, cols, mines, set(cells[mine_count:])), mines


def hidden_cells(position):
    return [cell for cell, number in enumerate(position.numbers) if number is None]


def all_layouts(position):
    clues = [
        (touching(position.rows, position.cols, cell), number)
        for cell, number in enumerate(position.numbers)
        if number is not None
    ]
    return [
        mines
        for mines in map(frozenset, combinations(hidden_cells(position), position.mines))
        if all(len(cells & mines) == number for cells, number in clues)
    ]


def wins_by_first_dig(position):
    """For each hidden cell, how many layouts perfect play wins after digging it."""

    def wins_after(cell, layouts, hidden):
        outcomes = defaultdict(list)
        for mines in layouts:
            if cell not in mines:
                outcomes[len(touching(position.rows, position.cols, cell) & mines)].append(mines)
        return sum(wins(tuple(outcome), hidden - {cell}) for outcome in outcomes.values())

    @cache
    def wins(layouts, hidden):
        if len(layouts) == 1:
            return 1
        return max(wins_after(cell, layouts, hidden) for cell in hidden)

    layouts, hidden = all_layouts(position), frozenset(hidden_cells(position))
    return {cell: wins_after(cell, layouts, hidden) for cell in hidden}
