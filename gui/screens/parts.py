"""Pieces that several screens show."""

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Command, Control
from gui.paint.flow import Flow
from gui.paint.fonts import HEADING, Font
from gui.paint.tiles import logo_art
from gui.screens.layout import GAP
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import counted
from minesweeper.play import display
from minesweeper.play.record import Result

PROSE = Font(13)
BANNER = 76  # its least height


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
        size = min(17, int(place.width / len(value) * 1.65))
        widgets.figure(flow.canvas, place, value, label, size)
        _explain(flow.canvas, place, label)


def accuracy(flow: Flow, percent: int) -> None:
    row = flow.row(PROSE.leading, gap=6)
    flow.canvas.text(f"Accuracy {percent}%", row, PROSE)
    _explain(flow.canvas, row, "Accuracy")


def _explain(canvas: Canvas, place: Box, figure: str) -> None:
    if meaning := display.FIGURES_MEAN.get(figure):
        canvas.control(Control(figure, place, tip=f"{figure}: {meaning}"))


def logo(canvas: Canvas, box: Box) -> Box:
    """At the left of `box`. Returns the rest."""
    place, rest = box.cut_left(36, 10)
    canvas.image(Art(logo_art, (round(36 * canvas.ratio),)), Box.around(place.centre, 36, 36))
    return rest


def banner(
    flow: Flow, icon: str, colour: str, title: str, text: str, action: tuple[str, Command] | None
) -> None:
    """A wide card that says one thing, and may offer one thing to do."""
    canvas, button = flow.canvas, 120 if action else 0
    width = flow.box.width - 92 - button
    titles, lines = canvas.wrap(title, HEADING, width), canvas.wrap(text, PROSE, width)
    height = len(titles) * HEADING.leading + len(lines) * PROSE.leading
    box = flow.row(max(height + 24, BANNER), GAP)
    widgets.card(canvas, box)
    picture, rest = box.inset(16, 0).cut_left(32, 14)
    canvas.icon(icon, picture.centre, 30, colour)
    words = Flow(canvas, Box(rest.x, box.centre[1] - height / 2, width, height))
    words.paragraph(title, HEADING, gap=0)
    words.paragraph(text, PROSE, canvas.theme.muted)
    if action:
        place = Box.around(rest.cut_right(button)[0].centre, button, 40)
        widgets.button(canvas, place, *action, look="primary")


def title_bar(canvas: Canvas, bar: Box, title: str, detail: str, back: Command) -> None:
    place, words = bar.cut_left(36, 12)
    box = Box.around(place.centre, 36, 36)
    widgets.button(
        canvas, box, "Go back", back, icon="back", key="Esc", look="raised", labelled=False
    )
    widgets.caption(canvas, words, title, detail)
