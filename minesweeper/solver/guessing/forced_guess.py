"""A position in which no cell is safe, and the 50/50 that no waiting avoids."""

from math import isclose

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.odds import Analysis
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.constraints import Cells, ImpossiblePosition
from minesweeper.solver.odds.exact import ROUNDING, Odds, Supposition
from minesweeper.solver.odds.settle import settle


class ForcedGuess:
    """The exact odds with the proven `mines` taken out, and the board that they lie on."""

    def __init__(self, position: Position, mines: Cells, budget: Budget) -> None:
        system = settle(position)
        self.position = position
        self.neighbours = neighbour_table(position.rows, position.cols)
        self.system = system.deciding(frozenset(), mines - system.mines)
        self.odds = Odds.of(self.system, budget)
        self.risk: dict[int, float] = {}
        for risk, cells in self.odds.groups():
            self.risk |= dict.fromkeys(cells, risk)
        self.frontier = self.system.undecided - self.odds.interior
        self.beside_frontier = self.odds.interior & frozenset().union(
            *map(self.around, self.frontier)
        )

    def around(self, cell: int) -> Cells:
        """The undecided cells that `cell` would count."""
        return self.system.undecided.intersection(self.neighbours[cell])

    def chance_of(self, supposed: Odds) -> float:
        """How likely a supposition is."""
        return float(ROUNDING.divide(supposed.layouts, self.odds.layouts))

    def chance_that(self, safe: Cells, mines: Cells) -> float:
        try:
            return self.chance_of(Supposition(self.odds, [safe, mines]).holding(0, len(mines)))
        except ImpossiblePosition:
            return 0.0


def fifty_fifty(position: Position, analysis: Analysis, cell: int) -> tuple[Cells, Cells] | None:
    """The two sides of a 50/50 that nothing can ever settle, if `cell` is on the first of them.

    One side is all mines and the other all safe, and no other cell that could ever show a
    number would show a different one if they were swapped.
    """
    if not (analysis.exact and isclose(analysis.risk[cell], 0.5)):
        return None
    try:
        guess = ForcedGuess(position, analysis.mines, Budget(1_000_000, seconds=1))
        supposed = Supposition(guess.odds, [frozenset({cell})])
        if_safe, if_mine = (
            {it: risk for risk, cells in supposed.holding(mines).groups() for it in cells}
            for mines in (0, 1)
        )
    except OverBudget:
        return None
    same, opposite = (
        frozenset(it for it in if_safe if (if_safe[it], if_mine[it]) == risks)
        for risks in ((0, 1), (1, 0))
    )
    around = guess.neighbours
    near = {it for member in same | opposite for it in around[member]}
    is_hidden = all(
        len(same.intersection(around[it])) == len(opposite.intersection(around[it]))
        for it in near - same - opposite - analysis.mines
    )
    return (same, opposite) if is_hidden and len(same) == len(opposite) else None
