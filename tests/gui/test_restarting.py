"""Leaving one game for the next, and going back."""

import pytest

from minesweeper import Settings, Status
from minesweeper.records import codes
from minesweeper.records.statistics import statistics

BACK = "Back to your other game"
CROWDED = Settings(9, 9, 30)


@pytest.fixture
def player(start_window):
    """Four seconds into a ranked game."""
    player = start_window(CROWDED)
    player.click(40)
    player.now += 4
    return player


def played(player):
    return statistics(player.current.store.history, CROWDED).played


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["1", "f2", "f2 3 f2", "f3", "b 2", "ctrl+v", "y enter"])
def test_a_game_that_was_left_comes_back_ranked_with_its_clock(player, keys):
    player.clipboard = codes.encode(player.current.session.record)
    before = player.current.session.record
    player.keys(*keys.split())
    player.flag(0)
    player.now += 60
    player.click(BACK)
    assert player.current.session.record == before and not before.unranked
    player.now += 2
    player.dig_the_rest()
    figures = statistics(player.current.store.history, CROWDED)
    assert (figures.played, figures.best[0].result.seconds) == (1, 6)
    assert BACK not in player.words


@pytest.mark.parametrize("then", ["dig", "quit"])
def test_it_is_abandoned_once_by_the_next_dig_or_by_quitting(player, start_window, then):
    player.keys("1", "ctrl+z", "2")
    assert played(player) == 0
    if then == "dig":
        player.click(0)
        player.keys("ctrl+z")
        assert played(player) == 1 and player.game.settings.preset == "intermediate"
    player.current.close()
    later = start_window()
    assert played(later) == 1 and later.game.settings != CROWDED


def test_the_abandoned_game_counts_before_a_win_in_one_dig(player):
    player.screen.choose_board(Settings(4, 4, 15))
    player.click(0)
    assert [it.result.won for it in player.current.store.history.games()] == [True, False]


def test_no_other_window_takes_it_but_it_outlives_a_crash(player, start_window):
    before = player.current.session.record
    player.keys("1")
    assert start_window().game.status is Status.READY
    player.current.store.left.pop().saved.close()  # as the system does when a program dies
    later = start_window()
    assert later.current.session.record == before and played(later) == 0


def test_it_cannot_be_had_back_once_its_mines_are_shared(player):
    player.keys("f3", "ctrl+c")
    assert BACK not in player.words and played(player) == 1


def test_it_waits_over_a_quit_from_the_daily_board(player, start_window):
    before = player.current.session.record
    player.keys("y", "enter")
    player.click(min(player.game.mines))
    player.current.close()
    assert start_window().current.session.record == before


def test_a_daily_board_that_was_left_goes_on_rather_than_starting_again(player):
    player.keys("y", "enter")
    player.now += 9
    attempt = player.current.session.record
    player.keys("ctrl+z", "y", "enter")
    assert player.current.session.record == attempt
    assert player.current.store.history.count() == 0


@pytest.mark.parametrize("is_under_way", [False, True])
def test_no_guessing_holds_when_the_dialog_is_closed(start_window, is_under_way):
    player = start_window()
    if is_under_way:
        player.click(0)
    player.click("Choose a board", "No guessing", "Hard", "Close")
    assert player.game.settings.level == (None if is_under_way else "hard")
    player.keys("f2")
    assert player.game.settings.level == start_window().game.settings.level == "hard"
    player.click("Choose a board", "No guessing", "Close")
    player.keys("1")
    assert player.game.settings.board_type == "Beginner"


def test_space_restarts_at_once_after_a_click_has_lost(player):
    player.click(min(player.game.mines))
    player.keys("space")
    assert player.game.status is Status.READY and played(player) == 1


@pytest.mark.parametrize("by_key", [False, True])
def test_the_fatal_input_restarts_unless_it_is_merely_doubled(player, by_key):
    mine = min(player.game.mines)
    player.move(mine)
    for wait, status in (0, Status.LOST), (0.2, Status.LOST), (0.2, Status.READY):
        player.now += wait
        player.keys("space") if by_key else player.click(mine)
        assert player.game.status is status


def test_a_click_elsewhere_keeps_the_verdict(player):
    player.click(min(player.game.mines))
    player.now += 5
    player.click(max(player.game.mines), 40)
    assert player.game.status is Status.LOST
