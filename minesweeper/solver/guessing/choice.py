"""Choosing the move."""

from contextlib import suppress

from minesweeper.engine.errors import InputError
from minesweeper.engine.position import Position
from minesweeper.solver.guessing.coin_tosses import sealed_regions, toss_stakes
from minesweeper.solver.guessing.dilemma import Dilemma
from minesweeper.solver.guessing.endgame import MOST_LAYOUTS, all_layouts, perfect_dig
from minesweeper.solver.guessing.lookahead import candidates, most_promising, outlook
from minesweeper.solver.odds import Analysis, analyse
from minesweeper.solver.odds.budget import Budget, OverBudget


def best_move(position: Position) -> int:
    """The cell to dig: a proven safe one if there is any, and otherwise the best guess."""
    return best_guess(position, analyse(position))


def best_guess(position: Position, analysis: Analysis) -> int:
    """`best_move`, for a caller that has already analysed the position."""
    if analysis.safe:
        return min(analysis.safe - position.flags or analysis.safe)
    hidden = [cell for cell, number in enumerate(position.numbers) if number is None]
    if len(hidden) == len(analysis.mines):
        raise InputError("there is nothing left to dig: every safe cell is open")
    if analysis.exact:
        with suppress(OverBudget):
            return _guess(Dilemma(position, analysis.mines, Budget(400_000, seconds=1)))
    return min(hidden, key=analysis.risk.__getitem__)


def _guess(dilemma: Dilemma) -> int:
    search = Budget(350_000, seconds=1)
    with suppress(OverBudget):
        for cells, layouts in sealed_regions(dilemma, MOST_LAYOUTS):
            return perfect_dig(dilemma, cells, layouts, search)
        if dilemma.odds.layouts <= MOST_LAYOUTS:
            return perfect_dig(dilemma, dilemma.puzzle.undecided, all_layouts(dilemma), search)
    stakes, free = toss_stakes(dilemma)
    telling = [cell for cell in free if outlook(dilemma, cell)]
    return most_promising(dilemma, stakes, telling or candidates(dilemma))
