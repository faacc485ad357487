import csv
import json
import re
import zipfile
from urllib.parse import unquote

import pytest

from minesweeper.cli import main
from tests.course.marking.builders import CORRECT, ENDLESS, NEVER_WINS, STUB, WRAPS_ROUND, write
from tests.course.marking.test_gradebooks import MOODLE

LOGIC = "game_logic.py"
FULL = [10, 15, 15, 5, 5, 10]
MARKUP = "=<b>Eve&"
RAISES_MARKUP = CORRECT + "\ndef find_blanks(grid, blank_index):\n    raise OSError('<b>\\ud800')\n"
CLASS = {
    "ada.zip": {f"A3/{LOGIC}": CORRECT, f"__MACOSX/A3/._{LOGIC}": b"\0\5\26\7"},
    "bo/game_logic (1).py": WRAPS_ROUND,
    f"cy/{LOGIC}": WRAPS_ROUND,
    "cy/conftest.py": "import game_logic\ngame_logic.number_values = None\n",
    "cy/tests/assignment/test_logic.py": "def test_all():\n    pass\n",
    f"di/{LOGIC}": STUB,
    "di/game_logic_final.py": NEVER_WINS,
    f"endless/{LOGIC}": ENDLESS,
    "fay/essay.pdf": "",
    "gus.zip": b"not a zip",
    f"{MARKUP}.py": RAISES_MARKUP,
    "README.txt": "",
}


def mark(*arguments, out):
    assert main(["mark", *map(str, arguments), "--out", str(out)]) == 0
    return marks_in(out)


def marks_in(out):
    submissions = json.loads((out / "marks.json").read_bytes())["submissions"]
    return {each["name"]: each for each in submissions}


def scores(submission):
    return [part["score"] for part in submission["parts"]]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("term"), {"class.zip": CLASS})
    mark(folder / "class.zip", out=folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def marks(out):
    return marks_in(out)


@pytest.fixture
def page(out, marks):
    return lambda name: (out / marks[name]["feedback"]).read_text(encoding="utf-8")


@pytest.mark.slow
def test_everyone_is_listed(marks):
    assert {name: each["status"] for name, each in marks.items()} == {
        **dict.fromkeys([MARKUP, "ada", "bo", "cy", "endless"], "marked"),
        "di": "duplicate",
        "fay": "missing",
        "gus": "unreadable",
    }


def test_marks_json_keeps_its_contract(marks):
    for each in marks.values():
        assert [(part["part"], part["max"]) for part in each["parts"]] == list(enumerate(FULL, 1))
        assert each["total"] == sum(scores(each))
        assert all(part["notes"] for part in each["parts"] if part["score"] < part["max"])


def test_a_file_in_a_zip_in_a_zip_is_found_and_macos_litter_ignored(marks):
    assert scores(marks["ada"]) == FULL
    assert not any(part["notes"] for part in marks["ada"]["parts"])


def test_a_renamed_file_is_marked_with_a_note(marks, page):
    assert "game_logic (1).py was marked" in marks["bo"]["parts"][0]["notes"][0]
    assert "game_logic (1).py was marked" in page("bo")
    assert not marks[MARKUP]["parts"][0]["notes"]  # a file named after its student is in order


def test_whole_handouts_can_be_handed_back(tmp_path):
    for name in ("ada/A3", "bo", "cy.zip"):
        assert main(["handout", str(tmp_path / "class" / name)]) == 0
    write(tmp_path / "class", {f"ada/A3/{LOGIC}": CORRECT})
    (tmp_path / "class" / "bo" / LOGIC).unlink()
    marks = mark(tmp_path / "class", out=tmp_path / "out")
    assert {name: (each["status"], each["total"]) for name, each in marks.items()} == {
        "ada": ("marked", 60),
        "bo": ("missing", 0),
        "cy": ("marked", 0),
    }


def test_a_students_own_tests_and_conftest_are_ignored(marks):
    assert scores(marks["cy"]) == scores(marks["bo"])
    assert 45 <= marks["cy"]["total"] < 60


def test_an_endless_loop_costs_only_its_part(marks):
    assert scores(marks["endless"]) == [10, 0, 15, 5, 5, 10]


def test_an_untouched_starter_file_does_not_hide_the_work_beside_it(marks):
    assert marks["di"]["total"] == 55
    assert [version["total"] for version in marks["di"]["uncounted"]] == [0]


def test_identical_files_are_pointed_out(out):
    assert json.loads((out / "marks.json").read_bytes())["identical"] == [["bo", "cy"]]


def test_marks_csv_agrees_and_keeps_names_as_text(out, marks):
    totals = {row["name"]: float(row["total"]) for row in csv_rows(out / "marks.csv")}
    assert totals.pop(f"'{MARKUP}") == marks[MARKUP]["total"]
    assert totals == {name: each["total"] for name, each in marks.items() if name != MARKUP}


def test_a_feedback_page_draws_the_failing_board(page):
    assert page("bo").count('<table class="board">') >= 2
    assert re.search(r'<td class="\w+ differs"', page("bo"))
    assert '<table class="board">' not in page("ada")


def test_a_feedback_page_stands_alone_and_tells_nothing_of_others(page):
    assert not re.search(r'src=|href="[^#]|url\(|<script|class\.zip|\bcy\b', page("bo"))


def test_students_text_stays_text_on_the_pages(out, page):
    assert "&lt;b&gt;\\ud800" in page(MARKUP)
    for html in (page(MARKUP), (out / "index.html").read_text(encoding="utf-8")):
        assert MARKUP not in html
        assert "=&lt;b&gt;Eve&amp;" in html


def test_the_class_page_links_everyone_and_tallies_the_class(out, marks):
    html = (out / "index.html").read_text(encoding="utf-8")
    links = {unquote(link) for link in re.findall(r'href="([^#"]+)', html)}
    pairs = {f"similar/{page.name}" for page in out.glob("similar/*")}
    vivas = {f"viva/{page.name}" for page in out.glob("viva/*")}
    assert links == {each["feedback"] for each in marks.values()} | pairs | vivas
    assert all((out / link).is_file() for link in links)
    bars = re.findall(r'style="height: .*?"><b>(\d*)</b></i></div>(\d+)', html)
    totals = [each["total"] for each in marks.values() if each["name"] not in ("fay", "gus")]
    assert sorted(int(low) for count, low in bars for _ in range(int(count or 0))) == sorted(
        total // 5 * 5 for total in totals
    )
    commonest = re.search(r'id="common-.*?"body">.*?</div>', html, re.DOTALL)[0]
    assert re.findall(r'">(\w+)</a>', commonest) == ["bo", "cy"]
    assert "README.txt" in html


def test_a_rerun_into_the_class_folder_gives_the_same_marks_and_no_stale_page(tmp_path):
    folder = write(tmp_path / "class", {"ada.py": WRAPS_ROUND, "bo/": ""})
    first = mark(folder, out=folder / "out")
    write(folder / "out" / "feedback", {"mine.html": "written by hand"})
    (folder / "bo").rmdir()
    assert mark(folder, out=folder / "out") == {"ada": first["ada"]}
    assert {page.name for page in folder.glob("out/feedback/*")} == {"ada.html", "mine.html"}


def test_names_that_differ_only_in_punctuation_or_case_get_a_page_each(tmp_path):
    names = ["o'neil", "O neil", "o-neil", "con", "???", "é" * 200]
    write(tmp_path, {"class.zip": {f"{name}/": "" for name in names}})
    pages = [each["feedback"] for each in mark(tmp_path / "class.zip", out=tmp_path).values()]
    assert len({page.casefold() for page in pages} - {"feedback/con.html"}) == len(names)


def test_a_rubric_and_a_worksheet_give_a_file_to_upload(tmp_path, capsys):
    files = {
        f"class/Ada King_101_assignsubmission_file_/{LOGIC}": NEVER_WINS,
        "class/Bo Li_102_assignsubmission_file_/work.rar": "",
        "rubric.toml": "[marks]\npart4 = 25\n",
        "sheet.csv": MOODLE,
    }
    write(tmp_path, files)
    options = ["--rubric", tmp_path / "rubric.toml", "--gradebook", tmp_path / "sheet.csv"]
    marks = mark(tmp_path / "class", *options, out=tmp_path)
    assert (marks["Ada King"]["total"], marks["Ada King"]["max"]) == (55, 80)
    assert marks["Zoë Oh"]["status"] == "missing"
    assert [row["Grade"] for row in csv_rows(tmp_path / "moodle-upload.csv")] == ["68.75"]
    said = capsys.readouterr().out
    assert "Bo Li: work.rar is neither" in said
    assert "'Grade', out of 100.00, and 'Feedback comments'" in said
    with zipfile.ZipFile(tmp_path / "moodle-feedback.zip") as archive:
        (member,) = archive.namelist()
        assert member == "Ada King_101_assignsubmission_file_/feedback.html"
        assert archive.read(member) == (tmp_path / marks["Ada King"]["feedback"]).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent", "no file or folder absent"),
        ("empty", "nothing to mark in empty"),
        ("bad.zip", "bad.zip is damaged"),
        ("ada.py --reference absent.py", "absent.py is not a file"),
        ("ada.py --reference wraps.py", "number_values|[Pp]art 2"),
        ("ada.py --rubric absent.toml", "cannot read absent.toml"),
        ("ada.py --column A3", "needs --gradebook"),
        ("ada.py --out wraps.py", "needs a folder"),
        ("ada.py --out wraps.py/out", "cannot write"),
    ],
)
def test_bad_input_stops_the_run_with_one_line(tmp_path, monkeypatch, capsys, arguments, cause):
    files = {"ada.py": CORRECT, "wraps.py": WRAPS_ROUND, "bad.zip": "", "empty/": ""}
    monkeypatch.chdir(write(tmp_path, files))
    assert main(["mark", "--out", "out", *arguments.split()]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert re.search(cause, line)
    assert not (tmp_path / "out").exists()
