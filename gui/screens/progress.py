"""The Progress section, with two of its pages: the best times and the coach."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from datetime import date
from functools import partial

from gui.background import in_background
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import BODY, CAPITALS, FIGURE, HEADING, SMALL, STRONG, Font
from gui.paint.widgets import Flow
from gui.screens import parts
from gui.screens.history import HistoryPage
from gui.screens.layout import GAP, MARGIN
from gui.screens.learn import DrillSeries, ExerciseScreen, LessonSeries
from gui.screens.play import PlayScreen
from gui.screens.section import Section
from gui.screens.statistics import Overview
from gui.ui import UI
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import counted, date_text
from minesweeper.learning.coach import Advice, TechniqueLine
from minesweeper.learning.lessons import Lesson
from minesweeper.learning.progress import Progress
from minesweeper.play import display
from minesweeper.play.display import time_text
from minesweeper.records.history import Entry, History
from minesweeper.records.statistics import Statistics, best_times, statistics

TABS = "Best times", "Coach", "Statistics", "History"
PAGED = "Statistics", "History"
TABS_WIDTH = 360

BEST_TIMES = 5  # wins on each board
ACROSS = 3  # so that the presets fill the first row
HEAD = 118  # the board's name and its best time

ROW = 28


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
            self._best = best_times(self._history, BEST_TIMES)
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
            _draw_best_times(flow, self._best, self._open)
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


def _draw_best_times(
    flow: Flow, best: Mapping[Settings, list[Entry]], watch: Callable[[Entry], None]
) -> None:
    boards = list(best)
    for first in range(0, len(boards), ACROSS):
        row = boards[first : first + ACROSS]
        slower = max(len(best[board][1:]) for board in row)
        places = flow.row(HEAD + ROW * slower + 12, GAP).columns(ACROSS, GAP)
        for place, board in zip(places, row, strict=False):
            _draw_wins(flow.canvas, place, board.board_type, best[board], watch)
    flow.y -= GAP


def _draw_wins(
    canvas: Canvas, box: Box, title: str, wins: list[Entry], watch: Callable[[Entry], None]
) -> None:
    theme, is_roomy = canvas.theme, box.width > 220
    widgets.card(canvas, box)
    flow = Flow(canvas, box.inset(20 if is_roomy else 12, 12))
    canvas.text(title, flow.row(28), HEADING if is_roomy else STRONG, align="centre")
    if not wins:
        canvas.text("No ranked win yet", flow.row(64), BODY, theme.muted, "centre")
    for rank, entry in enumerate(wins, 1):
        row = flow.row(64, gap=8) if rank == 1 else flow.row(ROW)
        name, click = f"{title}, best {rank}", partial(watch, entry)
        widgets.surface(canvas, Control(name, row.inset(-6, 0), click, tip="Watch"), None)
        time, day = time_text(entry.result.seconds), date_text(entry.played)
        if rank == 1:
            upper, lower = row.inset(0, 4).cut_top(38)
            canvas.text(time, upper, FIGURE, theme.accent, "centre")
            canvas.text(day, lower, SMALL, theme.muted, "centre")
        else:
            canvas.text(time, row, BODY if is_roomy else SMALL)
            canvas.text(day, row, SMALL, theme.muted, "right")


class CoachPage:
    def __init__(self, ui: UI, history: History) -> None:
        self._ui, self._progress = ui, Progress()
        self._study = partial(self._progress.study, history)
        self._studying: Future[int] | None = None
        self._advice: Advice | None = None

    def load(self) -> None:
        """Show what is known, and begin to look over the games that are new."""
        self._studying = self._studying or in_background(self._study)
        self._read()

    def follow_study(self) -> None:
        """Only a page on show asks for more, so that the study does not slow a game."""
        if (batch := self._studying) and batch.done():
            self._studying = None
            is_unfinished = batch.result()
            self._studying = in_background(self._study) if is_unfinished else None
            self._read()

    def _read(self) -> None:
        self._drills = self._progress.drills_due(date.today())
        self._drills_note = self._progress.drills_note(date.today())
        self._advice = self._progress.advice(self._studying is not None)

    def _practise(self, lesson: Lesson) -> None:
        self._ui.open(ExerciseScreen(self._ui, LessonSeries(lesson)))

    def _drill(self) -> None:
        self._ui.open(ExerciseScreen(self._ui, DrillSeries(self._drills)))

    def draw(self, flow: Flow) -> None:
        if not (advice := self._advice):
            return
        canvas, theme, focus = flow.canvas, flow.canvas.theme, advice.focus
        title = f"Worth practising: {focus.title}" if focus else "Your coach"
        practise = ("Practise", partial(self._practise, focus)) if focus else None
        parts.banner(flow, "bulb", theme.gold, title, advice.text, practise)
        look = ("again", theme.accent) if self._drills else ("tick", theme.good)
        start = ("Start", self._drill) if self._drills else None
        parts.banner(flow, *look, "Today's drills", self._drills_note, start)

        if self._studying and not canvas.awaits(self._studying):
            canvas.again_in(0)
        if not advice.lines:
            return
        box = flow.row(ROW * len(advice.lines) + 50)
        widgets.card(canvas, box)
        table = Flow(canvas, box.inset(16, 10))
        title = "LOOKING OVER YOUR GAMES…" if self._studying else "TECHNIQUE"
        _row(canvas, table.row(30), [title, "CAME UP", "MISSED", "TIME"], CAPITALS, theme.muted)
        for line in advice.lines:
            self._draw_line(canvas, table.row(ROW), line, line.lesson is focus)

    def _draw_line(self, canvas: Canvas, row: Box, line: TechniqueLine, is_focus: bool) -> None:
        theme, (lesson, met, missed, seconds) = canvas.theme, line
        practise = partial(self._practise, lesson)
        widgets.surface(canvas, Control(lesson.title, row.inset(-8, 0), practise), None)
        time = display.NOTHING if seconds is None else f"{seconds:.1f} s"
        texts = [lesson.title, f"{met:,}", f"{missed:,} ({display.share_text(missed / met)})", time]
        font, colour = (STRONG, theme.warning) if is_focus else (BODY, theme.text)
        spare = _row(canvas, row, texts, font, colour)
        if spare.width > 60:
            bar = Box.around(spare.centre, spare.width, 8)
            widgets.meter(canvas, bar, missed / met, theme.gold if is_focus else theme.muted)


def _row(canvas: Canvas, row: Box, texts: list[str], font: Font, colour: str) -> Box:
    """Returns the room that is left between the name and the figures."""
    for text in reversed(texts[1:]):
        place, row = row.cut_right(86)
        canvas.text(text, place, font, colour, "right")
    name, spare = row.cut_left(190)
    canvas.text(texts[0], name, font, colour)
    return spare
