from datetime import date

from minesweeper.session import Session


def test_the_daily_button_deals_todays_board_and_the_first_result_is_copied(start_window):
    player = start_window()
    player.click("Daily")
    session = player.current.session
    assert player.game.mines == Session.of_day(date.today(), name="Ada").game.mines
    player.click("Daily")
    assert player.current.session is session
    for seconds in (7, 30):
        player.now += seconds
        player.click(min(player.game.mines))
        assert "Streak: 0" in player.words
        player.click("Copy result")
        assert player.clipboard.startswith(f"Minesweeper daily {date.today()}")
        assert player.clipboard.endswith("% done in 7.0 s")
        player.click("Daily")
