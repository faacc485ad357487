from itertools import permutations, product

import pytest

from gui.board.input import Mouse
from gui.ui import Button
from minesweeper.play.game import Action

LEFT, MIDDLE, RIGHT = Button


def test_left_digs_on_release_where_the_pointer_then_is():
    mouse = Mouse()
    assert mouse.press(LEFT, 1) is None
    assert mouse.release(LEFT, 2) == (Action.DIG, 2)


@pytest.mark.parametrize("button", [LEFT, MIDDLE])
def test_a_release_off_the_board_cancels(button):
    mouse = Mouse()
    mouse.press(button, 1)
    assert mouse.release(button, None) is None
    assert mouse.armed is None


def test_right_flags_on_press_and_not_again():
    mouse = Mouse()
    assert mouse.press(RIGHT, 4) == (Action.FLAG, 4)
    assert mouse.release(RIGHT, 4) is None


def test_middle_chords():
    mouse = Mouse()
    mouse.press(MIDDLE, 4)
    assert mouse.release(MIDDLE, 4) == (Action.CHORD, 4)


@pytest.mark.parametrize("downs, ups", list(product(permutations([LEFT, RIGHT]), repeat=2)))
def test_both_buttons_chord_once_on_the_first_release(downs, ups):
    mouse = Mouse()
    mouse.press(downs[0], None)
    assert mouse.press(downs[1], 4) is None
    assert [mouse.release(button, 4) for button in ups] == [(Action.CHORD, 4), None]


def test_a_flag_slides_into_chords_while_right_stays_down():
    mouse = Mouse()
    assert mouse.press(RIGHT, 0) == (Action.FLAG, 0)
    for cell in 1, 3:
        mouse.press(LEFT, cell)
        assert mouse.release(LEFT, cell) == (Action.CHORD, cell)
    assert mouse.release(RIGHT, 3) is None


def test_a_release_that_was_lost_does_not_turn_the_next_click_into_a_chord():
    mouse = Mouse()
    mouse.press(RIGHT, 0)
    mouse.reset()
    mouse.press(LEFT, 1)
    assert mouse.release(RIGHT, 1) is None
    assert mouse.release(LEFT, 1) == (Action.DIG, 1)
