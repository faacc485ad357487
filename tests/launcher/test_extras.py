import tomllib

import pytest

from minesweeper.cli.extras import ARCADE, EXTRAS, SANDBOX, is_installed, requirements_for
from tests.conftest import ROOT


def test_the_launcher_asks_for_what_the_project_declares():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {"window": project["dependencies"], **project["optional-dependencies"]}
    del declared["dev"]
    assert declared == EXTRAS
    assert (ROOT / "requirements.txt").read_text(encoding="utf-8").split() == [ARCADE, "pytest"]


@pytest.mark.parametrize(
    ("command", "extras"),
    [
        ("", ["window"]),
        ("--preset expert", ["window"]),
        ("console", []),
        ("serve --help", []),
        ("serve --database=postgresql://db/games", ["web", "postgres"]),
        ("mark class.zip --out marks", ["instructor"]),
        ("replay game.json --json", []),
        ("replay GAME.AVF", ["window", "replays"]),
    ],
)
def test_a_command_needs_only_its_own_extras(command, extras):
    assert requirements_for(command.split()) == [need for it in extras for need in EXTRAS[it]]


def test_marking_without_the_sandbox_does_not_install_it():
    needs = requirements_for(["mark", "a.py", "--no-sandbox"])
    assert needs and set(EXTRAS["instructor"]) - set(needs) == set(SANDBOX)


def test_a_package_must_be_there_in_a_fitting_version():
    assert is_installed("pytest>=7.0")
    assert is_installed(f"pytest=={pytest.__version__}")
    assert not is_installed("pytest>=1000")
    assert not is_installed("pytest==1.0")
    assert not is_installed("not-a-package-of-ours>=1")
