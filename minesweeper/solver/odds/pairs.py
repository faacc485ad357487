"""What two overlapping clues prove. It is cheap on any board, and breaks big regions apart."""

from collections import defaultdict
from contextlib import suppress

from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.puzzle import Cells, ImpossiblePosition, Puzzle


def settle_pairs(puzzle: Puzzle, budget: Budget) -> Puzzle:
    """Decide cells from one or two clues at a time, until nothing or no budget is left."""
    scopes = [cells for cells, _ in puzzle.clues]
    needs = [need for _, need in puzzle.clues]
    clues_at = defaultdict(list)
    for clue, cells in enumerate(scopes):
        for cell in cells:
            clues_at[cell].append(clue)

    def deduce(clue: int) -> tuple[Cells, Cells]:
        """Some cells that are safe, and some that are mines."""
        cells, need = scopes[clue], needs[clue]
        if not 0 <= need <= len(cells):
            raise ImpossiblePosition
        if need in (0, len(cells)):
            return (frozenset(), cells) if need else (cells, frozenset())
        for other in {other for cell in cells for other in clues_at[cell]}:
            ours, theirs = cells - scopes[other], scopes[other] - cells
            if ours or theirs:
                if need - needs[other] == len(ours):
                    return theirs, ours
                if needs[other] - need == len(theirs):
                    return ours, theirs
        return frozenset(), frozenset()

    safe: set[int] = set()
    mines: set[int] = set()
    pending = set(range(len(scopes)))
    with suppress(OverBudget):
        while pending:
            clue = pending.pop()
            budget.spend(10 + 10 * len(scopes[clue]))
            cleared, mined = deduce(clue)
            safe |= cleared
            mines |= mined
            for cell in cleared | mined:
                pending.add(clue)
                for other in clues_at.pop(cell):
                    scopes[other] -= {cell}
                    needs[other] -= cell in mined
                    pending.add(other)
    return puzzle.deciding(frozenset(safe), frozenset(mines))
