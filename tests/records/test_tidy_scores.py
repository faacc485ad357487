"""The game reads a score file that was saved another way, with anyone's Part 6."""

import pytest

from minesweeper.engine.logic import load_logic
from minesweeper.records.scores import Row, TopFive, top_five, write
from minesweeper.records.tidy_scores import MAX_FILE_BYTES, tidy

CLEAN = "Ann,2021-04-28,30,True\nBo,2021-04-28,0,False\nCy,2021-04-28,9,True\n"
TOP = ("1: Cy - WIN - 9 seconds | 2021-04-28", "2: Ann - WIN - 30 seconds | 2021-04-28")
WIN = Row("", "Di", "2021-04-29", 12, won=True)
PLAIN_PART_6 = """
def write_score(name, date, seconds, is_win):
    print(name)

def get_top_five_scores():
    rows = [line.strip().split(",") for line in open(FILE)]
    wins = sorted((int(time), name, date) for name, date, time, won in rows if won == "True")
    return [f"{name} - WIN - {time} seconds | {date}" for time, name, date in wins[:5]]
"""


@pytest.fixture
def scores(logic_file):
    return logic_file.with_name("high_scores.csv")


@pytest.fixture
def shown(logic_file, scores):
    def shown(text, encoding="utf-8"):
        scores.write_bytes(text.encode(encoding))
        top = top_five(load_logic(logic_file))
        assert scores.read_bytes() == text.encode(encoding)
        return top

    return shown


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("True", "TRUE").replace("False", "FALSE"),
        CLEAN.replace(",", ";").replace("True", "WAHR").replace("False", "FALSCH"),
        CLEAN.replace(",", "\t").replace("True", "true"),
        CLEAN.replace(",", " , ").replace("\n", " \n\n,,,\n"),
        CLEAN.replace("\n", ",,\n").replace(",30,", ",30.0,"),
        "Class scores, 2021\n\nName,Date,Seconds,Win\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        *(
            CLEAN.replace("2021-04-28", date)
            for date in [
                "28/04/2021",
                "4/28/21",
                "28.4.2021",
                "2021/4/28",
                "44314",
                "28-Apr-2021",
                '"April 28, 2021"',
                "2021-04-28 00:00:00",
            ]
        ),
    ],
)
def test_a_file_saved_another_way_gives_the_same_scores(shown, text):
    assert shown(text) == TopFive(TOP, ())


@pytest.mark.parametrize(
    "start",
    [
        'FILE = "high_scores.csv"',
        'import pathlib\nFILE = pathlib.Path(__file__).with_name("high_scores.csv")',
        "from places import FILE",
    ],
)
def test_a_students_part_6_gains_it_too(logic_file, shown, start):
    logic_file.write_text(start + PLAIN_PART_6)
    logic_file.with_name("places.py").write_text('FILE = __file__[:-9] + "high_scores.csv"')
    saved = CLEAN.replace(",", ";").replace("True", "WAHR").replace("2021-04-28", "28.04.2021")
    assert shown("\ufeffName;Datum;Zeit;Sieg\n" + saved) == TopFive(TOP, ())


@pytest.mark.parametrize(
    "text", ["", CLEAN, CLEAN.rstrip(), CLEAN.replace("\n", "\r\n"), "name,date,time,won\n" + CLEAN]
)
def test_a_plain_file_needs_no_copy(scores, text):
    scores.write_bytes(text.encode())
    assert tidy(scores) == (None, [])


@pytest.mark.parametrize("seconds", ["1,204", "1.204", "1\xa0204"])
def test_whole_seconds_may_have_a_thousands_mark(shown, seconds):
    top = shown(f"Ann;2021-04-28;{seconds};True\n")
    assert top.lines == ("1: Ann - WIN - 1204 seconds | 2021-04-28",)


def test_an_ambiguous_date_is_shown_as_typed_with_a_warning(shown):
    top = shown("Ann,08/04/2021,30,True\nBo,09/04/2021,3,False\n")
    assert top.lines == ("1: Ann - WIN - 30 seconds | 08/04/2021",)
    (warning,) = top.problems  # and none about a date that is not shown
    assert "could be 2021-04-08 or 2021-08-04" in warning


@pytest.mark.parametrize("line", [1, 4])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Di,2021-04-28,fast,True", "'fast' is not a whole number"),
        ("Di,2021-04-28,-5,True", "'-5' is not a whole number"),
        ("Di,2021-04-28,5,maybe", "'maybe' is neither True nor False"),
        ("Di,5,True", "it has 3 of the 4 cells"),
    ],
)
def test_an_unreadable_row_is_reported(shown, row, cause, line):
    top = shown(f"{row}\n{CLEAN}" if line == 1 else CLEAN + row)
    assert top.lines == TOP
    (warning,) = top.problems
    assert f"line {line} was left out: {cause}" in warning


def test_a_windows_code_page_is_reported_and_keeps_its_rows(shown):
    top = shown(CLEAN + "Zoë,2021-04-28,50,True\n", "cp1252")
    assert top.lines == (*TOP, "3: Zo\ufffd - WIN - 50 seconds | 2021-04-28")
    assert "not UTF-8" in top.problems[0]


def test_utf_16_is_reported_and_not_added_to(shown, scores, logic_file):
    top = shown(CLEAN, "utf-16")
    assert top.lines == ()
    assert "not UTF-8" in top.problems[0]
    assert "not UTF-8" in write(load_logic(logic_file), WIN)
    assert scores.read_bytes() == CLEAN.encode("utf-16")


def test_an_oversized_file_is_refused(shown, logic_file):
    assert shown("\n" * (MAX_FILE_BYTES + 1)).problems == (
        "The high scores could not be read. high_scores.csv is over 10,000,000 bytes. "
        "Move old rows out of it.",
    )
    assert "is over" in write(load_logic(logic_file), WIN)
