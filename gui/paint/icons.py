"""Icons and plain shapes, drawn at the screen's own resolution."""

import math
from collections.abc import Callable

from PIL import Image, ImageDraw

from gui.paint.fonts import white

GRID = 24  # icons are designed on a square of this side
SMOOTHING = 4  # Pillow's shapes have hard edges, so they are drawn large and reduced


class Pen:
    """Draws a mask. Strokes are runs of x, y pairs, and every method returns the pen."""

    def __init__(self, size: tuple[int, int], unit: float) -> None:
        self._mask = Image.new("L", (size[0] * SMOOTHING, size[1] * SMOOTHING))
        self._draw = ImageDraw.Draw(self._mask)
        self._unit = unit * SMOOTHING

    @classmethod
    def square(cls, side: int) -> "Pen":
        return cls((side, side), side / GRID)

    def mask(self) -> Image.Image:
        return self._mask.reduce(SMOOTHING)

    def disc(self, x: float, y: float, radius: float, ink: int = 255) -> "Pen":
        self._draw.circle((x * self._unit - 0.5, y * self._unit - 0.5), radius * self._unit, ink)
        return self

    def ring(self, x: float, y: float, radius: float) -> "Pen":
        return self.disc(x, y, radius + 1).disc(x, y, radius - 1, ink=0)

    def line(self, *path: float, width: float = 2, ink: int = 255) -> "Pen":
        self._draw.line(self._scaled(path), ink, round(width * self._unit))
        for x, y in zip(path[::2], path[1::2], strict=True):
            self.disc(x, y, max(width / 2 - 0.5 / self._unit, 0), ink)
        return self

    def arc(
        self, x: float, y: float, radius: float, start: int, end: int, width: float = 2
    ) -> "Pen":
        """Clockwise, in degrees from three o'clock."""
        path = (v for angle in range(start, end + 1, 10) for v in _polar(x, y, radius, angle))
        return self.line(*path, width=width)

    def fill(self, *path: float, rounding: float = 1.5, ink: int = 255) -> "Pen":
        self._draw.polygon(self._scaled(path), ink)
        return self.line(*path, *path[:2], width=rounding, ink=ink) if rounding else self

    def rays(self, inner: float, outer: float, width: float = 2) -> "Pen":
        for angle in range(0, 360, 45):
            self.line(*_polar(12, 12, inner, angle), *_polar(12, 12, outer, angle), width=width)
        return self

    def slab(
        self, x: float, y: float, right: float, low: float, radius: float, ink: int = 255
    ) -> "Pen":
        left, top, right, low = (round(v * self._unit) for v in (x, y, right, low))
        self._draw.rounded_rectangle((left, top, right - 1, low - 1), radius * self._unit, ink)
        return self

    def _scaled(self, path: tuple[float, ...]) -> list[float]:
        return [v * self._unit - 0.5 for v in path]


def _polar(x: float, y: float, radius: float, degrees: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def _star(pen: Pen, points: int, inner: float, outer: float, y: float = 12) -> Pen:
    radii = [outer, inner] * points
    tips = (_polar(12, y, radius, 180 / points * i - 90) for i, radius in enumerate(radii))
    return pen.fill(*(v for tip in tips for v in tip), rounding=1)


def _brackets(pen: Pen, edge: float, arm: float, width: float) -> Pen:
    for x, dx in (edge, arm), (GRID - edge, -arm):
        for y, dy in (edge, arm), (GRID - edge, -arm):
            pen.line(x + dx, y, x, y, x, y + dy, width=width)
    return pen


def _polygon(pen: Pen, corners: int, radius: float) -> Pen:
    tips = (_polar(12, 12, radius, 360 / corners * i) for i in range(corners + 1))
    return pen.line(*(v for tip in tips for v in tip), width=1.8)


def _pole(pen: Pen) -> Pen:
    return pen.line(8.5, 4, 8.5, 20).line(5.5, 20, 12.5, 20)


def _pennant(pen: Pen) -> Pen:
    return pen.fill(9, 3.8, 19.5, 8.4, 9, 13)


def _head(pen: Pen) -> Pen:
    return pen.disc(12, 12, 11.8).disc(12, 12, 10.6, ink=0)


def _eyes(pen: Pen, radius: float) -> Pen:
    return pen.disc(8.3, 9, radius).disc(15.7, 9, radius)


def _crossed_eyes(pen: Pen) -> Pen:
    for x in 6.6, 14:
        pen.line(x, 7.3, x + 3.4, 10.7, width=1.3).line(x, 10.7, x + 3.4, 7.3, width=1.3)
    return pen


def _sunglasses(pen: Pen) -> Pen:
    pen.slab(4.8, 7.4, 11.2, 12.6, 2.2).slab(12.8, 7.4, 19.2, 12.6, 2.2)
    return pen.line(1.5, 11, 5.5, 8, 18.5, 8, 22.5, 11, width=1.3)


ICONS: dict[str, Callable[[Pen], Pen]] = {
    "again": lambda p: p.arc(12, 12, 8, -150, 160).line(4, 3.5, 4, 9, 9.5, 9),
    "back": lambda p: p.line(14.5, 5.5, 8, 12, 14.5, 18.5),
    "book": lambda p: p.line(
        12, 7, 8, 5, 3, 5, 3, 18, 8, 18, 12, 20, 16, 18, 21, 18, 21, 5, 16, 5, 12, 7, 12, 20
    ),
    "bulb": lambda p: (
        p.arc(12, 9.5, 6.5, 130, 410).line(7.8, 14.5, 9.5, 17.5, 14.5, 17.5, 16.2, 14.5)
    ).line(10, 21.2, 14, 21.2),
    "burst": lambda p: _star(p, 12, 8, 11),
    "chart": lambda p: (p.line(5.5, 19, 5.5, 13, width=3.2).line(12, 19, 12, 5, width=3.2)).line(
        18.5, 19, 18.5, 9.5, width=3.2
    ),
    "clock": lambda p: p.ring(12, 12, 9).line(12, 7, 12, 12, 15.5, 14),
    "copy": lambda p: (
        p.slab(8, 8, 22, 22, 3).slab(10, 10, 20, 20, 1, ink=0).line(3, 15, 3, 3, 15, 3)
    ),
    "cross": lambda p: p.line(6, 6, 18, 18, width=2.4).line(18, 6, 6, 18, width=2.4),
    "cursor": lambda p: _brackets(p, 1.3, 5.5, 2.4),
    "dash": lambda p: p.line(6, 12, 18, 12, width=2.4),
    "dashes": lambda p: (
        _brackets(p, 3, 3, 1.5)
        .line(10.5, 3, 13.5, 3, width=1.5)
        .line(10.5, 21, 13.5, 21, width=1.5)
        .line(3, 10.5, 3, 13.5, width=1.5)
        .line(21, 10.5, 21, 13.5, width=1.5)
    ),
    "diamond": lambda p: p.fill(12, 3, 21, 12, 12, 21, 3, 12),
    "disc": lambda p: p.disc(12, 12, 11.8),
    "down": lambda p: p.line(6, 9.5, 12, 15.5, 18, 9.5),
    "face-calm": lambda p: _eyes(_head(p), 1.5).arc(12, 12, 6, 30, 150, width=1.4),
    "face-lost": lambda p: _crossed_eyes(_head(p)).arc(12, 20.5, 5.5, 220, 320, width=1.4),
    "face-tense": lambda p: _eyes(_head(p), 1.9).disc(12, 16.4, 3).disc(12, 16.4, 1.7, ink=0),
    "face-won": lambda p: _sunglasses(_head(p)).arc(12, 12.5, 6, 40, 140, width=1.4),
    "fit": lambda p: _brackets(p, 4.5, 4.5, 2),
    "flag": lambda p: _pennant(_pole(p)),
    "folder": lambda p: p.line(3.5, 6, 9.5, 6, 11.5, 8.5, 20.5, 8.5, 20.5, 18.5, 3.5, 18.5, 3.5, 6),
    "forward": lambda p: p.line(9.5, 5.5, 16, 12, 9.5, 18.5),
    "frame": lambda p: p.slab(0, 0, 24, 24, 4.6).slab(2.2, 2.2, 21.8, 21.8, 2.6, ink=0),
    "half": lambda p: p.ring(12, 12, 8).fill(12, 4, 7, 6, 4, 12, 7, 18, 12, 20, rounding=0),
    "help": lambda p: (
        p.ring(12, 12, 9.5).arc(12, 9.6, 3, 190, 420).line(13.4, 12.3, 12, 13.4)
    ).disc(12, 17, 1.2),
    "mine": lambda p: p.rays(0, 9.6).disc(12, 12, 7).disc(9.6, 9.6, 1.8, ink=70),
    "moon": lambda p: p.disc(12, 12, 9).disc(17, 7.5, 7.5, ink=0),
    "next": lambda p: p.fill(6, 6, 15, 12, 6, 18).line(18, 6, 18, 18),
    "pause": lambda p: p.slab(6, 5, 10.4, 19, 1.2).slab(13.6, 5, 18, 19, 1.2),
    "pennant": _pennant,
    "percent": lambda p: p.ring(7, 7.5, 2.7).ring(17, 16.5, 2.7).line(18, 5, 6, 19),
    "play": lambda p: p.fill(7.5, 5, 19, 12, 7.5, 19, rounding=2),
    "plus": lambda p: p.line(6, 12, 18, 12, width=2.4).line(12, 6, 12, 18, width=2.4),
    "pole": _pole,
    "previous": lambda p: p.fill(18, 6, 9, 12, 18, 18).line(6, 6, 6, 18),
    "save": lambda p: (
        p.line(12, 3.5, 12, 14.5).line(7, 10, 12, 15, 17, 10).line(4, 16, 4, 20.5, 20, 20.5, 20, 16)
    ),
    "settings": lambda p: p.rays(6, 8.6, width=3.8).disc(12, 12, 7.6).disc(12, 12, 3.4, ink=0),
    "shape0": lambda p: p.ring(12, 12, 10.2),
    "shape1": lambda p: p.slab(1.5, 1.5, 22.5, 22.5, 3).slab(3.5, 3.5, 20.5, 20.5, 1.4, ink=0),
    "shape2": lambda p: _polygon(p, 4, 11.1),
    "shape3": lambda p: _polygon(p, 6, 11),
    "star": lambda p: _star(p, 5, 4.6, 10, y=12.8),
    "sun": lambda p: p.disc(12, 12, 4.5).rays(7.8, 9.8),
    "tick": lambda p: p.line(5, 12.5, 10, 17.5, 19, 7, width=2.8),
    "up": lambda p: p.line(6, 14.5, 12, 8.5, 18, 14.5),
    "warning": lambda p: (
        p.fill(12, 3.5, 21.5, 20, 2.5, 20, rounding=2.5).line(12, 9, 12, 13.5, ink=0)
    ).disc(12, 17.2, 1.2, ink=0),
}


def icon_mask(name: str, side: int) -> Image.Image:
    return ICONS[name](Pen.square(side)).mask()


def icon_art(name: str, side: int) -> Image.Image:
    return white(icon_mask(name, side))


def solid_art() -> Image.Image:
    return white(Image.new("L", (4, 4), 255))


def corner_art(radius: int, right: bool, low: bool) -> Image.Image:
    """A quarter of a disc, to round off a box."""
    pen = Pen((radius, radius), radius)
    return white(pen.disc(0 if right else 1, 0 if low else 1, 1).mask())


def curve_art(size: tuple[int, int], path: tuple[float, ...], width: float) -> Image.Image:
    return white(Pen(size, 1).line(*path, width=width).mask())
