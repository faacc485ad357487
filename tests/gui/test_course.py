"""The window with a student's game_logic.py."""

import subprocess
import sys
from dataclasses import replace

import pytest

from minesweeper import Status
from minesweeper.course.results import Edit
from tests.gui.desktop import ROOT, wait_for

CRASH = "\n\ndef find_blanks(grid, blank_index):\n    return [grid[999]]\n"
HANG = "\n\ndef find_blanks(grid, blank_index):\n    while True: pass\n"
WRAPS = """

def number_values(grid, bomb_positions):
    steps = -17, -16, -15, -1, 1, 15, 16, 17
    for cell in set(range(256)) - bomb_positions:
        grid[cell] = sum(cell + step in bomb_positions for step in steps)
"""


@pytest.fixture
def edit(logic_file):
    """Saves the model answer with something added, and returns the number of its last line."""
    model = logic_file.read_text("utf-8")

    def save(addition):
        logic_file.write_text(model + addition, "utf-8")
        return len((model + addition).splitlines())

    return save


def test_the_model_answer_is_not_checked(start_window):
    player = start_window()
    player.screen.tick()
    assert "Part 1" not in player.words
    assert not player.screen.watcher.is_busy


@pytest.mark.parametrize("addition, cause", [(CRASH, "IndexError"), (HANG, "endless loop")])
def test_a_fault_shows_its_part_line_and_cause_and_changes_nothing(
    start_window, edit, capsys, addition, cause
):
    line = edit(addition)
    player = start_window()
    before = player.faces
    player.click(0)
    for text in "Part 3 failed", f"line {line}", cause, addition.splitlines()[-1].strip():
        assert text in player.words
    assert player.faces == before and player.game.status is Status.READY
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("size", [(1272, 686), (800, 686)], ids=["own column", "in the card"])
def test_the_panel_shows_each_part_and_explains_a_failure(start_window, edit, size):
    edit(WRAPS)
    player = start_window()
    player.size = size
    player.wait_to_read("Rows wrap round")
    assert "Part 1 correct 10 / 10" in player.words and "Part 2 partly right" in player.words
    player.click("Part 2")
    assert "expected" in player.words and "WHAT TO TRY" in player.words


def test_saving_reloads_the_rules_under_the_game_and_clears_the_panel(start_window, edit):
    edit(WRAPS)
    player = start_window("/".join(["." * 15 + "*", "*" * 16, "." * 16]))
    player.click(0)
    player.wait_to_read("Rows wrap round")
    assert player.faces[0] == 3
    edit("\n# mended\n")
    player.wait_to_read("All six parts are correct")
    assert player.faces[0] == 2 and "Part 2" not in player.words


def test_a_file_that_is_saved_in_two_steps_is_read_once_it_is_whole(start_window, edit, logic_file):
    player = start_window()
    logic_file.unlink()
    player.screen.tick()
    player.screen.tick()
    logic_file.write_text("")
    player.screen.tick()
    assert "Reloaded" not in player.words
    edit(CRASH)
    player.wait_to_read("Reloaded")
    wait_for(lambda: player.screen.tick() or player.screen.watcher.report, "the report")
    assert player.screen.watcher.has_work and "IndexError" in player.words


def test_a_save_that_breaks_the_game_under_way_is_not_announced_as_good_news(start_window, edit):
    player = start_window()
    player.click(0)
    edit(CRASH)
    player.wait_to_read("Part 3 failed")
    assert "Reloaded" not in player.words


def test_an_empty_file_still_opens(start_window, logic_file):
    logic_file.write_text("")
    player = start_window()
    player.wait_to_read("0 / 60")
    player.click(0)
    assert "Part 1 is not written yet" in player.words and player.words.count("not started") == 6


def test_the_failing_input_is_stepped_from_the_dialog_and_follows_the_file(start_window, edit):
    line = edit(CRASH)
    player = start_window()
    player.wait_to_read("IndexError")
    player.click("Part 3")
    assert "find_blanks(grid, 165)" in player.words
    player.click("Watch it run, step by step")
    player.wait_to_read("step 1 of 3")
    assert "The failing input" in player.words
    player.click("Go to the trouble")
    assert f"Line {line} crashes here with IndexError" in player.words
    edit("\n# mended\n")
    player.wait_to_read("to_visit")
    player.keys("end")
    assert "It returned [165]" in player.words


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1366, 688), (520, 500)])
def test_a_correct_search_is_stepped_both_ways_from_any_blank(start_window, edit, size):
    edit("\nMINE = True\n")
    player = start_window()
    player.size = size
    wait_for(lambda: player.screen.tick() or player.screen.watcher.report, "the report")
    player.draw()
    player.keys("c")
    blank = player.ui.top.given["grid"].index("0")
    player.click(f"Cell {blank}")
    player.wait_to_read(f"find_blanks(grid, {blank}) is called")
    first = player.words
    player.keys("right", "right", "left")
    assert "step 2 of" in player.words and "Waiting: 0" in player.words
    player.keys("space")
    player.now += 1.1
    assert "step 5 of" in player.words
    player.keys("home")
    assert player.words == first
    player.keys("1")
    player.wait_to_read("Bombs: 0")
    player.keys("down", "down")
    assert "Bombs: 2" in player.words
    player.keys("up")
    assert "Bombs: 1" in player.words


def test_the_dialog_shows_prints_and_a_near_miss_but_not_the_edit(start_window, edit):
    edit(CRASH)
    player = start_window()
    player.wait_to_read("IndexError")
    watcher = player.screen.watcher
    parts = list(watcher.report.parts)
    failure = replace(parts[2].failures[0], printed="now at 165\n")
    slip = Edit(7, "a missing return", "old text", "new text")
    parts[2] = replace(parts[2], failures=(failure,), near_miss=(slip,))
    watcher.report = replace(watcher.report, parts=tuple(parts))
    player.click("Part 3")
    assert "now at 165" in player.words and "line 7: a missing return" in player.words
    assert "old text" not in player.words and "new text" not in player.words


def test_the_window_starts_without_the_checks_or_the_recorder():
    code = "import sys, gui.app; print([it for it in sys.modules if 'course' in it])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"


def test_a_full_temporary_folder_is_told_and_gives_no_marks(start_window, edit, monkeypatch):
    monkeypatch.setattr("minesweeper.course.runner.MIN_FREE_BYTES", 2**70)
    edit(WRAPS)
    player, told = start_window(), []
    monkeypatch.setattr(player.screen.ui, "complain", told.append)
    wait_for(lambda: player.screen.tick() or told, "the message")
    assert "it is full" in told[0] and player.screen.watcher.report is None
