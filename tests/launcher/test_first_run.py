"""main.py on a Python that has nothing installed. These tests download real packages."""

import os
import shutil
import socket
import sys

import pytest

from tests.conftest import ROOT
from tests.launcher.conftest import run

NO_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY", "ARCADE_HEADLESS")


def test_an_old_python_is_told_so(project):
    pretend = (
        "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('main.py', {}, '__main__')"
    )
    done = run(sys.executable, "-c", pretend, cwd=project)
    assert done.returncode == 1
    assert "needs Python 3.11 or later, and this is Python 3.9" in done.stderr


def test_a_command_that_needs_nothing_sets_nothing_up(project, bare_python, tmp_path):
    done = run(bare_python, project / "main.py", "console", "--preset", "beginner", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Beginner" in done.stdout


def test_set_up_fails_plainly_offline_then_recovers_and_adds_extras(project, bare_python, tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in NO_SCREEN}
    main = [bare_python, project / "main.py"]

    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        offline = {name: value for name, value in env.items() if not name.startswith("PIP_")}
        offline["PIP_INDEX_URL"] = f"http://127.0.0.1:{closed_port.getsockname()[1]}/simple"
        offline["PIP_CONFIG_FILE"] = os.devnull
        done = run(*main, cwd=tmp_path, env=offline)
    assert done.returncode == 1
    assert "no network" in done.stderr
    assert "Traceback" not in done.stderr

    # The half-made environment is still there. With no screen, the game gets as far as saying so.
    done = run(*main, cwd=tmp_path, env=env)
    assert "This needs arcade" in done.stderr
    assert "display" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr

    done = run(*main, "mark", project / "game_logic.py", "--out", "marks", cwd=tmp_path, env=env)
    assert "This needs rich, jinja2." in done.stderr
    assert (tmp_path / "marks" / "marks.json").exists()

    assert "This needs" not in run(*main, cwd=tmp_path, env=env).stderr
    assert run(bare_python, "-c", "import arcade").returncode == 1


@pytest.mark.parametrize("words", [["--rows", "0"], ["serve", "--prot", "80"], ["mark"]])
def test_a_mistyped_option_is_reported_before_anything_is_installed(tmp_path, bare_python, words):
    for name in ("main.py", "game_logic.py"):
        shutil.copy(ROOT / name, tmp_path)
    done = run(bare_python, tmp_path / "main.py", *words, env={**os.environ, "PYTHONPATH": ROOT})
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert not (tmp_path / ".venv-private").exists()
