"""The cards of figures for one type of board, and the chart of its wins."""

import math
from collections.abc import Callable
from functools import partial
from statistics import median

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, STRONG
from gui.screens.layout import GAP, SIDE
from gui.screens.parts import PROSE
from gui.screens.replay import assessment_look
from minesweeper.engine.wording import counted
from minesweeper.play import display
from minesweeper.records.history import Entry
from minesweeper.records.statistics import RECENT_GAMES, ProgressPoint, Statistics
from minesweeper.records.trend import MEASURES, Measure, date_text, trend
from minesweeper.solver.grading import Assessment

TWO_COLUMNS = 760
SIX_ACROSS = 900
LOSSES = 170
BEST_TIMES = 380
WIDE_CARDS = 440  # the least height of the chart with the losses under it

DATE_WIDTH = 84
HIGHEST = 3  # times the median, so that one slow game does not flatten the rest


class Overview:
    def __init__(self, watch: Callable[[Entry], None]) -> None:
        self._watch = watch
        self._measure = MEASURES["Time"]

    def draw(self, flow: Flow, statistics: Statistics, room: float) -> None:
        canvas, is_wide, top = flow.canvas, flow.box.width > TWO_COLUMNS, flow.y
        if statistics.unranked:
            left_out = counted(statistics.unranked, "unranked game")
            flow.paragraph(f"These figures leave out {left_out}.", PROSE, canvas.theme.muted)
        _headlines(flow, statistics, 6 if flow.box.width > SIX_ACROSS else 3)
        if is_wide:
            height = max(min(room - (flow.y - top), 640), WIDE_CARDS)
            best, rest = flow.row(height).cut_right(SIDE, GAP)
            losses, progress = rest.cut_bottom(LOSSES, GAP)
        else:
            progress, losses, best = flow.row(300, GAP), flow.row(LOSSES, GAP), flow.row(BEST_TIMES)
        self._progress(canvas, progress, statistics)
        _losses(_card(canvas, losses, "Why games were lost"), statistics)
        self._best_times(_card(canvas, best, "Best times"), statistics, best)

    def _progress(self, canvas: Canvas, box: Box, statistics: Statistics) -> None:
        _card(canvas, box, "Your wins")
        head, plot = box.inset(16, 12).cut_top(30, 6)
        widgets.choice(canvas, head.cut_right(250)[0], MEASURES, self._measure, self._choose)
        _chart(canvas, plot, statistics.progress, self._measure)

    def _choose(self, measure: Measure) -> None:
        self._measure = measure

    def _best_times(self, flow: Flow, statistics: Statistics, box: Box) -> None:
        canvas, theme = flow.canvas, flow.canvas.theme
        height = min((box.height - 58) / 10, 42)
        for rank, entry in enumerate(statistics.best, 1):
            row = flow.row(height)
            control = Control(
                f"Best {rank}", row.inset(-8, 0), partial(self._watch, entry), tip="Watch"
            )
            widgets.surface(canvas, control, None)
            number, row = row.cut_left(18, 10)
            time, row = row.cut_left(76)
            if rank == 1:
                canvas.icon("star", number.centre, 18, theme.gold)
            else:
                canvas.text(str(rank), number, PROSE, theme.muted, "centre")
            canvas.text(display.time_text(entry.result.seconds), time, STRONG)
            canvas.text(", ".join(entry.marks), row, SMALL, theme.accent)
            canvas.text(f"{entry.played:%Y-%m-%d}", row, SMALL, theme.muted, "right")
        if not statistics.best:
            flow.paragraph("Your ten fastest wins will be here.", PROSE, theme.muted)


def _card(canvas: Canvas, box: Box, title: str) -> Flow:
    widgets.card(canvas, box)
    flow = Flow(canvas, box.inset(16, 12))
    canvas.text(title, flow.row(30, gap=4), STRONG)
    return flow


def _headlines(flow: Flow, statistics: Statistics, across: int) -> None:
    def pair(figure: str, text: Callable[[float | None], str]) -> dict[str, str]:
        recent = {f"last {RECENT_GAMES}": text(getattr(statistics.recent, figure))}
        return (recent if statistics.played > RECENT_GAMES else {}) | {
            "all time": text(getattr(statistics, figure))
        }

    share, speed = display.share_text, display.speed_text
    cards = [
        ("Played", {"games": f"{statistics.played:,}", "won": f"{statistics.won:,}"}, ""),
        ("Win rate", pair("win_rate", share), f"{statistics.abandoned:,} abandoned"),
        ("Streak", {"now": f"{statistics.streak:,}", "best": f"{statistics.best_streak:,}"}, ""),
        ("Mean time", pair("mean_seconds", display.time_text), "of wins"),
        ("3BV/s", pair("mean_speed", speed), f"best {speed(statistics.best_speed)}"),
        ("Efficiency", pair("mean_efficiency", share), f"best {share(statistics.best_efficiency)}"),
    ]
    canvas = flow.canvas
    boxes = [box for _ in range(6 // across) for box in flow.row(82, GAP).columns(across, GAP)]
    for box, (name, figures, detail) in zip(boxes, cards, strict=True):
        widgets.card(canvas, box)
        label, rest = box.inset(12, 10).cut_top(18, 2)
        canvas.text(name, label, PROSE.bold, canvas.theme.accent)
        aside = label.cut_left(canvas.width(name, PROSE.bold), 4)[1]
        if canvas.width(detail, SMALL) <= aside.width:
            canvas.text(detail, aside, SMALL, canvas.theme.muted, "right")
        else:
            canvas.control(Control(name + " in detail", box, tip=detail))
        places = rest.inset(-8, 0).columns(len(figures), 0)
        size = min(18, int(places[0].width / max(map(len, figures.values())) * 1.7))
        for place, (span, value) in zip(places, figures.items(), strict=True):
            widgets.figure(canvas, place, value, span, size)


def _losses(flow: Flow, statistics: Statistics) -> None:
    canvas, total = flow.canvas, sum(statistics.losses.values())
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
        canvas.text(title, name, PROSE)
        widgets.meter(canvas, Box.around(bar.centre, bar.width, 10), count / (total or 1), colour)
        canvas.text(f"{count:,}", number, PROSE.bold, align="right")


def _chart(canvas: Canvas, box: Box, progress: tuple[ProgressPoint, ...], measure: Measure) -> None:
    """A player's wins, with their dates and their trend."""
    theme, values = canvas.theme, measure.values(progress)
    if len(values) < 2:
        canvas.text("Win twice to start the chart.", box, PROSE, theme.muted, "centre")
        return
    line, words = trend(progress, measure), Flow(canvas, box)
    words.paragraph(line.sentence if line else "A trend shows after five wins.", PROSE, gap=14)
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
        canvas.curve(plot, [place(it.wins, it.best) for it in progress], theme.gold, 1.5)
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
