"""One run of `mark`, from the submissions to the folder of results."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from filelock import FileLock

from minesweeper.course.hosts import WorkerHost, remove_folder
from minesweeper.course.marking import adjustments, reports, results_folder, stored_class
from minesweeper.course.marking.gradebooks import Gradebook
from minesweeper.course.marking.intake.identity import Roll
from minesweeper.course.marking.intake.submissions import Submission, find_submissions
from minesweeper.course.marking.marker import Marked, Marker, is_started, text_of, why_unmarked
from minesweeper.course.marking.similarity import SimilarPair, similar_pairs
from minesweeper.course.marking.stored_class import DamagedClass, EarlierWork, StoredClass
from minesweeper.course.marking.summary import Summary
from minesweeper.course.marking.viva import Examiner
from minesweeper.course.reference import reference_cases
from minesweeper.course.rubric import DEFAULT_RUBRIC, Rubric
from minesweeper.course.sandbox import Sandbox
from minesweeper.engine.contract import PARTS
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import SHIPPED_LOGIC
from minesweeper.engine.spreadsheet import as_csv

Track = Callable[[Iterable[Marked], int], Iterable[Marked]]
SCRATCH_PREFIX = "minesweeper-marking-"


@dataclass(frozen=True)
class Job:
    paths: Sequence[Path]
    out: Path
    rubric: Rubric | None  # these two default to the class's own when adding to it
    reference: Path | None
    gradebook: Gradebook | None
    adds: bool
    against: Sequence[Path]
    sandboxed: bool

    def run(self, track: Track, say: Callable[[str], object]) -> tuple[Summary, list[str]]:
        """Also returns the files to upload. `track` shows the progress through so many."""
        with (
            results_folder.owned(self.out),
            _scratch_folder() as scratch,
            closing(Sandbox(scratch, say))
            if self.sandboxed
            else nullcontext(WorkerHost(scratch)) as host,
        ):
            return self._run(track, host, lambda: Path(tempfile.mkdtemp(dir=scratch)))

    def _run(
        self, track: Track, host: WorkerHost, scratch: Callable[[], Path]
    ) -> tuple[Summary, list[str]]:
        out, before = self.out, self._class_before(scratch())
        rubric = self.rubric or (before.rubric if self.adds else DEFAULT_RUBRIC)
        own_reference = self.reference or (before.reference if self.adds else None)
        reference, carried = own_reference or SHIPPED_LOGIC, before.carried if self.adds else {}
        if carried and any(rubric.max(it) != before.rubric.max(it) for it in PARTS):
            raise InputError(f"{out} has marks without their code, so its rubric cannot change")
        rules = stored_class.rules_of(rubric, reference, self.sandboxed)
        marker = before.marker(rules) or Marker(rubric, reference_cases(reference))
        marker = replace(marker, known=marker.known | carried, host=host)

        known = {key for old in before.submissions if self.adds for key in old.keys}
        if book := self.gradebook:
            known |= {f"{book.system}/{row.id}" for row in book.students}
        intake = find_submissions(self.paths, scratch(), results_folder.paths_in(out), known)
        submissions, notes = self._whole_class(intake.submissions, before, marker)
        decided = _adjustments(out / adjustments.FILE_NAME, submissions, rubric)
        earlier = dict(before.earlier) if self.adds else {}
        for path in self.against:
            earlier |= _work_in(path, scratch())
        results_folder.prepare(out)

        examiner = Examiner(host, before.known_vivas(rules))
        marked = track(marker.mark_all(submissions, examiner.prepare), len(submissions))
        results = decided.applied_to(sorted(marked, key=lambda it: (it.name.casefold(), it.name)))
        bases = {it.name: before.basis_of(it, decided.by_name.get(it.name, ())) for it in results}
        warnings = decided.warnings + intake.doubts + notes + stored_class.stale_adjustments(bases)
        feedback = {it.name: reports.feedback_page(it) for it in results}
        uploads = reports.moodle_feedback(results, feedback)
        uploaded = dict(before.uploaded)
        if book:
            uploads[book.file_name], more = _upload(book, results, uploaded)
            warnings += more
        similar = _similar(results, earlier, reference.read_text("utf-8-sig", "replace"))
        changes = list(before.changes(bases, rules))
        layout = " ".join(dict.fromkeys(intake.layouts))
        summary = Summary(
            results, intake.skipped, warnings, similar, changes, layout, decided.reached
        )

        now = StoredClass(
            submissions, bases, rubric, own_reference, carried, earlier, uploaded, rules
        )
        kept = {stored_class.FILE_NAME: stored_class.to_bytes(now, marker, examiner.found)}
        vivas = reports.viva_pages(summary, examiner)
        files = chain(reports.files(summary, feedback), vivas, (uploads | kept).items())
        results_folder.replace_results(out, files)
        with suppress(OSError), (out / adjustments.FILE_NAME).open("xb") as blank:
            blank.write(as_csv([adjustments.COLUMNS]))
        return summary, list(uploads)

    def _class_before(self, scratch: Path) -> StoredClass:
        results_folder.finish_replacing(self.out)
        try:
            before = stored_class.read(self.out, scratch)
        except DamagedClass:
            if self.adds:
                raise
            return StoredClass()
        if self.adds and not before.submissions:
            raise InputError(f"there is no marked class in {self.out} to add to")
        return before

    def _whole_class(
        self, batch: list[Submission], before: StoredClass, marker: Marker
    ) -> tuple[list[Submission], list[str]]:
        """Everyone who gets a row, and warnings."""
        _refuse_if_nothing_to_mark(batch, self.paths)
        everyone = [*before.submissions, *batch] if self.adds else batch
        roll = Roll(everyone, lambda submission: is_started(marker.mark(submission).report))
        if self.gradebook:
            roll.match(self.gradebook)
        submissions, warnings = roll.students(), roll.notes
        present = {key for student in submissions if student.versions for key in student.keys}
        gone = [
            old.name for old in before.submissions if old.versions and present.isdisjoint(old.keys)
        ]
        if gone and not self.adds:
            warnings.append(
                f"This run lacks the work of {len(gone)} from the run before, such as {gone[0]}."
                f" Those results are kept in {results_folder.next_previous(self.out)}. To join"
                " a batch to that class, copy them back and use --add."
            )
        return submissions, warnings


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Where students' code is unpacked. It first removes those of runs that were killed."""
    # A run makes `work` only once it has its lock, so one that is just starting is passed by.
    for work in list(Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}*/work")):
        if not work.parent.is_symlink():
            with suppress(OSError):  # the lock is taken: that run is alive
                with FileLock(work.parent / "lock", timeout=0):
                    pass  # Windows cannot remove a lock that is held
                remove_folder(work.parent)
    folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX))
    try:
        with FileLock(folder / "lock"):
            (folder / "work").mkdir()
            yield folder / "work"
    finally:
        remove_folder(folder)


def _refuse_if_nothing_to_mark(submissions: list[Submission], paths: Sequence[Path]) -> None:
    """A lone path that yields nothing is a slip. In a class, such a one is listed instead."""
    first = submissions[0]
    is_whole_path = len(submissions) == 1 and Path(first.location) in paths
    if is_whole_path and not any(version.entry.code for version in first.versions):
        raise InputError(f"nothing to mark in {first.location}. {why_unmarked(first)[1]}")


def _adjustments(
    path: Path, submissions: list[Submission], rubric: Rubric
) -> adjustments.Decisions:
    """A row may name a student as they were known before a gradebook named them."""
    owners = defaultdict(set)
    for student in submissions:
        plain = [key[1:] for key in student.keys if key.startswith("/")]
        for former in [*plain, student.label.name] if student.label else plain:
            owners[former].add(student.name)
    names = {former: min(found) for former, found in owners.items() if len(found) == 1}
    names |= {student.name: student.name for student in submissions}
    return adjustments.read_adjustments(path, names, rubric)


def _upload(
    book: Gradebook, results: list[Marked], uploaded: dict[str, list[str]]
) -> tuple[bytes, list[str]]:
    """`uploaded` is brought up to date. Until the next export, a row may hold either grade."""
    marked = [result for result in results if result.has_mark or result.report.held]
    reports = {result.submission.row: result.report for result in marked}
    rows = {f"{book.system}/{row.id}": row for row in book.students}
    written = {row.id: uploaded.get(key, []) for key, row in rows.items()}
    content, warnings, grades = book.fill_in(reports, written)
    for key, row in rows.items():
        if row.id in grades:
            holds = row.row[book.grade_column]
            unconfirmed = [holds] if holds else written[row.id]
            uploaded[key] = list(dict.fromkeys([*unconfirmed, grades[row.id]]))
    unmatched = (result.name for result in marked if not result.submission.row)
    return content, warnings + [
        f"{name} matches no single row, so that mark is not in the upload." for name in unmatched
    ]


def _similar(
    results: list[Marked], earlier: dict[str, EarlierWork], reference: str
) -> list[SimilarPair]:
    """A group's one file is compared once, and nobody with their own earlier work."""
    files = {(result.location, result.source): result for result in reversed(results)}
    sources = {result.name: result.source for result in files.values() if result.source}
    keys = {result.name: set(result.submission.keys) for result in results}
    keys |= {name: set(work.keys) for name, work in earlier.items()}
    pairs = similar_pairs(sources, {name: work.code for name, work in earlier.items()}, reference)
    return [pair for pair in pairs if keys[pair.names[0]].isdisjoint(keys.get(pair.names[1], ()))]


def _work_in(path: Path, scratch: Path) -> dict[str, EarlierWork]:
    """An earlier class, as it was handed in or as its results keep it."""
    if (path / stored_class.FILE_NAME).is_file():
        submissions = stored_class.read(path, scratch).submissions
    else:
        submissions = Roll(find_submissions([path], scratch).submissions, bool).students()
    found = {
        f"{each.name} ({path.resolve().name})": EarlierWork(each.keys, text_of(each.versions[0]))
        for each in submissions
        if each.versions
    }
    if not any(work.code for work in found.values()):
        raise InputError(f"there is no earlier work to compare with in {path}")
    return found
