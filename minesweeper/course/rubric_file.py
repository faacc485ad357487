"""The instructor's rubric, as a small TOML file of [marks], [caps] and [near_misses]."""

import re
from pathlib import Path

import tomllib

from minesweeper.course.files import read_text
from minesweeper.course.rubric import DEFAULT_RUBRIC, NEAR_MISS_SHARES, Rubric
from minesweeper.engine.contract import PART_OF, PARTS
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import PROJECT_FILES

VERSION = 1
RUBRIC_FILE = "rubric.toml"
MAX_BYTES = 10_000
MAX_MARKS = 10_000


def project_rubric() -> Rubric:
    """The one that came with the handout, if any did."""
    path = PROJECT_FILES / RUBRIC_FILE
    return read_rubric(path) if path.exists() else DEFAULT_RUBRIC


def read_rubric(path: Path) -> Rubric:
    text = read_text(path, MAX_BYTES, saved_as="UTF-8")
    try:
        return _rubric(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _rubric(document: dict[str, object]) -> Rubric:
    tables = {name.strip().lower(): table for name, table in document.items()}
    if len(tables) < len(document):
        raise ValueError("a table is given twice")
    if tables.pop("version", VERSION) != VERSION:
        raise ValueError(f"this release reads only version {VERSION} rubrics")
    shares = _shares(tables.pop("near_misses", {}))
    if unknown := sorted(tables.keys() - {"marks", "caps"}):
        raise ValueError(
            f"{unknown[0]!r} is not known: a rubric has [marks], [caps] and [near_misses]"
        )
    marks, caps = (_by_part(name, tables.get(name, {})) for name in ("marks", "caps"))
    rubric = Rubric(marks, caps, shares)
    if not any(map(rubric.max, PARTS)):
        raise ValueError("at least one part must be worth some marks")
    return rubric


def _shares(table: object) -> tuple[float, float]:
    if not isinstance(table, dict):
        raise ValueError("near_misses must be a table: write [near_misses], then one_edit = 0.75")
    shares = {key.strip().lower(): share for key, share in table.items()}
    for key, share in shares.items():
        if key not in ("one_edit", "two_edits"):
            raise ValueError(f"{key!r} in [near_misses] is not known: write one_edit or two_edits")
        if type(share) not in (int, float):
            raise ValueError(f"{key} must be a share such as 0.75, or 0 for off, not {share!r}")
    one = shares.get("one_edit", NEAR_MISS_SHARES[0])
    return one, shares.get("two_edits", min(one, NEAR_MISS_SHARES[1]))


def _by_part(name: str, table: object) -> dict[int, float]:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table: write [{name}], then lines such as part1 = 3")
    values: dict[int, float] = {}
    for key, value in table.items():
        numbered = re.fullmatch(r"(?:part[ _-]?)?(\d+)", key.strip().lower())
        part = int(numbered[1]) if numbered else PART_OF.get(key.strip().lower())
        if part is None:
            raise ValueError(f"{key!r} in [{name}] is not a part: write part1 to part6")
        if part in values:
            raise ValueError(f"[{name}] gives part {part} twice")
        if type(value) not in (int, float) or value > MAX_MARKS:
            raise ValueError(f"{key} in [{name}] must be a number up to {MAX_MARKS}, not {value!r}")
        values[part] = value
    return values
