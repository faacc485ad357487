"""Moves mines where a playthrough is stuck, for boards too dense to come out right by chance.

A stuck number is freed by making its undecided cells all safe or all mines. The difference is
made up among other undecided cells where possible, which cannot spoil an earlier deduction.
"""

from random import Random

from minesweeper.solver.no_guess.bitboard import choose
from minesweeper.solver.no_guess.playthrough import Playthrough

STUCK_NUMBERS_PER_CHANGE = 12


def unstick(play: Playthrough, movable: int, random: Random) -> None:
    """Swap some mines with safe cells, all of them `movable`, to let the playthrough go on."""
    near = play.grid.near
    frontier = play.undecided & near(play.numbers)
    if frontier:
        stuck = play.numbers & near(frontier)
        chosen = choose(stuck, 1 + stuck.bit_count() // STUCK_NUMBERS_PER_CHANGE, random)
        area = frontier & near(chosen)
        fill = _should_fill(play, frontier, random)
    else:  # walled in by mines, so make a gap
        area = choose(play.mines & ~play.undecided & near(play.undecided), 1, random)
        fill = False

    wanted = play.mines if fill else ~play.mines
    unwanted = area & movable & ~wanted
    swaps = 0
    for source in (play.undecided & ~frontier, play.undecided, near(near(area)), movable):
        short = unwanted.bit_count() - swaps.bit_count()
        swaps |= choose(source & movable & wanted & ~(area | swaps), short, random)
    play.mines ^= swaps | choose(unwanted, swaps.bit_count(), random)


def _should_fill(play: Playthrough, frontier: int, random: Random) -> bool:
    """Whether to add mines rather than remove them, so that they stay evenly spread."""
    if frontier == play.undecided:
        return random.random() < 0.5
    safe_ahead = (play.undecided & ~play.mines).bit_count()
    if frontier.bit_count() <= 6 + safe_ahead // 40:
        return False  # more mines could close so narrow a way on
    safe_in_all = play.grid.cells - play.mines.bit_count()
    return safe_ahead / play.undecided.bit_count() < safe_in_all / play.grid.cells
