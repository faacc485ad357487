"""Perfect play, by searching the whole game tree over a short list of layouts.

A set of layouts is an integer with a bit for each. The value of a set is the number of its
layouts that the best strategy wins.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from operator import itemgetter

from minesweeper.engine.position import Position
from minesweeper.solver.guessing.forced_guess import ForcedGuess
from minesweeper.solver.odds import Analysis
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import Cells
from minesweeper.solver.odds.counting import CountedRegion
from minesweeper.solver.odds.exact import Odds
from minesweeper.solver.odds.settle import settle

MOST_LAYOUTS = 1200  # a search of more seldom ends within its budget
# One figure for the best dig and for the chances, so that no verdict sees further than its hint.
SEARCH_STEPS = 350_000
_MOST_CELLS = 100  # bounds the depth of the recursion

# The layouts in which a cell is safe, the same split by the number that it shows, and the cell.
Dig = tuple[int, list[int], int]


def isolated_regions(guess: ForcedGuess, most_layouts: int) -> Iterator[tuple[Cells, list[Cells]]]:
    """The cells and layouts of each region that is a game of its own."""
    for counted in guess.odds.counted_regions:
        (mines, count), *other_counts = counted.layouts.items()
        if other_counts or count > most_layouts:
            continue
        cells = counted.region.cells
        outside = frozenset().union(*map(guess.around, cells)) - cells
        if not outside:
            yield cells, counted.layouts_with(mines)
        elif count == 2:
            first, second = counted.layouts_with(mines)
            if all(len(seen & first) == len(seen & second) for seen in map(guess.around, outside)):
                yield cells, [first, second]


def all_layouts(guess: ForcedGuess) -> list[Cells]:
    """Every way to place the mines that are left."""
    odds = guess.odds
    frontier = CountedRegion.of(guess.system.constraints, odds.budget)
    return [
        layout.union(inside)
        for held in frontier.layouts
        if 0 <= odds.mines_left - held <= len(odds.interior)
        for layout in frontier.layouts_with(held)
        for inside in combinations(odds.interior, odds.mines_left - held)
    ]


def perfect_dig(guess: ForcedGuess, cells: Cells, layouts: Sequence[Cells], budget: Budget) -> int:
    """The one of `cells` that wins the most of these layouts."""
    digs = _digs(guess, cells, layouts, budget)
    return _GameTreeSearch(budget).best((1 << len(layouts)) - 1, digs, floor=0)[1]


def is_endgame(position: Position) -> bool:
    """Whether so few layouts fit that `win_chances` searches them."""
    with suppress(OverBudget):
        return Odds.of(settle(position), Budget(400_000, seconds=1)).layouts <= MOST_LAYOUTS
    return False


def win_chances(position: Position, analysis: Analysis, cells: Iterable[int]) -> dict[int, float]:
    """The chance of winning the game with perfect play, after digging each of these hidden cells.

    The best dig comes last, unless it is among them. What the budget does not cover is left out.
    """
    if not (analysis.exact and is_endgame(position)):
        return {}
    chances: dict[int, float] = {}
    budget = Budget(SEARCH_STEPS, seconds=1)
    with suppress(OverBudget):
        guess = ForcedGuess(position, analysis.mines, budget)
        layouts, search = all_layouts(guess), _GameTreeSearch(budget)
        digs = _digs(guess, guess.system.undecided | guess.system.safe, layouts, budget)
        most, best = search.best((1 << len(layouts)) - 1, digs, floor=0)
        outcomes = {cell: showing for _, showing, cell in digs}
        with suppress(OverBudget):
            for cell in cells:
                wins = (search.wins(it, digs, floor=0) for it in outcomes.get(cell, ()))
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
