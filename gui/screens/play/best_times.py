"""The five fastest wins, as the end of a game shows them."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from gui.paint.flow import Flow
from gui.paint.fonts import SMALL
from gui.screens.parts import PROSE
from gui.theme import mix
from minesweeper.engine.settings import CLASSIC, Settings
from minesweeper.play import display
from minesweeper.play.record import Record
from minesweeper.records.history import History, HistoryError
from minesweeper.records.scores import TopFive, counts_for_high_scores

_SCORE = re.compile(r"\d: (.*) - WIN - (\d+) seconds? \| (.*)")


class Win(NamedTuple):
    name: str
    time: str
    date: str


class BestTimes(NamedTuple):
    title: str
    rows: Sequence[Win | str]  # a student's Part 6 may word a line in any way
    own: Win | None  # the game that has just ended, as it would be listed

    @classmethod
    def after(
        cls, record: Record, won: bool, scores: TopFive, history: History
    ) -> "BestTimes | None":
        """high_scores.csv knows only the classic board. Another shows its own times, if any."""
        if record.settings.key != CLASSIC.key:
            best = _best_times(history, record.settings)
            own = _win(record.name, record.seconds, record.started)
            return cls("Best times on this board", best, own if won else None) if best else None
        own = Win(record.name, f"{int(record.seconds)} s", date.today().isoformat())
        rows = [_parsed(line) for line in scores.lines[:5]]
        is_logged = won and counts_for_high_scores(record)
        return cls("High scores, 16 × 16", rows, own if is_logged else None)

    def draw(self, flow: Flow) -> None:
        canvas, theme = flow.canvas, flow.canvas.theme
        flow.rule()
        flow.label(self.title)
        # Of equal rows, the newest is listed last.
        own = max((rank for rank, it in enumerate(self.rows, 1) if it == self.own), default=0)
        for rank, win in enumerate(self.rows, 1):
            row = flow.row(20)
            if isinstance(win, str):
                canvas.text(win[:200], row, SMALL)
                continue
            if rank == own:
                canvas.fill(row.inset(-6, 0), mix(theme.card, theme.flag, 0.2), 6)
            place, row = row.cut_left(18)
            day, row = row.cut_right(72)
            time, name = row.cut_right(62, 4)
            canvas.text(str(rank), place, PROSE, theme.muted)
            canvas.text(win.name, name, PROSE.bold if rank == own else PROSE)
            canvas.text(win.time, time.inset(4, 0), PROSE.bold, align="right")
            canvas.text(win.date, day, SMALL, theme.muted, "right")
        if not self.rows:
            flow.paragraph("None to show.", PROSE, theme.muted)


def _best_times(history: History, board: Settings) -> list[Win]:
    try:
        best = history.fastest(board, 5)
    except HistoryError:  # saving the game has met this already, and told the player
        return []
    return [_win(it.name, it.result.seconds, it.played) for it in best]


def _win(name: str, seconds: float, played: date) -> Win:
    return Win(name, display.time_text(seconds), f"{played:%Y-%m-%d}")


def _parsed(line: str) -> Win | str:
    score = _SCORE.fullmatch(line)
    return Win(score[1], f"{score[2]} s", score[3]) if score else line
