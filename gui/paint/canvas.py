"""One frame, as a list of what to draw and what can be clicked.

Screens describe themselves afresh for every frame, in logical pixels. The canvas rounds to the
screen's own pixels, which keeps the picture sharp at any pixel ratio.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from PIL import Image

from gui.paint import fonts, icons
from gui.paint.box import Box, Point
from gui.paint.fonts import BODY, Font
from gui.paint.tiles import tile_art
from gui.preferences import KeyMap
from gui.theme import WHITE, Theme, rgb

Command = Callable[[], object]
Align = Literal["left", "centre", "right"]
Pixels = tuple[int, int, int, int]  # x, y, width, height on the screen
Tint = tuple[int, int, int, int]


class Art(NamedTuple):
    """The recipe for an image. Equal recipes are drawn once."""

    make: Callable[..., Image.Image]
    arguments: tuple[Hashable, ...] = ()


class Stamp(NamedTuple):
    art: Art
    place: Pixels
    tint: Tint


class TileGrid(NamedTuple):
    """A whole board, one face a cell."""

    place: Pixels
    cols: int
    faces: bytes


@dataclass
class Layer:
    clip: Pixels
    grid: TileGrid | None = None  # lies under the stamps
    stamps: list[Stamp] = field(default_factory=list)


@dataclass(frozen=True)
class Control:
    """A place that answers the pointer. Its name identifies it from frame to frame."""

    name: str
    box: Box
    click: Command | None = None
    drag: Callable[[Point], None] | None = None
    tip: str = ""
    key: str = ""  # such as "Ctrl+S": it shows in the tip, and clicks the control
    takes_focus: bool = True  # from the Tab key
    keeps_focus: bool = False  # after a click, so that typing goes to it


@dataclass
class ControlState:
    """The names of the controls that the player is dealing with."""

    hovered: str | None = None
    held: str | None = None
    focused: str | None = None


class Canvas:
    def __init__(
        self, size: Point, ratio: float, theme: Theme, control_state: ControlState, now: float
    ) -> None:
        self.box = self._clip = Box(0, 0, *size)
        self.ratio = ratio
        self.theme = theme
        self.control_state = control_state
        self.now = now
        self.keymap = KeyMap()
        self.layers = [Layer(self.pixels(self.box))]
        self.controls: dict[str, Control] = {}
        self.wheels: list[tuple[Box, Callable[[float], None]]] = []
        self.words: list[str] = []
        self.focus_box: Box | None = None  # even when it is scrolled out of sight
        self.lasts = math.inf  # seconds until this picture is out of date
        self.awaited: list[Future[Any]] = []  # it is also out of date once any of these is done

    def blank(self) -> "Canvas":
        """One like this that shows nothing, to measure on."""
        blank = Canvas((0, 0), self.ratio, self.theme, self.control_state, self.now)
        blank.keymap = self.keymap
        return blank

    def again_in(self, seconds: float = 1 / 60) -> None:
        self.lasts = min(self.lasts, seconds)

    def awaits(self, work: Future[Any]) -> bool:
        """Whether the work is still going on. Its end brings another frame."""
        if is_busy := not work.done():
            self.awaited.append(work)
        return is_busy

    def pixels(self, box: Box) -> Pixels:
        # Not round(): it takes halves to even numbers, which makes equal widths differ.
        x, y = math.floor(box.x * self.ratio + 0.501), math.floor(box.y * self.ratio + 0.501)
        right, bottom = box.right * self.ratio + 0.501, box.bottom * self.ratio + 0.501
        return x, y, math.floor(right) - x, math.floor(bottom) - y

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        outer, self._clip = self._clip, self._clip.overlap(box)
        self.layers.append(Layer(self.pixels(self._clip)))
        yield
        self._clip = outer
        self.layers.append(Layer(self.pixels(outer)))

    @contextmanager
    def over(self, draw_ground: Command) -> Iterator[None]:
        """The ground is drawn last, once its size is known, and lies under all the rest."""
        first = len(self.layers)
        with self.clipped(self._clip):
            yield
        upper, self.layers[first:] = self.layers[first:], []
        draw_ground()
        self.layers += upper

    # What can be clicked

    def control(self, control: Control) -> bool:
        """Add a control, and say whether the pointer is over it."""
        if control.name == self.control_state.focused:
            self.focus_box = control.box
        seen = control.box.overlap(self._clip)
        self.controls[control.name] = replace(control, box=seen)
        return self.control_state.hovered == control.name

    def control_at(self, point: Point) -> Control | None:
        top_first = reversed(self.controls.values())
        return next((control for control in top_first if control.box.holds(point)), None)

    # What can be seen

    def grid(self, box: Box, cols: int, faces: bytes) -> None:
        self.layers.append(Layer(self.pixels(self._clip), TileGrid(self.pixels(box), cols, faces)))

    def image(self, art: Art, box: Box, colour: str = WHITE, opacity: float = 1) -> None:
        self._stamp(art, self.pixels(box), colour, opacity)

    def tile(self, face: int, box: Box) -> None:
        self.image(Art(tile_art, (face, round(box.width * self.ratio), self.theme)), box)

    def fill(self, box: Box, colour: str, radius: float = 0, opacity: float = 1) -> None:
        tint, radius = _tint(colour, opacity), 0 if self.theme.is_bevelled else radius
        self.layers[-1].stamps += _rounded(self.pixels(box), round(radius * self.ratio), tint)

    def icon(self, name: str, centre: Point, size: float, colour: str, opacity: float = 1) -> None:
        side = max(round(size * self.ratio), 1)
        x, y = (round(v * self.ratio - side / 2) for v in centre)
        self._stamp(Art(icons.icon_art, (name, side)), (x, y, side, side), colour, opacity)

    def icon_before(self, box: Box, name: str, size: float, colour: str, gap: float = 8) -> Box:
        """At the left of `box`. Returns the rest."""
        picture, rest = box.cut_left(size, gap)
        self.icon(name, picture.centre, size, colour)
        return rest

    def curve(self, box: Box, points: list[Point], colour: str, width: float = 2) -> None:
        x, y, *size = self.pixels(box.inset(-width))
        path = tuple(v for px, py in points for v in (px * self.ratio - x, py * self.ratio - y))
        art = Art(icons.curve_art, (tuple(size), path, width * self.ratio))
        self.image(art, box.inset(-width), colour)

    def text(
        self,
        text: str,
        box: Box,
        font: Font = BODY,
        colour: str | None = None,
        align: Align = "left",
    ) -> None:
        """One line, centred from top to bottom, and shortened if the box is too narrow."""
        self.words.append(text)
        if not text or not self._clip.touches(box):
            return
        font = font.scaled(self.ratio)
        x, y, room, tall = self.pixels(box)
        text = fonts.shortened(text, font, room + 2 * self.ratio)
        width, height = fonts.line_size(text, font)
        x += {"left": -1, "centre": (room - width) // 2, "right": room - width + 1}[align]
        place = x, y + (tall - height) // 2, width, height
        self._stamp(Art(fonts.line_art, (text, font)), place, colour or self.theme.text, 1)

    def width(self, text: str, font: Font) -> float:
        return fonts.width(text, font.scaled(self.ratio)) / self.ratio

    def wrap(self, text: str, font: Font, room: float) -> tuple[str, ...]:
        return fonts.wrapped(text, font.scaled(self.ratio), room * self.ratio)

    def _stamp(self, art: Art, place: Pixels, colour: str, opacity: float) -> None:
        if place[2] > 0 and place[3] > 0:
            self.layers[-1].stamps.append(Stamp(art, place, _tint(colour, opacity)))


def _tint(colour: str, opacity: float) -> Tint:
    return *rgb(colour), round(opacity * 255)


@lru_cache(maxsize=512)
def _rounded(place: Pixels, radius: int, tint: Tint) -> tuple[Stamp, ...]:
    """A box as three strips and four corners, so that no size needs art of its own."""
    x, y, width, height = place
    r, solid = max(min(radius, width // 2, height // 2), 0), Art(icons.solid_art)
    pieces = [(solid, (x, y + r, width, height - 2 * r))]
    for low, top in enumerate((y, y + height - r)):
        pieces.append((solid, (x + r, top, width - 2 * r, r)))
        for right, left in enumerate((x, x + width - r)):
            pieces.append((Art(icons.corner_art, (r, right, low)), (left, top, r, r)))
    return tuple(Stamp(art, at, tint) for art, at in pieces if at[2] > 0 and at[3] > 0)


def damage(old: Canvas | None, new: Canvas) -> list[Box]:
    """Boxes, in the screen's pixels, outside of which the two pictures are the same.

    Without a graphics card every pixel costs, and a move changes very few of them.
    """
    if old is None or _outline(old) != _outline(new):
        return [Box(*new.layers[0].clip)]
    found = (_bounds(list(_changes(*pair))) for pair in zip(old.layers, new.layers, strict=True))
    return [box for box in found if box]


def _outline(canvas: Canvas) -> object:
    return canvas.theme, [(layer.clip, layer.grid and layer.grid[:2]) for layer in canvas.layers]


def _changes(old: Layer, new: Layer) -> Iterator[Box]:
    if old.grid and new.grid and old.grid != new.grid:
        yield from _changed_rows(old.grid, new.grid)
    before, after = set(old.stamps), set(new.stamps)
    # A stamp that both frames have can still have moved above or below another.
    kept = filter(after.__contains__, old.stamps), filter(before.__contains__, new.stamps)
    moved = (pair for pair in zip_longest(*kept) if pair[0] != pair[1])
    reordered = {stamp for pair in moved for stamp in pair if stamp}
    for stamp in (before ^ after) | reordered:
        yield Box(*stamp.place)


def _changed_rows(old: TileGrid, new: TileGrid) -> Iterator[Box]:
    x, y, width, _ = new.place
    side = width // new.cols
    for row, start in enumerate(range(0, len(new.faces), new.cols)):
        was, now = old.faces[start : start + new.cols], new.faces[start : start + new.cols]
        if was != now:
            cols = [col for col in range(new.cols) if was[col] != now[col]]
            yield Box(x + cols[0] * side, y + row * side, (cols[-1] - cols[0] + 1) * side, side)


def _bounds(boxes: list[Box]) -> Box | None:
    if not boxes:
        return None
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(x, y, max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)
