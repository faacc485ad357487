import csv
import io
from dataclasses import replace

import pytest

from minesweeper.course.marking.gradebooks import read_gradebook
from minesweeper.course.marking.intake.names import Label
from minesweeper.course.marking.intake.submissions import Submission, SubmittedFile
from minesweeper.course.marking.intake.tree import FoundFile
from minesweeper.course.marking.marker import Marked, MarkingStatus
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


def marked(name, total, system=None, id=None):
    submission = Submission(name, name, label=system and Label(system, name, id, ""))
    report = Report((PartResult(1, "f", total, 60, State.PARTLY_RIGHT),))
    return Marked(
        submission, MarkingStatus.MARKED, report, counted=SubmittedFile(FoundFile(name, name), name)
    )


ADA_ON_MOODLE = marked("Ada King", 45, "Moodle", "101")
ADA_ON_CANVAS = marked("kingada", 45, "Canvas", "11")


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
    def fill(content, *results, column=None):
        upload, warnings = read(content, column).fill_in(results)
        return rows_of(upload.decode("utf-8-sig")), warnings

    return fill


def test_moodle_gets_scaled_grades_and_comments_and_keeps_all_else(fill):
    expected = rows_of(MOODLE)
    expected[1][4], expected[2][4] = "75.00", "33.33"
    expected[1][9] = "Automatic marks: 45/60. Part 1: 45/60 (partly right)."
    assert fill(MOODLE, ADA_ON_MOODLE, marked("Bo Li", 20, "Moodle", "102")) == (expected, [])


def test_a_translated_worksheet_is_read_by_its_shape(fill):
    rows, warnings = fill(GERMAN, ADA_ON_MOODLE)
    assert rows[0] == GERMAN.splitlines()[0].split(";")
    assert [row[2:6] for row in rows[1:]] == [
        ["7001", "Abgegeben", "15,00", "20,00"],
        ["7002", "Abgegeben", "20,00", "20,00"],
    ]
    assert rows[1][9].startswith("Automatic marks: 45/60")
    assert warnings == ["Ada King had the grade 20,00, which 15,00 replaces."]


def test_blind_marking_goes_by_id(read):
    sheet = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,x,,60\nParticipant 8,x,,60"
    gradebook, seven = read(sheet), marked("Participant", 45, "Moodle", "7")
    assert b"Participant 7,x,45.00" in gradebook.fill_in([seven])[0]
    assert [each.name for each in gradebook.absentees([seven.submission])] == ["Participant 8"]


def test_canvas_gets_scaled_grades_and_leaves_the_excused_alone(fill):
    rows, warnings = fill(CANVAS, ADA_ON_CANVAS, marked("libo", 60, "Canvas", "12"))
    expected = rows_of(CANVAS.replace("9.00,,", "9.00,22.50,").replace("    Points", "Points"))
    assert rows == expected
    assert warnings == ["Li, Bo is excused, so that row is unchanged."]


def test_a_column_can_be_named(fill):
    assert fill(CANVAS, ADA_ON_CANVAS, column="quiz 1")[0][3][5:7] == ["7.50", ""]


@pytest.mark.parametrize(
    ("status", "late_by"),
    [
        ("Submitted for grading - 3 days 2 hours late", "3 days 2 hours"),
        ("Submitted for grading - 1 min late - Graded - ", "1 min"),
        ("Zur Bewertung abgegeben - 2 Tage 1 Stunde später", "2 Tage 1 Stunde"),
        ("Submitted for grading - Graded", ""),
        ("Submitted for grading - Extension granted until: 3 May 2024 9:00", ""),
        ("Draft (not submitted) - Assignment is overdue by: 3 days 2 hours", ""),
    ],
)
@pytest.mark.parametrize("ada", [ADA_ON_MOODLE, marked("ak1", 45)], ids=["Moodle", "folder"])
def test_the_status_says_how_late(read, ada, status, late_by):
    gradebook = read(MOODLE.replace("Submitted", status, 1))
    [submission] = gradebook.with_lateness([ada.submission])
    if late_by:
        assert (submission.label.late, submission.label.late_by) == (True, late_by)
    else:
        assert submission == ada.submission
    assert b"75.00" in gradebook.fill_in([replace(ada, submission=submission)])[0]


def adjusted(result, *adjustments):
    return replace(result, report=replace(result.report, adjustments=adjustments))


def with_ada(grade, comment):
    rows = rows_of(MOODLE)
    rows[1][4], rows[1][9] = grade, comment
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("sheet", [MOODLE.replace("Yes", "No"), GERMAN.replace("Ja", "Nein")])
def test_a_locked_grade_is_reported_and_left_alone(fill, sheet):
    rows, [warning] = fill(sheet, adjusted(ADA_ON_MOODLE, Adjustment(None, 1, "neat")))
    assert rows == fill(sheet)[0]
    assert "Ada King's grade is locked" in warning


EARLIER = "Automatic marks: 20/60. Part 1: 20/60 (partly right)."


@pytest.mark.parametrize("comment", ["Ill that week", EARLIER, f"{EARLIER} Ill that week"])
def test_a_grade_set_by_hand_stays_until_an_adjustment_replaces_it(fill, comment):
    sheet = with_ada("90.00", comment)
    rows, [warning] = fill(sheet, ADA_ON_MOODLE)
    assert rows == rows_of(sheet)
    assert "adjustments.csv" in warning
    ada = fill(sheet, adjusted(ADA_ON_MOODLE, Adjustment(None, 3, "doctor's note")))[0][1]
    assert ada[4] == "80.00"
    assert "Automatic marks: 48/60. Total adjusted by +3 (doctor's note)." in ada[9]
    assert ("Ill that week" in ada[9]) == ("Ill that week" in comment)


def test_a_rerun_replaces_only_our_own_grade_and_words(fill):
    ada = fill(with_ada("33.33", f"<p>Good. {EARLIER} See me (soon).</p>"), ADA_ON_MOODLE)[0][1]
    assert ada[4] == "75.00"
    assert ada[9] == f"<p>Good. {EARLIER.replace('20', '45')} See me (soon).</p>"


def test_adjustments_are_explained_as_text_and_can_be_withdrawn(fill):
    changes = Adjustment(1, 45, "<b>x</b> (fine).\nReally", 30), Adjustment(None, -6, "late")
    ada = fill(MOODLE, adjusted(ADA_ON_MOODLE, *changes))[0][1]
    assert ada[4] == "65.00"
    assert ada[9] == (
        "Automatic marks: 39/60. Part 1 adjusted to 45 (&lt;b&gt;x&lt;/b&gt; (fine).\nReally). "
        "Total adjusted by -6 (late). Part 1: 45/60 (adjusted)."
    )
    assert fill(with_ada(ada[4], ada[9]), ADA_ON_MOODLE)[0] == fill(MOODLE, ADA_ON_MOODLE)[0]


def test_an_adjustment_gives_a_grade_to_a_student_with_no_file(fill):
    zoe = replace(marked("Zoë Oh", 0, "Moodle", "103"), counted=None)
    assert fill(MOODLE, adjusted(zoe, Adjustment(None, 30, "oral exam")))[0][3][4] == "50.00"


def resaved(text, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows_of(text))
    return out.getvalue()


@pytest.mark.parametrize(
    ("sheet", "ada"), [(MOODLE, ADA_ON_MOODLE), (CANVAS, ADA_ON_CANVAS)], ids="MC"
)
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
def test_a_resaved_file_gives_the_same_upload(fill, sheet, ada, resave):
    assert fill(resave(sheet), ada) == fill(sheet, ada)


@pytest.mark.parametrize("name", ["ada_king", "King, Ada", "AK1"])
def test_a_plain_folder_is_matched_by_name_or_login(fill, name):
    assert fill(MOODLE, marked(name, 30))[0][1][4] == "50.00"
    assert fill(CANVAS, marked(name, 30))[0][3][6] == "15.00"


@pytest.mark.parametrize(
    ("results", "warning"),
    [
        ([marked("Nobody", 9, "Moodle", "999")], "Nobody matches no single row"),
        ([marked("Bo Li", 9, "Moodle", "101")], "Bo Li matches no single row"),
        ([marked("Submitted", 9)], "Submitted matches no single row"),
        ([ADA_ON_MOODLE, marked("ak1", 9)], "Ada King has 2 submissions"),
    ],
)
def test_a_doubtful_mark_is_reported_and_not_entered(fill, results, warning):
    rows, warnings = fill(MOODLE, *results)
    assert rows == rows_of(MOODLE)
    assert warning in warnings[0]


def test_a_name_that_looks_like_a_formula_stays_text(fill):
    assert fill(MOODLE.replace("Bo Li", "=1+1"))[0][2][1] == "'=1+1"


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
