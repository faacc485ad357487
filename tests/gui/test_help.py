"""Hints, odds and verdicts."""

import pytest

from gui.paint.tiles import Face
from minesweeper import Status

# After a dig at 0 it shows 000/111/###: the mine is in the middle of the last row.
ONE_ONE = ".../.../.*./*.*"


def test_a_hint_gives_more_away_at_each_of_three_steps(sit):
    player = sit(ONE_ONE)
    player.click(0)
    before = player.faces
    player.keys("h")
    assert "1 of 3" in player.words and "Unranked: assisted" in player.words
    assert player.faces == before and not player.screen.view.marks.clues
    player.click("Hint")
    assert player.faces == before and set(player.screen.view.marks.clues) <= {3, 4, 5}
    assert len(player.screen.view.marks.clues) == 2
    player.keys("h", "h")
    cell = player.faces.index(Face.PROVEN_SAFE)
    assert cell in (6, 8) and "3 of 3" in player.words
    player.click(cell)
    assert "of 3" not in player.words and not player.screen.view.marks.clues


def test_the_last_step_crosses_a_flag_that_is_provably_wrong(sit):
    player = sit(ONE_ONE)
    player.click(0)
    player.flag(6)
    player.keys("h", "h")
    assert player.faces[6] == Face.FLAG
    player.keys("h")
    assert player.faces[6] == Face.WRONG_FLAG
    player.flag(6)
    assert player.faces[6] == Face.HIDDEN


def test_asking_before_the_first_dig_costs_nothing(sit):
    player = sit()
    player.keys("h", "o")
    assert "first dig is always safe" in player.words and not player.current.session.unranked


def test_a_paused_game_gives_no_help(sit):
    player = sit(ONE_ONE)
    player.click(0)
    player.keys("p", "h", "o")
    assert "assisted" not in player.words


def test_the_odds_follow_the_game_until_switched_off(sit):
    player = sit(ONE_ONE)
    player.click(0)
    player.keys("o")
    safe, mine = Face.PROVEN_SAFE, Face.PROVEN_MINE
    assert list(player.faces[6:]) == [safe, mine, safe, *[Face.RISK + 67] * 3]
    player.click(6)
    assert list(player.faces[9:]) == [Face.RISK + 50, Face.RISK + 50, mine]
    player.keys("o")
    assert set(player.faces[7:]) == {Face.HIDDEN}


def test_help_keeps_a_game_out_of_the_high_scores(sit, logic_file):
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_bytes()
    player = sit()
    player.click(0)
    player.keys("o")
    player.click(min(player.game.mines))
    assert player.game.status is Status.LOST and scores.read_bytes() == before


@pytest.mark.parametrize(
    "layout, fatal, title",
    [(ONE_ONE, 7, "Logic error"), (ONE_ONE, 9, "Needless guess"), ("../../*.", 4, "Bad luck")],
)
def test_a_loss_gets_a_verdict_and_can_be_retried(sit, layout, fatal, title):
    player = sit(layout)
    player.click(0)
    before = player.board
    player.click(fatal)
    assert title in player.words and player.faces[fatal] == Face.BLAST
    assert (Face.PROVEN_SAFE in player.faces) == bool(player.screen.view.marks.clues)
    assert (Face.PROVEN_SAFE in player.faces) == (title != "Bad luck")
    player.keys("r")
    assert player.game.status is Status.PLAYING and player.board == before
    assert "repeated" in player.words
