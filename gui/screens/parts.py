"""What several screens have: counters, figures, an explanation's pages, and ways to share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.background import in_child_process, result_of
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Command, Control
from gui.paint.fonts import BODY, FIGURE, HEADING, SMALL, STRONG, TITLE, Font, largest_fitting
from gui.paint.tiles import logo_art
from gui.paint.widgets import Flow
from gui.screens.layout import GAP
from gui.ui import UI
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.engine.textboard import Layout
from minesweeper.engine.wording import counted
from minesweeper.play import display
from minesweeper.play.display import Pager
from minesweeper.play.game import Status
from minesweeper.play.record import Record, Result, SharedBoard
from minesweeper.records import codes
from minesweeper.solver.frames import Badge, Page

if TYPE_CHECKING:
    from minesweeper.play.clicks import ClickComparison

BANNER = 76  # its least height
_BADGE = 24

Line = list[tuple[float, str | Badge]]  # each piece, and how far along it starts


def shape_text(board: Settings) -> str:
    return f"{board.rows} × {board.cols}, {counted(board.mines, 'mine')}"


def counters(canvas: Canvas, box: Box, mines_left: int, seconds: float, gap: float = GAP) -> None:
    theme = canvas.theme
    shown = (
        ("flag", theme.gold, str(mines_left)),
        ("clock", theme.accent, display.clock_text(seconds)),
    )
    for place, (icon, colour, text) in zip(box.columns(2, gap), shown, strict=True):
        widgets.card(canvas, place)
        words = canvas.icon_before(place.inset(14, 0), icon, 26, colour, 4)
        font = largest_fitting(text, words.width, FIGURE if box.height > 50 else TITLE)
        canvas.text(text, words, font, align="right")


def figures(flow: Flow, result: Result) -> None:
    shown = display.figures(result)
    row = flow.row(46, gap=8)
    for place, (label, value) in zip(row.inset(-6, 0).columns(4, 0), shown.items(), strict=True):
        size = largest_fitting(value, place.width - 4, HEADING).size
        widgets.figure(flow.canvas, place, value, label, size)
        explain(flow.canvas, place, label)


def explain(canvas: Canvas, place: Box, figure: str) -> None:
    """In a tip."""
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
    titles, lines = canvas.wrap(title, HEADING, width), canvas.wrap(text, BODY, width)
    height = len(titles) * HEADING.leading + len(lines) * BODY.leading
    box = flow.row(max(height + 24, BANNER), GAP)
    widgets.card(canvas, box)
    picture, rest = box.inset(16, 0).cut_left(32, 14)
    canvas.icon(icon, picture.centre, 30, colour)
    words = Flow(canvas, Box(rest.x, box.centre[1] - height / 2, width, height))
    words.paragraph(title, HEADING, gap=0)
    words.note(text)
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


def explanation(
    flow: Flow, pager: Pager, icon: str, colour: str, close: Command | None = None
) -> None:
    """Every page takes the room of the longest, so that what is under it keeps still."""
    canvas, page, row = flow.canvas, pager.page, flow.row(24, gap=6)
    if close:
        place, row = row.cut_right(24, 4)
        widgets.button(canvas, place, "Close", close, icon="cross", look="bare", labelled=False)
    count, row = row.cut_right(canvas.width(pager.count, SMALL) + 1, 4)
    canvas.text(pager.count, count, SMALL, canvas.theme.muted, "right")
    if canvas.width(page.title, HEADING) + 30 < row.width:
        row = canvas.icon_before(row, icon, 22, colour)
    fits = canvas.width(page.title, HEADING) < row.width
    canvas.text(page.title, row, HEADING if fits else STRONG)

    font, leading = BODY, 23
    laid = [list(_lines(canvas, each, font, flow.box.width)) for each in pager.pages]
    box = flow.row(leading * max(map(len, laid)), gap=8)
    for number, line in enumerate(laid[pager.at]):
        for x, piece in line:
            place = Box(box.x + x, box.y + number * leading, box.width - x + 4, leading)
            if isinstance(piece, Badge):
                place = Box.around(place._replace(width=_BADGE).centre, leading, leading)
                widgets.shape(canvas, place, piece.shape)
                canvas.text(str(piece.digit), place, STRONG, align="centre")
            else:
                canvas.text(piece.strip(), place, font)


def _lines(canvas: Canvas, page: Page, font: Font, room: float) -> Iterator[Line]:
    line: Line = []
    x = 0.0
    for piece in page.words:
        for word in [piece] if isinstance(piece, Badge) else re.findall(r"\n|\S+ ?| ", piece):
            width = _BADGE + 1 if isinstance(word, Badge) else canvas.width(word, font)
            is_mark = isinstance(word, str) and word[0] in " ,.:;'’"  # never starts a line
            if word == "\n" or (x + width > room and not is_mark):
                yield line
                line, x = [], 0
            if word == "\n":
                continue
            if line and isinstance(word, str) and isinstance(last := line[-1][1], str):
                line[-1] = line[-1][0], last + word
            elif word != " ":
                line.append((x, word))
            x += width
    if line:
        yield line


def page_buttons(
    flow: Flow,
    pager: Pager,
    turn: Callable[[int], None],
    do: Command | None = None,
    look: widgets.Look = "primary",
) -> None:
    if len(pager.pages) < 2:
        return
    canvas, (back, on) = flow.canvas, flow.row(32, gap=6).cut_left(flow.box.width * 0.4, 8)
    widgets.button(canvas, back, "Back", partial(turn, -1) if pager.at else None, key="G")
    if pager.has_next:
        widgets.button(canvas, on, "Next", partial(turn, 1), key="H", look=look)
    elif do:
        widgets.button(canvas, on, "Do it", do, icon="tick", key="D", look="primary")
    else:
        widgets.button(canvas, on, "Next", None)


def count_clicks(record: Record, status: Status) -> Future[ClickComparison] | None:
    from minesweeper.play.clicks import compare_clicks, is_comparable

    if not is_comparable(record, status):
        return None
    return in_child_process(partial(compare_clicks, record))


def clicks(flow: Flow, search: Future[ClickComparison] | None, wasted: int = 0) -> None:
    """A won game's clicks beside the fewest."""
    if search and flow.canvas.awaits(search):
        flow.note("Counting the clicks…", gap=6)
    elif search:
        found = result_of(search)
        text = found.text if found else "The search for the fewest clicks failed."
        flow.paragraph(text, gap=6)
        if found and wasted:
            flow.note(found.savings(wasted), gap=6)


def copy_code(ui: UI, board: Record | SharedBoard) -> None:
    code = codes.encode(board) if isinstance(board, Record) else codes.encode_board(board)
    ui.host.set_clipboard_text(code)
    ui.tell("Board code copied: Ctrl+V in any Minesweeper window plays it")


def copy_result(ui: UI, line: str) -> None:
    ui.host.set_clipboard_text(line)
    ui.tell("Result copied: it gives nothing away")


def save(ui: UI, record: Record) -> None:
    from minesweeper.records.files import save_record  # games start without the file readers

    if record.mines is None:
        raise InputError("there is nothing to save before the first dig")
    _tell_saved(ui, save_record(record))


def save_layout(ui: UI, layout: Layout) -> None:
    from minesweeper.engine.notations import mbf_bytes
    from minesweeper.records.files import records_folder, save_new

    name = f"layout-{layout.rows}x{layout.cols}-{len(layout.mines)}.mbf"
    _tell_saved(ui, save_new(records_folder() / name, mbf_bytes(layout), "the layout"))


def _tell_saved(ui: UI, path: Path) -> None:
    message = f"Saved as {path}"
    print(message, flush=True)
    ui.tell(message)
