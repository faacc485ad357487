from itertools import count

import pytest

from minesweeper import Settings, Status
from minesweeper.play.game import Action
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session

DIG, FLAG, CHORD = Action


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def session(clock):
    return Session(Settings(3, 3, 2), name="Ada", mines={0, 8}, clock=clock)


def test_the_clock_runs_from_the_first_dig_to_the_end(session, clock):
    session.play(FLAG, 0)
    clock.now += 30
    session.play(DIG, 1)
    clock.now += 4
    session.play(DIG, 8)
    clock.now += 30
    assert session.seconds == session.ending.result.seconds == 4


def test_a_pause_stops_the_clock_and_the_moves(session, clock):
    session.play(DIG, 1)
    clock.now += 5
    session.pause()
    clock.now += 60
    assert session.play(DIG, 2) == []
    session.resume()
    clock.now += 2
    assert session.seconds == 7


def test_the_clock_carries_over_a_quit(session, clock):
    session.play(DIG, 1)
    clock.now += 5
    record = session.record
    clock.now += 60
    resumed = Session.from_record(record, clock=clock)
    assert resumed.paused
    resumed.resume()
    clock.now += 2
    assert (resumed.seconds, resumed.game.position) == (7, session.game.position)


def test_the_time_taken_to_replay_the_moves_is_not_added(session, clock):
    session.play(DIG, 1)
    clock.now += 5
    assert Session.from_record(session.record, clock=count(step=4).__next__).seconds == 5


@pytest.mark.parametrize("step_back", [1, 60])
def test_a_clock_that_steps_back_takes_no_time_off_and_unranks_the_game(session, clock, step_back):
    session.play(DIG, 2)
    clock.now += 5
    session.play(FLAG, 0)
    clock.now -= step_back
    assert (session.seconds, session.unranked) == (5, {Unranked.SEEDED})
    session.play(DIG, 6)
    assert [move.seconds for move in session.moves] == [0, 5, 5]
    assert (session.ending.result.seconds, Unranked.IMPORTED in session.unranked) == (5, True)


def test_a_board_won_in_one_click_has_figures():
    session = Session(Settings(3, 3, 8), name="Ada")
    session.play(DIG, 4)
    result = session.ending.result
    assert (result.won, result.seconds, result.speed, result.efficiency) == (True, 0, None, 1)


def test_clicks_that_change_nothing_count_against_efficiency(session):
    for action, cell in [(DIG, 2), (DIG, 2), (CHORD, 1), (DIG, 6)]:
        session.play(action, cell)
    assert (session.ending.result.bbbv, session.ending.result.efficiency) == (2, 0.5)
    assert not session.ending.result.used_flags


def test_no_figures_before_the_end(session):
    with pytest.raises(ValueError, match="not over"):
        _ = session.ending.result


@pytest.mark.parametrize("ask", [Session.next_step, Session.analysis])
def test_help_makes_a_game_unranked(ask):
    session = Session(Settings(16, 30, 99), name="Ada")
    with pytest.raises(ValueError, match="first dig is always safe"):
        ask(session)
    session.play(DIG, 0)
    assert not session.unranked
    ask(session)
    assert session.record.unranked == {Unranked.ASSISTED}


def test_a_seed_or_the_flag_win_makes_a_game_unranked():
    assert Session(Settings(seed=0), name="Ada").unranked == {Unranked.SEEDED}
    assert Session(Settings(flag_win=True), name="Ada").unranked == {Unranked.FLAG_WIN}


def test_retry_and_again_keep_the_mines_and_are_unranked():
    session = Session(Settings(16, 30, 99), name="Ada")
    session.play(DIG, 0)
    before = session.game.position
    session.play(DIG, min(session.game.mines))
    retry, again = session.retry(), session.again()
    assert (retry.game.position, retry.game.status, retry.paused) == (before, Status.PLAYING, False)
    assert (again.game.mines, again.game.status) == (session.game.mines, Status.READY)
    assert retry.unranked == again.unranked == {Unranked.REPEATED}


def test_the_verdict_on_a_chord_uses_what_was_seen_before_it(session):
    for action, cell in [(DIG, 1), (FLAG, 2), (CHORD, 1)]:
        session.play(action, cell)
    assert "the chance of a mine was 20%" in session.ending.verdict.frames[-1].spoken


def beginner():
    session = Session(Settings(9, 9, 10, seed=54), name="Ada")
    session.play(DIG, 40)
    return session


def test_a_hint_gives_its_answer_last_and_stays_until_its_step_is_done():
    session = beginner()
    nudge, look, answer = (session.next_hint().page for _ in range(3))
    assert (nudge.marks, set(look.marks.values())) == ({}, {"clue", "hidden"})
    assert [cell for cell, mark in answer.marks.items() if mark == "mine"] == [24, 33]
    assert session.next_hint().page == answer
    session.play(FLAG, 24)
    assert (session.page.text, 24 in session.page.marks) == (answer.text, False)
    assert list(session.hinted_moves()) == [(FLAG, 33)]
    session.play(FLAG, 33)
    assert session.page is None


def test_a_player_who_does_without_flags_is_not_told_to_flag():
    session = beginner()
    for _ in range(8):
        session.play(CHORD, 40)
    assert session.next_step().action == "dig"


def test_following_the_hints_wins_a_no_guess_board_without_a_mistake():
    session = Session(Settings(16, 16, 40, no_guess=True, seed=3), name="Ada")
    session.play(DIG, 0)
    while not session.game.over:
        session.next_hint()
        for move in session.hinted_moves():
            assert session.play(*move)
    assert (session.game.status, session.review.summary) == (Status.WON, "No mistakes")
