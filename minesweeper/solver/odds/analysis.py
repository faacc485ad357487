"""From a position to the risk of each cell."""

from dataclasses import dataclass

from minesweeper.engine.position import Position
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.estimate import estimate
from minesweeper.solver.odds.pairs import settle_pairs
from minesweeper.solver.odds.puzzle import Puzzle
from minesweeper.solver.odds.regions import split
from minesweeper.solver.odds.settle import settle
from minesweeper.solver.odds.tally import Tally, uncertain
from minesweeper.solver.odds.weigh import weigh


@dataclass(frozen=True)
class Analysis:
    """What a position says about its hidden cells. Their risk is 0.0 or 1.0 only with proof."""

    risk: tuple[float, ...]  # the chance of a mine in each cell; 0.0 on open cells
    exact: bool  # False when the position was too tangled, and some risks are estimates
    safe: frozenset[int]  # hidden cells that are proven safe
    mines: frozenset[int]  # hidden cells that are proven mines


def analyse(position: Position) -> Analysis:
    """The chance of a mine under each cell, with every layout that fits equally likely.

    Flags are ignored. Raises ImpossiblePosition if no layout fits.
    """
    puzzle = settle(position)
    exact = True
    try:
        budget = Budget(100_000, 0.2)
        tallies = [Tally.of(clues, budget) for clues in split(puzzle.clues)]
        found = _risks(puzzle, tallies, budget)
    except OverBudget:
        puzzle = settle_pairs(puzzle, Budget(1_000_000, 0.3))
        budget = Budget(1_500_000, 0.6)
        tallies, tangled = [], []
        for clues in sorted(split(puzzle.clues), key=len):
            try:
                tallies.append(Tally.of(clues, budget))
            except OverBudget:
                tangled += clues
        try:
            found = _risks(puzzle, tallies, Budget(1_000_000, 0.3))
        except OverBudget:
            tangled, found = puzzle.clues, {}
        if tangled:
            exact = False
            density = uncertain(puzzle.mines_left / len(puzzle.undecided))
            found = dict.fromkeys(puzzle.undecided, density) | found
            found |= estimate(tangled, density, Budget(1_000_000, 0.3))
    risk = [0.0] * len(position.numbers)
    for cell in puzzle.mines:
        risk[cell] = 1.0
    for cell, chance in found.items():
        risk[cell] = chance
    return Analysis(
        tuple(risk),
        exact,
        puzzle.safe.union(cell for cell, chance in found.items() if chance == 0.0),
        puzzle.mines.union(cell for cell, chance in found.items() if chance == 1.0),
    )


def _risks(puzzle: Puzzle, tallies: list[Tally], budget: Budget) -> dict[int, float]:
    interior = puzzle.undecided.difference(*(c for t in tallies for c in t.region.groups))
    weights = weigh([t.layouts for t in tallies], len(interior), puzzle.mines_left, budget)
    risk = dict.fromkeys(interior, weights.interior_risk)
    for tally, shares in zip(tallies, weights.shares, strict=True):
        for cells, chance in zip(tally.region.groups, tally.risks(shares), strict=True):
            for cell in cells:
                risk[cell] = chance
    return risk
