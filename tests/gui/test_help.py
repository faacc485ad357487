"""Hints, odds and verdicts."""

import pytest

from gui.board.view import label_place
from gui.paint.tiles import BEST, Tile
from minesweeper import Settings, Status
from minesweeper.engine.board import Face
from minesweeper.engine.errors import InputError
from minesweeper.play.display import Mark

# After a dig at 0 it shows 000/111/###: the mine is in the middle of the last row.
ONE_ONE = ".../.../.*./*.*"


def clues(player):
    return [cell for cell, mark in player.screen.view.marks.items() if mark is Mark.CLUE]


def read_to_the_end(player):
    player.keys("h")
    while "Do it" not in player.draw().controls:
        player.click("Next")


def badges(player):
    stamps = (stamp for layer in player.draw().layers for stamp in layer.stamps)
    return [
        (it.art.arguments[0], it.tint) for it in stamps if "'shape" in str(it.art.arguments[:1])
    ]


def test_a_hint_gives_more_away_on_each_page_and_the_board_keeps_still(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    before, place = player.faces, player.screen.view.viewport.box
    player.keys("h")
    assert "1 of " in player.words and "Unranked: help taken" in player.words
    assert player.faces == before and not clues(player)
    player.click("Next")
    assert player.faces == before and len(clues(player)) == 2 and set(clues(player)) <= {3, 4, 5}
    player.keys("d", "g")  # there is nothing to do before the answer
    assert "1 of " in player.words and player.faces == before
    read_to_the_end(player)
    assert player.screen.view.viewport.box == place
    cell = player.faces.index(Tile.PROVEN_SAFE)
    assert cell in (6, 8)
    player.click("Do it")
    assert player.game.position.numbers[cell] is not None and not clues(player)
    assert player.screen.view.viewport.box == place


def test_a_number_has_the_same_shape_and_colour_in_the_sentence_as_on_the_board(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    player.keys("h", "h", "h")
    on_board, in_sentence = (
        badges(player)[: len(clues(player))],
        badges(player)[len(clues(player)) :],
    )
    assert in_sentence and set(in_sentence) <= set(on_board)
    player.click("Close")
    assert not badges(player)


def test_a_wrong_flag_is_crossed_only_in_the_answer(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    player.flag(6)
    player.keys("h", "h")
    assert player.faces[6] in (Face.FLAG, Tile.RAISED_FLAG)
    read_to_the_end(player)
    assert player.faces[6] == Face.WRONG_FLAG
    player.keys("d")
    assert player.faces[6] == Face.HIDDEN


def test_through_a_whole_game_every_label_shows_and_covers_no_marked_cell(start_window):
    player = start_window(Settings(9, 9, 20, seed=3))
    player.click(40)
    labels = 0
    while not player.game.over:
        player.keys("h")
        player.draw()
        page, viewport = player.current.session.page, player.screen.view.viewport
        if page.label:
            labels += 1
            place = label_place(viewport, page, 90, 20).inset(1)
            assert page.label in player.words
            assert not any(place.touches(viewport.box_of(cell)) for cell in page.marks)
        player.keys("d")
    assert labels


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
    assert list(player.faces[6:]) == [safe, mine, safe, *[Face.HIDDEN] * 3]
    assert "each cell risks 67%" in player.words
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
    [
        (ONE_ONE, 7, "could be worked out"),
        (ONE_ONE, 9, "no need to guess"),
        ("../../*.", 4, "Bad luck"),
    ],
)
def test_a_loss_gets_a_verdict_and_can_be_retried(start_window, layout, fatal, title):
    player = start_window(layout)
    player.click(0)
    before = player.board
    player.click(fatal)
    assert title in player.words and player.faces[fatal] == Face.BLAST
    player.keys("r")
    assert player.game.status is Status.PLAYING and player.board == before
    assert "played before" in player.words


@pytest.mark.parametrize("seed, fatal, title", [(54, 0, "Bad luck"), (41, 33, "known for sure")])
def test_a_guess_is_judged_fairly_and_before_the_figures(start_window, seed, fatal, title):
    player = start_window(Settings(9, 9, 10, seed=seed))
    player.click(40, fatal, "Details")
    player.wait_to_read("Accuracy")
    words = player.words
    assert words.index(title) < words.index("3BV/s")


def test_the_best_guess_stands_out_and_a_common_risk_is_said_once(start_window):
    player = start_window(Settings(9, 9, 10, seed=41))
    player.click(40)
    player.keys("o")
    assert [face - BEST for face in player.faces if face > BEST] == [9]
    assert Tile.RISK + 9 not in player.faces and player.words.count("9%") == 1


def test_a_verdict_goes_back_to_the_board_as_it_was(start_window):
    player = start_window(ONE_ONE)
    player.click(0, 7)
    player.click("Next")
    assert clues(player) and player.faces[7] != Face.BLAST
    player.click("Back")
    assert player.faces[7] == Face.BLAST


def test_a_wrong_flag_is_blamed_at_the_move_that_placed_it(start_window):
    player = start_window(ONE_ONE)
    player.click(0)
    player.flag(6)
    player.click(3)
    assert "flag was out of place" in player.words
    player.keys("v")
    player.wait_to_read("Next: move 2 of 3")
    assert "Wrong flag" in player.words and 6 in player.ui.top.view.marks


def test_a_win_counts_its_mistakes_and_one_key_shows_them(start_window):
    player = start_window(ONE_ONE)
    player.click(0, 10, 6, 8, "Details")
    player.wait_to_read("1 needless guess")
    assert "Accuracy 75%" in player.words
    player.keys("v")
    assert "Next: move 2 of 4" in player.words and "Needless guess" in player.words


@pytest.mark.parametrize("error", [InputError("too tangled"), RuntimeError("too tangled")])
def test_a_failed_review_leaves_the_end_card_whole_and_idle(start_window, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("minesweeper.play.review.review", fail)
    player = start_window(ONE_ONE)
    player.ui.prefer(animations=False)
    player.click(0, 7)
    player.keys("i")
    player.wait_to_read("too tangled")
    assert "You hit a mine" in player.words and "3BV" in player.words
    assert player.draw().lasts > 60


def test_the_card_gives_the_time_to_beat(start_window):
    player = start_window(Settings(9, 9, 30))
    player.clear_board(12)
    player.keys("f2")
    player.wait_to_read("Time to beat 12.00 s")
