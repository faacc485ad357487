"""The names that players give to common steps."""

from minesweeper.engine.position import Position
from minesweeper.solver.hints.step import Deduction

PAIRS = {(1, 1): "1-1", (1, 2): "1-2"}
LONGER = ("1-2-1", "1-2-2-1")


def pattern_note(position: Position, step: Deduction) -> str:
    """A sentence naming the pattern that a step with two numbers follows, if it has a name."""
    name = PAIRS.get((step.limit.mines, step.needy.mines))
    line = _line(position, step.limit.numbers[0], step.needy.numbers[0])
    if not (name and line) or step.impossible:
        return ""
    if not line.startswith(name):
        return f" Leaving out the mines already found, this is the {name} pattern."
    for longer in LONGER:
        if line.startswith(longer):
            return f" This is the {name} pattern, here part of a {longer}."
    return f" This is the {name} pattern."


def _line(position: Position, start: int, beside: int) -> str:
    """The numbers from `start` onwards through `beside`, like '1-2-1'. Empty if they are apart."""
    (row, col), (next_row, next_col) = divmod(start, position.cols), divmod(beside, position.cols)
    down, across = next_row - row, next_col - col
    if abs(down) + abs(across) != 1:
        return ""
    shown = []
    while 0 <= row < position.rows and 0 <= col < position.cols:
        shown.append(str(position.numbers[row * position.cols + col]))
        row, col = row + down, col + across
    return "-".join(shown)
