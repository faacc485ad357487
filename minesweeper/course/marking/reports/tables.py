"""The marks as data: JSON for programs, CSV for spreadsheets."""

import json

from minesweeper.course.marking.files import as_csv, inert
from minesweeper.course.marking.marker import Marked
from minesweeper.course.marking.reports.summary import Summary
from minesweeper.course.results import Failure, PartResult
from minesweeper.engine.contract import PARTS

VERSION = 1


def marks_json(summary: Summary) -> bytes:
    document = {
        "version": VERSION,
        "submissions": [_submission(each, summary.pages[each.name]) for each in summary.results],
        "identical": summary.identical,
        "skipped": summary.skipped,
    }
    return f"{json.dumps(document, indent=2)}\n".encode()


def marks_csv(summary: Summary) -> bytes:
    header = ["name", "id", *(f"part {part}" for part in PARTS), "total", "max"]
    return as_csv([[*header, "status", "late", "notes"], *map(_row, summary.results)])


def _submission(marked: Marked, page: str) -> dict[str, object]:
    label = marked.submission.label
    return {
        "name": marked.name,
        "total": marked.report.total,
        "max": marked.report.max,
        "status": marked.status.value,
        "remark": marked.remark,
        "id": label.id if label else None,
        "late": bool(label and label.late),
        "file": marked.location or None,
        "uncounted": [
            {"file": version.entry.location, "total": total}
            for version, total in marked.uncounted.items()
        ],
        "feedback": page,
        "parts": [_part(part, marked.report.notes) for part in marked.report.parts],
    }


def _part(part: PartResult, notes_on_file: tuple[str, ...]) -> dict[str, object]:
    return {
        "part": part.part,
        "score": part.score,
        "max": part.max,
        "state": part.state.value,
        "notes": [*map(_note, part.failures), *part.notes, *notes_on_file],
    }


def _note(failure: Failure) -> str:
    where = f" (line {failure.line})" if failure.line else ""
    return f"{failure.mistake.title}{where}. {failure.happened}"


def _row(marked: Marked) -> list[object]:
    report, label = marked.report, marked.submission.label
    scores = [*(part.score for part in report.parts), report.total]
    notes = [marked.remark] if marked.remark else list(report.notes)
    notes += [f"Part {p.part}: {p.failures[0].mistake.title}." for p in report.parts if p.failures]
    return [
        inert(marked.name),
        label.id if label else "",
        *(f"{score:g}" for score in (*scores, report.max)),
        marked.status.value,
        "late" if label and label.late else "",
        inert(" ".join(notes)),
    ]
