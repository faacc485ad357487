"""What people pass around, as a file or pasted: a game, a board code, a layout or a position."""

import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count
from os.path import getmtime, isdir, isfile
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.notations import TypedPosition, read_file, read_text
from minesweeper.engine.textboard import Layout, read_board_file
from minesweeper.play.record import Record, SharedBoard, Unranked
from minesweeper.records import codes, community
from minesweeper.records.format import MAX_BYTES, from_json, to_json
from minesweeper.records.home import chosen_folder, data_folder

SUFFIXES = (".json", *community.SUFFIXES)

Incoming = Record | SharedBoard | Layout | TypedPosition


def pasted(text: str) -> Incoming:
    if codes.is_in(text):
        return codes.decode(text)
    try:
        return read_text(text)
    except InputError as error:
        raise InputError(f"this is not a board code, a layout or a position: {error}") from None


def dropped(path: Path) -> Incoming:
    text = ""
    with suppress(InputError):  # it may not be text, and each reader says what else is wrong
        text = read_board_file(path)
    if path.suffix.lower() in SUFFIXES or text.lstrip().startswith("{"):
        return open_record(path)
    try:
        return codes.decode(text) if codes.is_in(text) else read_file(path)
    except InputError as error:
        raise InputError(
            str(error) if str(path) in str(error) else f"cannot open {path}: {error}"
        ) from None


def open_record(path: Path) -> Record:
    """The game in a JSON record or a community replay. Anyone can edit a file: it is unranked."""
    try:
        if path.is_dir():
            raise InputError("it is a folder, not a file")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if (suffix := path.suffix.lower()) in community.SUFFIXES:
            record = community.read_replay(content, suffix, saved=path.stat().st_mtime)
        else:
            record = from_json(content)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"cannot open {path}: {error}") from None
    return replace(record, unranked=record.unranked | {Unranked.IMPORTED})


def save_record(record: Record, folder: Path | None = None) -> Path:
    """Write a new file, and return where it is."""
    first = (folder or records_folder()) / file_name(record)
    return save_new(first, to_json(record).encode(), "the game")


def save_new(first: Path, content: bytes, what: str) -> Path:
    """Write to `first`, or to its name with a number if that is taken."""
    numbered = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    try:
        first.parent.mkdir(parents=True, exist_ok=True)
        path = next(path for path in numbered if not path.exists())
        with ExitStack() as unless_written:
            with path.open("xb") as file:
                unless_written.callback(path.unlink)  # half a file is worse than none
                file.write(content)
            unless_written.pop_all()
    except OSError as error:
        raise InputError(f"cannot save {what} in {first.parent}: {error.strerror}") from None
    return path


def browse(folder: Path) -> tuple[list[Path], list[Path]]:
    """The folders in it by name, and the replays in it, the newest first."""
    try:
        shown = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"cannot look in {folder}: {error.strerror}") from None
    # Unlike Path's methods, os.path's pass over an entry that may not be read.
    replays = [path for path in filter(isfile, shown) if path.suffix.lower() in SUFFIXES]
    return (
        sorted(filter(isdir, shown), key=lambda path: path.name.casefold()),
        sorted(replays, key=getmtime, reverse=True),
    )


def records_folder() -> Path:
    """Where people will look: the usual data folders are hidden."""
    documents = Path.home() / "Documents"
    if chosen_folder() is None and documents.is_dir():
        return documents / "Minesweeper"
    return data_folder() / "records"


def file_name(record: Record) -> str:
    board = re.sub(r"\W", "-", record.settings.board_type.lower())
    return f"{board}-{record.started:%Y-%m-%d-%H%M%S}.json"
