"""adjustments.csv: the instructor's own decisions, which every run applies and none rewrites."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from minesweeper.course.files import read_text
from minesweeper.course.marking.gradebooks import SEPARATORS, key
from minesweeper.course.marking.intake.names import name_words
from minesweeper.course.marking.marker import Marked
from minesweeper.course.results import Adjustment
from minesweeper.course.rubric import Rubric
from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.errors import InputError

FILE_NAME = "adjustments.csv"
COLUMNS = ("name", "part", "marks", "reason")
MAX_BYTES = 5_000_000
_PART_OF = {key(name): part for part, name in FUNCTIONS.items()}


def read_adjustments(
    path: Path, names: Sequence[str], rubric: Rubric
) -> tuple[Mapping[str, list[Adjustment]], list[str]]:
    """By the student's name in the class."""
    found: defaultdict[str, list[Adjustment]] = defaultdict(list)
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        for spelling in {name, re.sub(r" \(\w+\)$", "", name)}:  # namesakes have an id added
            spellings[name_words(spelling)].append(name)
    for line, row in _rows(path) if path.exists() else ():
        try:
            name, new = _student(row["name"], spellings), _adjustment(row, rubric)
            if new.part and any(it.part == new.part for it in found[name]):
                raise InputError(f"{name} has a second row for part {new.part}")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        found[name].append(new)
    return found, []


def adjusted(marked: Marked, adjustments: Sequence[Adjustment]) -> Marked:
    checked = {part.part: marked.report.mark_of(part) for part in marked.report.parts}
    scores = {it.part: it.marks for it in adjustments}
    report = replace(
        marked.report,
        parts=tuple(replace(it, score=scores.get(it.part, it.score)) for it in marked.report.parts),
        adjustments=tuple(replace(it, was=checked.get(it.part or 0)) for it in adjustments),
    )
    return replace(marked, report=report)


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Those under the header that hold anything, each with its line number."""
    text = unicodedata.normalize("NFC", read_text(path, MAX_BYTES, saved_as="'CSV UTF-8'"))
    for separator in SEPARATORS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None
        if not rows:
            return []
        for start, (_, titles) in enumerate(rows):
            header = list(map(key, titles))
            if set(header) >= set(COLUMNS):
                body = ((line, row) for line, row in rows[start + 1 :] if row != titles)
                return [(line, _cells(header, row, separator)) for line, row in body]
    raise InputError(f"{path} needs a header row with the columns {', '.join(COLUMNS)}")


def _cells(header: list[str], row: list[str], separator: str) -> dict[str, str]:
    """A separator that was typed in the last column without quotes belongs to that column."""
    last = len(header) - 1
    row = [*row[:last], f"{separator} ".join(it for it in row[last:] if it.strip())]
    padded = [*row, *[""] * len(header)]
    return {title: padded[header.index(title)].strip() for title in COLUMNS}


def _student(typed: str, spellings: Mapping[str, list[str]]) -> str:
    if not typed:
        raise InputError("the name is missing")
    matches = spellings.get(name_words(typed), [])
    if typed in matches:
        return typed
    if len(matches) > 1:
        raise InputError(f"{typed!r:.60} could be any of {', '.join(matches)}")
    if not matches:
        advice = "Spell it as marks.csv does, or give --add or --gradebook if they are left out"
        raise InputError(f"nobody in this class is called {typed!r:.60}. {advice}")
    return matches[0]


def _adjustment(row: Mapping[str, str], rubric: Rubric) -> Adjustment:
    part: int | None = _PART_OF.get(key(row["part"]))
    if numbered := re.fullmatch(r"(?i)(?:p|part)?\s*0*([1-6])(?:[.,]0+)?", row["part"]):
        part = int(numbered[1])
    elif part is None and key(row["part"]) not in ("", "total", "none", "na", "null"):
        raise InputError(
            f"the part must be 1 to 6, or empty for the total, not {row['part']!r:.40}"
        )
    spelt = re.sub(r"[\s']", "", row["marks"]).translate(str.maketrans("−–,", "--."))
    spelt = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", spelt)  # as accounts write a minus
    if not re.fullmatch(r"[-+]?(\d{1,9}\.?\d{0,20}|\.\d{1,20})([eE][-+]?\d\d?)?", spelt):
        raise InputError(f"the marks must be a number such as 7.5 or -5, not {row['marks']!r:.40}")
    if re.match(r"\d{1,2},", row["reason"]):
        raise InputError("the marks seem to have a decimal comma without quotes: write 7.5")
    marks = round(float(spelt), 2)
    most = rubric.max(part) if part else sum(map(rubric.max, FUNCTIONS))
    least, what = (0, f"part {part}") if part else (-most, "a change to the total")
    if not least <= marks <= most:
        raise InputError(f"{what} takes marks from {least:g} to {most:g}, not {marks:g}")
    return Adjustment(part, marks, row["reason"])
