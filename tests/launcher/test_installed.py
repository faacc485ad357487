"""The project as a wheel that pip builds from a git URL, used away from the checkout."""

import sys

import pytest

from minesweeper import __version__
from tests.launcher.conftest import run
from tests.system import require


@pytest.fixture(scope="module")
def minesweeper(project, bare_python):
    require("git")
    git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "test"]):
        run(*git, *step, check=True)
    pip = [sys.executable, "-m", "pip", "--python", bare_python]
    run(*pip, "install", "--no-deps", f"git+{project.as_uri()}", check=True)
    return bare_python.with_name("minesweeper")


def test_it_plays_and_keeps_scores_in_the_data_folder(minesweeper, home, tmp_path):
    every_cell = "".join(f"{row},{col}\n" for row in range(1, 17) for col in range(1, 17))
    done = run(minesweeper, "console", "--name", "Ada", input=f"\n{every_cell}", cwd=tmp_path)
    assert "---HIGH SCORES---\n1: UPDATE_ME" in done.stdout
    assert (home / "high_scores.csv").read_text(encoding="utf-8").splitlines()[-1][:4] == "Ada,"


def test_it_does_not_shadow_a_students_file(minesweeper, bare_python, tmp_path):
    assert "No module" in run(bare_python, "-c", "import game_logic", cwd=tmp_path).stderr


def test_it_has_its_version_and_its_types(minesweeper, bare_python, tmp_path):
    assert run(minesweeper, "--version", cwd=tmp_path).stdout.split() == [__version__]
    code = (
        "from importlib import metadata, resources; print(metadata.version('minesweeper-arcade'),"
        " resources.files('minesweeper').joinpath('py.typed').is_file())"
    )
    assert run(bare_python, "-c", code, cwd=tmp_path).stdout.split() == [__version__, "True"]


def test_a_missing_extra_is_named(minesweeper, tmp_path):
    done = run(minesweeper, "serve", cwd=tmp_path)
    assert done.returncode == 2
    assert 'pip install ".[web]"' in done.stderr


def test_its_handout_runs_by_itself(minesweeper, tmp_path):
    run(minesweeper, "handout", "starter", cwd=tmp_path, check=True)
    assert "0/60" in run(sys.executable, "-m", "pytest", cwd=tmp_path / "starter").stdout.replace(
        " ", ""
    )
