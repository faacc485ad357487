"""The parent's side of the search: it starts the child, and reads back what that found."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from minesweeper.course.cases import Case, public_cases
from minesweeper.course.judges import JUDGES
from minesweeper.course.results import Edit
from minesweeper.course.runner import Runner

MAX_CHARACTERS = 60_000
MAX_SEARCHES = 3  # another is needed if an edit is not confirmed, or takes the child with it
UNWRITTEN = r'def \w+\(.*\):\s+("""[^"]*"""\s+)?raise NotImplementedError\s*\n(?=\S)'


def has_code(source: str) -> bool:
    """Whether a part that is not started may have its work elsewhere: not if all is stubs."""
    return "def " in re.sub(UNWRITTEN, "", source + "\n#")


def proposals(
    source: str, part: int, failed: list[Case], most: int, effort: float
) -> Iterator[tuple[list[Edit], str]]:
    """Up to `most` edits that pass the public cases, with the text that they make."""
    public = public_cases()
    # Unseen cases guide the search only if no public one fails, so pytest and `mark` agree.
    unseen = [] if any(case in public.all for case in failed) else failed
    checks = (public.of(part, check) for check in JUDGES[part].checks)
    mixed = [case for row in zip_longest(*checks) for case in row if case]
    cases = list(enumerate(map(vars, unseen + mixed)))
    skip: list[int] = []
    for _ in range(MAX_SEARCHES if len(source) <= MAX_CHARACTERS else 0):
        request: dict[str, Any] = {
            "part": part,
            "most": most,
            "effort": effort,
            "cases": cases,
            "skip": skip,
        }
        try:
            found = json.loads(Runner(source).run_child([], "near_miss.search", **request))
        except ValueError:  # the child died
            return
        edits, text = list[Edit](), source
        for _, line, kind, start, end, replacement in found["changes"]:
            mended = text[:start] + replacement + text[end:]
            added = text.count("\n") - source.count("\n")
            shift = added if edits and line > edits[0].line else 0
            edits.append(Edit(max(1, line - shift), kind, *_differing_lines(text, mended)))
            text = mended
        if edits:
            yield edits, text
        if not found["skip"]:
            return
        skip.append(found["skip"])


def _differing_lines(before: str, after: str) -> tuple[str, str]:
    old, new = before.split("\n"), after.split("\n")
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    while old and new and old[0] == new[0]:
        del old[0], new[0]
    return "\n".join(old).expandtabs(4), "\n".join(new).expandtabs(4)
