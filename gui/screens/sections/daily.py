"""Today's board, and how the week has gone."""

from datetime import date, timedelta
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.flow import Flow
from gui.paint.fonts import BODY, SMALL, STRONG, Font
from gui.screens import parts, sharing
from gui.screens.current import CurrentGame
from gui.screens.layout import GAP
from gui.screens.sections.section import Navigation, Section
from gui.ui import UI
from minesweeper.engine.wording import counted
from minesweeper.play import daily, display
from minesweeper.play.game import Status
from minesweeper.records import streak

WIDEST = 760


class DailyScreen(Section):
    title = "Daily"

    def __init__(self, ui: UI, navigation: Navigation, current: CurrentGame, play: Command) -> None:
        self._current, self._deal = current, play
        super().__init__(ui, navigation)

    def load(self) -> None:
        today = self._today = date.today()
        self._week: dict[date, streak.DailyAttempt | None] = dict.fromkeys(
            today + timedelta(weekday - today.weekday()) for weekday in range(7)
        )
        self._streak = 0
        log = streak.DailyLog(self._current.store.history)
        self._week = {day: log.first_attempt(day) for day in self._week}
        first = self._week[today]
        is_decided = first and not first.is_under_way
        self._streak = log.streak(today if is_decided else today - timedelta(1))

    def _play(self) -> None:
        """After midnight, show the new day's board before spending an attempt on it."""
        if date.today() == self._today:
            self._deal()
        else:
            self.load()

    @property
    def keys(self) -> dict[str, Command]:
        keys = super().keys | {"enter": self._play}
        if (first := self._week[self._today]) and not first.is_under_way:
            keys["ctrl+y"] = partial(self._copy_result, first)
        return keys

    def _copy_result(self, attempt: streak.DailyAttempt) -> None:
        sharing.copy_result(self.ui, streak.DailyStanding(attempt, self._streak).line)

    def fill(self, flow: Flow, room: float) -> None:
        canvas, theme, first = flow.canvas, flow.canvas.theme, self._week[self._today]
        flow.box = flow.box.inset(max(flow.box.width - WIDEST, 0) / 2, 0)
        height = min(max(room - 112 - parts.BANNER - 2 * GAP, 216), 340)
        self._draw_today(canvas, flow.row(height, GAP))
        for place, day in zip(flow.row(112, GAP).columns(7, 6), self._week, strict=True):
            self._draw_day(canvas, place, day)
        streak = f"Streak: {counted(self._streak, 'day')}"
        detail = "Win at the first attempt, without help, to add a day."
        copy = None
        if first:
            detail = f"Today: {first.outcome}."
        if first and not first.is_under_way:
            copy = "Copy result", partial(self._copy_result, first)
        parts.banner(flow, "burst", theme.gold, streak, detail, copy)
        flow.y -= GAP

    def _draw_today(self, canvas: Canvas, box: Box) -> None:
        theme, today, board = canvas.theme, self._today, daily.board_of(self._today)
        name, note = "Play today's board", "The same for everyone. The clock starts at once."
        if self._current.is_daily_under_way:
            name, note = "Carry on", "Your game is as you left it."
        elif (first := self._week[today]) and first.is_under_way:
            name, note = "Carry on", "If it is open in another window, only that attempt counts."
        elif self._current.game.status is Status.PLAYING:
            note = "The game that you are playing is kept for afterwards."
        elif self._week[today]:
            name, note = (
                "Play it again",
                "Only your first attempt counts. A new board comes tomorrow.",
            )
        widgets.card(canvas, box)
        details = [parts.shape_text(board), display.LEVELS_MEAN[board.level]]
        has_star = box.height >= 300
        flow = Flow(canvas, Box.around(box.centre, box.width - 32, 262 if has_star else 194))
        if has_star:
            canvas.icon("star", flow.row(56, gap=12).centre, 56, theme.gold)
        centred = partial(canvas.text, align="centre")
        centred(f"{today:%A} {today.day} {today:%B}", flow.row(20), STRONG, theme.accent)
        centred(board.board_type, flow.row(44), Font(30).bold)
        for line in details:
            centred(line, flow.row(20), BODY, theme.muted)
        place = Box.around(flow.row(72).centre, 240, 44)
        widgets.button(canvas, place, name, self._play, icon="play", key="Enter", look="primary")
        centred(note, flow.row(18), SMALL, theme.muted)

    def _draw_day(self, canvas: Canvas, box: Box, day: date) -> None:
        theme, board, first = canvas.theme, daily.board_of(day), self._week[day]
        if day == self._today:
            canvas.fill(box.inset(-2), theme.accent, 14)
        widgets.card(canvas, box)
        icon, colour = "dash" if day < self._today else "shape0", theme.line
        if first and not first.is_under_way:
            icon = "tick" if first.result.won else "cross"
            colour = theme.good if first.extends_streak else theme.muted
            canvas.control(Control(f"{day:%A}", box, tip=first.outcome.capitalize()))
        flow = Flow(canvas, box.inset(2, 10))
        canvas.text(f"{day:%a}", flow.row(20), STRONG, align="centre")
        canvas.icon(icon, flow.row(40).centre, 24, colour)
        font = SMALL if box.width > 80 else Font(10)
        for word in board.board_type.split():
            canvas.text(word, flow.row(16), font, theme.muted, "centre")
