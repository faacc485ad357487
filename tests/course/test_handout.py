"""The starter project, used as a student would use it."""

import ast
import html
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from minesweeper.cli import main
from minesweeper.course.checker import check_file
from minesweeper.course.handout import FIGURES, write_handout
from minesweeper.engine.contract import FUNCTIONS, PARAMETERS
from minesweeper.engine.paths import ARCHIVE, PROJECT_FILES, SHIPPED_LOGIC
from tests.course import oracle
from tests.course.gallery import BASE, solution

pytestmark = pytest.mark.slow


@pytest.fixture
def handout(tmp_path):
    write_handout(tmp_path / "starter")
    return tmp_path / "starter"


def run(folder, *command, typed=""):
    unset = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return subprocess.run(
        [sys.executable, *command],
        cwd=folder,
        env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )


def marks(output):
    return re.findall(r"^(?:Part \d|Total) .* (\d+/\d+)", output, re.MULTILINE)


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def contents(handout):
    """Every file by its name, with those in the archive."""
    with zipfile.ZipFile(handout / ARCHIVE) as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    return packed | {name: (handout / name).read_bytes() for name in files(handout)}


def sources(handout):
    return {name: data.decode() for name, data in contents(handout).items() if name[-3:] == ".py"}


def test_it_has_few_files_and_the_engine_is_one(handout):
    assert len(files(handout)) <= 70
    assert {name.split("/")[0] for name in files(handout) if "/" in name} == {"gui", "tests"}


def test_the_stub_scores_nothing_and_shows_no_traceback(handout):
    ran = run(handout, "-m", "pytest")
    assert ran.returncode == 1
    assert marks(ran.stdout) == ["0/10", "0/15", "0/15", "0/5", "0/5", "0/10", "0/60"]
    assert "not started" in ran.stdout
    assert "Error" not in ran.stdout
    assert len(ran.stdout.splitlines()) < 35
    assert ran.stdout.splitlines()[-2].startswith("Total")


def test_pytest_runs_from_any_folder(handout, tmp_path):
    for folder, *path in [(handout / "tests" / "assignment",), (tmp_path, handout)]:
        assert marks(run(folder, "-m", "pytest", "-k", "part4", *path).stdout) == ["0/5", "0/5"]


def test_a_students_own_test_cannot_hang_and_shows_no_traceback(handout):
    (handout / "game_logic.py").write_text("def find_blanks(a, b):\n    while True: pass\n")
    mine = "def test_mine(logic):\n    assert logic.find_blanks([0] * 256, 0)\n"
    (handout / "tests" / "assignment" / "test_mine.py").write_text(mine)
    ran = run(handout, "-m", "pytest", "-k", "test_mine")
    assert ran.returncode == 1
    assert "find_blanks was still running" in ran.stdout and "examples.py" not in ran.stdout


def test_bytecode_is_kept_until_the_archive_changes(handout):
    def started():
        return run(handout, "-v", "main.py", "--help")

    started()
    compiled = re.findall(rf"code object from .*{ARCHIVE}.*\.py$", started().stderr, re.MULTILINE)
    assert not compiled and list(handout.glob("__pycache__/minesweeper.cli.launcher.*.pyc"))
    everything = contents(handout)
    with zipfile.ZipFile(handout / ARCHIVE, "w") as archive:
        for name in (name for name in everything if name.startswith("minesweeper/")):
            archive.writestr(
                name, everything[name].replace(b"Play in a window", b"PLAY IN A WINDOW")
            )
    assert "PLAY IN A WINDOW" in started().stdout


def test_it_runs_where_no_bytecode_can_be_kept(handout):
    (handout / "__pycache__").write_text("in the way")
    assert run(handout, "main.py", "--help").returncode == 0


def test_a_students_own_file_plays_in_a_child_process(handout):
    (handout / "game_logic.py").write_text(solution())
    (handout / "board.txt").write_text("*..\n...\n...\n")
    played = run(handout, "main.py", "console", "--layout", "board.txt", typed="3 3\n")
    assert "---HIGH SCORES---" in played.stdout, played.stderr


def test_handed_back_whole_it_is_one_submission(handout, tmp_path):
    shutil.copy(SHIPPED_LOGIC, handout)
    shutil.copytree(handout, tmp_path / "class" / "ada")
    shutil.make_archive(tmp_path / "class" / "ben", "zip", tmp_path, handout.name)
    out = tmp_path / "marks"
    assert main(["mark", str(tmp_path / "class"), "--out", str(out), "--no-sandbox"]) == 0
    text = (out / "marks.json").read_text(encoding="utf-8")
    totals = {each["name"]: each["total"] for each in json.loads(text)["submissions"]}
    assert totals == {"ada": 60, "ben": 60} and ARCHIVE not in text


def test_our_solution_dropped_in_gets_full_marks_and_plays(handout):
    shutil.copy(SHIPPED_LOGIC, handout)
    scores = (handout / "high_scores.csv").read_bytes()
    ran = run(handout, "-m", "pytest")
    assert (ran.returncode, marks(ran.stdout)[-1]) == (0, "60/60")
    assert (handout / "high_scores.csv").read_bytes() == scores
    (handout / "board.txt").write_text("*..\n...\n...\n")
    played = run(handout, "main.py", "console", "--layout", "board.txt", typed="3 3\n")
    assert played.returncode == 0, played.stderr
    assert "1: UPDATE_ME - WIN - 11 seconds | 2021-04-08" in played.stdout


def test_one_part_of_another_file_can_be_checked(handout, tmp_path):
    source = BASE[4].replace("range(256)", "range(255)")
    (handout / "other.py").write_text(source)
    (tmp_path / "outside.py").write_text(source)
    for option in (["--logic", "other.py"], [f"--logic={tmp_path / 'outside.py'}"]):
        ran = run(handout, "-m", "pytest", "-k", "part4", *option)
        assert marks(ran.stdout) == ["4/5", "4/5"]
        assert "safe cell 255 not pressed" in ran.stdout
    absent = run(handout, "-m", "pytest", "--logic", "absent.py")
    assert absent.returncode == 4
    assert "there is no file absent.py" in absent.stdout + absent.stderr


def test_pytest_and_the_marker_agree_and_edited_tests_are_ignored(handout, class_cases):
    faulty = BASE[6].replace("int(seconds)", "seconds")
    (handout / "game_logic.py").write_text(f"input()\n{solution(part6=faulty)}\nexit()\n")
    ran = run(handout, "-m", "pytest")
    assert "Line 1 called input()" in ran.stdout
    for name in ("conftest.py", "sitecustomize.py", "random.py", ARCHIVE):
        (handout / name).write_text("raise SystemExit")
    assert marks(ran.stdout)[-1] == "57/60"
    assert check_file(handout / "game_logic.py", cases=class_cases).total == 57


def test_it_holds_no_solution(handout):
    model = ast.parse(SHIPPED_LOGIC.read_text(encoding="utf-8"))
    bodies = [
        ast.unparse(node.body[1:]) for node in model.body if isinstance(node, ast.FunctionDef)
    ]
    for name, text in sources(handout).items():
        nodes = ast.walk(ast.parse(text))
        for node in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            assert not node.body[1:] or ast.unparse(node.body[1:]) not in bodies
            if node.name in FUNCTIONS.values() and name != "minesweeper/course/examples.py":
                assert ast.unparse(node.body[1:]) == "raise NotImplementedError"
    unwanted = r"\.pyc$|oracle|gallery|/reference\.py|/marking/|/web/"
    assert not [name for name in contents(handout) if re.search(unwanted, name)]


def test_it_has_the_whole_window_and_needs_nothing_that_was_left_out(handout):
    window = {f"gui/{name}" for name in files(PROJECT_FILES / "gui") if "__pycache__" not in name}
    assert window <= files(handout)
    shipped = sources(handout)
    for path, text in shipped.items():
        for module in re.findall(
            r"^\s*from ((?:minesweeper|gui)[\w.]*) import", text, re.MULTILINE
        ):
            place = module.replace(".", "/")
            assert f"{place}/__init__.py" in shipped or f"{place}.py" in shipped, (path, module)
    offered = run(handout, "main.py", "--help").stdout
    assert "console" in offered and "handout" not in offered


def test_the_stub_and_the_sheet_give_the_fixed_signatures(handout):
    for part, function in FUNCTIONS.items():
        signature = f"{function}({', '.join(PARAMETERS[part])})"
        assert f"def {signature}:" in (handout / "game_logic.py").read_text(encoding="utf-8")
        assert signature in (handout / "ASSIGNMENT.html").read_text(encoding="utf-8")


def test_the_examples_on_the_sheet_are_right(handout):
    def drawn(figure):
        rows = enumerate(FIGURES[figure][0].split("/"))
        return {r * 16 + c: text for r, row in rows for c, text in enumerate(row.split())}

    for cells in (drawn("numbered"), drawn("patch")):
        grid = oracle.numbered({cell for cell in cells if cells[cell] == "b"})
        assert all(str(grid[cell]) == text[0] for cell, text in cells.items())
    lit = {cell for cell, text in drawn("patch").items() if text[-1] in "*!"}
    assert lit == oracle.patch(grid, 17)
    sheet = (handout / "ASSIGNMENT.html").read_text(encoding="utf-8")
    wins = oracle.ranked_wins((handout / "high_scores.csv").read_text(encoding="utf-8"))
    assert "\n".join(f"{rank}: {win}" for rank, win in enumerate(wins[:5], 1)) in sheet


def test_the_sheet_the_stub_and_pytest_follow_the_rubric(tmp_path):
    (tmp_path / "mine.toml").write_text("[marks]\npart1 = 20\npart4 = 1\n[caps]\npart3 = 2\n")
    assert main(["handout", str(tmp_path / "A3"), "--rubric", str(tmp_path / "mine.toml")]) == 0
    sheet = " ".join((tmp_path / "A3" / "ASSIGNMENT.html").read_text(encoding="utf-8").split())
    for text in ["66 marks together", ">20 marks<", ">1 mark<", "most 6 marks", "most 2 marks"]:
        assert text in sheet
    assert "# Part 1 (20 marks)" in (tmp_path / "A3" / "game_logic.py").read_text(encoding="utf-8")
    assert marks(run(tmp_path / "A3", "-m", "pytest").stdout)[-1] == "0/66"
    (tmp_path / "A3" / "other.toml").write_text("[marks]\npart4 = 9\n")
    ran = run(tmp_path / "A3", "-m", "pytest", "-k", "part4", "--rubric=other.toml")
    assert marks(ran.stdout)[-1] == "0/9"


def test_the_warm_up_does_what_the_sheet_says(handout):
    sheet = (handout / "ASSIGNMENT.html").read_text(encoding="utf-8")
    code = html.unescape(re.search(r'<pre id="warm-up">(.*?)</pre>', sheet, re.DOTALL)[1])

    def answer(old="", new=""):
        names = {}
        exec(code.replace(old, new), names)
        return names["digit_sum"](472)

    assert answer() == 13
    for old, new, error in [
        ("number < 10", "False", RecursionError),
        ("number // 10", "number", RecursionError),
        ("return rest", "rest", TypeError),
    ]:
        with pytest.raises(error):
            answer(old, new)


def test_it_carries_the_students_guide(handout):
    guide = (handout / "GUIDE.md").read_text(encoding="utf-8")
    assert guide == (PROJECT_FILES / "docs" / "students.md").read_text(encoding="utf-8")
    assert "](" not in guide, "a link would lead nowhere from the handout"


def test_a_zip_holds_the_same_files_in_one_folder(handout, tmp_path):
    assert main(["handout", str(tmp_path / "A3.zip")]) == 0
    with zipfile.ZipFile(tmp_path / "A3.zip") as archive:
        assert set(archive.namelist()) == {f"A3/{name}" for name in files(handout)}


def test_nothing_is_overwritten(handout, capsys):
    (handout / "game_logic.py").write_text("# a week of work")
    for target in (handout, handout / "game_logic.py", handout / "game_logic.py" / "inside"):
        assert main(["handout", str(target)]) != 0
        assert str(target) in capsys.readouterr().err
    assert (handout / "game_logic.py").read_text() == "# a week of work"
