"""Statistics for each type of board, and the list of every game."""

from collections.abc import Callable
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Scroller
from gui.paint.fonts import BODY, HEADING, SMALL
from gui.screens import parts
from gui.screens.archive import games, overview
from gui.screens.layout import BAR, MARGIN
from gui.screens.screen import Screen
from gui.ui import UI
from minesweeper.engine.settings import Settings
from minesweeper.records.history import Entry, History, HistoryError
from minesweeper.records.record import Record
from minesweeper.records.statistics import Statistics, statistics

PAGE = 50
WIDEST = 1100


class StatisticsScreen(Screen):
    def __init__(
        self, ui: UI, history: History, board: Settings, watch: Callable[[Record], None]
    ) -> None:
        self.ui = ui
        self._history, self._watch = history, watch
        self._overview = overview.Overview(self._open)
        self._scroller = Scroller("Scroll the page")
        self._board = Settings.from_data(board.type_data)
        self._boards = [self._board]
        self._is_list = False
        self._first = self._count = 0
        self._entries: list[Entry] = []
        self._statistics: Statistics | None = None
        self._problem = ""
        self._load()

    @property
    def keys(self) -> dict[str, Command]:
        return {
            "escape": self.ui.close,
            "s": self.ui.close,
            "h": partial(self._show_list, not self._is_list),
            "left": partial(self._turn, -1),
            "right": partial(self._turn, 1),
        }

    def _load(self) -> None:
        self._scroller.offset, self._problem = 0, ""
        try:
            if self._is_list:
                self._count = self._history.count()
                self._entries = self._history.games(offset=self._first, limit=PAGE)
            else:
                known = [*self._boards, *self._history.board_types()]
                self._boards = list(dict.fromkeys(known))
                self._statistics = statistics(self._history, self._board)
        except HistoryError as error:
            self._problem = str(error)

    def _show_list(self, is_list: bool) -> None:
        self._is_list = is_list
        self._load()

    def _turn(self, step: int) -> None:
        """To the next type of board, or the next page of the list."""
        if not self._is_list:
            place = self._boards.index(self._board) + step
            self._board = self._boards[place % len(self._boards)]
        elif 0 <= self._first + step * PAGE < self._count:
            self._first += step * PAGE
        self._load()

    def _open(self, entry: Entry) -> None:
        self._watch(self._history.record(entry.id))

    def draw(self, canvas: Canvas) -> None:
        page = canvas.box.inset(max(canvas.box.width - WIDEST, 0) / 2, 0)
        bar, body = page.cut_top(BAR)
        tabs, bar = bar.inset(MARGIN, 0).cut_right(190, 8)
        self._pager(canvas, bar)
        options = {"Statistics": False, "History": True}
        widgets.choice(canvas, tabs.inset(0, 10), options, self._is_list, self._show_list)
        with self._scroller.flow(canvas, body.cut_bottom(MARGIN - 4)[1], MARGIN) as flow:
            if self._problem:
                flow.paragraph(self._problem, BODY, canvas.theme.warning)
            elif self._is_list:
                games.draw(flow, self._entries, self._open)
            elif self._statistics:
                self._overview.draw(flow, self._statistics, body.height - MARGIN)

    def _pager(self, canvas: Canvas, bar: Box) -> None:
        parts.title_bar(canvas, bar, "", "", self.ui.close)
        title, detail, more = self._board.board_type, "", len(self._boards) > 1
        if self._is_list:
            title, more = parts.counted(self._count, "game"), self._count > PAGE
            detail = f"{self._first + 1:,} to {self._first + len(self._entries):,}" if more else ""
        elif more:
            detail = f"{self._boards.index(self._board) + 1} of {len(self._boards)}"
        _, box = bar._replace(width=min(bar.width, 380)).cut_left(48)
        if more:
            box = widgets.tool(canvas, box, "Next", "forward", "Right", self.keys["right"])
            box = widgets.tool(canvas, box, "Previous", "back", "Left", self.keys["left"])
        if box.width - canvas.width(title, HEADING) > canvas.width(detail, SMALL) + 16:
            canvas.text(detail, box.inset(4, 0), SMALL, canvas.theme.muted, "right")
        canvas.text(title, box, HEADING)
