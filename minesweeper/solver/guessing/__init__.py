"""Which cell to dig."""

from minesweeper.engine.errors import InputError
from minesweeper.engine.position import Position
from minesweeper.solver.odds import analyse

__all__ = ["best_move"]


def best_move(position: Position) -> int:
    """A proven safe cell if there is one, and otherwise the best guess."""
    analysis = analyse(position)
    hidden = [cell for cell, number in enumerate(position.numbers) if number is None]
    cells = [cell for cell in hidden if cell not in analysis.mines]
    if not cells:
        raise InputError("there is nothing left to dig: every hidden cell is a mine")
    return min(cells, key=lambda cell: (analysis.risk[cell], cell in position.flags))
