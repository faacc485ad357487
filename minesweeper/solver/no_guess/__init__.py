"""Boards that logic alone can clear from the first dig.

Boards are dealt afresh until one is solvable. Those too dense to come out right by chance are
repaired: a stuck number is freed by making its undecided cells all safe or all mines. The
difference is made up among other undecided cells where possible, which spoils no earlier deduction.
"""

from dataclasses import replace
from random import Random
from time import thread_time

from minesweeper.engine.errors import InputError
from minesweeper.engine.scatter import protected_cells, random_source
from minesweeper.engine.settings import Settings
from minesweeper.solver.no_guess.levels import EFFORTS, effort, moved_to_level
from minesweeper.solver.no_guess.playthrough import (
    MOST_AROUND_A_NUMBER,
    BitBoard,
    Playthrough,
    choose,
)

__all__ = ["CannotDeal", "deal_no_guess"]

# The clock can only end the search. All else is counted, so a seed's board is the same anywhere.
TIME_LIMIT = 1.7  # of this thread's own work, so that a busy machine gives the same answer
REDEAL_CELLS = 100_000
REDEAL_DENSITY = 0.25
MAX_REDEALS = 500
LEVEL_REDEALS = {"easy": 50, "medium": 5, "hard": 2, "evil": 0}  # times as many; evil is too rare
REPAIRED_DEALS = 50
STUCK_NUMBERS_PER_CHANGE = 12


class CannotDeal(InputError):
    """No board without a guess was found for these settings."""

    def __init__(self, settings: Settings) -> None:
        kind = f"of level {settings.level}" if settings.level else "without a guess"
        change = "choose another level" if settings.level else "turn no-guess off"
        super().__init__(
            f"no {settings.rows}x{settings.cols}/{settings.mines} board {kind} was found"
            f" from that first cell: try another cell or mine count, or {change}"
        )


def deal_no_guess(settings: Settings, first: int) -> frozenset[int]:
    """The mines of a board that has been solved from `first` without a guess."""
    deadline = thread_time() + TIME_LIMIT
    random = random_source(settings)
    grid = BitBoard(settings.rows, settings.cols)
    movable = grid.everything ^ grid.pack(_kept_clear(settings, first))
    start = grid.pack([first])

    def fresh_deal() -> Playthrough:
        return Playthrough(grid, choose(movable, settings.mines, random), start)

    if level := settings.level:

        def played(mines: int) -> Playthrough:
            if thread_time() > deadline:
                raise CannotDeal(settings)
            return Playthrough(grid, mines, start)

        wanted = EFFORTS[level]
        for _ in range(_redeals(settings) * LEVEL_REDEALS[level]):
            mines = choose(movable, settings.mines, random)
            if effort(played(mines), wanted[-1]) in wanted:
                return grid.unpack(mines)
        any_level = replace(settings, level=None, seed=random.getrandbits(62))
        mines = grid.pack(deal_no_guess(any_level, first))
        if moved := moved_to_level(level, mines, movable, played, random):
            return grid.unpack(moved)
        raise CannotDeal(settings)

    for _ in range(_redeals(settings)):
        play = fresh_deal()
        if play.solve():
            return grid.unpack(play.mines)

    for _ in range(REPAIRED_DEALS):
        play = fresh_deal()
        for _ in range(settings.cells):
            if play.solve():
                play = Playthrough(grid, play.mines, start)  # a repair can spoil an earlier step
                if play.solve():
                    return grid.unpack(play.mines)
            if thread_time() > deadline:
                raise CannotDeal(settings)
            _repair(play, movable, random)
    raise CannotDeal(settings)


def _kept_clear(settings: Settings, first: int) -> frozenset[int]:
    """A first number above 0 proves a cell safe only if it touches every mine on the board.

    So with more mines than that, even a `safe` first click has to be an opening.
    """
    if settings.mines <= MOST_AROUND_A_NUMBER:
        return protected_cells(settings, first)
    clear = protected_cells(replace(settings, first_click="opening"), first)
    if len(clear) == 1 and settings.mines < settings.cells - 1:
        raise CannotDeal(settings)
    return clear


def _redeals(settings: Settings) -> int:
    """Dealing afresh favours no solvable board over another, so it goes first where it can win."""
    hopeful = settings.mines <= max(REDEAL_DENSITY * settings.cells, MOST_AROUND_A_NUMBER)
    return min(REDEAL_CELLS // settings.cells, MAX_REDEALS) if hopeful else 0


def _repair(play: Playthrough, movable: int, random: Random) -> None:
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
