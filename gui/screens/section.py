"""What every section has: the top bar, a page that scrolls, and a place for a problem."""

from collections.abc import Iterator
from contextlib import contextmanager

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import BODY, HEADING, STRONG
from gui.paint.widgets import Flow, Scroller
from gui.screens import parts
from gui.screens.home import Home
from gui.screens.layout import BAR, MARGIN, UNDER_BAR
from gui.ui import Screen
from minesweeper.engine.errors import MinesweeperError
from minesweeper.records.history import Entry

ROOMY = 800  # a narrower bar has no icons on its tabs
ROOM_FOR_THEME = 680  # Settings has it too
ROOM_FOR_ANALYSIS = 872

WIDEST = 1100


def has_analysis_tab(canvas: Canvas) -> bool:
    """Without it, Learn has a card that leads there."""
    return canvas.box.width >= ROOM_FOR_ANALYSIS


def draw_tabs(canvas: Canvas, bar: Box, home: Home, shown: str) -> Box:
    """The right of the top bar, which leads to every section. Returns the room that is left."""
    theme, is_roomy = canvas.theme, bar.width >= ROOMY
    sections: dict[str, tuple[str, Command]] = {
        "Play": ("flag", home.ui.close_all),
        "Learn": ("book", home.show_lessons),
        "Daily": ("star", home.show_daily),
        "Progress": ("chart", home.show_progress),
    }
    if has_analysis_tab(canvas) or shown == "Analysis":
        sections["Analysis"] = "percent", home.show_analysis
    bar = widgets.tool(canvas, bar, "Help", "help", "F1", home.show_help)
    bar = widgets.tool(canvas, bar, "Settings", "settings", "Comma", home.show_settings)
    if canvas.box.width >= ROOM_FOR_THEME:
        other, icon = ("Light", "sun") if theme.name == "dark" else ("Dark", "moon")
        bar = widgets.tool(canvas, bar, f"{other} theme", icon, "T", home.ui.switch_theme)
    padding = 48 if is_roomy else 16
    widths = [round(canvas.width(name, STRONG)) + padding for name in sections]
    tabs, bar = bar.cut_right(8 if is_roomy else 2)[1].cut_right(sum(widths) + 6, 6)
    canvas.fill(tabs.inset(0, 9), theme.card, widgets.RADIUS + 2)
    tabs = tabs.inset(3, 12)
    for (name, (icon, show)), width in zip(sections.items(), widths, strict=True):
        place, tabs = tabs.cut_left(width)
        ground, ink = (theme.primary, theme.on_colour) if name == shown else (None, theme.text)
        widgets.surface(canvas, Control(name, place, show), ground)
        if is_roomy:
            picture, place = place.inset(10, 0).cut_left(20, 2)
            canvas.icon(icon, picture.centre, 17, ink if ground else theme.muted)
        canvas.text(name, place, STRONG, ink, "centre")
    return bar


class Section(Screen):
    title: str

    def __init__(self, home: Home) -> None:
        self.ui, self.home = home.ui, home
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
        return self.home.section_keys | {"escape": self.ui.close}

    def reload(self) -> None:
        self._problem = ""
        with self._showing_problems():
            self.load()

    def from_top(self) -> None:
        self._scroller.offset = 0
        self.reload()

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
        rest = draw_tabs(canvas, bar.inset(MARGIN, 0), self.home, self.title)
        canvas.text("Minesweeper", parts.logo(canvas, rest), HEADING)
        page = body.inset(max(body.width - WIDEST, 0) / 2, 0).cut_bottom(MARGIN - 4)[1]
        page = self.draw_head(canvas, page)
        with self._scroller.flow(canvas, page, MARGIN) as flow:
            if self._problem:
                flow.paragraph(self._problem, BODY, canvas.theme.warning)
            self.fill(flow, page.height - 4 - flow.height)

    def draw_head(self, canvas: Canvas, page: Box) -> Box:
        """Draw what does not scroll, and return the rest of the page."""
        return page


class Tab:
    """One page of a section that has several."""

    def __init__(self, section: Section) -> None:
        self.section, self.ui = section, section.ui
        self.history = section.home.current.store.history

    def load(self) -> None:
        raise NotImplementedError

    def fill(self, flow: Flow, room: float) -> None:
        raise NotImplementedError

    def watch(self, entry: Entry) -> None:
        self.section.home.watch(self.history.record(entry.id))
