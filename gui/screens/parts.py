"""Pieces that several screens show."""

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, Font
from minesweeper import display
from minesweeper.engine.settings import Settings
from minesweeper.records.record import Result

PROSE = Font(13)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shape_text(board: Settings) -> str:
    return f"{board.rows} × {board.cols}, {counted(board.mines, 'mine')}"


def counters(canvas: Canvas, box: Box, mines_left: int, seconds: float) -> None:
    theme = canvas.theme
    shown = (
        ("flag", theme.gold, str(mines_left)),
        ("clock", theme.accent, display.clock_text(seconds)),
    )
    for place, (icon, colour, text) in zip(box.columns(2, 10), shown, strict=True):
        widgets.card(canvas, place)
        picture, words = place.inset(14, 0).cut_left(26, 4)
        canvas.icon(icon, picture.centre, 26, colour)
        size = min(28, int(words.width / len(text) * 1.8))
        canvas.text(text, words, Font(size).bold, align="right")


def figures(flow: Flow, result: Result) -> None:
    shown = display.figures(result)
    row = flow.row(46, gap=8)
    for place, (label, value) in zip(row.inset(-6, 0).columns(4, 0), shown.items(), strict=True):
        size = min(17, int(place.width / len(value) * 1.8))
        widgets.figure(flow.canvas, place, value, label, size)
        if meaning := display.FIGURES_MEAN.get(label):
            flow.canvas.control(Control(label, place, tip=f"{label}: {meaning}"))
    explain(flow, "3BV")


def explain(flow: Flow, figure: str, value: str = "") -> None:
    text = f"{figure} {value}".strip() + f": {display.FIGURES_MEAN[figure]}."
    flow.paragraph(
        text, PROSE if value else SMALL, None if value else flow.canvas.theme.muted, gap=6
    )


def title_bar(canvas: Canvas, bar: Box, title: str, detail: str, back: Command) -> None:
    place, words = bar.cut_left(36, 12)
    box = Box.around(place.centre, 36, 36)
    widgets.button(
        canvas, box, "Go back", back, icon="back", key="Esc", look="raised", labelled=False
    )
    widgets.caption(canvas, words, title, detail)
