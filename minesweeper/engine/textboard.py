"""Boards as text: rows split by newlines or `/`, one symbol a cell."""

import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from unicodedata import category

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.paths import read_at_most
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import counted

MAX_TEXT = 100_000  # characters; the largest board, with a separator after each cell, has 20,000
_MAX_BYTES = 4 * MAX_TEXT  # UTF-8 takes up to four a character
_TOO_LONG = f"the board's text is longer than {MAX_TEXT:,} characters"
_SPACING = re.compile(r"[\s,;|\"\ufeff]")


def parse_rows(text: str, symbols: str, legend: str) -> list[str]:
    """The rows of a rectangular board written in `symbols`.

    Letter case, blank lines and spacing between cells do not matter, and a title above the
    board is passed over.
    """
    return checked_rows(split_rows(text, symbols), symbols, legend)


def text_lines(text: str) -> list[str]:
    """The lines that hold more than spacing."""
    if len(text) > MAX_TEXT:
        raise InputError(_TOO_LONG)
    return [line for line in text.splitlines() if unspaced(line)]


def unspaced(text: str) -> str:
    return _SPACING.sub("", text).upper()


def split_rows(text: str, symbols: str) -> list[str]:
    lines = text_lines(text)
    below_title = [*dropwhile(lambda line: is_title(line, symbols), lines)] or lines[-1:]
    return [row for row in unspaced("/".join(below_title)).split("/") if row]


def checked_rows(rows: list[str], symbols: str, legend: str) -> list[str]:
    if not rows:
        raise InputError(f"the board is empty: write it with {legend}")
    # To name one character helps with a slip of the finger, but not with emoji or markup.
    cells = "".join(rows)
    strays = [symbol for symbol in cells if symbol not in symbols]
    if 2 * len(strays) > len(cells) or any(category(stray)[0] in "CM" for stray in strays):
        raise InputError(f"the text is not a board of plain symbols: write it with {legend}")
    if len(rows) > MAX_SIDE or len(rows[0]) > MAX_SIDE:
        raise InputError(f"a board has at most {MAX_SIDE} rows and {MAX_SIDE} columns")
    for number, row in enumerate(rows, 1):
        if stray := next((symbol for symbol in row if symbol not in symbols), None):
            raise InputError(f"row {number} holds {stray!r}: write the board with {legend}")
        if len(row) != len(rows[0]):
            cells = counted(len(row), "cell")
            raise InputError(f"row {number} has {cells}, but row 1 has {len(rows[0])}")
    return rows


def is_title(line: str, symbols: str) -> bool:
    # Three different foreign letters make words. Fewer could be a row with a typing slip.
    return len({c for c in line.upper() if c.isalpha() and c not in symbols}) >= 3


def join_rows(symbols: str, cols: int) -> str:
    return "\n".join(symbols[start : start + cols] for start in range(0, len(symbols), cols))


def read_board_file(path: Path) -> str:
    return board_text(read_board_bytes(path), path)


def read_board_bytes(path: Path) -> bytes:
    return read_at_most(path, _MAX_BYTES, _TOO_LONG)


def board_text(data: bytes, path: Path) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8") from None


@dataclass(frozen=True)
class Layout:
    """Where a board's mines are."""

    rows: int
    cols: int
    mines: frozenset[int]

    @classmethod
    def from_text(cls, text: str) -> "Layout":
        rows = parse_rows(text, "*.", "* for a mine and . for a safe cell")
        mines = frozenset(index for index, symbol in enumerate("".join(rows)) if symbol == "*")
        return cls(len(rows), len(rows[0]), mines)

    @property
    def settings(self) -> Settings:
        return Settings(self.rows, self.cols, len(self.mines))

    def __str__(self) -> str:
        cells = range(self.rows * self.cols)
        return join_rows("".join("*" if cell in self.mines else "." for cell in cells), self.cols)
