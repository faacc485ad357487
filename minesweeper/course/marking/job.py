"""One run of `mark`, from the submissions to the folder of results."""

import gc
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from filelock import FileLock

from minesweeper.course.marking import adjustments, marks_folder, viva
from minesweeper.course.marking.gradebooks import Gradebook
from minesweeper.course.marking.intake.identity import Roll
from minesweeper.course.marking.intake.submissions import Submission, find_submissions
from minesweeper.course.marking.marker import Marked, Marker, is_started, why_unmarked
from minesweeper.course.marking.marks_folder import DamagedClass, EarlierWork, Findings, StoredClass
from minesweeper.course.marking.pages import pages
from minesweeper.course.marking.similarity import Parsed, SimilarPair, similar_pairs
from minesweeper.course.marking.summary import Summary, marks_csv, marks_json
from minesweeper.course.reference import reference_cases
from minesweeper.course.rubric import Rubric
from minesweeper.course.runner import WorkerHost, remove_folder
from minesweeper.course.sandbox import Sandbox
from minesweeper.engine.contract import PARTS
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import SHIPPED_LOGIC
from minesweeper.engine.spreadsheet import as_csv

Track = Callable[[Iterable[Marked], int], Iterable[Marked]]
MAX_WORKERS = 8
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

    def run(self, track: Track, say: Callable[[str], object]) -> Summary:
        """`track` shows the progress through so many."""
        with marks_folder.owned(self.out), _scratch_folder() as scratch, ExitStack() as stack:
            # A large class is millions of objects, which the collector would go over and over.
            stack.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(100_000)
            host = WorkerHost(scratch)
            if self.sandboxed:
                host = stack.enter_context(closing(Sandbox(scratch, say)))
            return self._run(track, host, scratch)

    def _run(self, track: Track, host: WorkerHost, scratch: Path) -> Summary:
        out, book, before = self.out, self.gradebook, self._class_before(scratch)
        kept = before if self.adds else StoredClass()
        now = StoredClass(
            rubric=self.rubric or kept.rubric,
            reference=self.reference or kept.reference,
            carried=kept.carried,
            earlier=kept.earlier,
            uploaded=before.uploaded,
        )
        if now.carried and any(now.rubric.max(part) != kept.rubric.max(part) for part in PARTS):
            raise InputError(f"{out} has marks without their code, so its rubric cannot change")
        reference = now.reference or SHIPPED_LOGIC
        now.rules = marks_folder.rules_of(now.rubric, reference, self.sandboxed)
        found = before.findings_under(now.rules) or Findings(reference_cases(reference))
        found.reports.update(now.carried)
        held = {file: report for file, report in found.reports.items() if report.held}
        marker = Marker(now.rubric, found.cases, found.reports, host)

        known = {key for old in kept.submissions for key in old.keys}
        known |= {f"{book.system}/{row.id}" for row in book.students} if book else set()
        intake = find_submissions(self.paths, scratch, marks_folder.paths_in(out), known)
        _refuse_if_nothing_to_mark(intake.submissions, self.paths)
        everyone = [
            *kept.submissions,
            *(replace(new, added=self.adds) for new in intake.submissions),
        ]
        roll = Roll(everyone, lambda submission: is_started(marker.mark(submission).report))
        if book:
            roll.match(book)
        now.submissions = roll.students()
        before = before.renamed(now.submissions)
        losses = [] if self.adds else list(self._losses(before, now))
        decided = adjustments.read_adjustments(
            out / adjustments.FILE_NAME, now.submissions, now.rubric
        )
        for student in now.submissions:
            for file in student.files & held.keys():
                if not decided.settle(student.name, held[file]):
                    found.reports.pop(file, None)  # so it is tried again
        for path in self.against:
            now.earlier |= _work_in(path, scratch)
        marks_folder.prepare(out)

        vivas = {}

        def mark(submission: Submission) -> Marked:
            marked = marker.mark(submission)
            vivas[marked.name] = viva.examine(marked, host, found.vivas)
            return marked

        with _threads() as pool:
            checked = list(track(pool.map(mark, now.submissions), len(now.submissions)))
        results = decided.applied_to(checked)
        now.findings = found.of(results)
        for marked in results:
            now.bases[marked.name] = before.basis_of(marked, decided.by_name.get(marked.name, ()))
        warnings = [*decided.warnings, *intake.doubts, *roll.notes, *losses]
        warnings += now.stale_adjustments()
        files = {}
        if book:
            due = [marked for marked in results if marked.has_mark or marked.report.held]
            reports = {marked.submission.row: marked.report for marked in due}
            files[book.file_name], left_out = book.fill_in(reports, now.uploaded)
            warnings += left_out + [
                f"{marked.name} matches no single row, so that mark is not in the upload."
                for marked in due
                if not marked.submission.row
            ]
        similar = _similar(results, now.earlier, reference, found.parsed)
        changes, layout = list(now.changes_since(before)), " ".join(dict.fromkeys(intake.layouts))
        summary = Summary(
            results, intake.skipped, warnings, similar, changes, layout, decided.reached
        )

        files[marks_folder.CLASS_FILE] = now.to_bytes()
        files |= {"marks.json": marks_json(summary), "marks.csv": marks_csv(summary)}
        marks_folder.replace_results(out, chain(files.items(), pages(summary, vivas)))
        with suppress(OSError), (out / adjustments.FILE_NAME).open("xb") as blank:
            blank.write(as_csv([adjustments.COLUMNS]))
        return summary

    def _class_before(self, scratch: Path) -> StoredClass:
        marks_folder.finish_replacing(self.out)
        try:
            before = marks_folder.read_class(self.out, scratch)
        except DamagedClass:
            if self.adds:
                raise
            return StoredClass()
        if self.adds and not before.submissions:
            raise InputError(f"there is no marked class in {self.out} to add to")
        return before

    def _losses(self, before: StoredClass, now: StoredClass) -> Iterator[str]:
        """A warning of work that this run drops. If it came with --add, the run is refused."""
        files_of, gone = defaultdict[str, set[str]](set), []
        for new in now.submissions:
            for key in new.former_keys:
                files_of[key] |= new.files
        for old in before.submissions:
            files = set().union(*(files_of[key] for key in old.keys_by_name))
            if old.files <= files:
                continue
            if old.added:
                raise InputError(
                    f"this run would drop work that was added to {self.out}, such as that of"
                    f" {old.name}. Give --add, with no PATH if there is no new work. To start"
                    f" afresh, delete {self.out / marks_folder.CLASS_FILE}"
                )
            is_edited = files and any(map(Path(old.location).is_relative_to, self.paths))
            if not is_edited:
                gone.append(old)
        if gone:
            yield (
                f"This run lacks the work of {len(gone)} from the run before, such as"
                f" {gone[0].name}. Those results are kept in"
                f" {marks_folder.next_previous(self.out)}. To join a batch to that class, copy"
                " them back and use --add."
            )


@contextmanager
def _threads() -> Iterator[ThreadPoolExecutor]:
    """Each waits on a child process. The spare one covers for a child that sleeps."""
    # A shared server may grant only some of its cores.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(min((cores or 1) + 1, MAX_WORKERS))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl+C does not wait for the whole class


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
    if len(submissions) != 1:
        return
    first = submissions[0]
    if Path(first.location) in paths and not any(each.entry.code for each in first.versions):
        raise InputError(f"nothing to mark in {first.location}. {why_unmarked(first)[1]}")


def _similar(
    results: list[Marked],
    earlier: dict[str, EarlierWork],
    reference: Path,
    parsed: Parsed,
) -> list[SimilarPair]:
    """A group's one file is compared once, and nobody with their own earlier work."""
    files = {(result.location, result.source): result for result in reversed(results)}
    sources = {result.name: result.source for result in files.values() if result.source}
    keys = {result.name: set(result.submission.keys) for result in results}
    keys |= {name: set(work.keys) for name, work in earlier.items()}
    former = {name: work.code for name, work in earlier.items()}
    pairs = similar_pairs(sources, former, reference.read_text("utf-8-sig", "replace"), parsed)
    return [pair for pair in pairs if keys[pair.names[0]].isdisjoint(keys.get(pair.names[1], ()))]


def _work_in(path: Path, scratch: Path) -> dict[str, EarlierWork]:
    """An earlier class, as it was handed in or as its results keep it."""
    if (path / marks_folder.CLASS_FILE).is_file():
        submissions = marks_folder.read_class(path, scratch).submissions
    else:
        submissions = Roll(find_submissions([path], scratch).submissions, bool).students()
    found = {
        f"{each.name} ({path.resolve().name})": EarlierWork(each.keys, each.versions[0].text)
        for each in submissions
        if each.versions
    }
    if not any(work.code for work in found.values()):
        raise InputError(f"there is no earlier work to compare with in {path}")
    return found
