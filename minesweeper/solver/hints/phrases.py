"""Cells, amounts and chances in plain words."""

from collections.abc import Collection, Sequence
from itertools import groupby

from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position
from minesweeper.engine.wording import plural

MAX_NAMED = 6


def percent(risk: float, exact: bool = True) -> str:
    """A risk for people. Only a certainty reads as 0% or 100%."""
    if not exact:
        return f"about {percent(risk)}"
    if 0 < risk < 0.001:
        return "under 0.1%"
    if 0.999 < risk < 1:
        return "over 99.9%"
    return f"{100 * risk:.1f}".removesuffix(".0") + "%"


def winning(cell: str, chance: float, other: tuple[str, float] | None = None) -> str:
    """The chance of winning the whole game by digging a cell, and perhaps by digging another."""
    beside = f", and {other[0]} wins {percent(other[1])}" if other else ""
    return f"With perfect play, {cell} wins the game {percent(chance)} of the time{beside}."


def in_words(count: int) -> str:
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
    return words[count] if 0 <= count < len(words) else str(count)


def amount(count: int, noun: str) -> str:
    """'no mines', 'one mine', '12 mines'."""
    return f"{in_words(count)} {plural(count, noun)}"


def listing(items: Sequence[object], comma: str = ", ", last: str = " and ") -> str:
    *others, final = map(str, items or [""])
    return comma.join(others) + last + final if others else final


def places(position: Position, cells: Collection[int]) -> str:
    """'row 3, columns 4 and 5, and row 4, column 5'."""
    spots = [divmod(cell, position.cols) for cell in sorted(cells)]
    if len(spots) > 1 and len({col for _, col in spots}) == 1:
        return f"rows {listing([row + 1 for row, _ in spots])}, column {spots[0][1] + 1}"
    lines = []
    for row, group in groupby(spots, key=lambda spot: spot[0]):
        cols = [col + 1 for _, col in group]
        lines.append(f"row {row + 1}, {plural(len(cols), 'column')} {listing(cols)}")
    return listing(lines, "; ", ", and " if len(lines) == 2 else "; and ")


def number_at(position: Position, cell: int) -> str:
    return f"the {position.numbers[cell]} at {cell_name(cell, position.cols)}"


def numbers_at(position: Position, cells: Sequence[int]) -> str:
    """The numbers in these cells. Of a great many, only the first few are named."""
    if len(cells) <= 2:
        return listing([number_at(position, cell) for cell in sorted(cells)], last=" and ")
    if len(cells) <= 2 * MAX_NAMED:
        return f"the numbers at {places(position, cells)}"
    return f"{len(cells)} numbers (among them those at {places(position, cells[:MAX_NAMED])})"
