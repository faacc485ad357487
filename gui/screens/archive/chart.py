"""The chart of a player's wins, with its dates and its trend."""

import math
from statistics import median

from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL
from gui.screens.parts import PROSE
from minesweeper.records.statistics import ProgressPoint
from minesweeper.records.trend import MEASURES, Measure, date_text, trend

DATE_WIDTH = 84
HIGHEST = 3  # times the median, so that one slow game does not flatten the rest


def draw(canvas: Canvas, box: Box, progress: tuple[ProgressPoint, ...], measure: Measure) -> None:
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
