"""A position as constraints: sets of cells, and how many mines each set holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from minesweeper.engine.errors import InputError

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
        return self.undecided - frozenset().union(*[cells for cells, _ in self.constraints])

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


def split(constraints: Iterable[Constraint]) -> list[list[Constraint]]:
    """Sets of constraints that share no cell. Each runs inwards from its far ends."""
    unplaced = dict.fromkeys(constraints)
    constraints_at = defaultdict(list)
    for constraint in unplaced:
        for cell in constraint[0]:
            constraints_at[cell].append(constraint)
    regions = []
    while unplaced:
        region = [unplaced.popitem()[0]]
        for cells, _ in region:  # breadth first: the list grows as it is read
            for cell in cells:
                for constraint in constraints_at.pop(cell, ()):
                    if constraint in unplaced:
                        del unplaced[constraint]
                        region.append(constraint)
        regions.append(region[::-1])
    return regions


def narrow_path(scopes: Sequence[Cells]) -> Iterator[int]:
    """An order for these constraints that leaves few of them half filled at a time."""
    constraints_at = defaultdict(list)
    for constraint, cells in enumerate(scopes):
        for cell in cells:
            constraints_at[cell].append(constraint)
    cells_left = list(map(len, scopes))
    for first in range(len(scopes)):
        begun = {first: None} if cells_left[first] else {}  # a dict: the oldest wins a tie
        while begun:
            nearly_full = min(begun, key=cells_left.__getitem__)
            del begun[nearly_full]
            yield nearly_full
            for cell in scopes[nearly_full]:
                for constraint in constraints_at.pop(cell, ()):
                    cells_left[constraint] -= 1
                    if constraint != nearly_full:
                        begun[constraint] = None
