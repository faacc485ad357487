"""Fills in the grades on the instructor's own Moodle worksheet or Canvas gradebook export."""

import csv
import io
from pathlib import Path

from minesweeper.course.marking.files import read_text
from minesweeper.course.marking.gradebooks import canvas, moodle
from minesweeper.course.marking.gradebooks.gradebook import Gradebook, Row
from minesweeper.engine.errors import InputError

MAX_BYTES = 20_000_000
MAX_COLUMNS = 2000
SEPARATORS = ",;\t|"


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    """`column` names the one to fill in, where the file leaves that open."""
    text = read_text(path, MAX_BYTES, saved_as="'CSV UTF-8'")
    csv.field_size_limit(MAX_BYTES)  # a worksheet holds any text that students typed online
    try:
        for separator in SEPARATORS:
            rows = _rows(text, separator)
            if gradebook := canvas.read(rows, column) or moodle.read(rows, column):
                return gradebook
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None
    raise InputError(
        f"{path} is neither a Moodle grading worksheet (rows that start like 'Participant 123') "
        "nor a Canvas gradebook export (columns Student, ID and Section)"
    )


def _rows(text: str, separator: str) -> list[Row]:
    """The rows that hold anything."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = [row for row in reader if any(cell.strip() for cell in row)]
    if any(len(row) > MAX_COLUMNS for row in rows[:1]):
        raise InputError(f"it has more than {MAX_COLUMNS} columns")
    return rows
