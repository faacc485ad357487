"""Uniformly random mines around a first dig."""

from random import Random

from minesweeper.engine.geometry import check_on_board, neighbour_table
from minesweeper.engine.settings import Settings


def random_source(settings: Settings) -> Random:
    """The same stream for the same seed, and a fresh one when there is no seed."""
    # As text, because Random gives the integers 7 and -7 the same stream.
    return Random(None if settings.seed is None else str(settings.seed))


def protected_cells(settings: Settings, first: int) -> frozenset[int]:
    """The cells that the first dig keeps clear: its neighbours too, where there is room."""
    check_on_board(first, settings.rows, settings.cols)
    opening = frozenset((first, *neighbour_table(settings.rows, settings.cols)[first]))
    if settings.first_click == "opening" and settings.mines <= settings.cells - len(opening):
        return opening
    return frozenset({first})


def scatter(
    settings: Settings, first: int, random: Random, placed: frozenset[int] = frozenset()
) -> frozenset[int]:
    """Keep the `placed` mines that are clear of the first dig, and place the rest at random."""
    protected = protected_cells(settings, first)
    kept = placed - protected
    free = [cell for cell in range(settings.cells) if cell not in protected and cell not in kept]
    return kept.union(random.sample(free, settings.mines - len(kept)))
