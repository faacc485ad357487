"""Part 3: find_blanks."""

from collections.abc import Iterator
from typing import ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.judges.base import Check, Finding, Judge, diagram, listed, unusable
from minesweeper.course.judges.numbers import NEGATIVE_INDEX, ROWS_WRAP
from minesweeper.course.results import Diagram, Mistake
from minesweeper.course.runner import CallResult, show
from minesweeper.engine.contract import CELLS, SIDE
from minesweeper.engine.runner.worker import items_of

COLLECTIONS = ("list", "tuple", "set", "frozenset")
LEGEND = "S is the start, and * a cell in the list. The other cells show the grid."

GRID_CHANGED = Mistake(
    "grid-changed",
    "The search changes the grid",
    "The game goes on using the grid, so marks left in it spoil the board.",
    "Remember where you have been in a collection of your own.",
)
NUMBERED = Mistake(
    "numbered-cells-listed",
    "Numbered cells are listed",
    "Only cells that hold 0 belong in the list. The game opens the numbers around them itself.",
    "Look at when a cell joins the list: before or after you test its value?",
)
DIAGONAL = Mistake(
    "diagonal-steps",
    "The search takes diagonal steps",
    "Part 2 has eight neighbours, but here only north, south, east and west join two cells.",
    "Count the directions that your search tries from one cell.",
)
NOT_JOINED = Mistake(
    "not-joined",
    "Zeros that are not joined to the start are listed",
    "A zero belongs only if steps north, south, east and west over zeros lead to it.",
    "Look at which cells get to add their neighbours to the search.",
)
STOPS_EARLY = Mistake(
    "search-stops-early",
    "The search misses joined zeros",
    "Every zero that steps north, south, east and west can reach belongs in the list.",
    "Print the cells still to visit on each call, and see where the marked cell drops out.",
)
EDGE_MISSED = Mistake(
    "edge-not-reached",
    "The search does not reach a cell at the edge",
    "The cells of the first and last rows and columns are on the board like any other.",
    "Check each comparison at its limit: 0 and 15 are rows and columns, 0 and 255 are cells.",
)
VALUES = Mistake(
    "values-for-indices",
    "The list holds the cells' values, not their indices",
    "Every blank cell holds 0, so a list of values does not say which cells they are.",
    "Look at what you add to the list: the cell's place in the grid, or what the grid holds there?",
)
NOT_BEGUN = Mistake(
    "nothing-found",
    "The search finds nothing, not even the start",
    "The start is a zero, yet the list comes back empty.",
    "Print what the first call is given and what it hands back. Is the start ever looked at?",
)
STRAY = Mistake(
    "stray-cell",
    "The list holds a cell that does not belong",
    "It should hold the indices of the zeros joined to the start, and nothing else.",
    "Print each cell as it joins the list, with the cell that led to it.",
)
VAGUE = (STRAY, STOPS_EARLY, EDGE_MISSED, NOT_JOINED, NOT_BEGUN, NUMBERED)


class BlanksJudge(Judge):
    checks: ClassVar = {
        "patch": Check("finds a small patch of zeros", 3),
        "diagonal": Check("takes no diagonal steps", 2),
        "sides": Check("stops at the left and right edges", 2),
        "ends": Check("stops at the top and bottom edges", 2),
        "winding": Check("follows long paths and fills wide spaces", 3),
        "boards": Check("finds the right patch on whole boards", 3),
    }

    def describe(self, case: Case) -> str:
        return f"Starting from cell {case.given['start']}"

    def takes_no_work(self, case: Case) -> bool:
        return len(case.expected) == 1

    def sketch(self, case: Case) -> Diagram:
        panel = _panel(case, set(case.expected))
        return diagram({"expected": panel}, case.expected, LEGEND)

    def answer(self, case: Case, outcome: CallResult) -> list[int]:
        return sorted({case.given["start"], *outcome.value["items"]})

    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        situation, grid, start = self.describe(case), case.given["grid"], case.given["start"]
        cells = items_of(outcome.value)
        if cells is None or any(type(cell) is not int for cell in cells):
            others = [cell for cell in case.expected if cell != start]
            yield unusable(situation, outcome, "a list of cell indices", answer=others or [start])
            return
        if outcome.value["kind"] not in COLLECTIONS:
            yield unusable(situation, outcome, "a list", cost=3)
        if (after := items_of(outcome.argument)) is not None:  # sent only if it has changed
            changed = [i for i, value in enumerate(after[:CELLS]) if str(value) != grid[i]]
            change = f"cell {changed[0]} to {show(after[changed[0]])}" if changed else "the grid"
            yield Finding(f"{situation}, it changed {change}.", GRID_CHANGED, cost=5)
        found, expected = {start, *cells}, set(case.expected)
        if found == expected:
            return
        if set(cells) == {0} and len(cells) >= len(expected) - 1 and 0 not in expected:
            happened = f"{situation}, it returned {show(outcome.value)}."
            yield Finding(happened, VALUES, lambda: self.sketch(case))
            return
        extra = _nearest_first(found - expected, start)
        missed = _nearest_first(expected - found, start)
        faults = [f"wrongly lists {listed(extra)}"] if extra else []
        faults += [f"misses {listed(missed)}"] if missed else []
        at_edge = case.check in ("sides", "ends")
        if extra and len(set(cells)) == len(expected) and start not in cells:
            mistake = STRAY  # the right number of cells, but not the right ones
        elif extra:
            mistake = _diagnose(case, extra, missed)
        elif at_edge and all({*divmod(cell, SIDE)} & {0, SIDE - 1} for cell in missed):
            mistake = EDGE_MISSED
        else:
            mistake = NOT_BEGUN if not cells and case.check == "patch" else STOPS_EARLY
        culprit = (extra or missed)[0] % CELLS

        def draw() -> Diagram:
            panels = {"expected": _panel(case, expected), "yours": _panel(case, found)}
            around = [start, culprit] if len(expected) <= SIDE else [culprit]
            wrong = [cell % CELLS for cell in extra + missed]
            return diagram(panels, around, LEGEND, wrong, margin=1 if at_edge else 2)

        vague = mistake in VAGUE
        only_numbers = mistake is NUMBERED and not missed and all(grid[c] != "0" for c in extra)
        happened = f"{situation}, it {' and '.join(faults)}."
        credit = 0.75 if len(extra + missed) == 1 and len(expected) > SIDE else 0
        stray = extra[0] if extra and mistake is not NUMBERED else None
        cost = 7 if only_numbers else 0
        yield Finding(happened, mistake, draw, cost=cost, vague=vague, credit=credit, cell=stray)


def _nearest_first(cells: set[int], start: int) -> list[int]:
    return sorted(cells, key=lambda cell: (abs(cell - start), cell))


def _panel(case: Case, cells: set[int]) -> list[str]:
    panel = list(case.given["grid"])
    for cell in cells:
        panel[cell % CELLS] = "*"
    panel[case.given["start"]] = "S"
    return panel


def _diagnose(case: Case, extra: list[int], missed: list[int]) -> Mistake:
    """The built grids each hold one trap, and a far-off zero that no trap leads to."""
    grid = case.given["grid"]
    if missed or max(extra) >= CELLS or min(extra) < -CELLS:
        return STRAY  # it is not the right search with something added
    if min(extra) < 0:
        return NEGATIVE_INDEX if min(case.expected) < SIDE else STRAY
    if any(grid[cell] != "0" for cell in extra):
        return NUMBERED
    if case.check == "patch" or len(extra) + len(case.expected) >= grid.count("0"):
        return NOT_JOINED
    moves = {
        (abs(cell // SIDE - inside // SIDE), abs(cell % SIDE - inside % SIDE))
        for cell in extra
        for inside in case.expected
    }
    trap, move = {
        "diagonal": (DIAGONAL, (1, 1)),
        "sides": (ROWS_WRAP, (1, SIDE - 1)),
        "ends": (NEGATIVE_INDEX, (SIDE - 1, 0)),
    }.get(case.check, (STRAY, None))
    return trap if move in moves else STRAY
