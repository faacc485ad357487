"""What the ranked games on one type of board add up to.

SQLite does the adding: fetching 50,000 rows into Python would take too long.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from math import inf
from sqlite3 import Connection
from typing import NamedTuple

from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.records.database import in_memory, transaction
from minesweeper.records.history import (
    ENDS_STREAK,
    IS_RANKED,
    OF_TYPE,
    RANKED,
    Entry,
    History,
    Outcome,
    fastest,
    insert_entry,
    read_entries,
)

BEST_TIMES = 10
MAX_POINTS = 100
RECENT_GAMES = 100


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

    played: datetime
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
    this = {"key": board.key}
    (games,) = database.execute(
        "SELECT count(*) FROM games WHERE board_type = :key", this
    ).fetchone()
    in_order = f"""SELECT group_concat(ending, '') FROM (
        SELECT CASE unranked WHEN '' THEN ending ELSE '/' END AS ending
        FROM {OF_TYPE} AND (unranked = '' OR {ENDS_STREAK}) ORDER BY id)"""
    endings = database.execute(in_order, this).fetchone()[0] or ""
    won, lost, abandoned = (endings.count(ending) for ending in Outcome)
    between_misses = endings.replace(Outcome.ABANDONED, "/").replace(Outcome.LOST, "/").split("/")
    streaks = [len(wins) // len(Outcome.WON) for wins in between_misses]
    by_verdict = f"""SELECT verdict, count(*) FROM games WHERE {IS_RANKED} AND ending = 'lost'
        AND verdict NOTNULL GROUP BY verdict ORDER BY count(*) DESC"""
    runs = list(_runs(database, board.key, won))
    return Statistics(
        played=won + lost + abandoned,
        won=won,
        abandoned=abandoned,
        unranked=games - won - lost - abandoned,
        streak=streaks[-1],
        best_streak=max(streaks),
        best=tuple(fastest(database, board, BEST_TIMES)),
        mean_seconds=_mean(sum(it.seconds for it in runs), won),
        mean_speed=_mean(sum(it.speed for it in runs), sum(it.with_speed for it in runs)),
        best_speed=max((it.best_speed for it in runs if it.with_speed), default=None),
        mean_efficiency=_mean(sum(it.efficiency for it in runs), won),
        best_efficiency=max((it.best_efficiency for it in runs), default=None),
        losses=dict(database.execute(by_verdict, this)),
        progress=tuple(_progress(runs)),
        recent=_recent(database, board.key),
    )


def _recent(database: Connection, key: str) -> RecentGames:
    newest = f"WHERE id IN (SELECT id FROM {RANKED} ORDER BY id DESC LIMIT {RECENT_GAMES})"
    games = read_entries(database, newest, key=key)
    wins = [it.result for it in games if it.result.won]
    speeds = [it.speed for it in wins if it.speed is not None]
    return RecentGames(
        win_rate=_mean(len(wins), len(games)),
        mean_seconds=_mean(sum(it.seconds for it in wins), len(wins)),
        mean_speed=_mean(sum(speeds), len(speeds)),
        mean_efficiency=_mean(sum(it.efficiency for it in wins), len(wins)),
    )


def _runs(database: Connection, key: str, won: int) -> Iterator[_Run]:
    query = f"""SELECT max(id), count(*), total(seconds), min(seconds),
            count(speed), total(speed), max(speed), total(efficiency), max(efficiency)
        FROM (SELECT id, seconds, bbbv / seconds AS speed, 1.0 * bbbv / clicks AS efficiency
            FROM {RANKED} AND ending = 'won' AND id > :last ORDER BY id LIMIT :length)"""
    last = 0
    ends = sorted({won * point // MAX_POINTS for point in range(MAX_POINTS + 1)})
    for start, end in pairwise(ends):
        values = {"key": key, "last": last, "length": end - start}
        last, *totals = database.execute(query, values).fetchone()
        (played,) = database.execute("SELECT played FROM games WHERE id = ?", (last,)).fetchone()
        yield _Run(datetime.fromisoformat(played), *totals)


def _progress(runs: list[_Run]) -> Iterator[ProgressPoint]:
    wins, best = 0, inf
    for run in runs:
        wins, best = wins + run.wins, min(best, run.best_seconds)
        speed = _mean(run.speed, run.with_speed)
        seconds, efficiency = run.seconds / run.wins, run.efficiency / run.wins
        yield ProgressPoint(wins, seconds, speed, efficiency, best, run.played)


def _mean(total: float, number: int) -> float | None:
    return total / number if number else None
