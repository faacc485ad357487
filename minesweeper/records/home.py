"""The user's data folder, for history and preferences."""

import os
import sys
from pathlib import Path


def data_folder() -> Path:
    """`MINESWEEPER_HOME`, or the system's usual place. It may not exist yet.

    These are the places of `pyglet.resource.get_data_path`, which the console, having no need
    of pyglet, cannot call.
    """
    if chosen := chosen_folder():
        return chosen
    if sys.platform == "win32":
        base = Path(os.environ.get("APPDATA") or Path.home())
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support"
    else:
        base = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return base / "minesweeper"


def chosen_folder() -> Path | None:
    chosen = os.environ.get("MINESWEEPER_HOME")
    return Path(chosen).expanduser().absolute() if chosen else None


def write_whole(path: Path, text: str) -> None:
    """A full disk or a crash leaves the old file as it was. May raise `OSError`."""
    draft = path.with_suffix(".new")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.write_text(text + "\n", encoding="utf-8")
    draft.replace(path)
