"""Correct solutions in any style get full marks; faulty ones lose some, and are told why."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from minesweeper.course.checker import check_file
from minesweeper.course.results import State
from minesweeper.course.rubric import Rubric
from minesweeper.course.runner import PLAIN
from minesweeper.course.text import explain
from tests.course import oracle
from tests.course.gallery import BASE, CORRECT, FAULTY, solution

pytestmark = pytest.mark.usefixtures("reused_workers")


def faulty(name):
    return next(entry for entry in FAULTY if entry.name == name)


@pytest.fixture
def marked_alike(sandboxed, tmp_path):
    """The report on an entry, which has to be the same inside the sandbox and outside it."""

    def verdict(part):
        causes = [(failure.mistake.key, failure.line) for failure in part.failures]
        return part.score, part.state, causes, part.near_miss, part.lines

    def mark(entry, **options):
        path = tmp_path / "game_logic.py"
        path.write_text(entry.source, encoding="utf-8")
        check = partial(check_file, path, parts=[entry.part], **options)
        with ThreadPoolExecutor() as pool:  # so that each runs under the other's load
            inside, outside = pool.map(lambda host: check(host=host), [sandboxed, PLAIN])
        assert verdict(*inside.parts) == verdict(*outside.parts)
        return outside

    return mark


@pytest.mark.slow
@pytest.mark.parametrize("entry", CORRECT, ids=str)
def test_a_correct_solution_gets_full_marks(entry, marked_alike, class_cases):
    report = marked_alike(entry, cases=class_cases)
    (part,) = report.parts
    assert (part.failures, part.score, part.state) == ((), part.max, State.CORRECT)
    assert [note for note in report.notes if not note.startswith("Type hints")] == []


@pytest.mark.slow
@pytest.mark.parametrize("entry", FAULTY, ids=str)
def test_a_fault_loses_marks_and_is_named(entry, marked_alike):
    (part,) = marked_alike(entry).parts
    assert (part.failures[0].mistake.key, part.score) == (entry.mistake, entry.marks)
    assert part.score < part.max
    assert part.state is (State.PARTLY_RIGHT if part.score else State.WRONG)
    assert all(explain(failure).isascii() for failure in part.failures)


@pytest.mark.parametrize("part", BASE)
def test_a_fault_costs_marks_in_its_own_part_only(part, marked):
    entry = min((entry for entry in FAULTY if entry.part == part), key=lambda entry: entry.marks)
    report = marked(solution(**{f"part{part}": entry.source}))
    assert [result.part for result in report.parts if result.score < result.max] == [part]


def test_the_smallest_failing_board_is_drawn(marked):
    failure = marked(faulty("rows wrap").source, parts=[2]).parts[0].failures[0]
    picture = failure.picture
    expected, yours = (panel.cells for panel in picture.panels)
    bomb = expected.index("b")
    assert list(expected) == [str(cell) for cell in oracle.numbered({bomb})]
    assert picture.wrong == {cell for cell in range(256) if expected[cell] != yours[cell]}
    assert picture.cols == (0, 1, None, 14, 15)
    assert "[1]" in explain(failure)


@pytest.mark.parametrize(
    ("name", "part", "code"),
    [
        ("a comprehension in a helper", 1, "for cell in range(256)"),
        ("sample under another name, inside a recursion", 1, "draw(possibilities"),
        ("a loop, then one call for show", 3, "while to_visit:"),
    ],
)
def test_the_line_that_breaks_the_recursion_rule_is_shown(name, part, code, marked):
    source = faulty(name).source
    (failure,) = marked(source, parts=[part]).parts[0].failures
    assert code in failure.code
    assert code in source.splitlines()[failure.line - 1]


def test_a_table_typed_cell_by_cell_loses_marks_only_if_it_is_used(marked):
    table = f"TABLE = {[sorted(cells) for cells in oracle.TOUCHING]}\n"
    lookup = """
def number_values(grid, bomb_positions):
    return [grid[i] or len(bomb_positions.intersection(TABLE[i])) for i in range(256)]
"""
    (part,) = marked(table + lookup, parts=[2]).parts
    assert (part.score, part.failures[0].mistake.key, part.failures[0].line) == (7, "tabulated", 1)
    assert marked(table + BASE[2], parts=[2]).total == 15


def test_the_rubric_scales_marks_and_caps(marked):
    source = solution(part1=faulty("a while loop").source, part4=faulty("counts presses").source)
    report = marked(source, parts=[1, 4, 5], rubric=Rubric(marks={4: 2, 5: 0.5}, caps={1: 0}))
    assert [(part.score, part.max) for part in report.parts] == [(0, 10), (1.6, 2), (0.5, 0.5)]
    assert Rubric(marks={3: 30}).cap(3) == 14


@pytest.mark.parametrize(
    "values",
    [
        {"marks": {7: 1}},
        {"marks": {1: -1}},
        {"marks": {1: float("nan")}},
        {"caps": {2: 1}},
        {"caps": {1: 11}},
    ],
)
def test_an_unusable_rubric_is_refused(values):
    with pytest.raises(ValueError, match="part"):
        Rubric(**values)
