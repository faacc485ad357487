"""Everything that marking writes: the marks as data, a page per student and one for the class.

Each page is one file that loads nothing and runs no script, so it can be sent on.
"""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from minesweeper.course.marking import quoting, viva
from minesweeper.course.marking.adjustments import row_for
from minesweeper.course.marking.marker import Marked
from minesweeper.course.marking.summary import Summary
from minesweeper.course.results import Failure, PartResult, Report, State
from minesweeper.course.text import spelt, why_held
from minesweeper.engine.contract import BOMB, PARTS, SIDE
from minesweeper.engine.spreadsheet import as_csv, inert

CLASS_PAGE = "index.html"
TABLES = ("marks.json", "marks.csv")
VERSION = 1  # of marks.json
GENERATOR = "minesweeper mark"
MOODLE_FEEDBACK = "moodle-feedback.zip"

_templates = Environment(
    loader=PackageLoader("minesweeper.course.marking"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(BOMB=BOMB, SIDE=SIDE, GENERATOR=GENERATOR, State=State, why_held=why_held)
_templates.globals.update(quoting=quoting, row_for=row_for)
_templates.filters["marks"] = lambda value: "–" if value is None else f"{round(value, 2):g}"
_templates.filters["viva_page"] = viva.page_of


def files(summary: Summary, feedback: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """`feedback` is each student's page, by name."""
    yield from zip(TABLES, (marks_json(summary), marks_csv(summary)), strict=True)
    yield CLASS_PAGE, _render("class.html", summary=summary)
    for marked in summary.results:
        yield summary.pages[marked.name], feedback[marked.name]
    for group in summary.groups:
        yield group.page, _render("similar.html", group=group, pages=summary.pages)


def viva_pages(summary: Summary, examiner: viva.Examiner) -> Iterator[tuple[str, bytes]]:
    for marked in summary.results:
        if marked.counted:
            page = _render("viva.html", marked=marked, questions=examiner.questions(marked))
            yield viva.page_of(summary.pages[marked.name]), page


def marks_json(summary: Summary) -> bytes:
    document = {
        "version": VERSION,
        "submissions": [_submission(each, summary.pages[each.name]) for each in summary.results],
        "identical": summary.identical,
        "similar": [{"names": it.names, "score": it.score} for it in summary.similar],
        "skipped": summary.skipped,
    }
    return f"{json.dumps(document, indent=2)}\n".encode()


def marks_csv(summary: Summary) -> bytes:
    header = ["name", "id", *(f"part {part}" for part in PARTS), "total", "max"]
    header += ["status", "late", "notes", "late by", "adjustments"]
    wrong_uploads = {each.name for each in summary.wrong_uploads}
    return as_csv([header, *(_row(each, each.name in wrong_uploads) for each in summary.results)])


def _submission(marked: Marked, page: str) -> dict[str, object]:
    label = marked.submission.label
    return {
        "name": marked.name,
        "total": marked.report.mark,
        "max": marked.report.max,
        "status": marked.standing,
        "remark": marked.remark,
        "id": label.id if label else None,
        "late": bool(label and label.late),
        "file": marked.location or None,
        "uncounted": [
            {"file": version.entry.location, "total": total}
            for version, total in marked.uncounted.items()
        ],
        "feedback": page,
        "adjustments": list(map(vars, marked.report.adjustments)),
        "parts": [_part(part, marked.report) for part in marked.report.parts],
    }


def _part(part: PartResult, report: Report) -> dict[str, object]:
    return {
        "part": part.part,
        "score": report.mark_of(part),
        "max": part.max,
        "state": part.state.value,
        "notes": [*map(_note, part.failures), *part.notes, *report.notes],
        "lines": part.lines,
        "near_miss": list(map(vars, part.near_miss)),
    }


def _note(failure: Failure) -> str:
    where = f" (line {failure.line})" if failure.line else ""
    return f"{failure.mistake.title}{where}. {failure.happened}"


def _row(marked: Marked, is_wrong_upload: bool) -> list[object]:
    report, label = marked.report, marked.submission.label
    scores = [*map(report.mark_of, report.parts), report.mark, report.max]
    notes = list(dict.fromkeys(filter(None, (marked.remark, *report.notes))))
    if is_wrong_upload:
        notes.append("No part is started: likely a wrong upload.")
    elif marked.counted:
        for part in report.parts:
            faults = [
                failure.mistake.title + (f" (line {failure.line})" if failure.line else "")
                for failure in part.failures
            ]
            if part.state is State.NOT_STARTED:
                faults.append("Not started")
            if part.capped:
                faults.append("Capped by the recursion rule")
            if not faults and part.state is not State.CORRECT:  # held, or from release 1.0
                faults = [note.rstrip(".") for note in part.notes]
            notes += [f"Part {part.part}: {fault}." for fault in faults]
            notes += [f"Part {part.part} near miss, {edit}." for edit in part.near_miss]
    return [
        inert(marked.name),
        label.id if label else "",
        *(spelt(score, held="") for score in scores),
        marked.standing,
        "late" if label and label.late else "",
        inert(" ".join(notes)),
        inert(label.late_by) if label else "",
        inert("; ".join(map(str, report.adjustments))),
    ]


def feedback_page(marked: Marked) -> bytes:
    return _render("feedback.html", marked=marked, report=marked.report)


def moodle_feedback(results: Iterable[Marked], feedback: Mapping[str, bytes]) -> dict[str, bytes]:
    """For a class from Moodle, its pages in a zip that Moodle shares out by the folders' names."""
    members = {
        f"{label.name}_{label.id}_assignsubmission_file_/feedback.html": feedback[marked.name]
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
