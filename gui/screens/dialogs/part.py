"""One part of game_logic.py: its first failure in full, with the piece of the grid at fault."""

from gui.paint.box import Box
from gui.paint.canvas import Canvas
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, STRONG, Font
from gui.screens.dialogs.dialog import Dialog
from gui.screens.parts import PROSE
from gui.screens.play import panels
from gui.screens.play.watcher import LogicWatcher, state_look
from gui.ui import UI
from minesweeper.course.results import Diagram, Failure, Panel, PartResult
from minesweeper.engine.contract import SIDE

CELL = 24
GUTTER = 28  # for the labels of the rows


class PartDialog(Dialog):
    width = 680

    def __init__(self, ui: UI, course: LogicWatcher, number: int) -> None:
        super().__init__(ui)
        self._course, self._number = course, number
        self.title = f"Part {number}: {self._part.function}"

    @property
    def _part(self) -> PartResult:
        """From the latest report, so that the dialog follows the student's edits."""
        assert self._course.report
        return self._course.report.parts[self._number - 1]

    def fill(self, flow: Flow) -> None:
        part, theme = self._part, flow.canvas.theme
        marks = f"{part.score:g} of {part.max:g} marks"
        flow.heading(part.state.value.capitalize(), *state_look(part, theme), marks)
        if part.failures:
            _explain(flow, part.failures[0])
        for note in part.notes:
            flow.paragraph(note, PROSE, theme.muted)
        if len(part.failures) > 1:
            flow.paragraph(
                "There is more to mend after this: pytest shows it all.", PROSE, theme.muted
            )


def _explain(flow: Flow, failure: Failure) -> None:
    flow.label("The check")
    flow.paragraph(failure.check, PROSE)
    flow.label("What happened")
    flow.paragraph(failure.happened, PROSE)
    if failure.line:
        panels.code(flow, f"line {failure.line}:  {failure.code}")
    if failure.picture:
        _picture(flow, failure.picture)
    flow.rule()
    flow.label("Likely cause")
    flow.paragraph(failure.mistake.title, STRONG, gap=2)
    flow.paragraph(failure.mistake.explanation, PROSE)
    flow.label("What to try")
    flow.paragraph(failure.mistake.next_step, PROSE)


def _picture(flow: Flow, picture: Diagram) -> None:
    width, height = GUTTER + len(picture.cols) * CELL + 20, 40 + len(picture.rows) * CELL
    abreast = max(int((flow.box.width + 20) // width), 1)
    for first in range(0, len(picture.panels), abreast):
        row = flow.row(height, gap=8)
        for place, panel in enumerate(picture.panels[first : first + abreast]):
            _panel(flow.canvas, Box(row.x + place * width, row.y, width, height), picture, panel)
    legend = f"{picture.legend} Add a cell's two labels to get its index."
    flow.paragraph(legend, SMALL, flow.canvas.theme.muted)


def _panel(canvas: Canvas, box: Box, picture: Diagram, panel: Panel) -> None:
    theme, label = canvas.theme, Font(10)
    canvas.text(panel.title, box.cut_top(20)[0], PROSE.bold)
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
                canvas.fill(cell.inset(2 * is_wrong), theme.control, 3)
                text = panel.cells[row * SIDE + col]
                canvas.text(text, cell, SMALL.bold if is_wrong else SMALL, align="centre")
