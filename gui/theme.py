"""The colours of the window, dark, light and classic, and arithmetic on them."""

from dataclasses import dataclass
from functools import lru_cache

from PIL import ImageColor

WHITE = "#ffffff"


@dataclass(frozen=True)
class Theme:
    name: str
    background: str
    card: str
    control: str  # buttons and fields on a card
    line: str
    text: str
    muted: str
    accent: str  # as text or a line
    good: str
    warning: str
    gold: str  # the same as a shape, which can be brighter than text
    bad: str
    open: str  # a dug cell
    blank: str  # one with no number
    lit: str  # either of them, once the game is won
    digits: tuple[str, ...]  # 1 to 8, on a dug cell
    mine: str
    shapes: tuple[str, ...]  # around the numbers that a sentence names
    # A hidden cell is duller than any number, since the numbers are what the player reads.
    tile_top: str
    tile: str
    tile_lip: str

    primary: str = "#2f6bd6"  # a filled button
    on_colour: str = "#ffffff"  # on a tile or a filled button
    flag: str = "#ffd04a"
    blast: str = "#d92d3f"
    safe: str = "#15814b"
    proven: str = "#6b3fb8"  # under a mine that a hint has found
    ink: str = "#121826"  # on the flag's yellow
    is_bevelled: bool = False  # square corners, lit from the top left


DARK = Theme(
    name="dark",
    background="#10151f",
    card="#1a2130",
    control="#28324a",
    line="#36425e",
    text="#eef2fa",
    muted="#9daac3",
    accent="#7db1ff",
    good="#5ad795",
    warning="#ffd04a",
    gold="#ffd04a",
    bad="#ff8089",
    open="#1a2130",
    blank="#171d2b",
    lit="#12402f",
    digits=("#7db1ff", "#5ad795", "#ff8089", "#c4a2ff", "#ffb15c", "#4fd8e0", "#f5f7fb", "#aab4c8"),
    mine="#e6ebf5",
    shapes=("#ffd04a", "#ff8ad8", "#4fe3e0", "#b6f05a"),
    tile_top="#465676",
    tile="#3e4d6b",
    tile_lip="#2c3850",
)

LIGHT = Theme(
    name="light",
    background="#e3e9f3",
    card="#ffffff",
    control="#e9eef7",
    line="#c5cfe0",
    text="#172033",
    muted="#535f78",
    accent="#1d5bc9",
    good="#0f7040",
    warning="#8a5700",
    gold="#c97f00",
    bad="#c01f31",
    open="#fbfcfe",
    blank="#f3f6fb",
    lit="#d3f7df",
    digits=("#1d5bc9", "#117a45", "#cc2436", "#6a35c2", "#9c4e00", "#08727d", "#172033", "#5d6880"),
    mine="#1f283b",
    shapes=("#c97f00", "#cf2b96", "#008591", "#548a00"),
    tile_top="#b4c3dc",
    tile="#a9b9d5",
    tile_lip="#8c9ebf",
)

GREY = Theme(
    name="classic",
    background="#c0c0c0",
    card="#cecece",
    control="#e0e0e0",
    line="#a4a4a4",
    text="#000000",
    muted="#404040",
    accent="#000080",
    good="#005218",
    warning="#664000",
    gold="#8a5700",
    bad="#980000",
    open="#dadada",
    blank="#dadada",
    lit="#c4ecc4",
    digits=("#0000ff", "#007b00", "#e60000", "#000080", "#800000", "#007b7b", "#000000", "#6e6e6e"),
    mine="#000000",
    shapes=("#8a5700", "#b0107a", "#006670", "#3f6b00"),
    tile_top="#3a55b4",
    tile="#bdbdbd",
    tile_lip="#7b7b7b",
    primary="#1c3494",
    blast="#f00000",
    is_bevelled=True,
)

THEMES = {theme.name: theme for theme in (DARK, LIGHT, GREY)}


@lru_cache(maxsize=512)
def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue, *_ = ImageColor.getrgb(colour)
    return red, green, blue


def mix(start: str, end: str, share: float) -> str:
    """The colour that lies `share` of the way from `start` to `end`."""
    channels = (round(a + (b - a) * share) for a, b in zip(rgb(start), rgb(end), strict=True))
    return "#" + bytes(channels).hex()
