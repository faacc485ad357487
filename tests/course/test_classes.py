"""The marks on a class that the marker was not tuned to, against two blind markings."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.fair_marks import marked, one_mistake, whole_class
from tests.course.gallery import BASE

pytestmark = pytest.mark.usefixtures("reused_workers")

SWALLOWS = """
def find_blanks(grid, blank_index, found=None):
    found = [blank_index] if found is None else found
    row, col = divmod(blank_index, 16)
    rows = [grid[start : start + 16] for start in range(0, 256, 16)]
    try:
        for r, c in (row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col):
            if rows[r][c] == 0 and min(r, c) >= 0 and r * 16 + c not in found:
                found.append(r * 16 + c)
                find_blanks(grid, r * 16 + c, found)
    except IndexError:
        pass
    return found
"""


@pytest.mark.slow
def test_a_class_is_marked_within_two_of_its_markers():
    with ThreadPoolExecutor(2) as pool:
        distance, far, parts = whole_class("held-out", pool)
    assert (distance <= 2, far <= 4, parts) == (True, True, 144)


@pytest.mark.slow
def test_one_mistake_keeps_half_and_has_its_line_named():
    with ThreadPoolExecutor(2) as pool:
        found = one_mistake("held-out", pool)
    assert (found["files"], found["zeros"], found["full"]) == (48, 0, 0)
    assert found["half or more"] >= 44 and found["a right line"] >= 39
    assert found["only wrong lines"] <= 2


def test_an_error_that_an_except_hides_is_the_cause():
    (failure,) = marked(SWALLOWS, 3)[0].failures
    assert (failure.mistake.key, failure.line) == ("exception-hidden", 8)
    assert "IndexError" in failure.happened


def test_the_branch_that_numbered_the_wrong_cell_is_named():
    source = """
def number_values(grid, bomb_positions):
    for i in range(256):
        if i % 16 == 0:
            near = [i - 16, i - 15, i + 1, i + 16, i + 17]
        elif i % 16 == 15:
            near = [i - 17, i - 16, i + 15, i + 16]
        elif i < 16:
            near = [i - 1, i + 1, i + 15, i + 16, i + 17]
        else:
            near = [i - 17, i - 16, i - 15, i - 1, i + 1, i + 15, i + 16, i + 17]
        grid[i] = grid[i] or len(bomb_positions.intersection(near))
"""
    assert marked(source, 2)[0].lines[0] == 7


def test_fixed_strings_in_the_right_form_are_not_the_files_wins():
    source = "def get_top_five_scores():\n    return ['Al - WIN - 1 seconds | 2021-04-08'] * 5\n"
    assert marked(source, 6)[0].failures[0].mistake.key == "not-the-files-wins"


def test_a_table_that_is_printed_keeps_over_half():
    source = BASE[6].replace("return [f", "[print(f").replace('{date}" for', '{date}") for')
    assert 5 < marked(source, 6)[0].score < 10
