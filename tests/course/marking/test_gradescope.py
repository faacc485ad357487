"""Runs the autograder as Gradescope does: unzipped under a root, on a Python with no packages."""

import ast
import json
import os
import subprocess
import sys
import zipfile

import pytest

from minesweeper.cli import main
from tests.course.marking.builders import CORRECT, WRAPS_ROUND, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the autograder runs on Linux")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("build"), {"rubric.toml": "[marks]\npart6 = 20\n"})
    path = folder / "autograder.zip"
    assert main(["gradescope", str(path), "--rubric", str(folder / "rubric.toml")]) == 0
    with zipfile.ZipFile(path) as archive:
        yield archive


@pytest.fixture
def grade(archive, tmp_path):
    """GRADESCOPE_PYTHON can name a Python 3.10, which is what Gradescope has."""
    python = os.environ.get("GRADESCOPE_PYTHON", sys.executable)
    write(tmp_path, {"bin/python3": f'#!/bin/sh\nexec "{python}" -S "$@"\n'})
    (tmp_path / "bin" / "python3").chmod(0o755)
    root = tmp_path / "autograder"
    for member in archive.infolist():
        archive.extract(member, root / "source")
    script = root / "run_autograder"
    script.write_bytes(archive.read("run_autograder"))
    script.chmod(archive.getinfo("run_autograder").external_attr >> 16 & 0o777)
    environment = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "AUTOGRADER_ROOT": str(root)}

    def grade(files):
        write(root / "submission", files)
        subprocess.run([script], cwd=root, env=environment, check=True)
        return json.loads((root / "results" / "results.json").read_bytes())

    return grade


def test_a_correct_file_earns_the_rubrics_full_marks(grade):
    results = grade({"work.zip": {"A3/game_logic.py": CORRECT}})
    assert results["score"] == 70
    assert [(test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [
        (marks, marks, "passed") for marks in (10, 15, 15, 5, 5, 20)
    ]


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


def test_the_zip_suits_python_310_and_holds_no_solution(archive):
    assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
    subprocess.run(["bash", "-n"], input=archive.read("setup.sh"), check=True)
    for name in archive.namelist():
        assert b"def collect_blanks" not in archive.read(name)
        if name.endswith(".py"):
            ast.parse(archive.read(name), name, feature_version=(3, 10))


def test_a_faulty_reference_builds_nothing(tmp_path):
    write(tmp_path, {"mine.py": WRAPS_ROUND})
    assert main(["gradescope", str(tmp_path / "a.zip"), "--reference", str(tmp_path / "mine.py")])
    assert not (tmp_path / "a.zip").exists()
