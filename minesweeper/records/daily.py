"""The board of a date. Its seed tells the date, so the history is all that a streak needs."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from minesweeper.engine.settings import PRESETS, Level, Settings
from minesweeper.game import Action
from minesweeper.records.history import Entry, History
from minesweeper.records.record import Record, Result, Unranked

# A change to either deals other boards, and ends every streak.
FIRST_SEED = 7_000_000_000
WEEK: tuple[tuple[str, Level], ...] = (
    ("beginner", "easy"),
    ("intermediate", "easy"),
    ("intermediate", "medium"),
    ("intermediate", "hard"),
    ("expert", "hard"),
    ("intermediate", "evil"),
    ("expert", "evil"),
)


def board_of(day: date) -> Settings:
    preset, level = WEEK[day.weekday()]
    return replace(PRESETS[preset], level=level, seed=FIRST_SEED + day.toordinal())


def first_dig(board: Settings) -> int:
    return board.rows // 2 * board.cols + board.cols // 2


def day_of(record: Record) -> date | None:
    """The date whose daily board this game is on, if it is on one."""
    ordinal = (record.settings.seed or 0) - FIRST_SEED
    if not (record.moves and 1 <= ordinal <= date.max.toordinal()):
        return None
    day, opening = date.fromordinal(ordinal), (Action.DIG, first_dig(record.settings))
    return day if record.settings == board_of(day) and record.moves[0][:2] == opening else None


class DailyAttempt(NamedTuple):
    day: date
    result: Result
    unranked: frozenset[Unranked]

    @property
    def is_unaided(self) -> bool:
        return self.unranked <= {Unranked.SEEDED}

    @property
    def extends_streak(self) -> bool:
        return self.result.won and self.is_unaided

    @property
    def outcome(self) -> str:
        result = self.result
        share = 100 * result.bbbv_done // max(result.bbbv, 1)
        how = "cleared" if result.won else f"{share}% of the digs made"
        aid = "" if self.is_unaided else ", with help"
        return f"{how} in {result.seconds:.1f} s{aid}"

    @property
    def line(self) -> str:
        """To paste. It names no cell, and not the 3BV."""
        return f"Minesweeper daily {self.day} ({board_of(self.day).board_type}): {self.outcome}"


class DailyStanding(NamedTuple):
    first: DailyAttempt
    streak: int  # days in a row, up to this one

    @property
    def line(self) -> str:
        return self.first.line + (f", {self.streak} days in a row" if self.streak > 1 else "")


class DailyLog:
    """The attempts in a history. It may raise `HistoryError`."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._begun: dict[date, list[Entry]] = defaultdict(list)
        for entry in history.seeded():
            if entry.board.level and Unranked.IMPORTED not in entry.unranked:
                self._begun[entry.played.date()].append(entry)

    def first_attempt(self, day: date) -> DailyAttempt | None:
        attempts = (it for it in self._begun[day] if day_of(self._history.record(it.id)) == day)
        return next((DailyAttempt(day, it.result, it.unranked) for it in attempts), None)

    def streak(self, day: date) -> int:
        days = 0
        while (attempt := self.first_attempt(day - timedelta(days))) and attempt.extends_streak:
            days += 1
        return days


def standing(history: History, record: Record) -> DailyStanding | None:
    """For a game on a daily board, what counts for its date. May raise `HistoryError`."""
    if not (day := day_of(record)):
        return None
    log = DailyLog(history)
    return DailyStanding(first, log.streak(day)) if (first := log.first_attempt(day)) else None
