"""Attempts at the daily board, and the streak that they make."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from minesweeper.play.daily import board_of, day_of
from minesweeper.play.record import Record, Result, Unranked
from minesweeper.records.history import Entry, History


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
