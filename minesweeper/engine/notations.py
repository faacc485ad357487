"""Positions and layouts as we, other programs and forums write them: see docs/formats.md."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE, cell_name, neighbour_table
from minesweeper.engine.position import SYMBOLS, Position
from minesweeper.engine.settings import PRESETS, whole_number
from minesweeper.engine.textboard import (
    Layout,
    board_text,
    checked_rows,
    is_title,
    read_board_bytes,
    split_rows,
    text_lines,
    unspaced,
)

_OUR_SYMBOL = {"H": "#", "X": "#", "?": "#", "!": "F", "*": "F", ".": "0"}
_ANY_SYMBOL = SYMBOLS + "".join(_OUR_SYMBOL)
_LEGEND = (
    "* for a mine and . for a safe cell if it is a layout (*../..*), "
    "or # for hidden, F for a flag and 0 to 8 for open if it is a position (#F#/121)"
)
_FENCE = re.compile(r"[\s\ufeff]*(```|~~~)[^`]*")
_COUNT = re.compile(r"MINES[:=]?([0-9]{1,9})|([0-9]{1,9})MINES?")
_MINE_HEADER = re.compile(r"([0-9]{1,9})X([0-9]{1,9})X([0-9]{1,9})")
_HEX_PAIRS = re.compile(r"[0-9A-F]{2}( [0-9A-F]{2}){3,}")
_LINK_FIELD = re.compile(r"\b([bm])=([^\W_]*)")
_LINK_PRESETS = {"1": "beginner", "2": "intermediate", "3": "expert"}


@dataclass(frozen=True)
class TypedPosition:
    """A position as it was written: perhaps impossible, and perhaps with no mine count."""

    rows: int
    cols: int
    numbers: tuple[int | None, ...]
    flags: frozenset[int]
    mines: int | None

    def position(self, mines: int) -> Position:
        mines = whole_number("mines", mines, 0, len(self.numbers))
        return Position(self.rows, self.cols, mines, self.numbers, self.flags)


def read_file(path: Path) -> Layout | TypedPosition:
    data = read_board_bytes(path)
    # No one sign of MBF's bytes will do: an .mbf may hold hex pairs, be renamed or be cut short.
    named = path.suffix.lower() in (".mbf", ".abf")
    binary = re.search(rb"[\x00-\x08\x0e-\x1b]", data) is not None
    if named + binary + (len(data) == _mbf_length(data)) >= 2:
        return _read_mbf(data)
    return read_text(board_text(data, path))


def read_text(text: str) -> Layout | TypedPosition:
    """The board in a text of any notation. Our own come first, whatever their title holds."""
    with suppress(InputError):
        return Layout.from_text(text)
    lines = text_lines(text)
    counts = {
        int(found[1] or found[2]) for line in lines if (found := _COUNT.fullmatch(unspaced(line)))
    }
    lines = [line for line in _unfenced(lines) if not _COUNT.fullmatch(unspaced(line))]
    text = "\n".join(lines)
    rows = split_rows(text, SYMBOLS)
    ours = set("".join(rows)) <= set(SYMBOLS)
    if layout := _read_hex(lines, ours):
        return layout
    if not ours:
        if fields := _link_fields(text):
            return _read_link(fields["b"], fields.get("m"))
        rows = split_rows(text, _ANY_SYMBOL)  # or a row of x with a slip would pass for a title
    symbols = set("".join(rows))
    if symbols == {"."} or ("*" in symbols and symbols.isdisjoint("12345678")):
        return Layout.from_text(text)
    return _read_position(rows, counts)


def position_text(position: Position) -> str:
    return f"Mines: {position.mines}\n{position}\n"


def mine_text(position: Position) -> str:
    return f"{position.cols}x{position.rows}x{position.mines}\n{position}\n".replace("#", "H")


def mbf_bytes(layout: Layout) -> bytes:
    places = (divmod(cell, layout.cols) for cell in sorted(layout.mines))
    header = bytes([layout.cols, layout.rows]) + len(layout.mines).to_bytes(2, "big")
    return header + b"".join(bytes([col, row]) for row, col in places)


def _unfenced(lines: list[str]) -> list[str]:
    """What is inside a post's Markdown fence, or all of a text that has none."""
    fences = [index for index, line in enumerate(lines) if _FENCE.fullmatch(line)]
    if len(fences) > 2:
        raise InputError("the text has more than one fenced block: keep only the board's")
    if len(fences) == 2:
        lines = lines[fences[0] + 1 : fences[1]]
    return [line.replace("`", "") for line in lines if not _FENCE.fullmatch(line)]


def _read_position(rows: list[str], counts: set[int]) -> TypedPosition:
    if header := _mine_header(rows):
        width, height, mines = header
        rows, counts = checked_rows(rows[1:], _ANY_SYMBOL, _LEGEND), counts | {mines}
        if (len(rows[0]), len(rows)) != (width, height):
            raise InputError(
                f"the first line says {width} wide and {height} high, "
                f"but the board is {len(rows[0])} wide and {len(rows)} high"
            )
    cells = "".join(checked_rows(rows, _ANY_SYMBOL, _LEGEND))
    if set(cells).isdisjoint("#HX?") and not _dots_can_be_open(cells, len(rows[0])):
        rows = [row.replace(".", "#") for row in rows]
    _refuse_two_readings(set("".join(rows)))
    if len(counts) > 1:
        raise InputError(f"the text gives two mine counts, {min(counts)} and {max(counts)}")
    read = Position.from_text("/".join(rows).translate(str.maketrans(_OUR_SYMBOL)), mines=0)
    return TypedPosition(read.rows, read.cols, read.numbers, read.flags, min(counts, default=None))


def _mine_header(rows: list[str]) -> tuple[int, int, int] | None:
    """The width, height and mines that open a `.mine`. In a forum, `1x2x1` is a row of cells."""
    match = _MINE_HEADER.fullmatch(rows[0]) if len(rows) > 1 else None
    if not match:
        return None
    width, height, mines = map(int, match.groups())
    below = "".join(rows[1:])
    could_be_row = len(rows[0]) == len(rows[1]) and "H" not in below and "9" not in rows[0]
    fits = (width, height) == (len(rows[1]), len(rows) - 1)
    if could_be_row and fits and "X" in below:
        raise InputError(
            f"{rows[0].lower()} has two readings, the board's size or its first row: "
            "write hidden cells as H if it is the size, or as # if it is a row"
        )
    return None if could_be_row and not fits else (width, height, mines)


def _dots_can_be_open(cells: str, cols: int) -> bool:
    """With no other hidden cell, each number needs enough flags that no blank touches."""
    around = neighbour_table(len(cells) // cols, cols)
    mines = {
        cell
        for cell, symbol in enumerate(cells)
        if symbol in "F!*" and not any(cells[other] in ".0" for other in around[cell])
    }
    return all(
        int(symbol) <= len(mines.intersection(around[cell]))
        for cell, symbol in enumerate(cells)
        if symbol.isdigit()
    )


def _refuse_two_readings(symbols: set[str]) -> None:
    hidden = symbols & set("#HX?")
    if "." in symbols and not hidden:
        raise InputError(
            "'.' has two readings here, hidden or open: write # for hidden and 0 for an open blank"
        )
    if symbols in ({"X", "."}, {"#", "."}) or ("X" in hidden and len(hidden) > 1):
        symbol = "x" if "X" in hidden else "#"
        raise InputError(
            f"{symbol!r} has two readings here, hidden or a mine: write a position "
            "with # for hidden, F for a flag and 0 to 8, or a layout with * and . alone"
        )


def _read_hex(lines: list[str], could_be_cells: bool) -> Layout | None:
    """MBF passed round as hex pairs, or None for any other text."""
    below_title = dropwhile(lambda line: is_title(line, "ABCDEF"), lines)
    pairs = [re.findall(r'[^\s,;|"\ufeff]+', line) for line in below_title]
    spaced = " ".join(chain.from_iterable(pairs)).upper()
    if not _HEX_PAIRS.fullmatch(spaced):
        return None
    data = bytes.fromhex(spaced)
    in_a_column = len(pairs[0]) == 1
    # Pairs such as 1F 11 are cells too. With no flag, only a position of zeros is possible.
    if not (could_be_cells and (in_a_column or "F" in spaced or not any(data))):
        return _read_mbf(data)
    with suppress(InputError):
        if not in_a_column and (layout := _read_mbf(data)).mines:
            return layout
    return None


def _mbf_length(data: bytes) -> int:
    return 4 + 2 * int.from_bytes(data[2:4], "big")


def _read_mbf(data: bytes) -> Layout:
    if len(data) != _mbf_length(data):
        raise InputError(
            f"the MBF layout has {len(data):,} bytes, "
            f"but its mine count calls for {_mbf_length(data):,}"
        )
    cols, rows = _checked_sides(data[0], data[1])
    mines: set[int] = set()
    for col, row in zip(data[4::2], data[5::2], strict=True):
        if col >= cols or row >= rows:
            raise InputError(
                f"the mine at row {row + 1}, column {col + 1} is off the board, "
                f"which is {cols} wide and {rows} high"
            )
        if (cell := row * cols + col) in mines:
            raise InputError(f"the mine at {cell_name(cell, cols)} is listed twice")
        mines.add(cell)
    return Layout(rows, cols, frozenset(mines))


def _link_fields(text: str) -> dict[str, str] | None:
    found = set(_LINK_FIELD.findall(text.lower()))
    if "b" not in (fields := dict(found)):
        return None
    if len(found) > len(fields):
        raise InputError("the text has more than one link: keep only the board's")
    return fields


def _read_link(size: str, letters: str | None) -> Layout:
    """A PTTACG link, from its fields `b` and `m`."""
    if size in _LINK_PRESETS:
        preset = PRESETS[_LINK_PRESETS[size]]
        cols, rows = preset.cols, preset.rows
    elif re.fullmatch(r"([0-9]{2}){1,3}", size):
        half = len(size) // 2
        cols, rows = _checked_sides(int(size[:half]), int(size[half:]))
    else:
        raise InputError(
            f"the link's size is {size!r:.20}: b= takes 1, 2, 3, or a width and height such as 3016"
        )
    if not letters:
        raise InputError("the link gives no mines: it needs an m= after its b=")
    if stray := re.search("[^0-9a-v]", letters):
        raise InputError(f"the link's m= holds {stray[0]!r}, but takes only 0 to 9 and a to v")
    if len(letters) != (needed := (rows * cols + 4) // 5):
        raise InputError(
            f"the link's m= has {len(letters):,} characters, "
            f"but a board {cols} wide and {rows} high takes {needed:,}"
        )
    bits = "".join(f"{int(letter, 32):05b}" for letter in letters)
    if "1" in bits[rows * cols :]:
        raise InputError("the link puts a mine past the board's last cell")
    return Layout(rows, cols, frozenset(cell for cell, bit in enumerate(bits) if bit == "1"))


def _checked_sides(cols: int, rows: int) -> tuple[int, int]:
    return whole_number("columns", cols, 1, MAX_SIDE), whole_number("rows", rows, 1, MAX_SIDE)
