"""What each part is worth, and the instructor's TOML file that changes it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from minesweeper.engine.contract import PART_OF, PARTS
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import PROJECT_FILES, read_text

MARKS = {1: 10, 2: 15, 3: 15, 4: 5, 5: 5, 6: 10}
RECURSION_CAPS = {1: 3, 3: 7}
NEAR_MISS_SHARES = (0.75, 0.5)  # of a part that one edit makes right, and of a sound method
ONE_MISTAKE, SEVERAL_MISTAKES = 0.8, 0.6  # the most, unless only the odd case shows them
VERSION = 1
RUBRIC_FILE = "rubric.toml"
MAX_BYTES = 10_000
MAX_MARKS = 10_000


@dataclass(frozen=True)
class Rubric:
    """Changes to the assignment's marks and recursion caps, by part number.

    A cap that is not given keeps its share of the part. A share of 0 in `near_misses` switches
    that kind of near miss off. Raises ValueError for an unusable value.
    """

    marks: Mapping[int, float] = field(default_factory=dict)
    caps: Mapping[int, float] = field(default_factory=dict)
    near_misses: tuple[float, float] = NEAR_MISS_SHARES

    def __post_init__(self) -> None:
        one, two = self.near_misses
        if not 0 <= two <= one < 1:
            raise ValueError(
                "a near miss earns a share of its part from 0 to below 1, such as 0.75, and no "
                f"more for two edits than for one: not {one} and {two}"
            )
        for part, marks in self.marks.items():
            if part not in MARKS:
                raise ValueError(f"there is no part {part}: the parts are 1 to 6")
            if not 0 <= marks < math.inf:
                raise ValueError(f"the marks for part {part} must be 0 or more, not {marks}")
        for part, cap in self.caps.items():
            if part not in RECURSION_CAPS:
                raise ValueError(f"part {part} has no recursion cap: only parts 1 and 3 do")
            if not 0 <= cap <= self.max(part):
                raise ValueError(
                    f"the cap for part {part} must be from 0 to {self.max(part):g}, not {cap}"
                )

    def max(self, part: int) -> float:
        return self.marks.get(part, MARKS[part])

    def cap(self, part: int) -> float:
        """The most that part 1 or 3 can earn when it breaks the recursion rule."""
        return self.caps.get(part, self.scale(part, RECURSION_CAPS[part]))

    def near_miss(self, part: int) -> float:
        """Rounded down on the assignment's own scale, so that a small part keeps its share."""
        return self.scale(part, math.floor(self.near_misses[0] * MARKS[part] + 1e-9))

    def partial(
        self, part: int, right: float, method: float, mistakes: int, is_form: bool
    ) -> float:
        """The mark of a faulty part, from the shares of its behaviour and method that are right.

        `is_form` says that every answer is right, but for a deduction.
        """
        share = right
        if sound := self.near_misses[1]:
            least, most = sound * method, ONE_MISTAKE if mistakes < 2 else SEVERAL_MISTAKES
            share = least + max(most - least, 0) * right
            share = max(share, right if is_form else 1 - 1.5 * (1 - right))
        return self.scale(part, min(_nearest(share * MARKS[part]), MARKS[part] - 1))

    def capped(self, part: int, score: float) -> float:
        """For breaking the recursion rule. Other mistakes still cost something beneath the cap."""
        most, cap = self.max(part) or 1, self.cap(part)
        if score >= ONE_MISTAKE * most:
            return min(score, cap)
        whole = _nearest(score / most / ONE_MISTAKE * cap / most * MARKS[part])
        return min(score, cap, self.scale(part, whole))

    def scale(self, part: int, marks: float) -> float:
        """Convert marks on the assignment's own scale to this rubric's."""
        if marks == MARKS[part]:
            return self.max(part)
        scaled = round(marks * self.max(part) / MARKS[part], 2)
        return int(scaled) if scaled == int(scaled) else scaled


def _nearest(marks: float) -> int:
    return math.floor(marks + 0.5 + 1e-9)


DEFAULT_RUBRIC = Rubric()


def project_rubric() -> Rubric:
    """The one that came with the handout, if any did."""
    path = PROJECT_FILES / RUBRIC_FILE
    return read_rubric(path) if path.exists() else DEFAULT_RUBRIC


def read_rubric(path: Path) -> Rubric:
    import tomllib  # Gradescope's Python may lack it, and reads no such file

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
