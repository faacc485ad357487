"""The cards of figures for one type of board."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, STRONG
from gui.screens import parts
from gui.screens.archive.commentary import look
from gui.screens.layout import GAP, SIDE
from gui.screens.parts import PROSE
from minesweeper import display
from minesweeper.records.history import Entry
from minesweeper.records.statistics import ProgressPoint, Statistics
from minesweeper.solver.grading import Assessment

TWO_COLUMNS = 760
LOSSES = 170
BEST_TIMES = 380
# How to read each measure from a point, and how to write it on the axis.
MEASURES: dict[str, tuple[Callable[[ProgressPoint], float | None], str]] = {
    "Time": (lambda point: point.seconds, "{:g} s"),
    "3BV/s": (lambda point: point.speed, "{:g}"),
    "Efficiency": (lambda point: point.efficiency, "{:.0%}"),
}
MAX_DOTS = 40


class Overview:
    def __init__(self, watch: Callable[[Entry], None]) -> None:
        self._watch = watch
        self._measure = "Time"

    def draw(self, flow: Flow, statistics: Statistics, room: float) -> None:
        canvas, is_wide, top = flow.canvas, flow.box.width > TWO_COLUMNS, flow.y
        _headlines(flow, statistics, 6 if is_wide else 3)
        if is_wide:
            height = max(min(room - (flow.y - top), 640), BEST_TIMES)
            best, rest = flow.row(height).cut_right(SIDE, GAP)
            losses, progress = rest.cut_bottom(LOSSES, GAP)
        else:
            progress, losses, best = flow.row(260, GAP), flow.row(LOSSES, GAP), flow.row(BEST_TIMES)
        self._progress(canvas, progress, statistics)
        _losses(_card(canvas, losses, "Why games were lost"), statistics)
        self._best_times(_card(canvas, best, "Best times"), statistics, best)

    def _progress(self, canvas: Canvas, box: Box, statistics: Statistics) -> None:
        _card(canvas, box, "Your wins")
        head, plot = box.inset(16, 12).cut_top(30, 14)
        measures = {name: name for name in MEASURES}
        widgets.choice(canvas, head.cut_right(250)[0], measures, self._measure, self._choose)
        _chart(canvas, plot, statistics.progress, self._measure)

    def _choose(self, measure: str) -> None:
        self._measure = measure

    def _best_times(self, flow: Flow, statistics: Statistics, box: Box) -> None:
        canvas, theme = flow.canvas, flow.canvas.theme
        height = min((box.height - 80) / 10, 42)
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
        if statistics.unranked:
            note = f"Not counted: {parts.counted(statistics.unranked, 'unranked game')}"
            canvas.text(note, box.inset(16, 10).cut_bottom(18)[0], SMALL, theme.muted)


def _card(canvas: Canvas, box: Box, title: str) -> Flow:
    widgets.card(canvas, box)
    flow = Flow(canvas, box.inset(16, 12))
    canvas.text(title, flow.row(30, gap=4), STRONG)
    return flow


def _headlines(flow: Flow, it: Statistics, across: int) -> None:
    figures = [
        (f"{it.played:,}", "Played", f"{it.won:,} won"),
        (display.share_text(it.win_rate), "Win rate", f"{it.abandoned:,} abandoned"),
        (f"{it.streak:,}", "Streak", f"best {it.best_streak:,}"),
        (display.time_text(it.mean_seconds), "Mean time", "of wins"),
        (display.speed_text(it.mean_speed), "3BV/s", f"best {display.speed_text(it.best_speed)}"),
        (
            display.share_text(it.mean_efficiency),
            "Efficiency",
            f"best {display.share_text(it.best_efficiency)}",
        ),
    ]
    boxes = [box for _ in range(6 // across) for box in flow.row(92, GAP).columns(across, GAP)]
    for box, (value, name, detail) in zip(boxes, figures, strict=True):
        widgets.card(flow.canvas, box)
        label, rest = box.inset(0, 12).cut_top(18)
        flow.canvas.text(name, label, PROSE.bold, flow.canvas.theme.accent, "centre")
        widgets.figure(flow.canvas, rest, value, detail, 24)


def _losses(flow: Flow, statistics: Statistics) -> None:
    canvas, total = flow.canvas, sum(statistics.losses.values())
    groups: dict[str, list[Assessment]] = {}
    for kind in reversed(Assessment):
        if kind is not Assessment.SAFE or kind in statistics.losses:
            groups.setdefault(kind.as_a_loss, []).append(kind)
    for title, kinds in groups.items():
        count = sum(statistics.losses.get(kind, 0) for kind in kinds)
        icon, colour = look(kinds[-1], canvas.theme)
        picture, row = flow.row(115 / len(groups)).cut_left(18, 8)
        name, row = row.cut_left(110)
        number, bar = row.cut_right(50, 8)
        canvas.icon(icon, picture.centre, 16, colour)
        canvas.text(title, name, PROSE)
        widgets.meter(canvas, Box.around(bar.centre, bar.width, 10), count / (total or 1), colour)
        canvas.text(f"{count:,}", number, PROSE.bold, align="right")


def _chart(canvas: Canvas, box: Box, progress: Sequence[ProgressPoint], measure: str) -> None:
    theme, (read, wording) = canvas.theme, MEASURES[measure]
    values = [(it.wins, value) for it in progress if (value := read(it)) is not None]
    if len(values) < 2:
        canvas.text("Win twice to start the chart.", box, PROSE, theme.muted, "centre")
        return
    axis, plot = box.cut_left(44, 10)
    footer, plot = plot.cut_bottom(18, 8)
    levels = ticks(max(value for _, value in values))
    first, last = values[0][0], values[-1][0]

    def place(wins: int, value: float) -> tuple[float, float]:
        x = plot.x + (wins - first) / (last - first) * plot.width
        return x, plot.bottom - value / levels[-1] * plot.height

    for level in levels:
        _, y = place(first, level)
        canvas.fill(Box(plot.x, y, plot.width, 1), theme.control)
        label = axis._replace(y=y - 8, height=16)
        canvas.text(wording.format(level), label, SMALL, theme.muted, "right")
    canvas.text(f"Win {first:,}", footer, SMALL, theme.muted)
    canvas.text(f"Win {last:,}", footer, SMALL, theme.muted, "right")
    if measure == "Time":
        canvas.curve(plot, [place(it.wins, it.best) for it in progress], theme.gold, 1.5)
        canvas.text("The lower line is your best so far", footer, SMALL, theme.warning, "centre")
    points = [place(*value) for value in values]
    canvas.curve(plot, points, theme.accent, 2.5)
    for point in points if len(points) <= MAX_DOTS else ():
        canvas.icon("disc", point, 7, theme.accent)


def ticks(highest: float) -> list[float]:
    """Round levels from zero, the last of them no lower than `highest`."""
    highest = highest or 1
    power = 10 ** math.floor(math.log10(highest / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= highest)
    return [round(step * level, 6) for level in range(math.ceil(highest / step) + 1)]
