"""Where the board lies in the space that it is given, at any zoom."""

import math

from gui.paint.box import Box, Point

# The side of a cell, in logical pixels.
LARGEST = 96
LEGIBLE = 12  # a board beyond Expert that fits only with smaller cells starts zoomed in
COMFORTABLE = 24


class Viewport:
    def __init__(self, rows: int, cols: int) -> None:
        self.rows = rows
        self.cols = cols
        self.area = Box(0, 0, 1, 1)
        self.box = self.area  # the whole board, which may reach outside the area
        self.side = 1.0
        self.chosen_side = 0.0  # in the settings; 0 fills the area
        self._ratio = 1.0
        self._wanted: float | None = None  # the side that the player zoomed to
        self._middle: Point = (cols / 2, rows / 2)  # in cells: what is at the area's centre

    def place(self, area: Box, ratio: float) -> None:
        self.area, self._ratio = area, ratio
        fit = self._fitting_side
        is_whole = fit >= LEGIBLE or max(self.rows, self.cols) <= 30
        usual = fit if is_whole else self.chosen_side or COMFORTABLE
        side = usual if self._wanted is None else max(self._wanted, fit)
        self.side = max(math.floor(side * ratio + 1e-6), 2) / ratio
        col = _within(self._middle[0], self.cols, area.width / self.side)
        row = _within(self._middle[1], self.rows, area.height / self.side)
        self._middle = col, row
        x, y = area.centre[0] - col * self.side, area.centre[1] - row * self.side
        corner = round(x * ratio) / ratio, round(y * ratio) / ratio
        self.box = Box(*corner, self.cols * self.side, self.rows * self.side)

    @property
    def _fitting_side(self) -> float:
        return fitting_side(self.area, self.rows, self.cols, self.chosen_side or LARGEST)

    @property
    def seen(self) -> Box:
        return self.box.overlap(self.area)

    @property
    def overflows(self) -> bool:
        return self.box.width > self.area.width + 1 or self.box.height > self.area.height + 1

    def cell_at(self, point: Point) -> int | None:
        if not self.seen.holds(point):
            return None
        col = min(int((point[0] - self.box.x) / self.side), self.cols - 1)
        row = min(int((point[1] - self.box.y) / self.side), self.rows - 1)
        return row * self.cols + col

    def box_of(self, cell: int) -> Box:
        row, col = divmod(cell, self.cols)
        return Box(self.box.x + col * self.side, self.box.y + row * self.side, self.side, self.side)

    def shows(self, cell: int) -> bool:
        box = self.box_of(cell).inset(1)
        return self.area.holds((box.x, box.y)) and self.area.holds((box.right, box.bottom))

    def zoom(self, notches: float, about: Point | None = None) -> None:
        """Zoom in, or out if negative, keeping what is under `about` where it is."""
        x, y = about or self.area.centre
        before = self.side
        start = max(self._wanted or 0, before)
        self._wanted = min(max(start * 1.2**notches, self._fitting_side), LARGEST)
        anchor = (x - self.box.x) / before, (y - self.box.y) / before
        self.place(self.area, self._ratio)
        self.pan(x - self.box.x - anchor[0] * self.side, y - self.box.y - anchor[1] * self.side)

    def fit(self) -> None:
        self._wanted = 0
        self.place(self.area, self._ratio)

    def pan(self, across: float, down: float) -> None:
        """Slide the board by so many pixels."""
        self._middle = self._middle[0] - across / self.side, self._middle[1] - down / self.side
        self.place(self.area, self._ratio)

    def bring_into_view(self, cell: int) -> None:
        """Slide the board no further than it takes to show this cell and its neighbours."""
        box, area = self.box_of(cell).inset(-self.side), self.area
        across = max(area.x - box.x, 0) + min(area.right - box.right, 0)
        down = max(area.y - box.y, 0) + min(area.bottom - box.bottom, 0)
        self.pan(across, down)


def fitting_side(area: Box, rows: int, cols: int, largest: float = LARGEST) -> float:
    return min(area.width / cols, area.height / rows, largest)


def _within(middle: float, length: int, room: float) -> float:
    """Centre a board that fits, and leave no gap beside one that does not."""
    return length / 2 if length <= room else min(max(middle, room / 2), length - room / 2)
