"""A position as constraints: sets of cells, and how many mines each set holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE, cell_name, neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.odds.budget import Budget, OverBudget

Cells = frozenset[int]
Constraint = tuple[Cells, int]  # the undecided cells around a number, and the mines among them


class ImpossiblePosition(InputError):
    """No layout of mines fits the position."""

    def __init__(self, reason: str = "its numbers contradict each other") -> None:
        super().__init__(reason)

    def __str__(self) -> str:
        return f"this position is impossible: {self.args[0]}"


class ConstraintSystem(NamedTuple):
    constraints: list[Constraint]
    undecided: Cells
    mines_left: int  # among the undecided cells
    safe: Cells  # proven, and still hidden
    mines: Cells  # proven

    def interior(self) -> Cells:
        """The undecided cells that touch no number."""
        return self.undecided.difference(*[cells for cells, _ in self.constraints])

    def mine_bounds(self) -> tuple[int, int]:
        """Loose limits on the undecided mines, from constraints that share no cell."""
        uncovered, mines = set(self.undecided), 0
        for cells, need in self.constraints:
            if cells <= uncovered:
                uncovered -= cells
                mines += need
        return mines, mines + len(uncovered)

    def deciding(self, safe: Cells, mines: Cells) -> "ConstraintSystem":
        """What is left once these undecided cells are proven."""
        decided = safe | mines
        constraints = [
            (cells - decided, need - len(cells & mines)) for cells, need in self.constraints
        ]
        if not all(0 <= need <= len(cells) for cells, need in constraints):
            raise ImpossiblePosition
        return ConstraintSystem(
            constraints=[(cells, need) for cells, need in constraints if cells],
            undecided=self.undecided - decided,
            mines_left=self.mines_left - len(mines),
            safe=self.safe | safe,
            mines=self.mines | mines,
        )


def check_mine_count(mines: int, fewest: int, most: int) -> None:
    """Refuse a position whose `mines` lie outside what its numbers allow."""
    if mines < fewest:
        raise ImpossiblePosition(f"the mine count is at least {fewest - mines} too low")
    if mines > most:
        raise ImpossiblePosition(f"the mine count is at least {mines - most} too high")


def constraints_by_cell(constraints: Iterable[Constraint]) -> dict[int, list[int]]:
    """The index of each constraint that a cell is in."""
    constraints_at = defaultdict(list)
    for index, (cells, _) in enumerate(constraints):
        for cell in cells:
            constraints_at[cell].append(index)
    return constraints_at


# What one number proves, and what two overlapping numbers prove. Both are cheap on any board.
#
# For single numbers the board is one big integer with a byte for each cell, so that a few shifts
# and additions count every cell's neighbours. A *plane* is such an integer with only 0s and 1s.

_BYTE_FOR = {None: 16} | {number: number for number in range(9)}
_NUMBER_FOR = [*range(16), *[None] * 16]
_MAX_ROUNDS = 100  # a longer chain of deductions is cheaper to finish by counting layouts


class ByteBoard:
    """Arithmetic on all the cells of a board at once."""

    def __init__(self, rows: int, cols: int) -> None:
        self._indices = tuple(range(rows * cols))
        self._row = 8 * cols
        self.everywhere = self.pack(b"\1" * cols * rows)
        self._top_bits = self.everywhere << 7
        self._fifteens = self.everywhere * 15
        self._has_left = self.pack((b"\0" + b"\xff" * (cols - 1)) * rows)

    def pack(self, values: bytes | bytearray) -> int:
        return int.from_bytes(values, "little")

    def unpack(self, board: int) -> bytes:
        return board.to_bytes(len(self._indices), "little")

    def cells(self, plane: int) -> Iterator[int]:
        return compress(self._indices, self.unpack(plane) if plane else b"")

    def around(self, plane: int) -> int:
        """For each cell, how many cells of the plane lie in the 3x3 square around it."""
        across = plane + ((plane << 8) & self._has_left) + ((plane & self._has_left) >> 8)
        return across + (across << self._row) + (across >> self._row)

    def at_least(self, these: int, those: int, within: int) -> int:
        """The cells of the plane `within` where `these` is no less than `those`."""
        return ((these | self._top_bits) - those) >> 7 & within

    def beside(self, plane: int, within: int) -> int:
        """The cells of the plane `within` that touch `plane`."""
        return (self.around(plane) + self._fifteens) >> 4 & within  # any count carries

    def showing(self, mines: int, hidden: int) -> tuple[int | None, ...]:
        """The numbers of the position that these planes make."""
        cells = self.unpack(self.around(mines) & self._fifteens | hidden << 4)
        return tuple(map(_NUMBER_FOR.__getitem__, cells))


grid_of = lru_cache(maxsize=16)(ByteBoard)


def settle(position: Position) -> ConstraintSystem:
    """Decide the cells that one number at a time can decide, and state what is left."""
    shown = _as_bytes(position)
    grid = grid_of(position.rows, position.cols)
    board = grid.pack(shown)
    hidden = board >> 4 & grid.everywhere
    opened = hidden ^ grid.everywhere
    numbers = board ^ hidden << 4

    undecided, mines, room = hidden, 0, grid.around(hidden)
    for _ in range(_MAX_ROUNDS):
        mines |= grid.beside(grid.at_least(numbers, room, opened), undecided)
        undecided ^= undecided & mines
        found = grid.around(mines)
        safe = grid.beside(grid.at_least(found, numbers, opened), undecided)
        if not safe:  # only a new safe cell can lead to a new mine
            break
        undecided ^= safe
        room = grid.around(undecided | mines)

    sound = grid.at_least(numbers, found, opened) & grid.at_least(room, numbers, opened)
    if sound != opened:
        # A number with too few hidden neighbours is wrong by itself, and misleads those near it.
        wrong = opened ^ grid.at_least(grid.around(hidden), numbers, opened) or opened ^ sound
        place = cell_name(min(grid.cells(wrong)), position.cols)
        raise ImpossiblePosition(f"the number at {place} does not fit the cells around it")

    cells = frozenset(grid.cells(undecided))
    neighbours = neighbour_table(position.rows, position.cols)
    missing = grid.unpack(numbers - (found & opened * 0xFF))
    return ConstraintSystem(
        constraints=[
            (cells.intersection(neighbours[cell]), missing[cell])
            for cell in grid.cells(grid.beside(undecided, opened))
        ],
        undecided=cells,
        mines_left=position.mines - mines.bit_count(),
        safe=frozenset(grid.cells(hidden ^ undecided ^ mines)),
        mines=frozenset(grid.cells(mines)),
    )


def _as_bytes(position: Position) -> bytearray:
    if not (0 < position.rows <= MAX_SIDE and 0 < position.cols <= MAX_SIDE):
        raise ImpossiblePosition(f"a board has at least 1 and at most {MAX_SIDE} cells a side")
    if len(position.numbers) != position.rows * position.cols:
        size = f"{position.rows}x{position.cols}"
        raise ImpossiblePosition(f"{len(position.numbers)} cells do not make a {size} board")
    try:
        # The extra key makes this a tuple even for one cell.
        return bytearray(itemgetter(None, *position.numbers)(_BYTE_FOR))[1:]
    except KeyError as error:
        raise ImpossiblePosition(f"a cell shows {error}, and numbers run from 0 to 8") from None


def settle_pairs(system: ConstraintSystem, budget: Budget) -> ConstraintSystem:
    """Decide cells from one or two constraints at a time, until nothing or no budget is left.

    The hints' `Chain` decides the same cells, but takes twice as long, since it keeps its reasons.
    """
    scopes = [cells for cells, _ in system.constraints]
    needs = [need for _, need in system.constraints]
    constraints_at = constraints_by_cell(system.constraints)

    def deduce(constraint: int) -> tuple[Cells, Cells]:
        """Some cells that are safe, and some that are mines."""
        cells, need = scopes[constraint], needs[constraint]
        if not 0 <= need <= len(cells):
            raise ImpossiblePosition
        if need in (0, len(cells)):
            return (frozenset(), cells) if need else (cells, frozenset())
        for other in {other for cell in cells for other in constraints_at[cell]}:
            ours, theirs = cells - scopes[other], scopes[other] - cells
            if ours or theirs:
                if need - needs[other] == len(ours):
                    return theirs, ours
                if needs[other] - need == len(theirs):
                    return ours, theirs
        return frozenset(), frozenset()

    safe: set[int] = set()
    mines: set[int] = set()
    pending = set(range(len(scopes)))
    with suppress(OverBudget):
        while pending:
            constraint = pending.pop()
            budget.spend(10 + 10 * len(scopes[constraint]))
            cleared, mined = deduce(constraint)
            safe |= cleared
            mines |= mined
            for cell in cleared | mined:
                pending.add(constraint)
                for other in constraints_at.pop(cell):
                    scopes[other] -= {cell}
                    needs[other] -= cell in mined
                    pending.add(other)
    return system.deciding(frozenset(safe), frozenset(mines))
