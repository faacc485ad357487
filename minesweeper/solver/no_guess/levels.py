"""How much logic a board needs, and the search for one that needs just so much."""

from collections.abc import Callable
from math import inf
from random import Random

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.engine.settings import Level
from minesweeper.solver.no_guess.playthrough import Playthrough, choose
from minesweeper.solver.odds import analyse

# Effort is 0 for one number throughout, 1 for two numbers, and else 1 more than the hard moments.
EFFORTS: dict[Level, range] = {
    "easy": range(1),
    "medium": range(1, 2),
    "hard": range(2, 4),
    "evil": range(4, 10_000),
}
MINES_MOVED = 3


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
    grid = play.grid
    rows, mines = grid.cells // grid.cols, grid.unpack(play.mines)
    around, numbers = neighbour_table(rows, grid.cols), list[int | None]([None] * grid.cells)
    for cell in grid.unpack(play.numbers):
        numbers[cell] = len(mines.intersection(around[cell]))
    found = analyse(Position(rows, grid.cols, len(mines), tuple(numbers)))
    return grid.pack(found.safe | found.mines) & play.undecided if found.exact and found.safe else 0


def moved_to_level(
    level: Level,
    mines: int,
    movable: int,
    played: Callable[[int], Playthrough],
    random: Random,
) -> int:
    """Move a few mines at a time, keeping what is no further from the level. `played` may raise."""
    wanted = EFFORTS[level]

    def distance(layout: int) -> float:
        found = effort(played(layout), EFFORTS["evil"].stop)
        return inf if found is None else max(wanted[0] - found, found - wanted[-1], 0)

    left = distance(mines)
    while left:
        count = min(MINES_MOVED, mines.bit_count(), (movable ^ mines).bit_count())
        moved = mines ^ choose(mines, count, random) ^ choose(movable ^ mines, count, random)
        if (now := distance(moved)) <= left:
            mines, left = moved, now
    return mines
