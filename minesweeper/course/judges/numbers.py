"""Part 2: number_values."""

from collections.abc import Iterator
from typing import Any, ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.judges.base import Check, Finding, Judge, diagram, listed
from minesweeper.course.results import Diagram, Mistake
from minesweeper.course.runner import CallResult, show
from minesweeper.course.worker.protocol import grid_from
from minesweeper.engine.contract import BOMB, CELLS, SIDE
from minesweeper.engine.runner.worker import items_of

LEGEND = "b is a bomb."

ROWS_WRAP = Mistake(
    "rows-wrap",
    "Rows wrap round",
    "In the flat list, the last cell of one row sits next to the first cell of the next row. "
    "On the board they are on opposite sides.",
    "Find cells 15 and 16 in grid.xlsx. How can your code tell that a cell is on an edge?",
)
NEGATIVE_INDEX = Mistake(
    "negative-index",
    "A step off the top lands on the bottom",
    "Python reads a negative index from the end of the list, without any error.",
    "Work out which indices your code looks at for a cell in the top row.",
)
BOMB_LOST = Mistake(
    "bomb-overwritten",
    'A bomb does not end up as "b"',
    'A cell with a bomb holds the small letter "b", even when other bombs are next to it.',
    "Check what your code writes on a cell that is itself a bomb.",
)
AS_TEXT = Mistake(
    "counts-as-text",
    "The counts are text, not numbers",
    "To Python, '1' and 1 are different values, and Part 3 looks for the number 0.",
    "Store each count as a whole number.",
)
AS_FLOAT = Mistake(
    "counts-as-floats",
    "The counts are not whole numbers",
    "1.0 is a float, and the game needs an int. Dividing with / always gives a float.",
    "Find the step where the count first gains its decimal point.",
)
UNTOUCHED = Mistake(
    "grid-untouched",
    "The grid is not filled in",
    "After the call, the list that was passed in has no counts, and no other was returned.",
    "Print each count as you store it. Is that line reached, and does it change the given list?",
)
SHAPE = Mistake(
    "grid-shape",
    "The grid changes its size or shape",
    "The grid arrives with 256 cells, and has to stay one flat list of 256.",
    "Replace the values of cells, without adding or removing any.",
)
NO_DIAGONALS = Mistake(
    "diagonals-missed",
    "Diagonal neighbours are left out",
    "For counting bombs, a cell has up to eight neighbours, not four.",
    "Pick a cell in grid.xlsx and list all the cells that touch it, even at a corner.",
)
OFFSETS = Mistake(
    "wrong-neighbours",
    "The wrong cells are taken for neighbours",
    "A neighbour is missing, counted twice, or not next to the cell at all.",
    "Pick a cell in grid.xlsx, list the eight around it, and compare with what your code visits.",
)
NOT_ADDED = Mistake(
    "counts-not-added",
    "Bombs are not added up",
    "A cell next to several bombs counts every one of them, up to 8.",
    "Follow the marked cell through your code, one bomb at a time.",
)
EDGE_MISSED = Mistake(
    "edge-too-strict",
    "A real neighbour at the edge is left out",
    "The cells of the first and last rows and columns count, and are counted, like any other.",
    "Check each comparison at its limit: 0 and 15 are rows and columns, 0 and 255 are cells.",
)
MISCOUNT = Mistake(
    "miscount",
    "A count is wrong",
    "Each cell without a bomb holds the number of bombs that touch it.",
    "Count the marked cell by hand, then print the cells that your code looks at for it.",
)
VAGUE = (OFFSETS, EDGE_MISSED, MISCOUNT, NOT_ADDED)
STEPS = (1, SIDE - 1, SIDE, SIDE + 1)  # between neighbours in the flat list


class NumbersJudge(Judge):
    checks: ClassVar = {
        "straight": Check("numbers the cells above, below and beside a bomb", 2),
        "one": Check("numbers all eight cells around a bomb", 2),
        "several": Check("adds up bombs that are close together", 2),
        "sides": Check("stops at the left and right edges", 2),
        "ends": Check("stops at the top and bottom edges", 2),
        "corners": Check("handles the four corners", 2),
        "boards": Check("numbers whole boards", 3),
    }

    def describe(self, case: Case) -> str:
        bombs = case.given["bombs"]
        if not 0 < len(bombs) <= 8:
            return f"On a board with {len(bombs)} bombs"
        return f"With {'bombs' if len(bombs) > 1 else 'one bomb'} on {listed(bombs)}"

    def takes_no_work(self, case: Case) -> bool:
        return len(case.given["bombs"]) in (0, CELLS)

    def sketch(self, case: Case) -> Diagram | None:
        bombs = case.given["bombs"]
        return diagram({"expected": case.expected}, bombs, LEGEND) if 0 < len(bombs) <= 8 else None

    def answer(self, case: Case, outcome: CallResult) -> str:
        return "".join(cell if cell == BOMB else str(int(cell)) for cell in _grid(outcome))

    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        expected = grid_from(case.expected)
        grid = _grid(outcome)
        situation = self.describe(case)
        if grid == expected:
            if float in map(type, grid):
                first = next(cell for cell in grid if type(cell) is float)
                yield Finding(f"{situation}, a cell holds {first}.", AS_FLOAT, cost=4)
            return
        if len(grid) != CELLS:
            yield Finding(f"{situation}, the grid ended up with {len(grid)} items.", SHAPE)
            return
        if texts := [cell for cell in grid if isinstance(cell, str) and cell.isdecimal()]:
            yield Finding(f"{situation}, a cell holds {texts[0]!r}.", AS_TEXT, cost=4)
            grid = [int(cell) if cell in texts else cell for cell in grid]
        wrong = [cell for cell in range(CELLS) if grid[cell] != expected[cell]]
        bombs = case.given["bombs"]
        if case.check == "straight":  # the slanting neighbours have a check of their own
            wrong = [cell for cell in wrong if abs(cell - bombs[0]) not in (SIDE - 1, SIDE + 1)]
        if lost := [cell for cell in wrong if expected[cell] == BOMB]:
            yield self._finding(case, grid, lost, BOMB_LOST, cost=5)
        if counts := [cell for cell in wrong if expected[cell] != BOMB]:
            yield self._finding(case, grid, counts, _diagnose(case, grid, expected, counts))

    def _finding(
        self, case: Case, grid: list[Any], wrong: list[int], mistake: Mistake, cost: int = 0
    ) -> Finding:
        bombs, cell = case.given["bombs"], wrong[0]
        small = len(bombs) <= 8

        def draw() -> Diagram:
            panels = {"expected": case.expected, "yours": [_symbol(value) for value in grid]}
            around = [cell, *bombs] if small else [cell]
            return diagram(panels, around, LEGEND, wrong, margin=1 if small else 2)

        happened = (
            f"{self.describe(case)}, cell {cell} should hold {grid_from(case.expected[cell])[0]!r} "
            f"but holds {show(grid[cell])}."
        )
        vague = mistake in VAGUE or (case.check == "corners" and not cost)  # two edges meet there
        return Finding(happened, mistake, draw, cost=cost, vague=vague, cell=None if cost else cell)


def _grid(outcome: CallResult) -> list[Any]:
    """As in the game: the grid that is returned if there is one, else the one passed in."""
    returned = items_of(outcome.value) or []
    return returned if len(returned) == CELLS else items_of(outcome.argument) or []


def _symbol(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 2 and text.isprintable() and text.strip() else "?"


def _diagnose(case: Case, grid: list[Any], expected: list[Any], wrong: list[int]) -> Mistake:
    if not all(isinstance(grid[cell], int) for cell in wrong):
        return MISCOUNT
    if all(value in (0, BOMB) for value in grid) and case.check in ("straight", "one"):
        return UNTOUCHED
    too_high = [cell for cell in wrong if grid[cell] > expected[cell]]
    bombs = case.given["bombs"]
    if case.check in ("straight", "one"):
        cut_short = len(wrong) > 1 and all(value in (0, BOMB) for value in grid[wrong[0] :])
        if cut_short or len(wrong) > SIDE or any(grid[cell] not in (0, 1) for cell in wrong):
            return MISCOUNT
        row, col = divmod(bombs[0], SIDE)
        slanted = all(cell // SIDE != row and cell % SIDE != col for cell in wrong)
        return NO_DIAGONALS if slanted and len(wrong) == 4 and not too_high else OFFSETS
    if case.check == "several":
        capped = not too_high and all(expected[cell] > 1 and grid[cell] for cell in wrong)
        return NOT_ADDED if capped else MISCOUNT
    if len(bombs) != 1:
        return MISCOUNT
    if not too_high:
        return EDGE_MISSED
    row, col = divmod(bombs[0], SIDE)
    gaps = [abs(cell - bombs[0]) for cell in too_high]
    if not all(min(gap, CELLS - gap) in STEPS for gap in gaps):
        return MISCOUNT  # no step between neighbours leads there, even round an edge
    if any(abs(cell // SIDE - row) >= SIDE - 2 for cell in too_high):
        return NEGATIVE_INDEX
    return ROWS_WRAP if any(abs(cell % SIDE - col) == SIDE - 1 for cell in too_high) else MISCOUNT
