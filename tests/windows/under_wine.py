"""The game on CPython for Windows. scripts/wine.sh runs this file; a plain pytest passes it by."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from gui.ui import SMALLEST
from minesweeper.records.files import open_record
from tests.conftest import ROOT
from tests.gui.desktop import Desktop, Program

PYTHON = Path(os.environ["WINDOWS_PYTHON"])
RECORDS = (
    "codes",
    "files",
    "format",
    "history",
    "one_result",
    "resume",
    "scores",
    "statistics",
    "versions",
)
OWN_TESTS = {
    # Of the unruly code, what depends on the system: stopping a process, and files in use.
    "checker": [
        "tests/course/test_fair_marks.py",
        "tests/course/test_unruly_code.py",
        "-k (fair_marks and not real_cause) or endless_loop or is_held or wrecks or never_touched",
    ],
    # The first needs pydantic, which Wine 8 cannot load. The others take minutes there.
    "records": [
        *(f"tests/records/test_{name}.py" for name in RECORDS),
        "-k not and_the_server and not flipped_byte and not at_any_write and not despite_a_stop",
    ],
}


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(*command, cwd=None, typed="", status=0):
    """What it printed."""
    pipes = {"input": typed.encode(), "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["wine", *map(str, command)], cwd=cwd, timeout=900, **pipes)
    said = done.stdout.decode("cp1252", "replace")
    assert done.returncode == status, said
    return said


@pytest.fixture(scope="module", autouse=True)
def windows_variables():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("PIP_", "PYTHON", "SSL_", "DISPLAY", "FAIL_ON_SKIP")):
                patch.delenv(name)
        folders = PYTHON.parent, PYTHON.parent / "Library" / "bin"
        patch.setenv("WINEPATH", ";".join(map(on_windows, folders)))
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", on_windows(os.environ["WINDOWS_WHEELS"]))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MINESWEEPER_HOME", on_windows(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Deep in a synced folder, with a space and an accent in its name."""
    folder = (
        tmp_path_factory.mktemp("pc") / ("OneDrive - " + "University " * 7 + "of X") / "my gamé"
    )
    return shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))


@pytest.fixture(scope="module")
def first_run(project):
    """What it said. `replay` needs arcade, and ends at once when its file is missing."""
    return wine(PYTHON, on_windows(project / "main.py"), "replay", "missing.json", status=2)


def test_the_first_run_sets_up_outside_the_project(first_run, project):
    assert "This needs arcade" in first_run
    assert "missing.json" in first_run.splitlines()[-1]
    assert not list(project.glob(".venv*"))


@pytest.mark.parametrize("percent", [100, 150])
def test_a_game_is_clicked_through_the_window(first_run, project, home, tmp_path, percent):
    ratio, dpi = percent / 100, 96 * percent // 100
    scale = r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/d", dpi
    wine("reg", "add", *scale, "/f")
    subprocess.run(["wineserver", "--wait"], timeout=120)  # the scale is read as Wine starts
    (python,) = Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/.mine*/*/Scripts/python.exe")
    (tmp_path / "layout.txt").write_text(".*.*./*****/.*.*.")
    options = "--layout", on_windows(tmp_path / "layout.txt")
    with Desktop(dpi) as desktop:
        game = WineProgram(desktop, project, python, "-m", "tests.windows.watched", *options)
        smallest = tuple(round(side * ratio) for side in SMALLEST)
        assert f"painted at {ratio} and at least {smallest}" in game.output

        box = game.box
        desktop.xdotool("mousemove", box.x + 300, box.y + 150, "sleep", 0.5, "click", 5)
        wheel = game.wait_for(
            lambda: re.search(r"wheel at (\S+) (\S+)\s", game.output), "the wheel"
        )
        assert list(map(float, wheel.groups())) == pytest.approx([300 / ratio, 150 / ratio], abs=3)

        game.click(1, button=3)
        for cell, at in {0: (0.1, 0.1), 4: (0.9, 0.1), 10: (0.1, 0.9), 14: (0.9, 0.9)}.items():
            game.click(cell, at=at)
        game.click(2)
        game.click(12)
        game.wait_for(lambda: "---HIGH SCORES---" in game.output, "the ending")
        game.keys("ctrl+s")
        game.wait_for(lambda: "Saved as" in game.output, "the record")
        (record,) = home.rglob("records/*.json")
        assert [move.cell for move in open_record(record).moves] == [1, 0, 4, 10, 14, 2, 12]
        assert (game.close(), "Traceback" in game.errors) == (0, False)


class WineProgram(Program):
    def __init__(self, desktop, folder, *command):
        # Through pipes: under Wine 8, Python cannot start with a Linux file as its output.
        piped = 'cd "$0" && exec wine "$@" </dev/null > >(cat) 2> >(cat >&2)'
        self._open(desktop, ["bash", "-c", piped, folder, *command], shape=(3, 5))
        self.wait_for(lambda: "painted" in self.output, "the first frame")


def test_a_student_runs_pytest_in_the_starter_and_then_solves_it(project):
    wine(PYTHON, "main.py", "handout", "../Zoë's work", cwd=project)
    starter = project.parent / "Zoë's work"
    assert re.search(r"\b0 ?/ ?60", wine(PYTHON, "-m", "pytest", cwd=starter, status=1))
    shutil.copy(project / "game_logic.py", starter)
    assert re.search(r"60 ?/ ?60", wine(PYTHON, "-m", "pytest", cwd=starter))


def test_mark_installs_its_extras_and_marks_a_file(project):
    """Wine 8 cannot load wasmtime, which makes it a machine where the sandbox cannot start."""
    bare = PYTHON, "-S"  # without the packages that the tests need
    mark = *bare, "main.py", "mark", "game_logic.py", "--out", "märks"
    said = wine(*mark, cwd=project, status=1)
    assert "This needs rich, jinja2, cattrs, pyyaml, filelock," in said
    assert "_wasmtime.dll" in said and "--no-sandbox" in said
    assert not (project / "märks").exists()
    wine(*mark, "--no-sandbox", cwd=project)
    marks = json.loads((project / "märks" / "marks.json").read_text(encoding="utf-8"))
    assert [each["total"] for each in marks["submissions"]] == [60]


def test_a_console_game_reaches_the_score_file(project):
    every_cell = "".join(f"{row},{col}\n" for row in range(1, 17) for col in range(1, 17))
    said = wine(
        PYTHON, "main.py", "console", "--name", "Łukasz", cwd=project, typed=f"\n{every_cell}"
    )
    assert "---HIGH SCORES---" in said
    rows = (project / "high_scores.csv").read_text(encoding="utf-8").splitlines()
    assert rows[-1].startswith("Łukasz,")


@pytest.mark.parametrize("name", OWN_TESTS)
def test_the_projects_own_tests_pass(project, name):
    print(wine(PYTHON, "-m", "pytest", "-q", "--tb=short", *OWN_TESTS[name], cwd=project))
