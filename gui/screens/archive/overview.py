"""The cards of figures for one type of board."""

from collections.abc import Callable
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, STRONG
from gui.screens.archive import chart
from gui.screens.archive.commentary import look
from gui.screens.layout import GAP, SIDE
from gui.screens.parts import PROSE
from minesweeper.engine.wording import counted
from minesweeper.play import display
from minesweeper.records.history import Entry
from minesweeper.records.statistics import RECENT_GAMES, Statistics
from minesweeper.records.trend import MEASURES, Measure
from minesweeper.solver.grading import Assessment

TWO_COLUMNS = 760
SIX_ACROSS = 900
LOSSES = 170
BEST_TIMES = 380
WIDE_CARDS = 440  # the least height of the chart with the losses under it


class Overview:
    def __init__(self, watch: Callable[[Entry], None]) -> None:
        self._watch = watch
        self._measure = MEASURES["Time"]

    def draw(self, flow: Flow, statistics: Statistics, room: float) -> None:
        canvas, is_wide, top = flow.canvas, flow.box.width > TWO_COLUMNS, flow.y
        if statistics.unranked:
            left_out = counted(statistics.unranked, "unranked game")
            flow.paragraph(f"These figures leave out {left_out}.", PROSE, canvas.theme.muted)
        _headlines(flow, statistics, 6 if flow.box.width > SIX_ACROSS else 3)
        if is_wide:
            height = max(min(room - (flow.y - top), 640), WIDE_CARDS)
            best, rest = flow.row(height).cut_right(SIDE, GAP)
            losses, progress = rest.cut_bottom(LOSSES, GAP)
        else:
            progress, losses, best = flow.row(300, GAP), flow.row(LOSSES, GAP), flow.row(BEST_TIMES)
        self._progress(canvas, progress, statistics)
        _losses(_card(canvas, losses, "Why games were lost"), statistics)
        self._best_times(_card(canvas, best, "Best times"), statistics, best)

    def _progress(self, canvas: Canvas, box: Box, statistics: Statistics) -> None:
        _card(canvas, box, "Your wins")
        head, plot = box.inset(16, 12).cut_top(30, 6)
        widgets.choice(canvas, head.cut_right(250)[0], MEASURES, self._measure, self._choose)
        chart.draw(canvas, plot, statistics.progress, self._measure)

    def _choose(self, measure: Measure) -> None:
        self._measure = measure

    def _best_times(self, flow: Flow, statistics: Statistics, box: Box) -> None:
        canvas, theme = flow.canvas, flow.canvas.theme
        height = min((box.height - 58) / 10, 42)
        for rank, entry in enumerate(statistics.best, 1):
            row = flow.row(height)
            control = Control(
                f"Best {rank}", row.inset(-8, 0), partial(self._watch, entry), tip="Watch"
            )
            widgets.surface(canvas, control, None)
            number, row = row.cut_left(18, 10)
            time, row = row.cut_left(76)
            if rank == 1:
                canvas.icon("star", number.centre, 18, theme.gold)
            else:
                canvas.text(str(rank), number, PROSE, theme.muted, "centre")
            canvas.text(display.time_text(entry.result.seconds), time, STRONG)
            canvas.text(", ".join(entry.marks), row, SMALL, theme.accent)
            canvas.text(f"{entry.played:%Y-%m-%d}", row, SMALL, theme.muted, "right")
        if not statistics.best:
            flow.paragraph("Your ten fastest wins will be here.", PROSE, theme.muted)


def _card(canvas: Canvas, box: Box, title: str) -> Flow:
    widgets.card(canvas, box)
    flow = Flow(canvas, box.inset(16, 12))
    canvas.text(title, flow.row(30, gap=4), STRONG)
    return flow


def _headlines(flow: Flow, it: Statistics, across: int) -> None:
    def pair(figure: str, text: Callable[[float | None], str]) -> dict[str, str]:
        recent = {f"last {RECENT_GAMES}": text(getattr(it.recent, figure))}
        return (recent if it.played > RECENT_GAMES else {}) | {
            "all time": text(getattr(it, figure))
        }

    share, speed = display.share_text, display.speed_text
    cards = [
        ("Played", {"games": f"{it.played:,}", "won": f"{it.won:,}"}, ""),
        ("Win rate", pair("win_rate", share), f"{it.abandoned:,} abandoned"),
        ("Streak", {"now": f"{it.streak:,}", "best": f"{it.best_streak:,}"}, ""),
        ("Mean time", pair("mean_seconds", display.time_text), "of wins"),
        ("3BV/s", pair("mean_speed", speed), f"best {speed(it.best_speed)}"),
        ("Efficiency", pair("mean_efficiency", share), f"best {share(it.best_efficiency)}"),
    ]
    canvas = flow.canvas
    boxes = [box for _ in range(6 // across) for box in flow.row(82, GAP).columns(across, GAP)]
    for box, (name, figures, detail) in zip(boxes, cards, strict=True):
        widgets.card(canvas, box)
        label, rest = box.inset(12, 10).cut_top(18, 2)
        canvas.text(name, label, PROSE.bold, canvas.theme.accent)
        aside = label.cut_left(canvas.width(name, PROSE.bold), 4)[1]
        if canvas.width(detail, SMALL) <= aside.width:
            canvas.text(detail, aside, SMALL, canvas.theme.muted, "right")
        else:
            canvas.control(Control(name + " in detail", box, tip=detail))
        places = rest.inset(-8, 0).columns(len(figures), 0)
        size = min(18, int(places[0].width / max(map(len, figures.values())) * 1.7))
        for place, (span, value) in zip(places, figures.items(), strict=True):
            widgets.figure(canvas, place, value, span, size)


def _losses(flow: Flow, statistics: Statistics) -> None:
    canvas, total = flow.canvas, sum(statistics.losses.values())
    groups: dict[str, list[Assessment]] = {}
    for kind in reversed(Assessment):
        if kind is not Assessment.SAFE or kind in statistics.losses:
            groups.setdefault(kind.as_a_loss, []).append(kind)
    for title, kinds in groups.items():
        count = sum(statistics.losses.get(kind, 0) for kind in kinds)
        icon, colour = look(kinds[-1], canvas.theme)
        picture, row = flow.row(115 / len(groups)).cut_left(18, 8)
        name, row = row.cut_left(110)
        number, bar = row.cut_right(50, 8)
        canvas.icon(icon, picture.centre, 16, colour)
        canvas.text(title, name, PROSE)
        widgets.meter(canvas, Box.around(bar.centre, bar.width, 10), count / (total or 1), colour)
        canvas.text(f"{count:,}", number, PROSE.bold, align="right")
