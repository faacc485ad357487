"""What the pages and marks.csv tell a student and an instructor."""

import csv
import html
import io
import re
from dataclasses import replace

import pytest

from minesweeper.cli.mark import _account
from minesweeper.course.cases import public_cases
from minesweeper.course.checker import check_file
from minesweeper.course.marking import pages
from minesweeper.course.marking.intake.submissions import find_submissions
from minesweeper.course.marking.marker import Marker
from minesweeper.course.marking.similarity import similar_pairs
from minesweeper.course.marking.summary import Summary, marks_csv
from minesweeper.course.results import Adjustment
from minesweeper.course.rubric import Rubric
from tests.course.gallery import BASE, FAULTY, solution
from tests.course.marking.builders import STUB, write

FAULT = {(entry.part, entry.name): entry.source for entry in FAULTY}
MARKUP = "</li><script>"
SLIPS = f"# {MARKUP}\n" + solution(
    part1=FAULT[1, "a while loop"],
    part2=FAULT[2, "counts as text"],
    part4=BASE[4].replace("range(256)", "range(256) +"),
    part5="def write_score(name, date, seconds, is_win):\n    return 1 / 0\n",
    part6=BASE[6] + "    1 +\n",
)
CLASS = {
    "canvas.zip": {"ada_LATE_101_9001_game_logic.py": SLIPS},
    "bo/game_logic.py": solution(),
    "cy/game_logic.py": STUB,
    "di/game_logic.py": "",
    "ed/game_logic.py": "def check_win_condition(a, b):\n    return 1 / 0\n",
    "fay/essay.pdf": "",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("class"), CLASS)
    found = find_submissions([folder], tmp_path_factory.mktemp("scratch"), [])
    marker = Marker(Rubric(marks={2: 17}), public_cases())
    marked = {each.name: each for each in map(marker.mark, found.submissions)}
    return dict(sorted(marked.items()))


@pytest.fixture
def summary(results):
    return Summary(list(results.values()))


def adjusted(marked):
    """Part 1 regraded to 9, and 5 marks off the total."""
    first, *rest = marked.report.parts
    adjustments = (Adjustment(1, 9, MARKUP, first.score), Adjustment(None, -5, "late"))
    report = replace(marked.report, parts=(replace(first, score=9), *rest), adjustments=adjustments)
    label = marked.submission.label and replace(marked.submission.label, late_by="3 days 2 hours")
    return replace(marked, report=report, submission=replace(marked.submission, label=label))


def page_of(marked):
    return pages.feedback_page(marked).decode()


def class_page(summary):
    return pages.render("class.html", summary=summary).decode()


def queue(summary):
    """What is under each title that folds."""
    folds = r'(?s)<a class="title"[^>]*>(.*?)</a>.*?"body">(.*?)(?=class="fold|</section>)'
    return dict(re.findall(folds, class_page(summary).split("Commonest mistakes")[0]))


def group_of(summary, part):
    return "".join(body for title, body in queue(summary).items() if f"Part {part}" in title)


def sums(page):
    """For each table of marks, its figures from top to bottom."""
    tables = re.findall(r'(?s)<table class="breakdown">.*?</table>', page)
    return [list(map(float, re.findall(r"</td><td>([-+\d.]+)", table))) for table in tables]


def test_the_lines_of_each_part_add_up_to_its_mark(results):
    for marked in results["ada"], results["bo"], results["cy"], results["ed"]:
        for (*lines, mark), part in zip(sums(page_of(marked)), marked.report.parts, strict=True):
            assert sum(lines) == pytest.approx(mark) == part.score
    changes = re.findall(r'class="change"><td>(.*?)</td><td>(.)', page_of(results["ada"]))
    assert ("Capped at 3 by the recursion rule", "-") in changes
    assert ("For its method", "+") in changes


def test_a_cost_is_a_line_of_its_own(tmp_path):
    write(tmp_path, {"a.py": FAULT[2, "a parameter is renamed"]})
    (part,) = check_file(tmp_path / "a.py", parts=[2]).parts
    assert [line.marks for line in part.breakdown if line.max is None] == [-1]
    assert sum(line.marks for line in part.breakdown) == part.score == 14


@pytest.mark.parametrize("name", ["ada", "fay"])
def test_adjustments_are_shown_with_their_reasons_and_add_up(results, name):
    page = page_of(adjusted(results[name]))
    assert html.escape(MARKUP) in page
    assert MARKUP not in page
    total, first, *_ = sums(page)
    assert total[1] == -5
    assert sum(total[:-1]) == pytest.approx(total[-1])
    assert sum(first[:-1]) == first[-1] == 9


def test_the_code_is_shown_whole_with_the_lines_at_fault_marked(results):
    lines = re.findall(r"(?m)^<li(.*?)>(.*?)(?:<em>.*)?</li>$", page_of(results["ada"]))
    assert [html.unescape(text) for _, text in lines] == SLIPS.splitlines()
    marked = [html.unescape(text).strip() for attributes, text in lines if "wrong" in attributes]
    assert "1 +" in marked
    assert any(text.startswith("while ") for text in marked)
    assert 'class="wrong">' not in page_of(results["bo"])


def test_a_line_that_is_named_is_a_link_and_is_quoted(results):
    report = replace(results["bo"].report, notes=("Look at lines 1, 2 and 3, not line 9999.",))
    page = page_of(replace(results["bo"], report=report))
    assert re.findall(r'href="#line(\d+)"', page) == list("123123")
    assert f"<span>{solution().splitlines()[0]}</span>" in page


@pytest.mark.parametrize(
    ("name", "advice"), [("a.ipynb", "Copy its functions"), ("a.py", "Encoding: UTF-8")]
)
def test_a_notebook_or_utf16_file_is_told_how_to_hand_in(tmp_path, name, advice):
    write(tmp_path, {name: solution().encode("utf-16")})
    (submission,) = find_submissions([tmp_path / name], tmp_path).submissions
    assert advice in page_of(Marker(Rubric(), public_cases()).mark(submission))


def test_calls_lose_the_line_breaks_of_a_terminal():
    calls = ["head", "   1     1  f(9)", " " * 13 + "-> 2", " " * 12 + "^ It", " " * 14 + "ends."]
    assert pages.call_rows(calls) == [("1", "1", "f(9) -> 2"), ("", "", "^ It ends.")]


def test_only_the_instructor_sees_a_near_misses_edit(results, summary):
    (edit,) = results["ada"].report.parts[3].near_miss
    assert edit.after.strip() in html.unescape(group_of(summary, 4))
    assert edit.after not in html.unescape(page_of(results["ada"]))


def test_the_queue_lists_who_needs_a_look(summary):
    names = {title: set(re.findall(r'">(\w+)</a>', rows)) for title, rows in queue(summary).items()}
    assert names["Likely wrong uploads"] == {"cy", "di"}
    assert names["Zeros"] == {"ed"}
    assert names["Missing"] == {"fay"}
    assert names["Late"] == {"ada"}
    assert not any("bo" in group for group in names.values())


def test_a_mistake_is_one_entry_with_its_code_and_its_row(results):
    ada = results["ada"]
    first, *rest = ada.report.parts
    several = replace(first, failures=(*first.failures, *rest[0].failures))
    twin = replace(ada, submission=replace(ada.submission, name="al"))
    other = replace(results["ed"], report=replace(ada.report, parts=(several, *rest)))
    covered, apart = group_of(Summary([ada, twin, other]), 1).split("Not covered")
    assert re.findall(r"feedback/(\w+).html#part1", covered) == ["ada", "al"]
    assert len(re.findall('class="wrong"> *while ', covered)) == 2
    assert f",1,{first.score:g},{first.only_mistake.title},{first.only_mistake.key}<" in covered
    assert "ed.html#part1" in apart


def test_a_large_group_shows_a_dozen_files_and_links_everyone(results):
    ada = results["ada"]
    alike = [replace(ada, submission=replace(ada.submission, name=f"s{n}")) for n in range(30)]
    group = group_of(Summary(alike), 1)
    assert group.count('class="card"') == 12
    assert re.findall(r"feedback/(\w+).html#part1", group) == [each.name for each in alike]


def test_backticks_are_set_as_code():
    assert pages.linked("`a < b` on line 2", [2]) == (
        '<code>a &lt; b</code> on <a href="#line2">line 2</a>'
    )


def test_an_adjusted_part_leaves_the_queue(results):
    groups = queue(Summary([adjusted(results["ada"])]))
    assert not group_of(Summary([adjusted(results["ada"])]), 1)
    assert "3 days 2 hours late" in groups["Late"]
    assert "Part 1 changed from 3 to 9" in groups["Students with adjustments"]


@pytest.mark.parametrize("name", ["ada", "cy", "ed"])
def test_a_late_penalty_moves_nobody_between_the_queues_or_into_the_figures(results, name):
    def places(marked):
        summary = Summary([marked])
        return len(summary.marked), len(summary.zeros), len(summary.undecided)

    report = replace(results[name].report, adjustments=(Adjustment(None, -60, "late"),))
    assert places(replace(results[name], report=report)) == places(results[name])


def test_a_group_is_one_entry_and_the_layout_is_named(summary):
    pairs = similar_pairs(dict.fromkeys(["ada", "bo", "cy"], solution()), {}, "", {})
    summary = replace(summary, similar=pairs, layout="Read a.zip as a Moodle download.")
    links = re.findall('href="(.*?)"', queue(summary)["Groups of similar work"])
    assert links == ["similar/1.html", *(f"feedback/{it}.html" for it in ("ada", "bo", "cy"))]
    assert re.findall("similar +(.*)", _account(summary)) == ["ada, bo and cy: similar/1.html"]
    assert summary.layout in _account(summary) and summary.layout in class_page(summary)


def test_warnings_and_changes_are_listed_as_text(summary):
    groups = queue(replace(summary, warnings=[MARKUP], changes=[MARKUP]))
    assert html.escape(MARKUP) in groups["Warnings"]
    assert html.escape(MARKUP) in groups["Since the last run"]


def test_wrong_uploads_are_left_out_of_the_mean(results, summary):
    assert summary.mean == pytest.approx((results["ada"].report.total + 62 + 0) / 3)
    assert "left out of the figures" in class_page(Summary([results["cy"]]))


def test_a_wrong_upload_that_is_given_marks_counts_and_is_still_pointed_out(results):
    report = replace(results["cy"].report, adjustments=(Adjustment(None, 5, "shown in class"),))
    summary = Summary([replace(results["cy"], report=report)])
    assert (summary.mean, [it.name for it in summary.wrong_uploads]) == (5, ["cy"])


def test_a_mistake_counts_each_student_once_across_parts(summary):
    (syntax,) = [common for common in summary.mistakes if "syntax" in common.mistake.key]
    assert (syntax.names, syntax.parts) == (["ada"], {4, 6})


def test_the_axis_has_whole_numbers(summary):
    assert list(summary.bands) == [*range(0, 61, 5), 62]
    assert [summary.bands[low] for low in (0, 60, 62)] == [1, 0, 1]


def test_marks_csv_names_every_fault_and_adjustment(results):
    text = marks_csv(Summary([adjusted(results["ada"]), results["cy"]])).decode("utf-8-sig")
    ada, cy = csv.DictReader(io.StringIO(text))
    assert list(ada)[8:] == ["total", "max", "status", "late", "notes", "late by", "adjustments"]
    for title in re.findall("Likely cause: (.*?)</h3>", page_of(results["ada"])):
        assert html.unescape(title) in ada["notes"]
    assert ada["late by"] == "3 days 2 hours"
    assert ada["adjustments"] == f"Part 1 changed from 3 to 9: {MARKUP}; Total -5: late"
    assert "wrong upload" in cy["notes"]
