"""The fewest clicks that clear a known board, which players call ZiNi.

It all follows from which numbers are chorded: a `ChordTable` says what each would cost and open,
and `_search` picks the set. A board that is too wide to prove is improved one strip at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from math import ceil
from typing import NamedTuple

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.textboard import Layout

Click = tuple[str, int]  # "dig", "flag" or "chord", and the cell

# Steps are counted, not timed, so that a board has one answer on every machine.
PROOF_STEPS = 45_000
MOST_TO_PROVE = 2_000  # numbers
STRIP_STEPS, STEPS_PER_NUMBER = 6_000, 12  # for all the strips that run one way
STRIP_WIDTH = 10
MOST_TO_CROSS = 4_000  # with more numbers, there is time for strips that run one way only


class ShortSolution(NamedTuple):
    clicks: tuple[Click, ...]
    exact: bool  # whether it is proven that no fewer will do


def fewest_clicks(layout: str) -> list[Click]:
    """Clicks that win this layout, with `*` for a mine: the fewest found in about a second."""
    return list(short_solution(Layout.from_text(layout)).clicks)


@lru_cache(maxsize=8)  # the ending and the review both ask
def short_solution(layout: Layout) -> ShortSolution:
    board = KnownBoard(layout)
    cells, cols = range(layout.rows * layout.cols), layout.cols
    rows = [cells[start : start + cols] for start in cells[::cols]]
    columns = [cells[start::cols] for start in range(cols)]
    # The search goes line by line, and short lines leave it less to remember.
    ways = sorted((rows, columns), key=len, reverse=True)
    numbers = [cell for line in ways[0] for cell in line if cell in board.touches]
    if len(numbers) <= MOST_TO_PROVE:
        proven = _search(ChordTable(board, numbers, set()), PROOF_STEPS, must_prove=True)
        if proven is not None:
            return ShortSolution(tuple(board.clicks(proven)), exact=True)
    chosen: set[int] = set()
    for lines in ways if len(numbers) <= MOST_TO_CROSS else ways[:1]:
        strips = [[cell for cell in strip if cell in board.touches] for strip in _strips(lines)]
        steps = (STRIP_STEPS + STEPS_PER_NUMBER * len(numbers)) // len(strips)
        for strip in strips:
            outside = chosen.difference(strip)
            found = outside.union(_search(ChordTable(board, strip, outside), steps) or ())
            chosen = min(found, chosen, key=board.cost)
    return ShortSolution(tuple(board.clicks(chosen)), exact=False)


def _strips(lines: list[range]) -> Iterator[list[int]]:
    """Each takes a few cells from every line, and overlaps the one before by half or more."""
    spare = max(len(lines[0]) - STRIP_WIDTH, 0)
    moves = max(ceil(2 * spare / STRIP_WIDTH), 1)
    for start in sorted({spare * move // moves for move in range(moves + 1)}):
        yield [cell for line in lines for cell in line[start : start + STRIP_WIDTH]]


class KnownBoard:
    """A *target* is one of the digs that 3BV counts: an opening, or a number that borders none.

    A *chain* is chords that lead to one another, and so need one dig to start them.
    """

    def __init__(self, layout: Layout) -> None:
        self.around = around = neighbour_table(layout.rows, layout.cols)
        self.mines = layout.mines
        numbers = {cell for mine in self.mines for cell in around[mine]} - self.mines
        self.borders: dict[int, set[int]] = {}  # an opening is known by its first cell
        blanks = set(range(len(around))) - numbers - self.mines
        for opening in _groups(blanks, around.__getitem__):
            self.borders[opening[0]] = numbers & {
                cell for blank in opening for cell in around[blank]
            }
        self.targets = numbers.difference(*self.borders.values()).union(self.borders)
        # For a chord on each number: the mines that it needs flagged, and the targets that it opens
        counted = self.mines | self.targets - self.borders.keys()
        self.touches = {cell: {cell, *around[cell]} & counted for cell in sorted(numbers)}
        for first, border in self.borders.items():
            for cell in border:
                self.touches[cell].add(first)

    def touched_by(self, chords: Iterable[int]) -> set[int]:
        return set().union(*(self.touches[cell] for cell in chords))

    def chains(self, chords: set[int]) -> Iterator[list[int]]:
        """Each in an order that can be played, with the openings that it leads through."""

        def links(cell: int) -> Iterable[int]:
            return self.borders.get(cell) or self.touches[cell].union(self.around[cell])

        return _groups(chords | self.borders.keys(), links)

    def cost(self, chords: set[int]) -> int:
        touched = self.touched_by(chords).union(self.borders)
        digs = len(list(self.chains(chords))) + len(self.targets - touched)
        return digs + len(touched & self.mines) + len(chords)

    def clicks(self, chords: set[int]) -> list[Click]:
        """A dig to start each chain and then its chords; last, a dig for each target left."""
        clicks: list[Click] = []
        touched = set(self.borders)
        for chain in self.chains(chords):
            clicks.append(("dig", chain[0]))
            for cell in filter(chords.__contains__, chain):
                clicks += [
                    ("flag", mine) for mine in sorted(self.touches[cell] & self.mines - touched)
                ]
                clicks.append(("chord", cell))
                touched |= self.touches[cell]
        return clicks + [("dig", cell) for cell in sorted(self.targets - touched)]


def _groups(cells: set[int], links: Callable[[int], Iterable[int]]) -> Iterator[list[int]]:
    """The connected groups of these cells. A cell comes after one that links to it."""
    left = set(cells)
    for first in sorted(cells):
        if first in left:
            left.remove(first)
            group = [first]
            for cell in group:
                linked = left.intersection(links(cell))
                left -= linked
                group += sorted(linked)
            yield group


class Chord(NamedTuple):
    touches: int  # the mines that it needs flagged, and the targets that it opens
    reaches: int  # the numbers that are open after it, and so can be chorded next


class ChordTable:
    """What a chord on each number of a strip would need and open, given the chords outside it.

    Sets are integers, with bits given out afresh for each strip, because short integers are fast.
    """

    def __init__(self, board: KnownBoard, strip: list[int], outside: set[int]) -> None:
        self.cells = strip
        places = {cell: place for place, cell in enumerate(strip)}
        bits: dict[int, int] = defaultdict(lambda: 1 << len(bits))
        done = board.touched_by(outside).union(board.borders)
        self._around = [
            [places[near] for near in board.around[cell] if near in places] for cell in strip
        ]
        touches = [sum(bits[item] for item in board.touches[cell] - done) for cell in strip]
        reaches = [_set_of((place, *around)) for place, around in enumerate(self._around)]
        # A chain outside is like an opening: a chord on its edge saves its dig, and opens its edge.
        for chain in board.chains(outside):
            near = (board.borders.get(cell, board.around[cell]) for cell in chain)
            edge = {places[cell] for cells in near for cell in cells if cell in places}
            opened = _set_of(edge)
            for place in edge:
                touches[place] |= bits[chain[0]]
                reaches[place] |= opened
        self.mines = sum(bit for cell, bit in bits.items() if cell in board.mines)
        self.targets = sum(bits.values()) - self.mines
        self.chords = dict(enumerate(map(Chord, touches, reaches)))
        self._drop_needless()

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
                rivals = (self.chords[near] for near in self._around[cell] if near in self.chords)
                if any(
                    not ((touches ^ its_touches) & (touches ^ self.mines) or reaches & ~its_reach)
                    for its_touches, its_reach in rivals
                ):
                    kept ^= 1 << cell
                    del self.chords[cell]
        self.chords = {
            cell: Chord(touches, reaches & kept) for cell, (touches, reaches) in self.chords.items()
        }


def _set_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


# The cheapest set of chords, by dynamic programming along a strip.
#
# A set costs a click for each chord, each flag, each chain and each target that it leaves. All that
# matters to the chords still to come is which of their mines and targets are touched, and which of
# them each chain reaches.

RIVALS = 4  # that each state is compared with
# What a flag, a target not yet opened and a chain are likely to save later. Tuned on Expert.
FLAG_WORTH, TARGET_WORTH, CHAIN_WORTH = 0.45, 0.6, 0.3

Chains = tuple[int, ...]
State = tuple[int, Chains]  # what is touched, and what each chain reaches
States = dict[State, tuple[int, int]]  # to the clicks more than 3BV, and the chords


def _search(table: ChordTable, steps: int, *, must_prove: bool = False) -> set[int] | None:
    """The best chords found. To stay within its steps it drops states, or else gives up."""
    touched_later, later = {}, 0
    for cell, chord in reversed(table.chords.items()):
        touched_later[cell] = later
        later |= chord.touches
    states: States = {(0, ()): (0, 0)}
    for done, cell in enumerate(table.chords):
        following = _decide(table, states, cell, touched_later[cell])
        worth_keeping = _worth_keeping(table, following)
        width = max(steps // (len(table.chords) - done), 1)
        states = {state: following[state] for state in islice(worth_keeping, width)}
        if must_prove and any(worth_keeping):
            return None
        steps -= len(states)
    _, chosen = min(states.values())
    return {cell for place, cell in enumerate(table.cells) if chosen >> place & 1}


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
        if all(paid + ((rival ^ touched) & assets).bit_count() > cost for rival, paid in rivals):
            if len(rivals) < RIVALS:
                rivals.append((touched, cost))
            yield state


def _decide(table: ChordTable, states: States, cell: int, later: int) -> States:
    """Each state with and without a chord on this cell."""
    (touches, reaches), bit = table.chords[cell], 1 << cell
    mines, targets = touches & table.mines, touches & table.targets
    price = 2 + mines.bit_count() - targets.bit_count()  # 2: the chord, and its chain

    def onward(chains: Chains) -> Chains:
        return tuple(sorted(chain & ~bit for chain in chains if chain != bit))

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
