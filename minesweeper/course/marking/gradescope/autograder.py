"""Marks the one submission in Gradescope's folder and writes the results that Gradescope shows."""

import json
import sys
import tempfile
from pathlib import Path

from minesweeper.course.cases import Cases
from minesweeper.course.marking.intake.submissions import one_submission
from minesweeper.course.marking.marker import Marker
from minesweeper.course.results import PartResult, Report, State
from minesweeper.course.rubric import Rubric
from minesweeper.course.text import explain

CASES_FILE = "cases.json"
RUBRIC_FILE = "rubric.json"


def grade(root: Path) -> None:
    tables = json.loads((root / "source" / RUBRIC_FILE).read_bytes())
    rubric = Rubric(marks=dict(tables["marks"]), caps=dict(tables["caps"]))
    cases = Cases.from_json((root / "source" / CASES_FILE).read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        marked = Marker(rubric, cases).mark(one_submission(root / "submission", Path(scratch)))
    results = root / "results" / "results.json"
    results.parent.mkdir(exist_ok=True)
    results.write_text(json.dumps(_results(marked.report), indent=2), encoding="utf-8")


def _results(report: Report) -> dict[str, object]:
    return {
        "score": report.total,
        "output": "\n".join([f"{report.total:g} out of {report.max:g}.", *report.notes]),
        "output_format": "text",
        "tests": [_test(part) for part in report.parts],
    }


def _test(part: PartResult) -> dict[str, object]:
    paragraphs = [*part.notes, *map(explain, part.failures)]
    return {
        "name": f"Part {part.part}: {part.function}",
        "score": part.score,
        "max_score": part.max,
        "status": "passed" if part.state is State.CORRECT else "failed",
        "output": "\n\n".join(paragraphs) or f"{part.state}.".capitalize(),
        "output_format": "text",
        "visibility": "visible",
    }


if __name__ == "__main__":
    grade(Path(sys.argv[1]))
