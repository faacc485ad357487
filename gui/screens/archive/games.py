"""The history, one game to a row."""

from collections.abc import Callable, Sequence
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import BODY, SMALL, Font
from gui.screens.parts import PROSE
from minesweeper import display
from minesweeper.records.history import Entry, Outcome
from minesweeper.solver.grading import Assessment

ROW = 34
# The width that each column needs. A narrow window drops the extras.
COLUMNS = {
    "Result": 132,
    "Board": 150,
    "Played": 122,
    "Time": 70,
    "3BV": 60,
    "3BV/s": 54,
    "Efficiency": 84,
    "Notes": 140,
}
EXTRAS = "3BV", "3BV/s", "Efficiency"


def draw(flow: Flow, entries: Sequence[Entry], watch: Callable[[Entry], None]) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    box = flow.row(ROW * max(len(entries), 2) + 52)
    widgets.card(canvas, box)
    table = Flow(canvas, box.inset(16, 10))
    is_wide = table.box.width > sum(COLUMNS.values())
    widths = {name: width for name, width in COLUMNS.items() if is_wide or name not in EXTRAS}
    _row(canvas, table.row(30), widths, {name: name.upper() for name in widths}, Font(11).bold)
    for entry in entries:
        row = table.row(ROW)
        control = Control(f"Game {entry.id}", row.inset(-8, 0), partial(watch, entry))
        widgets.surface(canvas, control, None)
        icon, colour = {
            Outcome.WON: ("tick", theme.good),
            Outcome.LOST: ("mine", theme.bad),
            Outcome.ABANDONED: ("dash", theme.muted),
        }[entry.outcome]
        canvas.icon(icon, (row.x + 8, row.centre[1]), 16, colour)
        _row(canvas, row, widths, _texts(entry, is_wide), PROSE if is_wide else SMALL)
    if not entries:
        empty = "Every game that you finish is listed here."
        canvas.text(empty, table.row(2 * ROW), BODY, theme.muted, "centre")


def _row(
    canvas: Canvas, row: Box, widths: dict[str, int], texts: dict[str, str], font: Font
) -> None:
    _, row = row.cut_left(24)
    scale = row.width / sum(widths.values())
    for name, width in widths.items():
        box, row = row.cut_left(width * scale)
        is_quiet = name in ("Played", "Notes") or font == font.bold
        canvas.text(
            texts[name], box.cut_right(6)[1], font, canvas.theme.muted if is_quiet else None
        )


def _texts(entry: Entry, is_wide: bool) -> dict[str, str]:
    result = entry.result
    return {
        "Result": Assessment(entry.verdict).as_a_loss
        if entry.verdict
        else entry.outcome.capitalize(),
        "Board": entry.board.board_type,
        "Played": entry.played.strftime("%Y-%m-%d %H:%M" if is_wide else "%Y-%m-%d"),
        "Time": display.time_text(result.seconds),
        "3BV": str(result.bbbv),
        "3BV/s": display.speed_text(result.speed),
        "Efficiency": display.share_text(result.efficiency),
        "Notes": ", ".join(entry.marks),
    }
