"""Hints, odds and verdicts."""

import pytest

from gui.paint.tiles import Tile
from minesweeper import Status
from minesweeper.display import Face, Mark

# After a dig at 0 it shows 000/111/###: the mine is in the middle of the last row.
ONE_ONE = ".../.../.*./*.*"


def clues(player):
    return [cell for cell, mark in player.screen.view.marks.items() if mark is Mark.CLUE]


def test_a_hint_gives_more_away_at_each_of_three_steps(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    before = player.faces
    player.keys("h")
    assert "1 of 3" in player.words and "Unranked: help taken" in player.words
    assert player.faces == before and not clues(player)
    player.click("Hint")
    assert player.faces == before and set(clues(player)) <= {3, 4, 5}
    assert len(clues(player)) == 2
    player.keys("h", "h")
    cell = player.faces.index(Tile.PROVEN_SAFE)
    assert cell in (6, 8) and "3 of 3" in player.words
    player.click(cell)
    assert "of 3" not in player.words and not clues(player)


def test_the_last_step_crosses_a_flag_that_is_provably_wrong(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    player.flag(6)
    player.keys("h", "h")
    assert player.faces[6] == Face.FLAG
    player.keys("h")
    assert player.faces[6] == Face.WRONG_FLAG
    player.flag(6)
    assert player.faces[6] == Face.HIDDEN


def test_asking_before_the_first_dig_costs_nothing(start_window):
    player = start_window()
    player.keys("h", "o")
    assert "first dig is always safe" in player.words and not player.current.session.unranked


def test_a_paused_game_gives_no_help(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    player.keys("p", "h", "o")
    assert "help taken" not in player.words


def test_the_odds_follow_the_game_until_switched_off(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    player.keys("o")
    safe, mine = Tile.PROVEN_SAFE, Tile.PROVEN_MINE
    assert list(player.faces[6:]) == [safe, mine, safe, *[Tile.RISK + 67] * 3]
    player.click(6)
    assert list(player.faces[9:]) == [Tile.RISK + 50, Tile.RISK + 50, mine]
    player.keys("o")
    assert set(player.faces[7:]) == {Face.HIDDEN}


def test_help_keeps_a_game_out_of_the_high_scores(start_window, logic_file):
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_bytes()
    player = start_window()
    player.click(0)
    player.keys("o")
    player.click(min(player.game.mines))
    assert player.game.status is Status.LOST and scores.read_bytes() == before


@pytest.mark.parametrize(
    "layout, fatal, title",
    [(ONE_ONE, 7, "Logic error"), (ONE_ONE, 9, "Needless guess"), ("../../*.", 4, "Bad luck")],
)
def test_a_loss_gets_a_verdict_and_can_be_retried(start_window, layout, fatal, title):
    player = start_window(layout)
    player.click(0)
    before = player.board
    player.click(fatal)
    assert title in player.words and player.faces[fatal] == Face.BLAST
    assert (Tile.PROVEN_SAFE in player.faces) == bool(clues(player))
    assert (Tile.PROVEN_SAFE in player.faces) == (title != "Bad luck")
    player.keys("r")
    assert player.game.status is Status.PLAYING and player.board == before
    assert "played before" in player.words
