"""Files: where the project's own are, in a checkout or a wheel, and how a user's is read."""

from pathlib import Path

from minesweeper.engine.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent

INSTALLED = (_PACKAGE / "bundled").is_dir()
PROJECT_FILES = _PACKAGE / "bundled" if INSTALLED else _PACKAGE.parent
SHIPPED_LOGIC = PROJECT_FILES / "game_logic.py"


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
