"""A line that belongs to no function stops the game and gets a note, but costs no marks."""

from textwrap import indent

import pytest

from minesweeper.course.rubric import Rubric
from minesweeper.course.worker import edits
from minesweeper.engine.logic import LogicFault, load_logic

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("reused_workers")]

IMPORT = "import random\n"
DEAL = """def define_bomb_positions(positions, number, possibilities):
    if len(positions) < number:
        positions.add(random.choice(possibilities))
        define_bomb_positions(positions, number, possibilities)
    return positions
"""
WIN = """def check_win_condition(pressed_buttons, bomb_positions):
    for cell in range(256):
        if cell not in bomb_positions and not pressed_buttons[cell]:
            return False
    return True
"""
STRAYS = [
    "// Part 4",
    "---- Part 4 ----",
    "```",
    "    ```",
    "    // Part 4",
    ")",
    "(see below",
    "1. My answer",
    ">>> check_win_condition([], set())\nFalse",
    "// Part 4\n// it's mine",
    "/* Part 4\n * by Ada\n */",
    "check_win_condition was written by me",
    "finally, the last part",
    "@author: Ada",
    "print(check_win_condition([], set())",
]


@pytest.fixture
def outcome(marked, tmp_path):
    """The marks of Parts 1 and 4, the first line in the notes, and the part that the game names."""

    def of(source):
        report = marked(source, parts=[1, 4], rubric=Rubric())
        logic = load_logic(tmp_path / "game_logic.py")
        with pytest.raises(LogicFault) as caught:
            logic.call("check_win_condition", [], set())
        assert report.notes[0].startswith(f"Line {caught.value.line} has a syntax error")
        return [part.score for part in report.parts], caught.value.line, caught.value.part

    return of


@pytest.mark.parametrize("stray", STRAYS)
def test_a_stray_line_costs_nothing_wherever_it_is(stray, outcome):
    source = f"{stray}\n".join([IMPORT, DEAL, WIN, ""])
    scores, line, part = outcome(source)
    assert (scores, part) == ([10, 5], None)
    assert source.split("\n")[line - 1] in stray


@pytest.mark.parametrize("stray", STRAYS)
def test_a_stray_line_does_not_hide_a_near_miss(stray, outcome):
    slip = WIN.replace("    return True", "        return True")
    assert outcome(f"{IMPORT}{DEAL}{slip}{stray}\n")[0] == [10, 3]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (f"{IMPORT} {WIN}{DEAL}", 2),
        (f"{IMPORT}{DEAL} {WIN}", 7),
        (f"{IMPORT}{DEAL}   {WIN}", 7),
        (f"{IMPORT}{DEAL}    {WIN}", 7),
    ],
    ids=range(4),
)
def test_an_indented_def_costs_only_its_own_part(source, line, outcome):
    assert outcome(source) == ([10, 3], line, 4)


def test_an_indented_remark_does_not_take_an_import_with_it(outcome):
    assert outcome(f"{IMPORT}    by Ada\n{DEAL}{WIN}") == ([10, 5], 2, None)


@pytest.mark.parametrize("margin", [" ", "    ", "\t"])
def test_a_file_that_is_indented_as_a_whole_is_marked(margin, outcome):
    source = "# Ada\n" + indent(IMPORT + DEAL + WIN, margin)
    assert outcome(source) == ([10, 5], 2, None)
    assert outcome(source.replace("return True", "return Tru"))[0] == [10, 3]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("    return True", "return True"),
        ("    return True", " return True"),
        ("    return True", "    return (True"),
        ("    return True", "    return True)"),
        ("    return True", "else: return True"),
        ("    return True", "    // all pressed\n    return True"),
        ("    return True", "// all pressed\n    return True"),
    ],
)
def test_a_broken_line_of_a_function_is_still_that_part_s(right, wrong, outcome):
    scores, line, _ = outcome(IMPORT + WIN.replace(right, wrong) + DEAL)
    assert (scores, line) == ([10, 3], 6)


def test_moving_a_broken_line_to_the_margin_does_not_mend_it(marked):
    (part,) = marked(f"{WIN}    ?\n", parts=[4], rubric=Rubric()).parts
    assert part.near_miss[0].kind != edits.INDENT


def test_the_title_is_true_of_a_sample_with_no_loop(marked):
    head = DEAL.partition("\n")[0]
    source = f"{IMPORT}{head}\n    return set(random.sample(possibilities, number))\n"
    (part,) = marked(source, parts=[1]).parts
    assert part.score == 3 and "random.sample" in part.failures[0].mistake.title
