"""main.py on a Python that has nothing installed. These tests download real packages."""

import os
import shutil
import socket
import subprocess
import sys
import time

import psutil
import pytest

from minesweeper.cli.environment import PrivateEnvironment, SetupError
from tests.conftest import ROOT
from tests.launcher.conftest import run
from tests.system import WINDOW_LIBRARIES, require

NO_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY", "ARCADE_HEADLESS")


def without_screen():
    return {name: value for name, value in os.environ.items() if name not in NO_SCREEN}


@pytest.fixture
def main(tmp_path):
    """main.py, in a copy of the game that the test may change."""
    for name in ("minesweeper", "gui"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("main.py", "game_logic.py", "high_scores.csv"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path / "main.py"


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
    require(*WINDOW_LIBRARIES)
    env = without_screen()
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
    assert "This needs rich, jinja2, cattrs, pyyaml, filelock," in done.stderr
    assert (tmp_path / "marks" / "marks.json").exists()

    assert "This needs" not in run(*main, cwd=tmp_path, env=env).stderr
    assert run(bare_python, "-c", "import arcade").returncode == 1


@pytest.mark.parametrize("words", [["--rows", "0"], ["serve", "--prot", "80"], ["mark"]])
def test_a_mistyped_option_is_reported_before_anything_is_installed(main, bare_python, words):
    done = run(bare_python, main, *words)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert not main.with_name(".venv-private").exists()


def test_main_alone_says_to_unzip(tmp_path):
    done = run(sys.executable, shutil.copy(ROOT / "main.py", tmp_path))
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "unzip it first" in line) == (1, True)


def test_a_students_files_do_not_hide_libraries(main):
    require(*WINDOW_LIBRARIES)
    for name in ("random", "typing", "tempfile", "pyglet", "arcade", "gui"):
        main.with_name(f"{name}.py").write_text("raise SystemExit('the wrong one')")
    with main.with_name("game_logic.py").open("a") as file:
        file.write("# edited, so that it runs in a child process\n")
    done = run(sys.executable, main, "console", input="\n1,1\n", cwd=main.parent)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Your move") == 2 or "You hit a mine" in done.stdout
    assert "no display" in run(sys.executable, main, env=without_screen()).stderr


def test_set_up_recovers_while_a_killed_starts_pip_still_runs(main, bare_python, tmp_path):
    main.with_name("random.py").write_text("raise SystemExit('the wrong one')")
    command = [bare_python, main, "mark", "game_logic.py", "--out", tmp_path / "marks"]
    with subprocess.Popen(command, cwd=main.parent) as first:
        while not list(main.parent.glob(".venv-private/*/busy.txt")):
            assert first.poll() is None
            time.sleep(0.05)
        while not (children := psutil.Process(first.pid).children()):
            assert first.poll() is None
        pip = children[0]
        while not any(file.path.endswith("step-lock") for file in pip.open_files()):
            time.sleep(0.01)
        first.kill()
    done = run(*command, cwd=main.parent)
    assert done.returncode == 0, done.stderr


def test_an_editors_process_is_kept_and_shown_the_output():
    """IDLE's shell replaces sys.stdout in the same way."""
    editor = (
        "import io, sys; from minesweeper.cli.launcher import _hand_over;"
        "sys.stdout = io.StringIO();"
        "status = _hand_over([sys.executable, '-c', 'raise SystemExit(chr(321))']);"
        "print(status, ascii(sys.stdout.getvalue()), file=sys.stderr)"
    )
    assert run(sys.executable, "-c", editor, cwd=ROOT).stderr == "1 '\\u0141\\n'\n"


@pytest.mark.slow
def test_an_arm64_python_without_a_wheel_is_told_to_use_x64(tmp_path, monkeypatch):
    monkeypatch.setattr("sysconfig.get_platform", lambda: "win-arm64")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(SetupError, match="Install the x64 Python"):
        PrivateEnvironment(tmp_path / "venv").provide(["pymunk==6.9.0"])
