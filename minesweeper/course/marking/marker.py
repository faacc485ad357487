"""Runs the checks on a submission, and chooses the version that counts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from minesweeper.course.cases import Cases
from minesweeper.course.checker import check_file
from minesweeper.course.marking.intake.names import stem
from minesweeper.course.marking.intake.submissions import Submission, SubmittedFile
from minesweeper.course.marking.intake.tree import NOT_UTF8, NOTEBOOK
from minesweeper.course.results import PartResult, Report, State
from minesweeper.course.rubric import Rubric
from minesweeper.course.runner import PLAIN, HostError, WorkerHost
from minesweeper.engine.contract import FUNCTIONS, LOGIC_FILE

MAX_VERSIONS_CHECKED = 5
MAX_FILES_NAMED = 5
REMEDIES = {
    NOTEBOOK: f"Copy its functions into {LOGIC_FILE} with a code editor, and hand in that file.",
    NOT_UTF8: (
        "Open it in Notepad and choose File, Save As, Encoding: UTF-8 (in VS Code, "
        f"Change File Encoding, Save with Encoding). Then hand in {LOGIC_FILE} again."
    ),
}

Totals = Mapping[SubmittedFile, float | None]  # None for a version that was not checked, or is held


@dataclass(frozen=True)
class Marked:
    submission: Submission
    status: str  # "marked", "duplicate" (marked, from several versions), "missing" or "unreadable"
    report: Report
    remark: str = ""  # the reason for any status but "marked"
    counted: SubmittedFile | None = None
    uncounted: Totals = field(default_factory=dict)
    source: str = ""  # of the counted file

    @property
    def name(self) -> str:
        return self.submission.name

    @property
    def has_mark(self) -> bool:
        """A penalty alone makes no mark, though marks given by hand do."""
        is_given = any(change.part or change.marks > 0 for change in self.report.adjustments)
        return bool(self.counted or is_given) and not self.report.held

    @property
    def standing(self) -> str:
        """The status to show. It is "held" only until adjustments settle those parts."""
        return "held" if self.report.held else self.status

    @property
    def fingerprint(self) -> str:
        return self.counted.fingerprint if self.counted else ""

    @property
    def is_wrong_upload(self) -> bool:
        """A file with no part started, such as the untouched starter or an empty one."""
        return bool(self.counted) and not is_started(self.report)

    @property
    def location(self) -> str:
        return self.counted.entry.location if self.counted else self.submission.location


@dataclass(frozen=True)
class Marker:
    rubric: Rubric
    cases: Cases
    known: dict[str, Report] = field(default_factory=dict)  # by fingerprint: no file runs twice
    host: WorkerHost = PLAIN

    @property
    def max(self) -> float:
        return sum(map(self.rubric.max, FUNCTIONS))

    def mark(self, submission: Submission) -> Marked:
        reports = {
            version: report
            for version in submission.versions[:MAX_VERSIONS_CHECKED]
            if (report := self._check(version))
        }
        if not reports:
            status, remark = why_unmarked(submission)
            report = Report(self._all(State.NOT_STARTED), (remark,))
            return Marked(submission, status, report, remark)
        # An untouched starter file does not hide the real work beside it.
        counted = min(reports, key=lambda version: not is_started(reports[version]))
        checked = {version: report.mark for version, report in reports.items()}
        totals = {version: checked.get(version) for version in submission.versions}
        remark = _duplicate_remark(counted, totals)
        notes = (*_notes_on_files(submission, counted), *reports[counted].notes)
        return Marked(
            submission,
            "duplicate" if remark else "marked",
            replace(reports[counted], notes=notes),
            remark,
            counted,
            {version: total for version, total in totals.items() if version != counted},
            counted.text,
        )

    def _check(self, version: SubmittedFile) -> Report | None:
        code, file = version.entry.code, version.fingerprint
        if code and file not in self.known:
            try:
                self.known[file] = check_file(
                    code, rubric=self.rubric, cases=self.cases, host=self.host
                )
            except HostError:
                raise
            except Exception as error:  # our fault: it earns no 0, and the others are still marked
                cause = f"The marker failed on this file ({error!r:.200})."
                self.known[file] = Report(self._all(State.HELD, cause))
        return self.known.get(file)

    def _all(self, state: State, *notes: str) -> tuple[PartResult, ...]:
        return tuple(
            PartResult(part, function, 0, self.rubric.max(part), state, notes)
            for part, function in FUNCTIONS.items()
        )


def is_started(report: Report) -> bool:
    """A held part counts, since it may be the real work."""
    return any(part.state is not State.NOT_STARTED for part in report.parts)


def why_unmarked(submission: Submission) -> tuple[str, str]:
    if submission.unmarked_as:
        return submission.unmarked_as
    if problems := _problems(submission.versions) or _problems(submission.others):
        met = {file.entry.problem for file in submission.versions + submission.others}
        remedies = [remedy for problem, remedy in REMEDIES.items() if problem in met]
        return "unreadable", " ".join(problems + remedies)
    if not submission.others:
        return "missing", "Nothing was handed in."
    found = _some([version.shown for version in submission.others])
    return "missing", f"No {LOGIC_FILE} was handed in, only {found}."


def _notes_on_files(submission: Submission, counted: SubmittedFile) -> Iterator[str]:
    """What the student should know about which file was marked."""
    file = counted.shown.rpartition("/")[2]
    named_after_student = stem(file) == submission.name  # the instructor's doing
    if len(submission.versions) > 1:
        yield f"{len(submission.versions)} versions were handed in; {counted.shown} was marked."
    elif file != LOGIC_FILE and not named_after_student:
        yield f"{counted.shown} was marked, as there is no file named exactly {LOGIC_FILE}."
    yield from _problems(submission.versions + submission.others)


def _duplicate_remark(counted: SubmittedFile, totals: Totals) -> str:
    are_distinct = len({version.shown for version in totals}) == len(totals)
    names = {file: file.shown if are_distinct else file.entry.location for file in totals}
    described = {
        version: f"{names[version]} ({'not marked' if total is None else f'{total:g} marks'})"
        for version, total in totals.items()
    }
    chosen, others = described.pop(counted), list(described.values())
    return f"Counted {chosen}, not {_some(others)}." if others else ""


def _problems(versions: Sequence[SubmittedFile]) -> list[str]:
    unread = [version for version in versions if version.entry.problem][:MAX_FILES_NAMED]
    return [f"{version.shown} {version.entry.problem}." for version in unread]


def _some(items: Sequence[str]) -> str:
    more = len(items) - MAX_FILES_NAMED
    return ", ".join(items[:MAX_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
