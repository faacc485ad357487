"""The students' starter project: the game, the checks and the sheet, without the solution."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from string import Template

from minesweeper.course.rubric import (
    DEFAULT_RUBRIC,
    RECURSION_CAPS,
    RUBRIC_FILE,
    Rubric,
    read_rubric,
)
from minesweeper.engine.contract import BOMB, CELLS, LOGIC_FILE, PARTS, SCORES_FILE, SIDE
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import ARCHIVE, PROJECT_FILES, writing
from minesweeper.engine.wording import plural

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
    "minesweeper/course/reference.py",
    "minesweeper/course/sandbox.py",
    *(f"minesweeper/cli/{command}.py" for command in ("serve", "handout", "mark", "gradescope")),
)
# In a drawing, a cell that ends in ! is the one in question, and one that ends in * is lit.
STYLES = {"!": "focus", "*": "lit"}
MAP = " / ".join(
    " ".join(f"{cell}*" if cell in (15, 16) else str(cell) for cell in range(start, start + SIDE))
    for start in range(0, CELLS, SIDE)
)
FIGURES = {
    "map": (
        MAP,
        "The index of every cell, as in grid.xlsx. Cells 15 and 16 are next to each other in the "
        "list, but not on the board.",
    ),
    "middle": ("17* 18* 19* / 33* 34! 35* / 49* 50* 51*", "Most cells have 8 neighbours."),
    "edge": ("16* 17* 18 / 32! 33* 34 / 48* 49* 50", "On an edge there are 5."),
    "corner": ("0! 1* 2 / 16* 17* 18 / 32 33 34", "In a corner there are 3."),
    "unnumbered": (
        "b 0 0 0 0 / 0 0 b 0 0 / 0 0 b 0 0 / 0 0 0 0 0",
        "The top left of a grid before the call…",
    ),
    "numbered": ("b 2* 1* 1* 0 / 1* 3* b 2* 0 / 0 2* b 2* 0 / 0 1* 1* 1* 0", "…and after it."),
    "patch": (
        "0* 0* 0* 1 b 1 / 0* 0! 0* 1 1 1 / 1 1 1 0 0 0 / 1 b 1 0 0 0 / 1 1 1 0 0 0",
        "The top left of a grid. From cell 17, in blue, the answer is [0, 1, 2, 16, 17, 18]. The "
        "other zeros touch the patch only at a corner, so they are left out.",
    ),
    "won": ("✓ ✓ b ✓ / ✓ ✓ ✓ ✓ / b ✓ ✓ ✓", "Won: every cell but the bombs is pressed (✓)."),
    "not_won": ("✓ ✓ b ✓ / ✓ ✓ ✓ ?* / b ✓ ✓ ✓", "Not yet: one safe cell is still hidden."),
}


def write_handout(target: Path, rubric: Path | None = None) -> None:
    """Write a folder, or an archive if the name ends in .zip. Nothing is ever overwritten."""
    files = _contents(read_rubric(rubric) if rubric else DEFAULT_RUBRIC)
    if rubric:
        files[RUBRIC_FILE] = rubric.read_bytes()
    with writing(target):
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


def shipped_code() -> dict[str, str]:
    """The code that every student is given, besides the stub and main.py, by its path."""
    files = _loose_code() | _engine()
    return {name: data.decode() for name, data in files.items() if name.endswith(".py")}


def _contents(rubric: Rubric) -> dict[str, bytes]:
    main = (PROJECT_FILES / "main.py").read_bytes()
    blanks = _marks(rubric) | {name: _figure(*figure) for name, figure in FIGURES.items()}

    def filled_in(name: str) -> bytes:
        return Template((OWN_FILES / name).read_text(encoding="utf-8")).substitute(blanks).encode()

    return {
        "README.md": filled_in("README.md"),
        SHEET: filled_in(SHEET),
        LOGIC_FILE: filled_in(f"{LOGIC_FILE}.txt"),
        "GUIDE.md": (PROJECT_FILES / "docs" / "students.md").read_bytes(),
        # The instructor may have played since, and under their own name.
        SCORES_FILE: (OWN_FILES / SCORES_FILE).read_bytes(),
        "main.py": re.sub(rb"(?m)^PLAYER_NAME = .*", b'PLAYER_NAME = "UPDATE_ME"', main),
        **{name: (PROJECT_FILES / name).read_bytes() for name in COPIED},
        **_loose_code(),
        ARCHIVE: _zipped(_engine()),
    }


def _loose_code() -> dict[str, bytes]:
    return dict(_tree(PROJECT_FILES, "tests/assignment")) | dict(_tree(PACKAGES, "gui"))


def _engine() -> dict[str, bytes]:
    """It has neighbours and a flood fill of its own, which should not lie about to be pasted."""
    return dict(_tree(PACKAGES, "minesweeper"))


def _zipped(files: dict[str, bytes]) -> bytes:
    """As source, since bytecode suits one Python only, and undated, to be the same each time."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16  # readable, if it is ever unzipped
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _tree(root: Path, folder: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted((root / folder).rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.suffix in SHIPPED_KINDS and not name.startswith(LEFT_OUT):
            yield name, path.read_bytes()


def _marks(rubric: Rubric) -> dict[str, str]:
    marks = {f"marks{part}": rubric.max(part) for part in PARTS}
    marks |= {"total": round(sum(marks.values()), 2), "table": round(rubric.scale(2, 8), 1)}
    marks |= {f"cap{part}": rubric.cap(part) for part in RECURSION_CAPS}
    texts = {name: f"{value:g} {plural(value, 'mark')}" for name, value in marks.items()}
    share = rubric.near_misses[0]
    promise = (
        f" A part that one small edit would put right keeps {share:.0%} of them, rounded down."
    )
    return texts | {"near_misses": promise if share else ""}


def _figure(drawing: str, caption: str) -> str:
    rows = "\n".join("<tr>" + "".join(map(_cell, row.split())) for row in drawing.split("/"))
    return f"<figure><table>\n{rows}\n</table><figcaption>{caption}</figcaption></figure>"


def _cell(text: str) -> str:
    style = "bomb" if text == BOMB else STYLES.get(text[-1])
    return f'<td class="{style}">{text.rstrip("!*")}' if style else f"<td>{text}"
