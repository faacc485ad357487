"""The names that players give to deductions."""

from collections.abc import Iterable

from minesweeper.engine.position import Position
from minesweeper.solver.frames import Technique
from minesweeper.solver.hints.deduction import COUNTING, Deduction

# By the mines that the two numbers still need: as they stand, and once their flags are taken away.
_PAIRS = {
    (1, 1): (Technique.ONE_ONE, Technique.REDUCED_ONE_ONE),
    (1, 2): (Technique.ONE_TWO, Technique.REDUCED_ONE_TWO),
}


def technique_of(position: Position, step: Deduction) -> Technique:
    """`step` has every known cell taken out of it."""
    if step.rule in COUNTING:
        return Technique.COUNTING
    if not step.needy.numbers:
        return Technique.ALL_FOUND
    if not step.limit.numbers:
        (number,) = step.numbers
        is_diagonal = any(all(_gap(position, number, cell)) for cell in step.mines)
        is_corner = position.numbers[number] == 1 and is_diagonal
        return Technique.CORNER if is_corner else Technique.NO_SPARE_CELL
    needy, limit = step.numbers
    down, across = _gap(position, needy, limit)
    needs = step.limit.mines, step.needy.mines
    if abs(down) + abs(across) != 1:
        return Technique.TWO_NUMBERS
    either_side = {(across, down), (-across, -down)}
    if {_gap(position, limit, cell) for cell in step.needy.cells} == either_side:
        return Technique.HOLE
    is_reduced = needs != (position.numbers[limit], position.numbers[needy])
    return _PAIRS[needs][is_reduced] if needs in _PAIRS else Technique.TWO_NUMBERS


def from_the_other_end(
    position: Position, step: Deduction, others: Iterable[Deduction]
) -> tuple[Technique, Deduction] | None:
    """The 1-2 that faces this one, so that the two make a 1-2-1 or a 1-2-2-1."""
    if technique_of(position, step) is not Technique.ONE_TWO:
        return None
    two, one = step.numbers
    onward = two - one
    patterns = {
        (two, two + onward): Technique.ONE_TWO_ONE,
        (two + onward, two + 2 * onward): Technique.ONE_TWO_TWO_ONE,
    }
    for other in others:
        if other.numbers in patterns and technique_of(position, other) is Technique.ONE_TWO:
            return patterns[other.numbers[0], other.numbers[1]], other
    return None


def _gap(position: Position, start: int, end: int) -> tuple[int, int]:
    (row, col), (to_row, to_col) = divmod(start, position.cols), divmod(end, position.cols)
    return to_row - row, to_col - col
