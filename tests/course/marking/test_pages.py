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
from minesweeper.course.marking import reports
from minesweeper.course.marking.intake.submissions import find_submissions
from minesweeper.course.marking.marker import Marker
from minesweeper.course.marking.similarity import similar_pairs
from minesweeper.course.marking.summary import Summary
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
    marked = {each.name: each for each in marker.mark_all(found.submissions)}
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
    return reports.feedback_page(marked).decode()


def class_page(summary):
    return reports._render("class.html", summary=summary).decode()


def queue(summary):
    groups = re.findall(
        r'(?s)class="queue".*?"title">(.*?)</b>(.*?)</details>', class_page(summary)
    )
    return dict(groups)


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
    assert ("A near miss, raised to 3", "+") in changes


def test_a_cost_is_a_line_of_its_own(tmp_path):
    write(tmp_path, {"a.py": FAULT[2, "a parameter is renamed"]})
    (part,) = check_file(tmp_path / "a.py", parts=[2], thorough=False).parts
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
    marked = [html.unescape(text).strip() for attributes, text in lines if attributes]
    assert "1 +" in marked
    assert any(text.startswith("while ") for text in marked)
    assert 'id="line' not in page_of(results["bo"])


def test_only_the_instructor_sees_a_near_misses_edit(results, summary):
    (edit,) = results["ada"].report.parts[3].near_miss
    assert edit.after in html.unescape(queue(summary)["Near misses"])
    assert edit.after not in html.unescape(page_of(results["ada"]))


def test_the_queue_lists_who_needs_a_look(summary):
    names = {title: set(re.findall(r'">(\w+)</a>', rows)) for title, rows in queue(summary).items()}
    assert names["Likely wrong uploads"] == {"cy", "di"}
    assert names["Zeros"] == {"ed"}
    assert names["Missing"] == {"fay"}
    assert names["Caps"] == names["Late"] == names["Zeros for a part"] == {"ada"}
    assert not any("bo" in group for group in names.values())


def test_an_adjusted_part_leaves_the_queue(results):
    groups = queue(Summary([adjusted(results["ada"])]))
    assert "Caps" not in groups
    assert "3 days 2 hours late" in groups["Late"]
    assert "Part 1 changed from 3 to 9" in groups["Students with adjustments"]


@pytest.mark.parametrize("name", ["ada", "cy", "ed"])
def test_a_late_penalty_moves_nobody_between_the_queues_or_into_the_figures(results, name):
    def places(marked):
        summary = Summary([marked])
        return len(summary.marked), len(summary.zeros), len(summary.zero_parts)

    report = replace(results[name].report, adjustments=(Adjustment(None, -60, "late"),))
    assert places(replace(results[name], report=report)) == places(results[name])


def test_a_group_is_one_entry_and_the_layout_is_named(summary):
    pairs = similar_pairs(dict.fromkeys(["ada", "bo", "cy"], solution()), {}, "")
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
    assert [band.low for band in summary.bands] == [*range(0, 61, 5), 62]
    assert (summary.bands[0].count, summary.bands[-2].count, summary.bands[-1].count) == (1, 0, 1)


def test_marks_csv_names_every_fault_and_adjustment(results):
    text = reports.marks_csv(Summary([adjusted(results["ada"]), results["cy"]])).decode("utf-8-sig")
    ada, cy = csv.DictReader(io.StringIO(text))
    assert list(ada)[8:] == ["total", "max", "status", "late", "notes", "late by", "adjustments"]
    for title in re.findall("Likely cause: (.*?)</h3>", page_of(results["ada"])):
        assert html.unescape(title) in ada["notes"]
    assert ada["late by"] == "3 days 2 hours"
    assert ada["adjustments"] == f"Part 1 changed from 3 to 9: {MARKUP}; Total -5: late"
    assert "wrong upload" in cy["notes"]
