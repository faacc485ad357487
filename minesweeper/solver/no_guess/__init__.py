"""Boards that logic alone can clear from the first dig.

Boards are dealt afresh until one is solvable. Those too dense to come out right by chance are
repaired: a stuck number is freed by making its undecided cells all safe or all mines. The
difference is made up among other undecided cells where possible, which spoils no earlier deduction.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import inf
from random import Random
from time import thread_time

from minesweeper.engine.errors import InputError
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
from minesweeper.solver.odds.constraints import grid_of

# The clock can only end the search. All else is counted, so a seed's board is the same anywhere.
TIME_LIMIT = 1.7  # of this thread's own work, so that a busy machine gives the same answer
REDEAL_CELLS = 100_000
REDEAL_DENSITY = 0.25
MAX_REDEALS = 500
LEVEL_REDEALS = {"easy": 50, "medium": 5, "hard": 2, "evil": 0}  # times as many; evil is too rare
UNSEEDED_REDEALS = 10  # times as many, at most
REPAIRED_DEALS = 50
STUCK_NUMBERS_PER_CHANGE = 12
WIDE_MOVES = 20_000  # of mines, towards a level
MIXED_MOVES = 300  # of each kind, in one search
SEARCHES = 25  # each from a new board, since one can get stuck
REACH = 4  # of the area around the first dig that most mixed moves change
CROWDED = 0.36  # the density up to which they draw mines into it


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

    def of_any_level(self, wins: Callable[[Playthrough], bool] = Playthrough.solve) -> int:
        for _ in range(_redeals(self.settings)):
            if wins(play := self._fresh()):
                return play.mines
        for _ in range(REPAIRED_DEALS):
            play = self._fresh()
            for _ in range(self.settings.cells):
                # A repair can spoil an earlier step, so the board is played once more.
                if wins(play) and wins(play := self._begun(play.mines)):
                    return play.mines
                self._check_time()
                _repair(play, self.movable, self.random)
        raise CannotDeal(self.settings)

    def of_level(self, level: Level) -> int:
        wanted, seeded = EFFORTS[level], self.settings.seed is not None
        rounds = LEVEL_REDEALS[level] if seeded else min(LEVEL_REDEALS[level], UNSEEDED_REDEALS)
        for _ in range(_redeals(self.settings) * rounds):
            if effort(play := self._fresh(), wanted[-1]) in wanted:
                return play.mines
        wide = [(4, self.movable)]
        if seeded:  # slower, but a seed's board is the one that wide moves find, if they find any
            any_level = replace(self.settings, level=None, seed=self.random.getrandbits(62))
            mines = _Dealer(any_level, self.first, self.deadline).of_any_level()
            if found := self._moved_to(wanted, mines, wide * WIDE_MOVES):
                return found
        # Hard moments have to follow one another, which is likeliest while little is open.
        nearby = self.grid.pack([self.first])
        for _ in range(REACH):
            nearby = self.grid.near(nearby) & self.grid.everything
        mixed = wide + [(count, nearby & self.movable) for count in (1, 2)]
        for _ in range(SEARCHES):
            mines = self.of_any_level(_is_easy if level == "easy" else Playthrough.solve)
            if found := self._moved_to(wanted, mines, mixed * MIXED_MOVES):
                return found
        raise CannotDeal(self.settings)

    def _moved_to(self, wanted: range, mines: int, moves: list[tuple[int, int]]) -> int | None:
        """Move so many mines in or into each area, keeping what is no further from `wanted`."""

        def distance(layout: int, furthest: float) -> float:
            found = effort(self._begun(layout), wanted[-1] + furthest)
            return inf if found is None else max(wanted[0] - found, found - wanted[-1], 0)

        left = distance(mines, inf)
        for most, area in moves:
            if not left:
                return mines
            inside, free = mines & area, area & ~mines
            is_crowded = inside.bit_count() > CROWDED * area.bit_count()
            source = inside if is_crowded else mines ^ inside or inside
            count = min(most, source.bit_count(), free.bit_count())
            moved = mines ^ choose(source, count, self.random) ^ choose(free, count, self.random)
            if (now := distance(moved, left)) <= left:
                mines, left = moved, now
        return None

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


# How much logic a board needs.

# Effort is 0 for one number throughout, 1 for two numbers, and else 1 more than the hard moments.
EFFORTS: dict[Level, range] = {
    "easy": range(1),
    "medium": range(1, 2),
    "hard": range(2, 4),
    "evil": range(4, 10_000),
}


def effort(play: Playthrough, most: float) -> int | None:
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


def _is_easy(play: Playthrough) -> bool:
    return effort(play, most=0) == 0


def _provable(play: Playthrough) -> int:
    """Every cell that can be proven, provided that a safe one is among them."""
    # Mines further off change no deduction, and without them the same moment is recognised.
    nearby = play.mines & play.grid.near(play.undecided)
    return _provable_among(play.grid, play.undecided, nearby)


@lru_cache(maxsize=1024)
def _provable_among(grid: BitBoard, undecided: int, mines: int) -> int:
    board = grid_of(grid.rows, grid.cols)
    shown = board.showing(*(board.pack(grid.as_bytes(bits)) for bits in (mines, undecided | mines)))
    found = analyse(Position(grid.rows, grid.cols, mines.bit_count(), shown))
    return grid.pack(found.safe | found.mines) & undecided if found.exact and found.safe else 0
