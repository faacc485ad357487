"""The cards of figures for one type of board, and the chart of its wins."""

import math
from collections.abc import Callable
from statistics import median

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Control
from gui.paint.fonts import BODY, HEADING, SMALL, STRONG
from gui.paint.widgets import Flow
from gui.screens.layout import GAP, SIDE
from gui.screens.replay import assessment_look
from gui.screens.section import Section, Tab
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import counted, date_text, plural
from minesweeper.play import display
from minesweeper.records.statistics import (
    MEASURES,
    RECENT_GAMES,
    Measure,
    ProgressPoint,
    Statistics,
    statistics,
    trend,
)
from minesweeper.solver.grading import Assessment

TWO_COLUMNS = 760
SIX_ACROSS = 900
LOSSES = 170

DATE_WIDTH = 84
HIGHEST = 3  # times the median, so that one slow game does not flatten the rest


class StatisticsPage(Tab):
    def __init__(self, section: Section) -> None:
        super().__init__(section)
        self._measure = MEASURES["Time"]
        self._board = Settings.from_data(section.home.current.game.settings.type_data)
        self._boards = [self._board]

    def load(self) -> None:
        self._boards = list(dict.fromkeys([*self._boards, *self.history.board_types()]))
        self._statistics = statistics(self.history, self._board)

    def turn(self, step: int) -> None:
        self._board = self._boards[(self._boards.index(self._board) + step) % len(self._boards)]
        self.section.reload()

    @property
    def caption(self) -> tuple[str, str]:
        """The board, and its place if there are others."""
        place, count = self._boards.index(self._board) + 1, len(self._boards)
        return self._board.board_type, f"{place} of {count}" if count > 1 else ""

    def fill(self, flow: Flow, room: float) -> None:
        canvas, top, statistics = flow.canvas, flow.y, self._statistics
        if statistics.unranked:
            left_out = counted(statistics.unranked, "unranked game")
            flow.note(f"These figures leave out {left_out}.")
        _headlines(flow, statistics, 6 if flow.box.width > SIX_ACROSS else 3)
        has_chart, has_losses = len(statistics.progress) > 1, bool(statistics.losses)
        height = min(max(room - (flow.y - top), 300), 440)
        if has_chart and has_losses and flow.box.width > TWO_COLUMNS:
            losses, progress = flow.row(height).cut_right(SIDE, GAP)
        else:
            progress = flow.row(height if has_chart else 40, GAP)
            losses = flow.row(LOSSES if has_losses else 0)
        if has_chart:
            self._progress(canvas, progress, statistics)
        else:
            canvas.text("Win twice to start a chart.", progress, BODY, canvas.theme.muted, "centre")
        if has_losses:
            _losses(canvas, losses._replace(height=LOSSES), statistics)

    def _progress(self, canvas: Canvas, box: Box, statistics: Statistics) -> None:
        _card(canvas, box, "Your wins")
        head, plot = box.inset(16, 12).cut_top(30, 6)
        widgets.choice(canvas, head.cut_right(250)[0], MEASURES, self._measure, self._choose)
        _chart(canvas, plot, statistics.progress, self._measure)

    def _choose(self, measure: Measure) -> None:
        self._measure = measure


def _card(canvas: Canvas, box: Box, title: str) -> Flow:
    widgets.card(canvas, box)
    flow = Flow(canvas, box.inset(16, 12))
    canvas.text(title, flow.row(30, gap=4), STRONG)
    return flow


def _headlines(flow: Flow, statistics: Statistics, across: int) -> None:
    def pair(figure: str, text: Callable[[float | None], str], detail: str) -> dict[str, str]:
        overall = text(getattr(statistics, figure))
        if statistics.played <= RECENT_GAMES:
            return {detail: overall}
        return {
            f"last {RECENT_GAMES}": text(getattr(statistics.recent, figure)),
            "all time": overall,
        }

    share, speed = display.share_text, display.speed_text
    played = {plural(statistics.played, "game"): f"{statistics.played:,}"}
    cards = {
        "Played": (played | {"won": f"{statistics.won:,}"}, ""),
        "Streak": ({"now": f"{statistics.streak:,}", "best": f"{statistics.best_streak:,}"}, ""),
    }
    for name, figure, text, detail in (
        ("Win rate", "win_rate", share, f"{statistics.abandoned:,} abandoned"),
        ("Mean time", "mean_seconds", display.time_text, "of wins"),
        ("3BV/s", "mean_speed", speed, f"best {speed(statistics.best_speed)}"),
        ("Efficiency", "mean_efficiency", share, f"best {share(statistics.best_efficiency)}"),
    ):
        cards[name] = pair(figure, text, detail), detail
    canvas = flow.canvas
    for box, (name, (figures, detail)) in flow.grid(list(cards.items()), across, 82, GAP):
        widgets.card(canvas, box)
        label, rest = box.inset(12, 10).cut_top(18, 2)
        canvas.text(name, label, STRONG, canvas.theme.accent, "centre")
        if detail and detail not in figures:
            canvas.control(Control(name + " in detail", box, tip=detail))
        places = rest.inset(-8, 0).columns(len(figures), 0)
        for place, (span, value) in zip(places, figures.items(), strict=True):
            widgets.figure(canvas, place, value, span, HEADING.size)


def _losses(canvas: Canvas, box: Box, statistics: Statistics) -> None:
    flow, total = _card(canvas, box, "Why games were lost"), sum(statistics.losses.values())
    groups: dict[str, list[Assessment]] = {}
    for kind in reversed(Assessment):
        if kind is not Assessment.SAFE or kind in statistics.losses:
            groups.setdefault(kind.as_a_loss, []).append(kind)
    for title, kinds in groups.items():
        count = sum(statistics.losses.get(kind, 0) for kind in kinds)
        icon, colour = assessment_look(kinds[-1], canvas.theme)
        picture, row = flow.row(115 / len(groups)).cut_left(18, 8)
        name, row = row.cut_left(110)
        number, bar = row.cut_right(50, 8)
        canvas.icon(icon, picture.centre, 16, colour)
        canvas.text(title, name, BODY)
        widgets.meter(canvas, Box.around(bar.centre, bar.width, 10), count / (total or 1), colour)
        canvas.text(f"{count:,}", number, STRONG, align="right")


def _chart(canvas: Canvas, box: Box, progress: tuple[ProgressPoint, ...], measure: Measure) -> None:
    """A player's wins, with their dates and their trend."""
    theme, values = canvas.theme, measure.values(progress)
    if len(values) < 2:
        canvas.text("Win twice to start the chart.", box, BODY, theme.muted, "centre")
        return
    line, words = trend(progress, measure), Flow(canvas, box)
    words.paragraph(line.sentence if line else "A trend shows after five wins.", gap=14)
    axis, plot = box.cut_top(words.y - box.y)[1].cut_left(44, 10)
    row, plot = plot.cut_bottom(16, 2)
    footer, plot = plot.cut_bottom(18, 6)
    levels = ticks(min(max(values.values()), HIGHEST * median(values.values())))
    first, *_, last = (point.wins for point in values)

    def place(wins: int, value: float) -> Point:
        x = plot.x + (wins - first) / (last - first) * plot.width
        return x, plot.bottom - min(value / levels[-1], 1) * plot.height

    for level in levels:
        _, y = place(first, level)
        canvas.fill(Box(plot.x, y, plot.width, 1), theme.control)
        label = axis._replace(y=y - 8, height=16)
        canvas.text(measure.on_axis.format(level), label, SMALL, theme.muted, "right")
    dates: dict[str, float] = {}
    for point in values:
        dates.setdefault(date_text(point.played), place(point.wins, 0)[0])
    _dates(canvas, footer, dates)
    for point, value in values.items():
        canvas.icon("disc", place(point.wins, value), 6, theme.accent, opacity=0.8)
    legend = {"Wins" if last <= len(progress) else "Means of wins": theme.accent}
    if measure is MEASURES["Time"]:
        canvas.curve(plot, [place(win.wins, win.best) for win in progress], theme.gold, 1.5)
        legend["Best so far"] = theme.gold
    if line:
        canvas.curve(plot, [place(*line.start), place(*line.end)], theme.text, 2.5)
        legend["Trend"] = theme.text
    for name, colour in legend.items():
        key, row = row.cut_left(14)
        label, row = row.cut_left(canvas.width(name, SMALL) + 12)
        canvas.icon("disc", key.centre, 7, colour)
        canvas.text(name, label, SMALL, theme.muted)


def _dates(canvas: Canvas, footer: Box, dates: dict[str, float]) -> None:
    """Each date starts at its day's first point. Those that have no room are left out."""
    free = footer.x
    for text, x in dates.items():
        left = min(x, footer.right - canvas.width(text, SMALL))
        if left >= free:
            canvas.fill(Box(x, footer.y - 6, 1, 6), canvas.theme.muted)
            canvas.text(text, footer._replace(x=left), SMALL, canvas.theme.muted)
            free = left + max(DATE_WIDTH, footer.width / 6)


def ticks(highest: float) -> list[float]:
    """Round levels from zero, the last of them no lower than `highest`."""
    highest = highest or 1
    power = 10 ** math.floor(math.log10(highest / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= highest)
    return [round(step * level, 6) for level in range(math.ceil(highest / step) + 1)]
