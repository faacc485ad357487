"""The classic theme's strip: two seven-segment counters, with a face between them."""

from itertools import chain

from PIL import Image

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Command, Control
from gui.paint.fonts import white
from gui.paint.icons import Pen
from minesweeper.play.game import Status

_BLACK, _RED, _YELLOW = "#000000", "#ff1a1a", "#ffe100"
_DIGIT = 13, 23  # the grid that a digit is designed on
# Clockwise from the top, and then the middle: the two ends of each segment.
_SEGMENTS = {
    "a": (2.5, 2.5, 10.5, 2.5),
    "b": (10.5, 2.5, 10.5, 11.5),
    "c": (10.5, 11.5, 10.5, 20.5),
    "d": (2.5, 20.5, 10.5, 20.5),
    "e": (2.5, 11.5, 2.5, 20.5),
    "f": (2.5, 2.5, 2.5, 11.5),
    "g": (2.5, 11.5, 10.5, 11.5),
}
_LIT = {
    "0": "abcdef",
    "1": "bc",
    "2": "abdeg",
    "3": "abcdg",
    "4": "bcfg",
    "5": "acdfg",
    "6": "acdefg",
    "7": "abc",
    "8": "abcdefg",
    "9": "abcdfg",
    "-": "g",
}


def strip(
    canvas: Canvas,
    box: Box,
    mines_left: int,
    seconds: float,
    status: Status,
    is_pressing: bool,
    restart: Command,
) -> None:
    widgets.bevel(canvas, box, is_sunk=True)
    inner = box.inset(8, 6)
    readings = f"{mines_left:03}", f"{min(int(seconds), 9999):03}"
    shape = max(map(len, readings)) * _DIGIT[0] / _DIGIT[1]
    height = min(inner.height, 46, inner.width / (2 * shape + 1.4))
    inner = Box.around(inner.centre, inner.width, height)
    for cut, reading in zip((inner.cut_left, inner.cut_right), readings, strict=True):
        _counter(canvas, cut(len(reading) * height * _DIGIT[0] / _DIGIT[1])[0], reading)
    button = Box.around(inner.centre, height, height)
    widgets.surface(canvas, Control("Restart", button, restart, tip="New game", key="F2"), None)
    widgets.bevel(canvas, button, is_sunk=canvas.control_state.held == "Restart")
    mood = {Status.WON: "won", Status.LOST: "lost"}.get(status, "tense" if is_pressing else "calm")
    canvas.icon("disc", button.centre, height * 0.72, _YELLOW)
    canvas.icon(f"face-{mood}", button.centre, height * 0.76, _BLACK)


def _counter(canvas: Canvas, box: Box, reading: str) -> None:
    canvas.words.append(reading)
    canvas.fill(box, _BLACK)
    for place, digit in zip(box.inset(2).columns(len(reading), 0), reading, strict=True):
        canvas.image(Art(_digit_art, (digit, canvas.pixels(place)[2:])), place, _RED)


def _digit_art(digit: str, size: tuple[int, int]) -> Image.Image:
    """Segments that are off still show faintly."""
    pen = Pen(size, size[1] / _DIGIT[1])
    for name, (x, y, right, low) in _SEGMENTS.items():
        across, down = (1, 0) if y == low else (0, 1)
        # A bar with pointed ends: how far along it, and how far to its side, each corner lies.
        length = right - x + low - y
        corners = [(0.4, 0), (1.7, 1.3), (length - 1.7, 1.3), (length - 0.4, 0)]
        corners += [(length - 1.7, -1.3), (1.7, -1.3)]
        points = (
            (x + on * across + off * down, y + on * down + off * across) for on, off in corners
        )
        pen.fill(*chain(*points), rounding=0, ink=255 if name in _LIT[digit] else 45)
    return white(pen.mask())
