"""Attempts at the daily board, and the streak that they make."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from itertools import chain
from typing import NamedTuple

from minesweeper.play.daily import board_of, day_of, streak_day
from minesweeper.play.record import Record, Result, Unranked
from minesweeper.records import unfinished
from minesweeper.records.history import Entry, History, Outcome


class DailyAttempt(NamedTuple):
    day: date
    result: Result
    unranked: frozenset[Unranked]
    is_under_way: bool = False  # and so `result` has only the time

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
        if self.is_under_way:
            return f"still under way{aid}"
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
        is_in_a_row = self.streak > 1 and self.first.extends_streak
        return self.first.line + (f", {self.streak} days in a row" if is_in_a_row else "")


class DailyLog:
    """The attempts in a history, ended or not. It may raise `HistoryError`."""

    def __init__(self, history: History) -> None:
        self._begun: dict[date, list[Entry]] = defaultdict(list)
        for entry in history.seeded():
            if entry.board.level and Unranked.IMPORTED not in entry.unranked:
                self._begun[entry.played.date()].append(entry)
        self._under_way = list(unfinished.records(history.path))
        self._day_of = cache(lambda id: day_of(history.record(id, most_moves=1)))

    def ended(self, day: date) -> list[Entry]:
        """On that day's board, and begun on that day."""
        return [entry for entry in self._begun.get(day, ()) if self._day_of(entry.id) == day]

    def ended_late(self, day: date) -> list[Entry]:
        """On that day's board, but begun on a later day."""
        key = board_of(day).key
        later = chain(*(entries for begun, entries in self._begun.items() if begun > day))
        alike = (entry for entry in later if entry.board.key == key)
        return [entry for entry in alike if self._day_of(entry.id) == day]

    def under_way(self, day: date) -> list[Record]:
        return [record for record in self._under_way if streak_day(record) == day]

    def late_attempt(self, day: date) -> DailyAttempt | None:
        """The first win after the day, or else the latest try. It is never part of a streak."""
        tries = [DailyAttempt(day, game.result, game.unranked) for game in self.ended_late(day)]
        return next((each for each in tries if each.result.won), tries[-1] if tries else None)

    def first_attempt(self, day: date) -> DailyAttempt | None:
        """The first that was begun, whichever ended first."""
        attempts = {
            entry.played: DailyAttempt(day, entry.result, entry.unranked)
            for entry in self.ended(day)
        }
        for record in self.under_way(day):
            so_far = Result(False, record.seconds, 0, 0, 0, used_flags=False)
            attempt = DailyAttempt(day, so_far, record.unranked, is_under_way=True)
            attempts.setdefault(record.started, attempt)
        return attempts[min(attempts)] if attempts else None

    def streak(self, day: date) -> int:
        def extended(day: date) -> bool | None:
            attempt = self.first_attempt(day)
            return attempt.extends_streak if attempt and not attempt.is_under_way else None

        return streak_on(day, extended)


def streak_on(day: date, extended: Callable[[date], bool | None]) -> int:
    """`extended` is None for a day with no ended attempt. Until then, yesterday's streak stands."""
    last, days = day - timedelta(extended(day) is None), 0
    while extended(last - timedelta(days)):
        days += 1
    return days


def standing(history: History, record: Record) -> DailyStanding | None:
    """For a game begun on its board's day, what counts for its date. May raise `HistoryError`."""
    if not (day := streak_day(record)):
        return None
    log = DailyLog(history)
    return DailyStanding(first, log.streak(day)) if (first := log.first_attempt(day)) else None


def had_help_elsewhere(history: History, record: Record) -> bool:
    """Whether another attempt at this daily board took help, or overtook this one to the end."""
    if not (day := streak_day(record)):
        return False
    log = DailyLog(history)
    ended = log.ended(day) + log.ended_late(day)
    others: list[Entry | Record] = [*ended, *log.under_way(day)]
    return any(Unranked.ASSISTED in game.unranked for game in others) or any(
        entry.played > record.started and entry.outcome is not Outcome.ABANDONED for entry in ended
    )
