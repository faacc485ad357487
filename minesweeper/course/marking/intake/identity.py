"""Which submissions are one student's: those with one id, or with exactly the same name.

Whatever is less sure than that stays apart, and is noted for the instructor.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from minesweeper.course.marking.gradebooks import Gradebook
from minesweeper.course.marking.intake.layouts import Label
from minesweeper.course.marking.intake.submissions import Submission

DOS_EPOCH = 320_000_000  # a zip that has no dates gives 1980


class Roll:
    """A class. `has_answer` tells real work from an untouched starter."""

    def __init__(
        self, batch: Sequence[Submission], has_answer: Callable[[Submission], bool]
    ) -> None:
        """`batch` is in the order given. A name is no identity if two students with ids have it."""
        self._has_answer = has_answer
        self._students: list[Submission] = []
        self.notes: list[str] = []
        places: dict[str, int] = {}
        for new in batch:
            place = next((places[key] for key in new.keys if key in places), len(self._students))
            if place < len(self._students) and not _may_be(self._students[place].label, new.label):
                self.notes.append(f"{new.name} has the id of {self._students[place].name}.")
                place = len(self._students)
            places |= dict.fromkeys(new.keys, place)
            if place == len(self._students):
                self._students.append(new)
            else:
                self._students[place] = self._joined(self._students[place], new)
        self._join(self._under_names_of_entries())
        namesakes = defaultdict(list)
        for place, student in enumerate(self._students):
            for name in {student.name, student.label.name if student.label else student.name}:
                namesakes[name].append(place)
        self._join(
            places
            for places in namesakes.values()
            if len(places) == 2 and not all(self._students[place].label for place in places)
        )

    def match(self, book: Gradebook) -> None:
        """Give each student their row and its name, and add those who handed in nothing."""
        self._students = [student for student in self._students if student.location]
        claims = self._claims(book)
        for row in book.students:
            label = Label(book.system, row.name, row.id, "")
            for place in claims[row.id]:
                student = self._students[place]
                own = student.label or label
                self._students[place] = replace(
                    student,
                    name=row.name,
                    label=replace(own, late=True, late_by=row.late_by) if row.late_by else own,
                    known_as=tuple(dict.fromkeys((*student.keys, label.key))),
                    row=row.id,
                )
            if not claims[row.id]:
                self._students.append(Submission(row.name, "", label=label, row=row.id))
        self._join(places for places in claims.values() if len(places) > 1)

    def students(self) -> list[Submission]:
        """Sorted, with an id after each name that two have."""
        uses = Counter(student.name for student in self._students)
        named = [
            replace(student, name=f"{student.name} ({student.label.id})")
            if uses[student.name] > 1 and student.label
            else student
            for student in self._students
        ]
        alike = defaultdict[str, dict[str, str | None]](dict)
        for student in named:
            label = student.label
            for spelling in _spellings(label.name if label else student.name):
                alike[spelling][student.name] = (
                    "gradebook" if student.row else label.system if label else None
                )
        self.notes += dict.fromkeys(
            f"{' and '.join(group)} are marked as different students. If they are one, name the "
            "later file exactly as the earlier."
            for group in alike.values()
            if len(group) > 1 and (None in group.values() or len(set(group.values())) > 1)
        )
        return sorted(named, key=lambda student: (student.name.casefold(), student.name))

    def _under_names_of_entries(self) -> Iterator[list[int]]:
        """Each student, with work that was marked under the name of an entry of theirs."""
        plain = {each.name: place for place, each in enumerate(self._students) if not each.label}
        for place, student in enumerate(self._students):
            yield sorted([place, *(plain.pop(name) for name in student.entries if name in plain)])

    def _claims(self, book: Gradebook) -> defaultdict[str, list[int]]:
        """For each row, whose it is. A name counts only where nothing else speaks for the row."""
        by_id, by_name = defaultdict(set), defaultdict(set)
        rows = {row.id: Label(book.system, row.name, row.id, "") for row in book.students}
        for row in book.students:
            mailboxes = (alias.partition("@")[0] for alias in row.aliases)
            for alias in (f"{book.system}/{row.id}", f"/{row.id}", *row.aliases, *mailboxes):
                by_id[alias.strip().casefold()].add(row.id)
            last, _, first = row.name.partition(",")
            for name in (row.name, f"{first} {last}"):
                by_name[_words(name)].add(row.id)
        by_id.pop("", None)
        sure, likely = defaultdict(list), defaultdict(list)
        for place, student in enumerate(self._students):
            self._students[place] = replace(student, row="")
            own = [key for key in student.keys if key.startswith(f"{book.system}/")]
            found = set().union(*(by_id[id.casefold()] for id in own or _ids(student)))
            if len(found) == 1 and _may_be(student.label, rows[min(found)]):
                sure[min(found)].append(place)
            elif not (found or own) and len(found := by_name[_words(student.name)]) == 1:
                likely[min(found)].append(place)
        for row_id, places in likely.items():
            if len(places) == 1 and not sure[row_id]:
                sure[row_id] = places
        for places in sure.values():
            labels = (self._students[place].label for place in places)
            if max(Counter(label.system for label in labels if label).values(), default=0) > 1:
                places.clear()  # that system holds them to be different people
        return sure

    def _join(self, groups: Iterator[list[int]]) -> None:
        gone = set[int]()
        for first, *later in groups:
            for place in later if gone.isdisjoint((first, *later)) else ():
                self._students[first] = self._joined(self._students[first], self._students[place])
                gone.add(place)
        self._students = [each for place, each in enumerate(self._students) if place not in gone]

    def _joined(self, old: Submission, new: Submission) -> Submission:
        """One student's two submissions. The later counts, unless it holds no answer."""
        later, earlier = (old, new) if _is_later(old, new) or not new.location else (new, old)
        counted, other = later, earlier
        differs = later.files != earlier.files
        if differs and earlier.versions and not self._has_answer(later):
            counted, other = earlier, later
        if differs and other.location and counted.location:
            why = "which holds no answer" if other is later else "which came earlier"
            self.notes.append(
                f"{old.name}: {counted.location} counts, not {other.location}, {why}."
            )
        return replace(
            counted,
            name=new.name if old.name in new.entries else old.name,
            label=counted.label or other.label,
            known_as=tuple(dict.fromkeys((*old.keys, *new.keys))),
            entries=tuple(dict.fromkeys((*old.entries, *new.entries))),
        )


def _is_later(old: Submission, new: Submission) -> bool:
    """Whether their system says that `old` came after `new`. Else the last batch is the latest."""
    if not (old.label and new.label and old.label.system == new.label.system):
        return False
    if old.label.upload and new.label.upload:
        return old.label.upload >= new.label.upload
    if old.label.system == "Moodle" and old.versions and new.versions:  # which dates the files
        one, other = old.versions[0].entry, new.versions[0].entry
        are_comparable = (".zip/" in one.location) == (".zip/" in other.location)  # copying redates
        return are_comparable and one.modified > other.modified > DOS_EPOCH
    return False


def _ids(student: Submission) -> list[str]:
    """What a gradebook may know them by. A plain entry may be named after any id."""
    plain = [key for key in student.keys if key.startswith("/")]
    return [*plain, *(key[1:] for key in plain), *(student.label.aliases if student.label else ())]


def _may_be(one: Label | None, other: Label | None) -> bool:
    """One Moodle id may be a group's, or another assignment's, so the names must agree too."""
    if not (one and other and one.system == other.system == "Moodle"):
        return True
    return not set(_words(one.name)).isdisjoint(_words(other.name))


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))


def _spellings(name: str) -> set[str]:
    """One is shared by `Wei Li`, `Li, Wei`, `wei_li` and Canvas's `liwei`."""
    words = _words(name)
    return {"".join(words), "".join(words[-1:] + words[:-1])} - {""}
