"""Reading the instructor's small files, and writing ours."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from minesweeper.engine.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)


def read_text(path: Path, max_bytes: int, saved_as: str) -> str:
    """`saved_as` names the choice in the Save dialog that gives a file we can read."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise InputError(f"{path} is larger than {max_bytes:,} bytes")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as {saved_as}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write at or under `path` into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8, and which Moodle and Canvas accept."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def inert(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text
