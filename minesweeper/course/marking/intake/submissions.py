"""Divides a tree into one submission per student, with its files in the order in which they count.

A folder is `on_top` if it was given on the command line, or is all that such a folder holds.
A class is likely there, so less evidence will do than further down.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from minesweeper.course.marking.intake import names
from minesweeper.course.marking.intake.tree import FoundFile, TreeReader, readable
from minesweeper.engine.contract import LOGIC_FILE


@dataclass(frozen=True)
class OwnedEntry:
    """All of `entry` is one student's. With no name, it is nobody's."""

    entry: FoundFile
    name: str | None
    label: names.Label | None = None


def owned_entries(root: FoundFile, folder_name: str) -> Iterator[OwnedEntry]:
    """Divide a path from the command line, which stands in a folder of the given name."""
    if _is_class(root, on_top=True) or _is_class_of_one(root):
        yield from _divide(root, on_top=True)
    else:
        yield _owned(root, folder_name)


def is_answer(entry: FoundFile) -> bool:
    """Whether this file is an attempt at the assignment, whether or not it can be read."""
    label = names.label_of(entry.name)
    if entry.children is None and names.is_logic_file(label.file if label else entry.name):
        return True
    return entry.defines_a_part and not entry.name.startswith("test_")


def _divide(folder: FoundFile, on_top: bool) -> Iterator[OwnedEntry]:
    on_top = on_top and len(_entrants(folder)) == 1
    for child in folder.children or ():
        if not _is_entrant(child):
            yield OwnedEntry(child, None)
        elif _is_class(child, on_top):
            yield from _divide(child, on_top)
        else:
            yield _owned(child, folder.name)


def _owned(entry: FoundFile, folder_name: str) -> OwnedEntry:
    name = folder_name if names.is_logic_file(entry.name) else entry.name
    label = names.label_of(name)
    return OwnedEntry(entry, label.name if label else names.stem(name), label)


def _is_class(folder: FoundFile, on_top: bool) -> bool:
    """Whether a folder holds more than one student's work."""
    if _is_one_project(folder):
        return False
    entrants = _entrants(folder)
    working = [child for child in entrants if _holds_work(child)]
    if any(names.label_of(child.name) for child in working):
        return on_top or not _has_logic_file(folder)
    if names.label_of(folder.name):
        return False
    works = {names.without_version(child.name) for child in working} - {""}
    people = {work for work in works if names.could_be_a_person(work)}
    if not on_top:  # ada/ada_a3.py is no second student
        owner = names.without_version(folder.name)
        people = {person for person in people if len(owner) < 3 or owner not in person}
    if _has_logic_file(folder):  # a stray one among students, or one among its own drafts
        return on_top and len(people) > 1
    if len(people) > 1 or (on_top and (len(works) > 1 or (people and len(entrants) > 1))):
        return True
    if on_top and entrants and names.is_a_class(folder.name):
        return True
    return any(_is_class(child, on_top and len(entrants) == 1) for child in working)


def _is_class_of_one(root: FoundFile) -> bool:
    """True for `week3/ada/game_logic.py`, but not for `ada/A3/game_logic.py`."""
    if names.label_of(root.name) or _has_logic_file(root):
        return False
    entrants = _entrants(root)
    working = [child for child in entrants if _holds_work(child)]
    return any(names.could_be_a_person(child.name) for child in working or entrants)


def _is_one_project(folder: FoundFile) -> bool:
    has_main = any(child.name == "main.py" for child in folder.children or ())
    return _is_from_moodle(folder) or (has_main and _has_logic_file(folder))


def _is_from_moodle(entry: FoundFile) -> bool:
    """Canvas's labels prove less: cs_2026_1_all.zip and shot_2026_1_5.png have their form."""
    label = names.label_of(entry.name)
    return label is not None and label.system == "Moodle"


def _has_logic_file(folder: FoundFile) -> bool:
    return any(names.is_logic_file(child.name) for child in folder.children or ())


def _entrants(folder: FoundFile) -> list[FoundFile]:
    return [child for child in folder.children or () if _is_entrant(child)]


def _is_entrant(entry: FoundFile) -> bool:
    """Whether this would be a student's submission, if it stood in a class's folder."""
    if names.label_of(entry.name):
        return True
    if names.belongs_to_project(entry.name):
        return any(map(is_answer, entry.walk()))
    return entry.children is not None or bool(entry.code or entry.problem)


def _holds_work(entry: FoundFile) -> bool:
    return any(
        is_answer(file) or _is_from_moodle(file) or (file.problem and names.is_zip(file.name))
        for file in entry.walk()
    )


@dataclass(frozen=True)
class SubmittedFile:
    """A file that may be the student's answer."""

    entry: FoundFile
    shown: str  # its path as the student knows it


@dataclass(frozen=True)
class Submission:
    name: str
    location: str
    versions: tuple[SubmittedFile, ...] = ()  # the likeliest first
    others: tuple[SubmittedFile, ...] = ()  # the rest of what was handed in
    label: names.Label | None = None
    shares_name: bool = False  # so it may be a second submission by the same student
    unmarked_as: tuple[str, str] | None = None  # its status and why, where only those were kept


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]
    skipped: list[str]  # where files lie that belong to no student


def find_submissions(
    paths: Iterable[Path], scratch: Path, leave_out: Collection[Path] = ()
) -> Intake:
    reader = TreeReader(scratch, leave_out)
    found = [
        owned
        for path in {path.resolve(): path for path in paths}.values()
        for owned in owned_entries(reader.read(path), readable(path.resolve().parent.name))
    ]
    students: defaultdict[object, list[OwnedEntry]] = defaultdict(list)
    skipped = []
    for owned in _without_false_labels(found):
        if owned.name is None:
            skipped.append(owned.entry.location)
        elif owned.label:
            students[owned.label.system, owned.label.id].append(owned)
        else:
            students[owned.entry.location].append(owned)
    return Intake(with_distinct_names([_gather(entries) for entries in students.values()]), skipped)


def _without_false_labels(found: Sequence[OwnedEntry]) -> Iterator[OwnedEntry]:
    """Canvas numbers each file, so cs_101_2026_ada.py and cs_101_2026_bo.py are not from it."""
    files = defaultdict(set)
    for owned in found:
        if (label := owned.label) and label.upload and _holds_work(owned.entry):
            files[label.id, label.upload].add(names.stem(label.file))
    for owned in found:
        alike = files[owned.label.id, owned.label.upload] if owned.label else set()
        is_false = sum(map(names.could_be_a_person, alike)) > 1
        yield OwnedEntry(owned.entry, names.stem(owned.entry.name)) if is_false else owned


def one_submission(folder: Path, scratch: Path) -> Submission:
    """Take all of a folder as one student's work."""
    return _gather([OwnedEntry(TreeReader(scratch).read(folder), folder.name)])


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


def _gather(entries: list[OwnedEntry]) -> Submission:
    files = sorted(
        (
            (owned, SubmittedFile(entry, _shown(entry, owned)))
            for owned in entries
            for entry in owned.entry.walk()
            if entry.children is None
        ),
        key=lambda pair: _precedence(*pair),
    )
    every = [version for _, version in files]
    answers = [version for version in every if is_answer(version.entry)]
    # A lone Python file that defines no part is still the answer, and the checks say what is wrong.
    versions = answers or [
        version for owned, version in files if version.entry is owned.entry and version.entry.code
    ]
    chosen = set(versions)
    others = [version for version in every if version not in chosen]
    owned = next((owned for owned, version in files if version in chosen), entries[0])
    return Submission(
        owned.name or "unnamed", owned.entry.location, tuple(versions), tuple(others), owned.label
    )


def _shown(entry: FoundFile, owned: OwnedEntry) -> str:
    own_label = owned.label and names.label_of(owned.entry.name)
    top = own_label.file if own_label else owned.entry.name
    inside = entry.location.removeprefix(owned.entry.location)
    return inside.lstrip("/") or top or entry.name


def _precedence(owned: OwnedEntry, version: SubmittedFile) -> tuple[object, ...]:
    *folders, file = version.shown.split("/")
    return (
        -owned.label.upload if owned.label else 0,
        not names.is_logic_file(file),
        any(map(names.is_stale, [*folders, file])),
        file != LOGIC_FILE,
        len(folders),
        -version.entry.modified,
        [-int(digits) for digits in re.findall(r"\d{1,9}", version.shown)] + [0],  # v2 before v1
    )
