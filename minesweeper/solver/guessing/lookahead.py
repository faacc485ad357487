"""Scoring a guess by the chance of surviving it and the move after it.

A 50/50 that no move elsewhere can resolve costs the same whenever it is taken, and taken early it
shows more. So the risk that comes from one is mostly left out of a cell's score.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from math import isclose
from operator import itemgetter
from typing import NamedTuple

from minesweeper.solver.guessing.forced_guess import ForcedGuess
from minesweeper.solver.odds.budget import OverBudget
from minesweeper.solver.odds.constraints import Cells, ImpossiblePosition
from minesweeper.solver.odds.exact import Odds, Supposition

_INTERIOR_CANDIDATES = 12
# The method follows David Hill's solver. docs/solver.md says how the weights were fitted.
_NEXT_RISKS = 0.62, 0.26, 0.2, 0.08, 0.07  # of the safest next moves: more ways on are better
_BESIDE_FRONTIER = 0.98  # such a cell's quick answers are worth less than they look
_UNAVOIDABLE_DISCOUNT = 0.9  # of the risk that 50/50s would take anyway
_NEGLIGIBLE = 0.001  # numbers this unlikely are not looked into
_ROUNDING_ERROR = 1e-9
_MOST_NEEDED_MINES = 2  # a 50/50 that needs more unproven mines is too unlikely to matter
_LIKELY = 0.025  # a 50/50 this likely also discounts the risk of the mines that it needs


def most_promising(
    guess: ForcedGuess, unavoidable: Mapping[int, float], cells: Iterable[int]
) -> int:
    """The best of `cells`, or of as many as the budget covers, or a cell that outdoes it."""

    def safety(cell: int) -> float:
        risk = guess.risk[cell]
        return round(
            1 - risk + _UNAVOIDABLE_DISCOUNT * min(unavoidable.get(cell, 0.0), risk, 1 - risk), 9
        )

    def rank(cell: int) -> tuple[float, int, int]:
        return -safety(cell), len(guess.around(cell)), cell

    contenders = sorted(cells, key=rank)
    choice = contenders[0]
    with suppress(OverBudget):
        while contenders:
            best = 0.0
            for cell in contenders:
                if safety(cell) <= best:
                    break
                most = safety(cell) * (_BESIDE_FRONTIER if cell in guess.beside_frontier else 1)
                score = most * outlook(guess, cell, floor=best / most) if most > best else 0
                if score > best + _ROUNDING_ERROR:
                    best, choice = score, cell
            contenders = sorted(_safer_than(guess, choice), key=rank) if best else []
    return choice


def _safer_than(guess: ForcedGuess, cell: int) -> list[int]:
    """Cells that are safe whenever `cell` is, and sometimes when it is not: better dug first."""
    supposed = Supposition(guess.odds, [frozenset({cell})]).holding(0)
    implied = (other for risk, cells in supposed.groups() if risk == 0 for other in cells)
    return [it for it in implied if guess.risk[it] < guess.risk[cell] - _ROUNDING_ERROR]


def candidates(guess: ForcedGuess) -> list[int]:
    """The frontier, and the interior cells whose number would be easiest to use."""
    interior = guess.odds.interior
    kinds: dict[tuple[int, Cells], int] = {}  # cells of one kind score the same
    for cell in sorted(interior):
        around = guess.around(cell)
        kinds.setdefault((len(around & interior), around - interior), cell)
    easiest = sorted(kinds, key=itemgetter(0))[:_INTERIOR_CANDIDATES]
    return [*guess.frontier, *map(kinds.__getitem__, easiest)]


def outlook(guess: ForcedGuess, cell: int, floor: float = 0.0) -> float:
    """How safe the next move is likely to be, or 0 if `cell` can show only one number.

    Gives up once the answer cannot beat `floor`.
    """
    around = guess.around(cell)
    if not around:
        return 0.0
    dug = Supposition(guess.odds, [frozenset({cell}), around])
    expected = sum(guess.risk[neighbour] for neighbour in around)
    safety = unseen = 1.0
    for number in sorted(range(len(around) + 1), key=lambda number: abs(number - expected)):
        try:
            odds = dug.holding(0, number)
        except ImpossiblePosition:
            continue
        chance = guess.chance_of(odds) / (1 - guess.risk[cell])
        if chance > 1 - _ROUNDING_ERROR:
            return 0.0
        safety -= chance * _next_risk(guess, cell, odds)
        unseen -= chance
        if safety <= floor or unseen < _NEGLIGIBLE:
            break
    return safety


def _next_risk(guess: ForcedGuess, dug: int, odds: Odds) -> float:
    """The weighted risk of the next useful moves, once `dug` shows what `odds` supposes."""
    odds.budget.spend(10 * len(guess.frontier))
    groups = sorted(odds.groups(), key=itemgetter(0))
    decided = frozenset().union(*(cells for risk, cells in groups if risk in (0.0, 1.0)))
    scopes = [scope for counted in odds.counted_regions for scope in counted.region.scopes]

    def informative(cell: int) -> bool:
        """False if the constraints already give the number that the cell would show."""
        unknown = guess.around(cell) - decided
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
        if cell != dug and informative(cell)
    )
    risk = next(risks, next((it for it, _ in groups if 0 < it < 1), 0.0))
    total = 0.0
    for weight in _NEXT_RISKS:
        total, risk = total + weight * risk, next(risks, risk)
    return total


class FiftyFifty(NamedTuple):
    """Two ways to place mines that nothing tells apart, if all the `needed_mines` are mines."""

    first: Cells
    second: Cells
    needed_mines: Cells


def fifty_fifty_risks(guess: ForcedGuess) -> tuple[dict[int, float], list[int]]:
    """For each cell, the part of its risk that 50/50s would take later anyway.

    Also lists the cells whose whole risk is a 50/50 of their own, so that waiting saves nothing.
    """
    unavoidable: dict[int, float] = defaultdict(float)
    free = []
    for first, second, needed_mines in _possible_fifty_fifties(guess):
        chance = guess.chance_that(safe=first, mines=second | needed_mines)
        for cell in first | second:
            unavoidable[cell] += chance
            if isclose(chance, guess.risk[cell]):
                free.append(cell)
        if chance > _LIKELY:
            for cell in needed_mines:
                unavoidable[cell] += chance
    return unavoidable, free


def _possible_fifty_fifties(guess: ForcedGuess) -> Iterator[FiftyFifty]:
    """Two cells side by side, and the two diagonals of a square."""
    cols = guess.position.cols
    undecided = guess.system.undecided
    for cell in sorted(guess.frontier | guess.beside_frontier):
        right, below = cell + 1, cell + cols
        shapes = [({cell}, {below})]
        if right % cols:
            shapes += [({cell}, {right}), ({cell, below + 1}, {right, below})]
        for first, second in shapes:
            if first <= undecided and second <= undecided:
                cells = first | second
                distinguishing = _touching(guess, first) ^ _touching(guess, second)
                needed_mines = distinguishing - cells - guess.system.mines
                if len(needed_mines) <= _MOST_NEEDED_MINES and needed_mines <= undecided:
                    yield FiftyFifty(frozenset(first), frozenset(second), frozenset(needed_mines))


def _touching(guess: ForcedGuess, cells: set[int]) -> set[int]:
    """The cells that touch an odd number of these."""
    touching: set[int] = set()
    for cell in cells:
        touching.symmetric_difference_update(guess.neighbours[cell])
    return touching
