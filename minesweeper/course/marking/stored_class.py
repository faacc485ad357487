"""class.json: what a run leaves for the next, to add to the class and to say what changed."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from cattrs import BaseValidationError
from cattrs.preconf.json import JsonConverter, make_converter

import minesweeper
from minesweeper.course.cases import Cases
from minesweeper.course.marking.intake.layouts import Label
from minesweeper.course.marking.intake.submissions import Submission, SubmittedFile
from minesweeper.course.marking.intake.tree import FoundFile
from minesweeper.course.marking.marker import Marked, Marker, MarkingStatus
from minesweeper.course.marking.viva import Question
from minesweeper.course.results import Adjustment, PartResult, Report, State
from minesweeper.course.rubric import DEFAULT_RUBRIC, Rubric
from minesweeper.course.text import spelt
from minesweeper.engine.contract import FUNCTIONS, LOGIC_FILE
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import read_text

FILE_NAME = "class.json"
VERSION = 2  # version 1 lacks only fields that have defaults
MAX_BYTES = 1_000_000_000
_UNKNOWN = "?"  # in place of a fingerprint


class DamagedClass(InputError):
    """Only `--add` needs what is lost."""


@dataclass(frozen=True)
class Basis:
    """One student's mark, and what it rested on."""

    total: float | None  # None while it is held
    file: str = ""  # the fingerprint of the one that counted
    adjustments: dict[str, str] = field(default_factory=dict)  # each, and the file it was made for


@dataclass(frozen=True)
class EarlierWork:
    keys: tuple[str, ...]
    code: str


@dataclass(frozen=True)
class StoredClass:
    submissions: list[Submission] = field(default_factory=list)  # with their code
    bases: dict[str, Basis] = field(default_factory=dict)
    rubric: Rubric = DEFAULT_RUBRIC
    reference: Path | None = None  # the instructor's own, if there was one
    carried: dict[str, Report] = field(default_factory=dict)  # from a release that kept no code
    earlier: dict[str, EarlierWork] = field(default_factory=dict)  # from --against, by name
    uploaded: dict[str, list[str]] = field(default_factory=dict)  # our grades, by SYSTEM/ROW
    # The rest only saves time, and is read only if `rules` has not changed.
    rules: str = ""
    cases: str = ""
    reports: Any = None
    vivas: Any = None

    def marker(self, rules: str) -> Marker | None:
        """The marker of the last run, with what it found, if it would still be the same."""
        if rules != self.rules:
            return None
        reports = _converter().structure(self.reports, dict[str, Report])
        return Marker(self.rubric, Cases.from_json(self.cases), reports)

    def known_vivas(self, rules: str) -> dict[str, list[Question]]:
        stored = self.vivas if rules == self.rules else None
        return _converter().structure(stored or {}, dict[str, list[Question]])

    def basis_of(self, marked: Marked, by_name: Sequence[Adjustment]) -> Basis:
        file = marked.counted.entry.fingerprint.hex() if marked.counted else ""
        before = self.bases.get(marked.name, Basis(0, file))
        made_for = {}
        for change in marked.report.adjustments:
            row = f"{change.part},{change.marks:g},{change.reason}"
            # A new row was typed while the instructor looked at the results of the last run.
            # One for a mistake is about whichever file has that mistake.
            is_own = any(own.part == change.part for own in by_name)
            made_for[row] = before.adjustments.get(row, before.file) if is_own else file
        return Basis(marked.report.mark, file, made_for)

    def changes(self, bases: Mapping[str, Basis], rules: str) -> Iterator[str]:
        for name, now in bases.items() if self.bases else ():
            if not (before := self.bases.get(name)):
                yield f"{name}: new, with {spelt(now.total, 'no mark')}."
                continue
            causes = {
                "another file counts" if now.file else "there is no file now": before.file
                not in (now.file, _UNKNOWN),
                "the adjustments changed": before.adjustments.keys() != now.adjustments.keys(),
                "the rubric, the reference or the checks changed": (
                    rules != self.rules and before.total != now.total
                ),
            }
            if not any(causes.values()):
                causes["it was tried again"] = before.total != now.total
            if why := " and ".join(cause for cause, holds in causes.items() if holds):
                total = (
                    "still" if before.total == now.total else f"{spelt(before.total, 'held')} to"
                )
                yield f"{name}: {total} {spelt(now.total, 'held')}; {why}."


def stale_adjustments(bases: Mapping[str, Basis]) -> list[str]:
    return [
        f"{name}'s file has changed since it was adjusted. The adjustment still applies: "
        "remove its row, or reword its reason to confirm it."
        for name, basis in bases.items()
        if any(file not in (basis.file, _UNKNOWN) for file in basis.adjustments.values())
    ]


def rules_of(rubric: Rubric, reference: Path, sandboxed: bool) -> str:
    """Equal for two runs that would give every file the same marks."""
    package = Path(minesweeper.__file__).parent
    checks = sorted(it for part in ("course", "engine") for it in (package / part).rglob("*.py"))
    settings = repr((rubric, sandboxed)).encode()
    contents = (settings, *(path.read_bytes() for path in (reference, *checks)))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _without_code(file: SubmittedFile) -> SubmittedFile:
    return replace(file, entry=replace(file.entry, code=None))


def to_bytes(stored: StoredClass, marker: Marker, vivas: Mapping[str, list[Question]]) -> bytes:
    converter = _converter()
    submissions = [
        replace(submission, others=tuple(map(_without_code, submission.others)))
        for submission in stored.submissions
    ]
    used = {file.entry.fingerprint.hex() for it in submissions for file in it.versions}
    reports = {file: marker.known[file] for file in sorted(used & marker.known.keys())}
    reports = {file: it for file, it in reports.items() if not it.held}  # those are tried again
    stored = replace(stored, submissions=submissions, cases=marker.cases.to_json())
    data = converter.unstructure(stored) | {"reports": converter.unstructure(reports)}
    data["vivas"] = converter.unstructure(dict(sorted(vivas.items())))
    return json.dumps({"version": VERSION} | data).encode()


def read(out: Path, scratch: Path) -> StoredClass:
    """The class in a folder of results, with its code unpacked into `scratch`. It may be empty."""
    for path in (out / FILE_NAME, out / "marks.json"):
        if path.is_file():
            text = read_text(path, MAX_BYTES, saved_as="UTF-8")
            try:
                data = json.loads(text)
                if data["version"] > VERSION:
                    break
                if path.name != FILE_NAME:
                    return _from_marks(data["submissions"])
                return _converter(scratch).structure(data, StoredClass)
            except (BaseValidationError, ValueError, LookupError, TypeError, RecursionError):
                raise DamagedClass(f"{path} is damaged: mark the whole class again") from None
    else:
        return StoredClass()
    raise InputError(f"{path} is from a newer Minesweeper, so it is left untouched")


def _converter(scratch: Path = Path()) -> JsonConverter:
    """A file of code is stored as its bytes, one to a character."""
    converter, numbers = make_converter(), count()

    def unpacked(content: str, _: object) -> Path:
        path = scratch / f"kept-{next(numbers)}.py"
        path.write_bytes(content.encode("latin-1"))
        return path

    converter.register_unstructure_hook(Path, lambda path: path.read_bytes().decode("latin-1"))
    converter.register_structure_hook(Path, unpacked)
    converter.register_structure_hook(float, lambda number, _: number + 0)  # 10 stays 10
    return converter


def _from_marks(entries: list[dict[str, Any]]) -> StoredClass:
    """Release 1.0 left only the marks. They stand until a student hands in again."""
    stored = StoredClass(rubric=Rubric({it["part"]: it["max"] for it in entries[0]["parts"]}))
    for entry in entries:
        name, location, versions = entry["name"], entry["file"] or "", []
        if entry["status"] in ("marked", "duplicate"):
            found = FoundFile(LOGIC_FILE, location, fingerprint=name.encode())
            versions.append(SubmittedFile(found, LOGIC_FILE))
            stored.carried[found.fingerprint.hex()] = Report(tuple(map(_part, entry["parts"])))
        system = "Moodle" if "_assignsubmission_" in location else "Canvas"
        own_name = name.removesuffix(f" ({entry['id']})")
        label = Label(system, own_name, entry["id"], "") if entry["id"] and location else None
        why = None if versions else (MarkingStatus(entry["status"]).value, entry["remark"])
        stored.submissions.append(
            Submission(name, location, tuple(versions), label=label, unmarked_as=why)
        )
        stored.bases[name] = Basis(entry["total"], _UNKNOWN)
    return stored


def _part(data: dict[str, Any]) -> PartResult:
    part, state = data["part"], State(data["state"])
    return PartResult(
        part, FUNCTIONS[part], data["score"], data["max"], state, tuple(data["notes"])
    )
