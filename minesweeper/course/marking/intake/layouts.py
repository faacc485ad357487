"""How each system lays out its download, and so who handed in each entry, and when."""

import calendar
import csv
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime

from minesweeper.course.marking.intake import names
from minesweeper.course.marking.intake.tree import FoundFile
from minesweeper.engine.errors import InputError

CLASSROOM = "GitHub Classroom"
MOODLE = r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*)|\.zip)?"
UPLOAD = r"(?:(?P<upload>[1-9]\d{0,20})_(?P<file>.+\.\w+)|(?:text|link)\.html)"
CANVAS = rf"(?P<name>[^\W_][^ ]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_{UPLOAD}"
CANVAS_ANONYMOUS = rf"(?P<late>LATE_)?(?P<id>(?P<name>anon_[^\W_]{{5}}))_{UPLOAD}"
BLACKBOARD = r"(?P<owner>.+?_.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
BRIGHTSPACE = (
    r"(?P<id>\d+)-\d+ ?- (?P<who>.+?) ?- (?P<when>[^-]*?\b20\d\d\b[^-]*?)(?: - (?P<file>.+))?"
)


@dataclass(frozen=True)
class Label:
    """What a system says about one entry of its download."""

    system: str
    name: str
    id: str
    file: str  # the name that the student gave it
    upload: int = 0  # larger for a later one: a time, or Canvas's serial number. 0 if unknown
    late: bool = False
    late_by: str = ""  # such as "3 days 2 hours", if the gradebook tells
    aliases: tuple[str, ...] = ()  # ids that another system may know too

    @property
    def key(self) -> str:
        return f"{self.system}/{self.id}"

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(f"{self.system}/{id}" for id in (self.id, *self.aliases)))


Labels = Iterator[tuple[FoundFile, Label]]


def _matching(folder: FoundFile, *patterns: str) -> Iterator[tuple[FoundFile, re.Match[str]]]:
    for entry in folder.children or ():
        if found := next(filter(None, (re.fullmatch(each, entry.name) for each in patterns)), None):
            yield entry, found


def _moodle(folder: FoundFile, known: Collection[str]) -> Labels:
    for entry, found in _matching(folder, MOODLE):
        yield entry, Label("Moodle", found["name"], found["id"], found["file"] or "")


def _canvas(folder: FoundFile, known: Collection[str]) -> Labels:
    for entry, found in _matching(folder, CANVAS_ANONYMOUS, CANVAS):
        upload, late = int(found["upload"] or 0), bool(found["late"])
        yield entry, Label("Canvas", found["name"], found["id"], found["file"] or "", upload, late)


def _blackboard(folder: FoundFile, known: Collection[str]) -> Labels:
    """TITLE_USERNAME_attempt_TIME. Either may hold an underscore, so the receipt is believed."""
    entries = list(_matching(folder, BLACKBOARD))
    title = _before_ids([found["owner"] for _, found in entries], "_", "Blackboard", known)
    receipts = {
        found["owner"]: said.groups()
        for entry, found in entries
        if (said := re.match(r"[^:\n]+: *(.+?) +\(([^()\n]+)\)\s*\n", entry.text))
    }
    for entry, found in entries:
        name, login = receipts.get(found["owner"], [found["owner"].removeprefix(title)] * 2)
        upload = int(found["when"].replace("-", ""))
        yield entry, Label("Blackboard", name, login, found["file"] or "", upload, aliases=(login,))


def _brightspace(folder: FoundFile, known: Collection[str]) -> Labels:
    """USER-FOLDER - [ID - ]NAME - TIME, as a folder or in front of each file."""
    for entry, found in _matching(folder, BRIGHTSPACE):
        *ids, name = sorted(found["who"].split(" - "), key=lambda text: " " in text)
        file, upload = found["file"] or "", _brightspace_time(found["when"])
        yield entry, Label("Brightspace", name, found["id"], file, upload, aliases=tuple(ids))


def _brightspace_time(text: str) -> int:
    """Such as "Nov 3, 2026 915 AM" or "3 November 2026 2115". 0 in any other form."""
    found = re.search(r"\b(\d\d?)\b.*?(20\d\d)\D+(\d\d?)\D?(\d\d)\b\s*(?:([ap])\.?m)?", text, re.I)
    months = (n for n in range(1, 13) if calendar.month_abbr[n].lower() in text.lower())
    if not (found and (month := next(months, 0))):
        return 0
    day, year, hour, minute = map(int, found.groups()[:4])
    if found[5]:
        hour = hour % 12 + (12 if found[5] in "pP" else 0)
    return int(f"{year}{month:02}{day:02}{hour:02}{minute:02}")


def _gradescope(folder: FoundFile, known: Collection[str]) -> Labels:
    """A group's submission has a label for each member."""
    for listing, _ in _matching(folder, re.escape(names.GRADESCOPE_LISTING)):
        import yaml  # the autograder has no need of it

        try:
            facts = yaml.load(listing.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            for entry in (entry for entry in folder.children or () if entry.name in facts):
                when = re.sub(r"\.\d+| (?=[-+Z])", "", facts[entry.name][":created_at"])
                upload = int(datetime.fromisoformat(when).timestamp())
                for person in facts[entry.name][":submitters"]:
                    ids = tuple(filter(None, (person.get(":sid"), person.get(":email"))))
                    name = names.printable(person[":name"])
                    yield entry, Label("Gradescope", name, ids[0], "", upload, aliases=ids)
        except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError):
            cause = listing.problem or "is not as Gradescope writes it: export it again"
            raise InputError(f"{listing.location} {cause}") from None


def _classroom(folder: FoundFile, known: Collection[str]) -> Labels:
    """SLUG-submissions/SLUG-LOGIN, or clones whose names start alike. A roster may lie there."""
    clones = [entry.name for entry in folder.children or () if entry.is_clone]
    slug = _before_ids(clones, "-", CLASSROOM, known)
    if len(clones) == 1 and f"{CLASSROOM}/{clones[0].removeprefix(slug)}" not in known:
        slug = ""
    if named := re.fullmatch(r"(.+-)submissions(\.zip)?", folder.name):
        slug = named[1]
    roster = {
        row.get("github_username", "").lower(): row.get("identifier") or ""
        for listing, _ in _matching(folder, re.escape(names.CLASSROOM_ROSTER))
        for row in csv.DictReader(listing.text.splitlines(), restval="")
    }
    for entry, found in _matching(folder, rf"{re.escape(slug)}([\w-]+)") if slug else ():
        login = found[1]
        ids = tuple(filter(None, (roster.get(login.lower()), login)))
        yield entry, Label(CLASSROOM, ids[0], login, "", aliases=ids)


def _before_ids(texts: list[str], separator: str, system: str, known: Collection[str]) -> str:
    """The start that they share: all of it, unless a known id shows where the ids begin."""
    shared = os.path.commonprefix(texts)  # noqa: RUF071 (these are not paths)
    starts = [shared[: found.end()] for found in re.finditer(separator, shared)] or [""]
    fitting = (
        start for start in starts for text in texts if f"{system}/{text[len(start) :]}" in known
    )
    return next(fitting, starts[-1])


# The second column says whether people name files in that way by chance, too.
LAYOUTS: list[tuple[Callable[[FoundFile, Collection[str]], Labels], bool]] = [
    (_moodle, False),
    (_blackboard, False),
    (_brightspace, False),
    (_gradescope, False),
    (_classroom, True),
    (_canvas, True),
]


def labels_in(
    folder: FoundFile, working: list[FoundFile], known: Collection[str]
) -> tuple[list[tuple[FoundFile, Label]], str]:
    """By the first layout that the folder fits; if none, a system that it only seems to be from.

    `working` are the entries that hold an answer, and `known` the keys of students already met.
    """
    seeming = ""
    for read, by_chance in LAYOUTS:
        found = list(read(folder, known))
        by_name = {entry.name: label for entry, label in found}
        answers = [by_name[entry.name] for entry in working if entry.name in by_name]
        is_whole = len(answers) == len(working) > 0
        if found and (not by_chance or (is_whole and _are_students(answers, known))):
            return found, ""
        if len(answers) * 2 > len(working):
            seeming = answers[0].system
    return [], seeming


def _are_students(answers: list[Label], known: Collection[str]) -> bool:
    """a3_cs_101_20261234_ada.py has Canvas's form, but a class of those is not one student's."""
    owners, works = defaultdict(set), defaultdict(set)
    for label in answers:
        owners[label.id].add(label.name)
        works[label.id].add(names.without_version(re.sub(r"-\d+(?=\.\w+$)", "", label.file)))
    if any(len(found) > 1 for found in owners.values()):
        return False
    if any(label.late or label.key in known or not label.file for label in answers):
        return True
    if len({label.name for label in answers}) > 1:
        return all(sum(map(names.could_be_a_person, found)) < 2 for found in works.values())
    return answers[0].name.isalpha() and any(names.is_logic_file(label.file) for label in answers)
