import re
from itertools import permutations, product

import pytest

from gui.paint.tiles import Tile
from gui.ui import Button
from minesweeper import Settings, Status
from minesweeper.engine.board import Face
from tests.gui.conftest import NO_KEYS

CORNERS = "*../.../..*"
LEFT, MIDDLE, RIGHT = Button
OFF_BOARD = 3, 300


def test_it_opens_straight_onto_a_classic_board(start_window):
    player = start_window()
    assert player.game.settings.shape == (16, 16, 40)
    assert player.faces == bytes([Face.HIDDEN] * 256)


def test_an_opening_stops_at_flags(start_window):
    player = start_window("...../...../....*")
    player.flag(2, 7, 12)
    player.click(0)
    assert player.board == "00F##/00F##/00F##"
    player.flag(2, 7, 12)
    player.click(2)
    assert player.game.status is Status.WON


@pytest.mark.parametrize("downs, ups", list(product(permutations([LEFT, RIGHT]), repeat=2)))
def test_both_buttons_chord_in_any_order(start_window, downs, ups):
    player = start_window(CORNERS)
    player.click(1)
    player.flag(0)
    for button in downs:
        player.press(1, button)
    assert player.faces.count(Tile.PRESSED) == 4
    for button in ups:
        player.release(1, button)
        assert player.board == "F10/121/###"
        assert Tile.PRESSED not in player.faces


@pytest.mark.parametrize("button", [LEFT, MIDDLE])
def test_one_button_chords_on_a_number(start_window, button):
    player = start_window(CORNERS)
    player.click(1)
    player.click(0, keys=frozenset({"ctrl"}))
    player.click(1, button=button)
    assert player.board == "F10/121/###"


def test_a_second_click_is_harmless_but_a_chord_on_a_wrong_flag_loses(start_window):
    player = start_window("*../.../*.*")
    player.click(1, 1)
    assert player.board == "#1#/###/###"
    player.flag(2)
    player.click(1)
    faces = player.faces
    assert (faces[0], faces[2], faces[6]) == (Face.BLAST, Face.WRONG_FLAG, Face.MINE)


def test_the_pressed_cell_follows_the_pointer_and_opens_on_release(start_window):
    player = start_window(CORNERS)
    player.press(0)
    player.move(1)
    assert player.faces[:2] == bytes([Face.HIDDEN, Tile.PRESSED])
    player.release(1)
    player.press(0)
    player.release(OFF_BOARD)
    player.press(0)
    player.release("New game")
    assert player.board == "#1#/###/###"


def test_a_chord_begun_off_the_board_leaves_the_counts_right(start_window):
    player = start_window(CORNERS)
    player.click(1)
    player.flag(0)
    player.press(OFF_BOARD, RIGHT)
    player.click(1)
    player.release(1, RIGHT)
    player.click(6)
    result = player.current.session.ending.result
    assert (result.won, result.used_flags, result.clicks) == (True, True, 4)


def test_a_board_won_in_one_click_has_no_speed(start_window):
    player = start_window("..../..../...*")
    player.click(0, "Details")
    assert "You won! " in player.words and "– 3BV/s" in player.words


def test_a_whole_game_by_keyboard(start_window):
    player = start_window(CORNERS)
    player.keys("up", "up", "space", "left", "f", "right", "enter")
    assert player.screen.view.cursor == 1
    assert player.board == "F10/121/###"
    player.keys("down", "down", "left", "space")
    assert player.game.status is Status.WON


def test_keys_act_under_the_pointer_until_an_arrow_brings_up_the_cursor(start_window):
    player = start_window(CORNERS)
    player.click(1)
    player.move(0)
    player.keys("f")
    player.move(1)
    player.keys("space")
    assert player.board == "F10/121/###" and player.screen.view.cursor is None
    player.keys("down", "down", "right", "f")
    assert player.board == "F10/121/##F"


def test_the_clock_counts_only_play(start_window):
    player = start_window(CORNERS)
    player.now += 30
    player.click(1)
    player.now += 5
    player.ui.blur()
    assert set(player.faces) == {0} and "Paused" in player.words
    player.now += 60
    player.keys("p", "f1")
    assert set(player.faces) == {0}
    player.now += 60
    player.keys("escape")
    player.now += 2
    assert "0:07" in player.words


def test_a_double_click_on_a_paused_board_resumes_and_digs_nothing(start_window):
    player = start_window(CORNERS)
    player.click(1)
    player.keys("p")
    player.click(0, 0)
    assert player.game.status is Status.PLAYING and not player.current.session.paused


def test_nothing_is_drawn_again_until_the_clock_turns(start_window):
    player = start_window(CORNERS)
    assert player.draw().lasts == float("inf")
    player.click(1)
    assert player.draw().lasts < 0.02
    player.now += 1.25
    assert player.draw().lasts == pytest.approx(0.75, abs=0.01)


def test_zooming_and_resizing_keep_the_flags(start_window):
    player = start_window(Settings(40, 40, 300, seed=1))
    player.flag(0, 39, 1599)
    for size in (700, 900), (1400, 800):
        player.size, player.ratio = size, 2
        player.keys("+", "+", "-")
        player.ui.wheel((200, 200), 0, 1, frozenset({"ctrl"}))
        player.ui.wheel((200, 200), 0, -2, NO_KEYS)
        assert player.faces.count(Face.FLAG) == 3 and " 297 " in f" {player.words}"
        player.keys("0")
        player.click(820)
    assert player.game.status is Status.PLAYING


def test_shift_drag_pans_and_digs_nothing(start_window):
    player = start_window(Settings(100, 100, 2000))
    x, y = player.point_of(5050)
    player.press((x, y), keys=frozenset({"shift"}))
    player.release((x + 48, y - 24))
    assert player.point_of(5050) == (x + 48, y - 24)
    assert player.game.status is Status.READY


def test_a_win_is_logged_printed_and_shown_beside_the_board(start_window, logic_file, capsys):
    player = start_window(name="Zoë")
    assert "3BV" not in player.words
    player.clear_board(seconds=3.5)
    first, second, *others = capsys.readouterr().out.splitlines()
    assert (first, len(others)) == ("---HIGH SCORES---", 4)
    assert second.startswith("1: Zoë - WIN - 3 seconds | ")
    assert logic_file.with_name("high_scores.csv").read_text("utf-8").endswith(",3,True\n")
    assert "You won! 3.50 s Your first win" in player.words
    player.click("Details")
    assert f"{player.game.bbbv} 3BV" in player.words and "Efficiency" in player.words
    assert player.screen.view.faces.count(Face.FLAG) == 40


def test_a_slower_win_is_no_personal_best(start_window):
    player = start_window(Settings(9, 9, 30))
    player.clear_board(seconds=5)
    player.keys("f2")
    player.clear_board(seconds=6)
    assert "1.00 s off your best of 5.00 s" in player.words and "2 in a row" in player.words
    assert "Personal best" not in player.words


def test_another_board_shows_its_own_best_times_once_it_has_any(start_window, capsys):
    player = start_window(Settings(9, 9, 30), name="Ada")
    player.click(0)
    player.click(min(player.game.mines))
    assert "HIGH SCORES" not in player.words and "BEST TIMES" not in player.words
    for seconds in 7, 5, 6:
        player.keys("f2")
        player.clear_board(seconds)
    assert re.findall(r"(\d) Ada (\S+) s", player.words) == [
        ("1", "5.00"),
        ("2", "6.00"),
        ("3", "7.00"),
    ]
    leaders = player.current.best_times
    assert leaders.rows.index(leaders.own) == 1
    assert capsys.readouterr().out.count("1: UPDATE_ME - WIN - 11 seconds") == 4


def test_a_score_that_cannot_be_written_is_reported(start_window, logic_file, capsys):
    scores = logic_file.with_name("high_scores.csv")
    scores.unlink()
    scores.mkdir()
    player = start_window()
    player.click(0)
    player.click(min(player.game.mines))
    assert "will be tried again" in capsys.readouterr().err
    assert "not in high_scores.csv yet" in player.words


def test_the_same_board_again_is_unranked_and_marks_its_start(start_window):
    player = start_window()
    player.click(17)
    mines = player.game.mines
    player.keys("f3")
    assert player.game.mines == mines and player.faces[17] == Tile.PROVEN_SAFE
    assert "Unranked: played before" in player.words
    player.keys("f2")
    assert player.game.mines is None and "Unranked" not in player.words


def test_a_no_guess_board_that_cannot_be_dealt_is_refused(start_window, capsys):
    player = start_window(Settings(2, 2, 2, no_guess=True))
    player.click(0)
    assert player.game.status is Status.READY
    refusal = capsys.readouterr().err.strip()
    assert "guess" in refusal and refusal[1:] in player.words


def test_the_game_is_offered_paused_at_the_next_start(start_window):
    before = start_window(CORNERS)
    before.click(1)
    before.now += 5
    before.current.close()
    player = start_window()
    assert "Welcome back" in player.words and set(player.faces) == {0}
    player.now += 60
    player.click("Carry on")
    player.now += 2
    assert player.board == "#1#/###/###" and "0:07" in player.words
