"""The ideas that each part needs, and the lines at which to look for a mistake.

Ideas give credit for a sound method whatever its answers. They are looked for in the text, so that
code which cannot run is credited too. A trace of the failing call narrows their lines down.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from minesweeper.course.judges.base import Finding
from minesweeper.course.judges.crashes import SWALLOWED
from minesweeper.course.results import MAX_LINES, Mistake
from minesweeper.course.runner import Batch, Runner
from minesweeper.course.stepping.recording import record
from minesweeper.engine.contract import CELLS

# Comments, docstrings and imports. Other strings are matched only to be stepped over.
NOT_CODE = re.compile(
    r"""("{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|#.*|^[ \t]*(?:from \S+ )?import .*)"""
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""",
    re.MULTILINE,
)
ONE_MISSING = 0.8  # of the credit for a method that lacks one idea. More leave a fragment
MAX_LINE = 300  # characters that are looked at
REPEATS = r"\b(for|while|map|all|any|sum)\b"
STEPS = r"[-+] ?(1|15|16|17|size|width|cols)\b|\babs\("
EDGES = r"%|//|divmod|\btry\b|\b(max|min|abs)\(|[<>]=? ?-?(0|1|1[456]|2[345]\d)\b|\b0 <|edge|left"
NUMBERS = r"[-+] ?(1|15|16|17)\b|\d, ?\d"
BORROWS = r"\b(exec|import_module|runpy|json)\b"  # to fetch the answers is no method
STATE = r"^def .*= ?(\[\]|set\(\)|\{\})|^\w+ *= *(\[\]|set\(\)|\{\}|0\b|list\(|\[\w+ for)"
SILENT = ("nothing-written", "wins-not-recognised", "grid-untouched")


class Idea(NamedTuple):
    words: str  # what the code has to do. Empty for what is only a place to look
    pattern: str
    explains: str = ""  # the keys of mistakes that are made on its lines
    is_essential: bool = False  # without it, the rest is only the look of a method


IDEAS = {
    1: [
        Idea(
            "pick at random",
            r"rand\w*\(|choices?\(|shuffle\(|sample\(",
            "bomb-off-board cell-never-picked uneven-picks repeated-pick-counted same-board",
        ),
        Idea(
            "add to the set", r"\.(add|append|update|union)\(|\||\bset\(\w", "repeated-pick-counted"
        ),
        Idea(
            "know when to stop",
            r"\b(if|while|for|sample)\b",
            "bomb-count bomb-before-base-case runaway-recursion",
        ),
        Idea("go on to the next bomb", r"^\s+.*\b(?!range|print)[a-z_]\w*\(.*,|\b(for|while)\b"),
        Idea("", r"seed\(|Random\(\w|possibilities(\.pop|\[)", "same-board"),
        Idea(
            "",
            r"^\s+(return |\w+ = )?define_bomb_positions\(",
            "repeated-pick-counted bomb-count no-return",
        ),
        Idea("", r"^\s+return\b", "wrong-type"),
    ],
    2: [
        Idea("go through the board", REPEATS),
        Idea("tell a bomb", r"""['"]b['"]|\bin \w*(bomb|mine)|\bbomb\b"""),
        Idea("step to the neighbours", STEPS, "diagonals-missed wrong-neighbours", True),
        Idea(
            "count",
            r"\+= ?\w|=\s*[\w\[\]()+* -]+\+ ?1\b|\b(sum|count|len)\((?!grid)",
            "counts-not-added",
        ),
        Idea(
            "store the counts",
            r"^\s+\w+\[.*\] *\+?=(?!=)|append\(|return \[",
            "bomb-overwritten counts-as-text counts-as-floats grid-shape grid-untouched",
        ),
        Idea("mind the edges", EDGES),
        Idea(
            "",
            r"\b(if|elif)\b.*([<>]|%|\[[^]]*[-+])",
            "rows-wrap negative-index edge-too-strict",
        ),
    ],
    3: [
        Idea(
            "test for zero",
            r"""\] *[=!><]=? *['"]?[01]\b|[=!]= *0\b(?<!% 16 [=!]= 0)|\bnot \w+\[""",
            "numbered-cells-listed not-joined",
        ),
        Idea("step to the neighbours", STEPS, "diagonal-steps search-stops-early stray-cell", True),
        Idea(
            "remember where it has been",
            r"^\s+(?!for\b).*\bin \w+(?!\w*\()|(seen|visited)\w*[\[.]|^\s+\w+\[\w+\] = ",
            "runaway-recursion endless-loop",
        ),
        Idea(
            "collect the blanks",
            r"\.(append|add|extend|insert)\(|\+ \[|\] \+|\+= \[|\||yield",
            "numbered-cells-listed values-for-indices",
        ),
        Idea("mind the edges", EDGES),
        Idea(
            "search on from each cell",
            r"^\s+(?!def\b).*\b(?!range|len|print|divmod)[a-z_]\w*\(.*,|\bwhile\b",
        ),
        Idea("", r"\b(if|elif)\b.*([<>]|%)", "rows-wrap negative-index edge-not-reached"),
        Idea("", r"^\s+\w+\[.*\] *=(?!=)|= grid$", "grid-changed"),
    ],
    4: [
        Idea("look at the presses", r"^\s+.*\b\w*(press|button)"),
        Idea("look at the bombs", r"^\s+.*\b\w*(bomb|mine)"),
        Idea("go through the board", rf"{REPEATS}|count\(", "presses-counted"),
        Idea("give an answer", r"\breturn\b"),
        Idea("", r"\b(40|216)\b", "bomb-count-assumed"),
        Idea(
            "",
            r"^\s+(if|elif)\b|return .*(==|all\(|any\()",
            "win-missed win-too-soon presses-counted",
        ),
        Idea("", r"^\s+(return|print)\b", "wrong-type no-return"),
    ],
    5: [
        Idea(
            "open the file", r"open\(", "file-overwritten nothing-written file-left-open full-path"
        ),
        Idea("write to it", r"\.write\w*\(|file ?=\s*\w+\)", "no-final-newline extra-lines"),
        Idea("use what it is given", r"^\s+.*\b(name|seconds|is_win)\b", is_essential=True),
        Idea("part the fields", r""",\s*['"{]|['"}],[ '"{]|writerow"""),
        Idea("", r"^\s+.*\bseconds\b", "row-format no-final-newline"),
        Idea("", r"^\s+.*\bdate(time)?\b", "date-format"),
        Idea("", r"^\s+.*\bis_win\b", "loss-not-logged row-format"),
    ],
    6: [
        Idea("read the file", r"open\(|read_text", "scores-changed full-path", True),
        Idea("part the fields", r"split\((?!['\"]\\n)|reader\("),
        Idea(
            "pick out the wins",
            r"""(\b(if|elif)\b|==|bool\().*(true|false|win|won|loss|\[(3|-1)\]|result)""",
            "losses-listed wins-not-recognised",
        ),
        Idea(
            "sort",
            r"sort\w*\(|\bmin\(|smallest|^\s+(if|while)\b.*[^-][<>]=? *(?!len|5)[a-z]",
            "sorted-as-text wrong-order wrong-wins",
        ),
        Idea("keep five", r"\b[456]\b", "not-five wrong-wins"),
        Idea("word each win", r"""(['"]).*(seconds|WIN).*\1""", "score-format"),
        Idea(
            "",
            r"next\(|readline\(|\[1:\]|range\(1, ?len|DictReader",
            "first-line-skipped wrong-wins",
        ),
        Idea("", r"^\s+\w+\[.*\] *=(?!=)|set\(|\.add\(|\.index\(", "equal-scores-merged"),
        Idea("", r"append\(.*\[2\]", "sorted-as-text"),
        Idea("", r"append\((?!.*seconds \|)", "losses-listed"),
    ],
}
ANY_PART = [
    Idea("", STATE, "state-kept"),
    Idea("", r"^\s+print\(", "printed-not-returned"),
]


@dataclass
class Method:
    part: int
    source: str
    used: list[int]  # the lines of the part's function, and of all that it refers to

    @cached_property
    def _code(self) -> dict[int, str]:
        lines = NOT_CODE.sub(_blanked, self.source).split("\n")
        return {
            number: lines[number - 1][:MAX_LINE] for number in self.used if number <= len(lines)
        }

    def lines_with(self, pattern: str) -> list[int]:
        search = re.compile(pattern, re.IGNORECASE).search
        return [number for number, text in self._code.items() if search(text)]

    @property
    def share(self) -> float:
        """How much of a sound method is there."""
        if self.lines_with(BORROWS if self.part > 4 else rf"{BORROWS}|open\(|\.read"):
            return 0
        needed = [idea for idea in IDEAS[self.part] if idea.words]
        missing = [idea for idea in needed if not self.lines_with(idea.pattern)]
        share = ONE_MISSING if len(missing) == 1 else (1 - len(missing) / len(needed)) ** 2
        return share / 4 if any(idea.is_essential for idea in missing) else share

    def lines_for(self, mistake: Mistake) -> list[int]:
        """Where it may have been made. Nowhere, if it could be almost anywhere."""
        ideas = (*IDEAS[self.part], *ANY_PART)
        places = (
            self.lines_with(idea.pattern) for idea in ideas if mistake.key in idea.explains.split()
        )
        return [line for at in places if len(at) <= MAX_LINES for line in at]


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found[1] else found[0]


def with_hidden_error(finding: Finding, part: int, runner: Runner) -> Finding:
    """Where no cause is known, see whether an `except` hid one on that input."""
    is_unexplained = finding.vague or finding.mistake.key in SILENT
    if not (is_unexplained and finding.given and "except" in runner.source):
        return finding
    for line, kind in _trace(finding, part, runner, "").get("raised", []):
        # To catch a single step off the board is a sound way to mind the edges.
        skips_work = any(start < line < end for start, end in runner.outline.long_tries)
        if skips_work or kind != "IndexError":
            happened = f"{finding.happened} Line {line} raised {kind}, and an `except` hid it."
            return replace(finding.caused_by(SWALLOWED, line), happened=happened)
    return finding


def suspects(finding: Finding, part: int, runner: Runner, method: Method) -> tuple[int, ...]:
    """The likeliest first. A line that is known to be at fault needs no others beside it."""
    if finding.line and finding.mistake.key not in ("runaway-recursion", "endless-loop"):
        return ()
    traced: list[int] = []
    if finding.cell is not None and finding.given:
        traced += (_branch_for if part == 2 else _first_holder)(finding, runner, method)
    lines = dict.fromkeys((*traced[:1], *method.lines_for(finding.mistake)))
    return tuple(line for line in lines if line != finding.line)


def _branch_for(finding: Finding, runner: Runner, method: Method) -> Iterator[int]:
    """Of Part 2's lines with numbers, those that run for few cells, the wrong one among them."""
    assert finding.given
    lines = method.lines_with(NUMBERS)
    by_line = dict(_trace(finding, 2, runner, "cells").get("cells", [])) if len(lines) > 3 else {}
    every = set().union(*by_line.values())
    cells = {finding.cell} if len(every) > CELLS / 2 else set(finding.given["bombs"][:1])
    ran = [line for line in lines if cells.intersection(by_line.get(line, ()))]
    if len(ran) < len(lines):  # else there are no branches to choose between
        yield from sorted(ran, key=lambda line: len(by_line[line]))


def _first_holder(finding: Finding, runner: Runner, method: Method) -> Iterator[int]:
    """The line of Part 3 that first came up with a cell that does not belong."""
    assert finding.given
    steps = record(runner, 3, finding.given, lines=True).steps
    lines = method.lines_with(NUMBERS)
    for before, step in pairwise(steps):
        held = [*step["numbers"].values(), *(c for _, cells, _ in step["changes"] for c in cells)]
        if finding.cell in held and before["line"] in lines:
            yield before["line"]


def _trace(finding: Finding, part: int, runner: Runner, detail: str) -> dict[str, list[Any]]:
    assert finding.given
    batch = Batch(part, [finding.given], finding.given["seed"], trace=detail)
    runner.run([batch])
    return batch.outcomes[0].trace or {}
