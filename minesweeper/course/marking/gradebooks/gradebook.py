"""A class list with a column for the grade: what Moodle's and Canvas's files have in common."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from minesweeper.course.marking.files import as_csv, inert
from minesweeper.course.marking.intake.names import Label
from minesweeper.course.marking.intake.submissions import Submission
from minesweeper.course.marking.marker import Marked
from minesweeper.course.results import Report
from minesweeper.engine.errors import InputError

Row = list[str]
COMMENT_START = "Automatic marks:"
EXCUSED = "ex"


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    aliases: Sequence[str]  # whatever else the row says about who this is: e-mail, login, group
    row: Row


@dataclass
class Gradebook:
    system: str
    rows: list[Row]  # from the header on; each student's row is among them
    students: list[Student]
    grade_column: int
    maximum: str  # as the file spells it; empty if it gives none
    comment_column: int | None = None
    _by_id: dict[str, Student] = field(init=False)
    _by_alias: defaultdict[str, set[str]] = field(init=False)

    def __post_init__(self) -> None:
        self._by_id = {}
        self._by_alias = defaultdict(set)
        for student in self.students:
            if self._by_id.setdefault(student.id, student) is not student:
                raise InputError(f"two rows have the id {student.id}")
            for alias in (student.name, *student.aliases):
                for words in {_words(alias), _words(alias.partition("@")[0])} - {""}:
                    self._by_alias[words].add(student.id)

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

    def absentees(self, submissions: Iterable[Submission]) -> list[Submission]:
        """An empty submission for each student who has none."""
        present = {student.id for student in map(self._student_of, submissions) if student}
        return [
            Submission(student.name, "", label=Label(self.system, student.name, student.id, ""))
            for student in self.students
            if student.id not in present
        ]

    def fill_in(self, results: Iterable[Marked]) -> tuple[bytes, list[str]]:
        """The file to upload, and what the instructor should know first."""
        warnings = []
        claims: defaultdict[str, list[Marked]] = defaultdict(list)
        for marked in results:
            if not marked.has_mark:
                continue
            if student := self._student_of(marked.submission):
                claims[student.id].append(marked)
            else:
                warnings.append(f"{marked.name} matches no single row, so that mark is not in it.")
        for student in self.students:
            if student.id in claims and (warning := self._enter(student, claims[student.id])):
                warnings.append(warning)
        return as_csv(self._inert(row) for row in self.rows), warnings

    def _student_of(self, submission: Submission) -> Student | None:
        label = submission.label
        namesakes = self._by_alias.get(_words(label.name if label else submission.name), set())
        if label and label.system == self.system:
            # Moodle labels a group's work with the group's id, which may be some student's too.
            return self._by_id.get(label.id) if label.id in namesakes or not namesakes else None
        if len(namesakes) == 1 and not submission.shares_name:
            return self._by_id[next(iter(namesakes))]
        return None

    def _enter(self, student: Student, claims: list[Marked]) -> str | None:
        row, earlier = student.row, student.row[self.grade_column].strip()
        if len(claims) > 1:
            return f"{student.name} has {len(claims)} submissions, so that row is unchanged."
        if earlier.lower() == EXCUSED:
            return f"{student.name} is excused, so that row is unchanged."
        report = claims[0].report
        grade = round(report.total / report.max * (number(self.maximum) or report.max), 2)
        spelled = f"{grade:.2f}".replace(".", "," if re.search(r",\d\d?$", self.maximum) else ".")
        row[self.grade_column] = spelled
        column = self.comment_column
        if column is not None and (not row[column].strip() or COMMENT_START in row[column]):
            row[column] = _comment(report)
        if earlier and number(earlier) != grade:
            return f"{student.name} had the grade {earlier}, which {spelled} replaces."
        return None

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


def _words(name: str) -> str:
    """The same for `Ada Lovelace`, `ada_lovelace` and `Lovelace, Ada`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", name.casefold())))


def _comment(report: Report) -> str:
    sentences = [f"{COMMENT_START} {report.total:g}/{report.max:g}."]
    for part in report.parts:
        verdict = part.failures[0].mistake.title if part.failures else part.state
        sentences.append(f"Part {part.part}: {part.score:g}/{part.max:g} ({verdict}).")
    return html.escape(" ".join(sentences), quote=False)  # Moodle reads comments as HTML
