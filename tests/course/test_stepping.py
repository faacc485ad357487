"""Recording a student's recursion: the list of calls, and what the board shows at each step."""

import pytest

from minesweeper.course.cases import public_cases
from minesweeper.course.checker import check_file
from minesweeper.course.stepping.moments import examples, walk_through
from minesweeper.course.worker.tracer import brief
from tests.course.gallery import BASE, CORRECT, FAULTY, solution

pytestmark = pytest.mark.usefixtures("reused_workers")

BOARD = examples(3)[0]
PATCH = set(next(case.expected for case in public_cases().all if case.given == BOARD))
ODD = {entry.name: entry.source for entry in FAULTY if entry.part == 3}
AROUND = """
def around(i):
    return [j for j in (i-16, i+16, i-1, i+1) if 0 <= j < 256 and abs(j % 16 - i % 16) < 2]
"""
IMMUTABLE = """
def find_blanks(grid, blank_index):
    return go(grid, (), frozenset(), (blank_index,))
def go(grid, a, b, c):
    if not c:
        return list(a)
    i = c[0]
    if grid[i] != 0:
        return go(grid, a, b | {i}, c[1:])
    return go(grid, a + (i,), b | {i}, c[1:] + tuple(j for j in around(i) if j not in {*b, *c}))
"""
BOOLEANS = """
def find_blanks(grid, blank_index):
    a, b = [], [False] * 256
    go(grid, blank_index, a, b)
    return a
def go(grid, i, a, b):
    b[i] = True
    if grid[i] == 0:
        a.append(i)
        for j in around(i):
            if not b[j]:
                go(grid, j, a, b)
"""
NO_MEMORY = """
def find_blanks(grid, blank_index):
    for j in around(blank_index):
        try:
            if grid[j] == 0:
                find_blanks(grid, j)
        except:
            pass
"""


def walk(source, part=3, given=BOARD):
    return walk_through((source + AROUND).encode(), part, given)


def failure_of(marked, source, part=3):
    return marked(source + AROUND, parts=[part]).parts[0].failures[0]


@pytest.mark.parametrize("entry", [it for it in CORRECT if it.part == 3], ids=str)
def test_every_style_of_search_is_seen_to_find_the_patch(entry):
    seen = walk(entry.source)
    under_way = [moment.cells["found"] for moment in seen.moments[:-1]]
    assert set().union(*under_way) == PATCH and len(set(under_way)) > 3
    assert seen.trouble is None and max(moment.depth for moment in seen.moments) > 2


@pytest.mark.parametrize("entry", [it for it in CORRECT if it.part == 1], ids=str)
def test_every_style_of_dealing_is_seen_bomb_by_bomb(entry):
    moments = walk(entry.source, 1, {"number": 5}).moments
    assert {len(moment.cells["found"]) for moment in moments} == {0, 1, 2, 3, 4, 5}


def test_roles_come_from_behaviour_even_when_the_names_mislead():
    source = BASE[3].replace("to_visit", "@").replace("visited", "to_visit").replace("@", "visited")
    assert walk(source).names == {"waiting": "visited", "visited": "to_visit", "found": "blanks"}
    assert walk(IMMUTABLE).names == {"waiting": "c", "visited": "b", "found": "a"}


def test_a_depth_first_search_waits_in_its_unfinished_calls():
    seen = walk(BOOLEANS)
    assert (seen.names["visited"], seen.names["found"]) == ("b", "a")
    for moment in seen.moments:
        if moment.call.endswith("go") and moment.depth > 2:
            assert moment.current == int(moment.variables["i"])
            assert len(moment.cells["waiting"]) == moment.depth - 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "source, words",
    [
        (ODD["the inner result is dropped"], "gave back [165], which is lost"),
        (BOOLEANS.replace("return a", "pass"), "None starts here: find_blanks"),
        (ODD["forgets what it visited"], "blanks holds a cell twice"),
        (ODD["the queue fills with repeats"], "to_visit holds a cell twice"),
        (BASE[3].replace(".pop(0)", "[0]").replace("blanks.append(index)", ""), "repeating"),
        (BASE[3].replace("if not to_visit:", "if False:"), "crashes here with IndexError"),
        ("def find_blanks(grid, blank_index):\n    while True:\n        pass", "loop on line 2"),
        ("def find_blanks(grid, i):\n    q = [i]\n    while q:\n        q += q", "keeps growing"),
    ],
    ids=range(8),
)
def test_the_calls_fit_a_screen_and_point_at_the_trouble(marked, source, words):
    calls = failure_of(marked, source).calls
    assert words in " ".join(" ".join(calls).split())
    assert len(calls) <= 15 and all(line.isascii() and len(line) <= 78 for line in calls)


def test_a_recursion_that_swallows_every_error_is_still_stopped():
    seen = walk(NO_MEMORY)
    assert "was stopped" in seen.ending and "begins repeating here" in seen.trouble[1]
    assert seen.moments[seen.trouble[0]].depth < 15


def test_part_1_is_recorded_with_the_picks_that_failed(marked):
    source = BASE[1].replace("random.choice(possibilities)", "random.randint(0, 256)")
    failure = failure_of(marked, source, 1)
    assert failure.calls == failure_of(marked, source, 1).calls
    moments = walk(source.replace("positions.add(", "positions.add(pick := "), 1, failure.given)
    assert "256" in {moment.variables.get("pick") for moment in moments.moments}


@pytest.mark.slow
def test_both_copies_of_a_cell_are_shown():
    assert brief([1, 2, 3, 4, 5, 6, 4, 7], 4) == "[1, 2, +1, 4, +2, 4, +1]"
    assert brief([1, 2, 3, 4, 5, 6], 4) == "[1, 2, 3, 4, +2]"
    seen = walk(ODD["the queue fills with repeats"], given={"grid": "0" * 256, "start": 165})
    shown = seen.moments[seen.trouble[0]].variables["to_visit"].strip("[]").split(", ")
    assert any(shown.count(item) == 2 for item in shown if item.isdigit())


@pytest.mark.parametrize(
    "step, words",
    [
        ("c = random.choice(cells)\n    found.add(c)", "is picked again"),
        ("found.add(random.choice(cells))", "added no new bomb"),
    ],
)
def test_each_repeated_pick_is_marked(step, words):
    source = f"""import random
def define_bomb_positions(found, number, cells):
    if not number:
        return found
    {step}
    return define_bomb_positions(found, number - 1, cells)
"""
    seen = walk(source, 1, {"number": 60})
    repeats = [number for number, moment in enumerate(seen.moments) if words in moment.text]
    assert len(repeats) == 60 - len(seen.moments[-1].cells["found"])
    assert seen.trouble[0] == repeats[0]


def test_a_correct_file_is_not_recorded(tmp_path, monkeypatch):
    monkeypatch.setattr("minesweeper.course.stepping.recording.record", pytest.fail)
    path = tmp_path / "game_logic.py"
    path.write_text(solution(), "utf-8")
    assert check_file(path).total == 60
