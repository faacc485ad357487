"""Files: where the project's own are, in a checkout, wheel or handout, and how each is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipimport import zipimporter

from minesweeper.engine.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent

ARCHIVE = "minesweeper.pyz"  # a handout has this package as one zip; main.py and pytest.ini name it
_IS_ZIPPED = _PACKAGE.parent.is_file()
_PROJECT = _PACKAGE.parent.parent if _IS_ZIPPED else _PACKAGE.parent

INSTALLED = (_PACKAGE / "bundled").is_dir()
PROJECT_FILES = _PACKAGE / "bundled" if INSTALLED else _PROJECT
SHIPPED_LOGIC = PROJECT_FILES / "game_logic.py"


def read_packaged(path: Path) -> bytes:
    """A file of this package, which in a handout cannot be opened by its path."""
    if not _IS_ZIPPED:
        return path.read_bytes()
    archive = _PACKAGE.parent
    return zipimporter(str(archive)).get_data(str(path.resolve().relative_to(archive)))


def read_at_most(path: Path, most: int, too_long: str) -> bytes:
    """`too_long` is what the `InputError` says of a file with more than `most` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise InputError(too_long)
    return content


def read_text(path: Path, max_bytes: int, saved_as: str) -> str:
    """`saved_as` names the choice in the Save dialog that gives a file we can read."""
    content = read_at_most(path, max_bytes, f"{path} is larger than {max_bytes:,} bytes")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as {saved_as}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write at or under `path` into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None
