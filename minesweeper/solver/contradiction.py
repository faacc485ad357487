"""What is at fault in an impossible position, and which mine counts its numbers allow."""

from contextlib import suppress
from itertools import islice

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.hints.clues import (
    NOTHING,
    Clue,
    by_cell,
    covered,
    groups,
    linked,
    read_clues,
)
from minesweeper.solver.hints.minimal import needed, totals
from minesweeper.solver.odds.budget import Budget, OverBudget

_EFFORT = 4_000_000, 1.0  # steps and seconds, for each of counting, finding and trimming


def possible_mine_counts(position: Position) -> list[int] | None:
    """In order. Empty if the numbers clash, and None if they are too tangled to tell."""
    if _too_large(position):
        return []
    clues, count = read_clues(position)
    with suppress(OverBudget):
        possible = totals(clues, count.cells, Budget(*_EFFORT))
        return [mines for mines in range(possible.bit_length()) if possible >> mines & 1]
    return None


def numbers_at_fault(position: Position) -> tuple[int, ...]:
    """Numbers that cannot all hold, whatever the mine count. Empty if none are found.

    Without any one of them the others can hold, unless the budget ran out while trimming.
    """
    if alone := _too_large(position):
        return (alone[0],)
    with suppress(OverBudget):
        clash = _nearby_clash(read_clues(position)[0], Budget(*_EFFORT))
        return tuple(sorted(it.numbers[0] for it in needed(clash, NOTHING, None, Budget(*_EFFORT))))
    return ()


def _too_large(position: Position) -> list[int]:
    """The numbers that have fewer hidden neighbours than they need."""
    numbers, around = position.numbers, neighbour_table(position.rows, position.cols)
    return [
        cell
        for cell, number in enumerate(numbers)
        if number and number > sum(numbers[it] is None for it in around[cell])
    ]


def _nearby_clash(clues: list[Clue], budget: Budget) -> list[Clue]:
    """Small patches come first: they are quick to count, and easy to take in."""
    touching, untried, size = by_cell(clues), groups(clues), 8
    while untried:
        for group in untried:
            for start in group[:: size // 8 if len(group) > size else size]:
                patch = list(islice(linked(start, touching), size))
                if not totals(patch, covered(patch), budget):
                    return patch
        untried, size = [group for group in untried if len(group) > size], 2 * size
    return []
