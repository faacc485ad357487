"""The folder that `--out` names, and `class.json`, which a run leaves there for the next.

Results are replaced all at once or not at all. They are written to a hidden folder first, and
renaming that decides the matter. What is left needs no room on the disk, and the next run
finishes it if this one is stopped.
"""

import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from cattrs.preconf.json import JsonConverter, make_converter
from filelock import FileLock, Timeout

import minesweeper
from minesweeper.course.cases import Cases
from minesweeper.course.marking import adjustments, pages
from minesweeper.course.marking.intake.layouts import Label
from minesweeper.course.marking.intake.submissions import Submission, SubmittedFile, with_labels
from minesweeper.course.marking.intake.tree import FoundFile, unpacked
from minesweeper.course.marking.marker import Marked
from minesweeper.course.marking.similarity import Parsed
from minesweeper.course.marking.viva import Question, key_of
from minesweeper.course.results import Adjustment, Panel, PartResult, Report, State
from minesweeper.course.rubric import DEFAULT_RUBRIC, Rubric
from minesweeper.course.text import spelt
from minesweeper.engine.contract import FUNCTIONS, LOGIC_FILE
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import read_text, writing

CLASS_FILE = "class.json"
VERSION = 2  # version 1 lacks fields that have defaults, and labels but for Moodle and Canvas
MAX_BYTES = 1_000_000_000
_UNKNOWN = "?"  # in place of a fingerprint
PREVIOUS = "previous"
RUNS_KEPT = 5  # under PREVIOUS
UPLOADS = ("moodle-upload.csv", "canvas-upload.csv", pages.MOODLE_FEEDBACK)
RESULTS = (
    *("marks.json", "marks.csv", CLASS_FILE, *UPLOADS),
    *(pages.CLASS_PAGE, "feedback", "similar", "viva"),
)
_WRITING, _WRITTEN, _MOVING_IN = ".writing", ".written", ".moving-in"
_LOCK = ".lock"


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
class Findings:
    """What running and parsing the files gave. It is kept only to save time."""

    cases: Cases
    reports: dict[str, Report] = field(default_factory=dict)  # by fingerprint
    vivas: dict[str, list[Question]] = field(default_factory=dict)
    parsed: Parsed = field(default_factory=dict)

    def of(self, results: Sequence[Marked]) -> "Findings":
        """Those that this class still needs."""
        files = sorted({file for marked in results for file in marked.submission.files})
        return replace(
            self,
            reports={file: self.reports[file] for file in files if file in self.reports},
            vivas={key: self.vivas[key] for key in map(key_of, results) if key in self.vivas},
        )


@dataclass
class StoredClass:
    submissions: list[Submission] = field(default_factory=list)  # with their code
    bases: dict[str, Basis] = field(default_factory=dict)
    rubric: Rubric = DEFAULT_RUBRIC
    reference: Path | None = None  # the instructor's own, if there was one
    carried: dict[str, Report] = field(default_factory=dict)  # from a release that kept no code
    earlier: dict[str, EarlierWork] = field(default_factory=dict)  # from --against, by name
    uploaded: dict[str, list[str]] = field(default_factory=dict)  # our grades, by SYSTEM/ROW
    rules: str = ""
    findings: Any = None  # their form may change with the rules, so they are read on demand

    def findings_under(self, rules: str) -> Findings | None:
        return _converter().structure(self.findings, Findings) if rules == self.rules else None

    def renamed(self, students: Sequence[Submission]) -> "StoredClass":
        """With its bases under the names that those students have now."""
        known, bases = defaultdict(list), {}
        for old in self.submissions:
            for key in old.keys_by_name:
                known[key].append(old)
        for new in students:
            found = [old for key in new.former_keys for old in known[key] if old.name in self.bases]
            if found:
                bases[new.name] = self.bases[found[0].name]
        return replace(self, bases=bases)

    def basis_of(self, marked: Marked, by_name: Sequence[Adjustment]) -> Basis:
        file, made_for = marked.fingerprint, {}
        before = self.bases.get(marked.name, Basis(0, file))
        for change in marked.report.adjustments:
            row = f"{change.part},{change.marks:g},{change.reason}"
            # A new row was typed while the instructor looked at the results of the last run.
            # One for a mistake is about whichever file has that mistake.
            is_own = any(own.part == change.part for own in by_name)
            made_for[row] = before.adjustments.get(row, before.file) if is_own else file
        return Basis(marked.report.mark, file, made_for)

    def changes_since(self, last: "StoredClass") -> Iterator[str]:
        for name, now in self.bases.items() if last.submissions else ():
            if not (before := last.bases.get(name)):
                yield f"{name}: new, with {spelt(now.total, 'no mark')}."
                continue
            causes, is_same = [], before.total == now.total
            if before.file not in (now.file, _UNKNOWN):
                causes.append("another file counts" if now.file else "there is no file now")
            if before.adjustments.keys() != now.adjustments.keys():
                causes.append("the adjustments changed")
            if last.rules != self.rules and not is_same:
                causes.append("the rubric, the reference or the checks changed")
            if causes or not is_same:
                was = "still" if is_same else f"{spelt(before.total, 'held')} to"
                why = " and ".join(causes) or "it was tried again"
                yield f"{name}: {was} {spelt(now.total, 'held')}; {why}."

    def stale_adjustments(self) -> list[str]:
        return [
            f"{name}'s file has changed since it was adjusted. The adjustment still applies: "
            "remove its row, or reword its reason to confirm it."
            for name, basis in self.bases.items()
            if any(file not in (basis.file, _UNKNOWN) for file in basis.adjustments.values())
        ]

    def to_bytes(self) -> bytes:
        submissions = [
            replace(submission, others=tuple(map(_without_code, submission.others)))
            for submission in self.submissions
        ]
        data = _converter().unstructure(replace(self, submissions=submissions))
        return json.dumps({"version": VERSION} | data, separators=(",", ":")).encode()


def rules_of(rubric: Rubric, reference: Path, sandboxed: bool) -> str:
    """Equal for two runs that would give every file the same marks."""
    package = Path(minesweeper.__file__).parent
    checks = sorted([*package.glob("course/**/*.py"), *package.glob("engine/**/*.py")])
    settings = repr((rubric, sandboxed)).encode()
    contents = (settings, *(path.read_bytes() for path in (reference, *checks)))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _without_code(file: SubmittedFile) -> SubmittedFile:
    return replace(file, entry=replace(file.entry, code=None))


def read_class(out: Path, scratch: Path) -> StoredClass:
    """The class in a folder of results, with its code unpacked into `scratch`. It may be empty."""
    path = out / CLASS_FILE if (out / CLASS_FILE).is_file() else out / "marks.json"
    if not path.is_file():
        return StoredClass()
    text = read_text(path, MAX_BYTES, saved_as="UTF-8")
    try:
        data = json.loads(text)
        if data["version"] <= VERSION and path.name == CLASS_FILE:
            stored = _converter(scratch).structure(data, StoredClass)
            if data["version"] == 1:
                stored.submissions = with_labels(stored.submissions)
            return stored
        if data["version"] <= VERSION:
            return _from_marks(data["submissions"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DamagedClass(f"{path} is damaged: mark the whole class again") from None
    raise InputError(f"{path} is from a newer Minesweeper, so it is left untouched")


@cache
def _converter(scratch: Path = Path()) -> JsonConverter:
    """A file of code is stored as its bytes, one to a character."""
    converter = make_converter(detailed_validation=False)
    storing, reading = converter.register_unstructure_hook, converter.register_structure_hook
    storing(Path, lambda path: path.read_bytes().decode("latin-1"))
    reading(Path, lambda code, _: unpacked(code.encode("latin-1"), scratch))
    reading(float, lambda number, _: number + 0)  # 10 stays 10
    storing(Panel, vars)  # most of the file is boards, whose cells need no converting one by one
    reading(Panel, lambda data, _: Panel(data["title"], tuple(data["cells"])))
    return converter


def _from_marks(entries: list[dict[str, Any]]) -> StoredClass:
    """Release 1.0 left only the marks. They stand until a student hands in again."""
    stored = StoredClass(rubric=Rubric({part["part"]: part["max"] for part in entries[0]["parts"]}))
    for entry in entries:
        name, location, versions = entry["name"], entry["file"] or "", []
        if entry["status"] in ("marked", "duplicate"):
            found = FoundFile(LOGIC_FILE, location, fingerprint=name.encode())
            versions.append(SubmittedFile(found, LOGIC_FILE))
            stored.carried[found.fingerprint.hex()] = Report(tuple(map(_part, entry["parts"])))
        system = "Moodle" if "_assignsubmission_" in location else "Canvas"
        own_name = name.removesuffix(f" ({entry['id']})")
        label = Label(system, own_name, entry["id"], "") if entry["id"] and location else None
        why = None if versions else (entry["status"], entry["remark"])
        stored.submissions.append(
            Submission(name, location, tuple(versions), label=label, unmarked_as=why)
        )
        stored.bases[name] = Basis(entry["total"], _UNKNOWN)
    return stored


def _part(data: dict[str, Any]) -> PartResult:
    part, state, notes = data["part"], State(data["state"]), tuple(data["notes"])
    return PartResult(part, FUNCTIONS[part], data["score"], data["max"], state, notes)


def paths_in(out: Path) -> list[Path]:
    """What a rerun must not take for submissions, if the results lie among them."""
    return [out, *(out / name for name in (*RESULTS, PREVIOUS, _LOCK, adjustments.FILE_NAME))]


@contextmanager
def owned(out: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it. The lock dies with its process."""
    lock = FileLock(out / _LOCK, timeout=0)
    with writing(out):
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file, and --out needs a folder")
        is_new = not out.exists()
        out.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is marking into {out}: wait for it to end") from None
    try:
        yield
    finally:
        with suppress(OSError):  # a run that wrote nothing leaves no new folder
            if is_new and list(out.iterdir()) == [out / _LOCK]:
                (out / _LOCK).unlink()  # while it is ours; Windows does this on release
        lock.release()
        if is_new:
            with suppress(OSError):
                out.rmdir()


def prepare(out: Path) -> None:
    """Find out before the marking, not after it, that the results cannot be written."""
    with writing(out):
        for path in (out / name for name in RESULTS):
            if path.is_file():
                path.open("ab").close()  # Excel locks a file that it has open


def next_previous(out: Path) -> Path:
    """Where the results that are there now will be kept."""
    return out / PREVIOUS / str(max(_previous_runs(out), default=0) + 1)


def replace_results(out: Path, files: Iterable[tuple[str, bytes]]) -> None:
    prepare(out)
    draft = out / _WRITING
    shutil.rmtree(draft, ignore_errors=True)
    with writing(out):
        try:
            for name, content in files:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            for own in (out / "feedback").glob("*"):  # the instructor's
                is_replaced = (draft / "feedback" / own.name).exists()
                if not is_replaced and own.is_file() and not pages.is_ours(own):
                    shutil.copy2(own, draft / "feedback")
            if any((out / name).exists() for name in RESULTS):
                next_previous(out).mkdir(parents=True)
            draft.rename(out / _WRITTEN)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    finish_replacing(out)
    for run in _previous_runs(out)[:-RUNS_KEPT]:
        shutil.rmtree(out / PREVIOUS / str(run), ignore_errors=True)  # or the next run does


def finish_replacing(out: Path) -> None:
    """Safe to repeat, and does nothing unless whole new results are waiting."""
    with writing(out):
        if (out / _WRITTEN).is_dir():
            for name in RESULTS:
                if (out / name).exists():
                    (out / name).rename(out / PREVIOUS / str(_previous_runs(out)[-1]) / name)
            (out / _WRITTEN).rename(out / _MOVING_IN)
        if (out / _MOVING_IN).is_dir():
            for path in list((out / _MOVING_IN).iterdir()):
                path.rename(out / path.name)
            (out / _MOVING_IN).rmdir()


def _previous_runs(out: Path) -> list[int]:
    """Their numbers, the oldest first."""
    return sorted(int(run.name) for run in (out / PREVIOUS).glob("*") if run.name.isdecimal())
