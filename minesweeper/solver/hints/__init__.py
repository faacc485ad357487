"""Hints that say why."""

from dataclasses import dataclass

from minesweeper.engine.geometry import cell_name, neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.guessing import best_move
from minesweeper.solver.odds import analyse


@dataclass(frozen=True)
class Hint:
    cell: int
    risk: float
    safe: bool
    clues: tuple[int, ...]
    uses_mine_count: bool
    mines: tuple[int, ...]
    wrong_flags: tuple[int, ...]
    text: str
    steps: tuple[str, str, str]


def hint(position: Position) -> Hint:
    analysis = analyse(position)
    safe = bool(analysis.safe)
    cell = min(analysis.safe) if safe else best_move(position)
    around = neighbour_table(position.rows, position.cols)[cell]
    clues = tuple(near for near in around if safe and position.numbers[near] is not None)
    name = cell_name(cell, position.cols)
    text = f"Dig {name}: it is safe." if safe else f"The best guess is {name}."
    first = "There is a safe move." if safe else "No cell is certain to be safe."
    wrong = tuple(sorted(position.flags.intersection(analysis.safe)))
    steps = (first, "Look at the numbers.", text)
    return Hint(cell, analysis.risk[cell], safe, clues, False, (), wrong, text, steps)
