"""Boards that logic alone can clear from the first dig.

Boards are dealt afresh until one is solvable. Those too dense to come out right by chance are
repaired: a stuck number is freed by making its undecided cells all safe or all mines. The
difference is made up among other undecided cells where possible, which spoils no earlier deduction.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from math import inf
from random import Random
from time import thread_time

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.engine.scatter import protected_cells, random_source
from minesweeper.engine.settings import Level, Settings
from minesweeper.solver.no_guess.playthrough import (
    MOST_AROUND_A_NUMBER,
    BitBoard,
    Playthrough,
    choose,
)
from minesweeper.solver.odds import analyse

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

    def __init__(self, settings: Settings, is_from_any_cell: bool = False) -> None:
        super().__init__(settings, is_from_any_cell)  # so that it can come from another process

    def __str__(self) -> str:
        settings, is_from_any_cell = self.args
        kind = f"of level {settings.level}" if settings.level else "without a guess"
        other = (
            ": try another" if is_from_any_cell else " from that first cell: try another cell or"
        )
        change = "choose another level" if settings.level else "turn no-guess off"
        shape = f"{settings.rows}x{settings.cols}/{settings.mines}"
        return f"no {shape} board {kind} was found{other} mine count, or {change}"


def check_dealable(settings: Settings) -> None:
    """Refuses settings that give no board from the middle, nor from a corner."""
    for first in (settings.rows // 2 * settings.cols + settings.cols // 2, 0):
        with suppress(CannotDeal):
            deal_no_guess(settings, first)
            return
    raise CannotDeal(settings, is_from_any_cell=True)


def deal_no_guess(settings: Settings, first: int) -> frozenset[int]:
    """The mines of a board that has been solved from `first` without a guess."""
    dealer = _Dealer(settings, first, thread_time() + TIME_LIMIT)
    mines = dealer.of_level(settings.level) if settings.level else dealer.of_any_level()
    return dealer.grid.unpack(mines)


class _Dealer:
    def __init__(self, settings: Settings, first: int, deadline: float) -> None:
        self.settings, self.first, self.deadline = settings, first, deadline
        self.random = random_source(settings)
        self.grid = BitBoard(settings.rows, settings.cols)
        self.movable = self.grid.everything ^ self.grid.pack(_kept_clear(settings, first))

    def of_any_level(self) -> int:
        for _ in range(_redeals(self.settings)):
            if (play := self._fresh()).solve():
                return play.mines
        for _ in range(REPAIRED_DEALS):
            play = self._fresh()
            for _ in range(self.settings.cells):
                # A repair can spoil an earlier step, so the board is played once more.
                if play.solve() and (play := self._begun(play.mines)).solve():
                    return play.mines
                self._check_time()
                _repair(play, self.movable, self.random)
        raise CannotDeal(self.settings)

    def of_level(self, level: Level) -> int:
        wanted = EFFORTS[level]
        for _ in range(_redeals(self.settings) * LEVEL_REDEALS[level]):
            if effort(play := self._fresh(), wanted[-1]) in wanted:
                return play.mines
        any_level = replace(self.settings, level=None, seed=self.random.getrandbits(62))
        mines = _Dealer(any_level, self.first, self.deadline).of_any_level()
        if moved := moved_to_level(level, mines, self.movable, self._begun, self.random):
            return moved
        raise CannotDeal(self.settings)

    def _fresh(self) -> Playthrough:
        return self._begun(choose(self.movable, self.settings.mines, self.random))

    def _begun(self, mines: int) -> Playthrough:
        self._check_time()
        return Playthrough(self.grid, mines, self.grid.pack([self.first]))

    def _check_time(self) -> None:
        if thread_time() > self.deadline:
            raise CannotDeal(self.settings)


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


# How much logic a board needs, and the search for one that needs just so much.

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
