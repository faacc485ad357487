"""Draws a board with its marks and animations, and lets the player zoom and pan it."""

from collections.abc import Iterable
from functools import partial

from gui.board.effects import Effect
from gui.board.marks import draw_page
from gui.board.viewport import COMFORTABLE, Viewport
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.flow import WHEEL_STEP, scrollbar
from gui.paint.tiles import Tile, tiles_of
from minesweeper.play.display import Face, View

_ZOOM_BUTTONS = ("Zoom in", "plus", "+"), ("Whole board", "fit", "0"), ("Zoom out", "dash", "-")


class BoardView:
    def __init__(self, view: View) -> None:
        self.viewport = Viewport(len(view.faces) // view.cols, view.cols)
        self.cursor: int | None = None
        self.hovered: int | None = None
        self.dragged_from: Point | None = None  # while the pointer pans the board
        self._effects: dict[Effect, float | None] = {}  # and when each was first drawn
        self._sights: list[int] = []
        self.show(view)

    def show(self, view: View) -> None:
        self.page, self.marks, self.faces = view.page, view.marks, tiles_of(view)
        self.unmarked_faces = view.faces

    def animate(self, effect: Effect) -> None:
        self._effects[effect] = None

    def settle(self) -> None:
        self._effects.clear()

    def look_at(self, cell: int) -> None:
        """Bring a cell into view, once the next frame has shown how large the view is."""
        self._sights.append(cell)

    def look_at_marks(self) -> None:
        self._sights += self.marks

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

    def draw(self, canvas: Canvas, area: Box, pressed: Iterable[int] = ()) -> None:
        viewport, theme = self.viewport, canvas.theme
        viewport.place(area, canvas.ratio)
        if not all(map(viewport.shows, self._sights)):
            for cell in self._sights:
                viewport.bring_into_view(cell)
        self._sights.clear()
        faces = bytearray(self.faces)
        for cell in pressed:
            faces[cell] = Tile.PRESSED
        # A ring or an outline on the edge reaches a little past the board.
        with canvas.clipped(area if viewport.overflows else area.inset(-viewport.side * 0.1)):
            canvas.grid(viewport.box, viewport.cols, bytes(faces))
            if self.page:
                draw_page(canvas, viewport, self.page, bytes(faces))
            if self.hovered is not None and faces[self.hovered] in (Face.HIDDEN, Face.FLAG):
                box = viewport.box_of(self.hovered).inset(viewport.side * 0.03)
                canvas.fill(box, theme.on_colour, viewport.side * 0.16, opacity=0.2)
            self._draw_effects(canvas)
            if self.cursor is not None:
                canvas.icon(
                    "cursor", viewport.box_of(self.cursor).centre, viewport.side, theme.text
                )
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
            for name, icon, key in _ZOOM_BUTTONS:
                bar = widgets.tool(canvas, bar, name, icon, key, self.keys[key])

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
            length, room = board[2 + axis], area[2 + axis]
            if length > room + 1:
                name = ("Scroll across", "Scroll down")[axis]
                scrollbar(canvas, name, track, (area[axis] - board[axis]) / length, room / length)
                canvas.control(Control(name, track, drag=partial(self._scroll_to, axis)))

    def _scroll_to(self, axis: int, point: Point) -> None:
        board, area = self.viewport.box, self.viewport.area
        share = (point[axis] - area[axis]) / area[2 + axis]
        slide = area.centre[axis] - board[axis] - share * board[2 + axis]
        self.viewport.pan(*((0, slide) if axis else (slide, 0)))
