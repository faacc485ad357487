"""Reading the instructor's small files, and writing ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from minesweeper.engine.errors import InputError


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
