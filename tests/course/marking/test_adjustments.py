import pytest

from minesweeper.course.marking.adjustments import read_adjustments
from minesweeper.course.results import Adjustment
from minesweeper.course.rubric import DEFAULT_RUBRIC
from minesweeper.engine.errors import InputError
from tests.course.marking.builders import write

HEADER = "name,part,marks,reason\n"


def adjustments_in(folder, text):
    path = write(folder, {"typed.csv": text}) / "typed.csv"
    return read_adjustments(
        path, ["Ada King", "Bo (1)", "bo 1", "Cy (7)", "Cy (8)"], DEFAULT_RUBRIC
    )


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
    assert adjustments_in(tmp_path, text) == {"Ada King": expected}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ada King,4,6,x", "part 4 takes marks from 0 to 5, not 6"),
        ("Ada King,4,-1,x", "from 0 to 5, not -1"),
        ("Ada King,,-61,x", "from -60 to 60"),
        ("Ada King,7,1,x", "the part must be 1 to 6"),
        ("Ada King,,-10%,x", "must be a number"),
        ("Ada King,,nan,x", "must be a number"),
        ("Ada King,2,7,5,x", "decimal comma"),
        ("Ada King,2,7,x\nAda King,2,8,y", "line 3: Ada King has a second row"),
        ("Cy,2,7,x", r"could be any of Cy \(7\), Cy \(8\)"),
        ("BO 1,2,7,x", "could be any of"),
    ],
)
def test_an_impossible_adjustment_names_its_cause(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        adjustments_in(tmp_path, HEADER + row)
