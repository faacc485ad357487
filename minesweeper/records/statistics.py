"""What the ranked games on one type of board add up to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from minesweeper.records.entry import Ending, Entry

BEST_TIMES = 10
MAX_POINTS = 100


class Win(NamedTuple):
    seconds: float
    bbbv: int
    clicks: int


class Point(NamedTuple):
    """A point on the chart of progress: the means of a run of wins."""

    wins: int  # how many wins there had been by the end of the run
    seconds: float
    speed: float | None
    efficiency: float
    best: float  # the best time so far


@dataclass(frozen=True)
class Statistics:
    """An abandoned game counts as played and ends a streak: else a restart would dodge any loss."""

    board_type: str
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
    progress: tuple[Point, ...]

    @property
    def win_rate(self) -> float | None:
        return self.won / self.played if self.played else None


def summarise(
    board_type: str,
    endings: Sequence[tuple[str, str | None]],
    wins: Sequence[Win],
    best: Iterable[Entry],
    unranked: int,
) -> Statistics:
    """`endings`, each with its verdict, and `wins` are in the order played."""
    runs = [(kind, len(list(run))) for kind, run in groupby(ending for ending, _ in endings)]
    speeds, efficiencies = _speeds(wins), _efficiencies(wins)
    return Statistics(
        board_type=board_type,
        played=len(endings),
        won=len(wins),
        abandoned=sum(length for kind, length in runs if kind == Ending.ABANDONED),
        unranked=unranked,
        streak=runs[-1][1] if runs and runs[-1][0] == Ending.WON else 0,
        best_streak=max((length for kind, length in runs if kind == Ending.WON), default=0),
        best=tuple(best),
        mean_seconds=_mean([win.seconds for win in wins]) if wins else None,
        mean_speed=_mean(speeds) if speeds else None,
        best_speed=max(speeds, default=None),
        mean_efficiency=_mean(efficiencies) if wins else None,
        best_efficiency=max(efficiencies, default=None),
        losses=dict(Counter(verdict for _, verdict in endings if verdict).most_common()),
        progress=tuple(_progress(wins)) if wins else (),
    )


def _progress(wins: Sequence[Win]) -> Iterator[Point]:
    points = min(len(wins), MAX_POINTS)
    best = wins[0].seconds
    for start, end in pairwise(len(wins) * point // points for point in range(points + 1)):
        run = wins[start:end]
        times, speeds = [win.seconds for win in run], _speeds(run)
        best = min(best, *times)
        speed = _mean(speeds) if speeds else None
        yield Point(end, _mean(times), speed, _mean(_efficiencies(run)), best)


def _speeds(wins: Iterable[Win]) -> list[float]:
    """A board that is won in one click takes no time, and so has no speed."""
    return [bbbv / seconds for seconds, bbbv, _ in wins if seconds]


def _efficiencies(wins: Iterable[Win]) -> list[float]:
    return [bbbv / clicks for _, bbbv, clicks in wins]


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)
