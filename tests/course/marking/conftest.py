from functools import cache

import pytest

from minesweeper.cli import gradescope
from minesweeper.course.marking import job
from minesweeper.course.reference import reference_cases

solved_once = cache(reference_cases)


@pytest.fixture(autouse=True)
def reference_is_solved_once(monkeypatch):
    """Only to save time. Wider-scoped fixtures come earlier, so they solve it for themselves."""
    for module in (job, gradescope):
        monkeypatch.setattr(module, "reference_cases", lambda path: solved_once(path.resolve()))
