"""A student's code and calls, cut up for the pages."""

import re
import textwrap
from collections.abc import Collection, Sequence

from minesweeper.course.results import PartResult

AROUND = 4  # lines on each side of a fault
MOST_LINES = 20  # of a function with no known line
MOST_COLUMNS = 200
_MENTION = re.compile(r"\b([Ll]ine \d{1,9}|[Ll]ines \d{1,9}(?:(?:, | and )\d{1,9}\b(?! more))*)")


def excerpt(source: str, part: PartResult) -> list[tuple[int, str]]:
    """The numbered lines around a part's faults or, if none is known, its function."""
    lines = source.expandtabs(4).split("\n")
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("def ")]
    ends = [*starts[1:], len(lines) + 1]
    functions = [range(start, end) for start, end in zip(starts, ends, strict=False)]
    wanted: set[int] = set()
    for fault in part.lines:
        within = next((span for span in functions if fault in span), range(1, len(lines) + 1))
        wanted |= {number for number in within if abs(number - fault) <= AROUND}
    if not wanted:
        named = [span for span in functions if part.function in lines[span.start - 1]]
        wanted = set(named[-1][:MOST_LINES] if named else ())
    numbers = [number for number in sorted(wanted) if lines[number - 1].strip()]
    text = textwrap.dedent("\n".join(lines[number - 1][:MOST_COLUMNS] for number in numbers))
    return list(zip(numbers, text.split("\n"), strict=False))


def mentions(text: str, lines: Collection[int]) -> list[tuple[str, int | None]]:
    """The text in pieces. One that names one of these lines comes with its number."""
    pieces: list[tuple[str, int | None]] = []
    for index, stretch in enumerate(_MENTION.split(text)):
        for piece in re.split("(, | and )", stretch) if index % 2 else [stretch]:
            digits = piece.rpartition(" ")[2] if index % 2 else ""
            pieces.append((piece, int(digits) if digits and int(digits) in lines else None))
    return pieces


def call_rows(calls: Sequence[str]) -> list[tuple[str, str, str]]:
    """The number, depth and text of each call, free of the line breaks that suit a terminal."""
    unwrapped = re.sub(r"\n {13,}", " ", "\n".join(calls[1:]))
    return re.findall(r"(?m)^ *(?:(\d+) +(\d+)  )?(.+)", unwrapped)
