"""Canvas's gradebook export: who each student is, then a column for every assignment."""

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

_NAMES = ("student", "firstname", "lastname")
_ALIASES = ("sisuserid", "sisloginid")
_ASSIGNMENT = re.compile(r".*\(\d+\)")  # Canvas adds the assignment's id to its title


def read(rows: Sequence[Row], column: str | None) -> Gradebook | None:
    start = next((index for index, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        return None
    header, *body = table_from(rows[start:])
    titled = {key(title): index for index, title in reversed(list(enumerate(header)))}
    if "section" not in titled:
        raise InputError("Canvas cannot import it without its Section column")
    grade = _grade_column(header, titled["section"], column)
    kept, students, maximum = [header], [], ""
    for row in body:
        id = row[titled["id"]].strip()
        names = [row[titled[title]].strip() for title in _NAMES if title in titled]
        if id:
            if not (found := re.fullmatch(r"0*(\d+)([.,]0+)?", id)):
                raise InputError(f"{id!r} is not a Canvas ID")
            aliases = [row[titled[title]] for title in _ALIASES if title in titled]
            students.append(Student(found[1], " ".join(names), [found[1], *aliases], row))
        elif "pointspossible" in map(key, names):
            maximum = row[grade].strip()
            if maximum and number(maximum) is None:
                raise InputError(f"the points possible for {header[grade]!r} are {maximum!r}")
        elif any(names):
            continue  # a note below the table, which Canvas would take for a student
        kept.append(row)
    return Gradebook("Canvas", kept, students, grade, maximum)


def _is_header(row: Row) -> bool:
    titles = set(map(key, row))
    return "id" in titles and not titles.isdisjoint(_NAMES)


def _grade_column(header: Row, section: int, name: str | None) -> int:
    later = [column for column in range(section + 1, len(header)) if header[column]]
    assignments = [column for column, title in enumerate(header) if _ASSIGNMENT.fullmatch(title)]
    choices = assignments or later
    if not choices:
        raise InputError(
            "it has no assignment: create and publish one in Canvas, then export again"
        )
    if name is None and len(choices) == 1:
        return choices[0]
    return named_column(header, choices, name or "Minesweeper")
