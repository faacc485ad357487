"""The six functions as a student's own test calls them: like a module, but in the checks' worker.

So a call cannot hang the run, and high_scores.csv is a scratch file.
"""

import csv
import datetime
import io
from functools import cached_property
from pathlib import Path
from typing import Any

from minesweeper.course.checker import printable, read_source
from minesweeper.course.judges.crashes import what_it_did
from minesweeper.course.judges.writing import fields_of, lines_of
from minesweeper.course.runner import (
    EXAMPLE_SCORE,
    CallResult,
    Connection,
    Held,
    Runner,
)
from minesweeper.engine.contract import CELLS, FUNCTIONS
from minesweeper.engine.runner.worker import items_of

STEPS = 2_000_000  # more than any check allows
COLLECTIONS = {"set": set, "frozenset": frozenset, "tuple": tuple}


class NotStarted(Exception):
    """The function is still a placeholder, or is not in the file."""


class NoAnswer(Exception):
    """The call crashed or was stopped. The message says how."""


class StudentFile:
    """Read once, for all the tests of a run."""

    def __init__(self, path: Path, worker: Connection) -> None:
        self.path, self.name, self.worker = path, path.name, worker

    @cached_property
    def runner(self) -> Runner:
        try:
            return Runner(read_source(self.path), self.worker)
        except ValueError:  # the checks say why
            return Runner("", self.worker)


class SixFunctions:
    """For one test. `score_rows` is what the scratch high_scores.csv holds, to set or to read."""

    def __init__(self, file: StudentFile) -> None:
        self.score_rows = _rows(EXAMPLE_SCORE)
        self._file = file
        self._is_loaded = False

    def __repr__(self) -> str:
        return f"<{self._file.name}>"

    def define_bomb_positions(
        self, positions: set[int], number: int, possibilities: list[int]
    ) -> Any:
        outcome = self._call(1, positions, number, list(possibilities))
        positions.update(_revived(outcome.argument))
        return _revived(outcome.value)

    def number_values(self, grid: list[Any], bomb_positions: set[int]) -> list[Any]:
        """Either changing the grid or returning it is right, so here both happen."""
        outcome = self._call(2, grid, bomb_positions)
        returned = items_of(outcome.value) or []
        grid[:] = _revived(outcome.value if len(returned) == CELLS else outcome.argument)
        return grid

    def find_blanks(self, grid: list[Any], blank_index: int) -> Any:
        outcome = self._call(3, grid, blank_index)
        grid[:] = _revived(outcome.argument)
        return _revived(outcome.value)

    def check_win_condition(self, pressed_buttons: list[bool], bomb_positions: set[int]) -> Any:
        return _revived(self._call(4, pressed_buttons, bomb_positions).value)

    def write_score(self, name: str, date: datetime.date, seconds: int, is_win: bool) -> None:
        self._call(5, name, str(date), seconds, is_win)

    def get_top_five_scores(self) -> Any:
        return _revived(self._call(6).value)

    def _call(self, part: int, *arguments: Any) -> CallResult:
        function = FUNCTIONS[part]
        self._file.worker.restart_clock()
        try:
            if self._file.runner.outline.is_placeholder(function):
                raise NotStarted(function)
            outcome = self._outcome(part, arguments)
        except Held as cause:
            raise NoAnswer(f"{function} gave no answer. {cause}") from None
        if outcome.printed:
            print(printable(outcome.printed), end="")  # pytest shows it if the test fails
        if error := outcome.error:
            if error.kind in ("missing", "NotImplementedError"):
                raise NotStarted(function)
            place = f" (line {error.line} of {self._file.name})" if error.line else ""
            raise NoAnswer(printable(f"{function} {what_it_did(error)}{place}."))
        return outcome

    def _outcome(self, part: int, arguments: tuple[Any, ...]) -> CallResult:
        worker, scores = self._file.worker, _text(self.score_rows)
        if not (self._is_loaded and worker.is_running):
            self._file.runner.load({"file": scores}, 0)
            self._is_loaded = True
        if part <= 4:
            reply = worker.ask("call", function=FUNCTIONS[part], arguments=arguments, steps=STEPS)
            return CallResult.of(reply)
        call = {"given": {"file": scores, "game": arguments}, "seed": None, "steps": STEPS}
        (outcome,) = worker.check(part, [call])
        if not outcome.error:
            self.score_rows = _rows(outcome.file)
        return outcome


def _rows(text: str | None) -> list[list[str]]:
    return [fields_of(line) for line in lines_of(text)]


def _text(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _revived(value: Any) -> Any:
    """From the form of `worker.plain`. What has no items is left as a word, such as <dict>."""
    if not isinstance(value, dict):
        return value
    items = items_of(value)
    if items is None:
        return f"<{value['kind']}>"
    return COLLECTIONS.get(value["kind"], list)(map(_revived, items))
