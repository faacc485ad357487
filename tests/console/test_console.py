import os
import re
import signal
import subprocess
import sys

import pytest

from minesweeper import Game
from minesweeper.console.commands import parse
from minesweeper.console.drawing import draw_board
from minesweeper.records.record import Action
from tests.conftest import ROOT

# -S: the console must run with no package installed.
COMMAND = [sys.executable, "-S", str(ROOT / "main.py"), "console"]


@pytest.fixture
def console(logic_file, tmp_path):
    (tmp_path / "small.txt").write_text("*..\n...\n..*\n", encoding="utf-8")

    def run(typed, *options):
        return subprocess.run(
            [*COMMAND, "--logic", str(logic_file), *options],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "PYTHONUTF8": "1"},
            timeout=60,
        )

    return run


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("2,3", Action.DIG),
        (" 2 , 3 ", Action.DIG),
        ("2 3", Action.DIG),
        ("(2, 3)", Action.DIG),
        ("F2,3", Action.FLAG),
        ("2,3 f", Action.FLAG),
        ("Chord 2,3", Action.CHORD),
    ],
)
def test_spaces_and_letter_case_do_not_matter(line, action):
    assert parse(line, rows=4, cols=5) == (action, 7)


def test_the_board_shows_every_state_without_colour():
    game = Game.from_layout("*..*/..../...*")
    game.dig(8)
    game.flag(2)
    game.flag(3)
    game.dig(0)
    assert draw_board(game, colour=False, marked=[4]).splitlines() == [
        "   1  2  3  4",
        "1| X  #  !  F",
        "2|[1] 1  2  #",
        "3| .  .  1  *",
    ]
    assert "\x1b[" in draw_board(game, colour=True)


def test_a_won_game_prints_the_top_five(console):
    done = console("1,2\nf 1,1\nC 1,2\n3,1\n", "--layout", "small.txt")
    assert (done.returncode, done.stderr) == (0, "")
    assert "You won!" in done.stdout
    assert "\n---HIGH SCORES---\n1: UPDATE_ME - WIN - 11 seconds | 2021-04-08\n" in done.stdout
    assert "\x1b" not in done.stdout


def test_only_a_ranked_classic_game_is_logged(console, logic_file):
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_text(encoding="utf-8")
    every_cell = "".join(f"{row},{col}\n" for row in range(1, 17) for col in range(1, 17))
    assert "You lost" in console(every_cell, "--preset", "intermediate", "--seed", "1").stdout
    assert "You lost" in console(f"\n1,1\nhint\n{every_cell}").stdout
    assert scores.read_text(encoding="utf-8") == before
    console(f"\n{every_cell}", "--name", "Zoë, A")
    added = scores.read_text(encoding="utf-8").removeprefix(before)
    assert re.fullmatch(r'"Zoë, A",\d{4}-\d\d-\d\d,\d+,False\n', added)


def test_it_asks_for_the_size_until_it_gets_one(console):
    out = console("ten\n101\n1\n1\n3\n7\n").stdout
    assert "not 'ten'" in out
    assert "not 101" in out
    assert "at least 2 cells" in out
    assert "Minesweeper: 3x7/5" in out


def test_a_bad_entry_says_why_and_asks_again(console):
    typed = f"4,1\n1,0\nx 1,1\nhello\n{'9' * 5000}\nc 1,2\n1,2\n1,2\nc 1,2\nq\n1,1\n"
    done = console(typed, "--layout", "small.txt")
    for reason in [
        "Row 4 is off the board",
        "Column 0 is off the board",
        "'x' is not a command",
        "cannot read 'hello'",
        "longer than 1,000",
        "starts from an open number",
        "already open",
        "has 0 flagged",
    ]:
        assert reason in done.stdout
    assert done.returncode == 0
    assert "You lost" not in done.stdout


def test_hints_odds_verdict_and_retry(console):
    done = console("1,3\nhint\nhint\nhint\nodds\n1,1\nr\n3,1\n", "--layout", "small.txt")
    for text in ["Hint 1 of 3", "Hint 3 of 3", "%", "You lost", "You won!", "assisted, repeated"]:
        assert text in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rows", "0"], "rows must be"),
        (["--rows", "5", "--cols", "5", "--mines", "25"], "from 1 to 24"),
        (["--preset", "easy"], "invalid choice"),
        (["--layout", "missing.txt"], "cannot read missing.txt"),
        (["--layout", "small.txt", "--seed", "0"], "cannot go with --seed"),
        (["--name", " "], "a name must have"),
    ],
)
def test_a_bad_option_is_one_line(console, options, cause):
    done = console("", *options)
    assert done.returncode == 2
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_broken_logic_file_is_one_line(console, logic_file):
    logic_file.write_text("def number_values(grid, bombs):\n    1 / 0\n", encoding="utf-8")
    done = console("1,2\n", "--layout", "small.txt")
    assert done.returncode == 2
    assert done.stderr == (
        "minesweeper: game_logic.py, Part 2 (number_values), line 2: "
        "ZeroDivisionError: division by zero\n"
    )


def test_ctrl_c_leaves_cleanly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        COMMAND, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert process.stdout.read(8) == b"How many"
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 0
        assert process.stderr.read() == b""
