"""A won game's clicks beside the fewest: the search, and its line on a card."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from gui.background import in_child_process, result_of
from gui.paint.flow import Flow
from gui.screens.parts import PROSE
from minesweeper.play.game import Status
from minesweeper.play.record import Record

if TYPE_CHECKING:
    from minesweeper.play.clicks import ClickComparison


def compare(record: Record, status: Status) -> Future[ClickComparison] | None:
    from minesweeper.play.clicks import compare_clicks, is_comparable

    if not is_comparable(record, status):
        return None
    return in_child_process(partial(compare_clicks, record))


def write(flow: Flow, search: Future[ClickComparison] | None, wasted: int = 0) -> None:
    if search and not search.done():
        flow.canvas.again_in(0.1)
        flow.paragraph("Counting the clicks…", PROSE, flow.canvas.theme.muted, gap=6)
    elif search:
        found = result_of(search)
        text = found.text if found else "The search for the fewest clicks failed."
        flow.paragraph(text, PROSE.bold, gap=6)
        if found and wasted:
            flow.paragraph(found.savings(wasted), PROSE, flow.canvas.theme.muted, gap=6)
