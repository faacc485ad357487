"""Scoring a guess by the chance of surviving it and the move after it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from minesweeper.solver.guessing.dilemma import Dilemma
from minesweeper.solver.odds.budget import OverBudget
from minesweeper.solver.odds.exact import Odds, Supposition
from minesweeper.solver.odds.puzzle import Cells, ImpossiblePosition

_INTERIOR_CANDIDATES = 12
# The method, and these two weights, follow David Hill's solver.
_RUNNER_UP = 0.2  # of the second-safest next move: two ways forward are better than one
_TOSS_CREDIT = 0.9  # of a cell's stake in coin tosses
_NEGLIGIBLE = 0.001  # numbers this unlikely are not looked into
_ROUNDING_ERROR = 1e-9


def most_promising(dilemma: Dilemma, stakes: Mapping[int, float], cells: Iterable[int]) -> int:
    """The best of `cells`, or of as many as the budget covers, or a cell that outdoes it."""

    def safety(cell: int) -> float:
        risk = dilemma.risk[cell]
        return round(1 - risk + _TOSS_CREDIT * min(stakes.get(cell, 0.0), risk, 1 - risk), 9)

    def rank(cell: int) -> tuple[float, int, int]:
        return -safety(cell), len(dilemma.around(cell)), cell

    rivals = sorted(cells, key=rank)
    choice = rivals[0]
    with suppress(OverBudget):
        while rivals:
            best = 0.0
            for cell in rivals:
                if safety(cell) <= best:
                    break
                score = safety(cell) * outlook(dilemma, cell, floor=best / safety(cell))
                if score > best + _ROUNDING_ERROR:
                    best, choice = score, cell
            rivals = sorted(_safer_than(dilemma, choice), key=rank) if best else []
    return choice


def _safer_than(dilemma: Dilemma, cell: int) -> list[int]:
    """Cells that are safe whenever `cell` is, and sometimes when it is not: better dug first."""
    supposed = Supposition(dilemma.odds, [frozenset({cell})]).holding(0)
    implied = (other for risk, cells in supposed.groups() if risk == 0 for other in cells)
    return [it for it in implied if dilemma.risk[it] < dilemma.risk[cell] - _ROUNDING_ERROR]


def candidates(dilemma: Dilemma) -> list[int]:
    """The frontier, and the interior cells whose number would be easiest to use."""
    interior = dilemma.odds.interior
    kinds: dict[tuple[int, Cells], int] = {}  # cells of one kind score the same
    for cell in sorted(interior & _sheltered(dilemma) or interior):
        around = dilemma.around(cell)
        kinds.setdefault((len(around & interior), around - interior), cell)
    easiest = sorted(kinds, key=itemgetter(0))[:_INTERIOR_CANDIDATES]
    return [*dilemma.frontier, *map(kinds.__getitem__, easiest)]


def _sheltered(dilemma: Dilemma) -> Cells:
    """The corners of the board, and cells beside the frontier or a proven mine."""
    cols, cells = dilemma.position.cols, len(dilemma.position.numbers)
    beside_mines = (dilemma.neighbours[mine] for mine in dilemma.puzzle.mines)
    return dilemma.beside_frontier.union((0, cols - 1, cells - cols, cells - 1), *beside_mines)


def outlook(dilemma: Dilemma, cell: int, floor: float = 0.0) -> float:
    """How safe the next move is likely to be, or 0 if `cell` can show only one number.

    Gives up once the answer cannot beat `floor`.
    """
    around = dilemma.around(cell)
    if not around:
        return 0.0
    dug = Supposition(dilemma.odds, [frozenset({cell}), around])
    expected = sum(dilemma.risk[neighbour] for neighbour in around)
    safety = unseen = 1.0
    for number in sorted(range(len(around) + 1), key=lambda number: abs(number - expected)):
        try:
            odds = dug.holding(0, number)
        except ImpossiblePosition:
            continue
        chance = dilemma.chance_of(odds) / (1 - dilemma.risk[cell])
        if chance > 1 - _ROUNDING_ERROR:
            return 0.0
        safety -= chance * _next_risk(dilemma, cell, odds)
        unseen -= chance
        if safety <= floor or unseen < _NEGLIGIBLE:
            break
    return safety


def _next_risk(dilemma: Dilemma, dug: int, odds: Odds) -> float:
    """The risk of the next useful move, once `dug` has shown the number that `odds` supposes."""
    odds.budget.spend(10 * len(dilemma.frontier))
    groups = sorted(odds.groups(), key=itemgetter(0))
    decided = frozenset().union(*(cells for risk, cells in groups if risk in (0.0, 1.0)))
    scopes = [scope for tally in odds.tallies for scope in tally.region.scopes]

    def telling(cell: int) -> bool:
        """False if the clues already give the number that the cell would show."""
        unknown = dilemma.around(cell) - decided
        if not unknown.isdisjoint(odds.interior):
            return True
        known = decided | {cell}
        for scope in scopes:
            if not unknown.isdisjoint(scope) and scope - known <= unknown:
                unknown -= scope
        return bool(unknown)

    risks = (
        risk
        for risk, cells in groups
        if risk < 1
        for cell in cells
        if cell != dug and telling(cell)
    )
    safest = list(islice(risks, 2)) or [next((risk for risk, _ in groups if 0 < risk < 1), 0.0)]
    return (1 - _RUNNER_UP) * safest[0] + _RUNNER_UP * safest[-1]
