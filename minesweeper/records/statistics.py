"""What the ranked games on one type of board add up to, and which way they are going.

SQLite does the adding: fetching 50,000 rows into Python would take too long.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import combinations, pairwise
from math import inf, sqrt
from sqlite3 import Connection
from statistics import median
from typing import NamedTuple

from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.engine.wording import date_text
from minesweeper.records.database import in_memory, transaction
from minesweeper.records.history import (
    IN_ORDER,
    IS_RANKED,
    Entry,
    History,
    endings,
    fastest,
    insert_entry,
    streaks,
)

BEST_TIMES = 10
MAX_POINTS = 100
RECENT_GAMES = 100
FEWEST_POINTS = 5
NEWEST_POINTS = 50  # everyone improves at first, which says little about now
CLEAR = 1.96  # standard deviations: luck alone goes further one time in twenty


class ProgressPoint(NamedTuple):
    """A point on the chart of progress: the means of a run of wins."""

    wins: int  # how many wins there had been by the end of the run
    seconds: float
    speed: float | None
    efficiency: float
    best: float  # the best time so far
    played: datetime  # the run's last win


class RecentGames(NamedTuple):
    """The figures of `Statistics` that have these names, for the newest games alone."""

    win_rate: float | None
    mean_seconds: float | None
    mean_speed: float | None
    mean_efficiency: float | None


@dataclass(frozen=True)
class Statistics:
    """An abandoned game counts as played and ends a streak: else a restart would dodge any loss."""

    played: int
    won: int
    abandoned: int
    unranked: int  # games that are listed, but are in no other figure here
    streak: int
    best_streak: int
    best: tuple[Entry, ...]
    mean_seconds: float | None
    mean_speed: float | None
    best_speed: float | None
    mean_efficiency: float | None
    best_efficiency: float | None
    losses: dict[str, int]  # by verdict, the commonest first
    progress: tuple[ProgressPoint, ...]
    recent: RecentGames

    @property
    def win_rate(self) -> float | None:
        return self.won / self.played if self.played else None


class _Run(NamedTuple):
    """Totals over consecutive wins. A board that is won in one click has no speed."""

    last_id: int
    wins: int
    seconds: float
    best_seconds: float
    with_speed: int
    speed: float
    best_speed: float
    efficiency: float
    best_efficiency: float


def best_times(history: History, limit: int) -> dict[Settings, list[Entry]]:
    """The presets, won or not, and then each other type with a ranked win, the latest first."""
    boards = dict.fromkeys([*PRESETS.values(), *history.board_types()])
    with transaction(history.path) as database:
        found = {board: fastest(database, board, limit) for board in boards}
    return {board: wins for board, wins in found.items() if wins or board in PRESETS.values()}


def statistics(history: History, board: Settings) -> Statistics:
    with transaction(history.path) as database:
        return _statistics(database, board)


def statistics_of(entries: Sequence[Entry]) -> dict[Settings, Statistics]:
    """For each type of board among games that are in no history. The latest come first in both."""
    with in_memory() as database:
        for number, entry in enumerate(reversed(entries)):
            insert_entry(database, entry, number)
        boards = dict.fromkeys(entry.board for entry in entries)
        return {board: _statistics(database, board) for board in boards}


def _statistics(database: Connection, board: Settings) -> Statistics:
    letters = endings(database, board)
    ranked, in_a_row = letters.replace("u", "").replace("h", ""), streaks(letters)
    won, recent = ranked.count("w"), ranked[-RECENT_GAMES:]
    runs: list[_Run] = []
    ends = sorted({won * point // MAX_POINTS for point in range(MAX_POINTS + 1)})
    for start, end in pairwise(ends):
        runs.append(_run(database, board, end - start, after=runs[-1].last_id if runs else 0))
    newest = _run(database, board, recent.count("w"), order="DESC")
    by_verdict = f"""SELECT verdict, count(*) FROM games WHERE {IS_RANKED} AND ending = 'lost'
        AND verdict NOTNULL GROUP BY verdict ORDER BY count(*) DESC"""
    seconds, speed, efficiency = _means(*runs)
    return Statistics(
        played=len(ranked),
        won=won,
        abandoned=ranked.count("a"),
        unranked=len(letters) - len(ranked),
        streak=in_a_row[-1],
        best_streak=max(in_a_row),
        best=tuple(fastest(database, board, BEST_TIMES)),
        mean_seconds=seconds,
        mean_speed=speed,
        best_speed=max((run.best_speed for run in runs if run.with_speed), default=None),
        mean_efficiency=efficiency,
        best_efficiency=max((run.best_efficiency for run in runs), default=None),
        losses=dict(database.execute(by_verdict, {"key": board.key})),
        progress=tuple(_progress(database, runs)),
        recent=RecentGames(_mean(newest.wins, len(recent)), *_means(newest)),
    )


def _run(
    database: Connection, board: Settings, wins: int, after: int = 0, order: str = "ASC"
) -> _Run:
    query = f"""SELECT max(id), count(*), total(seconds), min(seconds),
            count(speed), total(speed), max(speed), total(efficiency), max(efficiency)
        FROM (SELECT id, seconds, bbbv / seconds AS speed, 1.0 * bbbv / clicks AS efficiency
            FROM {IN_ORDER} WHERE {IS_RANKED} AND ending = 'won' AND id > :after
            ORDER BY id {order} LIMIT :wins)"""
    values = {"key": board.key, "after": after, "wins": wins}
    return _Run(*database.execute(query, values).fetchone())


def _progress(database: Connection, runs: list[_Run]) -> Iterator[ProgressPoint]:
    wins, best = 0, inf
    for run in runs:
        wins, best = wins + run.wins, min(best, run.best_seconds)
        query = "SELECT played FROM games WHERE id = ?"
        played = datetime.fromisoformat(*database.execute(query, (run.last_id,)).fetchone())
        seconds, efficiency = run.seconds / run.wins, run.efficiency / run.wins
        speed = _mean(run.speed, run.with_speed)
        yield ProgressPoint(wins, seconds, speed, efficiency, best, played)


def _means(*runs: _Run) -> tuple[float | None, float | None, float | None]:
    wins = sum(run.wins for run in runs)
    return (
        _mean(sum(run.seconds for run in runs), wins),
        _mean(sum(run.speed for run in runs), sum(run.with_speed for run in runs)),
        _mean(sum(run.efficiency for run in runs), wins),
    )


def _mean(total: float, number: int) -> float | None:
    return total / number if number else None


class Measure(NamedTuple):
    field: str  # of a ProgressPoint
    on_axis: str
    in_words: str
    rising: str
    falling: str

    def values(self, progress: Iterable[ProgressPoint]) -> dict[ProgressPoint, float]:
        values = {point: getattr(point, self.field) for point in progress}
        return {point: value for point, value in values.items() if value is not None}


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
    points, n = [(point.wins, value) for point, value in newest.items()], len(newest)
    if n < FEWEST_POINTS:
        return None
    slopes = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in combinations(points, 2)]
    slope = median(slopes)
    offset = median(y - slope * x for x, y in points)
    start, end = ((x, max(offset + slope * x, 0)) for x, _ in (points[0], points[-1]))
    lead = sum((rise > 0) - (rise < 0) for rise in slopes)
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
