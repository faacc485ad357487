"""The fewest clicks that clear a known board, which players call ZiNi.

It all follows from which numbers are chorded: `chords` says what each would cost and open, and
`search` picks the cheapest set.
"""

from functools import lru_cache
from typing import NamedTuple

from minesweeper.engine.textboard import Layout
from minesweeper.solver.clicks.chords import ChordTable, cells_in
from minesweeper.solver.clicks.search import cheapest

Click = tuple[str, int]  # "dig", "flag" or "chord", and the cell


class ShortSolution(NamedTuple):
    clicks: tuple[Click, ...]
    exact: bool  # whether it is proven that no fewer will do


def fewest_clicks(layout: str) -> list[Click]:
    """Clicks that win this layout, with `*` for a mine: the fewest found in about a second."""
    return list(short_solution(Layout.from_text(layout)).clicks)


@lru_cache(maxsize=8)  # the ending and the review both ask
def short_solution(layout: Layout) -> ShortSolution:
    rows, cols = layout.rows, layout.cols
    if cols > rows:  # the search goes row by row, and short rows leave it less to remember
        mines = frozenset(it % cols * rows + it // cols for it in layout.mines)
        clicks, exact = short_solution(Layout(cols, rows, mines))
        return ShortSolution(tuple((do, it % rows * cols + it // rows) for do, it in clicks), exact)
    table = ChordTable(layout)
    chosen, exact = cheapest(table)
    return ShortSolution(tuple(_clicks(table, chosen)), exact)


def _clicks(table: ChordTable, chosen: int) -> list[Click]:
    """A dig to start each chain and then its chords; last, a dig for each target that is left."""
    clicks: list[Click] = []
    touched = 0
    while chosen:
        chain = [next(cells_in(chosen))]
        chosen ^= 1 << chain[0]
        clicks.append(("dig", chain[0]))
        for cell in chain:
            touches, reaches = table.chords[cell]
            clicks += [("flag", it) for it in cells_in(touches & table.mines & ~touched)]
            clicks.append(("chord", cell))
            touched |= touches
            chain += cells_in(reaches & chosen)
            chosen &= ~reaches
    return clicks + [("dig", it) for it in cells_in(table.targets & ~touched)]
