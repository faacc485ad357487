"""Files that hang, crash, chatter or are half written."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from minesweeper.course import runner
from minesweeper.course.checker import check_file
from minesweeper.course.results import State
from minesweeper.course.text import explain
from minesweeper.engine.contract import MAX_SOURCE_BYTES
from minesweeper.engine.logic import LogicFault, load_logic
from minesweeper.engine.paths import SHIPPED_LOGIC
from tests.course.gallery import BASE, solution

pytestmark = pytest.mark.slow

leaves_the_worker_unharmed = pytest.mark.usefixtures("reused_workers")
FULL = [10, 15, 15, 5, 5, 10]


def scores(report):
    return [part.score for part in report.parts]


def part4(*body):
    lines = ["def check_win_condition(pressed_buttons, bomb_positions):", *body]
    return "\n    ".join(lines) + "\n"


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        (["while True:", "    pass"], "endless-loop"),
        (
            ["while True:", "    try: print('x' * 10_000)", "    except BaseException: pass"],
            "endless-loop",
        ),
        (["import time", "while True: time.sleep(1)"], "endless-loop"),
        (["seen = []", "while True:", "    seen = seen + [seen.count(0)]"], "endless-loop"),
        (["import os", "os._exit(0)"], "exits"),
        (["exit()"], "exits"),
        (["input('Well? ')"], "waits-for-input"),
        (["raise KeyboardInterrupt"], "exception"),
        (
            ["import sys", "sys.setrecursionlimit(10**8)", "check_win_condition(0, 0)"],
            "runaway-recursion",
        ),
        (
            ['print(\'["outcome", {"value": true}]\', flush=True)', "return 'x' * 10**7"],
            "wrong-type",
        ),
        (["import itertools", "return itertools.count(1)"], "wrong-type"),
        (["import builtins, os", "builtins.open = None", "os.chdir('..')", "1 / 0"], "exception"),
    ],
)
def test_only_the_unruly_part_loses_marks(body, mistake, marked):
    report = marked(solution(part4=part4(*body)), parts=[3, 4, 5])
    assert scores(report) == [15, 0, 5]
    assert report.parts[1].failures[0].mistake.key == mistake
    assert len(repr(report)) < 20_000


def test_a_part_that_wrecks_the_folder_does_not_spoil_the_next(marked):
    wreck = part4("import os", "os.remove('high_scores.csv')", "os.mkdir('high_scores.csv')")
    assert scores(marked(solution(part4=wreck), parts=[4, 5, 6])) == [0, 5, 10]


@leaves_the_worker_unharmed
def test_an_endless_loop_is_named_by_its_line(marked):
    source = part4("index = 0", "while index < 256:", "    for _ in 'ab':", "        len('')")
    (failure,) = marked(source, parts=[4]).parts[0].failures
    assert (failure.line, failure.code) == (3, "while index < 256:")


@leaves_the_worker_unharmed
def test_a_loop_that_is_endless_on_some_boards_keeps_the_other_marks(marked):
    source = BASE[4].replace(
        "    return True", "    while not bomb_positions: pass\n    return True"
    )
    assert marked(source, parts=[4]).total == 4


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_call_that_exhausts_the_memory_is_a_failure(marked):
    report = marked(solution(part4=part4("return bytearray(2**30)")), parts=[4, 5])
    assert scores(report) == [0, 5]
    assert report.parts[0].failures[0].mistake.key == "out-of-memory"


@pytest.mark.parametrize(
    "body", ["9**9**9**9", "import threading; threading.Event().wait()", "import os; os.abort()"]
)
def test_what_steps_cannot_count_is_held_and_not_marked(body, marked, part4_has_little_time):
    report = marked(solution(part4=part4(body)), parts=[4, 5])
    assert [part.state for part in report.parts] == [State.HELD, State.CORRECT]


def test_waiting_is_not_held_against_a_call(marked):
    pause = "import threading\nif not bomb_positions: threading.Event().wait(1.5)\n"
    source = BASE[4].replace("    for index", "    " + pause.replace("\n", "\n    ") + "for index")
    assert marked(source, parts=[4]).total == 5


def test_a_stalled_machine_gives_the_model_answer_no_mark(marked, monkeypatch):
    monkeypatch.setattr(runner, "PART_SECONDS", 0)
    report = marked(SHIPPED_LOGIC.read_bytes())
    assert report.held and {part.state for part in report.parts} <= {State.HELD, State.CORRECT}


@pytest.mark.parametrize(
    "code",
    [
        "name = input('Name? ')",
        "exit()",
        "import os; os._exit(0)",
        "while True: print('hello')",
        "print(find_blanks([0] * 256, 0))",
        "assert 1 == 2",
        "def test():\n    write_score('me', 'today', 1, True)\n    print('ok')\ntest()",
        "find_blanks = find_blanks([0] * 256, 0); print(find_blanks)",
        "from main import PLAYER_NAME",
        "this is not Python",
        "return 5",
    ],
)
@leaves_the_worker_unharmed
def test_top_level_code_gets_a_note_and_costs_nothing(code, marked):
    report = marked(f"{solution()}\n{code}\n", parts=[3, 5, 6])
    assert scores(report) == [15, 5, 10]
    assert len(report.notes) == 1


@pytest.mark.parametrize("code", ["assert 1 == 2", "print(find_blanks([], 0))", "while 1: pass"])
@leaves_the_worker_unharmed
def test_the_checks_and_the_game_agree_on_the_line_that_stops_it(code, marked, tmp_path):
    report = marked(f"{solution()}\n{code}\n", parts=[4])
    with pytest.raises(LogicFault) as caught:
        load_logic(tmp_path / "game_logic.py").call("check_win_condition", [], set())
    assert report.blocking_lines == (caught.value.line,)


@pytest.mark.parametrize("body", ["return []", "return False", "return bomb_positions", "..."])
@leaves_the_worker_unharmed
def test_the_checks_and_the_game_agree_on_what_is_a_stub(body, marked, tmp_path):
    assert marked(part4(body), parts=[4]).parts[0].state is State.NOT_STARTED
    assert 4 in load_logic(tmp_path / "game_logic.py").unwritten


@pytest.mark.parametrize(
    "extra",
    [
        'def old():\n    """\ndef older():\n    pass\n"""\n',
        '"""\n' + "commented = out\n" * 300 + '"""\n',
        "import functools\n@functools.cache\n@functools.cache\ndef twice(): pass\n",
        "TOTAL = 1 + \\\nlen('a')\nPAIR = [\nTOTAL,\nTOTAL\n]\n",
    ],
    ids=range(4),
)
@leaves_the_worker_unharmed
def test_a_statement_that_goes_on_at_the_margin_is_kept_whole(extra, marked):
    report = marked(extra + BASE[4], parts=[4])
    assert (report.total, report.notes) == (5, ())


@leaves_the_worker_unharmed
def test_functions_after_an_exit_are_marked_and_a_main_block_is_not_run(marked):
    report = marked(
        f"import sys\nsys.exit()\n{solution()}\nif __name__ == '__main__':\n    input()\n"
    )
    assert scores(report) == FULL
    (note,) = report.notes
    assert note.startswith("Line 2 called exit().") and "the game cannot get past it" in note


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "for index in range(256):\n        if index in",
            "for index in range(256)\n        if index in",
        ),
        ("divmod(index, 16)", "divmod(index, 16"),
        ("count = 0", "count = 'zero"),
        ("count = 0", '"""never closed'),
        ("        count = 0", "       count = 0"),
        ("        count = 0", "\tcount = 0"),
        ("count = 0", "nonlocal count"),
        ("def number_values(grid, bomb_positions):", "def number_values(grid, bomb_positions)"),
    ],
)
@leaves_the_worker_unharmed
def test_a_syntax_error_spoils_one_function_and_its_line_is_shown(old, new, marked):
    remark = '"""\ndef number_values(old, attempt):\nnot code\n"""\n'
    source = remark + solution(part2=BASE[2].replace(old, new)) + remark
    report = marked(source, parts=[2, 3, 4])
    assert scores(report) == [0, 15, 5]
    (failure,) = report.parts[0].failures
    assert failure.mistake.key == "syntax-error"
    assert new.splitlines()[0].strip() in source.splitlines()[failure.line - 1]


@leaves_the_worker_unharmed
def test_a_syntax_error_in_a_helper_is_blamed_for_the_part_that_needs_it(marked):
    source = solution(part3=BASE[3].replace("found = []", "found = ]"))
    report = marked(source, parts=[3, 4])
    assert scores(report) == [0, 5]
    assert [failure.code for failure in report.parts[0].failures] == ["found = ]"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").replace("    ", "\t").encode(),
        lambda text: ("# -*- coding: cp1252 -*-\n# Zoë\n" + text).encode("cp1252"),
    ],
    ids=["BOM, CRLF and tabs", "cp1252"],
)
def test_how_and_where_the_file_was_saved_has_no_effect(saved, marked, monkeypatch, home):
    monkeypatch.chdir(home)
    report = marked(saved(solution()))
    assert (scores(report), report.notes) == (FULL, ())
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    "body", ["pass", "...", '"""To do."""', "raise NotImplementedError()", "return False"]
)
@leaves_the_worker_unharmed
def test_an_unwritten_part_is_not_started(body, marked):
    report = marked(part4(body), parts=[4, 5])
    assert [(part.state, part.score, part.failures) for part in report.parts] == [
        (State.NOT_STARTED, 0, ())
    ] * 2


@leaves_the_worker_unharmed
def test_a_misspelt_function_is_pointed_out(marked):
    (part,) = marked(BASE[4].replace("check_win_condition", "checkWinCondition"), parts=[4]).parts
    assert (part.failures[0].mistake.key, part.failures[0].line) == ("function-misnamed", 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#" * (MAX_SOURCE_BYTES + 1), "over the limit"),
        ("x = 1".encode("utf-16"), "not UTF-8"),
        (b"(" * 100_000, "syntax error"),
    ],
    ids=["huge", "UTF-16", "deeply nested"],
)
@leaves_the_worker_unharmed
def test_an_unusable_file_scores_nothing_and_says_why(content, cause, marked):
    report = marked(content)
    assert (report.total, report.max) == (0, 60)
    assert cause in report.notes[0]


def test_a_missing_file_scores_nothing(tmp_path):
    assert "cannot be read" in check_file(tmp_path / "absent.py").notes[0]


def test_the_real_score_file_is_never_touched(marked, tmp_path):
    real = tmp_path / "high_scores.csv"
    real.write_text("Ann,2024-01-02,3,True\n")
    assert marked(solution(), parts=[5, 6]).total == 15
    assert marked(BASE[5].replace('"high_scores.csv"', repr(str(real))), parts=[5]).total == 4
    assert real.read_text() == "Ann,2024-01-02,3,True\n"


@leaves_the_worker_unharmed
def test_student_text_cannot_carry_escape_codes(marked):
    (failure,) = marked(part4("raise ValueError('\\x1b[2J\\ud800')"), parts=[4]).parts[0].failures
    assert r"\x1b[2J\ud800" in explain(failure)


def test_a_fault_that_depends_on_chance_gets_the_same_report_on_every_run(tmp_path):
    path = tmp_path / "game_logic.py"
    rare = "random.SystemRandom().randrange(256) if random.Random().random() > 0.001 else 256"
    path.write_text(BASE[1].replace("random.choice(possibilities)", rare))
    with ThreadPoolExecutor(3) as pool:
        reports = set(pool.map(lambda _: check_file(path, parts=[1]), range(3)))
    assert [report.total for report in reports] == [7]
