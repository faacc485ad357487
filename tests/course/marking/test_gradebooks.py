import csv
import io

import pytest

from minesweeper.course.marking.gradebooks import read_gradebook
from minesweeper.course.results import Adjustment, PartResult, Report, State
from minesweeper.engine.errors import InputError

MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 101,Ada King,ak1@example.edu,Submitted,,100.00,Yes,"Friday, 3 May 2024, 9:00",-,
Participant 102,Bo Li,bl2@example.edu,Submitted,,100.00,Yes,"Friday, 3 May 2024, 9:05",-,- See me
Participant 103,Zoë Oh,zo3@example.edu,No submission,,100.00,Yes,-,-,
"""
GERMAN = """\
ID;Vollständiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;\
Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in101;Ada King;7001;Abgegeben;20,00;20,00;Ja;-;-;
Teilnehmer/in102;Bo Li;7002;Abgegeben;20,00;20,00;Ja;-;-;
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70),A3 Minesweeper (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,30.00,(read only)
"King, Ada",11,007001,ak1,CS1,9.00,,90.00
"Li, Bo",12,007002,bl2,CS1,8.00,EX,80.00
"Oh, Zoë",13,007003,zo3,CS1,7.00,,70.00
"""


def report(total, *adjustments, state=State.PARTLY_RIGHT):
    return Report((PartResult(1, "f", total, 60, state),), adjustments=adjustments)


ADA = {"101": report(45), "11": report(45)}  # her rows in Moodle and in Canvas


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        path = tmp_path / "grades.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_gradebook(path, column)

    return read


@pytest.fixture
def fill(read):
    def fill(content, reports=ADA, written=None, column=None):
        upload, warnings = read(content, column).fill_in(reports, written or {})
        return rows_of(upload.decode("utf-8-sig")), warnings

    return fill


def test_moodle_gets_scaled_grades_comments_and_the_date_that_it_needs(fill):
    comment = "Automatic marks: 45/60. Part 1: 45/60 (partly right)."
    assert fill(MOODLE, ADA | {"102": report(20)}) == (
        [
            ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"],
            ["Participant 101", "Ada King", "75.00", "-", comment],
            ["Participant 102", "Bo Li", "33.33", "-", "- See me"],
        ],
        [],
    )


def test_the_instructor_is_told_how_a_second_upload_reaches_moodle(read):
    assert "tick 'Allow updating records" in read(MOODLE).description
    assert read(CANVAS).description == "'A3 Minesweeper (71)', out of 30.00"


def test_a_translated_worksheet_is_read_by_its_shape(fill):
    (header, ada), warnings = fill(GERMAN, written={"Moodle/101": ["20.00"]})
    assert header == [GERMAN.splitlines()[0].split(";")[column] for column in (0, 1, 4, 8, 9)]
    assert ada[:4] == ["Teilnehmer/in101", "Ada King", "15,00", "-"]
    assert ada[4].startswith("Automatic marks: 45/60")
    assert warnings == ["Ada King had the grade 20,00, which 15,00 replaces."]


def test_a_date_that_cannot_be_told_from_its_neighbours_still_goes_up(fill):
    assert "Zuletzt geändert Bewertung" in fill(GERMAN.replace("(", "").replace(")", ""))[0][0]


def test_blind_marking_goes_by_id(read, fill):
    sheet = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,x,,60\nParticipant 8,x,,60"
    assert fill(sheet, {"7": report(45)})[0][1:] == [["Participant 7", "45.00"]]
    assert [each.name for each in read(sheet).students] == ["Participant 7", "Participant 8"]


def test_canvas_gets_only_our_column_and_our_rows(fill):
    rows, warnings = fill(CANVAS, ADA | {"12": report(60)})
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "A3 Minesweeper (71)"],
        ["Points Possible", "", "", "", "", "30.00"],
        ["King, Ada", "11", "007001", "ak1", "CS1", "22.50"],
    ]
    assert warnings == ["Li, Bo is left out of the upload: they are excused."]


def test_a_column_can_be_named(fill):
    rows, _ = fill(CANVAS, written={"Canvas/11": ["9.00"]}, column="quiz 1")
    assert [row[5:] for row in rows] == [["Quiz 1 (70)"], ["10.00"], ["7.50"]]


@pytest.mark.parametrize(
    ("grade", "written", "goes_up"),
    [
        ("", [], True),
        ("22.5", [], True),
        ("10", ["10.00"], True),
        ("10.00", ["10.00", "12.00"], True),  # the second file was never uploaded
        ("11.00", ["10.00"], False),
        ("0.00", [], False),
        ("B+", ["10.00"], False),
    ],
)
def test_only_an_empty_row_or_our_own_grade_is_filled_in(read, grade, written, goes_up):
    gradebook = read(CANVAS.replace("9.00,,", f"9.00,{grade},"))
    adjusted = {"11": report(42, Adjustment(None, 3, "neat"))}
    uploaded = {"Canvas/11": list(written)}
    upload, warnings = gradebook.fill_in(adjusted, uploaded)
    assert (b"Ada" in upload) == ("22.50" in uploaded["Canvas/11"]) == goes_up
    assert any("set by hand" in warning for warning in warnings) != goes_up


def test_a_held_mark_is_left_out_and_listed(fill):
    rows, warnings = fill(MOODLE, {"101": report(0, state=State.HELD)})
    assert (rows[1:], warnings) == ([], ["Ada King is left out of the upload: their mark is held."])


@pytest.mark.parametrize(
    ("sheet", "aliases"),
    [
        (MOODLE, ["ak1@example.edu"]),
        (MOODLE.replace("Email address", "Group"), []),
        (GERMAN, ["7001"]),
        (GERMAN.replace("7002", "7001"), []),
        (GERMAN.replace("7001", "Physik"), []),
        (CANVAS, ["007001", "ak1"]),
        (CANVAS.replace("007001", ""), ["ak1"]),
    ],
    ids=range(7),
)
def test_only_true_identifiers_are_aliases(read, sheet, aliases):
    assert read(sheet).students[0].aliases == aliases


@pytest.mark.parametrize(
    ("status", "late_by"),
    [
        ("Submitted for grading - 3 days 2 hours late", "3 days 2 hours"),
        ("Submitted for grading - 1 min late - Graded - ", "1 min"),
        ("Zur Bewertung abgegeben - 2 Tage 1 Stunde später", "2 Tage 1 Stunde"),
        ("Submitted for grading – 3\u00a0days late – Graded", "3 days"),
        ("Submitted for grading—3 days late", "3 days"),
        ("Remis pour évaluation – 2 jours en retard – Pas d’évaluation", "2 jours"),
        ("Submitted for grading - Graded", ""),
        ("Submitted for grading - Extension granted until: 3 May 2024 9:00", ""),
        ("Draft (not submitted) - Assignment is overdue by: 3 days 2 hours", ""),
    ],
)
def test_the_status_says_how_late(read, status, late_by):
    assert read(MOODLE.replace("Submitted", status, 1)).students[0].late_by == late_by


def with_ada(grade, comment):
    rows = rows_of(MOODLE)
    rows[1][4], rows[1][9] = grade, comment
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("sheet", [MOODLE.replace("Yes", "No"), GERMAN.replace("Ja", "Nein")])
def test_a_locked_grade_is_reported_and_left_alone(fill, sheet):
    rows, [warning] = fill(sheet)
    assert rows[1:] == []
    assert "their grade is locked" in warning


EARLIER = "Automatic marks: 20/60. Part 1: 20/60 (partly right)."


@pytest.mark.parametrize("comment", ["", "Ill that week", EARLIER, f"{EARLIER} Ill that week"])
def test_a_grade_set_by_hand_stays_even_under_an_adjustment(fill, comment):
    adjusted = {"101": report(45, Adjustment(None, 3, "doctor's note"))}
    rows, [warning] = fill(with_ada("90.00", comment), adjusted)
    assert rows[1:] == []
    assert "90.00 looks set by hand. Clear it to get 80.00" in warning


def test_our_comment_shows_a_grade_that_was_set_back_by_hand(fill):
    assert fill(with_ada("50.00", EARLIER), written={"Moodle/101": ["50.00", "33.33"]})[0][1:] == []


def test_our_comment_vouches_for_a_grade_and_only_our_words_are_replaced(fill):
    ada = fill(with_ada("33.33", f"<p>Good. {EARLIER} See me (soon).</p>"))[0][1]
    assert ada[2] == "75.00"
    assert ada[4] == f"<p>Good. {EARLIER.replace('20', '45')} See me (soon).</p>"


def test_adjustments_are_explained_as_text_and_can_be_withdrawn(fill):
    changes = Adjustment(1, 45, "<b>x</b> (fine).\nReally", 30), Adjustment(None, -6, "late")
    ada = fill(with_ada("", "Good."), {"101": report(45, *changes)})[0][1]
    assert ada[2] == "65.00"
    assert ada[4] == (
        "Good. Automatic marks: 39/60. Part 1 adjusted to 45 (&lt;b&gt;x&lt;/b&gt; (fine).\n"
        "Really). Total adjusted by -6 (late). Part 1: 45/60 (adjusted)."
    )
    assert fill(with_ada(ada[2], ada[4]))[0][1][4] == f"Good. {EARLIER.replace('20', '45')}"


def resaved(text, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows_of(text))
    return out.getvalue()


@pytest.mark.parametrize("sheet", [MOODLE, CANVAS], ids="MC")
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: resaved(text, ";"),
        lambda text: resaved(text, "\t"),
        lambda text: "Grades for Assignment 3,,,\n\n" + text.replace("\n", "\n,,,\n"),
        lambda text: "".join(f",{line},\n" for line in text.splitlines()),
        lambda text: text + "Exported on Friday\n",
    ],
)
def test_a_resaved_file_gives_the_same_upload(fill, sheet, resave):
    assert fill(resave(sheet)) == fill(sheet)


def test_decimal_commas_between_semicolons_are_no_separators(fill):
    assert fill(resaved(CANVAS, ";").replace(".00", ",00"))[0][2][5] == "22,50"


def test_a_name_that_looks_like_a_formula_stays_text(fill):
    assert fill(MOODLE.replace("Ada King", "=1+1"))[0][1][1] == "'=1+1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "neither a Moodle"),
        ("name,mark\nada,1\n", "neither a Moodle"),
        (MOODLE.encode("cp1252"), "save it again as 'CSV UTF-8'"),
        (MOODLE.replace("Maximum Grade", "Scale"), "graded on a scale"),
        (MOODLE.replace("100.00", "50.00", 1), "same number in every row"),
        (MOODLE.replace("102", "101"), "two rows have the id 101"),
        (GERMAN.replace("20,00", "gut"), "no column holds the maximum grade"),
        (CANVAS.replace("Minesweeper", "Game"), r"--column one of 'Quiz 1 \(70\)', 'A3 Game"),
        (CANVAS.replace("Section", "Group"), "Section column"),
        (CANVAS.replace(",11,", ",1.1E+5,"), "not a Canvas ID"),
        (CANVAS.replace("30.00", "thirty"), "points possible"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_an_unusable_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"grades.csv.*{cause}"):
        read(content)
