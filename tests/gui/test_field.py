import pytest

from gui.paint.fonts import BODY


@pytest.fixture
def player(start_window):
    player = start_window(name="Ada King")
    player.click("Settings", "Name")
    return player


@pytest.mark.parametrize(
    "keys, name",
    [
        ("", "_"),
        ("left", "_Ada King"),
        ("right left left", "Ada Ki_ng"),
        ("home left delete right", "d_a King"),
        ("end right delete backspace", "Ada Kin_"),
        ("home shift+right shift+right shift+left", "_da King"),
        ("end left shift+home", "_g"),
        ("home right shift+end backspace", "A_"),
        ("end shift+left shift+left ctrl+x home ctrl+v", "ng_Ada Ki"),
        ("ctrl+c end ctrl+c ctrl+v", "Ada KingAda King_"),
        ("home ctrl+a", "_"),
    ],
)
def test_keys_move_the_caret_and_select(player, keys, name):
    player.keys(*keys.split())
    player.type("_")
    assert player.current.name == name


def test_the_mouse_places_the_caret_and_selects(player):
    def after(text):
        box = player.draw().controls["Name"].box
        return box.x + 10 + player.draw().width(text, BODY), box.centre[1]

    player.click(after("Ada"))
    player.type("m")
    player.press(after("Adam Kin"))
    player.release(after("Adam "))
    player.type("Le")
    assert player.current.name == "Adam Leg"
    player.click(after("A"), after("A"))
    player.type("Bo")
    assert player.current.name == "Bo"


def test_a_full_field_loses_nothing_and_keeps_the_caret_in_sight(player):
    name = "A" + "W" * 38 + "Z"
    player.type(name)
    assert "WZ" in player.words and "AW" not in player.words
    player.keys("home")
    player.type("x")
    assert "AW" in player.words and "WZ" not in player.words and player.current.name == name


def test_moving_the_caret_saves_no_name(player):
    player.keys("home", "ctrl+c")
    assert player.ui.preferences.name == ""
