"""Marking again: adjustments, late batches, and results that are replaced whole."""

import errno
import json
import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from minesweeper.cli import main
from minesweeper.course.marking import marker, marks_folder
from minesweeper.engine.errors import InputError
from tests.course.marking.builders import CORRECT, NEVER_WINS, STUB, WRAPS_ROUND, write
from tests.course.marking.test_gradebooks import MOODLE
from tests.course.marking.test_mark_command import csv_rows, mark, marks_in, scores

HEADER = "name,part,marks,reason\n"
ADA, BO = "Ada King_101_assignsubmission_file_", "Bo Li_102_assignsubmission_file_"
SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    files = {f"class/{ADA}/game_logic.py": NEVER_WINS, f"class/{BO}/game_logic.py": WRAPS_ROUND}
    folder = write(tmp_path_factory.mktemp("term"), files | {"sheet.csv": MOODLE})
    mark(folder / "class", "--gradebook", folder / "sheet.csv", out=folder / "out")
    return folder


@pytest.fixture
def out(first_run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "term"))
    return Path("out")


@pytest.fixture
def files_run(monkeypatch):
    check_file, run = marker.check_file, []
    monkeypatch.setattr(marker, "check_file", lambda it, **k: run.append(it) or check_file(it, **k))
    return run


def snapshot(folder):
    return {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def test_adjustments_reach_every_output_and_outlive_reruns(out, capsys, files_run):
    assert csv_rows(out / "adjustments.csv") == []
    typed = HEADER + "ada king,4,4,Regraded <by hand>\nAda King,,-6.5,Late\nZoë Oh,,30,Oral exam\n"
    write(out, {"adjustments.csv": typed})
    for _ in range(2):
        marks = mark("class", "--gradebook", "sheet.csv", out=out)
    ada = marks["Ada King"]
    assert (scores(ada)[3], ada["total"], marks["Zoë Oh"]["total"]) == (4, 52.5, 30)
    assert csv_rows(out / "marks.csv")[0]["total"] == "52.5"
    assert [row["Grade"] for row in csv_rows(out / "moodle-upload.csv")][::2] == ["87.50", "50.00"]
    assert "Regraded &lt;by hand&gt;" in (out / ada["feedback"]).read_text(encoding="utf-8")
    assert (out / "adjustments.csv").read_text(encoding="utf-8") == typed
    assert capsys.readouterr().out.count("Ada King: 55 to 52.5; the adjustments changed.") == 1
    assert files_run == []


def test_a_row_from_the_class_report_settles_its_group_and_late_work_too(out, capsys):
    page = (out / "index.html").read_text(encoding="utf-8")
    (key,) = re.findall(r'row">,2,.*,(.*)</pre>', page)
    with (out / "adjustments.csv").open("a", encoding="utf-8") as file:
        file.write(f",2,14,Nearly,{key}\n")
    write(Path(), {"Ada King.py": WRAPS_ROUND})
    marks = mark("Ada King.py", "--add", out=out)
    assert scores(marks["Ada King"])[1] == scores(marks["Bo Li"])[1] == 14
    said = capsys.readouterr().out
    assert re.search("adjusted .*line 2.*Ada King .* Bo Li", said) and "has changed" not in said
    assert 'id="part2-' not in (out / "index.html").read_text(encoding="utf-8")
    assert marks["Bo Li"]["parts"][0]["lines"] == []


def test_a_file_that_changes_under_an_adjustment_is_pointed_out_until_confirmed(out, capsys):
    write(Path(), {"out/adjustments.csv": HEADER + "Ada King,4,2,Close", "Ada King.py": CORRECT})
    for _ in range(2):
        mark("Ada King.py", "--add", out=out)
        assert "Ada King's file has changed since it was adjusted" in capsys.readouterr().out
    write(out, {"adjustments.csv": HEADER + "Ada King,4,2,Still close"})
    mark("Ada King.py", "--add", out=out)
    assert "has changed since" not in capsys.readouterr().out


def test_an_unknown_name_stops_the_run_before_anything_is_written(out, capsys):
    before = snapshot(write(out, {"adjustments.csv": HEADER + "\nAda Kong,4,2,Close"}))
    assert main(["mark", "class", "--out", "out"]) != 0
    assert "line 3: nobody in this class is called 'Ada Kong'" in capsys.readouterr().err
    assert snapshot(out) == before


def test_a_late_batch_joins_the_class_and_only_its_files_are_run(out, capsys, files_run):
    before = marks_in(out)
    shutil.rmtree("class")
    late = {
        f"late/{BO}/game_logic.py": CORRECT,
        "late/cy.py": CORRECT + "\n",
    }
    late[f"late/{ADA}/game_logic.py"] = STUB
    marks = mark(write(Path(), late) / "late", "--add", out=out)
    assert marks["Ada King"] == before["Ada King"]
    assert (marks["Bo Li"]["total"], marks["cy"]["total"], len(files_run)) == (60, 60, 3)
    said = capsys.readouterr().out
    for text in ("to 60; another file counts", "cy: new, with 60", "which holds no answer"):
        assert text in said
    similar = json.loads((out / "marks.json").read_bytes())["similar"]
    assert {"cy", "reference"} in [set(pair["names"]) for pair in similar]


@pytest.mark.slow
def test_a_new_rubric_leaves_no_stale_file_and_holds_for_later_batches(out):
    write(Path(), {"rubric.toml": "[marks]\npart4 = 25\n", "cy.py": CORRECT})
    assert mark("class", "--rubric", "rubric.toml", out=out)["Ada King"]["max"] == 80
    assert not (out / "moodle-upload.csv").exists()
    assert mark("cy.py", "--add", out=out)["cy"]["total"] == 80


def test_without_add_there_is_a_warning_and_the_class_can_be_had_back(out, capsys):
    before = marks_in(out)
    assert list(mark(write(Path(), {"cy.py": NEVER_WINS}) / "cy.py", out=out)) == ["cy"]
    assert "lacks the work of 2 from the run before" in capsys.readouterr().out
    assert marks_in(out / "previous/1") == before
    shutil.copytree(out / "previous/1", out, dirs_exist_ok=True)
    assert set(mark("cy.py", "--add", out=out)) == {*before, "cy"}


def test_a_class_marked_by_release_1_can_be_added_to(tmp_path):
    shutil.copy(SAMPLES / "marks-v1.json", write(tmp_path, {"di.py": CORRECT}) / "marks.json")
    before = marks_in(tmp_path)
    marks = mark(tmp_path / "di.py", "--add", out=tmp_path)
    assert marks.pop("di")["total"] == 60
    for name, old in before.items():
        assert (scores(marks[name]), marks[name]["id"]) == (scores(old), old["id"])
    assert marks["cy"]["remark"] == before["cy"]["remark"] != ""
    sheet = (tmp_path / "marks.csv").read_text("utf-8-sig")
    faulty = next(part for part in before["bo"]["parts"] if part["score"] < part["max"])
    assert faulty["notes"][0] in sheet
    assert "no check could be run" not in (tmp_path / "feedback/bo.html").read_text("utf-8")


def test_an_earlier_class_is_compared_but_not_marked(out):
    write(Path(), {"now/di.py": WRAPS_ROUND, "now/ed.py": "", "now/flo.py": ""})
    assert set(mark("now", "--against", out, out=Path("new"))) == {"di", "ed", "flo"}
    similar = json.loads(Path("new/marks.json").read_bytes())["similar"]
    assert any("di" in pair["names"] for pair in similar)


@pytest.mark.parametrize("trouble", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_trouble_at_any_write_leaves_the_old_results_or_the_new(tmp_path, monkeypatch, trouble):
    old = {"marks.json": b"old", "moodle-upload.csv": b"old", "similar/1.html": b"old"}
    new = {"marks.json": b"new", "index.html": b"new", "feedback/ada.html": b"new"}

    def failing(real, calls, at):
        def call(*arguments, **options):
            if next(calls) == at:
                raise trouble
            return real(*arguments, **options)

        return call

    outcomes = set()
    for at in range(25):
        out, calls = write(tmp_path / str(at), old), count()
        with monkeypatch.context() as patched, suppress(InputError, KeyboardInterrupt):
            for name in ("write_bytes", "rename", "mkdir", "rmdir"):
                patched.setattr(Path, name, failing(getattr(Path, name), calls, at))
            marks_folder.replace_results(out, new.items())
        marks_folder.finish_replacing(out)
        found = {path.as_posix(): content for path, content in snapshot(out).items()}
        assert found in (old, new | {f"previous/1/{name}": it for name, it in old.items()})
        outcomes.add(found == old)
    assert outcomes == {True, False}
    assert next(calls) < at, "the last run met no trouble, so every write has had its turn"
