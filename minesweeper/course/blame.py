"""Where to look for a mistake that no edit mends, read from a trace of the failing call."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from minesweeper.course.judges.base import Finding
from minesweeper.course.judges.crashes import SWALLOWED
from minesweeper.course.method import NUMBERS, Method
from minesweeper.course.runner import Batch, Runner
from minesweeper.course.stepping.recording import record
from minesweeper.engine.contract import CELLS

SILENT = ("nothing-written", "wins-not-recognised", "grid-untouched")


def with_hidden_error(finding: Finding, part: int, runner: Runner) -> Finding:
    """Where no cause is known, see whether an `except` hid one on that input."""
    is_unexplained = finding.vague or finding.mistake.key in SILENT
    if not (is_unexplained and finding.given and "except" in runner.source):
        return finding
    for line, kind in _trace(finding, part, runner, "").get("raised", []):
        # To catch a single step off the board is a sound way to mind the edges.
        skips_work = any(start < line < end for start, end in runner.outline.long_tries)
        if skips_work or kind != "IndexError":
            happened = f"{finding.happened} Line {line} raised {kind}, and an `except` hid it."
            return replace(finding.caused_by(SWALLOWED, line), happened=happened)
    return finding


def suspects(finding: Finding, part: int, runner: Runner, method: Method) -> tuple[int, ...]:
    """The likeliest first. A line that is known to be at fault needs no others beside it."""
    if finding.line and finding.mistake.key not in ("runaway-recursion", "endless-loop"):
        return ()
    traced: list[int] = []
    if finding.cell is not None and finding.given:
        traced += (_branch_for if part == 2 else _first_holder)(finding, runner, method)
    lines = dict.fromkeys((*traced[:1], *method.lines_for(finding.mistake)))
    return tuple(line for line in lines if line != finding.line)


def _branch_for(finding: Finding, runner: Runner, method: Method) -> Iterator[int]:
    """Of Part 2's lines with numbers, those that run for few cells, the wrong one among them."""
    assert finding.given
    lines = method.lines_with(NUMBERS)
    by_line = dict(_trace(finding, 2, runner, "cells").get("cells", [])) if len(lines) > 3 else {}
    every = set().union(*by_line.values())
    cells = {finding.cell} if len(every) > CELLS / 2 else set(finding.given["bombs"][:1])
    ran = [line for line in lines if cells.intersection(by_line.get(line, ()))]
    if len(ran) < len(lines):  # else there are no branches to choose between
        yield from sorted(ran, key=lambda line: len(by_line[line]))


def _first_holder(finding: Finding, runner: Runner, method: Method) -> Iterator[int]:
    """The line of Part 3 that first came up with a cell that does not belong."""
    assert finding.given
    steps = record(runner, 3, finding.given, lines=True).steps
    lines = method.lines_with(NUMBERS)
    for before, step in pairwise(steps):
        held = [*step["numbers"].values(), *(c for _, cells, _ in step["changes"] for c in cells)]
        if finding.cell in held and before["line"] in lines:
            yield before["line"]


def _trace(finding: Finding, part: int, runner: Runner, detail: str) -> dict[str, list[Any]]:
    assert finding.given
    batch = Batch(part, [finding.given], finding.given["seed"], trace=detail)
    runner.run([batch])
    return batch.outcomes[0].trace or {}
