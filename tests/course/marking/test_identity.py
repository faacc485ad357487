"""Each file reaches its own student, whatever the order of batches, reruns and adjustments."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from minesweeper.cli import main
from minesweeper.course.cases import Cases
from minesweeper.course.marking import job, marker, marks_folder, viva
from minesweeper.course.marking.intake import layouts
from minesweeper.course.results import PartResult, Report, State
from minesweeper.course.rubric import MARKS
from tests.course.gallery import solution
from tests.course.marking.builders import write
from tests.course.marking.test_intake import GRADESCOPE, LOGIC
from tests.course.marking.test_mark_command import csv_rows, mark

SAMPLES = Path(__file__).with_name("samples")
OUT = Path("out")
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Minesweeper (5)
Points Possible,,,,,60
"King, Ada",11,007,aking,CS1,{}
"Li, Bo",12,008,bo,CS1,
"Oh, Zoë",13,009,zoe@example.edu,CS1,
"Li, Wei",14,010,wli,CS1,
"Wei, Li",15,011,lwei,CS1,
"""


def worth(marks, words=""):
    return f"# worth {marks} {words}\ndef find_blanks(grid, blank_index):\n    return [{marks}]\n"


@pytest.fixture(autouse=True)
def files_say_their_mark(monkeypatch, tmp_path):
    """So that a total tells which file counted."""

    def check(path, **options):
        said = re.match(r"# worth (\d+)", path.read_text(encoding="utf-8"))
        parts = [PartResult(part, "", 0, most, State.WRONG) for part, most in MARKS.items()]
        parts[2] = replace(parts[2], score=int(said[1]) if said else 1)
        return Report(tuple(parts))

    monkeypatch.setattr(marker, "check_file", check)
    monkeypatch.setattr(job, "reference_cases", lambda path: Cases(()))
    monkeypatch.setattr(viva, "questions_on", lambda *_: [])
    monkeypatch.chdir(tmp_path)


def totals(files, *options):
    batch = write(Path(f"batch{len(list(Path().glob('batch*')))}"), files)
    marks = mark(batch, "--no-sandbox", *options, out=OUT)
    return {name: each["total"] for name, each in marks.items() if each["file"]}


def uploaded():
    rows = csv_rows(OUT / "canvas-upload.csv")
    return {row["ID"]: float(row["Minesweeper (5)"]) for row in rows if row["ID"]}


@pytest.fixture
def book():
    write(Path(), {"book.csv": CANVAS.format("")})
    return "--gradebook", "book.csv"


def test_names_in_another_order_are_two_students_with_a_note(capsys):
    totals({"Li Wei.py": worth(3), "bo.py": worth(4)})
    assert totals({f"Wei Li/{LOGIC}": worth(5)}, "--add") == {"Li Wei": 3, "Wei Li": 5, "bo": 4}
    assert "Li Wei and Wei Li are marked as different students" in capsys.readouterr().out


def test_plain_files_in_canvas_form_never_replace_each_other():
    totals({"a3_cs_101_20261234_ada.py": worth(3)})
    assert sorted(totals({"a3_cs_101_20261235_bo.py": worth(4)}, "--add").values()) == [3, 4]


def test_a_known_canvas_id_is_known_under_any_file_name(capsys):
    totals({f"kingada_11_9002_{LOGIC}": worth(3)})
    assert "as a download from Canvas" in capsys.readouterr().out
    assert totals({"kingada_11_9003_mine.py": worth(4)}, "--add") == {"kingada": 4}


def test_a_late_entry_is_read_by_the_ids_that_the_class_has():
    totals({f"a3-submissions/a3-{who}/{LOGIC}": worth(1) for who in ("li", "bo-li", "bo-chen")})
    for late in ["bo-li", "bo-chen"], ["bo-li"]:
        files = {
            f"a3-{who}/{name}": worth(len(late) + 1) for who in late for name in (LOGIC, ".git/a")
        }
        assert totals(files, "--add") == {"li": 1, "bo-li": len(late) + 1, "bo-chen": 3}


def test_a_folder_called_late_is_no_student():
    totals({f"Late/Dan/{LOGIC}": worth(1)})
    assert totals({f"Late/Eve/{LOGIC}": worth(2)}, "--add") == {"Dan": 1, "Eve": 2}


def test_one_moodle_id_under_two_names_is_two_students(capsys):
    files = {f"{name}_7_assignsubmission_file/{LOGIC}": worth(len(name)) for name in ("Al", "Zed")}
    assert totals(files) == {"Al": 2, "Zed": 3}
    assert "Zed has the id of Al" in capsys.readouterr().out


def test_a_name_that_two_ids_have_joins_neither(capsys):
    totals({f"Wei Li_{id}_assignsubmission_file/{LOGIC}": worth(id) for id in (1, 2)})
    marks = totals({"Wei Li.py": worth(5)}, "--add")
    assert marks == {"Wei Li (1)": 1, "Wei Li (2)": 2, "Wei Li": 5}
    assert "are marked as different students" in capsys.readouterr().out


def test_a_gradescope_team_gets_one_mark_each_and_is_not_copying(book):
    files = GRADESCOPE | {f"submission_2/{LOGIC}": f"# worth 9\n{solution()}"}
    assert totals(files, *book) == {"King, Ada": 1, "Li, Bo": 9, "Oh, Zoë": 9}
    assert uploaded() == {"11": 1, "12": 9, "13": 9}
    written = json.loads((OUT / "marks.json").read_bytes())
    assert written["identical"] == []
    assert ["Li, Bo", "Oh, Zoë"] not in [sorted(pair["names"]) for pair in written["similar"]]


def test_classroom_logins_reach_their_rows_directly_or_by_the_roster(book):
    files = {f"a3-aking/{LOGIC}": worth(3), f"a3-octo/{LOGIC}": worth(4)}
    files["classroom_roster.csv"] = '"identifier","github_username"\n"008","Octo"\n'
    totals({f"a3-submissions/{name}": code for name, code in files.items()}, *book)
    assert uploaded() == {"11": 3, "12": 4}


def test_a_name_that_fits_two_rows_or_a_row_that_two_fit_gets_no_upload(book, capsys):
    files = {"Wei Li.py": worth(3), "ada_king.py": worth(4), "King Ada.py": worth(5)}
    assert len(totals(files | {"bo.py": worth(6)}, *book)) == 4
    assert uploaded() == {"12": 6}
    assert capsys.readouterr().out.count("matches no single row") == 3


def test_only_the_grade_that_we_last_wrote_is_replaced(book):
    for marks, holds, expected in (3, "", 3), (4, "3", 4), (5, "3", 5), (6, "5", 6), (7, "3", None):
        write(Path(), {"book.csv": CANVAS.format(holds)})
        totals({"aking.py": worth(marks)}, *book)
        assert uploaded().get("11") == expected


def test_a_penalty_does_not_make_a_mark_of_an_unreadable_file(book):
    write(OUT, {"adjustments.csv": "name,part,marks,reason\nbo,,-6,Late\n"})
    totals({"aking.py": worth(3), "bo.zip": b"torn"}, *book)
    assert uploaded() == {"11": 3}


def test_earlier_classes_are_remembered_and_nobody_matches_themselves():
    write(Path("last"), {"old.py": solution(), "ada.py": solution()})
    totals({"ada.py": solution(), "bo.py": worth(1)}, "--against", "last")
    shutil.rmtree("last")
    totals({"cy.py": solution()}, "--add")
    pairs = [
        set(each["names"]) for each in json.loads((OUT / "marks.json").read_bytes())["similar"]
    ]
    assert {"ada", "cy", "old (last)"} <= set().union(*pairs)
    assert {"ada", "ada (last)"} not in pairs


def test_a_second_run_is_refused_while_one_owns_the_folder(capsys):
    write(Path(), {"ada.py": worth(1)})
    with marks_folder.owned(OUT):
        assert main(["mark", "ada.py", "--out", "out", "--no-sandbox"]) != 0
    assert "another" in capsys.readouterr().err.lower()


def test_five_earlier_runs_are_kept():
    for _ in range(8):
        totals({"ada.py": worth(1)})
    assert sorted(path.name for path in (OUT / "previous").iterdir()) == list("34567")


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_class_keeps_its_students_and_their_adjustments(book, version):
    write(OUT, {"adjustments.csv": "name,part,marks,reason\nlibo,,+6,Extra\n"})
    shutil.copy(SAMPLES / f"class-v{version}.json", OUT / "class.json")
    marks = totals({f"kingada_11_899_{LOGIC}": worth(9)}, "--add", *book)
    assert marks == {"King, Ada": 1, "Li, Bo": 7, "Oh, Zoë": 0}


ENTRIES = {
    "Canvas": lambda n, name, time: f"{name.replace(' ', '').lower()}_{n}_{time}_{LOGIC}",
    "Blackboard": lambda n, name, time: f"A3_u{n}_attempt_2026-11-{time}-09-00-00_{LOGIC}",
    "Brightspace": lambda n, name, time: f"{n}-90 - {name} - Nov {time}, 2026 915 AM/{LOGIC}",
}
CLONES = {"Classroom": lambda n, name, time: f"a3-submissions/a3-u{n}/{LOGIC}"}


def marked_by_name(files, adjusted):
    """As in version 1 of class.json, whose release took each entry of these for a student."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layouts, "LAYOUTS", [])
        patch.setattr(marks_folder, "VERSION", 1)
        (name,) = (name for name, total in totals(files).items() if total == adjusted)
    write(OUT, {"adjustments.csv": f'name,part,marks,reason\n"{name}",,-3,Late\n'})


@pytest.mark.parametrize("system", ["Blackboard", "Brightspace", "Classroom"])
@pytest.mark.parametrize("then", ["rerun", "add again", "add late"])
def test_a_download_that_was_marked_by_name_keeps_its_students(system, then, capsys):
    entry = (ENTRIES | CLONES)[system]
    attempts = (1, "Ada King", 10), (1, "Ada King", 11), (2, "Bo Li", 12)
    files = {entry(*attempt): worth(attempt[2]) for attempt in attempts}
    marked_by_name(files, adjusted=11)
    if then == "add late":
        files = {entry(1, "Ada King", 14): worth(14)}
    for _ in range(2):
        marks = totals(files, *([] if then == "rerun" else ["--add"]))
        assert sorted(marks.values()) == [11 if then == "add late" else 8, 12]
    said = capsys.readouterr().out
    assert ": 11 to 8;" in said or then == "add late"
    assert "new, with" not in said and "lacks the work" not in said


@pytest.mark.parametrize("options", [[], ["--add"]])
def test_a_gradescope_export_that_was_marked_by_name_keeps_its_students(options, capsys):
    files = GRADESCOPE | {f"submission_1/{LOGIC}": worth(5), f"submission_2/{LOGIC}": worth(9)}
    marked_by_name(files, adjusted=5)
    for _ in range(2):
        marks = totals(files, *options)
        assert (marks.pop("Ada King"), *marks.values()) == (2, 9, 9)
    assert "new, with" not in capsys.readouterr().out
    write(OUT, {"adjustments.csv": "name,part,marks,reason\nsubmission_2,,-3,Late\n"})
    assert main(["mark", "batch0", "--out", "out", "--no-sandbox"]) != 0
    assert "'submission_2' could be any of" in capsys.readouterr().err


def test_a_rerun_cannot_undo_added_work(book, capsys):
    totals({f"libo_12_900_{LOGIC}": worth(3), f"kingada_11_901_{LOGIC}": worth(4)}, *book)
    totals({"Li, Bo.py": worth(4)}, "--add", *book)
    write(OUT, {"adjustments.csv": "name,part,marks,reason\nlibo,,-2,Late\n"})
    assert main(["mark", "batch0", "--out", "out", "--no-sandbox", *book]) != 0
    assert re.search("Li, Bo.*--add", capsys.readouterr().err)
    assert uploaded() == {"11": 4, "12": 4}
    mark("--add", "--no-sandbox", *book, out=OUT)
    assert uploaded() == {"11": 4, "12": 2}
    assert main(["mark", "batch0", "--out", "out", "--no-sandbox", *book]) != 0
    (OUT / "class.json").unlink()
    assert mark("batch0", "--no-sandbox", *book, out=OUT)["Li, Bo"]["total"] == 1


def test_a_run_that_has_the_added_work_needs_no_add():
    totals({"ada.py": worth(3), "bo.py": worth(4)})
    totals({"bo.py": worth(5)}, "--add")
    assert totals({"ada.py": worth(6), "bo.py": worth(5)}) == {"ada": 6, "bo": 5}


def test_replacing_a_file_from_elsewhere_is_warned_of_but_not_editing_one(capsys):
    totals({"ada.py": worth(3), "bo.py": worth(4)})
    mark(write(Path("batch0"), {"bo.py": worth(5)}), "--no-sandbox", out=OUT)
    assert "lacks the work" not in capsys.readouterr().out
    totals({"ada.py": worth(3), "bo.py": worth(4)})
    assert "lacks the work of 1 from the run before, such as bo." in capsys.readouterr().out


def test_only_add_can_do_without_a_path(capsys):
    assert main(["mark", "--out", "out"]) != 0
    assert "PATH" in capsys.readouterr().err


def test_the_results_of_another_run_are_no_student():
    write(Path("cls"), {"ada.py": worth(3), "bo.py": worth(4)})
    mark("cls", "--no-sandbox", out=Path("cls/marks"))
    assert list(mark("cls", "--no-sandbox", out=OUT)) == ["ada", "bo"]


def test_a_student_who_is_renamed_is_not_new(book, capsys):
    totals({f"libo_12_900_{LOGIC}": worth(3)})
    totals({f"libo_12_901_{LOGIC}": worth(4)}, *book)
    assert "Li, Bo: 3 to 4; another file counts." in capsys.readouterr().out
    totals({f"libo_12_901_{LOGIC}": worth(4)})
    assert "changed " not in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.slow
def test_any_order_of_runs_leaves_each_student_their_own_latest_file(seed):
    rng, entry = Random(seed), list(ENTRIES.values())[seed % 3]
    people = {1: "Wei Li", 2: "Li Wei", 3: "Wei Li", 4: "Ada King"}
    attempts = [(n, time) for n in people for time in rng.sample(range(10, 16), rng.randint(1, 3))]
    rng.shuffle(attempts)
    given, batches, added, options = [], [], {}, []
    while attempts:
        if batches and rng.random() < 0.3:
            batch = rng.choice(batches)
        else:
            batch = [attempts.pop() for _ in range(rng.randint(1, min(3, len(attempts))))]
        batches.append(batch)
        given += batch
        files = {entry(n, people[n], time): worth(time, f"words-of-{n}") for n, time in batch}
        totals(files, *options)
        options = ["--add"]
        students = json.loads((OUT / "marks.json").read_bytes())["submissions"]
        assert len(students) == len({n for n, _ in given})
        for student in students:
            n = int(student["id"].lstrip("u"))
            latest = max(time for who, time in given if who == n)
            assert student["total"] == latest - added.get(n, 0)
            page = (OUT / student["feedback"]).read_text(encoding="utf-8")
            assert set(re.findall(r"words-of-(\d)", page)) == {str(n)}
        for student in students:
            n = int(student["id"].lstrip("u"))
            if n not in added and (n in (2, 4) or "(" in student["name"]) and rng.random() < 0.5:
                added[n] = n
                with (OUT / "adjustments.csv").open("a", encoding="utf-8") as file:
                    file.write(f"{student['name']},,{-n},words-of-{n}\n")
