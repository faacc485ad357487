"""Splitting the clues into independent regions, and choosing a path through each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from minesweeper.solver.odds.puzzle import Cells, Clue


def split(clues: Iterable[Clue]) -> list[list[Clue]]:
    """Sets of clues that share no cell with each other. Each runs inwards from its far ends."""
    unplaced = dict.fromkeys(clues)
    clues_at = defaultdict(list)
    for clue in unplaced:
        for cell in clue[0]:
            clues_at[cell].append(clue)
    regions = []
    while unplaced:
        region = [unplaced.popitem()[0]]
        for cells, _ in region:  # breadth first: the list grows as it is read
            for cell in cells:
                for clue in clues_at.pop(cell, ()):
                    if clue in unplaced:
                        del unplaced[clue]
                        region.append(clue)
        regions.append(region[::-1])
    return regions


def narrow_path(scopes: Sequence[Cells]) -> Iterator[int]:
    """An order for these clues that leaves few of them half filled at a time."""
    clues_at = defaultdict(list)
    for clue, cells in enumerate(scopes):
        for cell in cells:
            clues_at[cell].append(clue)
    cells_left = list(map(len, scopes))
    for first in range(len(scopes)):
        begun = {first: None} if cells_left[first] else {}  # a dict: the oldest clue wins a tie
        while begun:
            nearly_full = min(begun, key=cells_left.__getitem__)
            del begun[nearly_full]
            yield nearly_full
            for cell in scopes[nearly_full]:
                for clue in clues_at.pop(cell, ()):
                    cells_left[clue] -= 1
                    if clue != nearly_full:
                        begun[clue] = None
