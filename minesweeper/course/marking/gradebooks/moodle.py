"""Moodle's grading worksheet. Its headers are translated, but its columns keep their order."""

import re
from collections.abc import Sequence

from minesweeper.course.marking.gradebooks.gradebook import (
    Gradebook,
    Row,
    Student,
    key,
    named_column,
    number,
    table_from,
)
from minesweeper.engine.errors import InputError

_IDENTIFIER = re.compile(r"\s*[^\W\d_]\D{1,40}(\d+)\s*")  # "Participant 12", "Teilnehmer/in12"
_FEWEST_COLUMNS = 3


def read(rows: Sequence[Row], column: str | None) -> Gradebook | None:
    start = _header_row(rows)
    if start is None:
        return None
    header, *body = table_from(rows[start:])
    identifier = _titled(header, "Identifier") or 0
    body = [row for row in body if row[identifier].strip()]
    ids = [_IDENTIFIER.fullmatch(row[identifier]) for row in body]
    listed = [(found[1], row) for found, row in zip(ids, body, strict=True) if found]
    if not listed:
        return None
    body = [row for _, row in listed]
    maximum = _maximum_column(header, body)
    grade = _grade_column(header, maximum, column)
    name = _titled(header, "Full name")
    if name is None:  # blind marking leaves the names out, and has the status there
        blind = min(grade, len(header) - 1) - identifier < 3
        name = identifier if blind else identifier + 1
    students = [Student(id, row[name].strip(), row[:grade], row) for id, row in listed]
    out_of = "" if maximum is None else body[0][maximum].strip()
    return Gradebook("Moodle", [header, *body], students, grade, out_of, _comment_column(header))


def _header_row(rows: Sequence[Row]) -> int | None:
    """The row that says Identifier or, in another language, stands above the first participant."""
    for index, row in enumerate(rows):
        if _titled(row, "Identifier") is not None:
            return index
        cells = [cell for cell in row if cell.strip()]
        if index and len(cells) >= _FEWEST_COLUMNS and _IDENTIFIER.fullmatch(cells[0]):
            return index - 1
    return None


def _titled(header: Row, title: str) -> int | None:
    return next((column for column, cell in enumerate(header) if key(cell) == key(title)), None)


def _maximum_column(header: Row, body: Sequence[Row]) -> int | None:
    """It holds the same number in every row, and follows the grades."""

    def is_constant(column: int) -> bool:
        values = {number(row[column]) for row in body}
        return len(values) == 1 and bool(values.pop())

    def holds_grades(column: int) -> bool:
        return all(not row[column].strip() or number(row[column]) is not None for row in body)

    titled = _titled(header, "Maximum Grade")
    if titled is None:
        from_the_right = range(len(header) - 1, 1, -1)
        return next((c for c in from_the_right if is_constant(c) and holds_grades(c - 1)), None)
    if not is_constant(titled):
        found = ", ".join(map(repr, sorted({row[titled] for row in body})[:5]))
        raise InputError(f"{header[titled]!r} must be the same number in every row, not {found}")
    return titled


def _grade_column(header: Row, maximum: int | None, name: str | None) -> int:
    if _titled(header, "Scale") is not None:
        raise InputError("this assignment is graded on a scale: set its grade type to Point")
    if name:
        return named_column(header, range(len(header)), name)
    if (titled := _titled(header, "Grade")) is not None:
        return titled
    if maximum is None:
        raise InputError(
            "no column holds the maximum grade: set the assignment's grade type to Point, "
            "or name the column for the grades with --column"
        )
    return maximum - 1


def _comment_column(header: Row) -> int | None:
    """If comments are switched on, they follow the last of two dates with bracketed titles."""
    if (titled := _titled(header, "Feedback comments")) is not None:
        return titled
    dates = [column for column, title in enumerate(header) if title.endswith((")", "）"))]
    is_translated = _titled(header, "Identifier") is None
    return dates[-1] + 1 if is_translated and dates[1:] and dates[-1] == len(header) - 2 else None
