"""A clue says how many mines lie in a set of hidden cells."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position

Known = Mapping[int, bool]  # whether each decided cell is a mine


class Clue(NamedTuple):
    numbers: tuple[int, ...]  # the open cells that say so; none for the mine count
    cells: frozenset[int]
    mines: int

    def given(self, known: Known) -> "Clue":
        """What is left to say once these cells are decided."""
        decided = known.keys() & self.cells
        if not decided:
            return self
        found = sum(map(known.__getitem__, decided))
        return Clue(self.numbers, self.cells - decided, self.mines - found)


NOTHING = Clue((), frozenset(), 0)


def denial(cell: int, mine: bool) -> Clue:
    """The opposite of what is to be proved."""
    return Clue((), frozenset({cell}), int(not mine))


def read_clues(position: Position, mines: Collection[int] = ()) -> tuple[list[Clue], Clue]:
    """A clue for each number beside a hidden cell, and one for the count, less known `mines`."""
    around, known = neighbour_table(position.rows, position.cols), frozenset(mines)
    hidden = frozenset(position.hidden) - known
    clues = [
        Clue((cell,), cells, number - len(known.intersection(around[cell])))
        for cell, number in enumerate(position.numbers)
        if number is not None and (cells := hidden.intersection(around[cell]))
    ]
    return clues, Clue((), hidden, position.mines - len(known))


def covered(clues: Iterable[Clue]) -> frozenset[int]:
    return frozenset(cell for clue in clues for cell in clue.cells)


def by_cell(clues: Iterable[Clue]) -> defaultdict[int, list[Clue]]:
    touching = defaultdict(list)
    for clue in clues:
        for cell in clue.cells:
            touching[cell].append(clue)
    return touching


def linked(start: Clue, touching: Mapping[int, list[Clue]]) -> Iterator[Clue]:
    """`start` and every clue joined to it through shared cells, nearest first."""
    group, seen = [start], {start}
    for clue in group:
        yield clue
        for cell in sorted(clue.cells):
            fresh = [other for other in touching.get(cell, ()) if other not in seen]
            seen.update(fresh)
            group += fresh


def groups(clues: Collection[Clue]) -> list[list[Clue]]:
    """The clues in groups that share no cell with each other."""
    touching = by_cell(clues)
    found: list[list[Clue]] = []
    seen: set[Clue] = set()
    for clue in clues:
        if clue not in seen:
            found.append(list(linked(clue, touching)))
            seen.update(found[-1])
    return found
