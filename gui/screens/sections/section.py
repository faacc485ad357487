"""What every section has: the top bar, a page that scrolls, and a place for a problem."""

from collections.abc import Iterator
from contextlib import contextmanager

from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Flow, Scroller
from gui.paint.fonts import BODY, HEADING
from gui.screens import parts
from gui.screens.layout import BAR, MARGIN, UNDER_BAR
from gui.screens.navigation import Navigation
from gui.screens.screen import Screen
from gui.ui import UI
from minesweeper.engine.errors import MinesweeperError

WIDEST = 1100


class Section(Screen):
    title: str

    def __init__(self, ui: UI, navigation: Navigation) -> None:
        self.ui, self._navigation = ui, navigation
        self._scroller = Scroller("Scroll the page")
        self._problem = ""
        self.reload()

    def load(self) -> None:
        """Read what is shown. If that fails, the page says why."""
        raise NotImplementedError

    def fill(self, flow: Flow, room: float) -> None:
        """`room` is the height that shows without scrolling."""
        raise NotImplementedError

    @property
    def keys(self) -> dict[str, Command]:
        return self._navigation.keys | {"escape": self.ui.close}

    def reload(self) -> None:
        self._problem = ""
        with self._showing_problems():
            self.load()

    def uncover(self) -> None:
        self.reload()

    @contextmanager
    def _showing_problems(self) -> Iterator[None]:
        try:
            yield
        except MinesweeperError as error:
            self._problem = str(error)

    def draw(self, canvas: Canvas) -> None:
        bar, body = canvas.box.cut_top(BAR, UNDER_BAR - 2)
        rest = self._navigation.draw(canvas, bar.inset(MARGIN, 0), self.title)
        canvas.text("Minesweeper", parts.logo(canvas, rest), HEADING)
        page = body.inset(max(body.width - WIDEST, 0) / 2, 0).cut_bottom(MARGIN - 4)[1]
        page = self.draw_head(canvas, page)
        with self._scroller.flow(canvas, page, MARGIN) as flow:
            if self._problem:
                flow.paragraph(self._problem, BODY, canvas.theme.warning)
            self.fill(flow, page.height - 4 - (flow.y - flow.box.y))

    def draw_head(self, canvas: Canvas, page: Box) -> Box:
        """Draw what does not scroll, and return the rest of the page."""
        return page
