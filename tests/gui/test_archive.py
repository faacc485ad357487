"""Statistics, history, replays and sharing."""

from dataclasses import replace

import pytest

from gui.paint.tiles import Tile
from minesweeper import Settings, Status
from minesweeper.engine.board import Face
from minesweeper.engine.settings import PRESETS
from minesweeper.engine.wording import date_text
from minesweeper.play.game import Action
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session
from minesweeper.records.files import open_record
from tests.records.games import finish, loss, read_csv, store_all, win


@pytest.fixture
def loser(start_window):
    """Has dug, flagged at 1 s, dug safely at 6 s, and dug a provable mine at 6.5 s."""
    player = start_window(".../.../.*./*.*")
    player.click(0)
    player.now += 1
    player.flag(9)
    player.now += 5
    player.click(6)
    player.now += 0.5
    player.click(7)
    return player


@pytest.fixture
def watcher(loser):
    loser.keys("v")
    loser.wait_to_read("Accuracy")
    return loser


def test_statistics_count_the_games_of_each_board(start_window):
    player = start_window(Settings(9, 9, 30))
    for seconds in 20, 10:
        player.clear_board(seconds)
        player.keys("f2")
    player.click(0)
    player.click(min(player.game.mines))
    player.keys("1", "s")
    assert "0 games" in player.words and "Win twice" in player.words
    player.click("Next")
    today = date_text(player.current.session.record.started)
    for text in "9x9/30", "3 games 2 won", "67% 0 abandoned", "0 now 2 best", "15.00 s", today:
        assert text in player.words
    player.click("3BV/s", "Efficiency", "Best times", "9x9/30, best 1")
    assert player.ui.top.playback.length == 10


def test_the_history_lists_marks_and_opens_a_replay(loser):
    loser.click("Progress", "History")
    for text in "1 game ", "Logic error 4x3/3", "known board":
        assert text in loser.words
    loser.size = 748, 618
    assert "3BV/S EFFICIENCY" in loser.words
    loser.click("Statistics")
    assert "leave out 1 unranked game" in loser.words
    loser.click("History")
    loser.click("Game 1")
    assert "Replay: 4x3/3" in loser.words
    loser.keys("escape", "escape")
    assert loser.ui.top is loser.screen


def test_a_long_history_has_pages(start_window, monkeypatch):
    monkeypatch.setattr("gui.screens.history.PAGE", 2)
    player = start_window("*.*")
    for _ in range(3):
        player.now += 1
        player.click(0)
        player.keys("f3")
    player.keys("s", "h", "right", "right")
    assert "3 to 3" in player.words and "Game 1" in player.draw().controls


def test_the_last_hundred_games_and_the_trend_show_beside_all_time(start_window):
    player = start_window(Settings(3, 3, 2))
    store_all(player.current.store.history, [loss()] + [win(200 - n) for n in range(100)])
    player.keys("s")
    assert "100% last 100 99% all time" in player.words
    assert "Getting faster since" in player.words and "from 150.0 s to 101.0 s" in player.words
    player.click("Efficiency")
    assert "No clear change" in player.words


def test_the_history_is_filtered_sorted_and_saved_as_it_shows(start_window, home):
    player = start_window()
    for game in win(30), loss(), win(10), win(20):
        finish(player.current.store, game)
    player.keys("s", "h")
    player.click("Filter by outcome", "Option 2", "Sort by Time")
    listed = [name for name in player.draw().controls if name.startswith("Game ")]
    assert listed == ["Game 3", "Game 4", "Game 1"] and "3 games" in player.words
    player.click("Save as CSV")
    player.wait_to_read("Saved as")
    (path,) = home.rglob("history-*.csv")
    assert [row["seconds"] for row in read_csv(path)] == ["10.0", "20.0", "30.0"]
    player.click("Filter by ranked", "Option 3")
    assert "No game fits" in player.words


def test_a_history_that_cannot_be_saved_says_why(loser, home):
    (home / "records").write_text("in the way")
    loser.click("Progress", "History", "Save as CSV")
    loser.wait_to_read("Cannot save the history")
    assert (home / "records").read_text() == "in the way"


def test_a_replay_is_chosen_from_the_folders_or_typed(loser, home):
    loser.keys("ctrl+s")
    (path,) = home.rglob("*4x3*.json")
    loser.click("Progress", "History", "Open a replay", "Up one folder", "Folder records")
    loser.click(f"Replay {path.name}")
    assert "Replay: 4x3/3" in loser.words
    loser.keys("escape", "ctrl+o")
    for typed, answer in ("~" + "x" * 300, "Cannot read"), (f'"{path}" ', "Replay: 4x3/3"):
        loser.ui.control_state.focused, loser.clipboard = "Path", typed
        loser.keys("ctrl+a", "ctrl+v", "enter")
        assert answer in loser.words


def test_a_damaged_history_is_reported_in_place_of_the_figures(start_window, home):
    player = start_window()
    (home / "history.sqlite3").write_bytes(b"not a database" * 100)
    player.keys("s")
    assert "damaged" in player.words and "Win rate" not in player.words


def test_a_history_found_damaged_at_the_start_is_reported(start_window, home):
    (home / "history.sqlite3").write_bytes(b"not a database" * 100)
    player = start_window()
    player.wait_to_read("damaged")
    assert player.ui.top is player.screen


def test_a_replay_keeps_time_and_can_be_paused_and_sped_up(watcher):
    watcher.keys("home", "space")
    watcher.draw()
    watcher.now += 1.1
    assert watcher.faces[9] == Face.FLAG and watcher.faces[6] == Face.HIDDEN
    watcher.keys("space")
    watcher.now += 100
    assert "Next: move 3 of 4" in watcher.words
    watcher.keys("up", "up", "space")
    assert "4×" in watcher.words
    watcher.now += 1.3
    assert "Move 3 of 4" in watcher.words and "Proven safe." in watcher.words
    watcher.now += 9
    assert watcher.faces[7] == Face.BLAST


def test_a_replay_steps_and_scrubs(watcher):
    watcher.keys("end", "left")
    assert "Next: move 4 of 4" in watcher.words
    watcher.keys("home")
    assert set(watcher.faces[1:]) == {Face.HIDDEN} and "first dig is always safe" in watcher.words
    watcher.click("Timeline")
    assert "Next: move 3 of 4" in watcher.words and "0:03" in watcher.words


def test_the_review_opens_on_the_first_mistake_and_says_why_that_cell_was_a_mine(watcher):
    assert "Next: move 4" in watcher.words and "Logic error" in watcher.words
    for _ in range(8):
        if watcher.faces[7] != Tile.PROVEN_MINE:
            watcher.click("Next")
    assert watcher.faces[7] == Tile.PROVEN_MINE


def test_next_and_back_go_through_every_page_of_every_mark(watcher):
    watcher.keys("home")
    for button, stops in ("Next", [0, 1, 2, 3, 4]), ("Back", [4, 3, 2, 1, 0]):
        seen = []
        while len(seen) < 40:
            seen.append(watcher.ui.top.playback.step)
            if not watcher.draw().controls[button].click:
                break
            watcher.click(button)
        assert list(dict.fromkeys(seen)) == stops and len(seen) < 40
    assert not {"Step forward", "Next highlight"} & set(watcher.draw().controls)


@pytest.mark.parametrize("size", [(520, 500), (1366, 768)])
def test_an_expert_review_fits(start_window, size):
    player = start_window()
    player.size = size
    session = Session(replace(PRESETS["expert"], seed=4), name="Ada")
    session.play(Action.DIG, 243)
    for cell in [*sorted(set(range(60)) - session.game.mines), min(session.game.mines)]:
        session.play(Action.DIG, cell)
    player.screen.watch(session.record)
    player.wait_to_read("Next: move")
    for _ in range(30):
        player.click("Next")
        assert "Scroll the review" not in player.draw().controls
        assert not player.ui.top.view.viewport.overflows


def test_best_times_show_every_board_with_a_ranked_win(start_window):
    player = start_window()
    store_all(
        player.current.store.history,
        [win(20.52), loss(), win(20.33), win(1, unranked=[Unranked.ASSISTED])],
    )
    player.screen.show_progress("Best times")
    words = player.words
    order = [words.index(it) for it in ("Beginner", "Expert", "3x3/2", "20.33 s", "20.52 s")]
    assert order == sorted(order) and "1.00 s" not in words


@pytest.mark.parametrize("steps, board", [(0, "000/111/2##/F##"), (2, "000/111/###/F##")])
def test_taking_over_goes_on_from_the_move_shown(watcher, steps, board):
    watcher.keys("end", *["left"] * steps, "enter")
    assert watcher.ui.top is watcher.screen and watcher.board == board
    watcher.click(8)
    assert watcher.game.status is Status.PLAYING and "played before" in watcher.words


def test_a_saved_game_says_where_it_is_and_opens_when_dropped(loser, home):
    loser.keys("ctrl+s")
    (path,) = home.rglob("*4x3*.json")
    assert str(path) in loser.words.replace(" ", "")
    assert open_record(path).moves == loser.current.session.record.moves
    loser.keys("f2", "f1")
    loser.ui.drop(path)
    assert "Replay: 4x3/3" in loser.words and len(loser.ui.screens) == 2


def test_a_dropped_file_that_is_no_record_is_refused(start_window, logic_file):
    player = start_window()
    player.ui.attempt(lambda: player.ui.drop(logic_file))
    assert "Cannot open" in player.words and player.ui.top is player.screen


def test_a_board_code_carries_the_mines_and_the_start(start_window):
    player, friend = start_window(), start_window(Settings(9, 9, 10))
    player.click(77)
    player.keys("ctrl+c")
    assert "Unranked: help taken" in player.words  # the code gives the mines away
    friend.clipboard = player.clipboard
    friend.keys("ctrl+v")
    assert friend.game.mines == player.game.mines and friend.faces[77] == Tile.PROVEN_SAFE
    friend.keys("space")
    assert friend.board == player.board


def test_pasting_something_else_leaves_the_game_alone(start_window):
    player = start_window("*../.../..*")
    player.click(1)
    player.clipboard = "milk, eggs"
    player.keys("ctrl+v")
    assert "not a board code" in player.words and player.board == "#1#/###/###"
