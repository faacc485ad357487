"""adjustments.csv: the instructor's own decisions, which every run applies and none rewrites.

Students read the reasons, so a row that can be read in two ways is refused and never guessed at.
"""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from minesweeper.course.judges.recursion import LOOP, NO_RECURSION
from minesweeper.course.marking.gradebooks import SEPARATORS, key
from minesweeper.course.marking.intake.submissions import Submission
from minesweeper.course.marking.marker import Marked
from minesweeper.course.results import Adjustment, Mistake, Report
from minesweeper.course.rubric import Rubric
from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import read_text

FILE_NAME = "adjustments.csv"
NEEDED = ("name", "part", "marks", "reason")
COLUMNS = (*NEEDED, "mistake")  # last, so that a row of four cells fits either header
MAX_BYTES = 5_000_000
_PART_OF = {key(name): part for part, name in FUNCTIONS.items()}


@dataclass(frozen=True)
class _Row:
    line: int  # the first, as a quoted cell may take several
    text: str
    cells: list[str]
    separator: str


class _Class:
    """The students, by the ways in which an instructor may type their names."""

    def __init__(self, students: Sequence[Submission]) -> None:
        owners = defaultdict(set)  # of each name that they had before a system named them
        for student in students:
            plain = [key[1:] for key in student.keys if key.startswith("/")]
            labelled = [student.label.name, *student.entries] if student.label else []
            for former in plain + labelled:
                owners[former].add(student.name)
        names = {former: min(found) for former, found in owners.items() if len(found) == 1}
        names |= {student.name: student.name for student in students}
        self._exact = {unicodedata.normalize("NFC", known): name for known, name in names.items()}
        self._by_words: defaultdict[str, set[str]] = defaultdict(set)
        for spelling, name in self._exact.items():
            without_id = re.sub(r" \([^()]+\)$", "", spelling)  # namesakes have one added
            for words in {_words(spelling), _words(without_id)} - {""}:
                self._by_words[words].add(name)
        self._shared = {former: found for former, found in owners.items() if len(found) > 1}

    def fitting(self, typed: str) -> list[str]:
        if typed in self._exact:
            return [self._exact[typed]]
        return sorted(self._by_words.get(_words(typed)) or self._shared.get(typed, set()))

    def student(self, typed: str) -> str:
        if not typed:
            raise InputError("the name is missing. A row for a group needs the column 'mistake'")
        matches = self.fitting(typed)
        if len(matches) > 1:
            raise InputError(f"{typed!r:.60} could be any of {', '.join(matches)}")
        if not matches:
            advice = "Spell it as marks.csv does, or give --add or --gradebook if they are left out"
            raise InputError(f"nobody in this class is called {typed!r:.60}. {advice}")
        return matches[0]


@dataclass(frozen=True)
class _MistakeRow:
    line: int
    mistake: str  # as typed: a key or a title
    adjustment: Adjustment | None  # None if the row has a name, which alone says whose it is


@dataclass
class Decisions:
    """What the file says. Whom a mistake's row reaches is known only once the class is marked."""

    path: Path
    rubric: Rubric
    by_name: dict[str, list[Adjustment]] = field(default_factory=dict)
    by_mistake: list[_MistakeRow] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # of rows that may not be what was meant
    reached: list[str] = field(default_factory=list)  # a sentence on each row for a group

    def settle(self, name: str, report: Report) -> bool:
        """Whether this student's rows leave no part of it held."""
        return not replace(report, adjustments=tuple(self.by_name.get(name, ()))).held

    def applied_to(self, results: Sequence[Marked]) -> list[Marked]:
        given = {each.name: list(self.by_name.get(each.name, ())) for each in results}
        lines: dict[tuple[int | None, str], int] = {}
        for row in self.by_mistake:
            with _naming(self.path, row.line):
                keys = _keys_of(row.mistake)
                if not (new := row.adjustment):
                    continue
                first = min(lines.setdefault((new.part, each), row.line) for each in keys)
                if first != row.line:
                    raise InputError(f"line {first} already settles this mistake in this part")
            for name, adjustment in self._group(row, new, keys, results).items():
                given[name].append(adjustment)
        return [_adjusted(each, given[each.name]) for each in results]

    def _group(
        self, row: _MistakeRow, new: Adjustment, keys: set[str], results: Sequence[Marked]
    ) -> dict[str, Adjustment]:
        where = f"{self.path.name}, line {row.line},"
        group, told = {}, []
        for result in results:
            part = next(part for part in result.report.parts if part.part == new.part)
            if not part.only_mistake or part.only_mistake.key not in keys:
                continue
            if any(own.part == new.part for own in self.by_name.get(result.name, ())):
                told.append(f"not {result.name}, whose own row overrules it")
                continue
            group[result.name] = new
            # Only a row on the recursion rule itself is a decision to lift its cap.
            is_bound = part.capped and keys.isdisjoint({LOOP.key, NO_RECURSION.key})
            if is_bound and new.marks > (cap := self.rubric.cap(part.part)):
                reason = f"{new.reason} (capped by the recursion rule)"
                group[result.name] = replace(new, marks=cap, reason=reason)
                self.warnings.append(
                    f"{where} gives {result.name} only {cap:g}, the recursion rule's cap. "
                    "To give more, add a row with that name."
                )
            told.append(f"{result.name} {part.score:g} to {group[result.name].marks:g}")
        what = f"part {new.part}, {row.mistake}"
        if told:
            self.reached.append(f"{where} {what}: {'; '.join(told)}.")
        else:
            self.warnings.append(f"{where} reaches nobody: it is no one's only fault ({what}).")
        return group


def read_adjustments(path: Path, class_: Sequence[Submission], rubric: Rubric) -> Decisions:
    students, found = _Class(class_), Decisions(path, rubric)
    lines: dict[tuple[str, object], int] = {}
    header, rows = _table(path, students) if path.exists() else ([], [])
    for row in rows:
        with _naming(path, row.line):
            typed = _by_title(header, row, students)
            mistake = typed.get("mistake", "")
            name = "" if mistake and not typed["name"] else students.student(typed["name"])
            new = _adjustment(typed, rubric)
            if name:
                first = lines.setdefault((name, new.part or (new.marks, key(new.reason))), row.line)
                if first != row.line:
                    what = f"for part {new.part}" if new.part else "with the same change and reason"
                    raise InputError(f"{name} has a second row {what}; the first is line {first}")
                found.by_name.setdefault(name, []).append(new)
            elif not new.part:
                raise InputError("a row for a mistake needs its part, 1 to 6")
        if mistake:
            found.by_mistake.append(_MistakeRow(row.line, mistake, None if name else new))
        if doubt := _doubt(name or "the group", new, has_plus="+" in typed["marks"][:2]):
            found.warnings.append(f"{path.name}, line {row.line}, {doubt}.")
    return found


def _keys_of(typed: str) -> set[str]:
    known = Mistake.known
    keys = {mistake.key for mistake in known if key(typed) == key(mistake.key)}
    keys = keys or {mistake.key for mistake in known if key(typed) == key(mistake.title)}
    if not keys:
        raise InputError(
            f"no mistake is called {typed!r:.60}. Copy its row from the class report; "
            "or, if this is the end of the reason, put quotes round that"
        )
    return keys


def _adjusted(marked: Marked, adjustments: Sequence[Adjustment]) -> Marked:
    report, scores = marked.report, {change.part: change.marks for change in adjustments}
    checked = {part.part: report.mark_of(part) for part in report.parts}
    parts = (replace(part, score=scores.get(part.part, part.score)) for part in report.parts)
    changes = (replace(change, was=checked.get(change.part or 0)) for change in adjustments)
    return replace(marked, report=replace(report, parts=(*parts,), adjustments=(*changes,)))


def _words(name: str) -> str:
    """The same for `Ada King`, `ada_king` and `King, Ada`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", name.casefold())))


@contextmanager
def _naming(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _table(path: Path, students: _Class) -> tuple[list[str], list[_Row]]:
    """The header and the rows under it. A title may stand above it."""
    text = unicodedata.normalize("NFC", read_text(path, MAX_BYTES, saved_as="'CSV UTF-8'"))
    csv.field_size_limit(max(MAX_BYTES + 2, csv.field_size_limit()))  # an open quote takes all
    for separator in SEPARATORS:
        if not (rows := list(_rows(path, text, separator))):
            return [], []
        keys = [list(map(key, row.cells)) for row in rows]
        header = next((titles for titles in keys if set(titles) >= set(NEEDED)), None)
        if header is None:
            continue
        start = keys.index(header)
        for index, row in enumerate(rows):
            with _naming(path, row.line):
                _check_quotes(row, students)
                if index < start and any(students.fitting(cell.strip()) for cell in row.cells):
                    raise InputError("this student's row stands above the header")
                if index == start and any(header.count(title) > 1 for title in COLUMNS):
                    raise InputError("two columns have the same title")
        return header, [rows[i] for i in range(start, len(rows)) if keys[i] != header]
    raise InputError(f"{path} needs a header row with the columns {', '.join(NEEDED)}")


def _rows(path: Path, text: str, separator: str) -> Iterator[_Row]:
    """Those that hold anything."""
    # With a line end added, a quote left open in the last row runs over lines like any other.
    lines = io.StringIO(text + "\n", newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    while (start := reader.line_num) < len(lines):
        with _naming(path, start + 1):
            cells = next(reader)
        if "".join(cells).strip():
            yield _Row(start + 1, "".join(lines[start : reader.line_num]), cells, separator)


def _check_quotes(row: _Row, students: _Class) -> None:
    """A cell may take several lines, as long as it is closed and has swallowed no row."""
    lines = [line for cell in row.cells if re.search("[\r\n]", cell) for line in cell.splitlines()]
    if not lines:
        return
    try:
        next(csv.reader([row.text], delimiter=row.separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError('a quote (") is opened and not closed in this row') from None
    for line in lines:
        readings = (next(csv.reader([line], delimiter=separator)) for separator in SEPARATORS)
        if any(_is_like_a_row(cells, students) for cells in readings):
            raise InputError(
                f'a quote (") takes in {line!r:.60}, which looks like another row. '
                "Close the quote, or put the reason on one line"
            )


def _is_like_a_row(cells: Sequence[str], students: _Class) -> bool:
    telling = (_marks(cell) is not None or students.fitting(cell) for cell in cells)
    return len(cells) > 2 and any(telling)


def _by_title(header: list[str], row: _Row, students: _Class) -> dict[str, str]:
    cells = [cell.strip() for cell in row.cells] + [""] * (len(header) - len(row.cells))
    typed = {title: cells[header.index(title)] for title in COLUMNS if title in header}
    marks, reason = typed["marks"], typed["reason"]
    if row.separator == "," and reason.isdecimal() and re.fullmatch(r"\W?\d+", marks):
        raise InputError(
            f"the marks may have a decimal comma without quotes: write {marks}.{reason:.20}, "
            "or give the reason in words"
        )
    if any(cells[len(header) :]):  # separators typed without quotes belong to a final reason
        rest = cells[len(header) - 1 :]
        if header[-1] != "reason" or _is_like_a_row(rest, students):
            raise InputError(
                "it has more cells than the header: give each row a line of its own, "
                f"and put quotes round a reason with {row.separator!r} in it"
            )
        typed["reason"] = f"{row.separator} ".join(filter(None, rest))
    return typed


def _marks(cell: str) -> float | None:
    spelt = re.sub(r"(?<!\d)\s|\s(?!\d)|'", "", cell).translate(str.maketrans("−–,", "--."))
    spelt = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", spelt)  # as accounts write a minus
    if re.fullmatch(r"[-+]?(\d{1,9}\.?\d{0,20}|\.\d{1,20})([eE][-+]?\d\d?)?", spelt):
        return round(float(spelt), 2)
    return None


def _adjustment(row: Mapping[str, str], rubric: Rubric) -> Adjustment:
    part: int | None = _PART_OF.get(key(row["part"]))
    if numbered := re.fullmatch(r"(?i)(?:p|part)?\s*0*([1-6])(?:[.,]0+)?", row["part"]):
        part = int(numbered[1])
    elif part is None and key(row["part"]) not in ("", "total", "none", "na", "null"):
        raise InputError(
            f"the part must be 1 to 6, or empty for the total, not {row['part']!r:.40}"
        )
    if (marks := _marks(row["marks"])) is None:
        raise InputError(f"the marks must be a number such as 7.5 or -5, not {row['marks']!r:.40}")
    if key(row["part"]) == "total" and marks >= 0 and "+" not in row["marks"][:2]:
        raise InputError(
            f"'total' with {marks:g} could set the total or add to it. A total cannot be set: "
            "leave the part empty and give the change, such as +5 or -5"
        )
    most = rubric.max(part) if part else sum(map(rubric.max, FUNCTIONS))
    least, what = (0, f"part {part}") if part else (-most, "a change to the total")
    if not least <= marks <= most:
        raise InputError(f"{what} takes marks from {least:g} to {most:g}, not {marks:g}")
    return Adjustment(part, marks, row["reason"])


def _doubt(name: str, new: Adjustment, has_plus: bool) -> str | None:
    if new.part is None and new.marks > 0 and not has_plus:
        return f"adds {new.marks:g} marks to {name}'s total. To deduct them, write -{new.marks:g}"
    if new.part and has_plus:
        return f"sets {name}'s part {new.part} to {new.marks:g}. To add marks, leave the part empty"
    return None
