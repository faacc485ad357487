"""These tests run `mark` a hundred times on a dozen files, so each file is really run only once."""

from functools import cache

import pytest

from minesweeper.cli import gradescope
from minesweeper.course.checker import check_file
from minesweeper.course.marking import job, marker, viva
from minesweeper.course.marking.viva import questions_on
from minesweeper.course.reference import reference_cases
from minesweeper.course.sandbox import Sandbox

solved_once = cache(reference_cases)
answers = {}


def checked_once(path, *, rubric, cases, host):
    key = path.read_bytes(), repr(rubric), len(cases.all), host.where
    if key not in answers:
        answers[key] = check_file(path, rubric=rubric, cases=cases, host=host)
    return answers[key]


def asked_once(source, name, parts, host):
    key = source, name, *parts, host.where
    if key not in answers:
        answers[key] = questions_on(source, name, parts, host)
    return answers[key]


class KeptOpen(Sandbox):
    def close(self):
        pass


@pytest.fixture(scope="session")
def shared_sandbox(tmp_path_factory):
    """Call it to get the sandbox, which most modules never start."""
    started = cache(lambda: KeptOpen(tmp_path_factory.mktemp("sandbox")))
    yield started
    if started.cache_info().currsize:
        Sandbox.close(started())


@pytest.fixture(scope="module", autouse=True)
def work_is_shared(shared_sandbox):
    with pytest.MonkeyPatch.context() as patch:
        for module in job, gradescope:
            patch.setattr(module, "reference_cases", lambda path: solved_once(path.resolve()))
        patch.setattr(marker, "check_file", checked_once)
        patch.setattr(viva, "questions_on", asked_once)
        patch.setattr(job, "Sandbox", lambda *_: shared_sandbox())
        yield


@pytest.fixture
def unshared(monkeypatch):
    """For a test of the sandbox's own life: the run starts it, uses it and closes it."""
    monkeypatch.setattr(job, "Sandbox", Sandbox)
    monkeypatch.setattr(marker, "check_file", check_file)
