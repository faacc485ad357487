from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pytest

from minesweeper.play import daily
from minesweeper.play.game import Action
from minesweeper.play.session import Session
from minesweeper.records import streak
from minesweeper.records.history import Entry, History

MONDAY, TUESDAY, WEDNESDAY = (date(2026, 12, 21) + timedelta(n) for n in range(3))


def attempt(history, day, *, wins=True, hint=False, on=None, hour=9):
    now = [0.0]
    session = Session.of_day(day, name="Ada", clock=lambda: now[0])
    session.started = datetime.combine(on or day, time(hour)).astimezone()
    now[0] = 12.5
    if hint:
        session.next_hint()
    mines = session.game.mines
    for cell in set(range(session.game.settings.cells)) - mines if wins else mines:
        session.play(Action.DIG, cell)
    history.add(Entry.of(session.record, session.game), session.record)
    return streak.standing(history, session.record)


@pytest.mark.parametrize("day", [MONDAY + timedelta(n) for n in range(7)])
def test_a_date_has_one_board_which_starts_opened(day):
    one, other, later = (Session.of_day(it, name="Ada") for it in (day, day, day + timedelta(7)))
    assert one.game.mines == other.game.mines != later.game.mines
    assert 0 in one.game.position.numbers and not one.game.over
    assert daily.day_of(one.record) == day


def test_the_same_seed_from_another_first_dig_is_another_board():
    session = Session(daily.board_of(MONDAY), name="Ada")
    session.play(Action.DIG, 0)
    assert daily.day_of(session.record) is None
    record = Session.of_day(MONDAY, name="Ada").record
    assert daily.day_of(replace(record, settings=replace(record.settings, seed=2**62))) is None


def test_wins_on_days_in_a_row_make_a_streak(tmp_path):
    history = History(tmp_path)
    assert attempt(history, MONDAY).streak == 1
    assert attempt(history, TUESDAY).line == (
        "Minesweeper daily 2026-12-22 (Intermediate easy): cleared in 12.5 s, 2 days in a row"
    )
    assert attempt(history, MONDAY + timedelta(7)).streak == 1


@pytest.mark.parametrize(
    "how, said", [({"wins": False}, "% of the digs made"), ({"hint": True}, "with help")]
)
def test_only_an_unaided_first_attempt_keeps_the_streak(tmp_path, how, said):
    history = History(tmp_path)
    attempt(history, MONDAY)
    first = attempt(history, TUESDAY, **how)
    assert first.streak == 0 and said in first.line
    assert attempt(history, TUESDAY, hour=10) == first
    assert attempt(history, WEDNESDAY).streak == 1


def test_a_missed_day_cannot_be_made_up(tmp_path):
    history = History(tmp_path)
    assert attempt(history, MONDAY, on=TUESDAY) is None
    assert attempt(history, TUESDAY).streak == 1
