from functools import cache

import pytest

from minesweeper.cli import mark
from minesweeper.course.reference import reference_cases

solved_once = cache(reference_cases)


@pytest.fixture(autouse=True)
def reference_is_solved_once(monkeypatch):
    """Only to save time. Wider-scoped fixtures come earlier, so they solve it for themselves."""
    monkeypatch.setattr(mark, "reference_cases", lambda path: solved_once(path.resolve()))
