"""Draws a board with its marks and animations, and lets the player zoom and pan it."""

from __future__ import annotations

import math
import random
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import product
from typing import Protocol

from gui.board.viewport import COMFORTABLE, Viewport
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Art, Canvas, Command
from gui.paint.fonts import CAPITALS, STRONG
from gui.paint.tiles import AS_WON, Tile, tile_art, tiles_of
from gui.paint.widgets import WHEEL_STEP, scrollbar
from minesweeper.engine.board import Face
from minesweeper.play.display import View
from minesweeper.solver.frames import Mark, Page

_SIDES = (0, -1), (0, 1), (-1, 0), (1, 0)  # across, down
_CLICKABLE = Face.HIDDEN, Face.FLAG, Tile.QUESTION
_FURTHEST_LABEL = 5  # cells from the outline

MAX_CELLS = 500  # in one animation; more would cost frames


class BoardView:
    def __init__(self, view: View) -> None:
        self.viewport = Viewport(len(view.faces) // view.cols, view.cols)
        self.cursor: int | None = None
        self.hovered: int | None = None
        self.dragged_from: Point | None = None  # while the pointer pans the board
        self.questions: set[int] = set()  # the player's notes, which no rule knows of
        self._effects: dict[Effect, float | None] = {}  # and when each was first drawn
        self._sights: list[int] = []
        self.show(view)

    def show(self, view: View) -> None:
        self.page, self.marks, self.faces = view.page, view.marks, tiles_of(view)
        self.unmarked_faces = view.faces
        self.questions = {cell for cell in self.questions if view.faces[cell] == Face.HIDDEN}

    def animate(self, effect: Effect) -> None:
        self._effects[effect] = None

    def settle(self) -> None:
        """Forget what belonged to the last game."""
        self._effects.clear()
        self.questions.clear()

    def look_at(self, *cells: int) -> None:
        """Bring them into view, once the next frame has shown how large the view is."""
        self._sights += cells

    @property
    def keys(self) -> dict[str, Command]:
        zoom = self.viewport.zoom
        return {"+": partial(zoom, 1), "-": partial(zoom, -1), "0": self.viewport.fit}

    def drag(self, point: Point | None) -> bool:
        """Returns whether the pointer is panning the board."""
        if not (point and self.dragged_from):
            return False
        (x, y), self.dragged_from = self.dragged_from, point
        self.viewport.pan(point[0] - x, point[1] - y)
        return True

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        if "ctrl" in keys:
            self.viewport.zoom(down, point)
        else:
            across, down = (down - across, 0) if "shift" in keys else (-across, down)
            self.viewport.pan(across * WHEEL_STEP, down * WHEEL_STEP)

    def draw(
        self, canvas: Canvas, area: Box, pressed: Iterable[int] = (), is_won: bool = False
    ) -> None:
        viewport, theme = self.viewport, canvas.theme
        viewport.place(area, canvas.ratio)
        if not all(map(viewport.shows, self._sights)):
            for cell in self._sights:
                viewport.bring_into_view(cell)
        self._sights.clear()
        faces = bytearray(self.faces)
        for cell in self.questions:
            if faces[cell] == Face.HIDDEN:
                faces[cell] = Tile.QUESTION
        for cell in pressed:
            faces[cell] = Tile.PRESSED
        if is_won:
            faces = bytearray(self.unmarked_faces.translate(AS_WON))
        # A ring or an outline on the edge reaches a little past the board.
        with canvas.clipped(area if viewport.overflows else area.inset(-viewport.side * 0.1)):
            canvas.grid(viewport.box, viewport.cols, bytes(faces))
            if self.page:
                draw_page(canvas, viewport, self.page, bytes(faces), self.cursor)
            if self.hovered is not None and faces[self.hovered] in _CLICKABLE:
                box = viewport.box_of(self.hovered).inset(viewport.side * 0.03)
                canvas.fill(box, theme.on_colour, viewport.side * 0.16, opacity=0.2)
            self._draw_effects(canvas)
            if self.cursor is not None:
                centre = viewport.box_of(self.cursor).centre
                canvas.icon("cursor", centre, viewport.side, theme.text)
        if viewport.overflows:
            self._draw_scrollbars(canvas)

    def draw_covered(self, canvas: Canvas, area: Box) -> None:
        """The board's shape, and nothing of its state."""
        self.viewport.place(area, canvas.ratio)
        with canvas.clipped(area):
            canvas.grid(self.viewport.box, self.viewport.cols, bytes(len(self.faces)))

    def draw_zoom_buttons(self, canvas: Canvas, bar: Box) -> None:
        """At the right end of `bar`, when they are of use and have room."""
        is_small = self.viewport.side < COMFORTABLE and not self.viewport.chosen_side
        if bar.width > 3 * 38 and (self.viewport.overflows or is_small):
            bar = widgets.tool(canvas, bar, "Zoom in", "plus", "+", self.keys["+"])
            bar = widgets.tool(canvas, bar, "Whole board", "fit", "0", self.viewport.fit)
            widgets.tool(canvas, bar, "Zoom out", "dash", "-", self.keys["-"])

    def _draw_effects(self, canvas: Canvas) -> None:
        for effect, started in list(self._effects.items()):
            started = self._effects[effect] = canvas.now if started is None else started
            progress = (canvas.now - started) / effect.seconds
            if progress < 1:
                effect.draw(canvas, self.viewport, progress)
                canvas.again_in()
            else:
                del self._effects[effect]

    def _draw_scrollbars(self, canvas: Canvas) -> None:
        board, area = self.viewport.box, self.viewport.area
        tracks = Box(area.x, area.bottom, area.width, 12), Box(area.right, area.y, 12, area.height)
        for axis, track in enumerate(tracks):
            if (length := board[2 + axis]) > area[2 + axis] + 1:
                name, slide = ("Scroll across", "Scroll down")[axis], partial(self._slide, axis)
                scrollbar(canvas, name, track, area[axis] - board[axis], length, slide)

    def _slide(self, axis: int, by: float) -> None:
        self.viewport.pan(*((0, -by) if axis else (-by, 0)))


def draw_page(
    canvas: Canvas, viewport: Viewport, page: Page, tiles: bytes, cursor: int | None
) -> None:
    """Over the board: the dimming, the numbers' shapes, and the labelled outline."""
    theme, side = canvas.theme, viewport.side
    if page.dims:
        canvas.fill(viewport.box, theme.background, opacity=0.66)
    at_cursor = () if cursor is None else (cursor,)
    for cell in dict.fromkeys((*page.area, *page.marks, *at_cursor)):
        if not (box := viewport.box_of(cell)).touches(viewport.area):
            continue
        is_meant = (
            page.dims and tiles[cell] == Face.HIDDEN and (cell in page.marks or cell in page.area)
        )
        canvas.tile(Tile.MEANT if is_meant else tiles[cell], box)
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
        font = STRONG if side >= 40 else CAPITALS
        size = canvas.width(page.label, font) + 14, font.size + 7
        if place := label_place(viewport, page, *size, tiles):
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


def label_place(
    viewport: Viewport, page: Page, width: float, height: float, tiles: bytes = b""
) -> Box | None:
    """As near the outline as it can be, in view and over no marked cell or number."""
    numbers = (cell for cell, tile in enumerate(tiles) if 0 < tile < Face.HIDDEN)
    marked = {divmod(cell, viewport.cols) for cell in (*page.marks, *page.area, *numbers)}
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
                box = Box.around(middle, width, height)
                yield box
                if down:  # a label that is wider than its cell can also start or end with it
                    yield box._replace(x=x - side / 2)
                    yield box._replace(x=x + side / 2 - width)


class Effect(Protocol):
    """A brief animation, drawn over a board that has already changed, so that nothing waits."""

    seconds: float

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None: ...


class Uncover:
    """Tiles shrink away, in a wave that spreads from one cell."""

    def __init__(self, cells: Collection[int], origin: int, cols: int, seconds: float) -> None:
        self.seconds = seconds
        start = divmod(origin, cols)
        few = cells if len(cells) <= MAX_CELLS else ()
        distances = {cell: math.dist(divmod(cell, cols), start) for cell in few}
        furthest = max(distances.values(), default=0) or 1
        self._delays = {cell: distance / furthest / 2 for cell, distance in distances.items()}

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        art = Art(tile_art, (Face.HIDDEN, round(viewport.side * canvas.ratio), canvas.theme))
        for cell, delay in self._delays.items():
            gone = max((progress - delay) * 2 + 0.35, 0)  # the dug cell shows in the first frame
            if gone < 1:
                box = viewport.box_of(cell).inset(viewport.side * gone * 0.3)
                canvas.image(art, box, opacity=(1 - gone) ** 2)


class Pulse:
    """A frame that swells out of a cell and fades."""

    def __init__(self, cell: int, colour: str, reach: float, seconds: float) -> None:
        self.seconds = seconds
        self._cell, self._colour, self._reach = cell, colour, reach

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        swell = self._reach * viewport.side * (1 - (1 - progress) ** 2)
        box = viewport.box_of(self._cell).inset(-swell)
        canvas.fill(box, self._colour, viewport.side * 0.16 + swell, opacity=0.5 * (1 - progress))


class Shine:
    """A band of light that crosses the board from its top left corner."""

    seconds = 0.8

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        board = viewport.seen
        # Blocks of cells, so that a large board costs no more than a small one.
        side = viewport.side * math.ceil(max(board.width, board.height) / viewport.side / 30)
        rows, cols = math.ceil(board.height / side), math.ceil(board.width / side)
        front = progress * (rows + cols + 6) - 3
        for row, col in product(range(rows), range(cols)):
            if (glow := 1 - abs(row + col - front) / 3) > 0:
                block = Box(board.x + col * side, board.y + row * side, side, side)
                canvas.fill(block.overlap(board), canvas.theme.on_colour, opacity=glow * 0.45)


class Confetti:
    def __init__(self, pieces: int, seconds: float) -> None:
        self.seconds = seconds
        self._pieces = [(random.uniform(-1, 1), random.uniform(0.5, 1)) for _ in range(pieces)]

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        board, colours = viewport.seen, canvas.theme.digits[:6]
        for number, (aim, power) in enumerate(self._pieces):
            x = board.centre[0] + aim * board.width * 0.6 * (1 - (1 - progress) ** 2)
            y = board.bottom - board.height * progress * (3.9 * power - 3.8 * progress * power)
            spin = abs(math.cos(progress * 14 + number))
            piece = Box.around((x, y), 8, 2 + 9 * spin)
            canvas.fill(piece, colours[number % len(colours)], opacity=min(4 - 4 * progress, 1))
