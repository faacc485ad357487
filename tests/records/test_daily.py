from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pytest

from minesweeper.play import daily
from minesweeper.play.game import Action
from minesweeper.play.session import Session
from minesweeper.records import streak
from minesweeper.records.history import History
from tests.records.games import CORNERS, recorded, store_all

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
    store_all(history, [session.record])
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


def begun(store, hour):
    session = Session.of_day(MONDAY, name="Ada", logic=store.logic)
    session.started = datetime.combine(MONDAY, time(hour)).astimezone()
    store.save(session.record)
    return session


def won(store, session):
    for cell in set(range(session.game.settings.cells)) - session.game.mines:
        session.play(Action.DIG, cell)
    return store.finish(session.record, session.game).daily


def test_the_first_attempt_begun_counts_though_another_is_left_sooner(new_store):
    window, console = new_store(), new_store()
    first = begun(window, 9)
    console.abandon(begun(console, 10).game)
    assert won(window, first).streak == 1


@pytest.mark.parametrize("hours", [(9, 10), (10, 9)])
def test_hints_in_one_window_are_help_in_the_other(new_store, hours):
    one, other = new_store(), new_store()
    helped, unaided = begun(one, hours[0]), begun(other, hours[1])
    helped.next_hint()
    one.save(helped.record)
    standing = won(other, unaided)
    assert standing.streak == 0 and standing.line.endswith("with help")


def test_seeing_the_mines_in_a_later_attempt_is_help(new_store):
    one, other = new_store(), new_store()
    first, second = begun(one, 9), begun(other, 10)
    second.play(Action.DIG, min(second.game.mines))
    assert other.finish(second.record, second.game).daily.first.is_under_way
    assert won(one, first).line.endswith("with help")


def test_a_saved_attempt_is_found_behind_a_later_game(new_store):
    one, other = new_store(), new_store()
    moves = begun(one, 9).record.moves
    other.save(recorded(CORNERS, "dig 1"))
    one.close()
    other.close()
    assert one.left_daily(TUESDAY) is None
    assert one.left_daily(MONDAY).record.moves == moves


def test_an_earlier_board_has_no_standing_and_mends_no_streak(tmp_path):
    history = History(tmp_path)
    attempt(history, MONDAY, wins=False)
    assert attempt(history, MONDAY, on=TUESDAY) is None
    log = streak.DailyLog(history)
    assert log.late_attempt(MONDAY).result.won and log.streak(MONDAY) == 0
    assert log.first_attempt(TUESDAY) is None and log.late_attempt(MONDAY - timedelta(7)) is None


def test_playing_a_board_late_is_help_in_an_attempt_left_from_its_day(new_store):
    one, other = new_store(), new_store()
    first = begun(one, 9)
    attempt(other.history, MONDAY, on=TUESDAY)
    assert won(one, first).streak == 0
