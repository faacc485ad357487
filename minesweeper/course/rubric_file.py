"""The instructor's rubric, as a small TOML file with the tables [marks] and [caps]."""

import re
from pathlib import Path

import tomllib

from minesweeper.course.files import read_text
from minesweeper.course.rubric import DEFAULT_RUBRIC, Rubric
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
    if unknown := sorted(tables.keys() - {"marks", "caps"}):
        raise ValueError(f"{unknown[0]!r} is not known: a rubric has the tables [marks] and [caps]")
    rubric = Rubric(**{name: _by_part(name, table) for name, table in tables.items()})
    if not any(map(rubric.max, PARTS)):
        raise ValueError("at least one part must be worth some marks")
    return rubric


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
