"""The settings for players who bring their own habits: keys, clicks, sizes and the classic look."""

import json
import random
from dataclasses import replace

import pytest

from gui.preferences import KeyMap, Preferences, PreferencesFile
from gui.screens.dialogs import COMMANDS
from gui.theme import GREY
from gui.ui import SMALLEST, Button
from minesweeper.engine.settings import PRESETS
from minesweeper.play.game import Status
from tests.gui.desktop import Desktop, Program
from tests.records.games import SAMPLES

BOARD = "*../.../..*"
CHOSEN = Preferences(
    name="Ida",
    theme="classic",
    keys=KeyMap({"f": "x", "x": "f"}),
    left_click_chords=False,
    digs_on_press=True,
    cell_size=24,
    text_size=130,
    window_size=(800, 600),
)


def rebind(player, command, *keys):
    player.click("Settings", "Keys")
    for _ in range(60):
        if player.ui.control_state.focused != command:
            player.keys("tab")
    player.keys("enter", *keys)


def test_a_new_key_replaces_the_old_one_and_is_remembered(start_window):
    rebind(start_window(), "Flag", "x")
    player = start_window(BOARD)
    player.click(1)
    player.move(0)
    player.keys("f")
    assert player.game.mines_left == 2
    player.keys("x")
    assert player.game.mines_left == 1


def test_a_clash_is_shown_and_a_second_press_swaps_the_keys(start_window):
    player = start_window(BOARD)
    rebind(player, "Flag", "p")
    assert "P is for “Pause”" in player.words and player.ui.preferences.keys == KeyMap()
    player.keys("p")
    assert player.ui.preferences.keys == KeyMap({"f": "p", "p": "f"})
    player.click("Reset keys")
    assert start_window().ui.preferences.keys == KeyMap()


@pytest.mark.parametrize("key", ["tab", "enter", "f1", "3"])
def test_a_fixed_key_is_refused_and_escape_gives_up(start_window, key):
    player = start_window()
    rebind(player, "Flag", key)
    assert "always keeps its meaning" in player.words
    player.keys("escape", "x")
    assert player.ui.preferences.keys == KeyMap() and "Reset keys" in player.words


def test_help_and_tooltips_show_the_key_in_force(start_window):
    player = start_window()
    rebind(player, "New game", "ctrl+n", "escape")
    player.move("New game")
    assert "New game (Ctrl+N)" in player.words
    player.keys("f1")
    assert "New game Ctrl+N" in player.words and "F2" not in player.words


def test_no_series_of_changes_leaves_a_command_without_a_key_of_its_own():
    commands = [key for section in COMMANDS.values() for key in section]
    keyboard, keys, chance = [*commands, *"xzqn"], KeyMap(), random.Random(1)
    for _ in range(300):
        command, pressed = chance.choice(commands), chance.choice(keyboard)
        keys = keys.rebound(command, pressed)
        assert keys.standard(pressed) == command
        assert sorted(map(keys.standard, keyboard)) == sorted(keyboard)


@pytest.mark.parametrize("on_press", [False, True])
def test_with_left_chording_off_the_middle_button_and_the_keyboard_chord(start_window, on_press):
    player = start_window("*.../..../...*/*...")
    player.ui.prefer(left_click_chords=False, digs_on_press=on_press)
    player.click(4)
    player.flag(0)
    before = player.board
    player.click(4)
    assert player.board == before
    player.click(4, button=Button.MIDDLE)
    assert (after := player.board) != before
    player.move(5)
    player.keys("space")
    assert player.board != after


def test_digging_on_press_digs_once_and_not_where_the_button_is_let_go(start_window):
    player = start_window(BOARD)
    player.click("Settings", "Mouse and sizes", "Dig on press", "Close")
    player.press(1)
    assert player.game.status is Status.PLAYING
    player.release(0)
    assert len(player.current.session.moves) == 1


@pytest.mark.parametrize("text_size", [100, 150])
@pytest.mark.parametrize("cell_size", [16, 48])
def test_cells_have_the_chosen_size_at_any_size_of_text(start_window, cell_size, text_size):
    player = start_window(PRESETS["expert"])
    player.ui.prefer(cell_size=cell_size, text_size=text_size)
    for _ in range(2):
        player.size = player.ui.window_size
        canvas = player.draw()
    grid = next(layer.grid for layer in canvas.layers if layer.grid)
    assert (grid.place[2], canvas.ratio) == (30 * cell_size, text_size / 100)


def test_text_is_only_as_large_as_the_window_has_room_for(start_window):
    player = start_window()
    player.ui.prefer(text_size=150)
    player.size = SMALLEST
    assert player.draw().box[2:] == SMALLEST


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        *(("keys", it) for it in ({"f": "h"}, {"f": 1}, {"f": []}, {"f": "tab", "tab": "f"}, [])),
        *(("window_size", it) for it in ([1], [-1, 5], ["a", "b"], [1e9, 1e9], None)),
        ("cell_size", 17),
        ("text_size", True),
        ("theme", "pink"),
        ("first_click", "x"),
    ],
)
def test_one_bad_value_loses_no_other(start_window, name, wrong):
    stored = json.loads((SAMPLES / "preferences-v1-controls.json").read_bytes())
    PreferencesFile().path.write_text(json.dumps(stored | {name: wrong}))
    player = start_window()
    assert player.ui.preferences == replace(CHOSEN, **{name: getattr(Preferences(), name)})
    assert f"default settings for {name}" in player.words


@pytest.mark.slow
def test_the_real_window_keeps_its_size_within_the_screen():
    PreferencesFile().write(Preferences(theme="classic", window_size=(3000, 2000)))
    with Desktop() as desktop:

        def start():
            return Program(desktop, "-m", "minesweeper", "play", background=GREY.background)

        program = start()
        assert program.box.width <= 1600 and program.box.height <= 900
        desktop.xdotool("windowsize", program.id, 800, 600)
        program.wait_for(lambda: PreferencesFile().read().window_size == (800, 600), "the size")
        program.kill()
        assert start().box[2:] == (800, 600)
