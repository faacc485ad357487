"""Which cell to dig.

With few layouts left it plays perfectly, and otherwise it looks one move ahead. Both read the
position through a `ForcedGuess`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import isclose
from operator import itemgetter
from typing import NamedTuple

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.odds import Analysis, analyse
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import Cells, ImpossiblePosition, settle
from minesweeper.solver.odds.counting import Odds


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


def _choose(guess: "ForcedGuess") -> int:
    search = Budget(SEARCH_STEPS, seconds=1)
    with suppress(OverBudget):
        for cells, layouts in isolated_regions(guess, MOST_LAYOUTS):
            return perfect_dig(guess, cells, layouts, search)
        if guess.odds.layouts <= MOST_LAYOUTS:
            return perfect_dig(guess, guess.system.undecided, guess.odds.all_layouts(), search)
    unavoidable, free = fifty_fifty_risks(guess)
    informative = [cell for cell in free if outlook(guess, cell)]
    return most_promising(guess, unavoidable, informative or candidates(guess))


# A position in which no cell is safe, and the 50/50 that no waiting avoids.


class ForcedGuess:
    """The exact odds with the proven `mines` taken out, and the board that they lie on."""

    def __init__(self, position: Position, mines: Cells, budget: Budget) -> None:
        system = settle(position)
        self.position = position
        self.neighbours = neighbour_table(position.rows, position.cols)
        self.system = system.deciding(frozenset(), mines - system.mines)
        self.odds = Odds.of(self.system, budget)
        self.risk = _by_cell(self.odds)
        self.frontier = self.system.undecided - self.odds.interior
        self.beside_frontier = self.odds.interior & frozenset().union(
            *map(self.around, self.frontier)
        )

    def around(self, cell: int) -> Cells:
        """The undecided cells that `cell` would count."""
        return self.system.undecided.intersection(self.neighbours[cell])

    def risks_if(self, cell: int, mines: int) -> dict[int, float]:
        return _by_cell(self.odds.supposing((frozenset({cell}), mines)))

    def chance_that(self, safe: Cells, mines: Cells) -> float:
        try:
            return self.odds.chance_of(self.odds.supposing((safe, 0), (mines, len(mines))))
        except ImpossiblePosition:
            return 0.0


def _by_cell(odds: Odds) -> dict[int, float]:
    return {cell: risk for risk, cells in odds.risks() for cell in cells}


def fifty_fifty(position: Position, analysis: Analysis, cell: int) -> tuple[Cells, Cells] | None:
    """The two sides of a 50/50 that nothing can ever settle, if `cell` is on the first of them.

    One side is all mines and the other all safe, and no other cell that could ever show a
    number would show a different one if they were swapped.
    """
    if not (analysis.exact and isclose(analysis.risk[cell], 0.5)):
        return None
    try:
        guess = ForcedGuess(position, analysis.mines, Budget(1_000_000, seconds=1))
        if_safe, if_mine = guess.risks_if(cell, mines=0), guess.risks_if(cell, mines=1)
    except OverBudget:
        return None
    same, opposite = (
        frozenset(other for other in if_safe if (if_safe[other], if_mine[other]) == risks)
        for risks in ((0, 1), (1, 0))
    )
    around, near = guess.neighbours, position.around(same | opposite)
    is_hidden = all(
        len(same.intersection(around[outside])) == len(opposite.intersection(around[outside]))
        for outside in near - same - opposite - analysis.mines
    )
    return (same, opposite) if is_hidden and len(same) == len(opposite) else None


# Perfect play, by searching the whole game tree over a short list of layouts.
#
# A set of layouts is an integer with a bit for each. The value of a set is the number of its
# layouts that the best strategy wins.

MOST_LAYOUTS = 1200  # a search of more seldom ends within its budget
# One figure for the best dig and for the chances, so that no verdict sees further than its hint.
SEARCH_STEPS = 350_000
_MOST_CELLS = 100  # bounds the depth of the recursion

# The layouts in which a cell is safe, the same split by the number that it shows, and the cell.
Dig = tuple[int, list[int], int]


def isolated_regions(guess: ForcedGuess, most_layouts: int) -> Iterator[tuple[Cells, list[Cells]]]:
    """The cells and layouts of each region that is a game of its own."""
    for region in guess.odds.regions:
        count, *other_counts = region.layouts
        if other_counts or count > most_layouts:
            continue
        cells = region.cells
        outside = frozenset().union(*map(guess.around, cells)) - cells
        if not outside:
            yield cells, region.layouts_with(region.fewest)
        elif count == 2:
            first, second = region.layouts_with(region.fewest)
            if all(len(seen & first) == len(seen & second) for seen in map(guess.around, outside)):
                yield cells, [first, second]


def perfect_dig(guess: ForcedGuess, cells: Cells, layouts: Sequence[Cells], budget: Budget) -> int:
    """The one of `cells` that wins the most of these layouts."""
    digs = _digs(guess, cells, layouts, budget)
    return _GameTreeSearch(budget).best((1 << len(layouts)) - 1, digs, floor=0)[1]


def is_endgame(position: Position) -> bool:
    """Whether so few layouts fit that `win_chances` searches them."""
    with suppress(OverBudget):
        return bool(Odds.of(settle(position), Budget(400_000, seconds=1)).layouts <= MOST_LAYOUTS)
    return False


def win_chances(position: Position, analysis: Analysis, cells: Iterable[int]) -> dict[int, float]:
    """The chance of winning the game with perfect play, after digging each of these hidden cells.

    The best dig comes last, unless it is among them. What the budget does not cover is left out.
    """
    undecided = position.numbers.count(None) - len(analysis.mines)
    if not (analysis.exact and undecided <= _MOST_CELLS and is_endgame(position)):
        return {}
    chances: dict[int, float] = {}
    budget = Budget(SEARCH_STEPS, seconds=1)
    with suppress(OverBudget):
        guess = ForcedGuess(position, analysis.mines, budget)
        layouts, search = guess.odds.all_layouts(), _GameTreeSearch(budget)
        digs = _digs(guess, guess.system.undecided | guess.system.safe, layouts, budget)
        most, best = search.best((1 << len(layouts)) - 1, digs, floor=0)
        outcomes = {cell: showing for _, showing, cell in digs}
        with suppress(OverBudget):
            for cell in cells:
                wins = (search.wins(shown, digs, floor=0) for shown in outcomes.get(cell, ()))
                chances[cell] = sum(wins) / len(layouts)
        chances[best] = most / len(layouts)
    return chances


def _digs(guess: ForcedGuess, cells: Cells, layouts: Sequence[Cells], budget: Budget) -> list[Dig]:
    if len(cells) > _MOST_CELLS:
        raise OverBudget
    budget.spend(len(layouts) * len(cells))
    mined = dict.fromkeys(cells, 0)
    for index, layout in enumerate(layouts):
        for cell in layout:
            mined[cell] |= 1 << index
    everything = (1 << len(layouts)) - 1
    digs = []
    for cell in sorted(cells):
        safe = everything ^ mined[cell]
        showing = [safe]  # by the number that the cell shows
        for neighbour in guess.around(cell) & cells:
            mine = mined[neighbour]
            showing = [
                same & ~mine | one_less & mine
                for same, one_less in zip([*showing, 0], [0, *showing], strict=True)
            ]
        digs.append((safe, [outcome for outcome in showing if outcome], cell))
    return digs


class _GameTreeSearch:
    """Branch and bound. A value at or below the `floor` asked for is only an upper limit."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._values: dict[int, int] = {}
        self._limits: dict[int, int] = {}

    def best(self, layouts: int, digs: list[Dig], floor: int) -> tuple[int, int]:
        """The value of these layouts, and the cell that achieves it."""
        self._budget.spend(20 + len(digs))
        ranked = [((dig[0] & layouts).bit_count(), dig) for dig in digs if dig[0] & layouts]
        ranked.sort(key=itemgetter(0), reverse=True)
        digs = [dig for _, dig in ranked]
        best, choice = 1, digs[0][2]  # even a blind player wins one layout
        for survivors, dig in ranked:
            if survivors <= floor:
                return max(best, survivors), choice
            outcomes = [both for outcome in dig[1] if (both := outcome & layouts)]
            if len(outcomes) == 1:  # it tells nothing, so it can always wait
                digs.remove(dig)
                continue
            wins = self._wins_after(survivors, outcomes, digs, floor)
            best = max(best, wins)
            if wins > floor:
                floor, choice = wins, dig[2]
            if survivors == layouts.bit_count():  # a free look cannot be bettered
                break
        return best, choice

    def _wins_after(self, wins: int, outcomes: list[int], digs: list[Dig], floor: int) -> int:
        """Starts from winning every outcome, and takes away the losses in each."""
        self._budget.spend(20)
        for layouts in sorted(outcomes, key=int.bit_count):
            if (count := layouts.bit_count()) > 1:
                wins -= count
                wins += self.wins(layouts, digs, floor - wins)
                if wins <= floor:
                    break
        return wins

    def wins(self, layouts: int, digs: list[Dig], floor: int) -> int:
        if layouts in self._values:
            return self._values[layouts]
        if layouts in self._limits and self._limits[layouts] <= floor:
            return self._limits[layouts]
        wins, _ = self.best(layouts, digs, floor)
        (self._values if wins > floor else self._limits)[layouts] = wins
        return wins


# Scoring a guess by the chance of surviving it and the move after it.
#
# A 50/50 that no move elsewhere can resolve costs the same whenever it is taken, and taken early it
# shows more. So the risk that comes from one is mostly left out of a cell's score.

_INTERIOR_CANDIDATES = 12
# The method follows David Hill's solver. docs/figures.md says how the weights were fitted.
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
    implied = (other for other, risk in guess.risks_if(cell, mines=0).items() if risk == 0)
    return [other for other in implied if guess.risk[other] < guess.risk[cell] - _ROUNDING_ERROR]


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
    expected = sum(guess.risk[neighbour] for neighbour in around)
    safety = unseen = 1.0
    for number in sorted(range(len(around) + 1), key=lambda number: abs(number - expected)):
        try:
            odds = guess.odds.supposing((frozenset({cell}), 0), (around, number))
        except ImpossiblePosition:
            continue
        chance = guess.odds.chance_of(odds) / (1 - guess.risk[cell])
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
    groups = sorted(odds.risks(), key=itemgetter(0))
    decided = frozenset().union(*(cells for risk, cells in groups if risk in (0.0, 1.0)))
    scopes = [scope for region in odds.regions for scope, _ in region.constraints]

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
    risk = next(risks, next((risk for risk, _ in groups if 0 < risk < 1), 0.0))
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
