"""Splitting the clues into independent regions, and choosing a path through each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from minesweeper.solver.odds.puzzle import Cells, Clue

Group = tuple[list[int], tuple[int, ...]]  # cells that touch the same clues, and those clues


def split(clues: Iterable[Clue]) -> list[list[Clue]]:
    """Sets of clues that share no cell with each other. Each starts at one of its far ends."""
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


def groups_in_order(scopes: Sequence[Cells]) -> list[Group]:
    """The cells of these clues in groups, ordered to leave few clues half finished at a time."""
    clues_at: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for clue, cells in enumerate(scopes):
        for cell in cells:
            clues_at[cell] += (clue,)
    waiting = defaultdict(list)
    for cell, clues in clues_at.items():
        waiting[clues].append(cell)
    groups_of: list[list[tuple[int, ...]]] = [[] for _ in scopes]
    for clues in waiting:
        for clue in clues:
            groups_of[clue].append(clues)

    path = []
    groups_left = list(map(len, groups_of))
    distance = groups_left.__getitem__
    while waiting:
        begun = {next(iter(waiting))[0]: None}  # a dict, so that the oldest clue wins a tie
        while begun:
            nearly_done = min(begun, key=distance)
            for clues in groups_of[nearly_done]:
                if clues in waiting:
                    path.append((waiting.pop(clues), clues))
                    for clue in clues:
                        groups_left[clue] -= 1
                        if groups_left[clue]:
                            begun[clue] = None
                        else:
                            begun.pop(clue, None)
    return path
