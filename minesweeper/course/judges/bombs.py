"""Part 1: define_bomb_positions."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.judges.base import Check, Finding, Judge, listed, unusable
from minesweeper.course.results import Mistake
from minesweeper.course.runner import Batch, CallResult, Outline, show
from minesweeper.engine.contract import CELLS, FUNCTIONS, SIDE
from minesweeper.engine.runner.worker import items_of
from minesweeper.engine.wording import counted

# A fair deal breaks the limits below less than once in ten billion runs: see docs/marking.md.
DEALS = 180
BOMBS = 40
TOUCHING_PAIRS = range(400, 1800)
LOPSIDED = math.sqrt(15 * DEALS * BOMBS)
HALVES = {
    "the top half of the board": set(range(CELLS // 2)),
    "the middle eight rows": set(range(CELLS // 4, CELLS * 3 // 4)),
    "the left half of the board": {cell for cell in range(CELLS) if cell % SIDE < SIDE // 2},
    "even-numbered cells": set(range(0, CELLS, 2)),
}

ZERO = Mistake(
    "bomb-before-base-case",
    "A bomb is placed when none is wanted",
    "When no bombs are wanted, there is nothing to pick.",
    "Trace the call by hand with number = 0. What is the first thing that it does?",
)
REPEATS = Mistake(
    "repeated-pick-counted",
    "A repeated pick is counted as a new bomb",
    "Adding a cell that the set already holds changes nothing, so the set ends up short.",
    "Decide what should happen when the random pick is a cell that you already have.",
)
COUNT = Mistake(
    "bomb-count",
    "The wrong number of bombs is placed",
    "The set has to end up with exactly `number` cells, whatever `number` is.",
    "Trace the calls by hand with number = 1, and watch the base case.",
)
COUNTS_TWICE = Mistake(
    "counts-down-and-compares",
    "It counts down and also compares the length",
    "The set grows while the number that it is compared with shrinks, so they meet half-way, or "
    "pass each other.",
    "Decide what `number` means: the bombs still to place, or the size of the finished set.",
)
OFF_BOARD = Mistake(
    "bomb-off-board",
    "A bomb is not one of the cells 0 to 255",
    "Each bomb is one whole number from `possibilities`. Some random functions include their "
    "upper limit, and some return a list.",
    "Look up exactly what your random function can return.",
)
SAME_BOARD = Mistake(
    "same-board",
    "The same board comes up again",
    "Either the picks are not random, or the random generator is restarted from a fixed seed.",
    "Call your function twice and compare the results. Look at the pick, and for any seed.",
)
NEVER_PICKED = Mistake(
    "cell-never-picked",
    "Some cells can never hold a bomb",
    "Every cell from 0 to 255 needs its chance, the first and the last included.",
    "Work out the smallest and the largest cell that your pick can give.",
)
UNEVEN = Mistake(
    "uneven-picks",
    "Some boards are far likelier than others",
    "Each pick should give every free cell the same chance.",
    "Make a new random pick from the whole board for every bomb.",
)


class BombsJudge(Judge):
    checks: ClassVar = {
        "first": Check("places one bomb, or none", 2),
        "count": Check("places exactly as many bombs as it is asked for", 4),
        "random": Check("gives every cell the same chance", 4),
    }

    def describe(self, case: Case) -> str:
        return f"Asked for {counted(case.given['number'], 'bomb')}"

    def takes_no_work(self, case: Case) -> bool:
        return not case.given["number"]

    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        asked, number = self.describe(case), case.given["number"]
        picks = _picks(outcome)
        if picks is None or (outcome.value is None and number and not picks):
            yield unusable(asked, outcome, "a set")
            return
        if outcome.value is None:
            yield unusable(asked, outcome, "the set", cost=5, answer=picks)
        elif outcome.value["kind"] not in ("set", "frozenset"):
            yield unusable(asked, outcome, "a set", cost=2)
        if strays := [pick for pick in picks if type(pick) is not int or not 0 <= pick < CELLS]:
            happened = f"{asked}, it put one on {show(strays[0])}."
            yield Finding(happened, OFF_BOARD, cost=3 if type(strays[0]) is int else 0)
            if any(type(stray) is not int for stray in strays):
                return
        placed = len(set(picks))
        if placed != number or len(picks) != number:
            happened = f"{asked}, it placed {placed}"
            if len(picks) != placed:
                happened += f" in {len(picks)} picks"
            if number == 0:
                yield Finding(f"{happened}.", ZERO)
            elif abs(placed - number) > max(1, number // 2):
                yield Finding(f"{happened}.", COUNT)
            else:
                yield Finding(f"{happened}.", COUNT, cost=4)

    def refine(
        self, finding: Finding, outcome: CallResult, batch: Batch, outline: Outline
    ) -> Finding:
        overshot = outcome.error and outcome.error.kind in ("RecursionError", "IndexError")
        line = outline.clues.get(FUNCTIONS[1], {}).get("counts_twice")
        if line and (finding.mistake is COUNT or overshot):
            return finding.caused_by(COUNTS_TWICE, line)
        if finding.mistake is COUNT and _is_short_by_chance(batch):
            return finding.caused_by(REPEATS)
        return super().refine(finding, outcome, batch, outline)

    def judge_together(self, check: str, outcomes: list[CallResult]) -> Iterator[Finding]:
        if check != "random":
            return
        boards = [frozenset(_picks(outcome) or ()) for outcome in outcomes]
        times = Counter(chain(*boards))
        dealt = f"In {len(boards)} boards of {BOMBS} bombs"
        if len(set(boards)) < len(boards):
            yield Finding(f"{dealt}, it dealt only {len(set(boards))} different.", SAME_BOARD)
        elif never := [cell for cell in range(CELLS) if not times[cell]]:
            cost = 2 if len(never) <= 2 else 0
            yield Finding(f"{dealt}, it never used {listed(never)}.", NEVER_PICKED, cost=cost)
        elif unevenness := _unevenness(boards, times):
            yield Finding(f"{dealt}, {unevenness}.", UNEVEN)


def same_start(fresh_deals: list[CallResult], seed_line: int | None) -> Iterator[Finding]:
    """A seed fixed at the top level deals varied boards, but the same ones in every run."""
    boards = [_picks(outcome) or [] for outcome in fresh_deals]
    full = [frozenset(board) for board in boards if len(board) >= BOMBS]
    if seed_line and len(set(full)) < len(full):
        happened = "Each time the program starts, it deals the same first board."
        yield Finding(happened, SAME_BOARD, line=seed_line, cost=2)


def _picks(outcome: CallResult) -> list[Any] | None:
    """A function that fills the set but forgets to return it is judged on that set."""
    return items_of(outcome.argument if outcome.value is None else outcome.value)


def _is_short_by_chance(batch: Batch) -> bool:
    """Whether the sets are as big as `number` picks with repeats would make them."""
    sizes = [
        (given["number"], len({pick for pick in _picks(outcome) or () if type(pick) is int}))
        for given, outcome in zip(batch.inputs, batch.outcomes, strict=False)
    ]
    lost = sum(number - placed for number, placed in sizes)
    repeats = sum(number - CELLS * (1 - (1 - 1 / CELLS) ** number) for number, _ in sizes)
    varies = len(set(sizes)) > len(dict(sizes))
    return varies and all(n >= placed for n, placed in sizes) and 0.6 < lost / repeats < 1.4


def _unevenness(boards: list[frozenset[int]], times: Counter[int]) -> str:
    favourite, most = times.most_common(1)[0]
    if most > len(boards) // 2:
        return f"cell {favourite} had a bomb {most} times"
    for name, half in HALVES.items():
        inside = sum(times[cell] for cell in half)
        if abs(inside - times.total() / 2) > LOPSIDED:
            return f"{inside / times.total():.0%} of the bombs were in {name}"
    touching = sum(cell + 1 in board for board in boards for cell in board)
    full_boards = abs(times.total() / len(boards) - BOMBS) < BOMBS / 8  # else chance gives another
    if full_boards and touching not in TOUCHING_PAIRS:
        return f"bombs stood side by side {touching} times, where chance gives about 1100"
    return ""
