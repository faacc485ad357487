from datetime import date, datetime, timedelta

from minesweeper import Status
from minesweeper.engine.wording import date_text
from minesweeper.play.session import Session


def test_the_daily_page_deals_todays_board_and_the_first_result_is_copied(start_window):
    player = start_window()
    player.click("Daily", "Play today's board")
    session = player.current.session
    assert player.game.mines == Session.of_day(date.today(), name="Ada").game.mines
    assert "Daily board" in player.words and date_text(date.today()) in player.words
    assert "Unranked" not in player.words
    player.click("Daily", "Carry on")
    assert player.current.session is session
    for seconds in (7, 30):
        player.now += seconds
        player.click(min(player.game.mines))
        for place in ("Play", "Daily"):
            player.clipboard = ""
            player.click(place, "Copy result")
            assert "Streak: 0" in player.words
            assert player.clipboard.startswith(f"Minesweeper daily {date.today()}")
            assert player.clipboard.endswith("% of the digs made in 7.0 s")
        player.click("Play it again")
    player.keys("f2")
    player.click(0, "Daily")
    assert "Only your first attempt counts" in player.words


def test_yesterdays_streak_stands_until_today_is_played(start_window):
    player = start_window()
    session = Session.of_day(date.today() - timedelta(1), name="Ada", clock=player.ui.clock)
    session.started = datetime.now().astimezone() - timedelta(1)
    player.screen.take_over(session)
    player.dig_the_rest()
    player.click("Daily")
    assert "Streak: 1 day " in player.words and "Copy result" not in player.words
    player.click("Play today's board")
    player.dig_the_rest()
    player.click("Daily", "Copy result")
    assert "Streak: 2 days" in player.words and player.clipboard.endswith("2 days in a row")


def test_a_ranked_game_waits_while_the_daily_board_is_played(start_window):
    player = start_window()
    player.click(0)
    player.now += 4
    board = player.board
    player.click("Daily")
    assert "kept for afterwards" in player.words
    player.click("Play today's board")
    player.now += 60
    player.click(min(player.game.mines), "Back to your other game")
    session = player.current.session
    assert (player.board, session.seconds, session.unranked) == (board, 4, set())
    assert player.game.status is Status.PLAYING and player.current.store.history.count() == 1


def test_yesterdays_unfinished_board_is_kept_as_the_page_says(start_window):
    player = start_window()
    session = Session.of_day(date.today() - timedelta(1), name="Ada", clock=player.ui.clock)
    player.screen.take_over(session)
    player.click("Daily")
    assert "kept for afterwards" in player.words
    player.click("Play today's board")
    player.click(min(player.game.mines), "Back to your other game")
    assert player.game.mines == session.game.mines and player.game.status is Status.PLAYING


def test_a_page_left_open_past_midnight_shows_the_new_day_before_dealing_it(
    start_window, monkeypatch
):
    class Yesterday(date):
        @classmethod
        def today(cls):
            return date.today() - timedelta(1)

    player = start_window()
    with monkeypatch.context() as patches:
        patches.setattr("gui.screens.daily.date", Yesterday)
        player.click("Daily")
    player.click("Play today's board")
    assert (
        player.game.status is Status.READY and f"Today, {date_text(date.today())}" in player.words
    )
    player.click("Play today's board")
    assert player.current.is_daily_under_way


def test_an_earlier_board_is_played_outside_the_streak_while_todays_waits(start_window):
    player = start_window()
    player.click("Daily", "Play today's board")
    todays, day = player.game.mines, date.today() - timedelta(8)
    player.click("Daily", "Earlier week", date_text(day))
    assert "does not count for the streak" in player.words
    player.click("Play this board")
    assert player.game.mines == Session.of_day(day, name="Ada").game.mines
    assert not player.current.is_daily_under_way
    player.now += 9
    player.dig_the_rest()
    assert player.game.status is Status.WON and player.current.summary.daily is None
    player.keys("y", *["left"] * 8)
    assert "Cleared in 9.0 s" in player.words and "Streak: 0 days" in player.words
    player.keys(*["right"] * 9)
    player.click("Carry on")
    assert player.game.mines == todays
    player.dig_the_rest()
    assert player.current.summary.daily.streak == 1
