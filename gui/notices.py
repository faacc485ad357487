"""Messages that show at the top of the window for a while."""

from dataclasses import dataclass

from gui.paint.box import Box
from gui.paint.canvas import Canvas
from gui.paint.flow import Flow
from gui.paint.fonts import BODY

MAX_SHOWN = 3
MAX_LETTERS = 400


@dataclass
class _Notice:
    text: str
    is_problem: bool
    until: float | None = None  # counted from the frame that first shows it


class Notices:
    def __init__(self) -> None:
        self._notices: list[_Notice] = []

    def add(self, text: str, is_problem: bool) -> None:
        text = text[:1].upper() + text[1:MAX_LETTERS]
        others = [it for it in self._notices if it.is_problem and it.text != text]
        self._notices = [*others, _Notice(text, is_problem)][-MAX_SHOWN:]

    def draw(self, canvas: Canvas) -> None:
        theme, top = canvas.theme, 8.0
        for notice in list(self._notices):
            notice.until = notice.until or canvas.now + 2.5 + len(notice.text) / 18
            if notice.until <= canvas.now:
                self._notices.remove(notice)
                continue
            canvas.again_in(notice.until - canvas.now)
            room = min(canvas.width(notice.text, BODY) + 12, canvas.box.width - 90, 640)
            height = len(canvas.wrap(notice.text, BODY, room)) * BODY.leading + 20
            box = Box(canvas.box.centre[0] - room / 2 - 28, top, room + 56, height)
            colour = theme.gold if notice.is_problem else theme.good
            canvas.fill(box.inset(-1), colour, 11)
            canvas.fill(box, theme.card, 10)
            picture, words = box.inset(14, 10).cut_left(20, 8)
            canvas.icon("warning" if notice.is_problem else "tick", picture.centre, 20, colour)
            Flow(canvas, words._replace(width=room)).paragraph(notice.text)
            top = box.bottom + 8
