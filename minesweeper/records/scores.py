"""high_scores.csv, written and read by Parts 5 and 6 of game_logic.py."""

import datetime
import os
import re
import reprlib
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from minesweeper.engine.contract import SCORES_FILE
from minesweeper.engine.logic import Answer, Logic, LogicFault, is_model_answer
from minesweeper.engine.paths import INSTALLED, PROJECT_FILES
from minesweeper.engine.settings import CLASSIC
from minesweeper.play.record import Record
from minesweeper.records.database import transaction
from minesweeper.records.home import data_folder
from minesweeper.records.tidy_scores import require_appendable, tidy

MAX_WARNINGS = 5
_WITHOUT_PART = {
    5: f"Part 5 is not written yet, so no game is added to {SCORES_FILE}.",
    6: "Part 6 is not written yet, so there are no high scores to show.",
}


@dataclass(frozen=True)
class TopFive:
    lines: tuple[str, ...]  # "1: UPDATE_ME - WIN - 11 seconds | 2021-04-08"
    problems: tuple[str, ...]  # for the player to read

    def __str__(self) -> str:
        return "\n".join(("---HIGH SCORES---", *self.lines))


def counts_for_high_scores(record: Record) -> bool:
    """The file's four columns cannot tell boards apart, so it holds one kind only."""
    return record.settings.key == CLASSIC.key and not record.unranked


class Row(NamedTuple):
    """What Part 5 is to be given, and in which project."""

    project: str
    name: str
    day: str
    seconds: int
    won: bool


def new_row(logic: Logic, record: Record, won: bool) -> Row | None:
    """None unless the finished game counts."""
    if not counts_for_high_scores(record) or 5 in logic.unwritten:
        return None
    today = datetime.date.today().isoformat()
    return Row(project(logic), record.name, today, int(record.seconds), won)


def project(logic: Logic) -> str:
    """Each project has a score file of its own, and takes only its own rows."""
    return f"{zlib.crc32(bytes(logic.path.parent)):08x}"


def file_of(logic: Logic) -> Path:
    return _folder(logic) / SCORES_FILE


def write(logic: Logic, row: Row) -> str:
    """Run Part 5. Returns what went wrong, if anything did."""
    cells = row.name, datetime.date.fromisoformat(row.day), row.seconds, bool(row.won)
    try:
        path = file_of(logic)
        require_appendable(path)
        with _whole_rows_only(path):
            logic.call("write_score", *cells, folder=path.parent)
    except (LogicFault, OSError) as fault:
        return cause(logic, fault)
    return ""


def add_waiting(database: Connection, row: Row) -> None:
    database.execute("INSERT INTO waiting VALUES (NULL, ?, ?, ?, ?, ?, NULL)", row)


def write_waiting(logic: Logic, history: Path) -> str:
    """Write this project's rows, oldest first. Returns what held them up, or raises `HistoryError`.

    The file has no place for a game's identity, and a student's Part 5 may write any format. So
    the file's size is committed before Part 5 runs: if it has grown since, the row is there.
    Each turn holds the database's lock, so no other window writes to the file meanwhile.
    """
    oldest = "SELECT * FROM waiting WHERE project = ? ORDER BY id LIMIT 1", (project(logic),)
    note_size = "UPDATE waiting SET size_before = ? WHERE id = ?"
    with transaction(history) as database:
        if not database.execute(*oldest).fetchone():
            return ""  # and no database is made, or locked, for nothing
    while True:
        with transaction(history, writing=True) as database:
            if not (found := database.execute(*oldest).fetchone()):
                return ""
            id, *cells, size_before = found
            size = _size(logic)
            if size_before is None or size < size_before:
                database.execute(note_size, (size, id))
            elif size == size_before and (trouble := write(logic, Row(*cells))):
                if _size(logic) == size:  # the row is surely not there, whoever edits the file next
                    database.execute(note_size, (None, id))
                return trouble
            else:
                database.execute("DELETE FROM waiting WHERE id = ?", (id,))


def _size(logic: Logic) -> int:
    with suppress(OSError):
        return file_of(logic).stat().st_size
    return 0


def top_five(logic: Logic, *, has_time: bool = True) -> TopFive:
    absent = [said for part, said in _WITHOUT_PART.items() if part in logic.unwritten]
    try:
        lines, warnings = (
            _read_top_five(logic) if has_time and 6 not in logic.unwritten else ((), [])
        )
    except (LogicFault, OSError) as fault:
        lines, warnings = (), [f"The high scores could not be read. {cause(logic, fault)}"]
    return TopFive(tuple(map(_as_text, lines)), (*absent, *map(_as_text, warnings)))


def _as_text(line: str) -> str:
    """Anyone can edit the file, and a terminal would obey its control characters."""
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", lambda match: ascii(match[0])[1:-1], line)


@contextmanager
def _whole_rows_only(path: Path) -> Iterator[None]:
    """A disk that fills up takes part of a row. Take that back, since the row is tried again."""
    size = path.stat().st_size if path.exists() else 0
    try:
        yield
    except LogicFault as fault:
        with suppress(OSError):
            if fault.file_problem and path.stat().st_size > size:
                os.truncate(path, size)
        raise


def cause(logic: Logic, fault: Exception) -> str:
    """When the model answer fails, the file is at fault, and a line of code is no help."""
    if isinstance(fault, LogicFault) and fault.file_problem:
        return f"{fault.file_problem}." + ("" if is_model_answer(logic) else f" See {fault.place}.")
    if isinstance(fault, OSError) and fault.strerror:
        return f"{fault.strerror}: {fault.filename or data_folder()}."
    if isinstance(fault, OSError):
        return f"{fault}."
    return str(fault)


def _read_top_five(logic: Logic) -> tuple[tuple[str, ...], list[str]]:
    function = "get_top_five_scores"
    folder = _folder(logic)
    copy, problems = tidy(folder / SCORES_FILE)
    if copy is None:
        scores, _, said = logic.call(function, folder=folder)
    else:
        scores, _, said = _call_on_copy(logic, function, copy)
    if not isinstance(scores, list | tuple) or not all(isinstance(line, str) for line in scores):
        raise logic.fault(function, f"it returned {reprlib.repr(scores)}, not a list of strings")
    # The function may number its own lines.
    numbered = all(re.match(rf"{rank}: ", line) for rank, line in enumerate(scores, 1))
    lines = (line if numbered else f"{rank}: {line}" for rank, line in enumerate(scores[:100], 1))
    warnings = list(dict.fromkeys([*problems, *said.splitlines()]))
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"{SCORES_FILE}: and {len(warnings) - MAX_WARNINGS} more."]
    return tuple(line.rstrip() for line in lines), warnings


def _call_on_copy(logic: Logic, function: str, scores: str) -> Answer:
    """Run Part 6 in a scratch folder whose score file holds this text."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / SCORES_FILE).write_bytes(scores.encode())
        if is_model_answer(logic):
            return logic.call(function, folder=folder)
        # A student's code may find the file by __file__, even while it loads. So it moves too,
        # with any modules of its own.
        for module in logic.path.parent.glob("*.py"):
            with suppress(OSError):
                shutil.copyfile(module, folder / module.name)
        with closing(type(logic)(folder / logic.path.name, logic.source)) as moved:
            return moved.call(function, folder=folder)


def _folder(logic: Logic) -> Path:
    """Beside the logic file, unless that is inside an installed package."""
    if not (INSTALLED and logic.path.parent == PROJECT_FILES):
        return logic.path.parent
    folder = data_folder()
    if not (folder / SCORES_FILE).exists():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT_FILES / SCORES_FILE, folder / SCORES_FILE)
    return folder
