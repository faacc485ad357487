"""Part 5: write_score, and what Part 6 shares with it: how the score file is named and read."""

import csv
import re
from collections.abc import Iterator
from typing import ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.judges.base import Check, Finding, Judge, quoted
from minesweeper.course.results import Mistake
from minesweeper.course.runner import CallResult
from minesweeper.engine.contract import SCORES_FILE
from minesweeper.engine.wording import counted

OVERWRITTEN = Mistake(
    "file-overwritten",
    "The file is overwritten",
    "The earlier scores have to stay as they are, with the new one after them.",
    "Look up the modes of open(), and what each does to a file that exists.",
)
NOTHING_WRITTEN = Mistake(
    "nothing-written",
    "No line is added",
    f"Every game gets a line of its own in {SCORES_FILE}.",
    "Check the file's name, and that your code gets as far as writing.",
)
LEFT_OPEN = Mistake(
    "file-left-open",
    "The line is still waiting in an open file",
    "Text may not reach a file until the file is closed, so the high scores would miss this game.",
    "Close the file before the function ends, or open it in a with statement.",
)
LOSS_SKIPPED = Mistake(
    "loss-not-logged",
    "Losses are not logged",
    "The file records every game. It is Part 6 that picks out the wins.",
    "See what your function does when is_win is False.",
)
NO_NEWLINE = Mistake(
    "no-final-newline",
    "The line does not end with a newline",
    "write() adds nothing to its text, so the next score would land on the same line.",
    "Call your function twice, then open the file in a text editor.",
)
EXTRA_LINES = Mistake(
    "extra-lines",
    "More than one line is added",
    "One call adds one line. The file has no header and no empty lines.",
    "Call your function once, then open the file in a text editor.",
)
DATE = Mistake(
    "date-format",
    "The date is not the one given, as YYYY-MM-DD",
    "`date` is a datetime.date, and the file holds that day in ISO form.",
    "Look up the ways of turning a datetime.date into text.",
)
ROW = Mistake(
    "row-format",
    "The line is not in the file's format",
    "It holds the name, the date, the whole seconds and True or False, in that order, with a "
    "comma and no space between them.",
    "Compare the two lines character by character.",
)
FULL_PATH = Mistake(
    "full-path",
    "The score file is named by a full path",
    "That folder is on one computer only, so the game would fail on any other.",
    f"Leave out the folder: {SCORES_FILE} sits beside game_logic.py.",
)


class ScoreFileJudge(Judge):
    def judge_together(self, check: str, outcomes: list[CallResult]) -> Iterator[Finding]:
        if path := next((outcome.full_path for outcome in outcomes if outcome.full_path), ""):
            yield Finding(f"It opens {path}.", FULL_PATH, cost=1)

    def notes(self, outcomes: list[CallResult]) -> Iterator[str]:
        if any(outcome.full_path for outcome in outcomes):
            yield f"Its full path to the score file was read as plain {SCORES_FILE}."
        if name := next((outcome.other_case for outcome in outcomes if outcome.other_case), ""):
            yield (
                f"{name} was read as {SCORES_FILE}. That works on Windows and macOS, "
                "but on Linux they are two files, so write it in small letters."
            )


class WritingJudge(ScoreFileJudge):
    checks: ClassVar = {
        "win": Check("adds a win to the end of the file", 2),
        "loss": Check("logs a loss too", 1),
        "any": Check("adds exactly one line, whatever the game and the file", 2),
    }

    def describe(self, case: Case) -> str:
        name, date, seconds, is_win = case.given["game"]
        before = case.given["file"]
        file = (
            "no file yet"
            if before is None
            else f"{counted(len(lines_of(before)), 'line')} in the file"
        )
        return f"Given {name!r}, the date {date}, {seconds} and {is_win}, with {file}"

    def answer(self, case: Case, outcome: CallResult) -> list[str]:
        return fields_of(lines_of(outcome.file)[-1])

    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        if case.given["file"] is None and outcome.file is None:
            return  # the assignment does not say that a missing file has to be made
        situation = self.describe(case)
        before, after = lines_of(case.given["file"]), lines_of(outcome.file)
        if after == before:
            elsewhere = f" It wrote to {outcome.others[0]} instead." if outcome.others else ""
            skipped = case.check == "loss" and not elsewhere
            yield Finding(
                f"{situation}, it added nothing to {SCORES_FILE}.{elsewhere}",
                LOSS_SKIPPED if skipped else NOTHING_WRITTEN,
                vague=skipped,
            )
            return
        now = f"{situation}, it left the file as:\n{quoted([line or '(empty)' for line in after])}"
        added = after[len(before) :]
        if list(map(fields_of, after[: len(before)])) != list(map(fields_of, before)):
            added = [line for line in after if line not in before] or after[-1:]
            yield Finding(now, OVERWRITTEN, cost=3 if added else 0)
        if not added:
            return
        if outcome.unflushed:
            yield Finding(f"{situation}, it returned without closing the file.", LEFT_OPEN, cost=1)
        if not (outcome.file or "").endswith("\n"):
            yield Finding(f"{situation}, it left no newline at the end.", NO_NEWLINE, cost=2)
        elif len(added) > 1:
            yield Finding(now, EXTRA_LINES, cost=2)
        if case.expected not in map(fields_of, added):
            yield _wrong_row(situation, case.expected, max(added, key=len))


def lines_of(text: str | None) -> list[str]:
    """Any line end will do, even the doubled one that the csv module can write on Windows."""
    lines = re.split(r"\r*\n", text or "")
    return lines if lines[-1] else lines[:-1]


def fields_of(line: str) -> list[str]:
    try:
        return next(csv.reader([line]), [])
    except csv.Error:
        return [line]


def _wrong_row(situation: str, expected: list[str], line: str) -> Finding:
    fields = fields_of(line)
    only_date = len(fields) == 4 and [fields[0], *fields[2:]] == [expected[0], *expected[2:]]
    recognisable = expected[0].casefold() in line.casefold() and expected[2] in line
    return Finding(
        f"{situation}, it should add:\n{quoted([','.join(expected)])}\n"
        f"but it added:\n{quoted([line])}",
        DATE if only_date else ROW,
        cost=2 if recognisable else 0,
    )
