import pytest

from minesweeper import Game, Settings


def test_defaults():
    assert Settings().shape == (16, 16, 40)
    assert Settings(10, 10).mines == 25
    assert Settings(1, 2).mines == 1


@pytest.mark.parametrize(("rows", "cols"), [(3, 7), (7, 3)])
def test_rows_and_columns_are_not_swapped(rows, cols):
    assert str(Game(Settings(rows, cols)).position).splitlines() == ["#" * cols] * rows


def test_board_types():
    assert Settings(16, 30, 99).board_type == "Expert"
    assert Settings(30, 16, 99, no_guess=True).board_type == "30x16/99 no-guess"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rows": 5, "cols": 5, "mines": 25}, "from 1 to 24"),
        ({"mines": 0}, "from 1 to 255"),
        ({"rows": 101}, "rows must be"),
        ({"cols": 0}, "columns must be"),
        ({"rows": 1, "cols": 1}, "at least 2 cells"),
        ({"rows": 9.0}, "whole number"),
        ({"rows": True}, "whole number"),
        ({"first_click": "lucky"}, "first_click"),
        ({"seed": 2**70}, "seed"),
    ],
)
def test_bad_settings_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Settings(**arguments)


def test_the_key_keeps_its_stored_form_and_leads_back():
    board = Settings(16, 30, 99, "safe", no_guess=True, seed=3, flag_win=True)
    assert (Settings().key, board.key) == ("[16,16,40,{}]", '[16,30,99,{"no_guess":true}]')
    assert Settings.from_key(board.key) == Settings(16, 30, 99, no_guess=True)
    assert Settings.from_data(board.to_data()) == board
