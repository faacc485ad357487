"""Divides a batch into submissions, each with its files in the order in which they count."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from minesweeper.course.marking.intake import names
from minesweeper.course.marking.intake.layouts import Label, labels_in
from minesweeper.course.marking.intake.tree import FoundFile, TreeReader, readable
from minesweeper.engine.contract import LOGIC_FILE

Owned = tuple[FoundFile, Label | None]  # an entry, all of which is one student's


@dataclass(frozen=True)
class SubmittedFile:
    """A file that may be the student's answer."""

    entry: FoundFile
    shown: str  # its path as the student knows it

    @property
    def fingerprint(self) -> str:
        return self.entry.fingerprint.hex()

    @property
    def text(self) -> str:
        return self.entry.code.read_text("utf-8-sig", "replace") if self.entry.code else ""


@dataclass(frozen=True)
class Submission:
    name: str
    location: str
    versions: tuple[SubmittedFile, ...] = ()  # the likeliest first
    others: tuple[SubmittedFile, ...] = ()  # the rest of what was handed in
    label: Label | None = None
    unmarked_as: tuple[str, str] | None = None  # its status and why, where only those were kept
    known_as: tuple[str, ...] = ()  # the keys of all that has been joined into it
    row: str = ""  # the id of its row in the gradebook
    entries: tuple[str, ...] = ()  # their names in a download. The members of a team share one
    added: bool = False  # it came with --add

    @property
    def keys(self) -> tuple[str, ...]:
        """Who this is: SYSTEM/ID, or /NAME for an entry under its own name."""
        return self.known_as or (self.label.keys if self.label else (f"/{self.name}",))

    @property
    def keys_by_name(self) -> tuple[str, ...]:
        """Its name as a key, and then its own: what a later run may know it by."""
        return f"/{self.name}", *self.keys

    @property
    def former_keys(self) -> tuple[str, ...]:
        """What an earlier run may have known it by."""
        return *self.keys_by_name, *(f"/{name}" for name in self.entries)

    @property
    def files(self) -> set[str]:
        return {version.fingerprint for version in self.versions}


@dataclass
class Intake:
    known: Collection[str] = ()  # the keys of students already met
    submissions: list[Submission] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # where files lie that belong to no student
    layouts: list[str] = field(default_factory=list)  # a sentence on each batch
    doubts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._labelled = defaultdict[object, list[Owned]](list)
        self._plain: list[tuple[FoundFile, FoundFile]] = []  # each with the folder that it is in

    def take(self, given: FoundFile) -> None:
        """`given` is a folder of the paths on the command line. They may be a download's own."""
        own = defaultdict[str, list[Owned]](list)
        for root in self._unlabelled(given):
            self._plain = []
            if self._is_batch(root, on_top=True) or _is_class_of_one(root):
                self._divide(root, on_top=True)
            else:
                self._plain.append((root, given))
            places = defaultdict(set)
            for entry, folder in self._plain:
                places[_name(entry, folder)].add(folder.location)
            for entry, folder in self._plain:
                name = _name(entry, folder)
                section = folder.location.removeprefix(root.location)[1:] or root.name
                if len(places[name]) > 1 or f"/{name} ({section})" in self.known:
                    name += f" ({section})"  # namesakes in two sections, or one student in both
                    self.doubts.append(f"{name} has a namesake, and is marked apart from them.")
                own[name].append((entry, None))
        self.submissions += [_gather(entries, name) for name, entries in own.items()]
        self.submissions += [_gather(entries) for entries in self._labelled.values()]

    def _unlabelled(self, folder: FoundFile) -> list[FoundFile]:
        """Take the entries that a layout speaks for, and return the rest."""
        labels, seeming = labels_in(folder, _working(folder), self.known)
        for entry, label in labels:
            self._labelled[label.key, label.name if label.system == "Moodle" else ""].append(
                (entry, label)
            )
        if labels:
            self.layouts.append(f"Read {folder.name} as a download from {labels[0][1].system}.")
        elif seeming and len(folder.children or ()) > 1:
            self.doubts.append(
                f"Names in {folder.name} look like {seeming}'s, but not all of it fits, so each "
                "entry is a student of its own. If it is from there, take out what is not."
            )
        taken = {entry.location for entry, _ in labels}
        return [entry for entry in folder.children or () if entry.location not in taken]

    def _divide(self, folder: FoundFile, on_top: bool) -> None:
        entries = self._unlabelled(folder)
        is_download = len(entries) < len(folder.children or ())
        on_top = on_top and len(_entrants(folder)) == 1 and not is_download
        own = []
        for entry in entries:
            if not _is_entrant(entry):
                if not (is_download and (entry.text or entry.name == "index.html")):
                    self.skipped.append(entry.location)
            elif self._is_batch(entry, on_top):
                self._divide(entry, on_top)
            else:
                own.append(entry.name)
                self._plain.append((entry, folder))
        if own and is_download:
            self.doubts.append(f"{own[0]} lies in a download, and is marked under its own name.")
        elif own:
            self.layouts.append(f"Read {folder.name} as one entry for each student.")

    def _is_batch(self, folder: FoundFile, on_top: bool) -> bool:
        """Whether a folder holds students' work under their names.

        A folder is `on_top` if it was given on the command line, or is all that such a folder
        holds. A class is likely there, so less evidence will do than further down.
        """
        inside = {entry.name for entry in folder.children or ()}
        has_logic_file, working = any(map(names.is_logic_file, inside)), _working(folder)
        if has_logic_file and (not on_top or "main.py" in inside):
            return False
        if labels_in(folder, working, self.known)[0]:
            return True
        works = {names.without_version(entry.name) for entry in working} - {""}
        owner = "" if on_top else names.without_version(folder.name)
        people = {  # ada/ada_a3.py is no second student
            work
            for work in filter(names.could_be_a_person, works)
            if len(owner) < 3 or owner not in work
        }
        if len(people) > 1 or has_logic_file:  # a stray one among students, or among its drafts
            return len(people) > 1
        is_alone = len(_entrants(folder)) == 1
        if on_top and (len(works) > 1 or (people and not is_alone) or self._is_named(folder)):
            return True
        return any(self._is_batch(entry, on_top and is_alone) for entry in working)

    def _is_named(self, folder: FoundFile) -> bool:
        """Whether it is called a batch, or holds the name of a student who is known."""
        inside = [names.stem(entry.name) for entry in _entrants(folder)]
        keys = (key for name in inside for key in (f"/{name}", f"/{name} ({folder.name})"))
        return bool(inside) and (
            names.is_a_class(folder.name) or any(map(self.known.__contains__, keys))
        )


def find_submissions(
    paths: Iterable[Path],
    scratch: Path,
    leave_out: Collection[Path] = (),
    known: Collection[str] = (),
) -> Intake:
    reader, roots, parent = TreeReader(scratch, leave_out), [], ""
    for whole, path in {path.resolve(): path for path in paths}.items():
        root, parent = reader.read(path), readable(whole.parent.name)
        is_nameless = names.is_logic_file(root.name)
        roots.append(FoundFile(parent, root.location, (root,)) if is_nameless else root)
    intake = Intake(known)
    intake.take(FoundFile(parent, "", tuple(roots)))
    intake.submissions.sort(key=lambda submission: submission.name.casefold())
    return intake


def with_labels(stored: list[Submission]) -> list[Submission]:
    """Read again, by their systems' layouts, entries that were stored as a student each."""
    folders, labelled = defaultdict(list), defaultdict[str, list[Owned]](list)
    for student in (student for student in stored if not student.label):
        folder, _, name = student.location.rpartition("/")
        files = tuple(file.entry for file in (*student.versions, *student.others))
        lone = [file for file in files if file.location == student.location]
        folders[folder].append(lone[0] if lone else FoundFile(name, student.location, files))
    for location, entries in folders.items():
        found = FoundFile(location.rpartition("/")[2], location, tuple(entries))
        for entry, label in labels_in(found, _working(found), ())[0]:
            labelled[label.key].append((entry, label))
    taken = {entry.location for owned in labelled.values() for entry, _ in owned}
    name_at = {student.location: student.name for student in stored}
    return [student for student in stored if student.location not in taken] + [
        replace(student, name=name_at[student.location])
        for student in map(_gather, labelled.values())
    ]


def one_submission(folder: Path, scratch: Path) -> Submission:
    """Take all of a folder as one student's work."""
    return _gather([(TreeReader(scratch).read(folder), None)], folder.name)


def _name(entry: FoundFile, folder: FoundFile) -> str:
    return names.stem(folder.name if names.is_logic_file(entry.name) else entry.name)


def _is_class_of_one(root: FoundFile) -> bool:
    """True for `week3/ada/game_logic.py`, but not for `ada/A3/game_logic.py`."""
    found = [entry.name for entry in _working(root) or _entrants(root)]
    return not any(map(names.is_logic_file, found)) and any(map(names.could_be_a_person, found))


def _is_answer(entry: FoundFile, name: str) -> bool:
    """Whether a file, by its student's name for it, is an attempt, readable or not."""
    if entry.children is None and names.is_logic_file(name):
        return True
    return entry.defines_a_part and not name.startswith("test_")


def _working(folder: FoundFile) -> list[FoundFile]:
    """The entries that hold an answer, or may."""
    return [
        entry
        for entry in folder.children or ()
        if any(
            _is_answer(file, file.name) or (file.problem and names.is_zip(file.name))
            for file in entry.walk()
        )
    ]


def _entrants(folder: FoundFile) -> list[FoundFile]:
    return list(filter(_is_entrant, folder.children or ()))


def _is_entrant(entry: FoundFile) -> bool:
    """Whether this would be a student's submission, if it stood in a class's folder."""
    inside = {child.name for child in entry.children or ()}
    if names.belongs_to_project(entry.name) or inside >= names.RESULTS:
        return any(_is_answer(file, file.name) for file in entry.walk())
    return entry.children is not None or bool(entry.code or entry.problem)


def _gather(entries: list[Owned], name: str = "") -> Submission:
    files = [
        (SubmittedFile(file, _shown(file, *owned)), owned)
        for owned in entries
        for file in owned[0].walk()
        if file.children is None and not file.text
    ]
    files.sort(key=lambda found: _precedence(found[0], found[1][1]))
    chosen = [
        (file, owned) for file, owned in files if _is_answer(file.entry, Path(file.shown).name)
    ]
    # A lone Python file that defines no part is still the answer, and the checks say what is wrong.
    chosen = chosen or [(file, own) for file, own in files if file.entry is own[0] and own[0].code]
    versions = tuple(file for file, _ in chosen)
    others = tuple(file for file, _ in files if file not in versions)
    entry, label = chosen[0][1] if chosen else entries[-1]
    if not label:
        return Submission(name, entry.location, versions, others)
    stems = tuple(names.stem(owned[0].name) for owned in entries)
    return Submission(label.name, entry.location, versions, others, label, entries=stems)


def _shown(file: FoundFile, entry: FoundFile, label: Label | None) -> str:
    inside = file.location.removeprefix(entry.location).lstrip("/")
    return inside or (label and label.file) or file.name


def _precedence(version: SubmittedFile, label: Label | None) -> tuple[object, ...]:
    *folders, file = version.shown.split("/")
    return (
        -label.upload if label else 0,
        not names.is_logic_file(file),
        any(map(names.is_stale, [*folders, file])),
        file != LOGIC_FILE,
        len(folders),
        -version.entry.modified,
        [-int(digits) for digits in re.findall(r"\d{1,9}", version.shown)] + [0],  # v2 before v1
    )
