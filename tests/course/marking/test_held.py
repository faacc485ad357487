"""What is the machine's doing gives no mark, and what is a student's stays in the sandbox."""

import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from minesweeper.cli import main
from minesweeper.course import sandbox
from minesweeper.course.marking import marker
from tests.conftest import ROOT
from tests.course.marking.builders import CORRECT, NEEDS_A_LIBRARY, STUB, write
from tests.course.marking.test_gradebooks import MOODLE
from tests.course.marking.test_mark_command import csv_rows, mark, scores
from tests.course.marking.test_term import ADA, BO, HEADER

OUT = Path("out")
SHEET = "--gradebook", "sheet.csv"


@pytest.fixture(autouse=True)
def term(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"sheet.csv": MOODLE, "ada.py": CORRECT}))


def text(page):
    return " ".join(re.sub(r"(?s)<style.*</style>|<.*?>", " ", page.read_text("utf-8")).split())


def grades():
    return [row["Grade"] for row in csv_rows(OUT / "moodle-upload.csv")]


@pytest.mark.slow
def test_a_held_part_gives_no_mark_until_it_is_adjusted(capsys):
    files = {f"{ADA}/game_logic.py": NEEDS_A_LIBRARY, f"{BO}/game_logic.py": CORRECT}
    write(OUT, {"adjustments.csv": HEADER + "Ada King,,-6,Late\n"})
    ada = mark(write(Path("class"), files), *SHEET, out=OUT)["Ada King"]
    assert (ada["status"], ada["total"], ada["parts"][2]["state"]) == ("held", None, "held")
    assert scores(ada) == [10, 15, None, 5, 5, 10]
    row = csv_rows(OUT / "marks.csv")[0]
    assert [row[it] for it in ("part 2", "part 3", "total", "status")] == ["15", "", "", "held"]
    assert grades() == ["100.00"]
    with zipfile.ZipFile(OUT / "moodle-feedback.zip") as archive:
        assert archive.namelist() == [f"{BO}/feedback.html"]
    said = capsys.readouterr().out
    assert re.search(r"held +Ada King: Part 3: It needs gridwise", said)
    assert "Marked 1 of 3. Mean 60.0" in said
    assert re.search(r"publish 1 Held .* Part 3: It needs gridwise", text(OUT / "index.html"))
    page = text(OUT / ada["feedback"])
    assert "no mark yet" in page and "gridwise, which" in page
    assert not re.search(r"/ 60|\b0 / 15", page)

    write(OUT, {"adjustments.csv": HEADER + "Ada King,,-6,Late\nAda King,3,15,Read by hand\n"})
    ada = mark("class", *SHEET, out=OUT)["Ada King"]
    assert (ada["status"], ada["total"], grades()[0]) == ("marked", 54, "90.00")
    assert "Ada King: held to 54; the adjustments changed." in capsys.readouterr().out


def test_a_held_file_is_not_run_again_while_its_parts_are_settled(monkeypatch):
    runs = []
    monkeypatch.setattr(marker, "check_file", lambda path, **k: runs.append(path) or 1 / 0)
    rows = [f"ada,{part},1,Read by hand\n" for part in range(1, 7)]
    for settled, total, run in (0, None, 1), (6, 6, 1), (6, 6, 1), (5, None, 2):
        write(OUT, {"adjustments.csv": HEADER + "".join(rows[:settled])})
        assert (mark("ada.py", out=OUT)["ada"]["total"], len(runs)) == (total, run)


def test_the_counts_and_totals_agree_in_every_output(capsys):
    files = {f"{ADA}/game_logic.py": CORRECT, f"{BO}/game_logic.py": STUB, "Zoë Oh.zip": b"torn"}
    mark(write(Path("class"), files), *SHEET, out=OUT)
    assert grades() == ["100.00", "0.00"]
    said = capsys.readouterr().out
    assert "Marked 2 of 3. Mean 60.0, median 60, out of 60, without 1 likely wrong upload." in said
    assert csv_rows(OUT / "marks.csv")[2]["total"] == "0"
    assert re.search("marked 2 / 3 .* Zoë Oh unreadable 0", text(OUT / "index.html"))


def test_a_failure_of_the_marker_is_held_and_tried_again_under_add(monkeypatch, capsys):
    files = {f"{ADA}/game_logic.py": STUB, f"{ADA}/final.py": CORRECT, f"{BO}/game_logic.py": STUB}
    check_file = marker.check_file
    with monkeypatch.context() as patch:
        patch.setattr(
            marker,
            "check_file",
            lambda path, **k: (
                check_file(path, **k) if path.read_bytes() == STUB.encode() else 1 / 0
            ),
        )
        write(OUT, {"adjustments.csv": HEADER + "Ada King,,-6,Late\n"})
        ada = mark(write(Path("class"), files), *SHEET, out=OUT)["Ada King"]
    assert (ada["status"], Path(ada["file"]).name) == ("held", "final.py")
    assert grades() == ["0.00"]
    mark(write(Path("late"), {"Zoë Oh.py": STUB}), "--add", *SHEET, out=OUT)
    assert grades()[0] == "90.00"
    assert "Ada King: held to 54; it was tried again." in capsys.readouterr().out


@pytest.mark.slow
def test_only_no_sandbox_lets_a_file_out_and_neither_run_keeps_the_others_marks(tmp_path):
    reads = f"\ndef write_score(*game):\n    raise OSError(open({str(tmp_path / 'x')!r}).read())\n"
    write(tmp_path, {"x": "a classmate's marks", "ada.py": CORRECT + reads})
    for options in [], ["--no-sandbox"], []:
        notes = mark("ada.py", *options, out=OUT)["ada"]["parts"][4]["notes"]
        assert ("a classmate's marks" in str(notes)) == bool(options)


def test_a_sandbox_that_cannot_start_stops_the_run(unshared, monkeypatch, capsys):
    monkeypatch.setattr(sandbox.metadata, "version", lambda name: __import__("not_installed"))
    assert main(["mark", "ada.py", "--out", "out"]) == 1
    assert "--no-sandbox" in capsys.readouterr().err
    assert not OUT.exists()


def test_a_line_that_stops_the_game_is_painted_and_listed():
    write(Path(), {"ada.py": f"input()\n{CORRECT}"})
    ada = mark("ada.py", out=OUT)["ada"]
    page = (OUT / ada["feedback"]).read_text("utf-8")
    assert ada["total"] == 60
    assert '<li id="line1" class="wrong">' in page and "Well done" not in page
    assert "ada The game cannot get past line 1." in text(OUT / "index.html")


@pytest.mark.slow
def test_the_next_run_removes_a_killed_runs_code_but_not_a_live_runs(
    tmp_path, monkeypatch, unshared
):
    temporary = write(tmp_path / "temporary", {})
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    write(tmp_path, {"class.zip": {"bo/game_logic.py": CORRECT}, "ada.py": STUB})
    waits = (
        "import sys; from minesweeper import cli;"
        "from minesweeper.course.marking import job, marker;"
        "job.reference_cases = lambda path: None;"
        "marker.check_file = lambda *a, **k: [print('waits', file=sys.__stderr__), input()];"
        "cli.main(sys.argv[1:])"
    )
    command = [sys.executable, "-c", waits, "mark", tmp_path / "class.zip", "--no-sandbox"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--out", tmp_path / "other"], cwd=ROOT, **pipes) as other:
        assert other.stderr.readline().strip() == b"waits"
        mark("ada.py", out=OUT)
        other.kill()
    assert CORRECT.encode() in [it.read_bytes() for it in temporary.rglob("*") if it.is_file()]
    mark("ada.py", out=OUT)
    assert not list(temporary.iterdir())


@pytest.mark.slow
def test_a_students_pytest_shows_a_held_part_without_a_mark(tmp_path):
    write(tmp_path, {"ada.py": NEEDS_A_LIBRARY})
    options = "tests/assignment", "-k", "part3", f"--logic={tmp_path / 'ada.py'}"
    ran = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=ROOT, capture_output=True)
    assert b"held, with no mark. It needs gridwise" in ran.stdout
    assert re.search(rb"-/15 +held\s+Total +-/15", ran.stdout)
