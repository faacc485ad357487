"""The students' worked examples, and the `logic` that they call."""

import pytest

from minesweeper.course.examples import NoAnswer, NotStarted, SixFunctions, StudentFile
from minesweeper.course.runner import Connection
from minesweeper.engine.contract import PARTS
from tests.assignment import test_game_logic
from tests.course.gallery import CORRECT, solution

WRONG = {
    1: "def define_bomb_positions(positions, number, possibilities): return {1, 2}",
    2: "def number_values(grid, bomb_positions): grid[1] = 1",
    3: "def find_blanks(grid, blank_index): return [i for i in range(256) if grid[i] == 0]",
    4: "def check_win_condition(pressed_buttons, bomb_positions): return any(pressed_buttons)",
    5: "def write_score(name, date, seconds, is_win): open('high_scores.csv', 'w').write(name)",
    6: "def get_top_five_scores(): return open('high_scores.csv').readlines()",
}


@pytest.fixture(scope="module")
def worker():
    with Connection() as worker:
        yield worker


@pytest.fixture
def run_example(worker, tmp_path):
    def run(part, source):
        (tmp_path / "game_logic.py").write_text(source, encoding="utf-8")
        logic = SixFunctions(StudentFile(tmp_path / "game_logic.py", worker))
        getattr(test_game_logic, f"test_part{part}_example")(logic)

    return run


@pytest.mark.parametrize("entry", CORRECT, ids=str)
def test_every_correct_reading_passes(entry, run_example):
    run_example(entry.part, solution(**{f"part{entry.part}": entry.source}))


@pytest.mark.parametrize("part", PARTS)
def test_a_wrong_answer_fails(part, run_example):
    with pytest.raises(AssertionError):
        run_example(part, WRONG[part])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "used up its steps .line 2 of game_logic.py"),
        ("return 1 / 0", "raised ZeroDivisionError"),
        ("return input()", "input"),
        ("exit()", "exit"),
    ],
)
def test_a_call_with_no_answer_is_told_in_a_sentence(body, said, run_example):
    with pytest.raises(NoAnswer, match=said):
        run_example(3, f"def find_blanks(grid, blank_index):\n    {body}\n")


@pytest.mark.parametrize("source", ["", "\0", "def find_blanks(grid, blank_index): pass"])
def test_an_unwritten_part_is_not_tried(source, run_example):
    with pytest.raises(NotStarted):
        run_example(3, source)


def test_trouble_at_the_top_level_spoils_no_example(run_example):
    run_example(4, f"input()\nwhile True: pass\n{solution()}\ndef broken(:\n")
