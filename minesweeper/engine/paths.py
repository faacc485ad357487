"""Where the project's own files are, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

INSTALLED = (_PACKAGE / "bundled").is_dir()
PROJECT_FILES = _PACKAGE / "bundled" if INSTALLED else _PACKAGE.parent
SHIPPED_LOGIC = PROJECT_FILES / "game_logic.py"
