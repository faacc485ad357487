"""How game_logic.py is doing: a card for the six parts, and a dialog for each."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.fonts import CODE, SMALL, STRONG
from gui.paint.widgets import Flow
from gui.screens.current import LogicWatcher
from gui.screens.dialogs import Dialog
from gui.theme import Theme
from gui.ui import UI
from minesweeper.course.results import Diagram, Failure, Panel, PartResult, State
from minesweeper.course.stepping.recording import RECORDED_PARTS
from minesweeper.engine.contract import SIDE

CELL = 24
GUTTER = 28  # for the labels of the rows


def fill_card(flow: Flow, watcher: LogicWatcher, explain: Callable[[int], object]) -> None:
    report = watcher.report
    assert report
    canvas, theme = flow.canvas, flow.theme
    row = flow.row(24, gap=6)
    canvas.text(watcher.logic.path.name, row.cut_right(70)[1], STRONG)
    total = "held" if report.held else f"{report.total:g} / {report.max:g}"
    canvas.text(total, row, STRONG, align="right")
    widgets.meter(canvas, flow.row(6, gap=8), report.total / report.max, theme.good)
    advice = "Checking…" if watcher.is_busy else "Saving reloads it. Click a part for details."
    flow.note(advice, SMALL, gap=6)
    for part in report.parts:
        _draw_part(flow, part, partial(explain, part.part))
    for note in report.notes:
        flow.paragraph(note, SMALL, theme.warning)


def _state_look(part: PartResult, theme: Theme) -> tuple[str, str]:
    """An icon and a colour."""
    return {
        "correct": ("tick", theme.good),
        "partly right": ("half", theme.warning),
        "wrong": ("cross", theme.bad),
        "not started": ("dash", theme.muted),
        "held": ("pause", theme.warning),
    }[part.state.value]


def _draw_part(flow: Flow, part: PartResult, explain: Callable[[], object]) -> None:
    canvas, theme = flow.canvas, flow.theme
    is_held = part.state is State.HELD
    summary, happened = "", shorten(" ".join(part.notes), 85, placeholder="…") if is_held else ""
    if part.failures:
        first = part.failures[0]
        summary = f"Line {first.line}: {first.mistake.title}" if first.line else first.mistake.title
        happened = shorten(first.happened, 85, placeholder="…")
    room = flow.box.width - 28
    lines = canvas.wrap(summary, SMALL.bold, room) + canvas.wrap(happened, SMALL, room)
    box = flow.row(50 + len(lines) * SMALL.leading, gap=2)
    widgets.surface(canvas, Control(f"Part {part.part}", box.inset(-8, 0), explain), None)
    icon, colour = _state_look(part, theme)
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


class PartDialog(Dialog):
    """A part's first failure in full, with the piece of the grid at fault."""

    width = 680

    def __init__(
        self, ui: UI, course: LogicWatcher, number: int, step_through: Callable[[int], None]
    ) -> None:
        super().__init__(ui)
        self._course, self._number = course, number
        self._step_through = partial(step_through, number) if number in RECORDED_PARTS else None
        self.title = f"Part {number}: {self._part.function}"

    @property
    def _part(self) -> PartResult:
        """From the latest report, so that the dialog follows the student's edits."""
        assert self._course.report
        return self._course.report.parts[self._number - 1]

    def fill(self, flow: Flow) -> None:
        part, theme = self._part, flow.theme
        marks = "No mark" if part.state is State.HELD else f"{part.score:g} of {part.max:g} marks"
        flow.heading(part.state.value.capitalize(), *_state_look(part, theme), marks)
        if self._step_through:
            box, name = flow.row(36, gap=12), "Watch it run, step by step"
            box = box._replace(width=230)
            widgets.button(
                flow.canvas, box, name, self._step_through, icon="play", key="C", look="primary"
            )
        if part.near_miss:
            flow.label("Nearly right")
            for edit in part.near_miss:
                flow.paragraph(f"Look at line {edit.line}: {edit.kind}.", STRONG)
        if part.failures:
            _explain(flow, part.failures[0])
        for note in part.notes:
            flow.note(note)
        if len(part.failures) > 1:
            flow.note("There is more to mend after this: pytest shows it all.")


def _explain(flow: Flow, failure: Failure) -> None:
    flow.label("The check")
    flow.paragraph(failure.check)
    flow.label("What happened")
    flow.paragraph(failure.happened)
    if failure.line:
        flow.code(f"line {failure.line}:  {failure.code}")
    if failure.suspects:
        flow.paragraph(failure.where_to_look)
    if failure.picture:
        _picture(flow, failure.picture)
    flow.rule()
    flow.label("Likely cause")
    flow.paragraph(failure.mistake.title, STRONG, gap=2)
    flow.paragraph(failure.mistake.explanation)
    flow.label("What to try")
    flow.paragraph(failure.mistake.next_step)
    _listing(flow, "What your code printed", failure.printed.splitlines())
    _listing(flow, "The calls", list(failure.calls))


def _listing(flow: Flow, title: str, lines: list[str]) -> None:
    """In smaller type if need be, since wrapping would spoil its columns."""
    if lines:
        flow.label(title)
        flow.listing(lines, CODE._replace(size=min(CODE.size, (flow.box.width - 16) / 48)))


def _picture(flow: Flow, picture: Diagram) -> None:
    width, height = GUTTER + len(picture.cols) * CELL + 20, 40 + len(picture.rows) * CELL
    abreast = max(int((flow.box.width + 20) // width), 1)
    for first in range(0, len(picture.panels), abreast):
        row = flow.row(height, gap=8)
        for place, panel in enumerate(picture.panels[first : first + abreast]):
            _panel(flow.canvas, Box(row.x + place * width, row.y, width, height), picture, panel)
    legend = f"{picture.legend} Add a cell's two labels to get its index."
    flow.note(legend, SMALL)


def _panel(canvas: Canvas, box: Box, picture: Diagram, panel: Panel) -> None:
    theme, label = canvas.theme, SMALL
    canvas.text(panel.title, box.cut_top(20)[0], STRONG)
    for across, col in enumerate(picture.cols):
        place = Box(box.x + GUTTER + across * CELL, box.y + 22, CELL, 16)
        canvas.text("…" if col is None else f"+{col}", place, label, theme.muted, "centre")
    for down, row in enumerate(picture.rows):
        place = Box(box.x, box.y + 40 + down * CELL, GUTTER - 4, CELL)
        canvas.text("…" if row is None else str(row * SIDE), place, label, theme.muted, "right")
        for across, col in enumerate(picture.cols):
            if row is not None and col is not None:
                cell = Box(box.x + GUTTER + across * CELL, place.y, CELL, CELL).inset(1)
                is_wrong = row * SIDE + col in picture.wrong
                if is_wrong:
                    canvas.fill(cell, theme.bad, 4)
                canvas.fill(cell.inset(2 if is_wrong else 0), theme.control, 3)
                text = panel.cells[row * SIDE + col]
                canvas.text(text, cell, SMALL.bold if is_wrong else SMALL, align="centre")
