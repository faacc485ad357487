"""Draws a page over the board: the dimming, the numbers' shapes, and the labelled outline."""

import math
from collections.abc import Iterator

from gui.board.viewport import Viewport
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas
from gui.paint.fonts import Font
from gui.paint.tiles import tile_art
from minesweeper.play.pages import Page
from minesweeper.solver.frames import Mark

_SIDES = (0, -1), (0, 1), (-1, 0), (1, 0)  # across, down
_FURTHEST_LABEL = 5  # cells from the outline


def draw_page(canvas: Canvas, viewport: Viewport, page: Page, tiles: bytes) -> None:
    theme, side = canvas.theme, viewport.side
    if page.dims:
        canvas.fill(viewport.box, theme.background, opacity=0.66)
    for cell in dict.fromkeys((*page.area, *page.marks)):
        if not (box := viewport.box_of(cell)).touches(viewport.area):
            continue
        canvas.image(Art(tile_art, (tiles[cell], round(side * canvas.ratio), theme)), box)
        if cell in page.shapes and cell in page.marks:
            widgets.shape(canvas, box, page.shapes[cell])
        elif page.marks.get(cell) is Mark.DUG:
            canvas.icon("frame", box.centre, side * 1.2, theme.text)
        elif page.marks.get(cell) is Mark.WASTED:
            canvas.icon("frame", box.centre, side, theme.bad)
    thick = max(round(side * 0.07), 3)
    _outline(canvas, viewport, page.area, theme.ink, thick + 2)  # yellow alone is lost on white
    _outline(canvas, viewport, page.area, theme.flag, thick)
    if page.label:
        font = Font(min(max(side * 0.34, 12), 16)).bold
        size = canvas.width(page.label, font) + 14, font.size + 7
        if place := label_place(viewport, page, *size):
            canvas.fill(place, theme.flag, place.height / 2)
            canvas.text(page.label, place, font, theme.ink, "centre")


def _outline(
    canvas: Canvas, viewport: Viewport, area: tuple[int, ...], colour: str, thick: int
) -> None:
    """Only the edges that no two of its cells share."""
    side, inside = viewport.side, {divmod(cell, viewport.cols) for cell in area}
    for cell in area:
        (row, col), (x, y) = divmod(cell, viewport.cols), viewport.box_of(cell).centre
        for across, down in _SIDES:
            if (row + down, col + across) not in inside:
                middle = x + across * side / 2, y + down * side / 2
                edge = Box.around(middle, thick + side * abs(down), thick + side * abs(across))
                canvas.fill(edge, colour)


def label_place(viewport: Viewport, page: Page, width: float, height: float) -> Box | None:
    """As near the outline as it can be, in view and over no marked cell."""
    marked = {divmod(cell, viewport.cols) for cell in (*page.marks, *page.area)}
    board, side, room = viewport.box, viewport.side, viewport.area

    def lines(start: float, end: float) -> range:
        return range(math.floor((start + 0.5) / side), math.ceil((end - 0.5) / side))

    for box in _places_around(viewport, page.area, width, height):
        box = box._replace(x=min(max(box.x, room.x), room.right - width))
        rows = lines(box.y - board.y, box.bottom - board.y)
        cols = lines(box.x - board.x, box.right - board.x)
        is_seen = room.y <= box.y and box.bottom <= room.bottom
        if is_seen and not any((row, col) in marked for row in rows for col in cols):
            return box
    return None


def _places_around(
    viewport: Viewport, area: tuple[int, ...], width: float, height: float
) -> Iterator[Box]:
    side, centres = viewport.side, [viewport.box_of(cell).centre for cell in area]
    if 1 < len(centres) <= 3:  # the middle of a short run looks best
        xs, ys = zip(*centres, strict=True)
        if max(xs) - min(xs) + max(ys) - min(ys) < side * (len(centres) - 0.5):
            centres.insert(0, ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2))
    for gap in range(_FURTHEST_LABEL):
        reach = side * (gap + 0.5)
        for x, y in centres:
            for across, down in _SIDES:
                middle = x + across * (reach + width / 2), y + down * (reach + height / 2)
                yield Box.around(middle, width, height)
