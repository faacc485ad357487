"""The end of a game, a newcomer's first minutes, and the board alone."""

import re
from datetime import date, timedelta

import pytest

from gui.ui import SMALLEST
from minesweeper import Settings, Status
from minesweeper.engine.wording import date_text
from minesweeper.play.display import GOAL, TIPS
from minesweeper.play.session import Session

ONE_ONE = ".../.../.*./*.*"
DENSE = Settings(9, 9, 30)


def lose(player):
    player.click(0)
    player.click(min(player.game.mines))


def win(player, *times):
    for seconds in times:
        player.keys("f2")
        player.clear_board(seconds)


@pytest.mark.parametrize(
    "layout, fatal, button, lesson",
    [
        (ONE_ONE, 7, "Learn to spot it", "1-1"),
        (ONE_ONE, 9, "Learn to spot it", "1-1"),
        ("../../*.", 4, "Learn to guess well", "Guessing well"),
    ],
)
def test_a_loss_leads_to_its_lesson(start_window, layout, fatal, button, lesson):
    player = start_window(layout)
    player.click(0, fatal)
    assert ("Play without guessing" in player.words) == (lesson == "Guessing well")
    assert "UPDATE_ME" not in player.words and "3BV" not in player.words
    player.click(button)
    assert lesson in player.words and "Board 1 of" in player.words


def test_bad_luck_leads_to_boards_that_need_no_guess(start_window):
    player = start_window(Settings(9, 9, 10, seed=54))
    player.click(40, 0, "Play without guessing")
    assert player.game.status is Status.READY and player.game.settings.no_guess


def test_two_close_wins_are_listed_in_order_and_named_when_asked(start_window):
    player = start_window()
    win(player, 20.52, 20.33)
    assert "Personal best, by 0.19 s" in player.words
    assert re.findall(r"\d You (\S+) s", player.words) == ["20.33", "20.52"]
    player.type("Mary Ann")
    player.keys("enter")
    assert re.findall(r"\d Mary Ann (\S+) s", player.words) == ["20.33", "20.52"]
    assert start_window().current.name == "Mary Ann" and not player.ui.preferences.board_only


def test_a_name_that_was_typed_outlasts_a_new_game(start_window):
    player = start_window(DENSE)
    win(player, 9)
    player.type("Tom")
    player.click("New game")
    assert (player.current.name, player.ui.theme.name) == ("Tom", "dark")


def test_a_name_that_is_refused_is_not_asked_for_again(start_window):
    player = start_window(DENSE)
    win(player, 9)
    player.click("Skip")
    win(player, 8)
    assert "Personal best" in player.words and "Your name" not in player.draw().controls


def test_the_details_stay_open_once_opened(start_window):
    player = start_window(DENSE)
    win(player, 9)
    assert "3BV" not in player.words
    player.click("Details")
    later = start_window(DENSE)
    win(later, 10)
    assert "3BV" in later.words


@pytest.mark.parametrize("is_own", [False, True])
def test_the_score_file_and_c_are_for_someones_own_logic(start_window, logic_file, is_own):
    if is_own:
        logic_file.write_bytes(logic_file.read_bytes() + b"\nOWN = True\n")
    player = start_window()
    lose(player)
    assert ("HIGH SCORES" in player.words) == is_own
    player.keys("c")
    assert (player.ui.top is not player.screen) == is_own
    player.ui.close_all()
    player.click("Help", "Step through game_logic.py")
    assert type(player.ui.top).__name__ == "SteppingScreen"


def test_the_goal_is_stated_and_the_offer_outlasts_a_lost_game(start_window):
    player = start_window()
    lose(player)
    player.keys("f2")
    assert GOAL in player.words and "Teach me" in player.words


def test_a_tip_that_was_followed_never_comes_back(start_window):
    player = start_window(DENSE)
    player.click(0)
    assert TIPS["numbers"] in player.words
    player.flag(min(player.game.mines))
    later = start_window(DENSE).words
    assert "has all its flags" in later and TIPS["numbers"] not in later


def test_a_hint_before_the_first_dig_is_answered_under_the_tabs(start_window):
    player = start_window()
    player.keys("h")
    assert player.words.index("first dig is always safe") < player.words.index("Progress")
    player.click(0)
    assert "always safe" not in player.words


@pytest.mark.parametrize("key", ["h", "o", "ctrl+c"])
def test_help_on_the_daily_board_asks_first(start_window, key):
    player = start_window()
    player.screen.play_daily()
    assert date_text(date.today()) in player.words
    player.keys(key)
    player.click("Keep trying")
    assert "help taken" not in player.words and not player.current.session.paused
    player.keys(key)
    player.click("Go ahead")
    assert "help taken" in player.words
    player.keys(key)
    assert player.ui.top is player.screen


def test_starting_the_daily_board_again_asks_first(start_window):
    player = start_window()
    player.screen.play_daily()
    session = player.current.session
    player.keys("f3")
    player.click("Keep trying")
    assert player.current.session is session


def test_help_on_an_earlier_daily_board_risks_no_streak(start_window):
    player = start_window()
    player.screen.take_over(Session.of_day(date.today() - timedelta(3), name="Ada"))
    player.keys("h")
    assert "help taken" in player.words


def test_a_small_window_shows_the_board_alone_with_hints_and_verdicts(start_window):
    player = start_window(ONE_ONE)
    player.size = SMALLEST
    player.click("No thanks")
    player.now += 1
    player.click(0)
    assert set(player.draw().controls) == {"New game", "Hint", "Menu"}
    player.click("Hint", "Next", "Close")
    player.now += 1
    player.click(7)
    assert "You hit a mine" in player.words
    player.click("Menu", "Retry")
    assert player.game.status is Status.PLAYING


@pytest.mark.slow
@pytest.mark.parametrize("size", [SMALLEST, (956, 686), (1366, 688)])
def test_a_fifth_win_fits(start_window, size):
    player = start_window(DENSE)
    win(player, 9, 8, 7, 6, 5)
    player.size = size
    player.draw()
    assert "Scroll the card" not in player.draw().controls


def test_classic_is_kept_through_two_switches_of_theme(start_window):
    player = start_window()
    player.ui.prefer(theme="classic")
    player.keys("t")
    assert player.ui.theme.name == "dark"
    player.keys("t")
    assert player.ui.theme.name == "classic"
