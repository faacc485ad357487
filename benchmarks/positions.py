"""Seeded games played quickly, and positions taken from them."""

from collections.abc import Set
from random import Random

from minesweeper.engine.position import Position
from minesweeper.engine.scatter import random_source, scatter
from minesweeper.engine.settings import FirstClick, Settings
from minesweeper.solver.odds import analyse
from minesweeper.solver.odds.constraints import grid_of, settle


class QuickGame:
    """A game that starts with a dig on `first`, held as `ByteBoard` planes."""

    def __init__(
        self,
        rows: int,
        cols: int,
        mines: int,
        seed: int,
        first: int = 0,
        first_click: FirstClick = "safe",
        layout: frozenset[int] | None = None,
    ) -> None:
        self.settings = Settings(rows, cols, mines, first_click=first_click, seed=seed)
        self.mines = layout or scatter(self.settings, first, random_source(self.settings))
        self._grid = grid_of(rows, cols)
        self._mined = _plane(self.mines)
        self._numbers = self._grid.around(self._mined) & self._grid.everywhere * 0xFF
        self._opened = self._flagged = 0
        self.dig({first})

    @property
    def won(self) -> bool:
        return self._opened.bit_count() == self.settings.cells - len(self.mines)

    @property
    def position(self) -> Position:
        hidden = self._grid.everywhere ^ self._opened
        return Position(*self.settings.shape, self._grid.showing(self._mined, hidden))

    def dig(self, cells: Set[int]) -> None:
        """Open safe cells, and the neighbours of every zero."""
        assert self.mines.isdisjoint(cells), "a mine was called safe"
        grid = self._grid
        fresh = _plane(cells)
        while fresh:
            self._opened |= fresh
            zeros = grid.at_least(0, self._numbers, fresh)
            fresh = grid.beside(zeros, grid.everywhere ^ self._opened)

    def dig_until_stuck(self) -> None:
        """Open every cell that can be proven safe. The order makes no difference to the end."""
        while True:
            self._dig_the_obvious()
            if self.won:
                return
            analysis = analyse(self.position)
            if not analysis.safe:
                return
            self._flagged |= _plane(analysis.mines)
            self.dig(analysis.safe)

    def _dig_the_obvious(self) -> None:
        grid, numbers = self._grid, self._numbers
        while True:
            hidden = grid.everywhere ^ self._opened
            cramped = grid.at_least(numbers, grid.around(hidden), self._opened)
            self._flagged |= grid.beside(cramped, hidden)
            satisfied = grid.at_least(grid.around(self._flagged), numbers, self._opened)
            safe = grid.beside(satisfied, hidden ^ self._flagged)
            if not safe:
                return
            self._opened |= safe


def _plane(cells: Set[int]) -> int:
    return sum(1 << 8 * cell for cell in cells)


def mid_game(rows: int, cols: int, mines: int, seed: int) -> Position:
    """A game with 30% to 70% of its safe cells open, played by logic and lucky guesses."""
    game = QuickGame(rows, cols, mines, seed)
    random = Random(seed)
    hidden_at_most = mines + (rows * cols - mines) * random.uniform(0.3, 0.7)
    while (position := game.position).numbers.count(None) > hidden_at_most:
        if safe := settle(position).safe or analyse(position).safe:
            game.dig(safe)
        else:
            risk = analyse(position).risk
            lucky = (cell for cell, it in enumerate(risk) if it and cell not in game.mines)
            game.dig({min(lucky, key=risk.__getitem__)})
    return position


def scattered(rows: int, cols: int, mines: int, digs: int, seed: int) -> Position:
    """A game after so many lucky digs, anywhere on the board."""
    game = QuickGame(rows, cols, mines, seed)
    safe = [cell for cell in range(rows * cols) if cell not in game.mines]
    game.dig(set(Random(seed).sample(safe, digs)))
    return game.position
