"""A position with the geometry taken out: sets of cells, and how many mines each set holds."""

from typing import NamedTuple

from minesweeper.engine.errors import InputError

Cells = frozenset[int]
Clue = tuple[Cells, int]  # the undecided cells around a number, and the mines among them


class ImpossiblePosition(InputError):
    """No layout of mines fits the position."""

    def __init__(self, reason: str = "its numbers contradict each other") -> None:
        super().__init__(reason)

    def __str__(self) -> str:
        return f"this position is impossible: {self.args[0]}"


class Puzzle(NamedTuple):
    clues: list[Clue]
    undecided: Cells
    mines_left: int  # among the undecided cells
    safe: Cells  # proven, and still hidden
    mines: Cells  # proven

    def interior(self) -> Cells:
        """The undecided cells that touch no number."""
        return self.undecided - frozenset().union(*[cells for cells, _ in self.clues])

    def mine_bounds(self) -> tuple[int, int]:
        """Loose limits on the undecided mines, from clues that share no cell."""
        uncovered, mines = set(self.undecided), 0
        for cells, need in self.clues:
            if cells <= uncovered:
                uncovered -= cells
                mines += need
        return mines, mines + len(uncovered)

    def deciding(self, safe: Cells, mines: Cells) -> "Puzzle":
        """What is left once these undecided cells are proven."""
        decided = safe | mines
        clues = [(cells - decided, need - len(cells & mines)) for cells, need in self.clues]
        if not all(0 <= need <= len(cells) for cells, need in clues):
            raise ImpossiblePosition
        return Puzzle(
            clues=[(cells, need) for cells, need in clues if cells],
            undecided=self.undecided - decided,
            mines_left=self.mines_left - len(mines),
            safe=self.safe | safe,
            mines=self.mines | mines,
        )


def check_mine_count(mines: int, fewest: int, most: int) -> None:
    """Refuse a position whose `mines` lie outside what its numbers allow."""
    if mines < fewest:
        raise ImpossiblePosition(f"the mine count is at least {fewest - mines} too low")
    if mines > most:
        raise ImpossiblePosition(f"the mine count is at least {mines - most} too high")
