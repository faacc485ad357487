"""Today's board, the earlier ones, and the streak."""

from datetime import date, timedelta
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import BODY, FIGURE, SMALL, STRONG
from gui.paint.widgets import Flow
from gui.screens import parts
from gui.screens.layout import GAP
from gui.screens.section import Section
from minesweeper.engine.wording import counted, date_text
from minesweeper.play import daily, display
from minesweeper.play.game import Status
from minesweeper.records import streak

WIDEST = 760
WEEK = 90  # the height of its row


class DailyScreen(Section):
    title = "Daily"
    _today = _chosen = date.min  # until the first `load`

    def load(self) -> None:
        if date.today() != self._today:
            self._today = self._chosen = date.today()
        today = self._today
        last = today - timedelta(weeks=(today - self._chosen).days // 7)
        self._week: dict[date, streak.DailyAttempt | None] = dict.fromkeys(
            last - timedelta(back) for back in reversed(range(7))
        )
        self._first: streak.DailyAttempt | None = None  # of today
        self._streak = 0
        self._streak_days: set[date] = set()
        log = streak.DailyLog(self.home.current.store.history)
        for day in self._week:
            first = log.first_attempt(day)
            if first and first.extends_streak:
                self._streak_days.add(day)
            self._week[day] = (
                first if first and first.result.won else log.late_attempt(day) or first
            )
        self._first, self._streak = log.first_attempt(today), log.streak(today)

    def _choose(self, day: date) -> None:
        self._chosen = min(day, self._today)
        if self._chosen not in self._week:
            self.reload()

    def _move(self, days: int) -> None:
        self._choose(self._chosen + timedelta(days))

    def _play(self) -> None:
        """After midnight, show the new day's board before spending an attempt on it."""
        if date.today() == self._today:
            self.home.play_daily(self._chosen)
        else:
            self.reload()

    @property
    def keys(self) -> dict[str, Command]:
        keys = super().keys | {"left": partial(self._move, -1), "right": partial(self._move, 1)}
        if self._first and not self._first.is_under_way:
            keys["ctrl+y"] = partial(self._copy_result, self._first)
        return keys

    def _copy_result(self, attempt: streak.DailyAttempt) -> None:
        parts.copy_result(self.ui, streak.DailyStanding(attempt, self._streak).line)

    def fill(self, flow: Flow, room: float) -> None:
        canvas, theme, first = flow.canvas, flow.theme, self._first
        flow.box = flow.box.inset(max(flow.box.width - WIDEST, 0) / 2, 0)
        spare = room - WEEK - parts.BANNER - 3 * GAP  # the banner may wrap
        height = min(max(spare, 206), 300)
        flow.y += max(spare - height, 0) // 3
        self._draw_chosen(canvas, flow.row(height, GAP))
        self._draw_week(canvas, flow.row(WEEK, GAP))
        streak = f"Streak: {counted(self._streak, 'day')}"
        detail = "Win at today's first attempt, unaided, to add a day."
        copy = None
        if first:
            detail = f"Today: {first.outcome}."
        if first and not first.is_under_way:
            copy = "Copy result", partial(self._copy_result, first)
        parts.banner(flow, "burst", theme.gold, streak, detail, copy)
        flow.y -= GAP

    def _offer(self) -> tuple[str, str]:
        """The button's name, and the note under it."""
        current, day, attempt = self.home.current, self._chosen, self._week[self._chosen]
        is_on_show = not current.game.over and daily.day_of(current.session.record) == day
        if attempt and attempt.is_under_way and not is_on_show:
            return "Carry on", "If it is open in another window, only that attempt counts."
        if is_on_show:
            return "Carry on", "Your game is as you left it."
        if day != self._today:
            so_far = f"{attempt.outcome.capitalize()}. " if attempt else ""
            return "Play this board", f"{so_far}Playing it now does not count for the streak."
        if attempt:
            return "Play it again", "Only your first attempt counts. A new board comes tomorrow."
        if current.game.status is Status.PLAYING:
            return "Play today's board", "The game that you are playing is kept for afterwards."
        return "Play today's board", "The same for everyone. The clock starts at once."

    def _draw_chosen(self, canvas: Canvas, box: Box) -> None:
        theme, day, board = canvas.theme, self._chosen, daily.board_of(self._chosen)
        name, note = self._offer()
        widgets.card(canvas, box)
        flow = Flow(canvas, Box.around(box.centre, box.width - 32, 194))
        centred = partial(canvas.text, align="centre")
        when = "Today" if day == self._today else f"{day:%A}"
        centred(f"{when}, {date_text(day)}", flow.row(20), STRONG, theme.accent)
        centred(board.board_type, flow.row(44), FIGURE)
        for line in parts.shape_text(board), display.LEVELS_MEAN[board.level]:
            centred(line, flow.row(20), BODY, theme.muted)
        place = Box.around(flow.row(72).centre, 240, 44)
        widgets.button(canvas, place, name, self._play, icon="play", key="Enter", look="primary")
        centred(note, flow.row(18), SMALL, theme.muted)

    def _draw_week(self, canvas: Canvas, box: Box) -> None:
        earlier, box = box.cut_left(28, 6)
        later, box = box.cut_right(28, 6)
        arrow = partial(widgets.button, canvas, look="raised", labelled=False)
        arrow(earlier, "Earlier week", partial(self._move, -7), icon="back")
        on = None if self._today in self._week else partial(self._move, 7)
        arrow(later, "Later week", on, icon="forward")
        for place, day in zip(box.columns(7, 6), self._week, strict=True):
            self._draw_day(canvas, place, day)

    def _draw_day(self, canvas: Canvas, box: Box, day: date) -> None:
        theme, attempt = canvas.theme, self._week[day]
        if day == self._chosen:
            canvas.fill(box.inset(-2), theme.accent, 14)
        control = Control(date_text(day), box, partial(self._choose, day))
        widgets.surface(canvas, control, theme.card, 12)
        widgets.bevel(canvas, box)
        icon, colour = "shape0", theme.line
        if day in self._streak_days:
            icon, colour = "star", theme.gold
        elif attempt and not attempt.is_under_way:
            icon, colour = ("tick", theme.good) if attempt.result.won else ("cross", theme.muted)
        flow = Flow(canvas, box.inset(2, 10))
        name = "Today" if day == self._today else f"{day:%a}"
        canvas.text(name, flow.row(20), STRONG, align="centre")
        canvas.text(str(day.day), flow.row(18), SMALL, theme.muted, "centre")
        canvas.icon(icon, flow.row(34).centre, 22, colour)
