"""high_scores.csv, written and read by Parts 5 and 6 of game_logic.py."""

import datetime
import os
import re
import reprlib
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from minesweeper.engine.contract import SCORES_FILE
from minesweeper.engine.logic import Logic, LogicFault, is_model_answer
from minesweeper.engine.paths import INSTALLED, PROJECT_FILES
from minesweeper.engine.settings import CLASSIC
from minesweeper.records.format import Data
from minesweeper.records.home import data_folder
from minesweeper.records.record import Record
from minesweeper.records.retry import RetryQueue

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


class HighScores:
    """A row that cannot be written waits, even over a restart, and is tried after each game."""

    def __init__(self) -> None:
        self._queues: dict[Path, RetryQueue] = {}

    def log(self, logic: Logic, record: Record, won: bool) -> TopFive:
        """Log a finished game if it counts, and fetch the top five either way."""
        if counts_for_high_scores(record) and 5 not in logic.unwritten:
            today, seconds = datetime.date.today().isoformat(), int(record.seconds)
            row = {"name": record.name, "date": today, "seconds": seconds, "won": won}
            self._waiting(logic).add(row)
        started = time.monotonic()
        problems = self.flush(logic)
        problems += [said for part, said in _WITHOUT_PART.items() if part in logic.unwritten]
        if 6 in logic.unwritten:
            return TopFive((), tuple(problems))
        try:
            timed_out = time.monotonic() - started > 1  # the two calls share the window's 3 s
            lines, warnings = ((), []) if timed_out and problems else _read_top_five(logic)
        except (LogicFault, OSError) as fault:
            lines, warnings = (), [f"The high scores could not be read. {_cause(logic, fault)}"]
        return TopFive(lines, (*problems, *warnings))

    def flush(self, logic: Logic) -> list[str]:
        """Write the rows that are waiting, and say what went wrong."""

        def write(row: Data) -> None:
            cells = (
                row["name"],
                datetime.date.fromisoformat(row["date"]),
                row["seconds"],
                row["won"],
            )
            folder = _folder(logic)
            with _whole_rows_only(folder / SCORES_FILE):
                logic.call("write_score", *cells, folder=folder)

        waiting = self._waiting(logic)
        try:
            waiting.deliver(write)
        except (LogicFault, OSError) as fault:
            cause = _cause(logic, fault)
            return [f"This result is not in {SCORES_FILE} yet, and {waiting.promise}. {cause}"]
        return []

    def _waiting(self, logic: Logic) -> RetryQueue:
        """Each project has a score file of its own, and so a queue of its own."""
        project = logic.path.parent
        folder = data_folder() / "waiting" / f"scores-{zlib.crc32(bytes(project)):08x}"
        return self._queues.setdefault(project, RetryQueue(folder))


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


def _cause(logic: Logic, fault: Exception) -> str:
    """When the model answer fails, the file is at fault, and a line of code is no help."""
    if isinstance(fault, LogicFault) and fault.file_problem:
        return f"{fault.file_problem}." + ("" if is_model_answer(logic) else f" See {fault.place}.")
    return str(fault)


def _read_top_five(logic: Logic) -> tuple[tuple[str, ...], list[str]]:
    function = "get_top_five_scores"
    scores, _, said = logic.call(function, folder=_folder(logic))
    if not isinstance(scores, list | tuple) or not all(isinstance(it, str) for it in scores):
        raise logic.fault(function, f"it returned {reprlib.repr(scores)}, not a list of strings")
    # The function may number its own lines.
    numbered = all(re.match(rf"{rank}: ", line) for rank, line in enumerate(scores, 1))
    lines = (line if numbered else f"{rank}: {line}" for rank, line in enumerate(scores[:100], 1))
    warnings = list(dict.fromkeys(said.splitlines()))
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"{SCORES_FILE}: and {len(warnings) - MAX_WARNINGS} more."]
    return tuple(line.rstrip() for line in lines), warnings


def _folder(logic: Logic) -> Path:
    """Beside the logic file, unless that is inside an installed package."""
    if not (INSTALLED and logic.path.parent == PROJECT_FILES):
        return logic.path.parent
    folder = data_folder()
    if not (folder / SCORES_FILE).exists():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT_FILES / SCORES_FILE, folder / SCORES_FILE)
    return folder
