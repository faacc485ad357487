"""Rectangles, measured from the window's top left corner."""

from __future__ import annotations

from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> Box:
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def touches(self, other: tuple[float, float, float, float]) -> bool:
        x, y, width, height = self
        return -other[2] < other[0] - x < width and -other[3] < other[1] - y < height

    def inset(self, across: float, down: float | None = None) -> Box:
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def overlap(self, other: Box) -> Box:
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))

    # Each cut returns the piece, then what is left beyond the gap.

    def cut_top(self, size: float, gap: float = 0) -> tuple[Box, Box]:
        x, y, width, height = self
        return Box(x, y, width, size), Box(x, y + size + gap, width, height - size - gap)

    def cut_bottom(self, size: float, gap: float = 0) -> tuple[Box, Box]:
        rest, piece = self.cut_top(self.height - size - gap, gap)
        return piece, rest

    def cut_left(self, size: float, gap: float = 0) -> tuple[Box, Box]:
        x, y, width, height = self
        return Box(x, y, size, height), Box(x + size + gap, y, width - size - gap, height)

    def cut_right(self, size: float, gap: float = 0) -> tuple[Box, Box]:
        rest, piece = self.cut_left(self.width - size - gap, gap)
        return piece, rest

    def columns(self, count: int, gap: float = 8) -> list[Box]:
        step = (self.width + gap) / count
        return [Box(self.x + step * i, self.y, step - gap, self.height) for i in range(count)]
