from datetime import datetime
from itertools import chain
from random import Random

import pytest

from minesweeper.engine.logic import load_logic
from minesweeper.engine.settings import Settings
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session
from minesweeper.records.statistics import MEASURES, ProgressPoint, statistics, trend
from tests.records.games import CORNERS, finish, loss, recorded, store_all, win

BOARD = Settings(3, 3, 2)


def test_no_games_make_empty_statistics(store):
    it = statistics(store.history, BOARD)
    assert (it.played, it.win_rate, it.mean_speed, it.best, it.progress) == (0, None, None, (), ())


def test_the_figures_of_a_run_of_games(store):
    provable_mine = recorded(CORNERS, "dig 2, dig 3, dig 0")
    games = [win(8), win(4), win(20), loss(), provable_mine, loss(), win(2), win(16)]
    outcomes = [finish(store, game) for game in games]
    assert [it.streak for it in outcomes] == [1, 2, 3, 0, 0, 0, 1, 2]
    assert [n for n, it in enumerate(outcomes) if it.personal_best] == [0, 1, 6]
    assert [it.previous_best for it in outcomes] == [None, 8, 4, 4, 4, 4, 4, 2]

    it = statistics(store.history, BOARD)
    assert (it.played, it.won, it.win_rate, it.streak, it.best_streak) == (8, 5, 5 / 8, 2, 3)
    assert [entry.result.seconds for entry in it.best] == [2, 4, 8, 16, 20]
    assert (it.mean_seconds, it.best_speed, it.mean_efficiency) == (10, 1, 1)
    assert it.mean_speed == pytest.approx((2 / 8 + 2 / 4 + 2 / 20 + 2 / 2 + 2 / 16) / 5)
    assert it.losses == {"forced_guess": 2, "mine": 1}
    assert [point.best for point in it.progress] == [8, 4, 4, 2, 2]


def test_an_equal_time_is_no_personal_best(store):
    assert [finish(store, win(5)).personal_best for _ in range(2)] == [True, False]


@pytest.mark.parametrize("reason", Unranked)
def test_an_unranked_game_is_listed_but_counts_for_nothing(store, reason):
    games = [win(9), win(1, unranked=[reason]), loss(unranked=[reason])]
    outcomes = [finish(store, game) for game in games]
    streak = 0 if reason is Unranked.ASSISTED else 1  # help cannot save a streak from a loss
    assert [(it.personal_best, it.streak) for it in outcomes[1:]] == [(False, 1), (False, streak)]
    it = statistics(store.history, BOARD)
    assert (it.played, it.unranked, it.streak, len(it.best), it.losses) == (1, 2, streak, 1, {})
    assert store.history.games()[0].marks == ("no flags", reason)


def test_restarting_does_not_save_a_streak(store):
    finish(store, win())
    store.save(left := recorded(CORNERS, "dig 1"))
    store.abandon(left.played_out())
    assert finish(store, win()).streak == 1
    it = statistics(store.history, BOARD)
    assert (it.played, it.abandoned, it.best_streak, it.losses) == (3, 1, 1, {})


def test_a_board_won_in_one_click_has_no_speed(store):
    finish(store, recorded("*..", "dig 2"))
    it = statistics(store.history, Settings(1, 3, 1))
    assert (it.mean_seconds, it.mean_speed, it.progress[0].speed) == (0, None, None)


def test_a_win_that_faulty_rules_grant_is_no_personal_best(store, logic_file):
    with logic_file.open("a", encoding="utf-8") as file:
        file.write("\ndef check_win_condition(pressed, bombs):\n    return True\n")
    store.logic = load_logic(logic_file)
    session = Session.from_record(recorded(CORNERS, "dig 1"), logic=store.logic)
    outcome = store.finish(session.record, session.game)
    store.logic.close()
    assert not outcome.personal_best
    assert "faulty rules" in store.history.games()[0].marks


def test_a_long_career_is_charted_in_a_hundred_points(store):
    pairs = [(win(seconds), win(unranked=[Unranked.SEEDED])) for seconds in range(300, 0, -1)]
    store_all(store.history, chain(*pairs))
    points = statistics(store.history, BOARD).progress
    assert [point.wins for point in points] == list(range(3, 301, 3))
    assert [point.seconds for point in points] == list(range(299, 0, -3))
    assert [point.best for point in points] == list(range(298, 0, -3))
    assert [point.played for point in points] == [ranked.started for ranked, _ in pairs[2::3]]


def test_the_last_hundred_ranked_games_have_figures_of_their_own(store):
    games = [win(1000), *(win(4) for _ in range(75)), *(loss() for _ in range(25))]
    store_all(store.history, [*games, win(1, unranked=[Unranked.SEEDED])])
    assert statistics(store.history, BOARD).recent == (0.75, 4, 0.5, 1)


def trend_of(times):
    day = datetime(2026, 3, 4)
    points = (ProgressPoint(n, it, None, 1, 0, day) for n, it in enumerate(times, 1))
    return trend(tuple(points), MEASURES["Time"])


@pytest.mark.parametrize("slow", [0, 10, 19])
def test_one_slow_game_does_not_move_the_trend(slow):
    line = trend_of([9000 if n == slow else 60 - n for n in range(20)])
    assert (line.start, line.end) == ((1, 60), (20, 41))
    assert line.sentence == (
        "Getting faster since 4 Mar 2026: a typical win went from 60.0 s to 41.0 s."
    )


def test_a_trend_needs_five_wins_and_follows_the_newest():
    assert trend_of([4, 3, 2, 1]) is None
    assert "slower" in trend_of([*range(900, 100, -16), *range(50, 100)]).sentence


def test_luck_is_seldom_called_a_trend():
    random = Random(0)
    lines = [trend_of([random.lognormvariate(4, 0.3) for _ in range(30)]) for _ in range(400)]
    assert 8 <= sum("Getting" in it.sentence for it in lines) <= 32  # one in twenty
