"""How much logic a board needs, and the search for one that needs just so much."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from math import inf
from random import Random

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.engine.settings import Level
from minesweeper.solver.no_guess.playthrough import BitBoard, Playthrough, choose
from minesweeper.solver.odds import analyse

# Effort is 0 for one number throughout, 1 for two numbers, and else 1 more than the hard moments.
EFFORTS: dict[Level, range] = {
    "easy": range(1),
    "medium": range(1, 2),
    "hard": range(2, 4),
    "evil": range(4, 10_000),
}
MINES_MOVED = 4
MAX_TRIES = 20_000


def effort(play: Playthrough, most: int) -> int | None:
    """Plays by the easiest reasoning. None if that takes a guess, or more than `most`."""
    hard_moments, compares = 0, False
    while True:
        play.settle_single_numbers()
        if not (play.undecided & ~play.mines and play.undecided & play.mines):
            return hard_moments + 1 if hard_moments else int(compares)
        if most and (decided := play.compare_numbers()):
            compares = True
        elif hard_moments + 2 <= most and (decided := _provable(play)):
            hard_moments += 1
        else:
            return None
        play.undecided ^= decided


def _provable(play: Playthrough) -> int:
    """Every cell that can be proven, provided that a safe one is among them."""
    # Mines further off change no deduction, and without them the same moment is recognised.
    nearby = play.mines & play.grid.near(play.grid.near(play.undecided))
    return _provable_among(play.grid, play.undecided, nearby)


@lru_cache(maxsize=64)
def _provable_among(grid: BitBoard, undecided: int, mines: int) -> int:
    rows, numbers = grid.cells // grid.cols, [0] * grid.cells
    around = neighbour_table(rows, grid.cols)
    for cell in chain.from_iterable(around[mine] for mine in grid.unpack(mines)):
        numbers[cell] += 1
    hidden = grid.unpack(undecided | mines)
    shown = tuple(None if cell in hidden else number for cell, number in enumerate(numbers))
    found = analyse(Position(rows, grid.cols, mines.bit_count(), shown))
    return grid.pack(found.safe | found.mines) & undecided if found.exact and found.safe else 0


def moved_to_level(
    level: Level,
    mines: int,
    movable: int,
    begun: Callable[[int], Playthrough],
    random: Random,
) -> int | None:
    """Move a few mines at a time, keeping what is no further from the level. `begun` may raise."""
    wanted = EFFORTS[level]

    def distance(layout: int) -> float:
        found = effort(begun(layout), EFFORTS["evil"].stop)
        return inf if found is None else max(wanted[0] - found, found - wanted[-1], 0)

    left = distance(mines)
    for _ in range(MAX_TRIES):
        if not left:
            return mines
        count = min(MINES_MOVED, mines.bit_count(), (movable ^ mines).bit_count())
        moved = mines ^ choose(mines, count, random) ^ choose(movable ^ mines, count, random)
        if (now := distance(moved)) <= left:
            mines, left = moved, now
    return None
