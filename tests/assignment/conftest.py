"""Gives the tests `logic` and `check`, and ends with the table of marks. No need to read on."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from minesweeper.course.checker import check_file
from minesweeper.course.examples import NoAnswer, NotStarted, SixFunctions, StudentFile
from minesweeper.course.results import Report, State
from minesweeper.course.rubric import project_rubric, read_rubric
from minesweeper.course.runner import Connection, HostError
from minesweeper.course.text import explain_part, table, wrap
from minesweeper.engine.contract import LOGIC_FILE
from minesweeper.engine.errors import InputError

REPORT = pytest.StashKey[Report]()


def logic_file(config):
    chosen = config.getoption("logic")
    path = Path(chosen) if chosen else Path(__file__).parents[2] / LOGIC_FILE
    if not path.is_file():
        pytest.exit(f"there is no file {path}", returncode=pytest.ExitCode.USAGE_ERROR)
    return path


@pytest.fixture(scope="session")
def student_file(request):
    # A full disk that shows only as the worker is let go has spoilt no marks.
    with suppress(HostError), Connection() as worker:
        yield StudentFile(logic_file(request.config), worker)


@pytest.fixture
def logic(student_file):
    return SixFunctions(student_file)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    """A call that gave no answer is told in a sentence: its traceback would show only our code."""
    error = call.excinfo and call.excinfo.value
    try:
        if isinstance(error, NotStarted):
            pytest.skip(f"{error} is not written yet")
        if isinstance(error, NoAnswer | HostError):
            pytest.fail(wrap(str(error)), pytrace=False)
    except (pytest.skip.Exception, pytest.fail.Exception):
        call.excinfo = pytest.ExceptionInfo.from_current()
    yield


@pytest.fixture(scope="session", autouse=True)
def marking(request):
    """The chosen parts are checked together, as in `mark`, while the first example runs."""
    path = logic_file(request.config)
    try:
        chosen = request.config.getoption("rubric")
        rubric = read_rubric(Path(chosen)) if chosen else project_rubric()
    except InputError as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    tests = [test for test in request.session.items if "check" in test.fixturenames]
    parts = [int(match[1]) for test in tests if (match := re.match(r"test_part([1-6])", test.name))]
    with ThreadPoolExecutor() as pool:
        yield pool.submit(check_file, path, rubric=rubric, parts=parts) if tests else None


@pytest.fixture(scope="session")
def check(request, marking):
    try:
        report = request.config.stash[REPORT] = marking.result()
    except HostError as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.INTERNAL_ERROR)
    results = {result.part: result for result in report.parts}

    def check_part(part):
        result = results[part]
        if result.state is State.HELD:
            pytest.fail(wrap(f"held, with no mark. {' '.join(result.notes)}"), pytrace=False)
        if result.state is not State.CORRECT:
            paragraphs = [f"{result.state}: {result.score:g} of {result.max:g} marks"]
            paragraphs += explain_part(result)
            pytest.fail("\n\n".join(paragraphs), pytrace=False)

    return check_part


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    report = config.stash.get(REPORT, None)
    if report:
        terminalreporter.reportchars = ""  # the table takes the place of the list of failures
    yield
    if report:
        terminalreporter.section(f"marks for {logic_file(config).name}")
        started = [part for part in report.parts if part.state is not State.NOT_STARTED]
        notes = [f"Part {part.part}: {note}" for part in started for note in part.notes]
        for note in [*report.notes, *notes]:
            terminalreporter.line(wrap(note) + "\n")
        terminalreporter.line(table(report))
