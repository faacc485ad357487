"""The fewest clicks that clear a known board, which players call ZiNi.

It all follows from which numbers are chorded: a `ChordTable` says what each would cost and open,
and `cheapest` picks the set.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.textboard import Layout

Click = tuple[str, int]  # "dig", "flag" or "chord", and the cell


class ShortSolution(NamedTuple):
    clicks: tuple[Click, ...]
    exact: bool  # whether it is proven that no fewer will do


def fewest_clicks(layout: str) -> list[Click]:
    """Clicks that win this layout, with `*` for a mine: the fewest found in about a second."""
    return list(short_solution(Layout.from_text(layout)).clicks)


@lru_cache(maxsize=8)  # the ending and the review both ask
def short_solution(layout: Layout) -> ShortSolution:
    rows, cols = layout.rows, layout.cols
    if cols > rows:  # the search goes row by row, and short rows leave it less to remember
        mines = frozenset(it % cols * rows + it // cols for it in layout.mines)
        clicks, exact = short_solution(Layout(cols, rows, mines))
        return ShortSolution(tuple((do, it % rows * cols + it // rows) for do, it in clicks), exact)
    table = ChordTable(layout)
    chosen, exact = cheapest(table)
    return ShortSolution(tuple(_clicks(table, chosen)), exact)


def _clicks(table: "ChordTable", chosen: int) -> list[Click]:
    """A dig to start each chain and then its chords; last, a dig for each target that is left."""
    clicks: list[Click] = []
    touched = 0
    while chosen:
        chain = [next(cells_in(chosen))]
        chosen ^= 1 << chain[0]
        clicks.append(("dig", chain[0]))
        for cell in chain:
            touches, reaches = table.chords[cell]
            clicks += [("flag", it) for it in cells_in(touches & table.mines & ~touched)]
            clicks.append(("chord", cell))
            touched |= touches
            chain += cells_in(reaches & chosen)
            chosen &= ~reaches
    return clicks + [("dig", it) for it in cells_in(table.targets & ~touched)]


# What a chord on each number would need and open. A set of cells is an integer, a bit for each.
#
# A *target* is one of the digs that 3BV counts: an opening, or a number that borders none.


class Chord(NamedTuple):
    touches: int  # the mines that it needs flagged, and the targets that it opens
    reaches: int  # the numbers that are open after it, and so can be chorded next


def cells_in(cells: int) -> Iterator[int]:
    while cells:
        yield (lowest := cells & -cells).bit_length() - 1
        cells ^= lowest


def _set_of(cells: Iterable[int]) -> int:
    return sum(1 << it for it in cells)


class ChordTable:
    def __init__(self, layout: Layout) -> None:
        self._around = around = neighbour_table(layout.rows, layout.cols)
        numbers = {it for mine in layout.mines for it in around[mine]} - layout.mines
        blanks = set(range(len(around))) - numbers - layout.mines
        borders = {
            min(opening): {n for blank in opening for n in around[blank]} - opening
            for opening in self._openings(blanks)
        }
        self.mines = _set_of(layout.mines)
        self.targets = _set_of(numbers.difference(*borders.values())) | _set_of(borders)
        near = {it: _set_of((it, *around[it])) for it in sorted(numbers)}
        touches = {it: cells & (self.mines | self.targets) for it, cells in near.items()}
        for opening, border in borders.items():
            opened = _set_of(border)
            for number in border:
                touches[number] |= 1 << opening
                near[number] |= opened
        self.chords = {it: Chord(touches[it], near[it]) for it in near}
        self._drop_needless()

    def _openings(self, blanks: set[int]) -> Iterator[set[int]]:
        while blanks:
            opening = [blanks.pop()]
            for cell in opening:
                opening += blanks.intersection(self._around[cell])
                blanks.difference_update(self._around[cell])
            yield set(opening)

    def most_chains(self, cells: int) -> int:
        """How many separate chains of chords could have one among these cells, at most."""
        count = 0
        while cells:
            count, joined = count + 1, cells
            while joined:  # takes away cells that all reach each other
                cell = joined.bit_length() - 1
                cells ^= 1 << cell
                joined &= self.chords[cell].reaches & cells
        return count

    def _drop_needless(self) -> None:
        """A chord can go if a neighbour opens all that it opens, with no other flag."""
        kept, before = _set_of(self.chords), 0
        while kept != before:
            before = kept
            for cell, (touches, reaches) in list(self.chords.items()):
                reaches &= kept ^ 1 << cell
                rivals = (self.chords[it] for it in self._around[cell] if it in self.chords)
                if any(
                    not ((touches ^ its_touches) & (touches ^ self.mines) or reaches & ~its_reach)
                    for its_touches, its_reach in rivals
                ):
                    kept ^= 1 << cell
                    del self.chords[cell]
        self.chords = {
            cell: Chord(touches, reaches & kept) for cell, (touches, reaches) in self.chords.items()
        }


# The cheapest set of chords, by dynamic programming in reading order.
#
# A set costs a click for each chord, each flag, each *chain* (chords that lead to one another, and
# so need one dig to start them) and each target that it leaves. All that matters to the chords
# still to come is which of their mines and targets are touched, and which of them each chain
# reaches.

STEPS = 45_000  # counted, not timed, so that a board has one answer on every machine
RIVALS = 4  # that each state is compared with
# What a flag, a target not yet opened and a chain are likely to save later. Tuned on Expert.
FLAG_WORTH, TARGET_WORTH, CHAIN_WORTH = 0.45, 0.6, 0.3

Chains = tuple[int, ...]
State = tuple[int, Chains]  # what is touched, and what each chain reaches
States = dict[State, tuple[int, int]]  # to the clicks more than 3BV, and the chords


def cheapest(table: ChordTable) -> tuple[int, bool]:
    """The chords, and whether no set is cheaper: to stay within its steps it may drop states."""
    touched_later, later = {}, 0
    for cell, chord in reversed(table.chords.items()):
        touched_later[cell] = later
        later |= chord.touches
    states: States = {(0, ()): (0, 0)}
    steps, exact = STEPS // (1 + later.bit_length() // 1_000), True  # long integers are slow
    for done, cell in enumerate(table.chords):
        following = _decide(table, states, cell, touched_later[cell])
        worth_keeping = _worth_keeping(table, following)
        width = max(steps // (len(table.chords) - done), 1)
        states = {it: following[it] for it in islice(worth_keeping, width)}
        exact = exact and not any(worth_keeping)
        steps -= len(states)
    cost, chosen = min(states.values())
    return chosen if cost < 0 else 0, exact


def _worth_keeping(table: ChordTable, states: States) -> Iterator[State]:
    """The most promising first, without those that another is sure to match."""
    mines, targets = table.mines, table.targets
    best_touched, best_chains = best = min(states, key=states.__getitem__)

    def promise(state: State) -> float:
        touched, chains = state
        worth = FLAG_WORTH * (touched & mines).bit_count() + CHAIN_WORTH * len(chains)
        return states[state][0] - worth + TARGET_WORTH * (touched & targets).bit_count()

    @cache
    def most_saved_by(chains: Chains) -> int:
        return sum(map(table.most_chains, (Counter(chains) - Counter(best_chains)).elements()))

    alike: dict[Chains, list[tuple[int, int]]] = defaultdict(list)
    for state in sorted(states, key=promise):
        (touched, chains), cost = state, states[state][0]
        assets, rivals = touched ^ targets, alike[chains]  # each may yet save a click
        behind = cost - states[best][0] - ((best_touched ^ touched) & assets).bit_count()
        if behind > 0 and behind >= most_saved_by(chains):
            continue
        if all(other + ((it ^ touched) & assets).bit_count() > cost for it, other in rivals):
            if len(rivals) < RIVALS:
                rivals.append((touched, cost))
            yield state


def _decide(table: ChordTable, states: States, cell: int, later: int) -> States:
    """Each state with and without a chord on this cell."""
    (touches, reaches), bit = table.chords[cell], 1 << cell
    mines, targets = touches & table.mines, touches & table.targets
    price = 2 + mines.bit_count() - targets.bit_count()  # 2: the chord, and its chain

    def onward(chains: Chains) -> Chains:
        return tuple(sorted(it & ~bit for it in chains if it != bit))

    @cache
    def outcomes(chains: Chains) -> tuple[Chains, Chains, int]:
        joined, apart = reaches & -bit, []
        for chain in chains:
            if chain & bit:
                joined |= chain
            else:
                apart.append(chain)
        return onward(chains), onward((*apart, joined)), price - len(chains) + len(apart)

    following: States = {}
    for (touched, chains), value in states.items():
        without, with_it, extra = outcomes(chains)
        state = touched & later, without
        following[state] = min(value, following.get(state, value))
        extra += (touched & targets).bit_count() - (touched & mines).bit_count()
        state, value = ((touched | touches) & later, with_it), (value[0] + extra, value[1] | bit)
        following[state] = min(value, following.get(state, value))
    return following
