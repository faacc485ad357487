"""The viva's answers, against an oracle that runs the code with plain exec and settrace."""

import ast
import datetime
import random
import re
import sys
import zipfile
from collections import Counter
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest

from minesweeper.cli import main
from minesweeper.course.marking import viva
from minesweeper.course.marking.viva import questions_on
from minesweeper.course.runner import PLAIN
from minesweeper.engine.contract import PARTS
from tests.course import gallery
from tests.course.marking.builders import CORRECT, NEEDS_A_LIBRARY, STUB, write
from tests.course.marking.test_mark_command import mark
from tests.course.marking.test_term import ADA, BO

WHOLE = [body for _, body in gallery.sections("independent.txt")]
BY_SET_ORDER = """\
def find_blanks(grid, blank_index):
    return search(grid, {blank_index}, set(), [])
def around(i):
    return {j for j in (i - 16, i + 16, i - 1, i + 1) if j >= 0 and abs(j % 16 - i % 16) < 2}
def search(grid, todo, seen, blanks):
    if not todo:
        return blanks
    cell = todo.pop()
    seen.add(cell)
    if grid[cell] == 0:
        blanks.append(cell)
        todo |= around(cell) - seen
    return search(grid, todo, seen, blanks)
"""


class Runaway(BaseException):
    pass


class Backwards(set):
    """A set that Python would be just as free to give."""

    def __iter__(self):
        return reversed(list(set.__iter__(self)))

    def pop(self):
        self.remove(item := next(iter(self), None))
        return item


class WithBackwardsSets(ast.NodeTransformer):
    def visit_Set(self, node):
        return ast.Call(ast.Name("set", ast.Load()), [self.generic_visit(node)], [])

    def visit_SetComp(self, node):
        return self.visit_Set(node)


@cache
def compiled(source):
    tree = ast.fix_missing_locations(WithBackwardsSets().visit(ast.parse(source)))
    return compile(tree, "student", "exec")


def observe(source, scene, kind_of_set, variable):
    """Makes the printed call. Returns each event, with what `variable` held, and how it ended."""
    random.seed(3 if kind_of_set is set else 5)  # neither picks a cell twice
    Path("high_scores.csv").write_text(scene.file)
    call, numbers = scene.text.split("`")[1], list(map(int, re.findall(r"\d+", scene.text)))
    given = {"date": datetime.date, "pressed": [cell not in numbers for cell in range(256)]}
    given["grid"] = ["b" if cell in numbers and scene.part == 2 else 0 for cell in range(256)]
    if board := scene.board:
        drawn = {row * 16 + col for row in board.rows for col in board.cols}
        cells = [it if n in drawn else "b" for n, it in enumerate(board.panels[0].cells)]
        given["grid"] = [it if it == "b" else int(it) for it in cells]
    names = {"__name__": __name__, "__file__": str(Path("game_logic.py").resolve())}
    names["set"] = kind_of_set
    exec(compiled(source), names)
    events = []

    def watch(frame, event, arg):
        if frame.f_code.co_filename != "student":
            return None
        if len(events) > 3_000:
            raise Runaway
        held = deepcopy(frame.f_locals.get(variable, names.get(variable))) if variable else None
        events.append((event, frame, frame.f_lineno, held))
        return watch

    earlier = sys.gettrace()
    sys.settrace(watch)
    try:
        ending = f"It returns `{eval(call, names, given)!r}`."
    except (Runaway, RecursionError):
        ending = "It runs away"
    except Exception as error:
        step, line = error.__traceback__, None
        while step:
            line = step.tb_lineno if step.tb_frame.f_code.co_filename == "student" else line
            step = step.tb_next
        ending = f"It crashes on line {line} with `{type(error).__name__}`."
    finally:
        sys.settrace(earlier)
    if scene.part == 5 and "returns" in ending:
        ending = f"The file holds `{Path('high_scores.csv').read_bytes().decode()!r}`."
    return events, ending


def true_answer(source, question, kind_of_set):
    if found := re.match(r"What happens if line (\d+)", question.text):
        lines, at = source.split("\n"), int(found[1]) - 1
        lines[at] = lines[at].removesuffix(lines[at].lstrip()) + "pass"
        source = "\n".join(lines)
    asked = re.match(r"What does `(.*?)` hold", question.text)
    events, ending = observe(source, question.scene, kind_of_set, asked and asked[1])

    def calls_of(function):
        return [it for it in events if it[0] == "call" and it[1].f_code.co_name == function]

    if found := re.match(r"Which call of `(\w+)`", question.text):
        frames = [it[1] for it in calls_of(found[1])]
        _, frame, line, _ = next(it for it in events if it[0] == "return" and it[1] in frames)
        return f"Call {frames.index(frame) + 1}, on line {line}."
    if found := re.search(r"`(.*)` hold at the start of call (\d) of `(\w+)`", question.text):
        value = calls_of(found[3])[int(found[2]) - 1][3]
    elif found := re.search(r"`(.*)` hold just after line (\d+) .* the (\w+) time", question.text):
        runs = [n for n, it in enumerate(events) if (it[0], it[2]) == ("line", int(found[2]))]
        at = runs[["first", "second", "third", "fourth"].index(found[3])]
        value = next(it[3] for it in events[at + 1 :] if it[1] is events[at][1])
    else:
        return ending
    if isinstance(value, set):
        return f"`{{{', '.join(map(repr, sorted(value)))}}}`" if value else "An empty set."
    return f"`{list(value) if type(value).__name__ == 'deque' else value!r}`"


def assert_true(source, questions):
    for question in questions:
        for kind_of_set in set, Backwards:
            expected = true_answer(source, question, kind_of_set)
            assert question.answer.partition(": it is still")[0] == expected, (question, source)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state, limit = random.getstate(), sys.getrecursionlimit()
    yield
    random.setstate(state)
    sys.setrecursionlimit(limit)


@pytest.fixture
def host(shared_sandbox):
    return shared_sandbox()


# Files that the student's code leaves open are not ours to close.
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("part", PARTS)
@pytest.mark.slow
def test_answers_on_a_lone_part_are_true(part, host):
    entries = [it for it in gallery.CORRECT + gallery.FAULTY if it.part == part]
    sources = [it.source for it in entries] + WHOLE + [BY_SET_ORDER] * 5 * (part == 3)
    asked = Counter()
    for number, source in enumerate(sources):
        # The oracle cannot seed the first two, and it must not write outside its folder.
        if not re.search(
            r"secrets|urandom|random\.(seed|Random)|Users|/home|\.\./|input\(", source
        ):
            questions = questions_on(source, f"student {number}", [part], host)
            assert_true(source, questions)
            asked[bool(questions)] += 1
    assert asked[True] > 2 * asked[False]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.slow
def test_a_whole_file_gets_three_questions(host):
    for number, source in enumerate([CORRECT, *WHOLE]):
        questions = questions_on(source, f"student {number}", list(PARTS), host)
        assert len({it.text for it in questions}) == 3
        assert_true(source, questions)


@pytest.mark.slow
def test_copies_get_different_questions_and_a_rerun_the_same(host):
    papers = [tuple(questions_on(CORRECT, name, list(PARTS), host)) for name in "ABCDEFGHA"]
    assert len(set(papers)) == 8
    assert papers[0] == papers[-1] == tuple(questions_on(CORRECT, "A", list(PARTS), PLAIN))


@pytest.mark.parametrize(
    "broken",
    [
        "def find_blanks(grid, blank_index):\n    while True:\n        pass\n",
        "def find_blanks(grid, blank_index):\n    return [(blank_index\n",
        "def find_blanks(grid, blank_index):\n    raise SystemExit\n",
        "while True:\n    pass\n",
    ],
)
def test_a_broken_part_leaves_the_others_to_ask_about(broken, host):
    questions = questions_on(gallery.solution(part3=broken), "Ada", list(PARTS), host)
    assert len(questions) == 3


def test_mark_writes_pages_for_the_instructor_alone(monkeypatch):
    files = {ADA: CORRECT + "# <script>\n", BO: NEEDS_A_LIBRARY}
    files["Cy_3_assignsubmission_file_"] = STUB
    work = write(Path("class"), {f"{name}/game_logic.py": it for name, it in files.items()})
    out = Path("out")
    mark(work, out=out)
    pages = {it: it.read_text("utf-8") for it in sorted(out.glob("viva/*"))}
    ada, bo, cy = pages.values()
    assert ada.count("<details>") == bo.count("<details>") == 3
    assert "&lt;script&gt;" in ada
    assert "<script" not in ada
    assert "Held parts were not run" in bo
    assert "nothing to ask" in cy
    assert all(f'href="viva/{it.name}"' in (out / "index.html").read_text("utf-8") for it in pages)
    assert not any("viva" in it.read_text("utf-8") for it in out.glob("feedback/*"))
    assert main(["gradescope", "autograder.zip"]) == 0
    for packed in out / "moodle-feedback.zip", "autograder.zip":
        with zipfile.ZipFile(packed) as archive:
            assert not any("viva" in name for name in archive.namelist())

    run, ask = [], viva.questions_on
    monkeypatch.setattr(viva, "questions_on", lambda *it: run.append(it[1]) or ask(*it))
    mark(work, out=out)
    assert {it: it.read_text("utf-8") for it in out.glob("viva/*")} == pages
    assert len(run) == 1  # the held one

    write(out, {"adjustments.csv": "name,part,marks,reason\nBo Li,3,15,Read by hand\n"})
    mark(work, out=out)
    assert (out / "viva/Bo-Li.html").read_text("utf-8").count("<details>") == 3
