"""What every dialog has: a shade over the game, a title, and ways to close it."""

from gui.board.mouse import Button
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Flow, Scroller
from gui.paint.fonts import TITLE
from gui.screens.screen import Screen
from gui.ui import UI

HEAD = 64
MARGIN = 24


class Dialog(Screen):
    floats = True
    title: str
    width = 480
    pinned = 0  # the height of what `fill_pinned` draws, which does not scroll

    def __init__(self, ui: UI) -> None:
        self.ui = ui
        self._scroller = Scroller("Scroll the dialog")
        self._box = Box(0, 0, 0, 0)

    def fill(self, flow: Flow) -> None:
        raise NotImplementedError

    def fill_pinned(self, flow: Flow) -> None: ...

    @property
    def keys(self) -> dict[str, Command]:
        return {"escape": self.ui.close}

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        if not self._box.holds(point):
            self.ui.close()

    def draw(self, canvas: Canvas) -> None:
        room = canvas.box.inset(14)
        width = min(self.width, room.width)
        height = min(HEAD + self.pinned + self._height(canvas, width) + MARGIN, room.height)
        self._box = Box.around(room.centre, width, height)
        canvas.fill(canvas.box, "#05080f", opacity=0.6)
        canvas.fill(self._box.inset(-1), canvas.theme.line, 13)
        widgets.card(canvas, self._box)
        head, body = self._box.cut_top(HEAD)
        top, body = body.cut_top(self.pinned)
        with self._scroller.flow(canvas, body.cut_bottom(MARGIN / 2)[1], MARGIN) as flow:
            self.fill(flow)
        self.fill_pinned(Flow(canvas, top.inset(MARGIN, 0)))
        head = widgets.tool(canvas, head.inset(14, 0), "Close", "cross", "Esc", self.ui.close)
        canvas.text(self.title, head.inset(MARGIN - 14, 0), TITLE)

    def _height(self, canvas: Canvas, width: float) -> float:
        """Found by filling a canvas that shows nothing."""
        blank = Canvas((0, 0), canvas.ratio, canvas.theme, canvas.control_state, canvas.now)
        flow = Flow(blank, Box(0, 0, width - 2 * MARGIN, 0))
        self.fill(flow)
        return flow.y
