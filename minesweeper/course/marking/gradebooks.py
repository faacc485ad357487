"""Reads a Moodle worksheet or a Canvas gradebook export, and writes the grades to upload."""

import csv
import html
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from minesweeper.course.results import Report
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import read_text
from minesweeper.engine.spreadsheet import as_csv, inert

Row = list[str]
MAX_BYTES = 20_000_000
MAX_COLUMNS = 2000
SEPARATORS = ",;\t|"
# A later date in the upload would get past this guard of Moodle's, and over a teacher's changes.
MOODLE_ADVICE = (
    "Moodle skips rows changed since the worksheet was downloaded, even by an earlier upload or"
    " the feedback zip. So upload this first, from a fresh worksheet. If rows are still skipped,"
    " tick 'Allow updating records that have been modified more recently in Moodle'."
)
_CANVAS_NAMES = ("student", "firstname", "lastname")
_CANVAS_ALIASES = ("sisuserid", "sisloginid")
_CANVAS_IDENTITY = (*_CANVAS_NAMES, "id", *_CANVAS_ALIASES, "section")
_MOODLE_ALIASES = ("emailaddress", "username", "idnumber")
_ASSIGNMENT_ID = re.compile(r"\(\d+\)$")  # Canvas adds it to the title
_PARTICIPANT = re.compile(r"[^\W\d_][^\d,;\t|]{1,40}(\d+)")  # "Participant 12", "Teilnehmer/in12"
_ALIAS = re.compile(r"[a-z._-]+|\S*[\d@]\S*")  # a username, a number or an e-mail address
# "Submitted for grading - 3 days 2 hours late - Graded", in any language and with any dash.
# The other remarks with a number, on an extension or on overdue work, have a colon.
_LATE = re.compile(r"\D*?(?: - |[–—−])[^\d:]*(\d+ [^\W\d]+(?: \d+ [^\W\d]+)?)[^\d:]*?( - |[–—−]|$)")
_NO = re.compile(r"n\w{1,3}", re.IGNORECASE)  # No, Non, Nein, Nee, Não
_OUR_COMMENT = re.compile(
    r"Automatic marks: (?P<total>\d+(\.\d+)?)/(?P<max>\d+(\.\d+)?)\."
    r"(( (Total|Part \d) adjusted .*?)?( Part \d: [\d./]+ \(.*?\)\.){1,6})?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    aliases: Sequence[str]  # e-mail, login, student number
    row: Row
    late_by: str = ""
    locked: bool = False


@dataclass(frozen=True)
class Gradebook:
    system: str
    heading: list[Row]  # the titles, and Canvas's row of points possible
    students: list[Student]
    needed: list[int]  # the columns, besides ours, by which the system takes an upload
    grade_column: int
    maximum: str  # as the file spells it; empty if it gives none
    comment_column: int | None = None

    def __post_init__(self) -> None:
        for id, rows in Counter(student.id for student in self.students).items():
            if rows > 1:
                raise InputError(f"two rows have the id {id}")

    @property
    def file_name(self) -> str:
        return f"{self.system.lower()}-upload.csv"

    @property
    def description(self) -> str:
        """Which columns were taken for the grades and comments, for the instructor to check."""
        header = self.heading[0]
        scale = f"out of {self.maximum}" if _number(self.maximum) else "unscaled (no maximum given)"
        comments = "" if self.comment_column is None else f", and {header[self.comment_column]!r}"
        advice = f". {MOODLE_ADVICE}" if self.system == "Moodle" else ""
        return f"{header[self.grade_column]!r}, {scale}{comments}{advice}"

    def fill_in(
        self, reports: Mapping[str, Report], uploaded: dict[str, list[str]]
    ) -> tuple[bytes, list[str]]:
        """The upload of `reports`, which are by row id, and warnings.

        `uploaded` has the grades of ours that each SYSTEM/ID may hold, and is brought up to date.
        """
        rows, warnings = list(self.heading), []
        for student in (student for student in self.students if student.id in reports):
            written = uploaded.setdefault(f"{self.system}/{student.id}", [])
            report, row = reports[student.id], list(student.row)
            earlier, grade = row[self.grade_column], self._grade(report.total, report.max)
            if obstacle := self._obstacle(student, report, written):
                warnings.append(f"{student.name} is left out of the upload: {obstacle}.")
                continue
            if earlier and _number(earlier) != _number(grade):
                warnings.append(f"{student.name} had the grade {earlier}, which {grade} replaces.")
            row[self.grade_column] = grade
            # Until the next export, the row may hold either the old grade or the new.
            written[:] = dict.fromkeys([earlier, grade] if earlier else [*written, grade])
            if self.comment_column is not None:
                row[self.comment_column] = _updated_comment(row[self.comment_column], report)
            rows.append(row)
        return as_csv(map(self._uploaded, rows)), warnings

    def _obstacle(self, student: Student, report: Report, written: Sequence[str]) -> str | None:
        earlier, grade = student.row[self.grade_column], self._grade(report.total, report.max)
        if earlier.upper() == "EX":
            return "they are excused"
        if report.held:
            return "their mark is held"
        if student.locked:
            return f"their grade is locked or overridden in Moodle. The mark would be {grade}"
        comment = "" if self.comment_column is None else student.row[self.comment_column]
        if ours := _OUR_COMMENT.search(comment):  # it tells which upload arrived last
            written = [self._grade(float(ours["total"]), float(ours["max"]))]
        if earlier and _number(earlier) not in map(_number, (grade, *written)):
            return f"their grade of {earlier} looks set by hand. Clear it to get {grade}"
        return None

    def _grade(self, total: float, out_of: float) -> str:
        scaled = total / out_of * (_number(self.maximum) or out_of) if out_of else 0
        return f"{scaled:.2f}".replace(".", "," if re.search(r",\d\d?$", self.maximum) else ".")

    def _uploaded(self, row: Row) -> Row:
        # Rows are matched by id, so a name can be made harmless. A comment is uploaded as it is.
        cells = [inert(row[column]) for column in sorted({*self.needed, self.grade_column})]
        return cells if self.comment_column is None else [*cells, row[self.comment_column]]


def _number(cell: str) -> float | None:
    """Read 60, 60.00, 60,00 or 1,000.00; None for anything else."""
    found = re.fullmatch(r"([-+]?\d[\d.,]{0,20}?)(?:[.,](\d{1,20}))?", cell)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def key(header: str) -> str:
    """A header, whatever its letter case and spacing."""
    return re.sub(r"[\W_]+", "", header).casefold()


def _updated_comment(earlier: str, report: Report) -> str:
    """The instructor's own words stay. Ours join them only to explain an adjustment."""
    if ours := _OUR_COMMENT.search(earlier):
        return earlier[: ours.start()] + _comment(report) + earlier[ours.end() :]
    if earlier.strip() and not report.adjustments:
        return earlier
    return f"{earlier} {_comment(report)}".lstrip()


def _comment(report: Report) -> str:
    """It ends with the parts, which is how `_OUR_COMMENT` finds its end."""
    sentences = [f"Automatic marks: {report.total:g}/{report.max:g}."]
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
            lines = io.StringIO(text, newline="")
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
            for index, row in enumerate(rows):
                titles, cells = set(map(key, row)), [cell for cell in row if cell]
                if "id" in titles and not titles.isdisjoint(_CANVAS_NAMES):
                    return _read_canvas(*_table(rows[index:]), column)
                if "identifier" in titles:
                    return _read_moodle(*_table(rows[index:]), column)
                if index and len(cells) > 2 and _PARTICIPANT.fullmatch(cells[0]):  # translated
                    return _read_moodle(*_table(rows[index - 1 :]), column)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None
    raise InputError(
        f"{path} is neither a Moodle grading worksheet (rows that start like 'Participant 123') "
        "nor a Canvas gradebook export (columns Student, ID and Section)"
    )


def _table(rows: Sequence[Row]) -> tuple[Row, list[Row]]:
    """The header and the rows below it, in the columns that have a title."""
    if len(rows[0]) > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS} columns")
    titled = [column for column, title in enumerate(rows[0]) if title]
    header, *body = ([row[c] if c < len(row) else "" for c in titled] for row in rows)
    return header, body


def _named_column(header: Row, among: Sequence[int], name: str) -> int:
    """The one column with this title or, failing that, with this in its title."""
    exact = [c for c in among if key(_ASSIGNMENT_ID.sub("", header[c])) == key(name)]
    matches = exact or [column for column in among if key(name) in key(header[column])]
    if len(matches) != 1:
        choices = ", ".join(repr(header[column]) for column in matches or among)
        raise InputError(f"say which column takes the grades: give --column one of {choices}")
    return matches[0]


def _columns_by_title(header: Row) -> dict[str, int]:
    return {key(title): column for column, title in reversed(list(enumerate(header)))}


def _read_canvas(header: Row, body: list[Row], column: str | None) -> Gradebook:
    """Who each student is, then a column for every assignment."""
    titled = _columns_by_title(header)
    if "section" not in titled:
        raise InputError("Canvas cannot import it without its Section column")
    choices = [c for c, title in enumerate(header) if _ASSIGNMENT_ID.search(title)]
    choices = choices or list(range(titled["section"] + 1, len(header)))
    if not choices:
        raise InputError("it has no assignment: create and publish one, then export again")
    is_plain = column is None and len(choices) == 1
    grade = choices[0] if is_plain else _named_column(header, choices, column or "Minesweeper")
    heading, students, maximum = [header], [], ""
    for row in body:
        names = [row[titled[title]] for title in _CANVAS_NAMES if title in titled]
        if id := row[titled["id"]]:
            if not (found := re.fullmatch(r"0*(\d+)([.,]0+)?", id)):
                raise InputError(f"{id!r} is not a Canvas ID")
            aliases = [row[titled[title]] for title in _CANVAS_ALIASES if title in titled]
            students.append(Student(found[1], " ".join(names), list(filter(None, aliases)), row))
        elif "pointspossible" in map(key, names):
            heading, maximum = [header, row], row[grade]
            if maximum and _number(maximum) is None:
                raise InputError(f"the points possible for {header[grade]!r} are {maximum!r}")
    needed = [titled[title] for title in _CANVAS_IDENTITY if title in titled]
    return Gradebook("Canvas", heading, students, needed, grade, maximum)


def _read_moodle(header: Row, body: list[Row], column: str | None) -> Gradebook:
    """A column goes by its English title or, as translations keep the order, by its place."""
    titled = _columns_by_title(header)
    identifier = titled.get("identifier", 0)
    listed = [(found[1], row) for row in body if (found := _PARTICIPANT.fullmatch(row[identifier]))]
    if not (body := [row for _, row in listed]):
        raise InputError("no row starts like Moodle's 'Participant 123'")
    if "scale" in titled:
        raise InputError("this assignment is graded on a scale: set its grade type to Point")
    maximum = _maximum_column(header, body)
    grade = titled.get("grade", maximum - 1 if maximum else None)
    if column:
        grade = _named_column(header, range(len(header)), column)
    if grade is None:
        raise InputError(
            "no column holds the maximum grade: set the assignment's grade type to Point, "
            "or name the column for the grades with --column"
        )
    is_blind = grade - identifier < 3  # then the status stands where the name would
    name = titled.get("fullname", identifier if is_blind else identifier + 1)
    status = titled.get("status", grade - 1)
    changeable = titled.get("gradecanbechanged", (maximum or grade) + 1)
    if "identifier" in titled:
        aliases = [titled[title] for title in _MOODLE_ALIASES if title in titled]
        modified = [c for title, c in titled.items() if title == "lastmodifiedgrade"]
        comment = titled.get("feedbackcomments")
    else:
        aliases = [c for c in range(name + 1, status) if _are_aliases([row[c] for row in body])]
        # The grade's date is the second of two bracketed titles, and any comments follow it.
        dates = [c for c, title in enumerate(header) if title.endswith((")", "）"))][1:]
        modified = dates[-1:] or list(range(grade + 1, len(header)))
        comment = len(header) - 1 if dates[-1:] == [len(header) - 2] else None
    students = []
    for id, row in listed:
        locked = changeable < len(row) and bool(_NO.fullmatch(row[changeable]))
        late = _LATE.match(" ".join(row[status].split()))
        known_as = [row[c] for c in aliases if row[c]]
        students.append(Student(id, row[name], known_as, row, late[1] if late else "", locked))
    out_of = "" if maximum is None else body[0][maximum]
    needed = [identifier, name, *modified]  # Moodle refuses a worksheet without the date
    return Gradebook("Moodle", [header], students, needed, grade, out_of, comment)


def _are_aliases(cells: Sequence[str]) -> bool:
    """As against a department or a group, which students share."""
    filled = [cell for cell in cells if cell]
    return len(set(filled)) == len(filled) and all(map(_ALIAS.fullmatch, filled))


def _maximum_column(header: Row, body: Sequence[Row]) -> int | None:
    """It holds the same number in every row, and follows the grades."""
    titled = _columns_by_title(header).get("maximumgrade")
    for column in range(len(header) - 1, 1, -1) if titled is None else [titled]:
        values = {_number(row[column]) for row in body}
        follows_grades = all(_number(row[column - 1] or "0") is not None for row in body)
        if len(values) == 1 and all(values) and (follows_grades or column == titled):
            return column
    if titled is not None:
        found = ", ".join(map(repr, sorted({row[titled] for row in body})[:5]))
        raise InputError(f"{header[titled]!r} must be the same number in every row, not {found}")
    return None
