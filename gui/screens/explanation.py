"""The words of a hint, a verdict or a reviewed move, and the buttons that turn their pages."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Flow
from gui.paint.fonts import HEADING, SMALL, STRONG, Font
from minesweeper.play.pages import Badge, Page, Pager

BUTTONS = 34
_BADGE = 24
_ROOMY = 260  # a narrower card has smaller words

Line = list[tuple[float, str | Badge]]  # each piece, and how far along it starts


def write(flow: Flow, pager: Pager, icon: str, colour: str, close: Command | None = None) -> None:
    """Every page takes the room of the longest, so that what is under it keeps still."""
    canvas, page, row = flow.canvas, pager.page, flow.row(24, gap=6)
    if close:
        place, row = row.cut_right(24, 4)
        widgets.button(canvas, place, "Close", close, icon="cross", look="bare", labelled=False)
    count, row = row.cut_right(canvas.width(pager.count, SMALL) + 1, 4)
    canvas.text(pager.count, count, SMALL, canvas.theme.muted, "right")
    if canvas.width(page.title, HEADING) + 30 < row.width:
        picture, row = row.cut_left(22, 8)
        canvas.icon(icon, picture.centre, 22, colour)
    fits = canvas.width(page.title, HEADING) < row.width
    canvas.text(page.title, row, HEADING if fits else STRONG)

    font, leading = (Font(15), 25) if flow.box.width > _ROOMY else (Font(13), 22)
    laid = [list(_lines(canvas, it, font, flow.box.width)) for it in pager.pages]
    box = flow.row(leading * max(map(len, laid)), gap=8)
    for number, line in enumerate(laid[pager.at]):
        for x, piece in line:
            place = Box(box.x + x, box.y + number * leading, box.width - x + 4, leading)
            if isinstance(piece, Badge):
                place = Box.around(place._replace(width=_BADGE).centre, leading, leading)
                widgets.shape(canvas, place, piece.shape)
                canvas.text(str(piece.digit), place, Font(13).bold, align="centre")
            else:
                canvas.text(piece.strip(), place, font)


def _lines(canvas: Canvas, page: Page, font: Font, room: float) -> Iterator[Line]:
    line: Line = []
    x = 0.0
    for piece in page.words:
        for word in [piece] if isinstance(piece, Badge) else re.findall(r"\n|\S+ ?| ", piece):
            width = _BADGE + 1 if isinstance(word, Badge) else canvas.width(word, font)
            is_mark = isinstance(word, str) and word[0] in " ,.:;'’"  # never starts a line
            if word == "\n" or (x + width > room and not is_mark):
                yield line
                line, x = [], 0
            if word == "\n":
                continue
            if line and isinstance(word, str) and isinstance(last := line[-1][1], str):
                line[-1] = line[-1][0], last + word
            elif word != " ":
                line.append((x, word))
            x += width
    if line:
        yield line


def buttons(
    canvas: Canvas, box: Box, pager: Pager, turn: Callable[[int], None], do: Command | None = None
) -> None:
    back, on = box.cut_left(box.width * 0.4, 8)
    widgets.button(canvas, back, "Back", partial(turn, -1) if pager.at else None, key="G")
    if pager.has_next:
        widgets.button(canvas, on, "Next", partial(turn, 1), key="H", look="primary")
    elif do:
        widgets.button(canvas, on, "Do it", do, icon="tick", key="D", look="primary")
    else:
        widgets.button(canvas, on, "Next", None)
