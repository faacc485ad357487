"""Which cell to dig.

`endgame` plays perfectly when few layouts remain, and `lookahead` scores the other guesses.
Both read the position through a `ForcedGuess`.
"""

from contextlib import suppress

from minesweeper.engine.errors import InputError
from minesweeper.engine.position import Position
from minesweeper.solver.guessing.endgame import (
    MOST_LAYOUTS,
    SEARCH_STEPS,
    all_layouts,
    isolated_regions,
    perfect_dig,
)
from minesweeper.solver.guessing.forced_guess import ForcedGuess
from minesweeper.solver.guessing.lookahead import (
    candidates,
    fifty_fifty_risks,
    most_promising,
    outlook,
)
from minesweeper.solver.odds import Analysis, analyse
from minesweeper.solver.odds.budget import Budget, OverBudget


def best_move(position: Position) -> int:
    """The cell to dig: a proven safe one if there is any, and otherwise the best guess."""
    return best_guess(position, analyse(position))


def best_guess(position: Position, analysis: Analysis) -> int:
    """`best_move`, for a caller that has already analysed the position."""
    if analysis.safe:
        return min(analysis.safe - position.flags or analysis.safe)
    hidden = position.hidden
    if len(hidden) == len(analysis.mines):
        raise InputError("there is nothing left to dig: every safe cell is open")
    if analysis.exact:
        with suppress(OverBudget):
            return _choose(ForcedGuess(position, analysis.mines, Budget(400_000, seconds=1)))
    return min(hidden, key=analysis.risk.__getitem__)


def _choose(guess: ForcedGuess) -> int:
    search = Budget(SEARCH_STEPS, seconds=1)
    with suppress(OverBudget):
        for cells, layouts in isolated_regions(guess, MOST_LAYOUTS):
            return perfect_dig(guess, cells, layouts, search)
        if guess.odds.layouts <= MOST_LAYOUTS:
            return perfect_dig(guess, guess.system.undecided, all_layouts(guess), search)
    unavoidable, free = fifty_fifty_risks(guess)
    informative = [cell for cell in free if outlook(guess, cell)]
    return most_promising(guess, unavoidable, informative or candidates(guess))
