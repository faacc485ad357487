from contextlib import closing, suppress

import pytest
from filelock import FileLock

from minesweeper.course import runner, sandbox
from minesweeper.course.checker import check_file
from minesweeper.course.reference import reference_cases
from minesweeper.course.rubric import Rubric
from minesweeper.course.runner import PLAIN, Connection, WorkerHost
from minesweeper.engine.paths import SHIPPED_LOGIC

SECRET = "what another student wrote"


@pytest.fixture(scope="session", autouse=True)
def sandbox_is_built_once(tmp_path_factory):
    """Under xdist, one process builds it while the others wait."""
    build, lock = sandbox._build, FileLock(tmp_path_factory.getbasetemp().parent / "sandbox.lock")

    def build_in_turn(image, say):
        is_damaged = image.exists()
        with lock:
            if is_damaged or not image.exists():
                build(image, say)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox, "_build", build_in_turn)
        yield


@pytest.fixture(scope="session")
def sandboxed(tmp_path_factory):
    """Its process is started with a secret in its environment."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLASS_SECRET", SECRET)
        host = sandbox.Sandbox(tmp_path_factory.mktemp("scratch"))
    with closing(host):
        yield host


class ReusingHost(WorkerHost):
    def __init__(self):
        super().__init__()
        self.idle = []

    def start(self):
        with suppress(IndexError):
            return self.idle.pop()
        return super().start()

    def release(self, child):
        if child.close.alive:
            self.idle.append(child)
        else:
            super().release(child)

    def close(self):
        while self.idle:
            super().release(self.idle.pop())


@pytest.fixture(scope="session")
def reusing_host():
    with closing(ReusingHost()) as host:
        yield host


@pytest.fixture
def reused_workers(reusing_host, monkeypatch):
    """Starting a process takes longer than most checks. Only for code that leaves it unharmed."""
    monkeypatch.setattr(PLAIN, "start", reusing_host.start)
    monkeypatch.setattr(PLAIN, "release", reusing_host.release)


@pytest.fixture
def part4_has_little_time(monkeypatch):
    """Other parts keep their clock, so a busy machine cannot fail them."""
    check, usual = Connection.check, runner.REQUEST_SECONDS

    def check_in_time(worker, part, calls):
        monkeypatch.setattr(runner, "REQUEST_SECONDS", 0.2 if part == 4 else usual)
        try:
            return check(worker, part, calls)
        finally:
            monkeypatch.setattr(runner, "REQUEST_SECONDS", usual)

    monkeypatch.setattr(Connection, "check", check_in_time)


@pytest.fixture(scope="session")
def class_cases():
    """The public cases and the unseen ones, as the marker has them."""
    return reference_cases(SHIPPED_LOGIC)


@pytest.fixture
def marked(tmp_path):
    """Check some source text, or bytes, as a student's file. Near misses are off, unless a rubric
    is given: these tests are about the checks themselves."""

    def check(source, **options):
        path = tmp_path / "game_logic.py"
        path.write_bytes(source if isinstance(source, bytes) else source.encode("utf-8"))
        return check_file(path, **{"rubric": Rubric(near_misses=(0, 0)), **options})

    return check
