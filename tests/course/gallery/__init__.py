"""Solutions as students write them. They are text, because no linter would let them through."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass
class GalleryEntry:
    part: int
    name: str
    source: str
    mistake: str = ""
    marks: int = 0

    def __str__(self):
        return f"part {self.part}, {self.name}"


def sections(name):
    text = (Path(__file__).parent / name).read_text(encoding="utf-8")
    for section in re.split(r"^### ", text, flags=re.MULTILINE)[1:]:
        heading, body = section.split("\n", 1)
        yield heading.split(" | "), body.rstrip("\n") + "\n"


CORRECT = [GalleryEntry(int(part), name, body) for (part, name), body in sections("correct.txt")]
BASE = {entry.part: entry.source for entry in reversed(CORRECT)}


def with_edits(source, body):
    if " =>" not in body:
        return body
    for line in body.splitlines():
        old, new = (side.encode().decode("unicode_escape") for side in re.split(" => ?", line))
        assert old in source, old
        source = source.replace(old, new)
    return source


FAULTY = [
    GalleryEntry(int(part), name, with_edits(BASE[int(part)], body), mistake, int(marks))
    for (part, name, mistake, marks), body in sections("faulty.txt")
]


def solution(**changed):
    """A whole correct file, but for the parts given as part1=..., part2=... ."""
    return "\n".join(changed.get(f"part{part}", BASE[part]) for part in sorted(BASE))
