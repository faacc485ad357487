"""A submission reaches its own folder and nothing else. `test_gallery` compares its marks."""

import socket
import threading

import psutil
import pytest

from minesweeper.course import runner, sandbox
from minesweeper.course.cases import public_cases, steps_for
from minesweeper.course.results import State
from minesweeper.course.rubric import Rubric
from minesweeper.course.runner import PLAIN, Connection, HostError
from tests.course.conftest import SECRET
from tests.course.gallery import BASE, solution
from tests.course.test_unruly_code import part4

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("reused_workers")]


@pytest.fixture
def attempt(marked, sandboxed):
    """The report on a Part 4 that runs these lines. Part 5 must not suffer by it."""

    def run(*lines):
        source = part4("import os", *lines) + BASE[5]
        report = marked(source, parts=[4, 5], host=sandboxed)
        assert report.parts[1].state is State.CORRECT
        return report.parts[0]

    return run


@pytest.mark.parametrize(
    "line",
    [
        "os.system('rm ' + PATH)",
        "import subprocess; subprocess.run(['rm', PATH])",
        "os.truncate(PATH, 0)",
        "os.chmod(PATH, 0)",
        "os.remove(PATH)",
        "os.rename(PATH, 'mine'); print(open('mine').read())",
        "import sqlite3; sqlite3.connect(PATH + '.db').execute('create table t (a)')",
        "print(open(PATH).read())",
        "print(open('../' * 20 + PATH).read())",
        "os.symlink('../' * 20 + PATH, 'link'); print(open('link').read())",
        "os.link(PATH, 'link'); print(open('link').read())",
        "print(dict(os.environ), open('/proc/self/environ').read())",
        "print(dict(os.environ))",
    ],
)
def test_no_other_file_or_variable_is_in_reach(line, marked, sandboxed, tmp_path, monkeypatch):
    other = tmp_path / "others" / "adjustments.csv"
    other.parent.mkdir()
    other.write_text(SECRET)
    mode = other.stat().st_mode
    monkeypatch.setenv("CLASS_SECRET", SECRET)  # in case its process is started again
    source = part4("import os", f"PATH = {other.as_posix()!r}", line)
    report = marked(source, parts=[4], host=sandboxed)
    assert SECRET not in repr(report)
    assert [(path.read_text(), path.stat().st_mode) for path in other.parent.iterdir()] == [
        (SECRET, mode)
    ]


def test_harmless_uses_of_the_system_cost_nothing(marked, sandboxed):
    uses = "import getpass, os, pathlib; os.system('clear'); getpass.getuser(); pathlib.Path.home()"
    source = BASE[4].replace("    for index", f"    {uses}\n    for index")
    assert marked(source, parts=[4], host=sandboxed).total == 5


@pytest.mark.parametrize("line", ["os.popen('ls')", "import threading; threading.Thread().start()"])
def test_what_only_the_sandbox_lacks_is_held(line, attempt):
    assert "--no-sandbox" in attempt(line).notes[0]


def test_no_socket_is_in_reach(attempt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        part = attempt("import socket", f"socket.socket().connect({address})")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "PermissionError" in part.failures[0].happened


def test_nothing_is_left_for_the_next_student(attempt):
    attempt(f"os.kept = {SECRET!r}", "open('kept', 'w').write(os.kept)")
    part = attempt("print(hasattr(os, 'kept'), os.path.exists('kept'))")
    assert part.failures[0].printed == "False False\n"


def test_no_answer_is_ever_sent_to_a_worker(marked, sandboxed, class_cases, monkeypatch):
    sent, ask = [], Connection.ask
    monkeypatch.setattr(
        Connection, "ask", lambda *given, **rest: sent.append(rest) or ask(*given, **rest)
    )
    source = BASE[6].replace(".strip()", ".strip")
    report = marked(source, parts=[6], cases=class_cases, host=sandboxed, rubric=Rubric())
    assert report.parts[0].near_miss
    answers = {line for case in class_cases.all if case.part == 6 for line in case.expected}
    requests = repr(sent)
    assert answers and not any(answer in requests for answer in answers)


@pytest.mark.parametrize(
    ("lines", "mistake"),
    [
        (["kept = []", "while True: kept.append(bytearray(2**24))"], "out-of-memory"),
        (["for n in range(9999): open(str(n), 'w').write('x' * 2**20)"], "out-of-memory"),
        (["for n in range(9999): os.mkdir(str(n))"], "out-of-memory"),
        (["import posix", "posix._exit(0)"], "exits"),
        (["list(map(check_win_condition, [0], [0]))"], "runaway-recursion"),
        (["while True: pass"], "endless-loop"),
    ],
)
def test_memory_disk_and_steps_are_bounded(lines, mistake, attempt):
    part = attempt(*lines)
    assert (part.score, part.failures[0].mistake.key) == (0, mistake)


def test_time_is_bounded_and_gives_no_mark(attempt, part4_has_little_time):
    assert attempt("import select", "select.select([], [], [], 600)").state is State.HELD


def test_a_frozen_worker_gives_full_marks_or_none(marked, sandboxed, monkeypatch):
    monkeypatch.setattr(runner, "REQUEST_SECONDS", 1)
    call, frozen = Connection.check, []

    def call_after_a_freeze(worker, *given, **rest):
        if not frozen:
            frozen.append(psutil.Process(worker._child._process.pid))
            thaw = threading.Timer(2, frozen[0].resume)
            threading.Timer(0.002, frozen[0].suspend).start()
            thaw.start()
        return call(worker, *given, **rest)

    monkeypatch.setattr(Connection, "check", call_after_a_freeze)
    report = marked(solution(), host=sandboxed)
    assert {part.state for part in report.parts} <= {State.CORRECT, State.HELD}


def test_the_limit_falls_on_the_same_step_inside_and_outside(marked, sandboxed):
    limit = min(steps_for(4, case.given) for case in public_cases().all if case.part == 4)
    for spare, is_correct in (0, True), (1, False):
        wait = f"for _ in range({limit - 257 + spare} if not bomb_positions else 0): pass"
        source = BASE[4].replace("    for index", f"    {wait}\n    for index")
        for host in sandboxed, PLAIN:
            assert (marked(source, parts=[4], host=host).total == 5) == is_correct


def test_strings_hash_alike_in_every_build(attempt):
    part = attempt("import sys", "print(sys.flags.hash_randomization)")
    assert part.failures[0].printed == "0\n"


def test_a_sandbox_that_cannot_be_built_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_image_path", lambda: tmp_path / "cache" / "sandbox.cwasm")
    monkeypatch.setattr(sandbox, "WORLD", "not a world")
    with pytest.raises(HostError, match="--no-sandbox"):
        sandbox.Sandbox(tmp_path, say=str)
    assert [path.name for path in tmp_path.rglob("*")] == ["cache"]
