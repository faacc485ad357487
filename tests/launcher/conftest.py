import shutil
import subprocess
import sys
import venv

import pytest

from tests.conftest import ROOT


@pytest.fixture(autouse=True)
def user_folder(tmp_path, monkeypatch):
    """On Windows, the first run installs there."""
    monkeypatch.setenv("USERPROFILE", str(tmp_path))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project, in a folder whose name would trip careless quoting."""
    folder = tmp_path_factory.mktemp("start") / "my gamé"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "dist", "build")
    return shutil.copytree(ROOT, folder, ignore=ignored)


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """A Python with no package in it."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder)
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def run(*command, **options):
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 900, "input": "", **options}
    return subprocess.run([str(word) for word in command], **options)
