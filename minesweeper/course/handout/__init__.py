"""The students' starter project: the game and the checks, without the solution."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from minesweeper.course.handout.sheet import illustrate
from minesweeper.engine.contract import LOGIC_FILE, SCORES_FILE
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import PROJECT_FILES

OWN_FILES = Path(__file__).with_name("files")
PACKAGES = Path(__file__).resolve().parents[3]
SHEET = "ASSIGNMENT.html"
COPIED = ("grid.xlsx", "requirements.txt", "pytest.ini", "conftest.py")
# By kind, so that neither compiled code nor an editor's backup can carry a solution out.
SHIPPED_KINDS = (".py", ".json")
LEFT_OUT = (
    "minesweeper/bundled/",
    "minesweeper/web/",
    "minesweeper/course/handout/",
    "minesweeper/course/marking/",
    "minesweeper/course/inputs.py",
    "minesweeper/course/reference.py",
    *(f"minesweeper/cli/{command}.py" for command in ("serve", "handout", "mark", "gradescope")),
)


def write_handout(target: Path) -> None:
    """Write a folder, or an archive if the name ends in .zip. Nothing is ever overwritten."""
    files = _contents()
    try:
        if target.is_file() or (target.is_dir() and any(target.iterdir())):
            raise InputError(f"{target} already exists; give a new name or an empty folder")
        if target.suffix.lower() == ".zip":
            target.parent.mkdir(parents=True, exist_ok=True)
            with zipfile.ZipFile(target, "x", zipfile.ZIP_DEFLATED) as archive:
                for name, data in files.items():
                    archive.writestr(f"{target.stem}/{name}", data)
        else:
            for name, data in files.items():
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (target / name).write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from error


def _contents() -> dict[str, bytes]:
    main = (PROJECT_FILES / "main.py").read_bytes()
    return {
        "README.md": (OWN_FILES / "README.md").read_bytes(),
        SHEET: illustrate((OWN_FILES / SHEET).read_text(encoding="utf-8")).encode("utf-8"),
        LOGIC_FILE: (OWN_FILES / f"{LOGIC_FILE}.txt").read_bytes(),
        # The instructor may have played since, and under their own name.
        SCORES_FILE: (OWN_FILES / SCORES_FILE).read_bytes(),
        "main.py": re.sub(rb"(?m)^PLAYER_NAME = .*", b'PLAYER_NAME = "UPDATE_ME"', main),
        **{name: (PROJECT_FILES / name).read_bytes() for name in COPIED},
        **dict(_tree(PROJECT_FILES, "tests/assignment")),
        **dict(_tree(PACKAGES, "gui")),
        **dict(_tree(PACKAGES, "minesweeper")),
    }


def _tree(root: Path, folder: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted((root / folder).rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.suffix in SHIPPED_KINDS and not name.startswith(LEFT_OUT):
            yield name, path.read_bytes()
