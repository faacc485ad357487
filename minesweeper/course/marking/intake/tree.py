"""Reads folders and zips into one tree, within limits. What cannot be read stays, labelled."""

import hashlib
import os
import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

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
class InZip:
    """A member's name only ever labels it, so none can lead out of the scratch folder."""

    archive: zipfile.ZipFile
    member: zipfile.ZipInfo


Folder = dict[str, Any]  # of items, by name
Item = Path | InZip | Folder


def _folder_of(archive: zipfile.ZipFile) -> Folder:
    top: Folder = {}
    for member in archive.infolist():
        # Some Windows tools separate folders with backslashes.
        *folders, name = _name_of(member).replace("\\", "/").split("/")
        here = top
        for step in [step for step in folders if step.strip(".")][:MAX_FOLDER_DEPTH]:
            if not isinstance(here.get(step), dict):
                here[step] = {}
            here = here[step]
        if name in here:  # a zip can hold one name twice
            stem, dot, suffix = name.partition(".")
            name = f"{stem} ({len(here)}){dot}{suffix}"
        if name:
            here[name] = InZip(archive, member)
    return top


def _size_and_time(item: Path | InZip) -> tuple[int, float]:
    if isinstance(item, Path):
        status = item.stat()
        return status.st_size, status.st_mtime
    return item.member.file_size, time.mktime((*item.member.date_time, 0, 0, -1))


def _opened(item: Path | InZip) -> IO[bytes]:
    if isinstance(item, Path):
        if not item.is_file():
            raise Unreadable("is not an ordinary file")
        return item.open("rb")
    if item.member.flag_bits & ENCRYPTED:
        raise Unreadable("is locked with a password")
    # For the rarer methods, zipfile sets no bound on what one read unpacks.
    if item.member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is packed by a method other than zip's usual Deflate")
    return item.archive.open(item.member)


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


class _OverBudget(Exception):
    """Passes up to the zip whose budget ran out, which is `depth` zips deep."""

    def __init__(self, depth: int, reason: str) -> None:
        super().__init__(reason)
        self.depth = depth


class TreeReader:
    """Copies Python files into `scratch`, under names of its own, and writes nowhere else."""

    def __init__(self, scratch: Path, leave_out: Collection[Path] = ()) -> None:
        self._scratch = scratch
        self._leave_out = [path.resolve() for path in leave_out]
        self._open_zips: list[Counter[str]] = []  # the bytes and files that each has held so far

    def read(self, path: Path) -> FoundFile:
        name = path.resolve().name if path.name in ("", "..") else path.name
        return self._read(path.resolve(), readable(name), readable(path.as_posix()), depth=0)

    def _read(self, item: Item, name: str, location: str, depth: int) -> FoundFile:
        try:
            if isinstance(item, Path) and item.is_symlink():
                raise Unreadable("is a link, and links are not followed")
            if isinstance(item, Path) and item.is_dir():
                item = {readable(path.name): path for path in item.iterdir()}
            if isinstance(item, dict):
                children = self._read_folder(item, location, depth)
                return FoundFile(name, location, children, is_clone=".git" in item)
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

    def _read_folder(self, folder: Folder, location: str, depth: int) -> tuple[FoundFile, ...]:
        if depth >= MAX_FOLDER_DEPTH:
            raise Unreadable(f"lies more than {MAX_FOLDER_DEPTH} folders deep")
        return tuple(
            self._read(folder[name], name, f"{location}/{name}", depth + 1)
            for name in sorted(folder)
            if not names.is_clutter(name, folder) and folder[name] not in self._leave_out
        )

    def _read_zip(self, item: Path | InZip, location: str, depth: int) -> tuple[FoundFile, ...]:
        if len(self._open_zips) == len(ZIP_LIMITS):
            raise Unreadable(f"is nested more than {len(ZIP_LIMITS)} zips deep")
        self._open_zips.append(Counter())
        try:
            with self._seekable(item) as file, zipfile.ZipFile(file) as archive:
                self._spend(files=len(archive.infolist()))
                return self._read_folder(_folder_of(archive), location, depth)
        except _OverBudget as spent:
            if spent.depth == len(self._open_zips):
                raise Unreadable(str(spent)) from None
            raise
        finally:
            self._open_zips.pop()

    def _seekable(self, item: Path | InZip) -> IO[bytes]:
        if isinstance(item, Path):
            return _opened(item)
        self._spend(size=item.member.file_size)  # zipfile never yields more than the stated size
        with _opened(item) as packed:
            copy = tempfile.TemporaryFile(dir=self._scratch)  # noqa: SIM115 (the caller closes it)
            shutil.copyfileobj(packed, copy)
        return copy

    def _content(self, item: Path | InZip, most: int) -> bytes:
        if (size := _size_and_time(item)[0]) > most:
            raise Unreadable(f"is larger than {most:,} bytes")
        self._spend(size)
        with _opened(item) as file:
            return file.read(size)

    def _read_code(self, item: Path | InZip, name: str, location: str) -> FoundFile:
        source = self._content(item, MAX_SOURCE_BYTES)
        if b"\0" in source:
            raise Unreadable(NOT_UTF8)
        return FoundFile(
            name,
            location,
            code=unpacked(source, self._scratch),
            defines_a_part=bool(_DEFINITION.search(source)),
            fingerprint=hashlib.sha256(source).digest(),
            modified=_size_and_time(item)[1],
        )

    def _spend(self, size: int = 0, files: int = 0) -> None:
        # Innermost first: a zip that is refused costs the zips around it nothing more.
        for depth in range(len(self._open_zips), 0, -1):
            spent, (most_bytes, most_files) = self._open_zips[depth - 1], ZIP_LIMITS[depth - 1]
            spent.update(bytes=size, files=files)
            if spent["bytes"] > most_bytes:
                raise _OverBudget(depth, f"unpacks to more than {most_bytes // MB:,} MB")
            if spent["files"] > most_files:
                raise _OverBudget(depth, f"holds more than {most_files:,} files")
