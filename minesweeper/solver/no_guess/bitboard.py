"""Sets of cells as big integers, so that one operation acts on the whole board."""

from collections.abc import Iterable
from random import Random


class BitBoard:
    """Where each cell's bit is. A spare bit after each row stops shifts from wrapping."""

    def __init__(self, rows: int, cols: int) -> None:
        self.cols = cols
        self.cells = rows * cols
        self.stride = cols + 1
        self.everything = sum(((1 << cols) - 1) << (row * self.stride) for row in range(rows))

    def pack(self, cells: Iterable[int]) -> int:
        return sum(1 << (cell + cell // self.cols) for cell in cells)

    def unpack(self, bits: int) -> frozenset[int]:
        digits = enumerate(reversed(f"{bits:b}"))
        return frozenset(bit - bit // self.stride for bit, digit in digits if digit == "1")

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
