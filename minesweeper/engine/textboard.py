"""Boards as text: rows split by newlines or `/`, one symbol a cell."""

import re
from dataclasses import dataclass
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE

MAX_TEXT = 100_000  # characters; the largest board, with a separator after each cell, has 20,000
_SPACING = re.compile(r"[\s,;|\"\ufeff]")


def parse_rows(text: str, symbols: str, legend: str) -> list[str]:
    """The rows of a rectangular board written in `symbols`.

    Letter case, blank lines and spacing between cells do not matter, and a title above the
    board is passed over.
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"the board's text is longer than {MAX_TEXT:,} characters")
    lines = [line for line in text.splitlines() if _SPACING.sub("", line)]
    while len(lines) > 1 and _is_title(lines[0], symbols):
        del lines[0]
    rows = [row for row in _SPACING.sub("", "/".join(lines)).upper().split("/") if row]
    if not rows:
        raise InputError(f"the board is empty: write it with {legend}")
    if len(rows) > MAX_SIDE or len(rows[0]) > MAX_SIDE:
        raise InputError(f"a board has at most {MAX_SIDE} rows and {MAX_SIDE} columns")
    for number, row in enumerate(rows, 1):
        if stray := next((symbol for symbol in row if symbol not in symbols), None):
            raise InputError(f"row {number} holds {stray!r}: write the board with {legend}")
        if len(row) != len(rows[0]):
            cells = "cell" if len(row) == 1 else "cells"
            raise InputError(f"row {number} has {len(row)} {cells}, but row 1 has {len(rows[0])}")
    return rows


def _is_title(line: str, symbols: str) -> bool:
    # Three different foreign letters make words. Fewer could be a row with a typing slip.
    return len({c for c in line.upper() if c.isalpha() and c not in symbols}) >= 3


def join_rows(symbols: str, cols: int) -> str:
    return "\n".join(symbols[start : start + cols] for start in range(0, len(symbols), cols))


def read_board_file(path: Path) -> str:
    """The text of a board file; one character past the limit is enough to refuse it."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MAX_TEXT + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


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

    def __str__(self) -> str:
        cells = range(self.rows * self.cols)
        return join_rows("".join("*" if cell in self.mines else "." for cell in cells), self.cols)
