"""A slip keeps most of a part's marks. A stub, a constant or a wrong method gains nothing."""

import pytest

from minesweeper.course.results import Edit, State
from minesweeper.course.rubric import Rubric, read_rubric
from minesweeper.course.worker import edits
from minesweeper.engine.errors import InputError
from tests.course.gallery import BASE, FAULTY

pytestmark = pytest.mark.usefixtures("reused_workers")

RECURSIVE_CALL = "    return search(grid, to_visit, visited, blanks)"
FIRST_CALL = "return search(grid, [blank_index], set(), [])"
NO_RETURN = BASE[3].replace(RECURSIVE_CALL, RECURSIVE_CALL.replace("return ", ""))
TWO_SLIPS = NO_RETURN.replace("index < 240", "index <= 240")
START = BASE[2].partition(":\n")[2].partition("        count = 0")[0]
ONE_EDIT_MARKS = {1: 7, 2: 11, 3: 11, 4: 3, 5: 3, 6: 7}


@pytest.fixture
def mark(marked):
    def part(source, number, rubric=None, **options):
        return marked(source, parts=[number], rubric=rubric or Rubric(), **options).parts[0]

    return part


def faulty(part, name):
    return next(entry.source for entry in FAULTY if (entry.part, entry.name) == (part, name))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "right", "wrong", "kind"),
    [
        (1, "import random\n", "", edits.IMPORT),
        (1, "positions.add(", "positions = positions.add(", edits.RESULT),
        (1, "== number", "= number", edits.OPERATOR),
        (1, "random.choice", "random.chioce", edits.NAME),
        (2, "    for index", "    raise NotImplementedError\n    for index", edits.LEFTOVER),
        (2, "col + 2", "col + 1", edits.NUMBER),
        (2, "count += 1", "count = 1", edits.OPERATOR),
        (3, FIRST_CALL, "raise NotImplementedError", edits.UNCALLED),
        (3, "blanks.append(index)", "blanks.append(grid[index])", edits.NAME),
        (3, "(grid, [blank_index],", "([blank_index], grid,", edits.ORDER),
        (4, "    return True", "        return True", edits.INDENT),
        (4, "    return True", "return True", edits.INDENT),
        (4, "return True", "print(True)", edits.PRINT),
        (4, "range(256):", "range(256)", edits.PUNCTUATION),
        (5, '"a")', '"a)', edits.PUNCTUATION),
        (6, ".strip()", ".strip", edits.PUNCTUATION),
    ],
)
def test_one_slip_earns_three_quarters(part, right, wrong, kind, mark):
    result = mark(BASE[part].replace(right, wrong), part)
    assert [edit.kind for edit in result.near_miss] == [kind]
    assert (result.score, result.state) == (ONE_EDIT_MARKS[part], State.PARTLY_RIGHT)
    assert result.failures


def test_the_edit_is_the_same_on_public_and_unseen_cases(mark, class_cases):
    edit = Edit(13, edits.RETURN, RECURSIVE_CALL.replace("return ", ""), RECURSIVE_CALL)
    for result in mark(NO_RETURN, 3), mark(NO_RETURN, 3, cases=class_cases):
        assert (result.score, result.near_miss) == (11, (edit,))


@pytest.mark.parametrize("body", ["raise NotImplementedError", "found = []\n    return found"])
def test_a_function_that_a_later_one_replaces_is_one_slip(body, mark):
    result = mark(f"{BASE[3]}\n\ndef find_blanks(grid, blank_index):\n    {body}\n", 3)
    assert (result.score, [edit.kind for edit in result.near_miss]) == (11, [edits.REDEFINED])


def test_two_slips_earn_half(mark):
    assert mark(TWO_SLIPS, 3).score == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "right", "wrong", "kind", "code"),
    [
        (2, START + "        count = 0\n", "    count = 0\n" + START, edits.PLACE, "count = 0"),
        (3, "    if index <", "    elif index <", edits.ELIF, "elif"),
        (3, "and cell not in to_visit", "or to_visit", edits.EITHER, "or to_visit"),
        (
            3,
            "    visited.add(index)\n",
            "",
            "nothing is ever marked visited: visited stays empty",
            "if",
        ),
        (5, "high_scores", "highscores", edits.TEXT, "open"),
        (6, ".strip()", "", edits.NEWLINE, "=="),
        (6, '"True"', "True", edits.TRUTH, "== True"),
        (6, '"True"', '"WIN"', edits.TEXT, "WIN"),
    ],
)
def test_a_mistake_of_logic_keeps_most_marks_and_is_named(part, right, wrong, kind, code, mark):
    source = BASE[part].replace(right, wrong)
    result = mark(source, part)
    assert ([edit.kind for edit in result.near_miss], result.score) == (
        [kind],
        ONE_EDIT_MARKS[part],
    )
    assert code in source.split("\n")[result.lines[0] - 1]


def test_one_mistake_in_every_branch_costs_once(mark):
    source = BASE[3].replace("    if index", "    elif index").replace("elif", "if", 1)
    assert mark(source, 3).score == 11


def test_an_edit_that_leaves_code_idle_is_not_shown(mark):
    source = """
def find_blanks(grid, blank_index):
    found = []
    go(grid, blank_index // 16, blank_index % 16, found)
    return found
def go(grid, r, c, found):
    if not (0 <= r < 16 and 0 <= c < 16) or r * 16 + c in found or grid[r * 16 + c] != 0:
        return
    found.append(r * 16 + c)
    go(grid, r - 1, c, found); go(grid, r + 1, c, found); go(grid, r, c - 1, found)
    go(grid, r, c + 1, found)
    go(grid, r - 1, c - 1, found); go(grid, r + 1, c + 1, found); go(grid, r + 1, c - 1, found)
"""
    assert mark(source, 3).lines == [12]


def test_a_slip_that_makes_an_endless_loop_is_found(mark):
    source = """
def check_win_condition(pressed_buttons, bomb_positions):
    i = 0
    while i < 256:
        if not pressed_buttons[i] and i not in bomb_positions:
            return False
            i += 1
    return True
"""
    assert [(edit.line, edit.kind) for edit in mark(source, 4).near_miss] == [(7, edits.INDENT)]


def test_a_near_miss_never_lowers_a_mark(mark):
    result = mark(faulty(3, "cell 0 is not reached from below"), 3)
    assert (result.score, len(result.near_miss)) == (14, 1)


@pytest.mark.parametrize(
    ("part", "body"),
    [
        (1, "def define_bomb_positions(positions, number, possibilities):\n    return positions"),
        (2, "def number_values(grid, bomb_positions):\n    pass"),
        (3, "def find_blanks(grid, blank_index):\n    return [blank_index]"),
        (4, "def check_win_condition(pressed_buttons, bomb_positions):\n    return True"),
        (6, "def get_top_five_scores():\n    return ['Al - WIN - 1 seconds | 2021-04-08'] * 5"),
        (6, "def get_top_five_scores():\n    return []"),
    ],
)
def test_a_stub_or_a_constant_earns_next_to_nothing(part, body, mark):
    result = mark(body, part)
    assert result.score <= 1 and not result.near_miss


@pytest.mark.parametrize(
    ("part", "source", "cap"),
    [
        (1, faulty(1, "a while loop").replace("    return positions\n", ""), 3),
        (1, faulty(1, "a while loop").replace("import random", ""), 3),
        (3, faulty(3, "a while loop").replace("return blanks", "print(blanks)"), 7),
        (
            1,
            BASE[1].replace("    if len", "    for n in range(2): positions.add(n)\n    if len"),
            3,
        ),
    ],
)
def test_the_recursion_caps_hold(part, source, cap, mark):
    assert mark(source, part).score == cap


def test_a_slip_that_stops_the_recursion_is_not_capped(mark):
    result = mark(BASE[3].replace("[blank_index]", "[]"), 3)
    assert result.score == 11
    assert "no-recursion" not in [failure.mistake.key for failure in result.failures]


@pytest.mark.parametrize(
    ("text", "source", "score"),
    [
        ("[marks]\npart3 = 3", NO_RETURN, 2.2),
        ("[near_misses]\none_edit = 0.99", NO_RETURN, 14),
        ("[near_misses]\none_edit = 0", NO_RETURN, 0),
        ("[near_misses]\ntwo_edits = 0.2", TWO_SLIPS, 3),
        ("[near_misses]\ntwo_edits = 0", TWO_SLIPS, 0),
    ],
)
def test_the_rubric_sets_the_shares(text, source, score, mark, tmp_path):
    (tmp_path / "rubric.toml").write_text(text)
    assert mark(source, 3, read_rubric(tmp_path / "rubric.toml")).score == score


@pytest.mark.parametrize(
    "line",
    [
        "one_edit = 1",
        "one_edit = 75",
        "two_edits = 0.8",
        "one_edit = nan",
        "one = 0.5",
        'one_edit = "off"',
    ],
)
def test_an_unusable_share_is_refused(line, tmp_path):
    (tmp_path / "rubric.toml").write_text(f"[near_misses]\n{line}")
    with pytest.raises(InputError, match="edit"):
        read_rubric(tmp_path / "rubric.toml")


def test_a_sort_key_that_is_never_passed_is_a_near_miss(mark):
    source = """
def time_of(row):
    return int(row[2])
def get_top_five_scores():
    rows = [line.strip().split(",") for line in open("high_scores.csv")]
    wins = sorted([row for row in rows if row[3] == "True"])
    return [f"{row[0]} - WIN - {row[2]} seconds | {row[1]}" for row in wins[:5]]
"""
    part = mark(source, 6)
    assert (part.score, [edit.kind for edit in part.near_miss]) == (7, [edits.UNCALLED])


def test_a_loop_that_also_returns_nothing_is_not_called_nearly_right(mark):
    source = """
import random
def define_bomb_positions(positions, number, possibilities):
    while len(positions) < number:
        positions.add(random.choice(possibilities))
"""
    part = mark(source, 1)
    assert (part.score, part.near_miss) == (3, ())
