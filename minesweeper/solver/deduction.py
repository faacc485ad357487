"""Reasoning as a person does it: clues, single deductions, chains of them, and their names.

A clue says how many mines lie in a set of hidden cells.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from math import inf
from sys import maxsize
from typing import NamedTuple

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.frames import Technique
from minesweeper.solver.odds.budget import Budget

Known = Mapping[int, bool]  # whether each decided cell is a mine


class Clue(NamedTuple):
    numbers: tuple[int, ...]  # the open cells that say so; none for the mine count
    cells: frozenset[int]
    mines: int

    def given(self, known: Known) -> "Clue":
        """What is left to say once these cells are decided."""
        decided = known.keys() & self.cells
        if not decided:
            return self
        found = sum(map(known.__getitem__, decided))
        return Clue(self.numbers, self.cells - decided, self.mines - found)


NOTHING = Clue((), frozenset(), 0)


def denial(cell: int, mine: bool) -> Clue:
    """The opposite of what is to be proved."""
    return Clue((), frozenset({cell}), int(not mine))


def clues_at(position: Position, cells: Iterable[int], mines: Container[int] = ()) -> list[Clue]:
    """A clue for each of these that is a number beside a hidden cell, less known `mines`."""
    around, numbers, clues = neighbour_table(position.rows, position.cols), position.numbers, []
    for cell in sorted(cells):
        if (number := numbers[cell]) is not None:
            hidden = [other for other in around[cell] if numbers[other] is None]
            if left := frozenset([other for other in hidden if other not in mines]):
                clues.append(Clue((cell,), left, number - len(hidden) + len(left)))
    return clues


def clues_near(position: Position, cells: Iterable[int], rings: int) -> list[Clue]:
    """The clues that touch these cells, then those that share a cell with them, and so on.

    Flags count as known mines.
    """
    for _ in range(rings):
        clues = clues_at(position, position.around(cells), position.flags)
        cells = covered(clues)
    return clues


def read_clues(position: Position, mines: Collection[int] = ()) -> tuple[list[Clue], Clue]:
    """Every number's clue, and one for the count, less known `mines`."""
    hidden = frozenset(position.hidden).difference(mines)
    cells = range(len(position.numbers))
    is_early = 2 * len(hidden) > len(cells)  # start from the open cells or the hidden: the fewer
    clues = clues_at(position, cells if is_early else position.around(hidden), mines)
    return clues, Clue((), hidden, position.mines - len(mines))


def evident_mines(clues: Iterable[Clue]) -> frozenset[int]:
    """Those that one number shows at a glance, because it has no hidden cell to spare."""
    return covered(clue for clue in clues if clue.mines == len(clue.cells))


def covered(clues: Iterable[Clue]) -> frozenset[int]:
    return frozenset(cell for clue in clues for cell in clue.cells)


def by_cell(clues: Iterable[Clue]) -> defaultdict[int, list[Clue]]:
    touching = defaultdict(list)
    for clue in clues:
        for cell in clue.cells:
            touching[cell].append(clue)
    return touching


def linked(start: Clue, touching: Mapping[int, list[Clue]]) -> Iterator[Clue]:
    """`start` and every clue joined to it through shared cells, nearest first."""
    group, seen = [start], {start}
    for clue in group:
        yield clue
        for cell in sorted(clue.cells):
            fresh = [other for other in touching.get(cell, ()) if other not in seen]
            seen.update(fresh)
            group += fresh


def groups(clues: Collection[Clue]) -> list[list[Clue]]:
    """The clues in groups that share no cell with each other."""
    touching = by_cell(clues)
    found: list[list[Clue]] = []
    seen: set[Clue] = set()
    for clue in clues:
        if clue not in seen:
            found.append(list(linked(clue, touching)))
            seen.update(found[-1])
    return found


# One deduction. Every kind is the same comparison of two clues.
#
# The `needy` clue puts as many mines as it can in the cells that it alone touches, and the rest in
# the cells it shares with the `limit` clue. If that rest is all the limit allows, the needy clue's
# own cells are mines and the limit's own cells are safe. Comparing a number with NOTHING gives the
# two rules for a single number, and comparing several with the mine count gives counting.


class Rule(IntEnum):
    """The value is how hard a person finds it."""

    ONE_NUMBER = 1
    TWO_NUMBERS = 3
    MINES_RUN_OUT = 4
    CELLS_RUN_OUT = 5


COUNTING = (Rule.MINES_RUN_OUT, Rule.CELLS_RUN_OUT)


@dataclass(eq=False)
class Deduction:
    rule: Rule
    needy: Clue
    limit: Clue
    uses: Known  # cells decided earlier, and already taken out of both clues

    def __post_init__(self) -> None:
        self.numbers = self.needy.numbers + self.limit.numbers
        self.mines = self.needy.cells - self.limit.cells
        self.safe = self.limit.cells - self.needy.cells
        self.decided = self.mines | self.safe

    @classmethod
    def compare(cls, needy: Clue, limit: Clue, known: Known) -> "Deduction":
        """Compare two numbers, or one with NOTHING, using only the known cells that matter."""
        uses = {cell: False for cell in needy.cells - limit.cells if known.get(cell) is False}
        uses |= {cell: True for cell in limit.cells - needy.cells if known.get(cell)}
        rule = Rule.TWO_NUMBERS if needy.numbers and limit.numbers else Rule.ONE_NUMBER
        return cls(rule, needy.given(uses), limit.given(uses), uses)

    @property
    def impossible(self) -> bool:
        return _slack(self.needy, self.limit) < 0

    @property
    def length(self) -> float:
        """About how many frames tell it. Each number to be added up counts for a little more."""
        if self.rule in COUNTING:
            return 3 + len(self.numbers) / 4 if self.numbers else 1
        if self.rule is Rule.ONE_NUMBER:
            return 1
        return 2.5 if self.mines and self.safe and not self.impossible else 2


def is_telling(needy: Clue, limit: Clue) -> bool:
    """Whether the comparison decides a cell or shows a contradiction."""
    room = _slack(needy, limit)
    return room < 0 or (room == 0 and needy.cells != limit.cells)


def _slack(needy: Clue, limit: Clue) -> int:
    """How many more mines `limit` has room for, beyond those that `needy` must give it."""
    return limit.mines - needy.mines + len(needy.cells - limit.cells)


# Reasons forward from the clues as a person would, always by the easiest rule that works.

MAX_RIVALS = 100  # last steps whose proofs are compared
MAX_PACKINGS = 12


class Chain:
    def __init__(self, clues: Collection[Clue], budget: Budget | None = None) -> None:
        self.known: dict[int, bool] = {}
        self._left = {clue: clue for clue in clues}  # each clue, given what is known
        self._budget = budget or Budget(maxsize, seconds=inf)
        self._touching = by_cell(clues)
        self._unread = dict.fromkeys(clues)  # dicts, as sets that keep their order
        self._uncompared = dict.fromkeys(clues)
        self._reasons: dict[int, tuple[Deduction, ...]] = defaultdict(tuple)
        self._order: dict[Deduction, int] = {}

    def reach(self, cells: frozenset[int], count: Clue | None = None) -> list[Deduction]:
        """The easiest steps that decide one of `cells`, or none if the rules run out first."""
        for steps in self.rounds(count):
            if last := [step for step in steps if cells & step.decided]:
                return self._easiest(last)
        return []

    def fork(self) -> "Chain":
        """A copy that knows as much, and can go its own way."""
        self._budget.spend(20 + len(self._left) + len(self._order))
        fork = copy(self)
        fork.known, fork._left, fork._order = {**self.known}, {**self._left}, {**self._order}
        fork._unread, fork._uncompared = {**self._unread}, {**self._uncompared}
        fork._reasons = self._reasons.copy()
        return fork

    def unsettled(self) -> list[Clue]:
        """What is left of each clue that still has undecided cells."""
        return [clue for clue in self._left.values() if clue.cells]

    def steps_behind(self, cells: Iterable[int]) -> list[Deduction]:
        """Few steps that decide all these known cells, in the order they were taken."""
        wanted, done, steps = set(cells), set[int](), []
        while wanted:
            if reasons := self._reasons.get(wanted.pop()):
                self._budget.spend(10 * len(reasons))
                step = max(
                    reasons, key=lambda reason: (len(reason.decided & wanted), -len(reason.uses))
                )
                steps.append(step)
                first_decided = {cell for cell in step.decided if step in self._reasons[cell]}
                done |= first_decided
                wanted -= first_decided
                wanted |= step.uses.keys() - done
        return sorted(steps, key=self._order.__getitem__)

    def _easiest(self, last_steps: list[Deduction]) -> list[Deduction]:
        rivals = sorted(last_steps, key=lambda step: len(step.uses))[:MAX_RIVALS]
        proofs = ([*self.steps_behind(step.uses), step] for step in rivals)
        return min(proofs, key=lambda proof: sum(step.rule for step in proof))

    def rounds(self, count: Clue | None = None) -> Iterator[list[Deduction]]:
        """All the steps of the easiest rule that works; then the same, given what they decide."""
        while steps := [*self.read()] or [*self.compare()] or [*self.count(count)]:
            yield steps
            learned: dict[int, bool] = {}
            for step in steps:
                self._order[step] = len(self._order)
                for cell in step.decided:
                    mine = cell in step.mines
                    if cell not in self.known and learned.setdefault(cell, mine) == mine:
                        self._reasons[cell] += (step,)
            self.learn(learned)

    def learn(self, learned: dict[int, bool]) -> None:
        self.known |= learned
        changed = dict.fromkeys(clue for cell in learned for clue in self._touching[cell])
        self._left |= {clue: clue.given(self.known) for clue in changed}
        self._unread |= changed
        self._uncompared |= changed

    def read(self) -> Iterator[Deduction]:
        """What each number shows by itself, of those that have changed since the last call."""
        clues, self._unread = self._unread, {}
        self._budget.spend(50 * len(clues))
        for clue in clues:
            _, cells, mines = self._left[clue]
            if mines < 0 or (cells and mines == 0):
                yield Deduction.compare(NOTHING, clue, self.known)
            elif mines > len(cells) or (cells and mines == len(cells)):
                yield Deduction.compare(clue, NOTHING, self.known)

    def compare(self) -> Iterator[Deduction]:
        """The same for each pair of numbers that share a cell."""
        clues, self._uncompared = self._uncompared, {}
        pairs: dict[tuple[Clue, Clue], None] = {}
        for clue in clues:
            for cell in self._left[clue].cells:
                for other in self._touching[cell]:
                    pairs[clue, other] = pairs[other, clue] = None
        self._budget.spend(20 * len(pairs))
        for needy, limit in pairs:
            if is_telling(self._left[needy], self._left[limit]):
                yield Deduction.compare(needy, limit, self.known)

    def count(self, count: Clue | None) -> Iterator[Deduction]:
        """The first comparison with the mine count that tells anything."""
        if count is None:
            return
        rest = count.given(self.known)
        clues = self.unsettled()
        self._budget.spend(len(count.cells) + 10 * MAX_PACKINGS * len(clues))
        for pack in chain([NOTHING], _packings(clues)):
            for rule, needy, limit in (
                (Rule.MINES_RUN_OUT, pack, rest),
                (Rule.CELLS_RUN_OUT, rest, pack),
            ):
                if is_telling(needy, limit):
                    yield Deduction(rule, needy, limit, self._counted(pack, rule))
                    return

    def _counted(self, pack: Clue, rule: Rule) -> Known:
        """The known cells that a count rests on. One that is in just one number cancels out."""
        whole = (clue for clue in self._left if clue.numbers[0] in pack.numbers)
        times = Counter(cell for clue in whole for cell in clue.cells)
        return {
            cell: mine
            for cell, mine in self.known.items()
            if times[cell] > 1 or (not times[cell] and mine == (rule is Rule.MINES_RUN_OUT))
        }


def _packings(clues: list[Clue]) -> Iterator[Clue]:
    """Some sets of clues that share no cell, each added up into one clue."""
    most_mines = sorted(clues, key=lambda clue: (-clue.mines, len(clue.cells)))
    most_safe = sorted(clues, key=lambda clue: (clue.mines - len(clue.cells), len(clue.cells)))
    for first in most_mines[:MAX_PACKINGS]:
        for order in (most_mines, most_safe):
            pack, taken = [], set[int]()
            for clue in (first, *order):
                if taken.isdisjoint(clue.cells):
                    pack.append(clue)
                    taken |= clue.cells
            yield added_up(pack)


def added_up(clues: Collection[Clue]) -> Clue:
    """What clues that share no cell say together."""
    numbers = tuple(sorted(number for clue in clues for number in clue.numbers))
    return Clue(numbers, covered(clues), sum(clue.mines for clue in clues))


# The names that players give to deductions.

# By the mines that the two numbers still need: as they stand, and once their flags are taken away.
_PAIRS = {
    (1, 1): (Technique.ONE_ONE, Technique.REDUCED_ONE_ONE),
    (1, 2): (Technique.ONE_TWO, Technique.REDUCED_ONE_TWO),
}


def technique_of(position: Position, step: Deduction) -> Technique:
    """`step` has every known cell taken out of it."""
    if step.rule in COUNTING:
        return Technique.COUNTING
    if not step.needy.numbers:
        return Technique.ALL_FOUND
    if not step.limit.numbers:
        (number,) = step.numbers
        is_diagonal = any(all(_gap(position, number, cell)) for cell in step.mines)
        is_corner = position.numbers[number] == 1 and is_diagonal
        return Technique.CORNER if is_corner else Technique.NO_SPARE_CELL
    needy, limit = step.numbers
    down, across = _gap(position, needy, limit)
    needs = step.limit.mines, step.needy.mines
    if abs(down) + abs(across) != 1:
        return Technique.TWO_NUMBERS
    either_side = {(across, down), (-across, -down)}
    if {_gap(position, limit, cell) for cell in step.needy.cells} == either_side:
        return Technique.HOLE
    is_reduced = needs != (position.numbers[limit], position.numbers[needy])
    return _PAIRS[needs][is_reduced] if needs in _PAIRS else Technique.TWO_NUMBERS


def from_the_other_end(
    position: Position, step: Deduction, others: Iterable[Deduction]
) -> tuple[Technique, Deduction] | None:
    """The 1-2 that faces this one, so that the two make a 1-2-1 or a 1-2-2-1."""
    if technique_of(position, step) is not Technique.ONE_TWO:
        return None
    two, one = step.numbers
    onward = two - one
    patterns = {
        (two, two + onward): Technique.ONE_TWO_ONE,
        (two + onward, two + 2 * onward): Technique.ONE_TWO_TWO_ONE,
    }
    for other in others:
        if other.numbers in patterns and technique_of(position, other) is Technique.ONE_TWO:
            return patterns[other.numbers[0], other.numbers[1]], other
    return None


def _gap(position: Position, start: int, end: int) -> tuple[int, int]:
    (row, col), (to_row, to_col) = divmod(start, position.cols), divmod(end, position.cols)
    return to_row - row, to_col - col
