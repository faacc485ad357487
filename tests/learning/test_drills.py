import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from minesweeper.engine.errors import InputError
from minesweeper.learning import coach, progress
from minesweeper.learning.drills import Drill
from minesweeper.learning.lessons import BOARDS, LESSONS
from minesweeper.learning.progress import Progress
from minesweeper.learning.puzzle import Puzzle
from minesweeper.play.game import Action
from minesweeper.play.record import Unranked
from minesweeper.solver.frames import Technique
from tests.conftest import ROOT
from tests.learning.players import history_of, played
from tests.learning.test_lessons import Solver
from tests.records.games import recorded

TODAY = date(2026, 6, 1)
ONE_ONE = Drill(Puzzle.from_text("######/#*S#*#/....../......"), Technique.ONE_ONE)
SAMPLE = Path(__file__).with_name("samples") / "learning-v1.json"


def depth(puzzle, cell):
    """The least logic that decides the cell."""
    solver = Solver(Puzzle(puzzle.cols, puzzle.cells.replace("S", "#").replace("M", "*")))
    rules = solver.by_one, solver.by_two, solver.by_counting
    return next(n for n, rule in enumerate(rules) if cell in rule())


def test_a_crop_needs_the_same_depth_of_logic_as_the_game_did():
    decisions = [it for seed in range(12) for it in coach.decisions(played(seed))]
    depths = set()
    for decision in (it for it in decisions[::3] if it.reason.cells):
        drill, hardness = Drill.of(decision), decision.reason.technique.hardness()
        expected = sum(hardness > it.hardness() for it in (Technique.CORNER, Technique.TWO_NUMBERS))
        is_one_step = len(decision.reason.clues) == expected + 1
        goals = drill.puzzle.where("S", "M")
        assert len(goals) == len(decision.reason.cells)
        needed = max(depth(drill.puzzle, it) for it in goals)
        if expected < 2 and is_one_step:
            assert len(drill.puzzle) < len(decision.position.numbers)
            assert needed == expected, drill
            depths.add(expected)
    assert depths >= {0, 1}


def test_a_poor_guess_is_drilled_on_the_position_in_which_it_was_made():
    record = recorded("*.*.*./....../*...*./....../..*.../.....*", "dig 1, dig 6")
    (guess,) = coach.decisions(record)
    assert guess.is_missed
    exercise = Drill.of(guess).exercise()
    assert sorted(exercise.position.numbers, key=str) == sorted(guess.position.numbers, key=str)


def test_a_drill_is_turned_or_mirrored_and_solved_by_its_cell():
    exercises = [ONE_ONE.exercise() for _ in range(40)]
    assert len({it.puzzle for it in exercises}) > 3
    for exercise in exercises:
        exercise.play(Action.DIG, *exercise.puzzle.where("S"))
        assert exercise.solved


def test_it_comes_back_at_growing_intervals_until_it_is_solved_quickly():
    drill, gaps = ONE_ONE, []
    for is_clean, seconds in [(False, 2), (True, 2), (True, 40), (True, 40), (False, 2), (True, 2)]:
        drill = drill.after(is_clean, seconds, TODAY)
        gaps.append((drill.due - TODAY).days)
    assert gaps == [1, 3, 7, 14, 1, 3]
    assert drill.after(True, 2, TODAY).due is None


def studied(records):
    kept, history = Progress(), history_of(records)
    while kept.study(history):
        pass
    return kept


def test_games_that_began_together_each_count():
    first, second = played(0), played(1)
    kept = studied([first, replace(second, started=first.started)])
    assert kept.advice().text.startswith("Play 8 more games")


def test_a_game_left_after_one_dig_neither_counts_nor_pushes_another_out(monkeypatch):
    monkeypatch.setattr("minesweeper.learning.progress.LATEST_GAMES", 2)
    restarts = [replace(it, moves=it.moves[:1]) for it in map(played, (1, 2, 3))]
    assert studied([played(0), *restarts]).advice().text.startswith("Play 9 more games")


def test_mistakes_become_ten_drills_a_day():
    kept = studied(played(seed, "1-1", 0.7, 8) for seed in range(20))
    due = kept.drills_due(TODAY)
    assert kept.drills_note(TODAY) == "10 drills for today, about 5 minutes."
    for drill in due:
        exercise = drill.exercise()
        exercise.hint()
        assert kept.drilled(drill, exercise, 3, TODAY) == "It comes back tomorrow."
    assert kept.drills_note(TODAY) == "Done for today. The next is due tomorrow."
    tomorrow = Progress().drills_due(TODAY + timedelta(1))
    assert {it.puzzle for it in tomorrow} == {it.puzzle for it in due}


@pytest.mark.parametrize(("mark", "wanted"), [(Unranked.ASSISTED, 7), (Unranked.IMPORTED, 10)])
def test_games_with_hints_count_but_not_other_peoples(mark, wanted):
    kept = studied(replace(played(seed), unranked=frozenset({mark})) for seed in range(3))
    assert kept.advice().text.startswith(f"Play {wanted} more games")


def test_only_the_latest_games_are_kept(monkeypatch):
    monkeypatch.setattr(progress, "LATEST_GAMES", 2)
    studied(map(played, range(2)))
    assert studied(map(played, range(2, 5))).advice().text.startswith("Play 8 more games")


def test_version_1_opens_whole(home):
    (home / "learning.json").write_bytes(SAMPLE.read_bytes())
    kept = Progress()
    kept.solved(LESSONS["chords"], BOARDS - 1)
    assert kept.lessons_done() == {"numbers", "flags", "chords"}
    assert kept.next_lesson().name == "1-1"
    assert kept.advice().text.startswith("Play 9 more games")
    assert kept.drills_due(TODAY) == [replace(ONE_ONE, due=TODAY, streak=1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 2}', "newer"), ('{"version": 1', "damaged"), ("[]", "damaged")],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(home, text, cause):
    (home / "learning.json").write_text(text)
    with pytest.raises(InputError, match=rf"learning\.json.*{cause}"):
        Progress().solved(LESSONS["flags"], BOARDS - 1)
    assert (home / "learning.json").read_text() == text


FINISHES = """
import sys
from types import SimpleNamespace
from minesweeper.learning.progress import Progress

for number in range(20):
    Progress().solved(SimpleNamespace(name=f"{sys.argv[1]} {number}"), 3)
"""


def test_two_processes_lose_no_tick():
    both = [subprocess.Popen([sys.executable, "-c", FINISHES, name], cwd=ROOT) for name in "ab"]
    assert [process.wait() for process in both] == [0, 0]
    assert len(Progress().lessons_done()) == 40


def test_the_oldest_drills_make_room(monkeypatch):
    games = [played(seed, "1-1", 0.7, 8) for seed in range(6)]
    monkeypatch.setattr(progress, "MAX_DRILLS", 2)
    kept = studied(games).drills()
    latest = [decision for game in games[-2:] for decision in coach.decisions(game)]
    assert len(kept) == 2 and set(kept) <= set(map(Drill.of, latest))
