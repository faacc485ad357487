"""Brief animations. They are drawn over a board that has already changed, so nothing waits."""

import math
import random
from collections.abc import Collection
from typing import Protocol

from gui.board.viewport import Viewport
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas
from gui.paint.tiles import tile_art
from minesweeper.play.display import Face

MAX_CELLS = 500  # more would cost frames


class Effect(Protocol):
    seconds: float

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None: ...


class Uncover:
    """Tiles shrink away, in a wave that spreads from one cell."""

    def __init__(self, cells: Collection[int], origin: int, cols: int, seconds: float) -> None:
        self.seconds = seconds
        start = divmod(origin, cols)
        few = cells if len(cells) <= MAX_CELLS else ()
        distances = {cell: math.dist(divmod(cell, cols), start) for cell in few}
        furthest = max(distances.values(), default=0) or 1
        self._delays = {cell: distance / furthest / 2 for cell, distance in distances.items()}

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        art = Art(tile_art, (Face.HIDDEN, round(viewport.side * canvas.ratio), canvas.theme))
        for cell, delay in self._delays.items():
            gone = max((progress - delay) * 2 + 0.35, 0)  # the dug cell shows in the first frame
            if gone < 1:
                box = viewport.box_of(cell).inset(viewport.side * gone * 0.3)
                canvas.image(art, box, opacity=(1 - gone) ** 2)


class Pulse:
    """A frame that swells out of a cell and fades."""

    def __init__(self, cell: int, colour: str, reach: float, seconds: float) -> None:
        self.seconds = seconds
        self._cell, self._colour, self._reach = cell, colour, reach

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        swell = self._reach * viewport.side * (1 - (1 - progress) ** 2)
        box = viewport.box_of(self._cell).inset(-swell)
        canvas.fill(box, self._colour, viewport.side * 0.16 + swell, opacity=0.5 * (1 - progress))


class Confetti:
    def __init__(self, pieces: int, seconds: float) -> None:
        self.seconds = seconds
        self._pieces = [(random.uniform(-1, 1), random.uniform(0.5, 1)) for _ in range(pieces)]

    def draw(self, canvas: Canvas, viewport: Viewport, progress: float) -> None:
        board, colours = viewport.seen, canvas.theme.digits[:6]
        for number, (aim, power) in enumerate(self._pieces):
            x = board.centre[0] + aim * board.width * 0.6 * (1 - (1 - progress) ** 2)
            y = board.bottom - board.height * progress * (3.9 * power - 3.8 * progress * power)
            spin = abs(math.cos(progress * 14 + number))
            piece = Box.around((x, y), 8, 2 + 9 * spin)
            canvas.fill(piece, colours[number % len(colours)], opacity=min(4 - 4 * progress, 1))
