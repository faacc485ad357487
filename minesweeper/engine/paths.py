"""Files: where the project's own are, in a checkout, wheel or handout, and how each is read."""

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
