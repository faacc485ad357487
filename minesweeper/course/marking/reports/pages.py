"""The web pages. Each is one file that loads nothing and runs no script, so it can be sent on."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from minesweeper.course.marking.marker import Marked
from minesweeper.course.marking.reports.summary import Summary
from minesweeper.course.results import State
from minesweeper.engine.contract import BOMB, SIDE

GENERATOR = "minesweeper mark"
MOODLE_FEEDBACK = "moodle-feedback.zip"

_templates = Environment(
    loader=PackageLoader("minesweeper.course.marking.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(BOMB=BOMB, SIDE=SIDE, GENERATOR=GENERATOR, State=State)
_templates.filters["marks"] = lambda value: f"{round(value, 2):g}"


def feedback_page(marked: Marked) -> bytes:
    return _render("feedback.html", marked=marked, report=marked.report)


def class_page(summary: Summary) -> bytes:
    return _render("class.html", summary=summary)


def moodle_feedback(results: Iterable[Marked]) -> dict[str, bytes]:
    """For a class from Moodle, its pages in a zip that Moodle shares out by the folders' names."""
    members = {
        f"{label.name}_{label.id}_assignsubmission_file_/feedback.html": feedback_page(marked)
        for marked in results
        if marked.has_mark and (label := marked.submission.label) and label.system == "Moodle"
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, page in members.items():
            archive.writestr(name, page)
    return {MOODLE_FEEDBACK: packed.getvalue()} if members else {}


def is_ours(page: Path) -> bool:
    with page.open("rb") as file:
        return f'<meta name="generator" content="{GENERATOR}">'.encode() in file.read(500)


def _render(template: str, **values: object) -> bytes:
    # A student's code can raise or return half a surrogate pair.
    return _templates.get_template(template).render(values).encode(errors="backslashreplace")
