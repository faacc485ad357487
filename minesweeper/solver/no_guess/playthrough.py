"""Plays a known layout by logic alone, to see how far a player could get.

Knowing the mines saves all the arithmetic. "This number has all its mines" is the same as "no
undecided mine touches it", which a few shifts work out for every number at once. No rule
decides a cell that the player could not decide from the numbers.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress
from random import Random

MOST_AROUND_A_NUMBER = 8
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


class BitBoard:
    """Sets of cells as big integers. A spare bit after each row stops shifts from wrapping."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.cells = rows * cols
        self.stride = cols + 1
        self.everything = sum(((1 << cols) - 1) << (row * self.stride) for row in range(rows))

    def pack(self, cells: Iterable[int]) -> int:
        return sum(1 << (cell + cell // self.cols) for cell in cells)

    def unpack(self, bits: int) -> frozenset[int]:
        return frozenset(compress(range(self.cells), self.as_bytes(bits)))

    def as_bytes(self, bits: int) -> bytearray:
        """A 0 or a 1 for each cell."""
        digits = bytearray(f"{bits:0{self.rows * self.stride}b}"[::-1], "ascii")
        del digits[self.cols :: self.stride]
        return digits.translate(_DIGIT_VALUES)

    def near(self, bits: int) -> int:
        """These cells and all that touch them. Spare bits may be set too."""
        bits |= bits << 1 | bits >> 1
        return bits | bits << self.stride | bits >> self.stride


def choose(bits: int, count: int, random: Random) -> int:
    """`count` of these cells, or all if there are fewer, each choice as likely as any other."""
    chosen = 0
    while count and bits:
        half = bits & random.getrandbits(bits.bit_length())
        if half.bit_count() > count:
            bits = half
        else:
            chosen |= half
            bits ^= half
            count -= half.bit_count()
    return chosen


class Playthrough:
    def __init__(self, grid: BitBoard, mines: int, first: int) -> None:
        self.grid = grid
        self.mines = mines
        self.undecided = grid.everything ^ first

    @property
    def numbers(self) -> int:
        """The open cells."""
        return self.grid.everything ^ (self.undecided | self.mines)

    def solve(self) -> bool:
        """Deduce all that the rules can, and say whether that wins the game."""
        while True:
            self.settle_single_numbers()
            if not self.undecided & ~self.mines:
                return True
            decided = self.compare_numbers() or self._count_mines()
            if not decided:
                return False
            self.undecided ^= decided

    def settle_single_numbers(self) -> None:
        near = self.grid.near
        safe = self.grid.everything ^ self.mines
        hidden_safe, hidden_mines = self.undecided & safe, self.undecided & self.mines
        while True:
            numbers = safe ^ hidden_safe
            hidden_mines &= ~near(numbers & ~near(hidden_safe))
            dug = hidden_safe & near(numbers & ~near(hidden_mines))
            if not dug:
                break
            hidden_safe ^= dug
        self.undecided = hidden_safe | hidden_mines

    def compare_numbers(self) -> int:
        """The cells decided by two numbers, as in the 1-1 and 1-2 patterns.

        If one number exceeds the other by as many cells as it alone touches, those cells are
        mines, and the cells that the other alone touches are safe.
        """
        margin = 3 * self.grid.stride + 3  # room to look backwards with only right shifts
        undecided = self.undecided << margin
        mines = (self.undecided & self.mines) << margin
        safe = undecided ^ mines
        numbers = self.numbers & self.grid.near(self.undecided)
        partners = numbers << margin
        for pairings in _pairings(self.grid.stride, margin):
            decided = 0
            for gap, larger_only, smaller_only in pairings:
                pairs = numbers & partners >> gap
                if not pairs:
                    continue
                spoilt = 0
                for offset in larger_only:
                    spoilt |= safe >> offset
                for offset in smaller_only:
                    spoilt |= mines >> offset
                if pairs := pairs & ~spoilt:
                    for offset in larger_only + smaller_only:
                        decided |= pairs << offset
            if decided := decided & undecided:
                return decided >> margin
        return 0

    def _count_mines(self) -> int:
        """The cells that are safe because no mine is left, or one number needs all that are."""
        left = self.undecided & self.mines
        if not left:
            return self.undecided
        if left.bit_count() > MOST_AROUND_A_NUMBER:
            return 0
        numbers = self.numbers
        for mine in _each(left):
            numbers &= self.grid.near(mine)
        decided = 0
        for number in _each(numbers):
            decided |= self.undecided & ~self.grid.near(number)
        return decided


Pairing = tuple[int, tuple[int, ...], tuple[int, ...]]


@lru_cache(maxsize=16)
def _pairings(stride: int, margin: int) -> list[list[Pairing]]:
    """Each way that two numbers can share cells: side by side, then all the rarer ways.

    A pairing is the second number's offset from the first, and the offsets of the cells that
    only the first and only the second touch. All are raised by `margin`, to keep them positive.
    """

    def square(centre: int, reach: int) -> set[int]:
        span = range(-reach, reach + 1)
        return {centre + row * stride + col for row in span for col in span}

    def pairing(gap: int) -> Pairing:
        first, second = square(margin, 1), square(gap, 1)
        return gap, tuple(first - second - {margin}), tuple(second - first - {gap})

    beside = {margin + step for step in (-stride, -1, 1, stride)}
    further = square(margin, 2) - beside - {margin}
    return [[pairing(gap) for gap in gaps] for gaps in (beside, further)]


def _each(bits: int) -> Iterator[int]:
    while bits:
        yield bits & -bits
        bits &= bits - 1
