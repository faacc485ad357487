from threading import Event

import pytest

from gui.paint.tiles import Tile
from minesweeper.engine.board import Face
from minesweeper.engine.notations import read_file
from minesweeper.engine.settings import Settings
from minesweeper.play.editor import Findings

SAFE, MINE = Tile.PROVEN_SAFE, Tile.PROVEN_MINE


def paste(player, text):
    player.clipboard = text
    player.keys("ctrl+v")


def drawn(player):
    return str(player.ui.top.draft.position(0)).replace("\n", "/")


@pytest.fixture
def player(start_window):
    player = start_window()
    player.click("Analysis")
    return player


def test_a_narrow_window_reaches_it_from_learn(start_window):
    player = start_window()
    player.size = 520, 1800
    assert "Analysis" not in player.draw().controls
    player.click("Learn", "Open")
    assert "Draw a position" in player.words


def test_a_pasted_position_is_explained_and_copied(start_window):
    player = start_window()
    paste(player, "3x2x2\nHHH\n121")
    player.wait_to_read("Best move: dig")
    assert list(player.faces[:3]) == [MINE, SAFE, MINE] and "assuming" not in player.words
    player.click("Next")
    assert "2 of" in player.words
    player.click("Copy as text")
    assert player.clipboard == "Mines: 2\n###\n121\n"
    player.click("Copy as .mine")
    assert player.clipboard == "3x2x2\nHHH\n121\n"


@pytest.mark.parametrize(
    ("text", "count"), [("???\n121", "2 mines"), ("1" + "x" * 8 + "\nxxxxxxxxx" * 8, "10 mines")]
)
def test_a_missing_mine_count_is_assumed_and_said(player, text, count):
    paste(player, text)
    player.wait_to_read(f"assuming {count}")
    assert "Best move" in player.words


def test_a_stroke_is_undone_and_redone_as_one(player):
    player.click("Number 2")
    player.press(0)
    player.release(2)
    player.flag(4)
    assert drawn(player).startswith("222#F#")
    player.click("Undo")
    assert drawn(player).startswith("222###")
    player.keys("ctrl+z")
    assert "Draw a position" in player.words and "Undo" in player.words
    player.keys("ctrl+y", "escape", "a")
    player.click(1)
    assert drawn(player).startswith("2#2###")


def test_a_position_is_typed_along_the_rows(player):
    paste(player, "###\n###")
    player.keys("right", "f", "x", "0", "1", "8", "backspace", "2")
    assert drawn(player) == "F#0/12#"


def test_typing_a_size_loses_nothing_on_the_way(player):
    paste(player, "###\n121")
    player.click("Columns")
    player.type("10")
    assert drawn(player) == "##########/121#######"
    player.type("1")
    assert "from 1 to 100" in player.words
    player.keys("enter", "ctrl+z")
    assert drawn(player) == "###/121"


def test_an_impossible_position_says_what_is_at_fault(player):
    paste(player, "1#0##1")
    player.wait_to_read("The 2 marked numbers cannot all hold")
    assert Findings.of(player.ui.top.draft).at_fault == (0, 2)
    paste(player, "Mines: 3\n###\n121")
    player.wait_to_read("They allow exactly 2")
    player.click("Use 2 mines")
    player.wait_to_read("Best move")


def test_a_late_answer_is_not_shown_on_a_later_position(player, monkeypatch):
    work_out, may_answer, asked = Findings.of, Event(), []

    def slowly(draft):
        asked.append(draft)
        may_answer.wait(10)
        return work_out(draft)

    monkeypatch.setattr(Findings, "of", slowly)
    for text in ("1#0", "2#0", "###\n121"):
        paste(player, text)
        assert "Working it out" in player.words
    may_answer.set()
    while "Best move" not in (words := player.words):
        assert "Working it out" in words
    assert len(asked) == 2


def test_a_drawn_layout_is_shared_and_played_unranked(player, start_window, home):
    player.click("Layout", "Play it")
    assert "at least one mine" in player.words
    player.click(0, 80, "Save MBF", "Copy code")
    assert list(player.faces[:3]) == [Face.MINE, 1, 0]
    player.click(5, "Save MBF")
    assert {read_file(it).mines for it in home.rglob("*.mbf")} == {
        frozenset({0, 80}),
        frozenset({0, 5, 80}),
    }
    friend = start_window(Settings(5, 5, 5))
    paste(friend, player.clipboard)
    assert friend.game.mines == {0, 80} and friend.current.session.start == 40
    player.click("Play it")
    assert player.game.mines == {0, 5, 80} and "Unranked" in player.words


def test_a_layout_is_played_from_the_game_and_edited_from_the_board(start_window, tmp_path):
    player, path = start_window(), tmp_path / "board.mbf"
    path.write_bytes(bytes([3, 2, 0, 2, 0, 0, 2, 0]))
    player.ui.drop(path)
    assert player.game.mines == {0, 2} and player.ui.top is player.screen
    player.keys("a")
    paste(player, "*..\n...")
    assert player.ui.top.draft.layout.mines == {0} and player.game.mines == {0, 2}


def test_a_dropped_position_leaves_a_ranked_game_ranked_and_out_of_sight(start_window, tmp_path):
    player, path = start_window(Settings(16, 30, 99)), tmp_path / "a.mine"
    player.click(200)
    player.keys("a")
    assert player.ui.top.draft.is_blank and player.current.session.paused
    path.write_text("3x2x2\r\nHHH\r\n121\r\n", encoding="utf-8-sig")
    player.ui.drop(path)
    assert drawn(player) == "###/121" and not player.current.session.unranked


def test_any_moment_of_a_replay_can_be_analysed(start_window):
    player = start_window("*../.../..*")
    player.click(1, 3, 0)
    player.keys("v", "home", "right")
    player.click("Analyse")
    assert drawn(player) == "#1#/###/###" and player.ui.top.draft.mines == 2
    player.keys("escape")
    assert "Replay" in player.words


def test_an_endgame_gives_the_chance_of_winning_with_the_cell_under_the_cursor(player):
    paste(player, "3x3x2\n1HH\nHHH\nHHH")
    player.wait_to_read("With perfect play")
    player.keys("right", "down", "down", "right", "right")
    assert "the one you point at wins 60%." in player.words


@pytest.mark.parametrize(
    ("text", "said"),
    [("###/#6#/###/###", "assuming 8 mines"), ("111#/1#1#/111#", "How many mines?")],
)
def test_numbers_too_tangled_to_count_get_an_estimate_or_a_question(
    player, monkeypatch, text, said
):
    monkeypatch.setattr("minesweeper.play.editor.possible_mine_counts", lambda position: None)
    paste(player, text)
    player.wait_to_read(said)
