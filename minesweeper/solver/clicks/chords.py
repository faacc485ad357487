"""What a chord on each number would need and open. A set of cells is an integer, a bit for each.

A *target* is one of the digs that 3BV counts: an opening, or a number that borders none.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.textboard import Layout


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
            min(it): {n for blank in it for n in around[blank]} - it
            for it in self._openings(blanks)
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
                    not ((touches ^ it.touches) & (touches ^ self.mines) or reaches & ~it.reaches)
                    for it in rivals
                ):
                    kept ^= 1 << cell
                    del self.chords[cell]
        self.chords = {
            it: Chord(touches, reaches & kept) for it, (touches, reaches) in self.chords.items()
        }
