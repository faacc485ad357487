"""What one cell of the board looks like. No two faces differ by colour alone."""

from dataclasses import replace
from enum import IntEnum, auto
from itertools import pairwise

from PIL import Image, ImageDraw

from gui.paint.fonts import Font, typeface
from gui.paint.icons import Pen, icon_mask
from gui.theme import DARK, WHITE, Theme, mix
from minesweeper.engine.board import Face
from minesweeper.play.display import View
from minesweeper.solver.frames import Mark


class Tile(IntEnum):
    """The window's own tiles, numbered on from the faces. `RISK + n` shows n percent."""

    PRESSED = len(Face) + Face.HIDDEN
    PROVEN_SAFE = auto()
    PROVEN_MINE = auto()
    SUPPOSED_SAFE = auto()
    SUPPOSED_MINE = auto()
    MEANT = auto()  # a hidden cell that a page is about
    RAISED_FLAG = auto()
    GUESS = auto()
    QUESTION = auto()  # the player's own note
    RISK = auto()


BEST = Tile.RISK + 100  # `BEST + n` is the best guess, at n%
LIT = BEST + 100  # `LIT + n` is face n on a board that is won
TILES = LIT + Face.FLAG + 1
# For `bytes.translate`. Whatever a won board still hides is a mine, flagged or not.
AS_WON = bytes(LIT + (face if face < Face.HIDDEN else Face.FLAG) for face in range(256))
_CERTAIN = {0: Tile.PROVEN_SAFE, 100: Tile.PROVEN_MINE}
_MARKED: dict[Mark, int] = {
    Mark.HIDDEN: Face.HIDDEN,
    Mark.DUG: Face.HIDDEN,
    Mark.FLAG: Tile.RAISED_FLAG,
    Mark.WRONG_FLAG: Face.WRONG_FLAG,
    Mark.SAFE: Tile.PROVEN_SAFE,
    Mark.MINE: Tile.PROVEN_MINE,
    Mark.SUPPOSED_SAFE: Tile.SUPPOSED_SAFE,
    Mark.SUPPOSED_MINE: Tile.SUPPOSED_MINE,
    Mark.GUESS: Tile.GUESS,
}
# Dull, so that the best cells stand out. They change fastest among the low risks.
_RISK_COLOURS = (
    (0, "#24525c"),
    (9, "#24525c"),
    (15, "#56601f"),
    (21, "#96490f"),
    (35, "#8c2630"),
    (100, "#451020"),
)


def tiles_of(view: View) -> bytes:
    """Each cell's face, or what the help on show puts in its place."""
    tiles, faces = bytearray(view.faces), view.faces
    if risks := view.risks:
        for cell, percent in enumerate(risks.percents):
            if faces[cell] == Face.HIDDEN and (cell not in risks.common or percent in _CERTAIN):
                first = BEST if cell in risks.best else Tile.RISK
                tiles[cell] = _CERTAIN.get(percent, first + percent)
    for cell, mark in view.marks.items():
        # A verdict's first page is of the board as it ended, with the blast.
        if faces[cell] != Face.BLAST or (view.page and view.page.dims):
            tiles[cell] = _MARKED.get(mark, faces[cell])
    return bytes(tiles)


def tile_art(face: int, side: int, theme: Theme) -> Image.Image:
    tile = (_BevelledPainter if theme.is_bevelled else _TilePainter)(side, theme)
    match face:
        case _ if face == LIT + Face.FLAG:
            tile.raised(theme.flag)
            tile.flag(theme.ink, theme.blast)
        case _ if face >= LIT:
            return tile_art(face - LIT, side, replace(theme, open=theme.lit, blank=theme.lit))
        case Face.FLAG | Tile.RAISED_FLAG if theme.is_bevelled:
            tile.raised()
            tile.flag(theme.mine, theme.blast, 0.8)
            if face == Tile.RAISED_FLAG:
                tile.icon("frame", theme.flag, 1)
        case 0:
            tile.flat(theme.blank)
        case Face.HIDDEN:
            tile.raised()
        case Tile.MEANT:
            tile.raised(theme.primary)
        case Tile.PRESSED:
            tile.flat(theme.control)
        case Face.FLAG:  # finished work, so it sinks back among the open cells
            tile.flat(mix(theme.open, theme.tile, 0.2))
            tile.flag(theme.muted, mix(theme.gold, theme.open, 0.1))
        case Tile.RAISED_FLAG:
            tile.raised(theme.primary)
            tile.flag(theme.on_colour, theme.flag)
        case Tile.QUESTION:
            tile.raised()
            tile.text("?", theme.text, 0.56)
        case Face.WRONG_FLAG:
            tile.flat(theme.open)
            tile.flag(theme.muted, theme.muted)
            tile.icon("cross", theme.bad, 1.05)
        case Face.MINE:
            tile.flat(theme.open)
            tile.icon("mine", theme.mine, 0.72)
        case Face.BLAST:
            tile.flat(theme.blast)
            tile.icon("burst", theme.flag, 0.92)
            tile.icon("mine", theme.ink, 0.56)
        case Tile.PROVEN_SAFE:
            tile.raised(theme.safe)
            tile.icon("tick", theme.on_colour, 0.62)
        case Tile.PROVEN_MINE:  # only the mine that went off is on red
            tile.raised(theme.proven)
            tile.icon("mine", theme.on_colour, 0.58)
        case Tile.SUPPOSED_SAFE | Tile.SUPPOSED_MINE:
            icon, ink = ("tick", theme.good) if face == Tile.SUPPOSED_SAFE else ("mine", theme.bad)
            tile.flat(mix(theme.open, ink, 0.14))
            tile.icon("dashes", ink, 1)
            tile.icon(icon, ink, 0.52)
        case Tile.GUESS:
            tile.raised(theme.flag)
            tile.text("?", theme.ink, 0.6)
        case _ if face > BEST:
            tile.raised(theme.flag)
            tile.icon("frame", theme.on_colour, 1)
            tile.text(f"{face - BEST}%", theme.ink, 0.35)
        case _ if face > Tile.RISK:
            tile.raised(risk_colour(face - Tile.RISK))
            tile.text(f"{face - Tile.RISK}%", theme.on_colour, 0.37)
        case _:
            tile.flat(theme.open)
            tile.text(str(face), theme.digits[face - 1], 0.8 if theme.is_bevelled else 0.7)
    return tile.image


def risk_colour(percent: int) -> str:
    spans = pairwise(_RISK_COLOURS)
    (low, start), (high, end) = next(span for span in spans if percent <= span[1][0])
    return mix(start, end, (percent - low) / (high - low))


def logo_art(side: int) -> Image.Image:
    return tile_art(Tile.RAISED_FLAG, side, DARK)


class _TilePainter:
    def __init__(self, side: int, theme: Theme) -> None:
        self.image = Image.new("RGBA", (side, side))
        self._side = side
        self._theme = theme
        gap = max(1, round(side * 0.06))
        self._near, self._far = gap // 2, side - (gap + 1) // 2  # whole pixels keep edges crisp
        self._lip = 0

    def flat(self, colour: str) -> None:
        self.image.paste(colour, (0, 0, *self.image.size))
        self.image.putalpha(self._slab(self._far))

    def raised(self, colour: str | None = None) -> None:
        theme = self._theme
        top = mix(colour, theme.on_colour, 0.04) if colour else theme.tile_top
        self.flat(mix(colour, theme.ink, 0.35) if colour else theme.tile_lip)
        self._lip = round(self._side * 0.08)
        shade = Image.linear_gradient("L").resize(self.image.size)
        ends = (Image.new("RGB", self.image.size, end) for end in (colour or theme.tile, top))
        face = Image.composite(next(ends), next(ends), shade)
        self._lay(face, self._slab(self._far - self._lip))

    def flag(self, pole: str, pennant: str, share: float = 0.7) -> None:
        self.icon("pole", pole, share)
        self.icon("pennant", pennant, share)

    def icon(self, name: str, colour: str, share: float) -> None:
        side = max(round(self._side * share), 1)
        x, y = self._middle
        mask = Image.new("L", self.image.size)
        mask.paste(icon_mask(name, side), (round(x - side / 2), round(y - side / 2)))
        self._lay(colour, mask)

    def text(self, text: str, colour: str, share: float) -> None:
        font = Font(self._side * share).bold
        x, y = self._middle
        mask = Image.new("L", self.image.size)
        baseline = round(y + font.size * 0.35)
        ImageDraw.Draw(mask).text((x, baseline), text, 255, typeface(font), anchor="ms")
        self._lay(colour, mask)

    @property
    def _middle(self) -> tuple[float, float]:
        middle = (self._near + self._far) / 2
        return middle, middle - self._lip / 2

    def _slab(self, low: int) -> Image.Image:
        pen = Pen(self.image.size, 1)
        return pen.slab(self._near, self._near, self._far, low, self._side * 0.16).mask()

    def _lay(self, paint: str | Image.Image, mask: Image.Image) -> None:
        """Paint inside the tile, and leave its outline as it is."""
        outline = self.image.getchannel("A")
        self.image.paste(paint, (0, 0, *self.image.size), mask)
        self.image.putalpha(outline)


class _BevelledPainter(_TilePainter):
    """Squares that touch: a dug one has a line on two sides, and a raised one a bevel."""

    def flat(self, colour: str) -> None:
        line = max(self._side // 24, 1)
        self.image.paste(self._theme.tile_lip, (0, 0, *self.image.size))
        self.image.paste(colour, (line, line, *self.image.size))

    def raised(self, colour: str | None = None) -> None:
        theme, side = self._theme, self._side
        edge = max(round(side * (0.07 if colour else 0.11)), 1)  # thinner around a percentage
        light = mix(colour, WHITE, 0.5) if colour else WHITE
        dark = mix(colour, theme.ink, 0.5) if colour else theme.tile_lip
        self.image.paste(dark, (0, 0, side, side))
        self._lay(light, Pen((side, side), 1).fill(0, 0, side, 0, 0, side, rounding=0).mask())
        self.image.paste(colour or theme.tile, (edge, edge, side - edge, side - edge))

    @property
    def _middle(self) -> tuple[float, float]:
        return self._side / 2, self._side / 2
