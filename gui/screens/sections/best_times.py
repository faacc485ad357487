"""The fastest wins on every type of board, a card for each."""

from collections.abc import Callable, Mapping
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import BODY, FIGURE, HEADING, SMALL, STRONG
from gui.screens.layout import GAP
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import date_text
from minesweeper.play.display import time_text
from minesweeper.records.history import Entry

SHOWN = 5  # wins on each board
ACROSS = 3  # so that the presets fill the first row
HEAD = 118  # the board's name and its best time
ROW = 28


def draw(flow: Flow, best: Mapping[Settings, list[Entry]], watch: Callable[[Entry], None]) -> None:
    boards = list(best)
    for first in range(0, len(boards), ACROSS):
        row = boards[first : first + ACROSS]
        slower = max(len(best[board][1:]) for board in row)
        places = flow.row(HEAD + ROW * slower + 12, GAP).columns(ACROSS, GAP)
        for place, board in zip(places, row, strict=False):
            _draw_card(flow.canvas, place, board.board_type, best[board], watch)
    flow.y -= GAP


def _draw_card(
    canvas: Canvas, box: Box, title: str, wins: list[Entry], watch: Callable[[Entry], None]
) -> None:
    theme, is_roomy = canvas.theme, box.width > 220
    widgets.card(canvas, box)
    flow = Flow(canvas, box.inset(20 if is_roomy else 12, 12))
    canvas.text(title, flow.row(28), HEADING if is_roomy else STRONG, align="centre")
    if not wins:
        canvas.text("No ranked win yet", flow.row(64), BODY, theme.muted, "centre")
    for rank, entry in enumerate(wins, 1):
        row = flow.row(64, gap=8) if rank == 1 else flow.row(ROW)
        name, click = f"{title}, best {rank}", partial(watch, entry)
        widgets.surface(canvas, Control(name, row.inset(-6, 0), click, tip="Watch"), None)
        time, day = time_text(entry.result.seconds), date_text(entry.played)
        if rank == 1:
            upper, lower = row.inset(0, 4).cut_top(38)
            canvas.text(time, upper, FIGURE, theme.accent, "centre")
            canvas.text(day, lower, SMALL, theme.muted, "centre")
        else:
            canvas.text(time, row, BODY if is_roomy else SMALL)
            canvas.text(day, row, SMALL, theme.muted, "right")
