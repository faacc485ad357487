"""What the board shows that is no part of the game: notes, a win's light, the classic strip."""

import pytest

from gui.board.view import BoardView, label_place
from gui.paint import classic
from gui.paint.box import Box
from gui.paint.canvas import Canvas, ControlState
from gui.paint.tiles import LIT, Tile
from gui.theme import GREY
from minesweeper.engine.board import Face
from minesweeper.engine.settings import Settings
from minesweeper.play.display import View
from minesweeper.play.game import Action, Status


@pytest.fixture
def canvas():
    return Canvas((300, 200), 1, GREY, ControlState(), 0)


@pytest.fixture
def player(start_window):
    player = start_window(Settings(9, 9, 20, seed=3))
    player.click(40)
    return player


@pytest.mark.parametrize(
    ("is_on", "cycle"),
    [(True, [Face.FLAG, Tile.QUESTION, Face.HIDDEN]), (False, [Face.FLAG, Face.HIDDEN, Face.FLAG])],
)
def test_a_right_click_gives_a_question_mark_only_when_they_are_on(player, is_on, cycle):
    player.ui.prefer(question_marks=is_on)
    cell = min(player.game.mines)
    for face in cycle:
        player.flag(cell)
        assert player.faces[cell] == face


def test_a_question_mark_is_no_move_and_does_not_stop_a_dig(player):
    player.ui.prefer(question_marks=True)
    cell = next(
        cell
        for cell, face in enumerate(player.faces)
        if face == Face.HIDDEN and cell not in player.game.mines
    )
    player.flag(*[cell] * 5)
    assert (player.faces[cell], player.game.mines_left) == (Tile.QUESTION, 20)
    assert [move.action for move in player.current.session.moves[1:]] == [Action.FLAG] * 4
    player.click(cell)
    assert player.faces[cell] < Face.HIDDEN


def test_a_new_game_has_no_question_marks(player):
    player.ui.prefer(question_marks=True)
    player.flag(*[min(player.game.mines)] * 2)
    player.keys("f2")
    assert set(player.faces) == {Face.HIDDEN}


def test_a_won_board_is_lit_and_has_every_mine_flagged(canvas):
    view = BoardView(View(2, bytes([2, 2, Face.FLAG, Face.HIDDEN]), None, None))
    view.draw(canvas, canvas.box, is_won=True)
    (grid,) = (layer.grid for layer in canvas.layers if layer.grid)
    assert [tile - LIT for tile in grid.faces] == [2, 2, Face.FLAG, Face.FLAG]


@pytest.mark.parametrize(
    ("mines", "seconds", "shown"), [(7, 59.9, ["007", "059"]), (-5, 86_400, ["-05", "9999"])]
)
def test_the_classic_counters(canvas, mines, seconds, shown):
    classic.strip(canvas, Box(0, 0, 200, 44), mines, seconds, Status.PLAYING, False, print)
    assert canvas.words == shown
    assert canvas.control_at((100, 22)).click is print


def test_through_a_whole_game_no_label_covers_a_number(player):
    view, labels = player.screen.view, 0
    while not player.game.over:
        player.keys("h")
        player.draw()
        if view.page.label and (place := label_place(view.viewport, view.page, 70, 21, view.faces)):
            labels += 1
            numbers = [cell for cell, face in enumerate(view.faces) if 0 < face < Face.HIDDEN]
            assert not any(place.inset(1).touches(view.viewport.box_of(it)) for it in numbers)
        player.keys("d")
    assert labels


@pytest.mark.parametrize("axis, bar", [(0, "Scroll across"), (1, "Scroll down")])
def test_a_scroll_bar_centres_the_board_on_where_it_is_dragged(start_window, axis, bar):
    player = start_window(Settings(100, 100, 1500))
    track, viewport = player.draw().controls[bar].box, player.screen.view.viewport
    player.press(bar)
    player.move((track.x + track.width * 0.3, track.y + track.height * 0.3))
    assert divmod(viewport.cell_at(viewport.area.centre), 100)[1 - axis] in (29, 30)


def test_a_dialog_scrolls_to_where_its_bar_is_dragged(start_window):
    player = start_window()
    player.keys("comma")
    player.click("Keys")
    assert player.draw().controls["Only the board"].box.is_empty
    player.press("Scroll the dialog")
    player.move((0, player.size[1]))
    assert not player.draw().controls["Only the board"].box.is_empty
