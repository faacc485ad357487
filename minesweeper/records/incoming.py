"""Whatever is pasted or dropped: a game, a board code, a layout or a position."""

from contextlib import suppress
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.notations import TypedPosition, read_file, read_text
from minesweeper.engine.textboard import Layout, read_board_file
from minesweeper.play.record import Record, SharedBoard
from minesweeper.records import codes, files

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
    if path.suffix.lower() in files.SUFFIXES or text.lstrip().startswith("{"):
        return files.open_record(path)
    try:
        return codes.decode(text) if codes.is_in(text) else read_file(path)
    except InputError as error:
        raise InputError(
            str(error) if str(path) in str(error) else f"cannot open {path}: {error}"
        ) from None
