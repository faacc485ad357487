"""A dropped-in game_logic.py: right ones play, wrong ones show, broken ones are named."""

import time
from textwrap import dedent

import pytest

from minesweeper import Game, LogicFault, Settings, Status
from minesweeper.engine.logic import GuardedLogic, is_model_answer, load_logic
from minesweeper.engine.runner import child
from scripts.model_answer import record
from tests.course.gallery import solution
from tests.engine.test_against_oracle import play_both

CORRECT = f"import os\n{solution()}\n"
CORRECT_LINES = len(CORRECT.splitlines())
OPEN_BOARD = "..../..../..../...*"


@pytest.fixture
def logic_with(tmp_path):
    """A correct solution, with some of its functions written again below it."""

    def load(code):
        path = tmp_path / "game_logic.py"
        path.write_text(CORRECT + dedent(code).lstrip("\n"), encoding="utf-8")
        return load_logic(path)

    return load


def test_only_a_recorded_file_goes_unguarded_and_only_a_correct_one_is_recorded(
    logic_with, tmp_path, monkeypatch
):
    digests = tmp_path / "model_answer.json"
    digests.write_text('"out of date"')
    monkeypatch.setattr("minesweeper.engine.logic.DIGEST_FILE", digests)
    for code, is_correct in ("def find_blanks(a, b): return []", False), ("# edited", True):
        before = logic_with(code)
        assert isinstance(before, GuardedLogic) and not is_model_answer(before)
        assert record(before.path, digests) == is_correct
        after = load_logic(before.path)
        assert is_model_answer(after) == is_correct != isinstance(after, GuardedLogic)


@pytest.mark.parametrize(
    ("raised", "problem"),
    [
        ("PermissionError(13, 'Permission denied', 'a.csv')", "Permission denied: 'a.csv'"),
        ("OSError('too large')", "too large"),
        ("ValueError('OSError')", ""),
    ],
)
def test_a_fault_says_whether_a_file_was_the_problem(logic_with, raised, problem):
    with pytest.raises(LogicFault) as caught:
        logic_with(f"def write_score(): raise {raised}").call("write_score")
    assert caught.value.file_problem == problem


def test_a_solution_in_another_style_plays_every_board(logic_with):
    logic = logic_with("""
        fill = number_values
        def number_values(grid, bomb_positions):
            assert len(grid) == 256 and all(grid[bomb] == "b" for bomb in bomb_positions)
            print("returned, not filled in")
            filled = list(grid)
            fill(filled, bomb_positions)
            return tuple(filled)
        def find_blanks(grid, blank_index):
            assert len(grid) == 256
            def visit(queue, seen):
                if not queue:
                    return seen
                if queue[0] in seen or grid[queue[0]] != 0:
                    return visit(queue[1:], seen)
                at = queue[0]
                sides = [i for i in (at - 1, at + 1) if i // 16 == at // 16]
                ends = [i for i in (at - 16, at + 16) if 0 <= i < 256]
                return visit(queue[1:] + sides + ends, seen | {at})
            yield from visit([blank_index], set()) - {blank_index}
        def check_win_condition(pressed_buttons, bomb_positions):
            return sum(pressed_buttons) == 256 - len(bomb_positions)
    """)
    for seed, (rows, cols, density) in enumerate([(9, 9, 0.12), (16, 30, 0.2), (33, 17, 0.001)]):
        play_both(rows, cols, density, seed, logic)


def test_part_1_deals_the_classic_game_and_only_mines_under_the_dig_move(logic_with):
    logic = logic_with("def define_bomb_positions(a, b, c): return set(range(40))")
    game = Game(Settings(first_click="safe"), logic=logic)
    game.dig(5)
    assert set(range(40)) - game.mines == {5}
    assert len(game.mines) == 40


def test_a_wrap_around_bug_shows_on_the_board(logic_with):
    logic = logic_with("""
        def number_values(grid, bomb_positions):
            steps = (-17, -16, -15, -1, 1, 15, 16, 17)
            return [sum(i + step in bomb_positions for step in steps) for i in range(256)]
    """)
    game = Game(Settings(16, 16, 1), mines={15}, logic=logic)
    game.dig(16)
    assert game.position.numbers[16] == 1


def test_the_engine_has_no_flood_fill_of_its_own(logic_with):
    game = Game.from_layout(OPEN_BOARD, logic=logic_with("def find_blanks(a, b): return []"))
    assert sorted(game.dig(0)) == [0, 1, 4, 5]


def test_the_engine_has_no_win_check_of_its_own(logic_with):
    logic = logic_with("def check_win_condition(a, b): return False")
    game = Game.from_layout(OPEN_BOARD, logic=logic)
    assert len(game.dig(0)) == 15
    assert game.status is Status.PLAYING


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "part", "line", "cause"),
    [
        ("def define_bomb_positions(a, b, c):\n  pass", 1, 1, "returned None, not a set"),
        ("def define_bomb_positions(a, b, c):\n  return {1}", 1, 1, "1 positions, not 40"),
        ("def define_bomb_positions(a, b, c):\n  return {256}", 1, 1, "256, which is not a cell"),
        ("def number_values(grid, b):\n  grid[256] = 0", 2, 2, "IndexError"),
        ("def number_values(grid, b):\n  grid.clear()", 2, 1, "no longer has 256"),
        ("def number_values(grid, b):\n  return ['1'] * 256", 2, 1, "holds '1'"),
        ("def number_values(grid, b):\n  raise NotImplementedError", 2, 2, "not written yet"),
        ("def find_blanks(a, b):\n  return find_blanks(a, b)", 3, 2, "RecursionError"),
        ("def find_blanks(a, b):\n  exit()", 3, 2, "exit()"),
        ("def find_blanks(a, b):\n  input()", 3, 2, "input()"),
        ("def find_blanks(a, b):\n  os._exit(0)", 3, 1, "stopped Python itself"),
        ("def find_blanks(a, b):\n  return (", 3, 2, "SyntaxError"),
        ("def find_blanks(a):\n  pass", 3, 1, "TypeError"),
        ("def find_blanks(a, b):\n  return [object()]", 3, 1, "object"),
        ("def check_win_condition(a, b):\n  return 'yes'", 4, 1, "not True or False"),
        ("def check_win_condition(a, b):\n  raise KeyboardInterrupt", 4, 2, "KeyboardInterrupt"),
        ("def check_win_condition(a, b):\n  while True: pass", 4, 2, "endless loop"),
        ("def check_win_condition(a, b):\n  sum(range(10**15))", 4, 2, "endless loop"),
        ("import time\ntime.sleep(60)", None, 2, "endless loop"),
        ("import no_such_module", None, 1, "ModuleNotFoundError"),
    ],
)
def test_a_broken_file_is_named_and_the_board_is_unchanged(logic_with, code, part, line, cause):
    game = Game(logic=logic_with(code))
    with pytest.raises(LogicFault) as caught:
        game.dig(0)
    assert (caught.value.part, caught.value.line) == (part, CORRECT_LINES + line)
    assert cause in str(caught.value)
    assert (game.status, game.mines) == (Status.READY, None)
    assert game.position == Game().position


@pytest.mark.slow
def test_the_game_goes_on_after_a_loop_that_swallows_every_exception(logic_with):
    logic = logic_with("""
        def find_blanks(grid, blank_index):
            while True:
                try:
                    while True: print("again")
                except BaseException:
                    pass
    """)
    game = Game.from_layout(OPEN_BOARD, logic=logic)
    with pytest.raises(LogicFault, match=r"Part 3.*endless loop"):
        game.dig(0)
    assert game.dig(14) == [14]


def test_a_missing_function_is_not_replaced_by_ours(logic_with):
    with pytest.raises(LogicFault, match=r"Part 2.*no function"):
        Game(logic=logic_with("del number_values")).dig(0)


def test_only_a_live_breakpoint_lifts_the_guard(logic_with):
    assert not isinstance(logic_with("def unused(): breakpoint()"), GuardedLogic)
    assert isinstance(logic_with("# breakpoint()"), GuardedLogic)


@pytest.mark.slow
def test_a_slow_start_of_python_is_not_held_against_the_move(logic_with, monkeypatch):
    monkeypatch.setattr("minesweeper.engine.logic.MOVE_SECONDS", 1)
    monkeypatch.setattr(child, "START", f"import time; time.sleep(1.1){child.START}")
    logic = logic_with("import time\ndef find_blanks(grid, start): time.sleep(0.05); return [7]")
    started = time.monotonic()
    for _ in range(2):
        assert logic.call("find_blanks", [], 0, started=started).value == [7]


def test_a_plain_open_writes_utf8_whatever_the_locale(logic_with, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    logic_with("").call("write_score", "Łukasz", "2024-01-02", 3, True, folder=tmp_path)
    assert (tmp_path / "high_scores.csv").read_text("utf-8") == "Łukasz,2024-01-02,3,True\n"


def test_a_python_that_cannot_start_is_a_fault_not_a_crash(logic_with, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.executable", str(tmp_path / "absent"))
    with pytest.raises(LogicFault, match="through no fault of its own"):
        logic_with("").call("find_blanks", [], 0)
