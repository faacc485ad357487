"""A run on a machine that lacks the programs which some tests need."""

import os
import subprocess
import sys

import pytest

from tests import system
from tests.conftest import ROOT

NEEDY = [
    "tests/launcher/test_installed.py",
    "tests/web/test_docs.py::test_the_curl_example",
]


@pytest.mark.slow
@pytest.mark.parametrize("workers, fail_on_skip, status", [("0", "", 0), ("1", "1", 1)])
def test_the_run_ends_with_what_is_missing(tmp_path, workers, fail_on_skip, status):
    env = os.environ | {"PATH": str(tmp_path), "FAIL_ON_SKIP": fail_on_skip}
    options = "-p", "no:cacheprovider", "--color=no", "-n", workers
    command = sys.executable, "-m", "pytest", *options, *NEEDY
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout
    ending = "\nsudo apt-get install curl git\n" if sys.platform == "linux" else " curl, git.\n"
    assert done.stdout.endswith(ending)


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_other_systems_are_told_only_the_names(monkeypatch, platform):
    with monkeypatch.context() as patch:
        patch.setattr(system, "find", lambda name: name == "curl")
        patch.setattr(sys, "platform", platform)
        system.require("curl")
        assert system.advice(["for another reason"]) == []
        with pytest.raises(pytest.skip.Exception) as skip:
            system.require("curl", "git")
        assert system.advice([skip.value.msg]) == ["Some tests were skipped for want of git."]
