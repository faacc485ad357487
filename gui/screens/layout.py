"""How the window is divided around a board."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from gui.board.viewport import COMFORTABLE, LARGEST, LEGIBLE, fitting_side
from gui.paint.box import Box, Point

BAR = 56
MARGIN = 16
GAP = 10
SIDE = 300  # the width of a column of cards
COUNTERS = 60
ACTIONS = 92
UNDER_BAR = 6
ROOM_FOR_COURSE = 960
LOWEST_BOARD = 220  # room for the pause card
SMALL_WINDOW = 720  # one that is smaller both ways shows only the board
TALL_CARD = 440  # room for the end of a game


@dataclass(frozen=True)
class ScreenLayout:
    """The board never moves during a game."""

    bar: Box
    board: Box
    counters: Box
    card: Box
    actions: Box
    course: Box | None

    @classmethod
    def of(
        cls, window: Box, rows: int, cols: int, with_course: bool = False, cell: float = 0
    ) -> "ScreenLayout":
        """In a window with room to spare, the board and its cards keep together in the middle.

        `cell` is the side that the player chose, if any.
        """
        largest = cell or LARGEST
        spread = cls._spread(window, rows, cols, with_course, largest)
        room, side = spread.board, fitting_side(spread.board, rows, cols, largest)
        if side < (cell or COMFORTABLE) or spread.card.y > room.bottom:
            return spread  # zooming can use all the room
        least = natural_size(rows, cols, with_course, cell)
        spare = room.width - cols * side, room.height - rows * side
        across, down = (max(min(spare[i], window[2 + i] - least[i]), 0) // 2 for i in (0, 1))
        together = cls._spread(window.inset(across, down), rows, cols, with_course, largest)
        return replace(together, bar=spread.bar)

    @classmethod
    def _spread(
        cls, window: Box, rows: int, cols: int, with_course: bool, largest: float
    ) -> "ScreenLayout":
        """The cards go beside the board, or under it if that makes the cells larger."""
        bar, body = bar_and_body(window)
        course = None
        if with_course and window.width >= ROOM_FOR_COURSE:
            course, body = body.cut_left(SIDE, MARGIN)
        column, board = body.cut_right(SIDE, MARGIN)
        strip, above = body.cut_bottom(COUNTERS + GAP + ACTIONS, MARGIN)
        side_beside = fitting_side(board, rows, cols, largest)
        side_above = fitting_side(above, rows, cols, largest)
        card = None
        # Only for a clear gain, since the card is cramped there.
        if side_above > 1.3 * side_beside or board.width < SIDE:
            spare = max(above.height - max(rows * side_above, LOWEST_BOARD), 0)
            height = strip.height + (spare if side_above >= LEGIBLE else 0)
            strip, board = body.cut_bottom(min(height, TALL_CARD), MARGIN)
            column, card = strip.cut_left(min(SIDE, strip.width * 0.48), GAP)
        counters, column = column.cut_top(COUNTERS, GAP)
        actions, rest = column.cut_top(ACTIONS, GAP)
        return cls(bar, board, counters, card or rest, actions, course)


@dataclass(frozen=True)
class BoardOnlyLayout:
    """One strip over the board. A card takes room only while it has something to say."""

    strip: Box
    board: Box
    card: Box | None

    @classmethod
    def of(
        cls, window: Box, rows: int, cols: int, card_height: Callable[[float], float] | None = None
    ) -> "BoardOnlyLayout":
        """`card_height` is the height that the card needs at a width."""
        strip, body = bar_and_body(window)
        if not card_height:
            return cls(strip, body, None)
        cell = partial(fitting_side, rows=rows, cols=cols)
        if (margin := (body.width - cols * cell(body)) / 2) >= SIDE + MARGIN:
            return cls(strip, body, body.cut_right(margin - MARGIN)[0].cut_left(SIDE)[0])
        column, beside = body.cut_right(SIDE, MARGIN)
        width = min(body.width, 2 * SIDE)
        under, above = body.cut_bottom(min(card_height(width), body.height * 0.45), GAP)
        if cell(beside) > cell(above):
            return cls(strip, beside, column)
        return cls(strip, above, Box.around(under.centre, width, under.height))


def is_small(window: Box) -> bool:
    return max(window.width, window.height) < SMALL_WINDOW


def bar_and_body(window: Box) -> tuple[Box, Box]:
    bar, body = window.inset(MARGIN, 0).cut_top(BAR, UNDER_BAR)
    return bar, body.cut_bottom(MARGIN)[1]


def natural_size(rows: int, cols: int, with_course: bool = False, cell: float = 0) -> Point:
    """A window in which the board fills its space."""
    widest, tallest = (1920, 1080) if cell else (1020, 608)
    cell = cell or max(min(widest // cols, tallest // rows, 60), COMFORTABLE)
    width, height = min(max(cols * cell, 400), widest), min(max(rows * cell, 540), tallest)
    columns = (SIDE + MARGIN) * (2 if with_course else 1)
    return MARGIN + width + columns + MARGIN, BAR + UNDER_BAR + height + MARGIN
