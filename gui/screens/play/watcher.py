"""Watches game_logic.py, and keeps a report on its six parts."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from gui.background import in_background
from gui.paint import widgets
from gui.paint.canvas import Control
from gui.paint.flow import Flow
from gui.paint.fonts import CODE, SMALL, STRONG
from gui.theme import Theme
from minesweeper.engine.logic import Logic, is_model_answer, load_logic

if TYPE_CHECKING:  # the checks are imported only for a file that needs them
    from minesweeper.course.results import PartResult, Report


class LogicWatcher:
    def __init__(self, logic: Logic) -> None:
        self.logic = logic
        self.report: Report | None = None
        self._loaded = self._last_seen = _stamp(logic.path)
        self._checking: Future[Report] | None = None
        self._is_due = not is_model_answer(logic)

    @property
    def has_work(self) -> bool:
        return self.report is not None and self.report.total < self.report.max

    def reloaded(self) -> Logic | None:
        """The file's new logic, once it has been saved and has stopped changing."""
        before, self._last_seen = self._last_seen, _stamp(self.logic.path)
        if self._last_seen in (None, self._loaded) or self._last_seen != before:
            return None
        self._loaded = self._last_seen
        logic = load_logic(self.logic.path)
        if logic.source == self.logic.source:
            return None
        self.logic, self._is_due = logic, True
        return logic

    def check(self) -> bool:
        """Move the checking along, one run at a time. Returns whether the report is new.

        Raises OSError if the checks could not run, as in a full temporary folder.
        """
        finished = self._checking if self._checking and self._checking.done() else None
        if finished:
            self._checking = None
            self.report = finished.result()
        if self._is_due and not self._checking:
            self._is_due = False
            self._checking = in_background(partial(_check, self.logic.path))
        return finished is not None

    def draw(self, flow: Flow, explain: Callable[[int], object]) -> None:
        assert self.report
        canvas, theme = flow.canvas, flow.canvas.theme
        row = flow.row(24, gap=6)
        canvas.text(self.logic.path.name, row.cut_right(70)[1], STRONG)
        total = "held" if self.report.held else f"{self.report.total:g} / {self.report.max:g}"
        canvas.text(total, row, STRONG, align="right")
        widgets.meter(canvas, flow.row(6, gap=8), self.report.total / self.report.max, theme.good)
        busy = self._is_due or self._checking
        advice = "Checking…" if busy else "Saving reloads it. Click a part for details."
        flow.paragraph(advice, SMALL, theme.muted, gap=6)
        for part in self.report.parts:
            _draw_part(flow, part, partial(explain, part.part))
        for note in self.report.notes:
            flow.paragraph(note, SMALL, theme.warning)


def state_look(part: PartResult, theme: Theme) -> tuple[str, str]:
    """An icon and a colour."""
    return {
        "correct": ("tick", theme.good),
        "partly right": ("half", theme.warning),
        "wrong": ("cross", theme.bad),
        "not started": ("dash", theme.muted),
        "held": ("pause", theme.warning),
    }[part.state.value]


def _draw_part(flow: Flow, part: PartResult, explain: Callable[[], object]) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    is_held = part.state.value == "held"
    summary, happened = "", shorten(" ".join(part.notes), 85, placeholder="…") if is_held else ""
    if part.failures:
        first = part.failures[0]
        summary = f"Line {first.line}: {first.mistake.title}" if first.line else first.mistake.title
        happened = shorten(first.happened, 85, placeholder="…")
    room = flow.box.width - 28
    lines = canvas.wrap(summary, SMALL.bold, room) + canvas.wrap(happened, SMALL, room)
    box = flow.row(50 + len(lines) * SMALL.leading, gap=2)
    widgets.surface(canvas, Control(f"Part {part.part}", box.inset(-8, 0), explain), None)
    icon, colour = state_look(part, theme)
    picture, words = box.inset(0, 6).cut_left(20, 8)
    canvas.icon(icon, picture.cut_top(20)[0].centre, 18, colour)
    inner = Flow(canvas, words)
    title = inner.row(20)
    canvas.text(f"Part {part.part}", title, STRONG)
    canvas.text(part.state.value, title.cut_left(50)[1], SMALL, colour)
    marks = "no mark" if is_held else f"{part.score:g} / {part.max:g}"
    canvas.text(marks, title, SMALL, theme.muted, "right")
    canvas.text(part.function, inner.row(18), CODE, theme.muted)
    inner.paragraph(summary, SMALL.bold, gap=0)
    inner.paragraph(happened, SMALL)


def _check(path: Path) -> Report:
    from minesweeper.course.checker import check_file
    from minesweeper.course.rubric_file import project_rubric

    return check_file(path, rubric=project_rubric())


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # some editors delete the file before they write it
        return None
    return status.st_mtime_ns, status.st_size
