"""Fills in the grades on the instructor's own Moodle worksheet or Canvas gradebook export."""

import csv
import html
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from minesweeper.course.files import read_text
from minesweeper.course.results import Report
from minesweeper.engine.errors import InputError
from minesweeper.engine.spreadsheet import as_csv, inert

Row = list[str]
COMMENT_START = "Automatic marks:"
EXCUSED = "ex"
MAX_BYTES = 20_000_000
MAX_COLUMNS = 2000
SEPARATORS = ",;\t|"
_CANVAS_NAMES = ("student", "firstname", "lastname")
_CANVAS_ALIASES = ("sisuserid", "sisloginid")
_ASSIGNMENT = re.compile(r".*\(\d+\)")  # Canvas adds the assignment's id to its title
_IDENTIFIER = re.compile(r"\s*[^\W\d_]\D{1,40}(\d+)\s*")  # "Participant 12", "Teilnehmer/in12"
_FEWEST_COLUMNS = 3
# "Submitted for grading - 3 days 2 hours late - Graded", in any language. The other remarks
# with a number, on an extension or on overdue work, have a colon.
_LATE = re.compile(r"[^\d:]*(\d+ [^\W\d]+(?: \d+ [^\W\d]+)?)[^\d:]*")
_NO = re.compile(r"n\w{1,3}", re.IGNORECASE)  # No, Non, Nein, Nee, Não
_OUR_COMMENT = re.compile(
    rf"{COMMENT_START} (?P<total>\d+(\.\d+)?)/(?P<max>\d+(\.\d+)?)\."
    r"(( (Total|Part \d) adjusted .*?)?( Part \d: [\d./]+ \(.*?\)\.){1,6})?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    aliases: Sequence[str]  # whatever else the row says about who this is: e-mail, login, group
    row: Row
    late_by: str = ""
    locked: bool = False


@dataclass
class Gradebook:
    system: str
    rows: list[Row]  # from the header on; each student's row is among them
    students: list[Student]
    grade_column: int
    maximum: str  # as the file spells it; empty if it gives none
    comment_column: int | None = None

    @property
    def file_name(self) -> str:
        return f"{self.system.lower()}-upload.csv"

    @property
    def description(self) -> str:
        """Which columns were taken for the grades and comments, for the instructor to check."""
        header = self.rows[0]
        scale = f"out of {self.maximum}" if number(self.maximum) else "unscaled (no maximum given)"
        comments = "" if self.comment_column is None else f", and {header[self.comment_column]!r}"
        return f"{header[self.grade_column]!r}, {scale}{comments}"

    def fill_in(
        self, reports: Mapping[str, Report], written: Mapping[str, Sequence[str]]
    ) -> tuple[bytes, list[str], dict[str, str]]:
        """The file to upload, warnings, and the grade put in each row. All go by the row's id."""
        warnings, grades = [], {}
        for student in self.students:
            if student.id not in reports:
                continue
            if warning := self._enter(student, reports[student.id]):
                warnings.append(warning)
            else:
                grades[student.id] = student.row[self.grade_column]
        return as_csv(self._inert(row) for row in self.rows), warnings, grades

    def _enter(self, student: Student, report: Report) -> str | None:
        row, earlier = student.row, student.row[self.grade_column].strip()
        if earlier.lower() == EXCUSED:
            return f"{student.name} is excused, so that row is unchanged."
        if report.held:
            return f"{student.name} is held, so that row is unchanged."
        grade = self._scaled(report.total, report.max)
        spelled = f"{grade:.2f}".replace(".", "," if re.search(r",\d\d?$", self.maximum) else ".")
        if student.locked:
            return (
                f"{student.name}'s grade is locked or overridden in Moodle's gradebook, "
                f"so that row is unchanged. The mark would be {spelled}."
            )
        differs = earlier and number(earlier) != grade
        if differs and self._is_graded_by_hand(row) and not report.adjustments:
            return (
                f"{student.name}'s grade of {earlier} looks set by hand, so that row is unchanged. "
                f"Put the change in adjustments.csv, or clear the grade to get {spelled}."
            )
        row[self.grade_column] = spelled
        if self.comment_column is not None:
            row[self.comment_column] = _updated_comment(row[self.comment_column], report)
        if differs:
            return f"{student.name} had the grade {earlier}, which {spelled} replaces."
        return None

    def _scaled(self, total: float, out_of: float) -> float:
        return round(total / out_of * (number(self.maximum) or out_of), 2) if out_of else 0

    def _is_graded_by_hand(self, row: Row) -> bool:
        """Whether the grade contradicts our comment, or has only the instructor's beside it."""
        comment = "" if self.comment_column is None else row[self.comment_column]
        if ours := _OUR_COMMENT.search(comment):
            given = self._scaled(float(ours["total"]), float(ours["max"]))
            return number(row[self.grade_column]) != given
        return bool(comment.strip())

    def _inert(self, row: Row) -> Row:
        # Rows are matched by id, so a name can be made harmless. A comment is uploaded as it is.
        return [
            cell if column == self.comment_column or number(cell) is not None else inert(cell)
            for column, cell in enumerate(row)
        ]


def number(cell: str) -> float | None:
    """Read 60, 60.00, 60,00 or 1,000.00; None for anything else."""
    found = re.fullmatch(r"([-+]?\d[\d.,]{0,20}?)(?:[.,](\d{1,20}))?", cell.strip())
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def key(header: str) -> str:
    """A header, whatever its letter case and spacing."""
    return re.sub(r"[\W_]+", "", header).casefold()


def table_from(rows: Sequence[Row]) -> list[Row]:
    """The rows cut or padded to the header in the first, which loses its empty margins."""
    titled = [column for column, title in enumerate(rows[0]) if title.strip()]
    first, end = titled[0], titled[-1] + 1
    header, *body = (row[first:end] + [""] * (end - max(first, len(row))) for row in rows)
    return [[title.strip() for title in header], *body]


def named_column(header: Row, among: Sequence[int], name: str) -> int:
    """The one column with this title or, failing that, with this in its title."""
    titles = {column: header[column] for column in among}
    exact = [c for c, title in titles.items() if key(re.sub(r"\(\d+\)$", "", title)) == key(name)]
    matches = exact or [column for column, title in titles.items() if key(name) in key(title)]
    if len(matches) != 1:
        choices = ", ".join(repr(titles[column]) for column in matches or among)
        raise InputError(f"say which column takes the grades: give --column one of {choices}")
    return matches[0]


def _updated_comment(earlier: str, report: Report) -> str:
    """The instructor's own words stay. Ours join them only to explain an adjustment."""
    if ours := _OUR_COMMENT.search(earlier):
        return earlier[: ours.start()] + _comment(report) + earlier[ours.end() :]
    if earlier.strip() and not report.adjustments:
        return earlier
    return f"{earlier} {_comment(report)}".lstrip()


def _comment(report: Report) -> str:
    """It ends with the parts, which is how `_OUR_COMMENT` finds its end."""
    sentences = [f"{COMMENT_START} {report.total:g}/{report.max:g}."]
    for adjustment in report.adjustments:
        if adjustment.part is None:
            change = f"Total adjusted by {adjustment.marks:+g}"
        else:
            change = f"Part {adjustment.part} adjusted to {adjustment.marks:g}"
        sentences.append(f"{change} ({adjustment.reason}).")
    for part in report.parts:
        verdict = part.failures[0].mistake.title if part.failures else part.state
        verdict = "adjusted" if report.adjustment(part.part) else verdict
        sentences.append(f"Part {part.part}: {part.score:g}/{part.max:g} ({verdict}).")
    return html.escape(" ".join(sentences), quote=False)  # Moodle reads comments as HTML


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    """`column` names the one to fill in, where the file leaves that open."""
    text = read_text(path, MAX_BYTES, saved_as="'CSV UTF-8'")
    csv.field_size_limit(MAX_BYTES)  # a worksheet holds any text that students typed online
    try:
        for separator in SEPARATORS:
            rows = _rows(text, separator)
            if gradebook := _read_canvas(rows, column) or _read_moodle(rows, column):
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


def _read_canvas(rows: Sequence[Row], column: str | None) -> Gradebook | None:
    """Who each student is, then a column for every assignment."""
    start = next((index for index, row in enumerate(rows) if _is_canvas_header(row)), None)
    if start is None:
        return None
    header, *body = table_from(rows[start:])
    titled = {key(title): index for index, title in reversed(list(enumerate(header)))}
    if "section" not in titled:
        raise InputError("Canvas cannot import it without its Section column")
    grade = _canvas_grade_column(header, titled["section"], column)
    kept, students, maximum = [header], [], ""
    for row in body:
        id = row[titled["id"]].strip()
        names = [row[titled[title]].strip() for title in _CANVAS_NAMES if title in titled]
        if id:
            if not (found := re.fullmatch(r"0*(\d+)([.,]0+)?", id)):
                raise InputError(f"{id!r} is not a Canvas ID")
            aliases = [row[titled[title]] for title in _CANVAS_ALIASES if title in titled]
            students.append(Student(found[1], " ".join(names), aliases, row))
        elif "pointspossible" in map(key, names):
            maximum = row[grade].strip()
            if maximum and number(maximum) is None:
                raise InputError(f"the points possible for {header[grade]!r} are {maximum!r}")
        elif any(names):
            continue  # a note below the table, which Canvas would take for a student
        kept.append(row)
    return Gradebook("Canvas", kept, students, grade, maximum)


def _is_canvas_header(row: Row) -> bool:
    titles = set(map(key, row))
    return "id" in titles and not titles.isdisjoint(_CANVAS_NAMES)


def _canvas_grade_column(header: Row, section: int, name: str | None) -> int:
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


def _read_moodle(rows: Sequence[Row], column: str | None) -> Gradebook | None:
    """The headers are translated, but the columns keep their order."""
    start = _moodle_header_row(rows)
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
    grade = _moodle_grade_column(header, maximum, column)
    name = _titled(header, "Full name")
    if name is None:  # blind marking leaves the names out, and has the status there
        blind = min(grade, len(header) - 1) - identifier < 3
        name = identifier if blind else identifier + 1
    status = _titled(header, "Status") or grade - 1
    changeable = _titled(header, "Grade can be changed") or (maximum or grade) + 1
    students = []
    for id, row in listed:
        locked = changeable < len(row) and bool(_NO.fullmatch(row[changeable].strip()))
        late_by = _late_by(row[status])
        students.append(Student(id, row[name].strip(), row[name + 1 : status], row, late_by, locked))
    out_of = "" if maximum is None else body[0][maximum].strip()
    return Gradebook("Moodle", [header, *body], students, grade, out_of, _comment_column(header))


def _late_by(status: str) -> str:
    """Moodle says how late in the first remark after the status."""
    _, *remarks = status.split(" - ")
    found = _LATE.fullmatch(remarks[0]) if remarks else None
    return found[1] if found else ""


def _moodle_header_row(rows: Sequence[Row]) -> int | None:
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


def _moodle_grade_column(header: Row, maximum: int | None, name: str | None) -> int:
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
