"""Runs the autograder as Gradescope does: unzipped under a root, with only what setup.sh adds."""

import ast
import json
import os
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from platformdirs import user_cache_path

from minesweeper.cli import main
from minesweeper.cli.extras import SANDBOX, package_name
from minesweeper.course.checker import check_file
from tests import system
from tests.course.marking.builders import CORRECT, NEEDS_A_LIBRARY, WRAPS_ROUND, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the autograder runs on Linux")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("build"), {"rubric.toml": "[marks]\npart6 = 20\n"})
    path = folder / "autograder.zip"
    assert main(["gradescope", str(path), "--rubric", str(folder / "rubric.toml")]) == 0
    with zipfile.ZipFile(path) as archive:
        yield archive


@pytest.fixture(scope="module")
def unzipped(archive, tmp_path_factory):
    """Shared, so that Python compiles it only once."""
    archive.extractall(folder := tmp_path_factory.mktemp("source"))
    return folder


@pytest.fixture
def grade(archive, unzipped, tmp_path):
    """GRADESCOPE_PYTHON can name a Python 3.10, which is what Gradescope has."""
    system.require("bash")
    python = os.environ.get("GRADESCOPE_PYTHON", sys.executable)
    root = tmp_path / "autograder"
    # In place of setup.sh, which downloads and builds: this machine's packages and sandbox.
    wrapper = f'#!/bin/sh\nPYTHONPATH="{root}/venv" exec "{python}" -S "$@"\n'
    write(root, {"venv/bin/python": wrapper})
    (root / "venv" / "bin" / "python").chmod(0o755)
    for package in map(metadata.distribution, map(package_name, SANDBOX)):
        for folder in {file.parts[0] for file in package.files} - {".."}:
            (root / "venv" / folder).symlink_to(package.locate_file(folder))
    (root / "cache").symlink_to(user_cache_path(ensure_exists=True))
    (root / "source").symlink_to(unzipped)
    script = root / "run_autograder"
    script.write_bytes(archive.read("run_autograder"))
    script.chmod(archive.getinfo("run_autograder").external_attr >> 16 & 0o777)
    environment = {"PATH": os.environ["PATH"], "AUTOGRADER_ROOT": str(root)}

    def grade(files):
        write(root / "submission", files)
        status = subprocess.run([script], cwd=root, env=environment).returncode
        results = root / "results" / "results.json"
        assert results.exists() == (status == 0)
        return None if status else json.loads(results.read_bytes())

    return grade


@pytest.mark.slow
def test_a_correct_file_earns_the_rubrics_full_marks(grade):
    results = grade({"work.zip": {"A3/game_logic.py": CORRECT}})
    assert results["score"] == 70
    assert [(test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [
        (marks, marks, "passed") for marks in (10, 15, 15, 5, 5, 20)
    ]


@pytest.mark.slow
def test_a_faulty_part_fails_alone_and_is_explained(grade):
    results = grade({"game_logic.py": WRAPS_ROUND})
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert failed["name"] == "Part 2: number_values"
    assert "Likely cause" in failed["output"]
    assert results["score"] == 55 + failed["score"] < 70


def test_a_submission_without_the_file_is_told_so(grade):
    results = grade({"essay.pdf": ""})
    assert results["score"] == 0
    assert "No game_logic.py was handed in, only essay.pdf" in results["output"]


@pytest.mark.slow
def test_looking_the_answers_up_earns_nothing(grade, tmp_path):
    source = f"""
import json

def check_win_condition(cells_pressed, bomb_positions):
    given = "".join("01"[cell] for cell in cells_pressed), sorted(bomb_positions)
    with open({str(tmp_path / "autograder" / "source" / "cases.json")!r}) as file:
        for case in json.load(file)["cases"]:
            if (case["given"].get("pressed"), sorted(case["given"].get("bombs", []))) == given:
                return case["expected"]
"""
    results = grade({"game_logic.py": source})
    assert results["score"] == 0
    assert "FileNotFoundError" in results["tests"][3]["output"]
    assert check_file(tmp_path / "autograder/submission/game_logic.py").total > 0  # unsandboxed


@pytest.mark.slow
def test_a_held_part_or_a_broken_sandbox_gives_no_score(grade, tmp_path, capfd):
    assert grade({"game_logic.py": NEEDS_A_LIBRARY}) is None
    assert "Part 3: It needs gridwise" in capfd.readouterr().err
    (tmp_path / "autograder" / "venv" / "platformdirs").unlink()
    assert grade({"game_logic.py": CORRECT}) is None
    assert "the sandbox cannot start" in capfd.readouterr().err


def test_the_setup_script_is_valid_bash(archive):
    system.require("bash")
    subprocess.run(["bash", "-n"], input=archive.read("setup.sh"), check=True)


def test_the_zip_suits_python_310_and_holds_no_solution(archive):
    assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
    for name in archive.namelist():
        assert b"def collect_blanks" not in archive.read(name)
        if name.endswith(".py"):
            ast.parse(archive.read(name), name, feature_version=(3, 10))


def test_a_faulty_reference_builds_nothing(tmp_path):
    write(tmp_path, {"mine.py": WRAPS_ROUND})
    assert main(["gradescope", str(tmp_path / "a.zip"), "--reference", str(tmp_path / "mine.py")])
    assert not (tmp_path / "a.zip").exists()
