"""Lays things out from top to bottom, and scrolls them when they do not fit."""

from collections.abc import Iterator
from contextlib import contextmanager

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Control
from gui.paint.fonts import BODY, CAPITALS, HEADING, SMALL, Font

WHEEL_STEP = 48
MAX_PARAGRAPH = 4000  # characters; a student's error message can be any length


class Flow:
    def __init__(self, canvas: Canvas, box: Box) -> None:
        self.canvas = canvas
        self.box = box
        self.y = box.y

    def row(self, height: float, gap: float = 0) -> Box:
        """The next strip, with `gap` left under it."""
        box = Box(self.box.x, self.y, self.box.width, height)
        self.y += height + gap
        return box

    def paragraph(
        self, text: str, font: Font = BODY, colour: str | None = None, gap: float = 8
    ) -> None:
        for line in self.canvas.wrap(text[:MAX_PARAGRAPH], font, self.box.width):
            self.canvas.text(line, self.row(font.leading), font, colour)
        self.y += gap

    def note(self, text: str, font: Font = BODY, gap: float = 8) -> None:
        self.paragraph(text, font, self.canvas.theme.muted, gap)

    def heading(self, text: str, icon: str, colour: str, aside: str = "") -> None:
        picture, words = self.row(24, gap=8).cut_left(22, 8)
        self.canvas.icon(icon, picture.centre, 22, colour)
        self.canvas.text(text, words, HEADING)
        self.canvas.text(aside, words, SMALL, self.canvas.theme.muted, "right")

    def label(self, text: str) -> None:
        self.canvas.text(text.upper(), self.row(16, gap=4), CAPITALS, self.canvas.theme.muted)

    def rule(self) -> None:
        self.y += 2
        self.canvas.fill(self.row(1, gap=12), self.canvas.theme.control)

    def shortcut(self, what: str, key: str) -> None:
        row = self.row(25)
        self.canvas.text(what, row, BODY, self.canvas.theme.muted)
        widgets.keycap(self.canvas, row, key)


class Scroller:
    """Remembers how far one flow is scrolled, and how tall it was."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.offset = 0.0
        self.height = 0.0
        self._followed: str | None = None  # the focused control that was last scrolled into view

    def scroll(self, notches: float) -> None:
        self.offset -= notches * WHEEL_STEP

    @contextmanager
    def flow(self, canvas: Canvas, box: Box, margin: float = 16) -> Iterator[Flow]:
        offset = self.offset = min(max(self.offset, 0), max(self.height - box.height, 0))
        flow = Flow(canvas, box.inset(margin, 0)._replace(y=box.y + 2 - offset))
        outside = canvas.focus_box
        with canvas.clipped(box):
            yield flow
        if canvas.focus_box and not outside and canvas.control_state.focused != self._followed:
            self._followed, focus = canvas.control_state.focused, canvas.focus_box.inset(-4)
            self.offset += max(focus.bottom - box.bottom, 0) - max(box.y - focus.y, 0)
        before, self.height = self.height, flow.y - flow.box.y
        if (self.height, self.offset) != (before, offset):  # this frame was laid out by old figures
            canvas.again_in(0)
        if self.height > box.height + 4:
            canvas.wheels.append((box, self.scroll))
            track, _ = box.cut_right(12)
            scrollbar(canvas, self.name, track, offset / self.height, box.height / self.height)
            canvas.control(Control(self.name, track, drag=lambda to: self._drag(box, to)))

    def _drag(self, box: Box, to: Point) -> None:
        self.offset = (to[1] - box.y) / box.height * self.height - box.height / 2


def scrollbar(canvas: Canvas, name: str, track: Box, start: float, share: float) -> None:
    """The thumb for a view of `share` of something, `start` of the way along it."""
    if track.height > track.width:
        thumb = Box(track.centre[0] - 2, track.y + track.height * start, 4, track.height * share)
    else:
        thumb = Box(track.x + track.width * start, track.centre[1] - 2, track.width * share, 4)
    active = name in (canvas.control_state.hovered, canvas.control_state.held)
    canvas.fill(thumb.overlap(track), canvas.theme.muted, 2, opacity=1 if active else 0.55)
