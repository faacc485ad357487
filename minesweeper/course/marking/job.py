"""One run of `mark`, from the submissions to the folder of results."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from filelock import FileLock

from minesweeper.course.hosts import Host, remove_folder
from minesweeper.course.marking import adjustments, reports, results_folder, stored_class
from minesweeper.course.marking.gradebooks import Gradebook
from minesweeper.course.marking.intake.submissions import (
    Submission,
    find_submissions,
    with_distinct_names,
)
from minesweeper.course.marking.marker import Marked, Marker, text_of, why_unmarked
from minesweeper.course.marking.similarity import similar_pairs
from minesweeper.course.marking.stored_class import DamagedClass, StoredClass
from minesweeper.course.marking.summary import Summary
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
            _scratch_folder() as scratch,
            closing(Sandbox(scratch, say))
            if self.sandboxed
            else nullcontext(Host(scratch)) as host,
        ):
            return self._run(track, host, lambda: Path(tempfile.mkdtemp(dir=scratch)))

    def _run(
        self, track: Track, host: Host, scratch: Callable[[], Path]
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

        intake = find_submissions(self.paths, scratch(), results_folder.paths_in(out))
        submissions, warnings = self._whole_class(intake.submissions, before, marker)
        names = [it.name for it in submissions]
        decided = adjustments.read_adjustments(out / adjustments.FILE_NAME, names, rubric)
        earlier = {name: code for it in self.against for name, code in _code_in(it, scratch())}
        results_folder.prepare(out)

        marked = track(marker.mark_all(submissions), len(submissions))
        results = [adjustments.adjusted(it, decided.get(it.name, ())) for it in marked]
        results.sort(key=lambda it: (it.name.casefold(), it.name))
        bases = {it.name: before.basis_of(it) for it in results}
        warnings += stored_class.stale_adjustments(bases)
        feedback = {it.name: reports.feedback_page(it) for it in results}
        uploads = reports.moodle_feedback(results, feedback)
        if self.gradebook:
            uploads[self.gradebook.file_name], more = self.gradebook.fill_in(results)
            warnings += more
        sources = {it.name: it.source for it in results if it.source}
        similar = similar_pairs(sources, earlier, reference.read_text("utf-8-sig", "replace"))
        changes = list(before.changes(bases, rules))
        summary = Summary(results, intake.skipped, warnings, similar, changes)

        now = StoredClass(submissions, bases, rubric, own_reference, carried, rules)
        kept = {stored_class.FILE_NAME: stored_class.to_bytes(now, marker)}
        files = chain(reports.files(summary, feedback), (uploads | kept).items())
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
        submissions, warnings = before.joined_by(batch, marker) if self.adds else (batch, [])
        if book := self.gradebook:
            handed_in = book.with_lateness([it for it in submissions if it.location])
            submissions = [*handed_in, *book.absentees(handed_in)]
        submissions = with_distinct_names(submissions)
        present = {it.name for it in submissions if it.versions}
        gone = [it.name for it in before.submissions if it.versions and it.name not in present]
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


def _code_in(path: Path, scratch: Path) -> list[tuple[str, str]]:
    """An earlier class, as it was handed in or as its results keep it."""
    if (path / stored_class.FILE_NAME).is_file():
        submissions = stored_class.read(path, scratch).submissions
    else:
        submissions = find_submissions([path], scratch).submissions
    found = [(it.name, text_of(it.versions[0])) for it in submissions if it.versions]
    if not any(code for _, code in found):
        raise InputError(f"there is no earlier work to compare with in {path}")
    return [(f"{name} ({path.resolve().name})", code) for name, code in found]
