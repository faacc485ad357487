"""A board part-way through, with its mines. It needs no game_logic.py, which may be unfinished."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.engine.textboard import parse_rows

OPEN, HIDDEN, MINE, FLAG, SAFE_GOAL, MINE_GOAL = SYMBOLS = tuple(".#*FSM")
MINES = (MINE, FLAG, MINE_GOAL)
ORIENTATIONS = 8


@dataclass(frozen=True)
class Puzzle:
    cols: int
    cells: str  # one of `SYMBOLS` each. Flags are always right.

    @classmethod
    def from_text(cls, text: str) -> Puzzle:
        rows = parse_rows(text, "".join(SYMBOLS), " ".join(SYMBOLS))
        return cls(len(rows[0]), "".join(rows))

    @classmethod
    def of(cls, position: Position, mines: Iterable[int]) -> Puzzle:
        cells = "".join(HIDDEN if number is None else OPEN for number in position.numbers)
        return cls(position.cols, cells).with_cells(mines, MINE).with_cells(position.flags, FLAG)

    def __str__(self) -> str:
        return "/".join(self._lines)

    @property
    def _lines(self) -> list[str]:
        return [
            self.cells[start : start + self.cols] for start in range(0, len(self.cells), self.cols)
        ]

    @property
    def rows(self) -> int:
        return len(self.cells) // self.cols

    def where(self, *symbols: str) -> frozenset[int]:
        return frozenset(cell for cell, symbol in enumerate(self.cells) if symbol in symbols)

    def around(self, cell: int) -> tuple[int, ...]:
        return neighbour_table(self.rows, self.cols)[cell]

    @cached_property
    def _numbers(self) -> Counter[int]:
        return Counter(cell for mine in self.where(*MINES) for cell in self.around(mine))

    @cached_property
    def position(self) -> Position:
        counts, mines = self._numbers, len(self.where(*MINES))
        numbers = tuple(
            counts[n] if symbol == OPEN else None for n, symbol in enumerate(self.cells)
        )
        return Position(self.rows, self.cols, mines, numbers, self.where(FLAG))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def could_arise(self) -> bool:
        """In a game, a blank has opened all that is around it."""
        blanks = (cell for cell, number in enumerate(self.position.numbers) if number == 0)
        return all(self.cells[other] == OPEN for cell in blanks for other in self.around(cell))

    def with_cells(self, cells: Iterable[int], symbol: str) -> Puzzle:
        symbols = list(self.cells)
        for cell in cells:
            symbols[cell] = symbol
        return replace(self, cells="".join(symbols))

    def dug(self, cells: Iterable[int]) -> Puzzle:
        """The cells must be safe."""
        opened = list(cells)
        for cell in opened:
            if not self._numbers[cell]:
                opened += [other for other in self.around(cell) if other not in opened]
        return self.with_cells(opened, OPEN)

    def cropped(self, rows: range, cols: range) -> Puzzle:
        """A board of its own: a number at the cut no longer counts the mines beyond it."""
        return Puzzle(len(cols), "".join(self.cells[r * self.cols + c] for r in rows for c in cols))

    def oriented(self, way: int) -> Puzzle:
        """Turned and mirrored in one of the `ORIENTATIONS`."""
        lines = [line[::-1] if way & 1 else line for line in self._lines[:: -1 if way & 2 else 1]]
        if way & 4:
            lines = list(map("".join, zip(*lines, strict=True)))
        return Puzzle(len(lines[0]), "".join(lines))
