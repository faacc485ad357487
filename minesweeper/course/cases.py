"""The inputs that the checks use, with their known answers."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from minesweeper.engine.paths import read_packaged

VERSION = 1
PUBLIC_FILE = Path(__file__).with_name("public_cases.json")


@dataclass(frozen=True)
class Case:
    part: int
    check: str
    given: dict[str, Any]
    expected: Any = None
    optional: bool = False  # the assignment is silent on this input, so an exception is excused


@dataclass(frozen=True)
class Cases:
    """Within a check, the smallest cases come first: the first to fail is the one shown."""

    all: tuple[Case, ...]

    def of(self, part: int, check: str) -> list[Case]:
        chosen = [case for case in self.all if case.part == part and case.check == check]
        return sorted(chosen, key=lambda case: case.optional)

    def to_json(self) -> str:
        rows = ",\n".join(json.dumps(vars(case), separators=(",", ":")) for case in self.all)
        return f'{{"version": {VERSION}, "cases": [\n{rows}\n]}}\n'

    @classmethod
    def from_json(cls, text: str) -> "Cases":
        stored = json.loads(text)
        if stored["version"] != VERSION:
            raise ValueError(f"these cases are of version {stored['version']}, not {VERSION}")
        return cls(tuple(Case(**case) for case in stored["cases"]))


@cache
def public_cases() -> Cases:
    return Cases.from_json(read_packaged(PUBLIC_FILE).decode())


def steps_for(part: int, given: dict[str, Any]) -> int:
    """Enough for the clumsiest solution, such as one that compares every cell with every other."""
    match part:
        case 1:
            return 20_000 + 3_000 * int(given["number"])
        case 2 | 4:
            return 600_000 + 6_000 * len(given["bombs"])
        case 3:
            return 150_000 + 4_000 * str(given["grid"]).count("0")
    return 20_000 + 20 * (given["file"] or "").count("\n") ** 2
