import json

import pytest

from gui.paint.box import Box
from gui.ui import SMALLEST
from minesweeper import Settings, Status


@pytest.mark.parametrize(
    "key, shape", [("1", (9, 9, 10)), ("2", (16, 16, 40)), ("3", (16, 30, 99))]
)
def test_a_number_key_chooses_a_preset_which_is_remembered(start_window, key, shape):
    player = start_window(Settings(5, 5, 3))
    player.keys(key)
    assert player.game.settings.shape == start_window().game.settings.shape == shape


def test_no_guessing_is_a_choice_that_lasts(start_window):
    player = start_window()
    player.click("Choose a board", "No guessing", "Expert")
    player.keys("1", "f2")
    assert player.game.settings.board_type == "Beginner no-guess"


def test_a_custom_board_by_keyboard_alone(start_window):
    player = start_window()
    player.keys("b", *["tab"] * 5)
    player.type("10")
    player.keys("tab")
    player.type("123")
    player.keys("backspace", "tab", "backspace", "enter")
    assert player.game.settings.shape == (10, 12, 30)


@pytest.mark.parametrize(
    "field, text, cause",
    [
        ("Rows", "101", "from 1 to 100"),
        ("Columns", "x", "whole number"),
        ("Columns", "²", "whole number"),
        ("Mines", "256", "from 1 to 255"),
    ],
)
def test_a_custom_board_that_cannot_be_says_why(start_window, field, text, cause):
    player = start_window()
    player.keys("b")
    player.click(field)
    player.type(text)
    assert cause in player.words
    player.keys("enter")
    assert "Choose a board" in player.words and player.game.settings == Settings()


def test_the_name_comes_from_the_option_then_the_settings_then_the_constant(start_window):
    player = start_window()
    assert player.current.session.name == "UPDATE_ME"
    player.click("Settings", "Name")
    player.type("Åsa T 2")
    player.keys("enter")
    assert player.current.session.name == start_window().current.session.name == "Åsa T 2"
    assert player.ui.theme.name == "dark"  # the T went to the field
    assert start_window(name="Bo").current.session.name == "Bo"


def test_a_pasted_name_is_kept_to_one_short_line(start_window):
    player = start_window()
    player.clipboard = "Ann\n\x00" + "e" * 5000
    player.click("Settings", "Name")
    player.keys("ctrl+v")
    assert player.current.session.name == "Ann" + "e" * 37


def test_the_theme_is_remembered(start_window):
    start_window().keys("t")
    assert start_window().draw().theme.name == "light"


def test_sound_is_off_until_switched_on(start_window):
    player = start_window("*../.../..*")
    player.click(1)
    assert player.sounds == []
    player.click("Settings", "Sound", "Close")
    player.sounds.clear()
    player.click(0)
    assert player.sounds == ["explosion2"]


def test_winning_by_flags_is_a_setting_and_unranked(start_window):
    player = start_window()
    player.click("Settings", "Win by flagging", "Close")
    player.click(0)
    player.flag(*player.game.mines)
    assert player.game.status is Status.WON and "Unranked: flag win" in player.words


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\x00{", b"[]", b"[" * 9000, b'{"theme": "light"}']
    + [
        json.dumps({"version": 1, **wrong}).encode()
        for wrong in (
            {"theme": "pink"},
            {"rows": 0},
            {"sound": "no"},
            {"name": "a\nb"},
            {"first_click": "x"},
        )
    ],
    ids=lambda content: repr(content[:40]),
)
def test_damaged_preferences_do_not_stop_play(start_window, home, content):
    (home / "preferences.json").write_bytes(content)
    player = start_window()
    player.click(0)
    assert "Using the default settings" in player.words and player.game.mines


def test_version_1_of_the_preferences_still_opens(start_window, home):
    (home / "preferences.json").write_text(
        '{"version": 1, "name": "Ida", "theme": "light", "sound": false, "animations": false,'
        '"first_click": "safe", "flag_win": false,'
        '"rows": 5, "cols": 6, "mines": 7, "no_guess": false}'
    )
    player = start_window()
    assert player.game.settings == Settings(5, 6, 7, "safe") and player.current.name == "Ida"


def test_newer_preferences_are_left_untouched(start_window, home):
    path = home / "preferences.json"
    path.write_text('{"version": 2}')
    start_window().keys("t")
    assert path.read_text() == '{"version": 2}'


def test_a_data_folder_that_cannot_be_written_does_not_stop_play(start_window, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("MINESWEEPER_HOME", str(home / "file" / "folder"))
    player = start_window()
    player.keys("t", "1")
    assert "only until you quit" in player.words and player.draw().theme.name == "light"
    player.clear_board()
    assert player.game.status is Status.WON


@pytest.mark.slow
@pytest.mark.parametrize("size", [SMALLEST, (620, 500), (640, 1000), (1920, 1080)])
@pytest.mark.parametrize("keys", ["", "b", "comma", "f1", "s", "s h", "v", "l", "y"])
def test_tab_reaches_every_control_and_brings_it_into_sight(start_window, size, keys):
    player = start_window("*../.../..*")
    player.size = size
    player.click(1, 0)
    player.keys(*keys.split())
    player.draw()
    names = {it.name for it in player.draw().controls.values() if it.click}
    reached = set()
    for _ in names:
        player.keys("tab")
        player.draw()
        control = player.draw().controls[player.ui.control_state.focused]
        assert min(control.box.overlap(Box(0, 0, *size))[2:]) >= 20, control.name
        reached.add(control.name)
    assert reached == names


def test_a_level_is_chosen_under_no_guessing(start_window):
    player = start_window()
    player.click("Choose a board", "No guessing", "Hard", "Expert")
    player.keys("1", "f2")
    assert player.game.settings.board_type == "Beginner hard"
