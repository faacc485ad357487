"""The chart of progress, from the first win to the latest."""

import math
from collections.abc import Callable, Sequence

from gui.paint.box import Box
from gui.paint.canvas import Canvas
from gui.paint.fonts import SMALL
from gui.screens.parts import PROSE
from minesweeper.records.statistics import ProgressPoint

# How to read each measure from a point, and how to write it on the axis.
MEASURES: dict[str, tuple[Callable[[ProgressPoint], float | None], str]] = {
    "Time": (lambda point: point.seconds, "{:g} s"),
    "3BV/s": (lambda point: point.speed, "{:g}"),
    "Efficiency": (lambda point: point.efficiency, "{:.0%}"),
}
MAX_DOTS = 40


def draw(canvas: Canvas, box: Box, progress: Sequence[ProgressPoint], measure: str) -> None:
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
