"""Measures, wraps and draws text, in the Liberation fonts that come with arcade."""

import math
import re
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from gui.theme import WHITE

_OVERHANG = 2  # pixels beside a line, for letters that lean out of their place
# Liberation lacks these scripts, in which many players of the community's replays are named.
_EAST_ASIAN = re.compile(r"([\u2e80-\ud7ff\uf900-\uffef]+)")
_EAST_ASIAN_FONTS = (
    "msyh.ttc",  # Windows
    "Hiragino Sans GB.ttc",  # macOS
    "NotoSansCJK-Regular.ttc",
    "DroidSansFallbackFull.ttf",
)


class Font(NamedTuple):
    size: float
    face: str = "Sans_Regular"

    @property
    def bold(self) -> "Font":
        return Font(self.size, "Sans_Bold")

    @property
    def leading(self) -> int:
        return round(self.size * 1.4)

    def scaled(self, ratio: float) -> "Font":
        return Font(self.size * ratio, self.face)


# The scale of type: no other size is used, except where text must fit a cell.
SMALL = Font(12)
CAPITALS = SMALL.bold
BODY = Font(14)
STRONG = BODY.bold
HEADING = Font(17).bold
TITLE = Font(22).bold
FIGURE = Font(28).bold  # a counter
DISPLAY = Font(44).bold  # the one number that a screen is about
CODE = Font(12, "Mono_Regular")


@lru_cache(maxsize=32)
def typeface(font: Font) -> ImageFont.FreeTypeFont:
    arcade = find_spec("arcade")  # only its folder: importing it would need a display
    assert arcade and arcade.origin
    folder = Path(arcade.origin).parent / "resources/system/fonts/ttf/Liberation"
    return ImageFont.truetype(folder / f"Liberation_{font.face}.ttf", max(font.size, 1))


@lru_cache(maxsize=8)
def _east_asian_typeface(font: Font) -> ImageFont.FreeTypeFont:
    for name in _EAST_ASIAN_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, max(font.size, 1))  # Pillow knows where to look
    return typeface(font)


def _runs(text: str, font: Font) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    """The pieces of `text`, each with the typeface that can draw it."""
    pieces = enumerate(_EAST_ASIAN.split(text))  # every second one is a match
    return [(run, _east_asian_typeface(font) if n % 2 else typeface(font)) for n, run in pieces]


@lru_cache(maxsize=4096)
def width(text: str, font: Font) -> float:
    return sum(face.getlength(run) for run, face in _runs(text, font))


@lru_cache(maxsize=1024)
def shortened(text: str, font: Font, room: float) -> str:
    """As much of `text` as fits, with an ellipsis if that is not all."""
    if width(text, font) <= room:
        return text
    return text[: _fitting(text, font, room - width("…", font))].rstrip() + "…"


def largest_fitting(text: str, room: float, limit: Font = FIGURE) -> Font:
    """The largest bold type on the scale, up to `limit`, in which `text` fits."""
    scale = (font for font in (DISPLAY, FIGURE, TITLE, HEADING, STRONG) if font.size <= limit.size)
    return next((font for font in scale if width(text, font) <= room), CAPITALS)


@lru_cache(maxsize=256)
def wrapped(text: str, font: Font, room: float) -> tuple[str, ...]:
    """The lines of `text`, broken at spaces, or inside a word that is too long."""
    lines = []
    for rest in text.expandtabs(4).splitlines():
        while (fits := _fitting(rest, font, room)) < len(rest):
            space = rest.rfind(" ", 0, fits + 1)
            end = space if space > 0 else max(fits, 1)
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        lines.append(rest)
    return tuple(lines)


def _fitting(text: str, font: Font, room: float) -> int:
    """How many characters fit."""
    for count, letter in enumerate(text):
        room -= width(letter, font)
        if room < 0:
            return count
    return len(text)


def line_size(text: str, font: Font) -> tuple[int, int]:
    return math.ceil(width(text, font)) + _OVERHANG, font.leading


def line_art(text: str, font: Font) -> Image.Image:
    """One line in white, with its capitals centred from top to bottom."""
    size = line_size(text, font)
    mask = Image.new("L", size)
    x, baseline = 1.0, round(size[1] / 2 + font.size * 0.35)
    for run, face in _runs(text, font):
        ImageDraw.Draw(mask).text((x, baseline), run, 255, face, anchor="ls")
        x += width(run, font)
    return white(mask)


def white(mask: Image.Image) -> Image.Image:
    """A shape that takes any colour when it is drawn."""
    image = Image.new("RGBA", mask.size, WHITE)
    image.putalpha(mask)
    return image
