"""What every test shares. Students' checks load this too, so it needs nothing but pytest."""

import os
import shutil
from pathlib import Path

import pytest

from tests import system

ROOT = Path(__file__).resolve().parent.parent
SLOW_FIXTURES = {"bare_python", "browser", "class_cases", "cluster", "desktop"}


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch data folder, so that no test touches the user's history or preferences."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MINESWEEPER_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def shipped_scores_stay_as_they_are():
    """A game ended with the project's own game_logic.py would add a row. Use `logic_file`."""
    scores = ROOT / "high_scores.csv"

    def content():
        return scores.read_bytes() if scores.exists() else None

    before = content()
    yield
    assert content() == before, f"{scores} changed while this test ran"


@pytest.fixture
def logic_file(tmp_path, monkeypatch):
    """A copy of the model answer and the example scores, for games that are played to the end."""
    from minesweeper.engine.logic import digest  # needs Python 3.11, and the checks only 3.10

    shutil.copy(ROOT / "high_scores.csv", tmp_path)
    model = digest((ROOT / "game_logic.py").read_bytes())  # even if edited since it was recorded
    monkeypatch.setattr("minesweeper.engine.logic._model_digest", lambda: model)
    return Path(shutil.copy(ROOT / "game_logic.py", tmp_path))


@pytest.fixture(scope="session")
def shared_replays():
    """Games recorded in other programs. They are not ours, so they stay outside the project."""
    folder = ROOT.parent / "shared" / "replays"
    if not folder.is_dir():
        pytest.skip("the recorded games in ../shared/replays are not here")
    return folder


@pytest.hookimpl(tryfirst=True)  # before -m looks at the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nFAIL_ON_SKIP is set, and tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_unconfigure(config):
    """Later than pytest's own summary, so that the command to copy is the last line."""
    if reporter := config.pluginmanager.get_plugin("terminalreporter"):
        reasons = [report.longrepr[2] for report in reporter.stats.get("skipped", [])]
        for line in system.advice(reasons):
            reporter.write_line(line, yellow=True)
