"""Which way a player's wins are going, as a line and a sentence."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from math import sqrt
from statistics import median
from typing import NamedTuple

from minesweeper.engine.wording import date_text
from minesweeper.records.statistics import ProgressPoint

FEWEST_POINTS = 5
NEWEST_POINTS = 50  # everyone improves at first, which says little about now
CLEAR = 1.96  # standard deviations: luck alone goes further one time in twenty


class Measure(NamedTuple):
    field: str  # of a ProgressPoint
    on_axis: str
    in_words: str
    rising: str
    falling: str

    def values(self, progress: Iterable[ProgressPoint]) -> dict[ProgressPoint, float]:
        return {it: value for it in progress if (value := getattr(it, self.field)) is not None}


MEASURES = {
    "Time": Measure("seconds", "{:g} s", "{:.1f} s", "slower", "faster"),
    "3BV/s": Measure("speed", "{:g}", "{:.2f} 3BV/s", "faster", "slower"),
    "Efficiency": Measure("efficiency", "{:.0%}", "{:.0%}", "more efficient", "less efficient"),
}


class Trend(NamedTuple):
    start: tuple[int, float]  # a number of wins, and the line's value there
    end: tuple[int, float]
    sentence: str


@lru_cache(maxsize=len(MEASURES))
def trend(progress: tuple[ProgressPoint, ...], measure: Measure) -> Trend | None:
    """The Theil-Sen line, which a few odd games cannot tilt, judged by the Mann-Kendall test."""
    newest = measure.values(progress[-NEWEST_POINTS:])
    points, n = [(it.wins, value) for it, value in newest.items()], len(newest)
    if n < FEWEST_POINTS:
        return None
    slopes = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in combinations(points, 2)]
    slope = median(slopes)
    offset = median(y - slope * x for x, y in points)
    start, end = ((x, max(offset + slope * x, 0)) for x, _ in (points[0], points[-1]))
    lead = sum((it > 0) - (it < 0) for it in slopes)
    is_clear = abs(lead) > CLEAR * sqrt(n * (n - 1) * (2 * n + 5) / 18)
    before, now = (measure.in_words.format(value) for _, value in (start, end))
    since = date_text(next(iter(newest)).played)
    if is_clear and before != now:
        way = measure.rising if slope > 0 else measure.falling
        sentence = f"Getting {way} since {since}: a typical win went from {before} to {now}."
    else:
        typical = measure.in_words.format(median(newest.values()))
        sentence = f"No clear change since {since}: a typical win is {typical}."
    return Trend(start, end, sentence)
