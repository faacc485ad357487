import pytest

from minesweeper.course.checker import check_file
from minesweeper.course.reference import reference_cases
from minesweeper.course.rubric import Rubric
from minesweeper.engine.paths import SHIPPED_LOGIC


@pytest.fixture(scope="session")
def class_cases():
    """The public cases and the unseen ones, as the marker has them."""
    return reference_cases(SHIPPED_LOGIC)


@pytest.fixture
def marked(tmp_path):
    """Check some source text, or bytes, as a student's file. Near misses are off, unless a rubric
    is given: these tests are about the checks themselves."""

    def check(source, **options):
        path = tmp_path / "game_logic.py"
        path.write_bytes(source if isinstance(source, bytes) else source.encode("utf-8"))
        return check_file(path, **{"rubric": Rubric(near_misses=(0, 0)), **options})

    return check
