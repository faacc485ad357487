"""How a won game's clicks compare with the fewest, and which of them were wasted."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.textboard import Layout
from minesweeper.engine.wording import counted
from minesweeper.play.game import Action, Move, Status
from minesweeper.play.record import Record, Timeline, Unranked, counted_clicks
from minesweeper.solver.clicks import short_solution
from minesweeper.solver.frames import Mark, Page

PACE = 0.5  # seconds between the clicks of a short solution


class Waste(Enum):
    """What to say of one such click, and of them all."""

    IDLE = "it changed nothing", "Each changed nothing, but still counts as a click."
    UNDONE = (
        "this flag went on and came off again",
        "A flag went on and came off again, which costs two clicks.",
    )
    UNUSED_FLAG = (
        "no chord needed this flag",
        "No chord needed a flag here. A flag saves clicks only when you chord beside it.",
    )
    EARLY = (
        "a later click would have opened the same cells",
        "A later chord or opening would have dug the same cells for free.",
    )

    def __init__(self, reason: str, lesson: str) -> None:
        self.reason, self.lesson = reason, lesson


@dataclass(frozen=True)
class ClickComparison:
    used: int
    solution: Record  # the shortest that was found, to be played back
    exact: bool

    @property
    def text(self) -> str:
        used, fewest = counted(self.used, "click"), len(self.solution.moves)
        if self.used > fewest:
            return f"{used}; {fewest:,} would do" + (", and no fewer." if self.exact else ".")
        if self.exact:
            return f"{used}: perfect. It cannot be done in fewer."
        if self.used == fewest:
            return f"{used}: you matched the shortest solution found."
        return f"{used}: you beat the shortest solution found, of {fewest:,}."

    def savings(self, wasted: int) -> str:
        """How much of the gap to the fewest is waste, and how much is the route."""
        rest = self.used - wasted - len(self.solution.moves)
        route = f"; a better route saves {rest:,} more" if rest > 0 else ""
        return f"{wasted:,} wasted{route}."


def is_comparable(record: Record, status: Status) -> bool:
    """Whether the board was cleared by the usual rules."""
    is_usual = not record.settings.flag_win and Unranked.FAULTY_RULES not in record.unranked
    return is_usual and status is Status.WON


def compare_clicks(record: Record) -> ClickComparison:
    """Of a comparable game. It takes up to a second."""
    settings = record.settings
    found = short_solution(Layout(settings.rows, settings.cols, record.mines or frozenset()))
    moves = tuple(Move(Action(do), cell, n * PACE) for n, (do, cell) in enumerate(found.clicks))
    solution = replace(
        record, moves=moves, seconds=moves[-1].seconds, unranked=frozenset({Unranked.SEEDED})
    )
    return ClickComparison(len(counted_clicks(record.moves)), solution, found.exact)


def wasted_clicks(record: Record, timeline: Timeline) -> dict[int, Waste]:
    """Moves of a comparable game, by index, such that it still wins with all of them left out."""
    game, moves, mines = timeline.end, record.moves, record.mines or frozenset()
    around = neighbour_table(record.settings.rows, record.settings.cols)
    changes = timeline.changes
    wasted = {index: Waste.IDLE for index, changed in enumerate(changes) if not changed}
    digs = [n for n, move in enumerate(moves) if changes[n] and move.action is not Action.FLAG]

    opened_later: set[int] = set()  # by a move that is kept, and before a chord starts from it
    first_use: dict[int, int] = {}  # for each mine, the first kept chord beside it
    for index in reversed(digs[1:]):  # nobody can do without a first dig
        (action, cell, _), opened = moves[index], set(changes[index]) - mines
        if opened <= opened_later:
            wasted[index] = Waste.EARLY
            continue
        blanks = (each for each in opened if not game.board[each])
        opened_later.update(opened, *(around[blank] for blank in blanks))
        if action is Action.CHORD:
            opened_later.update(around[cell])
            opened_later.discard(cell)
            first_use |= dict.fromkeys(mines.intersection(around[cell]), index)

    toggles: dict[int, list[int]] = defaultdict(list)
    for index, move in enumerate(moves):
        if move.action is Action.FLAG and changes[index]:
            toggles[move.cell].append(index)
    for cell, indices in toggles.items():
        wasted |= dict.fromkeys(indices, Waste.UNDONE)
        if cell in first_use:
            del wasted[max(index for index in indices if index < first_use[cell])]
        elif len(indices) % 2:
            wasted[indices[-1]] = Waste.UNUSED_FLAG
    return {index: wasted[index] for index in counted_clicks(moves) if index in wasted}


def waste_pages(record: Record, wasted: Mapping[int, Waste]) -> list[Page]:
    """A page for each kind, the commonest first, to be shown on the finished board."""
    cells: dict[Waste, list[int]] = defaultdict(list)
    for index, kind in wasted.items():
        cells[kind].append(record.moves[index].cell)
    return [
        Page(
            f"{counted(len(clicked), 'click')} wasted",
            kind.lesson,
            dict.fromkeys(clicked, Mark.WASTED),
            dims=True,
        )
        for kind, clicked in sorted(cells.items(), key=lambda item: -len(item[1]))
    ]
