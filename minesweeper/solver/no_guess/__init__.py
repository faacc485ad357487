"""Boards that logic alone can clear from the first dig."""

from dataclasses import replace
from time import monotonic

from minesweeper.engine.errors import InputError
from minesweeper.engine.scatter import protected_cells, random_source
from minesweeper.engine.settings import Settings
from minesweeper.solver.no_guess.bitboard import BitBoard, choose
from minesweeper.solver.no_guess.playthrough import MOST_AROUND_A_NUMBER, Playthrough
from minesweeper.solver.no_guess.repair import unstick

__all__ = ["CannotDeal", "deal_no_guess"]

# The clock can only end the search. All else is counted, so a seed's board is the same anywhere.
TIME_LIMIT = 1.7
REDEAL_CELLS = 100_000
REDEAL_DENSITY = 0.25
MAX_REDEALS = 500
REPAIRED_DEALS = 50


class CannotDeal(InputError):
    """No board without a guess was found for these settings."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            f"no {settings.rows}x{settings.cols}/{settings.mines} board without a guess was found"
            " from that first cell: try another cell or mine count, or turn no-guess off"
        )


def deal_no_guess(settings: Settings, first: int) -> frozenset[int]:
    """The mines of a board that has been solved from `first` without a guess."""
    deadline = monotonic() + TIME_LIMIT
    random = random_source(settings)
    grid = BitBoard(settings.rows, settings.cols)
    movable = grid.everything ^ grid.pack(_kept_clear(settings, first))
    start = grid.pack([first])

    def fresh_deal() -> Playthrough:
        return Playthrough(grid, choose(movable, settings.mines, random), start)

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
            if monotonic() > deadline:
                raise CannotDeal(settings)
            unstick(play, movable, random)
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
