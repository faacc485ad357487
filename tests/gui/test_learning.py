"""The top bar, the offer to learn, lessons, the coach and drills."""

import subprocess
import sys
from concurrent.futures import Future
from itertools import combinations

import pytest

from gui.paint.box import Box
from gui.screens.learn import DrillSeries, ExerciseScreen
from gui.ui import SMALLEST
from minesweeper import Settings, Status
from minesweeper.engine.board import Face
from minesweeper.learning.coach import FEWEST_GAMES, Advice, TechniqueLine
from minesweeper.learning.drills import Drill
from minesweeper.learning.lessons import BOARDS, LESSONS
from minesweeper.learning.progress import Progress
from minesweeper.learning.puzzle import HIDDEN, MINE, SAFE_GOAL, Puzzle
from minesweeper.solver.frames import Technique
from minesweeper.solver.odds import analyse
from tests.gui.desktop import ROOT

SECTIONS = "Play", "Learn", "Daily", "Progress"
OFFER = "Teach me"


def solve(player):
    exercise = player.ui.top.exercise
    while not exercise.solved:
        puzzle, analysis = exercise.puzzle, analyse(exercise.position)
        if safe := analysis.safe & puzzle.where(HIDDEN, SAFE_GOAL):
            player.click(min(safe))
        else:
            player.flag(min(analysis.mines - exercise.position.flags))
        assert exercise.puzzle != puzzle


@pytest.mark.parametrize("size", [(720, 500), (831, 600), (832, 600), (1366, 768), (2560, 1400)])
def test_the_sections_keep_their_places_and_nothing_in_the_bar_overlaps(start_window, size):
    player, places = start_window(Settings(16, 30, 99, level="medium")), set()
    player.size = size
    for section in reversed(SECTIONS):
        player.click(section)
        controls = player.draw().controls
        places.add(tuple(controls[it].box for it in SECTIONS))
        boxes = [it.box.inset(0.1) for it in controls.values() if it.box.y < 50]
        assert not any(one.touches(other) for one, other in combinations(boxes, 2))
        assert all(box.overlap(Box(0, 0, *size)) == pytest.approx(box) for box in boxes)
    assert len(places) == 1 and player.ui.top is player.screen


def test_leaving_play_stops_the_clock_and_loses_nothing(start_window):
    player = start_window()
    player.click(0)
    player.now += 3
    board = player.board
    for place in "Learn", "Start", "Go back", "Daily", "Progress", "Help", "Close", "Play":
        player.click(place)
        player.now += 10
    session = player.current.session
    assert (player.board, session.seconds, session.unranked) == (board, 13, set())


@pytest.mark.parametrize("answer", [OFFER, "No thanks", "Learn"])
def test_the_offer_to_learn_ends_with_its_answer(start_window, answer):
    player = start_window()
    assert player.game.settings == Settings() and player.game.status is Status.READY
    assert OFFER in player.words
    player.click(answer)
    assert ("0 of 13 lessons" in player.words) == (answer in (OFFER, "Learn"))
    player.click("Play", "New game")
    assert OFFER not in player.words
    player.current.close()
    assert OFFER not in start_window().words


def test_a_lesson_is_played_through_and_remembered(start_window):
    player = start_window()
    player.click("Learn", "Start")
    for number in range(1, BOARDS + 1):
        assert f"Board {number} of {BOARDS}" in player.words and not Progress().lessons_done()
        solve(player)
        player.click("Next board" if number < BOARDS else "Finish")
        player.now += 1
    assert "1 of 13 lessons" in player.words
    later = start_window()
    later.click("Learn")
    assert "Next: Flagging" in later.words


def test_a_wrong_move_is_explained_and_taken_back(start_window):
    player = start_window()
    player.click("Learn", "The 1-2-1 pattern")
    faces, mines = player.faces, player.ui.top.exercise.puzzle.where(MINE)
    assert f"Mines left {len(mines)}" in player.words
    mine = min(analyse(player.ui.top.exercise.position).mines)
    player.now += 1
    player.click(mine)
    assert "Taken back" in player.words
    while "Got it" not in player.draw().controls:
        player.click("Next")
    player.click("Got it")
    assert player.faces == faces and "Taken back" not in player.words
    player.click("Hint")
    assert player.ui.top.view.marks
    player.flag(mine)
    assert player.faces[mine] == Face.FLAG and f"Mines left {len(mines) - 1}" in player.words


def test_a_mistake_becomes_a_drill_and_the_day_can_be_finished(start_window):
    player = start_window(".../.../.*./*.*")
    player.click(0, 7, "Progress", "Coach")
    player.wait_to_read(f"Play {FEWEST_GAMES - 1} more games")
    assert "1 drill for today" in player.words
    player.click("Start")
    assert "Drill 1 of 1" in player.words
    player.now += 1
    solve(player)
    assert "It comes back in 3 days" in player.words
    player.click("Finish")
    assert "Done for today" in player.words and "Start" not in player.draw().controls


def test_a_drill_as_large_as_expert_shows_whole_in_the_smallest_window(start_window):
    player = start_window()
    player.size = SMALLEST
    puzzle = Puzzle.from_text("/".join(["." * 30] * 15 + ["*" + "." * 29]))
    player.ui.open(ExerciseScreen(player.ui, DrillSeries([Drill(puzzle, Technique.SAFEST)])))
    assert len(player.faces) == 480 and not player.ui.top.view.viewport.overflows


def test_the_coach_shows_its_table_and_leads_to_the_lesson(start_window, monkeypatch):
    lesson = LESSONS["1-2"]
    lines = [TechniqueLine(LESSONS["1-1"], 2, 2, None), TechniqueLine(lesson, 40, 10, 3.25)]
    monkeypatch.setattr(Progress, "advice", lambda *_: Advice("It came up often.", lesson, lines))
    player = start_window()
    player.click("Progress", "Coach")
    for text in "Worth practising: The 1-2 pattern", "came up often", "3.2 s 10 (25%) 40":
        assert text in player.words
    player.click("Practise")
    assert "The 1-2 pattern Board 1 of 4" in player.words


@pytest.mark.parametrize("section", [["Learn"], ["Progress", "Coach"]])
def test_damaged_progress_is_reported_and_left_alone(start_window, home, section):
    (home / "learning.json").write_text("{")
    player = start_window()
    player.click(*section)
    assert "is damaged" in player.words and (home / "learning.json").read_text() == "{"


def test_the_window_starts_without_the_lessons():
    code = "import sys, gui.app; print([it for it in sys.modules if 'learning' in it])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"


def test_a_lesson_resumes_where_it_was_left_and_a_solved_board_looks_won(start_window):
    player = start_window()
    player.click("Learn", "Start")
    for _ in range(2):
        player.now += 1
        solve(player)
        assert Face.HIDDEN not in player.faces and "Mines left 0" in player.words
        player.click("Next board")
    later = start_window()
    later.click("Learn", "What a number means")
    assert f"Board 3 of {BOARDS}" in later.words and not Progress().lessons_done()


def test_the_coach_asks_for_no_more_games_until_it_has_seen_those_there_are(
    start_window, monkeypatch
):
    study = Future()
    monkeypatch.setattr("gui.screens.progress.in_background", lambda _: study)
    player = start_window()
    player.click("Progress", "Coach")
    assert "Looking over your games" in player.words and "more games" not in player.words
    study.set_result(0)
    player.wait_to_read(f"Play {FEWEST_GAMES} more games")
