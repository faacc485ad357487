"""A position in which no cell is safe."""

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.odds.budget import Budget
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
