"""One submission per student: its name, and its files in the order in which they count."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from minesweeper.course.marking.intake import names
from minesweeper.course.marking.intake.storage import readable
from minesweeper.course.marking.intake.students import Share, is_answer, shares_of
from minesweeper.course.marking.intake.tree import FoundFile, TreeReader
from minesweeper.engine.contract import LOGIC_FILE


@dataclass(frozen=True)
class Version:
    """A file that may be the student's answer."""

    entry: FoundFile
    shown: str  # its path as the student knows it


@dataclass(frozen=True)
class Submission:
    name: str
    location: str
    versions: tuple[Version, ...] = ()  # the likeliest first
    others: tuple[Version, ...] = ()  # the rest of what was handed in
    label: names.Label | None = None
    shares_name: bool = False  # so it may be a second submission by the same student


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]
    skipped: list[str]  # where files lie that belong to no student


def find_submissions(
    paths: Iterable[Path], scratch: Path, leave_out: Collection[Path] = ()
) -> Intake:
    reader = TreeReader(scratch, leave_out)
    students: defaultdict[object, list[Share]] = defaultdict(list)
    skipped = []
    for path in {path.resolve(): path for path in paths}.values():
        for share in shares_of(reader.read(path), readable(path.resolve().parent.name)):
            if share.name is None:
                skipped.append(share.entry.location)
            elif share.label:
                students[share.label.system, share.label.id].append(share)
            else:
                students[share.entry.location].append(share)
    return Intake(with_distinct_names([_gather(shares) for shares in students.values()]), skipped)


def one_submission(folder: Path, scratch: Path) -> Submission:
    """Take all of a folder as one student's work."""
    return _gather([Share(TreeReader(scratch).read(folder), folder.name)])


def with_distinct_names(submissions: Sequence[Submission]) -> list[Submission]:
    """Tell namesakes apart, by their ids where they have them, and sort by name."""
    uses = Counter(submission.name.casefold() for submission in submissions)
    taken: Counter[str] = Counter()
    renamed = []
    for submission in submissions:
        name, key = submission.name, submission.name.casefold()
        if uses[key] > 1 and submission.label:
            submission = replace(submission, name=f"{name} ({submission.label.id})")
        elif uses[key] > 1:
            taken[key] += 1
            while taken[key] > 1 and f"{key} ({taken[key]})" in uses:
                taken[key] += 1
            name = name if taken[key] == 1 else f"{name} ({taken[key]})"
            submission = replace(submission, name=name, shares_name=True)
        renamed.append(submission)
    return sorted(renamed, key=lambda submission: submission.name.casefold())


def _gather(shares: list[Share]) -> Submission:
    files = sorted(
        (
            (share, Version(entry, _shown(entry, share)))
            for share in shares
            for entry in share.entry.walk()
            if entry.children is None
        ),
        key=lambda pair: _precedence(*pair),
    )
    every = [version for _, version in files]
    answers = [version for version in every if is_answer(version.entry)]
    # A lone Python file that defines no part is still the answer, and the checks say what is wrong.
    versions = answers or [
        version for share, version in files if version.entry is share.entry and version.entry.code
    ]
    chosen = set(versions)
    others = [version for version in every if version not in chosen]
    share = next((share for share, version in files if version in chosen), shares[0])
    return Submission(
        share.name or "unnamed", share.entry.location, tuple(versions), tuple(others), share.label
    )


def _shown(entry: FoundFile, share: Share) -> str:
    own_label = names.label_of(share.entry.name)
    top = own_label.file if own_label else share.entry.name
    inside = entry.location.removeprefix(share.entry.location)
    return inside.lstrip("/") or top or entry.name


def _precedence(share: Share, version: Version) -> tuple[object, ...]:
    *folders, file = version.shown.split("/")
    return (
        -share.label.upload if share.label else 0,
        not names.is_logic_file(file),
        any(map(names.is_stale, [*folders, file])),
        file != LOGIC_FILE,
        len(folders),
        -version.entry.modified,
        [-int(digits) for digits in re.findall(r"\d{1,9}", version.shown)] + [0],  # v2 before v1
    )
