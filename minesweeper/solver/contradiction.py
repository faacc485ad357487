"""What is at fault in an impossible position, and which mine counts its numbers allow."""

from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import reduce
from itertools import accumulate, islice

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.solver.deduction import (
    NOTHING,
    Clue,
    by_cell,
    covered,
    groups,
    linked,
    read_clues,
)
from minesweeper.solver.odds.budget import Budget, OverBudget

_EFFORT = 4_000_000, 1.0  # steps and seconds, for each of counting, finding and trimming


def possible_mine_counts(position: Position) -> list[int] | None:
    """In order. Empty if the numbers clash, and None if they are too tangled to tell."""
    if _too_large(position):
        return []
    clues, count = read_clues(position)
    with suppress(OverBudget):
        possible = totals(clues, count.cells, Budget(*_EFFORT))
        return [mines for mines in range(possible.bit_length()) if possible >> mines & 1]
    return None


def numbers_at_fault(position: Position) -> tuple[int, ...]:
    """Numbers that cannot all hold, whatever the mine count. Empty if none are found.

    Without any one of them the others can hold, unless the budget ran out while trimming.
    """
    if alone := _too_large(position):
        return (alone[0],)
    with suppress(OverBudget):
        clash = _nearby_clash(read_clues(position)[0], Budget(*_EFFORT))
        clash = needed(clash, NOTHING, None, Budget(*_EFFORT))
        return tuple(sorted(clue.numbers[0] for clue in clash))
    return ()


def _too_large(position: Position) -> list[int]:
    """The numbers that have fewer hidden neighbours than they need."""
    numbers, around = position.numbers, neighbour_table(position.rows, position.cols)
    return [
        cell
        for cell, number in enumerate(numbers)
        if number and number > sum(numbers[other] is None for other in around[cell])
    ]


def _nearby_clash(clues: list[Clue], budget: Budget) -> list[Clue]:
    """Small patches come first: they are quick to count, and easy to take in."""
    touching, untried, size = by_cell(clues), groups(clues), 8
    while untried:
        for group in untried:
            for start in group[:: size // 8 if len(group) > size else size]:
                patch = list(islice(linked(start, touching), size))
                if not totals(patch, covered(patch), budget):
                    return patch
        untried, size = [group for group in untried if len(group) > size], 2 * size
    return []


# Whether clues can all hold at once, and which of them a contradiction really needs.
#
# A set of possible mine totals is an integer with a bit set for each total.


def totals(clues: Collection[Clue], cells: frozenset[int], budget: Budget) -> int:
    """The numbers of mines that `cells` can hold while every clue holds. 0 if the clues clash."""
    free = len(cells - covered(clues))
    return reduce(_add, (_sweep(group, budget) for group in groups(clues)), (2 << free) - 1)


def needed(clues: list[Clue], denial: Clue, count: Clue | None, budget: Budget) -> list[Clue]:
    """Of clues that rule out `denial`, some that still do, with none to spare.

    If the budget runs out they still rule it out, but some may be spare.
    """

    def possible(mine_totals: int) -> bool:
        return bool(mine_totals >> count.mines & 1 if count else mine_totals)

    spare = set()
    with suppress(OverBudget):
        parts = groups([denial, *clues])
        # Leaving out a clue changes only its own group, so the others are added up just once.
        before = totals([], count.cells - covered([denial, *clues]), budget) if count else 1
        alone = [_sweep(part, budget) for part in reversed(parts[1:])]
        after = reversed([*accumulate(alone, _add, initial=1)])
        for part, later in zip(parts, after, strict=True):
            cells, elsewhere = covered(part), _add(before, later)
            for clue in reversed(part):
                trial = [other for other in part if other != clue]
                if clue != denial and not possible(_add(elsewhere, totals(trial, cells, budget))):
                    spare.add(clue)
                    part = trial
            before = _add(before, totals(part, cells, budget))
    return [clue for clue in clues if clue not in spare]


def _sweep(clues: list[Clue], budget: Budget) -> int:
    """Decide cell after cell, merging the layouts that leave the same mines owed to each clue."""
    slot = {clue: 4 * index for index, clue in enumerate(clues)}  # 4 bits hold what a clue is owed
    touching = by_cell(clues)
    passed: Counter[Clue] = Counter()
    states = {sum(clue.mines << slot[clue] for clue in clues): 1}
    for around in touching.values():
        budget.spend(20 + len(states) * (4 + len(clues) // 50) * len(around))
        passed.update(around)
        room = [(slot[clue], len(clue.cells) - passed[clue]) for clue in around]
        one_mine = sum(1 << shift for shift, _ in room)
        following: dict[int, int] = defaultdict(int)
        for owed, mine_totals in states.items():
            if all(owed >> shift & 15 <= cells_left for shift, cells_left in room):
                following[owed] |= mine_totals
            if all(0 < owed >> shift & 15 <= cells_left + 1 for shift, cells_left in room):
                following[owed - one_mine] |= mine_totals << 1
        states = following
    return states.get(0, 0)


def _add(these: int, those: int) -> int:
    """Every sum of one total from each set."""
    few, many = sorted((these, those), key=int.bit_count)
    sums = 0
    while few:
        sums |= many << few.bit_length() - 1
        few ^= 1 << few.bit_length() - 1
    return sums
