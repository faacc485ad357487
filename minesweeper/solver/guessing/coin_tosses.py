"""Guesses that no move elsewhere can avoid. Taken early, they cost the same and show more."""

from collections import defaultdict
from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from minesweeper.solver.guessing.dilemma import Dilemma
from minesweeper.solver.odds.puzzle import Cells

_MOST_WALLS = 2  # a toss that needs more unproven mines than this is too unlikely to matter
_LIKELY = 0.025  # a toss this likely also discounts the risk of its walls


class Toss(NamedTuple):
    """Two ways to place mines that nothing tells apart, if all the `walls` are mines."""

    heads: Cells
    tails: Cells
    walls: Cells


def sealed_regions(dilemma: Dilemma, most_layouts: int) -> Iterator[tuple[Cells, list[Cells]]]:
    """The cells and layouts of each region that is a game of its own."""
    for tally in dilemma.odds.tallies:
        (mines, count), *other_counts = tally.layouts.items()
        if other_counts or count > most_layouts:
            continue
        cells = tally.region.cells
        onlookers = frozenset().union(*map(dilemma.around, cells)) - cells
        if not onlookers:
            yield cells, tally.layouts_with(mines)
        elif count == 2:
            heads, tails = tally.layouts_with(mines)
            if all(
                len(seen & heads) == len(seen & tails) for seen in map(dilemma.around, onlookers)
            ):
                yield cells, [heads, tails]


def toss_stakes(dilemma: Dilemma) -> tuple[dict[int, float], list[int]]:
    """For each cell, the part of its risk that coin tosses would take later anyway.

    Also lists the cells whose whole risk is a toss of their own, so that waiting saves nothing.
    """
    stakes: dict[int, float] = defaultdict(float)
    free = []
    for heads, tails, walls in _possible_tosses(dilemma):
        chance = dilemma.chance_that(safe=heads, mines=tails | walls)
        for cell in heads | tails:
            stakes[cell] += chance
            if isclose(chance, dilemma.risk[cell]):
                free.append(cell)
        if chance > _LIKELY:
            for cell in walls:
                stakes[cell] += chance
    return stakes, free


def _possible_tosses(dilemma: Dilemma) -> Iterator[Toss]:
    """Two cells side by side, and the two diagonals of a square."""
    cols = dilemma.position.cols
    undecided = dilemma.puzzle.undecided
    for cell in sorted(dilemma.frontier | dilemma.beside_frontier):
        right, below = cell + 1, cell + cols
        shapes = [({cell}, {below})]
        if right % cols:
            shapes += [({cell}, {right}), ({cell, below + 1}, {right, below})]
        for heads, tails in shapes:
            if heads <= undecided and tails <= undecided:
                cells = heads | tails
                onlookers = _seeing(dilemma, heads) ^ _seeing(dilemma, tails)
                onlookers -= cells
                walls = onlookers - dilemma.puzzle.mines
                if len(walls) <= _MOST_WALLS and walls <= undecided:
                    yield Toss(frozenset(heads), frozenset(tails), frozenset(walls))


def _seeing(dilemma: Dilemma, cells: set[int]) -> set[int]:
    """The cells that touch an odd number of these."""
    seeing: set[int] = set()
    for cell in cells:
        seeing.symmetric_difference_update(dilemma.neighbours[cell])
    return seeing
