"""What the player can see, and so all that the solver is given."""

from collections.abc import Iterable
from dataclasses import dataclass

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.settings import whole_number
from minesweeper.engine.textboard import join_rows, parse_rows

SYMBOLS = "#F012345678"


@dataclass(frozen=True)
class Position:
    rows: int
    cols: int
    mines: int  # on the whole board, flagged or not
    numbers: tuple[int | None, ...]  # None on a cell that is hidden or flagged
    flags: frozenset[int] = frozenset()

    @classmethod
    def from_text(cls, text: str, mines: int) -> "Position":
        """Read `#` hidden, `F` flag and `0` to `8` open, with rows split by newlines or `/`."""
        rows = parse_rows(text, SYMBOLS, "# for hidden, F for a flag and 0 to 8 for open")
        symbols = "".join(rows)
        return cls(
            rows=len(rows),
            cols=len(rows[0]),
            mines=whole_number("mines", mines, 0, len(symbols)),
            numbers=tuple(int(symbol) if symbol.isdigit() else None for symbol in symbols),
            flags=frozenset(index for index, symbol in enumerate(symbols) if symbol == "F"),
        )

    @property
    def hidden(self) -> list[int]:
        """The cells that are not open, flagged or not."""
        return [cell for cell, number in enumerate(self.numbers) if number is None]

    def around(self, cells: Iterable[int]) -> set[int]:
        """Every cell that touches one of these."""
        return set().union(*map(neighbour_table(self.rows, self.cols).__getitem__, cells))

    def __str__(self) -> str:
        symbols = (
            "F" if index in self.flags else "#" if number is None else str(number)
            for index, number in enumerate(self.numbers)
        )
        return join_rows("".join(symbols), self.cols)
