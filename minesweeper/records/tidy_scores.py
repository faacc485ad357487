"""Reads high_scores.csv as a spreadsheet or an editor left it, so that no Part 6 has to.

The user's file is only ever read. What comes out is the text of a copy, in Part 5's form.
"""

import codecs
import csv
import datetime
import heapq
import io
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from minesweeper.engine.contract import SCORES_FILE

MAX_FILE_BYTES = 10_000_000  # about 300,000 games
# Excel writes TRUE and FALSE in its user's language.
WIN_WORDS = {"true", "yes", "1", "win", "wahr", "vrai", "verdadero", "vero", "waar"}
RESULT_WORDS = WIN_WORDS | {"false", "no", "0", "loss", "falsch", "faux", "falso", "onwaar"}
# In these spellings, a space stands for any of - / , and space.
DATE_SPELLINGS = [
    *["%Y %m %d", "%y %m %d", "%Y.%m.%d", "%Y%m%d", "%m %d %Y", "%m %d %y", "%b %d %Y", "%B %d %Y"],
    *["%d %m %Y", "%d %m %y", "%d.%m.%Y", "%d.%m.%y", "%d %b %Y", "%d %b %y", "%d %B %Y"],
]
# A title or a header stands above the scores, and has no cell that is just a number.
_MEANT_AS_A_SCORE = re.compile(r"[,;\t][ \"]*\d+[ \"]*[,;\t]|true|false", re.IGNORECASE)
_SAVE_AGAIN = "not UTF-8 text. Save it again as 'CSV UTF-8'"


class Tidied(NamedTuple):
    copy: str | None  # None if the file will do as it is
    warnings: list[str]


class _ScoreRow(NamedTuple):
    name: str
    date: str  # as typed
    seconds: int
    won: bool


def tidy(path: Path) -> Tidied:
    """Raises `OSError` for a file that is too large."""
    content = _content(path)
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read()
    problems = []
    if "\ufffd" in text or "\0" in text:
        problems.append(f"some or all of it is {_SAVE_AGAIN}.")
    rows: list[_ScoreRow] = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip(' \t,;"') and "\0" not in line:
                rows.append(_parse_row(line))
        except (ValueError, csv.Error) as cause:
            if rows or _MEANT_AS_A_SCORE.search(line):
                problems.append(f"line {number} was left out: {cause}.")
    table = [[row.name, _shown_date(row.date), str(row.seconds), str(row.won)] for row in rows]
    copy = None
    if problems or content.startswith(codecs.BOM_UTF8) or not _reads_as(text, table):
        written = io.StringIO()
        csv.writer(written, lineterminator="\n").writerows(table)
        copy = written.getvalue()
    problems += _date_problems(rows)
    return Tidied(copy, [f"{SCORES_FILE}: {problem}" for problem in problems])


def require_appendable(path: Path) -> None:
    """Raises `OSError` if the file is too large, or a row added to it would be nonsense."""
    if b"\0" in _content(path):
        raise OSError(f"{SCORES_FILE} is {_SAVE_AGAIN}")


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError:
        return b""  # a missing or locked file is for Parts 5 and 6 to meet
    if len(content) > MAX_FILE_BYTES:
        raise OSError(f"{SCORES_FILE} is over {MAX_FILE_BYTES:,} bytes. Move old rows out of it")
    return content


def _reads_as(text: str, table: list[list[str]]) -> bool:
    """Whether plain `csv` finds just these rows. A header may stay: a Part 6 may count on it."""
    try:
        found = list(csv.reader(io.StringIO(text)))
    except csv.Error:
        return False
    if found and len(found[0]) == 4 and not re.search(r"\d", "".join(found[0])):
        del found[0]
    return found == table


def _parse_row(line: str) -> _ScoreRow:
    longest: list[str] = []
    for separator in ",;\t":  # whichever gives the row its four cells
        row = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
        cells = [cell.strip() for cell in row]
        while len(cells) > 4 and not cells[0]:  # empty columns to the left of the table
            cells.pop(0)
        if len(cells) >= 4 and cells[3].lower() in RESULT_WORDS:
            break
        longest = max(longest, cells, key=len)
    else:
        if len(longest) >= 4:
            raise ValueError(f"{longest[3]!r} is neither True nor False")
        raise ValueError(f"it has {len(longest)} of the 4 cells name, date, seconds, True or False")
    name, date, seconds, result = cells[:4]
    whole = re.fullmatch(r"(\d)[,.\s](\d{3})|(\d+)(?:[.,]00?)?", seconds)  # 1,204 or 30 or 30.0
    if not whole:
        raise ValueError(f"{seconds!r} is not a whole number of seconds")
    return _ScoreRow(name, date, int("".join(whole.groups(""))), result.lower() in WIN_WORDS)


def _shown_date(typed: str) -> str:
    days = _days_meant(typed)
    return days[0] if len(days) == 1 else typed


def _date_problems(rows: list[_ScoreRow]) -> list[str]:
    """Only of the five dates that the player will see."""
    problems = []
    for row in heapq.nsmallest(5, (row for row in rows if row.won), key=lambda row: row.seconds):
        days = _days_meant(row.date)
        if len(days) != 1:
            problem = "could be " + " or ".join(days) if days else "is not a known spelling"
            problems.append(
                f"the date {row.date!r} {problem}, so it is shown as typed. Write it as YYYY-MM-DD."
            )
    return problems


def _days_meant(typed: str) -> tuple[str, ...]:
    """Each day that the text could mean, as YYYY-MM-DD."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
        return (typed,)
    if re.fullmatch(r"[3-6]\d{4}", typed):  # a spreadsheet's count of days, such as 44294
        return (str(datetime.date(1899, 12, 30) + datetime.timedelta(days=int(typed))),)
    without_time = re.sub(r"[ T]\d+:\d\d.*", "", typed)
    return _days_spelled(re.sub(r"[-/, ]+", " ", without_time))


@lru_cache(maxsize=10_000)  # trying every spelling is slow, and many games share a day
def _days_spelled(words: str) -> tuple[str, ...]:
    days = set()
    for spelling in DATE_SPELLINGS:
        with suppress(ValueError):
            days.add(datetime.datetime.strptime(words, spelling).date().isoformat())
    return tuple(sorted(days))
