"""Best times, the coach, statistics for each type of board, and the list of every game."""

from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Flow
from gui.paint.fonts import HEADING, SMALL
from gui.screens.layout import GAP, MARGIN
from gui.screens.play import PlayScreen
from gui.screens.sections import best_times as best_page
from gui.screens.sections.coach import CoachPage
from gui.screens.sections.history import HistoryPage
from gui.screens.sections.section import Section
from gui.screens.sections.statistics import Overview
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import counted
from minesweeper.records.history import Entry
from minesweeper.records.statistics import Statistics, best_times, statistics

TABS = "Best times", "Coach", "Statistics", "History"
PAGED = "Statistics", "History"
TABS_WIDTH = 360


class ProgressScreen(Section):
    title = "Progress"

    def __init__(self, home: PlayScreen, tab: str) -> None:
        self._history, self._tab = home.current.store.history, tab
        self._coach = CoachPage(home.ui, self._history)
        self._overview = Overview()
        self._board = Settings.from_data(home.current.game.settings.type_data)
        self._boards = [self._board]
        self._games = HistoryPage(
            home.ui, self._history, self._open, self._from_top, home.choose_replay
        )
        self._statistics: Statistics | None = None
        self._best: dict[Settings, list[Entry]] = {}
        super().__init__(home)

    @property
    def keys(self) -> dict[str, Command]:
        keys = super().keys
        keys["h"] = partial(self._show, "Statistics" if self._tab == "History" else "History")
        if self._tab not in PAGED:
            return keys
        return keys | {
            "s": self.ui.close,
            "left": partial(self._turn, -1),
            "right": partial(self._turn, 1),
        }

    def load(self) -> None:
        if self._tab == "Coach":
            self._coach.load()
        elif self._tab == "History":
            self._games.load()
        elif self._tab == "Best times":
            self._best = best_times(self._history, best_page.SHOWN)
        else:
            self._boards = list(dict.fromkeys([*self._boards, *self._history.board_types()]))
            self._statistics = statistics(self._history, self._board)

    def _show(self, tab: str) -> None:
        self._tab, self._scroller.offset = tab, 0
        self.reload()

    def _from_top(self) -> None:
        self._show(self._tab)

    def _turn(self, step: int) -> None:
        """To the next type of board, or the next page of the list."""
        if self._tab == "Statistics":
            place = self._boards.index(self._board) + step
            self._board = self._boards[place % len(self._boards)]
            self._from_top()
        else:
            self._games.turn(step)
            self._scroller.offset = 0

    def _open(self, entry: Entry) -> None:
        self.home.watch(self._history.record(entry.id))

    def draw_head(self, canvas: Canvas, page: Box) -> Box:
        head, page = page.cut_top(38, GAP - 2)
        is_narrow = head.width < 2 * TABS_WIDTH
        width = head.width - 2 * MARGIN if is_narrow else TABS_WIDTH
        tabs, rest = head.inset(MARGIN, 1).cut_left(width, MARGIN)
        widgets.choice(canvas, tabs, {it: it for it in TABS}, self._tab, self._show)
        self._games.follow_saving(canvas)
        if self._tab == "Coach":
            with self._showing_problems():
                self._coach.follow_study()
        elif self._tab in PAGED:
            if is_narrow:
                head, page = page.cut_top(34, 4)
                rest = head.inset(MARGIN, 0)
            self._pager(canvas, rest._replace(width=min(rest.width, width)))
        return page

    def fill(self, flow: Flow, room: float) -> None:
        if self._tab == "Coach":
            self._coach.draw(flow)
        elif self._problem:
            return
        elif self._tab == "History":
            self._games.draw(flow)
        elif self._tab == "Best times":
            best_page.draw(flow, self._best, self._open)
        elif self._statistics:
            self._overview.draw(flow, self._statistics, room)

    def _pager(self, canvas: Canvas, box: Box) -> None:
        title, detail, more = self._board.board_type, "", len(self._boards) > 1
        if self._tab == "History":
            title, detail = counted(len(self._games.ids), "game"), self._games.page_text
            more = bool(detail)
        elif more:
            detail = f"{self._boards.index(self._board) + 1} of {len(self._boards)}"
        if more:
            box = widgets.tool(canvas, box, "Next", "forward", "Right", partial(self._turn, 1))
            box = widgets.tool(canvas, box, "Previous", "back", "Left", partial(self._turn, -1))
        if box.width - canvas.width(title, HEADING) > canvas.width(detail, SMALL) + 16:
            canvas.text(detail, box.inset(4, 0), SMALL, canvas.theme.muted, "right")
        canvas.text(title, box, HEADING)
