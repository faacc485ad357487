from gui.ui import Button
from minesweeper.solver.frames import Mark
from tests.records.games import CORNERS


def test_a_right_click_on_an_open_cell_counts_unless_it_starts_a_chord(start_window):
    player = start_window(CORNERS)
    player.click(2)
    player.flag(1, 1)
    player.press(1, Button.RIGHT)
    player.click(1)
    player.release(1, Button.RIGHT)
    player.click(0)
    result = player.current.session.ending.result
    assert (result.clicks, result.used_flags) == (5, False)


def test_a_win_leads_to_its_wasted_clicks_and_its_short_solution(start_window):
    player = start_window(CORNERS)
    player.click(2)
    player.flag(0)
    player.click(6, "Details")
    player.wait_to_read("3 clicks; 2 would do")
    player.keys("v")
    player.wait_to_read("would do, and no fewer. 1 wasted.")
    place = player.point_of("Short solution")
    player.click("Wasted clicks")
    assert player.point_of("Short solution") == place
    assert player.ui.top.view.marks == {0: Mark.WASTED} and "No chord needed" in player.words
    player.keys("s", "end")
    assert "Click 2 of 2" in player.words and player.ui.top.timeline.status.value == "won"
    player.keys("escape", "escape")
    assert player.ui.top is player.screen and len(player.current.store.history.games()) == 1
