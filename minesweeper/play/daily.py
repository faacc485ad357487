"""The board of a date. Its seed tells the date."""

from dataclasses import replace
from datetime import date

from minesweeper.engine.settings import PRESETS, Level, Settings
from minesweeper.play.game import Action
from minesweeper.play.record import Record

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


def day_of_seed(seed: int | None) -> date | None:
    ordinal = (seed or 0) - FIRST_SEED
    return date.fromordinal(ordinal) if 1 <= ordinal <= date.max.toordinal() else None


def day_of(record: Record) -> date | None:
    """The date whose daily board this game is on, if it is on one."""
    if not (record.moves and (day := day_of_seed(record.settings.seed))):
        return None
    opening = Action.DIG, first_dig(record.settings)
    return day if record.settings == board_of(day) and record.moves[0][:2] == opening else None


def streak_day(record: Record) -> date | None:
    """The date that this game can count for: only one begun on its board's own day has any."""
    day = day_of(record)
    return day if day == record.started.date() else None
