"""Files and folders behind one interface, whether they are on disk or in a zip."""

import calendar
import os
import stat
import unicodedata
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flag bits of a zip member


class Unreadable(Exception):
    """Its message completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class OnDisk:
    path: Path

    def children(self) -> "dict[str, OnDisk] | None":
        """What a folder holds, by name; None for a file."""
        if self.path.is_symlink():
            raise Unreadable("is a link, and links are not followed")
        if not self.path.is_dir():
            return None
        return {readable(path.name): OnDisk(path) for path in self.path.iterdir()}

    def size(self) -> int:
        return self.path.stat().st_size

    def modified(self) -> float:
        return self.path.stat().st_mtime

    def open(self) -> IO[bytes]:
        if not stat.S_ISREG(self.path.stat().st_mode):
            raise Unreadable("is not an ordinary file")
        return self.path.open("rb")


@dataclass
class InZip:
    """A member's name only ever labels it, so none can lead out of the scratch folder."""

    archive: zipfile.ZipFile
    member: zipfile.ZipInfo = field(default_factory=zipfile.ZipInfo)
    inside: "dict[str, InZip] | None" = None

    @classmethod
    def root(cls, archive: zipfile.ZipFile, max_depth: int) -> "InZip":
        top: dict[str, InZip] = {}
        for member in archive.infolist():
            # Some Windows tools separate folders with backslashes.
            *folders, name = _name_of(member).replace("\\", "/").split("/")
            here = top
            for step in [step for step in folders if step.strip(".")][:max_depth]:
                folder = here.setdefault(step, cls(archive))
                here = folder.inside = folder.inside or {}
            if name:
                taken = name in here  # a zip can hold one name twice
                stem, dot, suffix = name.partition(".")
                here[f"{stem} ({len(here)}){dot}{suffix}" if taken else name] = cls(archive, member)
        return cls(archive, inside=top)

    def children(self) -> "dict[str, InZip] | None":
        return self.inside

    def size(self) -> int:
        return self.member.file_size

    def modified(self) -> float:
        year, month, *rest = self.member.date_time
        return calendar.timegm((year, min(max(month, 1), 12), *rest))  # some tools write month 0

    def open(self) -> IO[bytes]:
        if self.member.flag_bits & ENCRYPTED:
            raise Unreadable("is locked with a password")
        # For the rarer methods, zipfile sets no bound on what one read unpacks.
        if self.member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("is packed by a method other than zip's usual Deflate")
        return self.archive.open(self.member)


def readable(name: str) -> str:
    """A name that can be shown and compared: one spelling of each accent, no control codes."""
    return _tidy(os.fsencode(name).decode("utf-8", "replace"))


def _name_of(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return _tidy(member.filename.encode("cp437").decode("utf-8"))
    return _tidy(member.filename)


def _tidy(name: str) -> str:
    composed = unicodedata.normalize("NFC", name)
    return "".join(" " if unicodedata.category(char) == "Cc" else char for char in composed)
