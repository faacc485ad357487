"""Decides where in a tree one student's work ends and the next one's begins.

A folder is `on_top` if it was given on the command line, or is all that such a folder holds.
A class is likely there, so less evidence will do than further down.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from minesweeper.course.marking.intake import names
from minesweeper.course.marking.intake.tree import FoundFile


@dataclass(frozen=True)
class Share:
    """All of `entry` is one student's. With no name, it is nobody's."""

    entry: FoundFile
    name: str | None
    label: names.Label | None = None


def shares_of(root: FoundFile, folder_name: str) -> Iterator[Share]:
    """Divide a path from the command line, which stands in a folder of the given name."""
    if _is_class(root, on_top=True) or _is_class_of_one(root):
        yield from _divide(root, on_top=True)
    else:
        yield _share(root, folder_name)


def is_answer(entry: FoundFile) -> bool:
    """Whether this file is an attempt at the assignment, whether or not it can be read."""
    label = names.label_of(entry.name)
    if entry.children is None and names.is_logic_file(label.file if label else entry.name):
        return True
    return entry.defines_a_part and not entry.name.startswith("test_")


def _divide(folder: FoundFile, on_top: bool) -> Iterator[Share]:
    on_top = on_top and len(_entrants(folder)) == 1
    for child in folder.children or ():
        if not _is_entrant(child):
            yield Share(child, None)
        elif _is_class(child, on_top):
            yield from _divide(child, on_top)
        else:
            yield _share(child, folder.name)


def _share(entry: FoundFile, folder_name: str) -> Share:
    name = folder_name if names.is_logic_file(entry.name) else entry.name
    label = names.label_of(name)
    return Share(entry, label.name if label else names.stem(name), label)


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
