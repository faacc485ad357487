"""The Progress section, with two of its pages: the best times and the coach."""

from collections.abc import Callable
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
from gui.screens.current import BEST_TIMES
from gui.screens.history import HistoryPage
from gui.screens.home import Home
from gui.screens.layout import GAP, MARGIN
from gui.screens.learn import DrillSeries, ExerciseScreen, start_lesson
from gui.screens.section import Section, Tab
from gui.screens.statistics import StatisticsPage
from minesweeper.engine.wording import date_text
from minesweeper.learning.coach import Advice, TechniqueLine
from minesweeper.learning.progress import Progress
from minesweeper.play import display
from minesweeper.records.history import Entry
from minesweeper.records.statistics import best_times

TABS_WIDTH = 360

ACROSS = 3  # so that the presets fill the first row
HEAD = 118  # the board's name and its best time
ROW = 28


class ProgressScreen(Section):
    title = "Progress"

    def __init__(self, home: Home, tab: str) -> None:
        self.ui, self.home, self._tab = home.ui, home, tab
        self._coach, self._games = CoachPage(self), HistoryPage(self)
        self._pages: dict[str, Tab] = {
            "Best times": BestTimesPage(self),
            "Coach": self._coach,
            "Statistics": StatisticsPage(self),
            "History": self._games,
        }
        super().__init__(home)

    @property
    def _paged(self) -> StatisticsPage | HistoryPage | None:
        page = self._pages[self._tab]
        return page if isinstance(page, StatisticsPage | HistoryPage) else None

    @property
    def keys(self) -> dict[str, Command]:
        keys = super().keys
        keys["h"] = partial(self._show, "Statistics" if self._tab == "History" else "History")
        return keys | ({"s": self.ui.close} if self._paged else {})

    def load(self) -> None:
        self._pages[self._tab].load()

    def _show(self, tab: str) -> None:
        self._tab = tab
        self.from_top()

    def draw_head(self, canvas: Canvas, page: Box) -> Box:
        head, page = page.cut_top(38, GAP - 2)
        is_narrow = head.width < 2 * TABS_WIDTH
        width = head.width - 2 * MARGIN if is_narrow else TABS_WIDTH
        tabs, rest = head.inset(MARGIN, 1).cut_left(width, MARGIN)
        widgets.choice(canvas, tabs, {tab: tab for tab in self._pages}, self._tab, self._show)
        self._games.follow_saving(canvas)
        if self._tab == "Coach":
            with self._showing_problems():
                self._coach.follow_study(canvas)
        elif self._paged:
            if is_narrow:
                head, page = page.cut_top(34, 4)
                rest = head.inset(MARGIN, 0)
            self._draw_pager(canvas, rest._replace(width=min(rest.width, width)), self._paged)
        return page

    def fill(self, flow: Flow, room: float) -> None:
        if self._tab == "Coach" or not self._problem:  # earlier advice still stands
            self._pages[self._tab].fill(flow, room)

    def _draw_pager(self, canvas: Canvas, box: Box, page: StatisticsPage | HistoryPage) -> None:
        def turn(step: int) -> None:
            page.turn(step)
            self._scroller.offset = 0

        title, detail = page.caption
        if detail:
            box = widgets.tool(canvas, box, "Next", "forward", "Right", partial(turn, 1))
            box = widgets.tool(canvas, box, "Previous", "back", "Left", partial(turn, -1))
        if box.width - canvas.width(title, HEADING) > canvas.width(detail, SMALL) + 16:
            canvas.text(detail, box.inset(4, 0), SMALL, canvas.theme.muted, "right")
        canvas.text(title, box, HEADING)


class BestTimesPage(Tab):
    """The fastest wins on every type of board, a card for each."""

    def load(self) -> None:
        self._best = best_times(self.history, BEST_TIMES)

    def fill(self, flow: Flow, room: float) -> None:
        boards = list(self._best)
        for first in range(0, len(boards), ACROSS):
            row = boards[first : first + ACROSS]
            slower = max(len(self._best[board][1:]) for board in row)
            for place, board in flow.grid(row, ACROSS, HEAD + ROW * slower + 12, GAP):
                _draw_wins(flow.canvas, place, board.board_type, self._best[board], self.watch)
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
        time, day = display.time_text(entry.result.seconds), date_text(entry.played)
        if rank == 1:
            upper, lower = row.inset(0, 4).cut_top(38)
            canvas.text(time, upper, FIGURE, theme.accent, "centre")
            canvas.text(day, lower, SMALL, theme.muted, "centre")
        else:
            canvas.text(time, row, BODY if is_roomy else SMALL)
            canvas.text(day, row, SMALL, theme.muted, "right")


class CoachPage(Tab):
    """What the coach advises, today's drills, and the table of techniques."""

    def __init__(self, section: Section) -> None:
        super().__init__(section)
        self._progress = Progress()
        self._study = partial(self._progress.study, self.history)
        self._studying: Future[int] | None = None
        self._advice: Advice | None = None

    def load(self) -> None:
        """Show what is known, and begin to look over the games that are new."""
        self._studying = self._studying or in_background(self._study)
        self._read()

    def follow_study(self, canvas: Canvas) -> None:
        """Only a page on show asks for more, so that the study does not slow a game."""
        while (batch := self._studying) and not canvas.awaits(batch):
            self._studying = None
            is_unfinished = batch.result()
            self._studying = in_background(self._study) if is_unfinished else None
            self._read()

    def _read(self) -> None:
        self._drills = self._progress.drills_due(date.today())
        self._drills_note = self._progress.drills_note(date.today())
        self._advice = self._progress.advice(self._studying is not None)

    def _drill(self) -> None:
        self.ui.open(ExerciseScreen(self.ui, DrillSeries(self._drills)))

    def fill(self, flow: Flow, room: float) -> None:
        if not (advice := self._advice):
            return
        canvas, theme, focus = flow.canvas, flow.theme, advice.focus
        title = f"Worth practising: {focus.title}" if focus else "Your coach"
        practise = ("Practise", partial(start_lesson, self.ui, focus)) if focus else None
        parts.banner(flow, "bulb", theme.gold, title, advice.text, practise)
        look = ("again", theme.accent) if self._drills else ("tick", theme.good)
        start = ("Start", self._drill) if self._drills else None
        parts.banner(flow, *look, "Today's drills", self._drills_note, start)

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
        practise = partial(start_lesson, self.ui, lesson)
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
