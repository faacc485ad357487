from pathlib import Path

import pytest

from minesweeper.course.judges.recursion import LOOP, NO_RECURSION
from minesweeper.course.marking.adjustments import read_adjustments
from minesweeper.course.marking.intake.submissions import Submission
from minesweeper.course.marking.marker import Marked
from minesweeper.course.results import Adjustment, Failure, Mistake, PartResult, Report, State
from minesweeper.course.rubric import DEFAULT_RUBRIC
from minesweeper.engine.errors import InputError
from tests.course.marking.builders import write

HEADER = "name,part,marks,reason\n"
NAMES = ["Ada King", "Bo (1)", "bo 1", "Cy (7)", "Cy (8)", "Wei Li", "Li Wei", "Zoe\u0308 Oh"]
CLASS = [Submission(name, "") for name in NAMES]


def adjustments_in(folder, text):
    path = write(folder, {"typed.csv": text}) / "typed.csv"
    return read_adjustments(path, CLASS, DEFAULT_RUBRIC)


def test_a_version_1_file_keeps_its_meaning():
    sample = Path(__file__).with_name("samples") / "adjustments-v1.csv"
    assert read_adjustments(sample, CLASS, DEFAULT_RUBRIC).by_name == {
        "Ada King": [
            Adjustment(3, 12, "The method is right"),
            Adjustment(2, 7.5, 'Two things:\nthe "count" is right, and so is the loop'),
        ],
        "Bo (1)": [Adjustment(None, -6, "Two days late"), Adjustment(None, -1, "No name, no date")],
        "Cy (7)": [Adjustment(None, 2, "Neat work")],
    }


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Ada King,2,7.5,Fair, really\nAda King,,-5,Late\n",
        "\ufeffRegrades;;;\r\n;;;\r\nName;Part;Marks;Reason\r\n"
        '"King, Ada";Part 2;7,5;Fair, really\r\n'
        ";;;\r\nADA KING;;−5,0;Late\r\n",
        "reason\tmarks\tname\tpart\tby\n"
        "Fair, really\t+7.5E+00\tada_king\t2.0\tme\nLate\t(5)\tAda King\n",
    ],
)
def test_adjustments_as_spreadsheets_save_them(tmp_path, text):
    expected = [Adjustment(2, 7.5, "Fair, really"), Adjustment(None, -5, "Late")]
    assert adjustments_in(tmp_path, text).by_name == {"Ada King": expected}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ada King,4,6,x", "part 4 takes marks from 0 to 5, not 6"),
        ("Ada King,4,-1,x", "from 0 to 5, not -1"),
        ("Ada King,,-61,x", "from -60 to 60"),
        (",3,7,x,rows-wrap", "needs the column 'mistake'"),
        ("Ada King,7,1,x", "the part must be 1 to 6"),
        ("Ada King,,-10%,x", "must be a number"),
        ("Ada King,,nan,x", "must be a number"),
        ("Ada King,2,7,5,x", "decimal comma"),
        ("Ada King,2,7,x\nAda King,2,8,y", "line 3: Ada King has a second row"),
        ("Cy,2,7,x", r"could be any of Cy \(7\), Cy \(8\)"),
        ("BO 1,2,7,x", "could be any of"),
        ("wei li,2,7,x", "could be any of Li Wei, Wei Li"),
        ("Ada King,3,7,5", "line 2: .*decimal comma.*write 7.5"),
        ("Ada King,,-2,5", "decimal comma"),
        ("Ada King,2,1 2,x", "must be a number"),
        ("Ada King,total,45,x", "line 2: .*could set the total or add to it"),
        ("Ada King,Total,0,x", "could set the total"),
        ("Ada King,,-6,Late\n\nada king,,-6.0,late", "line 4: .*second row.*first is line 2"),
        ("Ada King,,-6,LateWei Li,,-9,Copied", "line 2: it has more cells"),
    ],
)
def test_an_impossible_adjustment_names_its_cause(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        adjustments_in(tmp_path, HEADER + row)


@pytest.mark.parametrize(
    "rows",
    [
        'Ada King,,-6,"Late',
        'Ada King,,-6,"Late\nWei Li,,-9,Copied\n',
        'Ada King,,-6,"Late\nWei Li,,-9,Copied"\n',
        'Ada King,,-6,"Late\nWei Li,,-9,"Copied\n',
        'Ada King,,-6,"Late\nWei Li,,-9,"Copied, twice"\n',
        'Ada King,,-6,"Late\n"Oh, Zoë",,-9,Copied\n',
        'Ada King,,-6,"Late\n""Oh, Zoë"",,-9,Copied"\n',
        'Ada King,,-6,"Late\nMisspelt,,-9,Copied"\n',
        'Ada King,,-6,"Late\nWei Li;;all;Copied"\n',
        'Ada King,,-6,"Late\n' + "Wei Li,,-9,Copied\n" * 10_000,
    ],
    ids=lambda rows: repr(rows[13:50]),
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_stray_quote_never_puts_a_row_into_a_reason(tmp_path, rows, line_end):
    text = (HEADER + "Li Wei,2,7,Fine\n" + rows).replace("\n", line_end)
    with pytest.raises(InputError, match="line 3: a quote"):
        adjustments_in(tmp_path, text.encode())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('reason,name,part,marks\n"Copied,Wei Li,,-9\nLate",Ada King,,-6\n', "line 2: a quote"),
        ("Ada King,2,7,x\n" + HEADER, "line 1: .*above the header"),
        ("name,part,marks,marks,reason\n", "line 1: two columns"),
        ("name,part,marks,reason,by\nAda King,2,7,Fair, really,me", "line 2: it has more cells"),
        ("Ada King,2,7,x\n", "needs a header row"),
    ],
)
def test_a_table_with_two_readings_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        adjustments_in(tmp_path, text)


@pytest.mark.parametrize("name", NAMES)
def test_an_exact_name_wins(tmp_path, name):
    assert list(adjustments_in(tmp_path, f"{HEADER}{name},2,7,x").by_name) == [name]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (",6,late", "line 2, adds 6 marks to Ada King's total"),
        ("3,+2,neat", "line 2, sets Ada King's part 3 to 2"),
        (",+6,neat", None),
        ("total,+6,neat", None),
        (",-6,late\nAda King,,-6,no name", None),
        ("3,7,5 checks pass", None),
    ],
)
def test_a_sign_that_may_be_a_slip_is_pointed_out(tmp_path, row, said):
    warnings = adjustments_in(tmp_path, f"{HEADER}Ada King,{row}").warnings
    assert [said in warning for warning in warnings] == ([True] if said else [])


SLIP = Mistake("a-slip", "A slip, of sorts", "", "")


def student(name, *mistakes, capped=False):
    failures = tuple(Failure("", "", mistake) for mistake in mistakes)
    part = PartResult(1, "f", 3, 10, State.PARTLY_RIGHT, failures=failures, capped=capped)
    return Marked(Submission(name, ""), "marked", Report((part,)))


def decide(folder, rows, *students):
    decisions = adjustments_in(folder, "name,part,marks,reason,mistake\n" + rows)
    return [each.report.total for each in decisions.applied_to(students)], decisions


@pytest.mark.parametrize("mistake", ["a-slip", '"a slip, of sorts"'])
def test_a_mistakes_row_reaches_those_with_that_fault_alone_and_no_row(tmp_path, mistake):
    students = [student("Ada King", SLIP), student("Wei Li", SLIP), student("Li Wei", SLIP, LOOP)]
    rows = f"Wei Li,1,5,Own\n,1,8,Fair,{mistake}\nAda King,,-1,Late\n"
    totals, decisions = decide(tmp_path, rows, *students, student("bo 1"))
    assert totals == [7, 5, 3, 3] and not decisions.warnings
    assert decisions.reached[0].endswith("Ada King 3 to 8; not Wei Li, whose own row overrules it.")


def test_only_a_row_on_the_recursion_rule_lifts_its_cap(tmp_path):
    students = student("Ada King", SLIP, capped=True), student("Wei Li", LOOP, capped=True)
    totals, decisions = decide(tmp_path, f",1,8,x,a-slip\n,1,6,x,{LOOP.key}", *students)
    assert totals == [3, 6]
    assert ["gives Ada King only 3" in warning for warning in decisions.warnings] == [True]


def test_a_known_mistake_that_fits_nobody_is_a_warning(tmp_path):
    totals, decisions = decide(tmp_path, f",1,8,x,{NO_RECURSION.key}", student("Ada King", SLIP))
    assert totals == [3] and "line 2, reaches nobody" in decisions.warnings[0]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (",1,8,x,a-slop", "line 2: no mistake is called 'a-slop'"),
        ("Ada King,1,8,Fair, really", "line 2: .*put quotes"),
        (",,-2,x,a-slip", "line 2: .*needs its part"),
        (",1,8,x,", "line 2: the name is missing"),
        (',1,8,x,a-slip\n,1,7,y,"A slip, of sorts"', "line 3: line 2 already settles"),
    ],
)
def test_an_impossible_row_for_a_mistake_names_its_line(tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        decide(tmp_path, rows, student("Ada King", SLIP))
