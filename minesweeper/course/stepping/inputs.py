"""The inputs that a student can step through."""

from typing import Any

from minesweeper.course.cases import public_cases
from minesweeper.course.results import Report
from minesweeper.engine.contract import BOMB
from minesweeper.engine.wording import counted


def failing_input(report: Report | None, part: int) -> dict[str, Any] | None:
    failures = report.parts[part - 1].failures if report else ()
    return next((failure.given for failure in failures if failure.given), None)


def examples(part: int) -> list[dict[str, Any]]:
    """For Part 3, the dealt boards among the public cases: they come already numbered."""
    if part == 1:
        return [{"number": 5}, {"number": 40}]
    cases = sorted(public_cases().of(3, "boards"), key=lambda case: len(case.expected))
    boards = {case.given["grid"]: case.given for case in cases}  # each with its largest patch
    return [given for grid, given in boards.items() if grid.count(BOMB) == 40]


def describe(given: dict[str, Any], is_failing: bool) -> str:
    source = "The failing input: " if is_failing else ""
    if "number" in given:
        return f"{source}{counted(given['number'], 'bomb')} wanted."
    return f"{source or 'Starting '}from cell {given['start']}. Click any blank to start there."
