"""high_scores.csv, written and read by Parts 5 and 6 of game_logic.py."""

import datetime
import re
import reprlib
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from minesweeper.engine.logic import Logic, LogicFault
from minesweeper.engine.paths import INSTALLED, PROJECT_FILES
from minesweeper.engine.settings import CLASSIC
from minesweeper.records.home import data_folder
from minesweeper.records.record import Record

FILE_NAME = "high_scores.csv"
MAX_WARNINGS = 5


class _Row(NamedTuple):
    name: str
    date: datetime.date
    seconds: int
    is_win: bool


@dataclass(frozen=True)
class TopFive:
    lines: tuple[str, ...]  # "1: UPDATE_ME - WIN - 11 seconds | 2021-04-08"
    problems: tuple[str, ...]  # for the player to read

    def __str__(self) -> str:
        return "\n".join(("---HIGH SCORES---", *self.lines))


def counts_for_high_scores(record: Record) -> bool:
    """The file's four columns cannot tell boards apart, so it holds one kind only."""
    settings = record.settings
    return settings.shape == CLASSIC.shape and not settings.no_guess and not record.unranked


class HighScores:
    """A row that cannot be written waits here, and is tried again after the next game."""

    def __init__(self) -> None:
        self._waiting: list[_Row] = []

    def log(self, logic: Logic, record: Record, won: bool) -> TopFive:
        """Log a finished game if it counts, and fetch the top five either way."""
        if counts_for_high_scores(record):
            self._waiting.append(_Row(record.name, datetime.date.today(), int(record.seconds), won))
        started = time.monotonic()
        problems = self.flush(logic)
        try:
            timed_out = time.monotonic() - started > 1  # the two calls share the window's 3 s
            lines, warnings = ((), []) if timed_out and problems else _read_top_five(logic)
        except (LogicFault, OSError) as fault:
            lines, warnings = (), [f"The high scores could not be read. {fault}"]
        return TopFive(lines, (*problems, *warnings))

    def flush(self, logic: Logic) -> list[str]:
        """Write the rows that are waiting, and say what went wrong."""
        try:
            while self._waiting:
                logic.call("write_score", *self._waiting[0], folder=_folder(logic))
                del self._waiting[0]
        except (LogicFault, OSError) as fault:
            return [f"This result is not in {FILE_NAME} yet, and will be tried again. {fault}"]
        return []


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
        warnings[MAX_WARNINGS:] = [f"{FILE_NAME}: and {len(warnings) - MAX_WARNINGS} more."]
    return tuple(line.rstrip() for line in lines), warnings


def _folder(logic: Logic) -> Path:
    """Beside the logic file, unless that is inside an installed package."""
    if not (INSTALLED and logic.path.parent == PROJECT_FILES):
        return logic.path.parent
    folder = data_folder()
    if not (folder / FILE_NAME).exists():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT_FILES / FILE_NAME, folder / FILE_NAME)
    return folder
