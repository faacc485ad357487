"""Reads folders and zips into one tree, within limits. What cannot be read stays, labelled."""

import hashlib
import os
import re
import shutil
import stat
import tempfile
import time
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from minesweeper.course.marking.intake import names
from minesweeper.engine.contract import FUNCTIONS, MAX_SOURCE_BYTES

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flag bits of a zip member
MB = 1_000_000
MAX_FOLDER_DEPTH = 40
MAX_LISTING_BYTES = 200 * MB  # Gradescope's holds the results of every attempt
# Bytes unpacked and files held: for a zip, a zip in it, and so on. Each counts all that lies
# within it, and each is well below the last, so that one student cannot use up a class's share.
ZIP_LIMITS = ((4000 * MB, 500_000), (1000 * MB, 100_000), (250 * MB, 30_000), (50 * MB, 10_000))
NOTEBOOK, NOT_UTF8 = "is a notebook, not a Python file", "is not UTF-8 text"

_DEFINITION = re.compile(f"^(\ufeff)?def +({'|'.join(FUNCTIONS.values())})".encode(), re.MULTILINE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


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


@dataclass(eq=False)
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
        return time.mktime((*self.member.date_time, 0, 0, -1))

    def open(self) -> IO[bytes]:
        if self.member.flag_bits & ENCRYPTED:
            raise Unreadable("is locked with a password")
        # For the rarer methods, zipfile sets no bound on what one read unpacks.
        if self.member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("is packed by a method other than zip's usual Deflate")
        return self.archive.open(self.member)


def unpacked(code: bytes, scratch: Path) -> Path:
    """Named after its content, so that what the whole class hands back is written once."""
    path = scratch / f"{hashlib.sha256(code).hexdigest()}.py"
    if not path.exists():
        path.write_bytes(code)
    return path


def readable(name: str) -> str:
    return names.printable(os.fsencode(name).decode("utf-8", "replace"))


def _name_of(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return names.printable(member.filename.encode("cp437").decode("utf-8"))
    return names.printable(member.filename)


@dataclass(frozen=True)
class FoundFile:
    """A file, or a folder or zip with its `children`."""

    name: str
    location: str  # the whole way here, through any zips
    children: "tuple[FoundFile, ...] | None" = None
    code: Path | None = None  # a copy of a Python file, in the scratch folder
    defines_a_part: bool = False
    fingerprint: bytes = b""  # equal for identical files
    modified: float = 0
    problem: str = ""  # why it could not be read
    text: str = ""  # of a listing
    is_clone: bool = False

    def walk(self) -> "Iterator[FoundFile]":
        yield self
        for child in self.children or ():
            yield from child.walk()


@dataclass(eq=False)
class _ZipBudget:
    max_bytes: int
    max_files: int
    bytes: int = 0
    files: int = 0

    def spend(self, size: int, files: int) -> None:
        self.bytes += size
        self.files += files
        if self.bytes > self.max_bytes:
            raise _OverBudget(self, f"unpacks to more than {self.max_bytes // MB:,} MB")
        if self.files > self.max_files:
            raise _OverBudget(self, f"holds more than {self.max_files:,} files")


class _OverBudget(Exception):
    """Passes up to the zip whose budget ran out."""

    def __init__(self, budget: _ZipBudget, reason: str) -> None:
        super().__init__(reason)
        self.budget = budget


class TreeReader:
    """Copies Python files into `scratch`, under names of its own, and writes nowhere else."""

    def __init__(self, scratch: Path, leave_out: Collection[Path] = ()) -> None:
        self._scratch = scratch
        self._leave_out = {OnDisk(path.resolve()) for path in leave_out}
        self._open_zips: list[_ZipBudget] = []

    def read(self, path: Path) -> FoundFile:
        item = OnDisk(path.resolve())
        name = item.path.name if path.name in ("", "..") else path.name
        return self._read(item, readable(name), readable(path.as_posix()), depth=0)

    def _read(self, item: OnDisk | InZip, name: str, location: str, depth: int) -> FoundFile:
        try:
            if (inside := item.children()) is not None:
                children = self._read_folder(item, location, depth)
                return FoundFile(name, location, children, is_clone=".git" in inside)
            if names.is_listing(name):
                text = self._content(item, MAX_LISTING_BYTES).decode("utf-8-sig", "replace")
                return FoundFile(name, location, text=text)
            if names.is_zip(name):
                return FoundFile(name, location, self._read_zip(item, location, depth))
            if names.is_python(name):
                return self._read_code(item, name, location)
            if name.lower().endswith(".ipynb"):
                raise Unreadable(NOTEBOOK)
            if names.is_other_package(name):
                raise Unreadable("is neither a Python file nor a zip")
            return FoundFile(name, location)
        except Unreadable as error:
            return FoundFile(name, location, problem=str(error))
        except OSError as error:
            return FoundFile(name, location, problem=f"cannot be read ({error.strerror})")
        except _DAMAGE:
            problem = "is damaged, or is not really a zip" if names.is_zip(name) else "is damaged"
            return FoundFile(name, location, problem=problem)

    def _read_folder(
        self, folder: OnDisk | InZip, location: str, depth: int
    ) -> tuple[FoundFile, ...]:
        if depth >= MAX_FOLDER_DEPTH:
            raise Unreadable(f"lies more than {MAX_FOLDER_DEPTH} folders deep")
        children = folder.children() or {}
        return tuple(
            self._read(children[name], name, f"{location}/{name}", depth + 1)
            for name in sorted(children)
            if not names.is_clutter(name, children) and children[name] not in self._leave_out
        )

    def _read_zip(self, item: OnDisk | InZip, location: str, depth: int) -> tuple[FoundFile, ...]:
        if len(self._open_zips) == len(ZIP_LIMITS):
            raise Unreadable(f"is nested more than {len(ZIP_LIMITS)} zips deep")
        budget = _ZipBudget(*ZIP_LIMITS[len(self._open_zips)])
        self._open_zips.append(budget)
        try:
            with self._seekable(item) as file, zipfile.ZipFile(file) as archive:
                self._spend(files=len(archive.infolist()))
                return self._read_folder(InZip.root(archive, MAX_FOLDER_DEPTH), location, depth)
        except _OverBudget as spent:
            if spent.budget is budget:
                raise Unreadable(str(spent)) from None
            raise
        finally:
            self._open_zips.pop()

    def _seekable(self, item: OnDisk | InZip) -> IO[bytes]:
        if isinstance(item, OnDisk):
            return item.open()
        self._spend(size=item.size())  # zipfile never yields more than the stated size
        with item.open() as packed:
            copy = tempfile.TemporaryFile(dir=self._scratch)  # noqa: SIM115 (the caller closes it)
            shutil.copyfileobj(packed, copy)
        return copy

    def _content(self, item: OnDisk | InZip, most: int) -> bytes:
        if item.size() > most:
            raise Unreadable(f"is larger than {most:,} bytes")
        self._spend(size=item.size())
        with item.open() as file:
            return file.read(item.size())

    def _read_code(self, item: OnDisk | InZip, name: str, location: str) -> FoundFile:
        source = self._content(item, MAX_SOURCE_BYTES)
        if b"\0" in source:
            raise Unreadable(NOT_UTF8)
        return FoundFile(
            name,
            location,
            code=unpacked(source, self._scratch),
            defines_a_part=bool(_DEFINITION.search(source)),
            fingerprint=hashlib.sha256(source).digest(),
            modified=item.modified(),
        )

    def _spend(self, size: int = 0, files: int = 0) -> None:
        # Innermost first: a zip that is refused costs the zips around it nothing more.
        for budget in reversed(self._open_zips):
            budget.spend(size, files)
