import os
import re
import signal
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import psutil
import pytest

from minesweeper import Game, Settings
from minesweeper.console.drawing import draw_board
from minesweeper.console.prompts import parse
from minesweeper.play.display import Mark, Page, Risks, View
from minesweeper.play.game import Action
from minesweeper.play.session import Session
from minesweeper.records.store import GameStore
from tests.conftest import ROOT

# -S: the console must run with no package installed.
COMMAND = [sys.executable, "-S", str(ROOT / "main.py"), "console"]


def marked(game, *cells):
    return View.of(game, Page("", "", dict.fromkeys(cells, Mark.CLUE)))


@pytest.fixture
def console(logic_file, tmp_path):
    (tmp_path / "small.txt").write_text("*..\n...\n..*\n", encoding="utf-8")

    def run(typed, *options, **how):
        return subprocess.run(
            [*COMMAND, "--logic", str(logic_file), *options],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "PYTHONUTF8": "1"},
            timeout=60,
            **how,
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
    assert draw_board(marked(game, 4), colour=False).splitlines() == [
        "   1  2  3  4",
        "1| X  #  !  F",
        "2|[1] 1  2  #",
        "3| .  .  1  *",
    ]
    assert "\x1b[" in draw_board(View.of(game), colour=True)


def test_a_won_game_prints_the_top_five(console):
    done = console("1,2\nf 1,1\nC 1,2\n3,1\n", "--layout", "small.txt")
    assert (done.returncode, done.stderr) == (0, "")
    assert "You won!" in done.stdout
    assert "\n---HIGH SCORES---\n1: UPDATE_ME - WIN - 11 seconds | 2021-04-08\n" in done.stdout
    assert "\x1b" not in done.stdout


def test_another_board_ends_without_an_empty_top_five(console, logic_file):
    logic_file.with_name("high_scores.csv").unlink()
    said = console("1,2\nf 1,1\nC 1,2\n3,1\n", "--layout", "small.txt").stdout
    assert "You won!" in said
    assert "HIGH SCORES" not in said


def test_only_a_ranked_classic_game_is_logged(console, logic_file):
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_text(encoding="utf-8")
    every_cell = "".join(f"{row},{col}\n" for row in range(1, 17) for col in range(1, 17))
    assert "You hit a mine" in console(every_cell, "--preset", "intermediate", "--seed", "1").stdout
    assert "You hit a mine" in console(f"\n1,1\nhint\n{every_cell}").stdout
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
    assert "You hit a mine" not in done.stdout


def test_hints_odds_verdict_and_retry(console):
    done = console("1,3\nhint\nhint\nhint\nodds\n1,1\nr\n3,1\n", "--layout", "small.txt")
    for text in [
        "Hint, 1 of ",
        ", 2 of ",
        "Accuracy",
        "%",
        "You hit a mine",
        "You won!",
        "help taken, played before",
    ]:
        assert text in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rows", "0"], "rows must be"),
        (["--cols", "ten"], "from 1 to 100, not 'ten'"),
        (["--mines", "0"], "mines must be"),
        (["--rows", "2", "--mines", "500"], "from 1 to 199"),
        (["--rows", "5", "--cols", "5", "--mines", "25"], "from 1 to 24"),
        (["--preset", "easy"], "invalid choice"),
        (["--layout", "missing.txt"], "cannot read missing.txt"),
        (["--layout", "small.txt", "--seed", "0"], "cannot go with --seed"),
        (["--daily", "--seed", "0"], "--daily fixes the board, so it cannot go with --seed"),
        (["--daily", "--layout", "small.txt"], "cannot go with --layout"),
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
        # Python does not notice a signal that comes just before it blocks in a read.
        while psutil.Process(process.pid).status() == psutil.STATUS_RUNNING:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 0
        assert process.stderr.read() == b""


def test_a_wide_board_closes_up_to_fit_the_terminal():
    game = Game.from_layout("*.........../...........*")
    game.dig(1)
    assert draw_board(marked(game, 1, 2, 11), colour=False, room=30).splitlines() == [
        "                     1 1 1",
        "   1 2 3 4 5 6 7 8 9 0 1 2",
        "1| #[1 #]# # # # # # # #[#]",
        "2| # # # # # # # # # # # #",
    ]


@pytest.mark.parametrize("cols", [30, 100])
@pytest.mark.parametrize("symbol", ["#", "50%"])
def test_no_line_wraps_and_no_cell_is_lost(cols, symbol):
    risks = None if symbol == "#" else Risks((50,) * 16 * cols, frozenset(), frozenset(), "")
    text = draw_board(View.of(Game(Settings(16, cols)), risks=risks), colour=False, room=80)
    assert max(map(len, text.splitlines())) <= 80
    assert text.count(symbol) == 16 * cols


def test_a_terminal_has_colour_and_line_editing(logic_file, tmp_path):
    pty = pytest.importorskip("pty")
    (tmp_path / "small.txt").write_text("*..\n...\n..*\n", encoding="utf-8")
    ours, theirs = pty.openpty()
    command = [*COMMAND, "--logic", logic_file, "--layout", tmp_path / "small.txt"]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env):
        os.close(theirs)
        seen = b""
        for prompts, keys in enumerate([b"1,2\n", b"\x1b[A\n", b"q\n"], 1):
            while seen.count(b"Your move: ") < prompts:
                seen += os.read(ours, 4096)
            os.write(ours, keys)
    os.close(ours)
    assert b"\x1b[94m1" in seen
    assert b"already open" in seen, "the up arrow brings back 1,2"


def test_a_loss_under_a_faulty_part_2_still_has_its_ending(console, logic_file):
    with logic_file.open("a", encoding="utf-8") as file:
        file.write("\ndef number_values(grid, bombs):\n    return [8] * 256\n")
    done = console("1,3\n1,1\n", "--layout", "small.txt")
    assert (done.returncode, done.stderr) == (0, "")
    for text in ["You hit a mine", "contradict each other", "3BV 1/7", "---HIGH SCORES---"]:
        assert text in done.stdout


def test_a_hint_can_be_turned_back_and_carried_out(console):
    typed = "5,5\ndo\nhint\nhint\nhint\nback\ndo\n"
    said = console(typed, "--preset", "beginner", "--seed", "54").stdout
    assert "There is no hint on show" in said
    assert said.count("Hint, 2 of 3: Look at the 2 at row 3, column 6.") == 2
    assert "Mines left: 8" in said


def test_a_win_granted_too_soon_is_unranked(console, logic_file):
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_bytes()
    with logic_file.open("a", encoding="utf-8") as file:
        file.write("\ndef check_win_condition(pressed, bombs):\n    return any(pressed)\n")
    assert "Unranked: rules not yet right" in console("\n1,1\n").stdout
    assert scores.read_bytes() == before


def test_a_full_disk_leaves_no_half_row_and_is_told_once(console, logic_file):
    resource = pytest.importorskip("resource")
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_bytes() * 2000  # larger than the database, which must still have room
    scores.write_bytes(before)
    every_cell = "".join(f"{row},{col}\n" for row in range(1, 17) for col in range(1, 17))
    limit = (len(before) + 10,) * 2
    done = console(
        f"\n{every_cell}", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert scores.read_bytes() == before
    assert done.stderr.count("high_scores.csv yet, and will be tried again. File too large.") == 1
    console("q\n")
    assert re.fullmatch(rb"UPDATE_ME,[\d-]+,\d+,False\n", scores.read_bytes()[len(before) :])


def test_output_that_cannot_be_written_is_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(COMMAND, input=b"", stdout=full, stderr=subprocess.PIPE, timeout=60)
    assert done.returncode == 1
    assert done.stderr == b"minesweeper: [Errno 28] No space left on device\n"


@pytest.mark.slow
def test_the_daily_board_asks_for_no_size_and_ends_with_a_line_to_share(console):
    game = Session.of_day(date.today(), name="Ada").game
    row, col = divmod(min(game.mines), game.settings.cols)
    done = console(f"{row + 1},{col + 1}\n\n", "--daily")
    assert re.search(
        rf"^Minesweeper daily {date.today()} .*% of the digs made in", done.stdout, re.MULTILINE
    )


def save_and_leave(session):
    store = GameStore(session.game.logic)
    store.save(session.record)
    store.close()
    return store


def test_a_saved_game_is_offered_and_outlives_a_look_at_it(console):
    session = Session(Settings(3, 3, 2), name="Ada", mines=[0, 8])
    session.play(Action.DIG, 2)
    store = save_and_leave(session)
    assert "unfinished game" in console("q\n", "--preset", "beginner").stdout
    assert "Intermediate" in console("n\n\nq\n").stdout
    asked = console("yes please\nq\n").stdout
    assert asked.count("Press Enter to carry on") == 2 and "How many" not in asked
    assert "still saved" in console("\nq\n").stdout
    assert store.history.count() == 0
    console("\n3,1\n")
    assert [(it.name, it.outcome) for it in store.history.games()] == [("Ada", "won")]


def test_a_saved_attempt_at_the_daily_board_goes_on(console):
    store = save_and_leave(Session.of_day(date.today(), name="Ada"))
    assert "still saved" in console("q\n", "--daily").stdout
    assert store.history.count() == 0


def test_a_look_at_the_daily_board_does_not_use_it_up(console):
    assert "still saved" in console("q\n", "--daily").stdout
    assert "You have an unfinished game" in console("q\n", "--daily").stdout


def test_a_second_attempt_is_told_that_the_first_is_over(console):
    store = save_and_leave(Session.of_day(date.today(), name="Ada"))
    store.resume_unfinished()
    store.abandon()
    said = console("q\n", "--daily").stdout
    assert "That one is over" in said and "still saved" not in said


def test_a_second_attempt_is_told_that_the_first_is_open_elsewhere(console):
    session = Session.of_day(date.today(), name="Ada")
    window = GameStore(session.game.logic)
    window.save(session.record)
    assert "It is still under way" in console("q\n", "--daily").stdout
    window.close()
