"""What the cards beside a game can say."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import shorten
from typing import TYPE_CHECKING

from gui.background import result_of
from gui.paint import widgets
from gui.paint.canvas import Control
from gui.paint.flow import MAX_PARAGRAPH, Flow
from gui.paint.fonts import BODY, CODE, DISPLAY, HEADING, SMALL, STRONG, Font
from gui.screens import parts
from gui.screens.current import BestTimes, CurrentGame, LogicWatcher
from gui.theme import Theme, mix
from minesweeper.engine.board import CellStatus
from minesweeper.engine.logic import LogicFault
from minesweeper.play import daily, display
from minesweeper.play.game import Status
from minesweeper.play.record import Unranked
from minesweeper.records import streak
from minesweeper.records.store import GameSummary

if TYPE_CHECKING:
    from minesweeper.course.results import PartResult


def progress(flow: Flow, current: CurrentGame) -> None:
    canvas, theme, game = flow.canvas, flow.canvas.theme, current.game
    if game.status is Status.READY:
        is_fixed = game.mines is not None
        flow.paragraph(display.GOAL, STRONG, gap=4)
        advice = "Even the first dig can lose here." if is_fixed else "Start anywhere: it is safe."
        flow.note(advice)
    else:
        safe = game.settings.cells - game.settings.mines
        cleared = sum(cell.status is CellStatus.DUG for cell in game.board.cells)
        flow.heading(
            f"{cleared * 100 // safe}% cleared", "mine", theme.accent, f"{safe - cleared:,} to go"
        )
        widgets.meter(canvas, flow.row(12, gap=12).inset(0, 3), cleared / safe, theme.accent)


def ranking(flow: Flow, current: CurrentGame) -> None:
    session = current.session
    is_named_in_bar = daily.day_of(session.record) and session.unranked == {Unranked.SEEDED}
    if (note := session.ranking_note) and not is_named_in_bar:
        flow.note(note, SMALL)


def to_beat(flow: Flow, current: CurrentGame) -> None:
    if not current.earlier_games or flow.canvas.awaits(current.earlier_games):
        return
    if (earlier := result_of(current.earlier_games)) and earlier.best:
        row = flow.row(20, gap=8)
        flow.canvas.text("Time to beat", row, BODY, flow.canvas.theme.muted)
        best = display.time_text(earlier.best[0].result.seconds)
        flow.canvas.text(best, row, STRONG, align="right")


def tip(flow: Flow, name: str, left_click_chords: bool) -> None:
    click = "click" if left_click_chords else "middle-click"
    text = display.TIPS[name].format(click=click, hint=flow.canvas.keymap.reworded("H"))
    flow.y += 4
    flow.rule()
    flow.note(text)


def odds(flow: Flow, risks: display.Risks) -> None:
    flow.heading("The chance of a mine", "percent", flow.canvas.theme.accent)
    if any(risks.percents[cell] for cell in risks.best):
        flow.paragraph("Nothing is certainly safe. The framed yellow cell is the best guess.")
    else:
        flow.paragraph("Dig a ticked cell: it is certainly safe.")
    flow.paragraph(risks.note, BODY, flow.canvas.theme.warning)


def fault(flow: Flow, fault: LogicFault, source: bytes) -> None:
    theme = flow.canvas.theme
    flow.heading(
        f"Part {fault.part} failed" if fault.part else "The file failed", "warning", theme.bad
    )
    where = (fault.file, fault.function, fault.line and f"line {fault.line}")
    flow.note(", ".join(it for it in where if it), SMALL)
    if fault.line:
        lines = source.decode("utf-8-sig", "replace").split("\n")
        code(flow, "".join(lines[fault.line - 1 : fault.line]).strip()[:200])
    flow.paragraph(fault.cause[:1].upper() + fault.cause[1:])
    flow.note("The board is unchanged. Mend the file and save it, then dig again.")


def code(flow: Flow, text: str) -> None:
    listing(flow, flow.canvas.wrap(text[:MAX_PARAGRAPH], CODE, flow.box.width - 16), CODE)


def listing(flow: Flow, lines: Sequence[str], font: Font) -> None:
    if lines:
        box = flow.row(len(lines) * font.leading + 12, gap=8)
        flow.canvas.fill(box, flow.canvas.theme.control, 6)
        inner = Flow(flow.canvas, box.inset(8, 6))
        for line in lines:
            flow.canvas.text(line, inner.row(font.leading), font)


def win(flow: Flow, current: CurrentGame, outcome: GameSummary) -> None:
    canvas, theme, session = flow.canvas, flow.canvas.theme, current.session
    title = session.ending.pager.page.title
    if outcome.streak > 1 and not session.unranked:
        title += f" {outcome.streak} in a row"
    canvas.text(title, flow.row(26), HEADING, theme.good, "centre")
    canvas.text(display.time_text(session.seconds), flow.row(60), DISPLAY, align="centre")
    if text := display.against_best(session.seconds, outcome.previous_best, outcome.personal_best):
        font, colour = (STRONG, theme.gold) if outcome.personal_best else (BODY, theme.muted)
        canvas.text(text, flow.row(20, gap=14), font, colour, "centre")


def figures(flow: Flow, current: CurrentGame) -> None:
    """The figures and the criticism, for those who ask."""
    canvas, result = flow.canvas, current.session.ending.result
    if result:
        parts.figures(flow, result)
    if current.review and canvas.awaits(current.review):
        flow.note("Looking over your moves…")
    elif current.review and (review := result_of(current.review)):
        parts.accuracy(flow, review.accuracy, review.summary)
    elif current.review:
        problem = f"The moves cannot be graded: {current.review.exception()}"
        flow.paragraph(problem, SMALL, canvas.theme.warning)
    parts.clicks(flow, current.clicks)


def daily_result(flow: Flow, standing: streak.DailyStanding) -> None:
    flow.heading(f"Streak: {standing.streak}", "star", flow.canvas.theme.gold)
    flow.note(f"First attempt: {standing.first.outcome}.", SMALL)


def best_times(flow: Flow, times: BestTimes) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    flow.rule()
    flow.label(times.title)
    # Of equal rows, the newest is listed last.
    own = max((rank for rank, it in enumerate(times.rows, 1) if it == times.own), default=0)
    for rank, win in enumerate(times.rows, 1):
        row = flow.row(20)
        if isinstance(win, str):
            canvas.text(win[:200], row, SMALL)
            continue
        if rank == own:
            canvas.fill(row.inset(-6, 0), mix(theme.card, theme.flag, 0.2), 6)
        place, row = row.cut_left(18)
        day, row = row.cut_right(72)
        time, name = row.cut_right(62, 4)
        canvas.text(str(rank), place, BODY, theme.muted)
        canvas.text(win.name, name, STRONG if rank == own else BODY)
        canvas.text(win.time, time.inset(4, 0), STRONG, align="right")
        canvas.text(win.date, day, SMALL, theme.muted, "right")
    flow.y += 6
    if not times.rows:
        flow.note("None to show.")


def course(flow: Flow, watcher: LogicWatcher, explain: Callable[[int], object]) -> None:
    report = watcher.report
    assert report
    canvas, theme = flow.canvas, flow.canvas.theme
    row = flow.row(24, gap=6)
    canvas.text(watcher.logic.path.name, row.cut_right(70)[1], STRONG)
    total = "held" if report.held else f"{report.total:g} / {report.max:g}"
    canvas.text(total, row, STRONG, align="right")
    widgets.meter(canvas, flow.row(6, gap=8), report.total / report.max, theme.good)
    advice = "Checking…" if watcher.is_busy else "Saving reloads it. Click a part for details."
    flow.note(advice, SMALL, gap=6)
    for part in report.parts:
        _draw_part(flow, part, partial(explain, part.part))
    for note in report.notes:
        flow.paragraph(note, SMALL, theme.warning)


def state_look(part: PartResult, theme: Theme) -> tuple[str, str]:
    """An icon and a colour."""
    return {
        "correct": ("tick", theme.good),
        "partly right": ("half", theme.warning),
        "wrong": ("cross", theme.bad),
        "not started": ("dash", theme.muted),
        "held": ("pause", theme.warning),
    }[part.state.value]


def _draw_part(flow: Flow, part: PartResult, explain: Callable[[], object]) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    is_held = part.state.value == "held"
    summary, happened = "", shorten(" ".join(part.notes), 85, placeholder="…") if is_held else ""
    if part.failures:
        first = part.failures[0]
        summary = f"Line {first.line}: {first.mistake.title}" if first.line else first.mistake.title
        happened = shorten(first.happened, 85, placeholder="…")
    room = flow.box.width - 28
    lines = canvas.wrap(summary, SMALL.bold, room) + canvas.wrap(happened, SMALL, room)
    box = flow.row(50 + len(lines) * SMALL.leading, gap=2)
    widgets.surface(canvas, Control(f"Part {part.part}", box.inset(-8, 0), explain), None)
    icon, colour = state_look(part, theme)
    picture, words = box.inset(0, 6).cut_left(20, 8)
    canvas.icon(icon, picture.cut_top(20)[0].centre, 18, colour)
    inner = Flow(canvas, words)
    title = inner.row(20)
    canvas.text(f"Part {part.part}", title, STRONG)
    canvas.text(part.state.value, title.cut_left(50)[1], SMALL, colour)
    marks = "no mark" if is_held else f"{part.score:g} / {part.max:g}"
    canvas.text(marks, title, SMALL, theme.muted, "right")
    canvas.text(part.function, inner.row(18), CODE, theme.muted)
    inner.paragraph(summary, SMALL.bold, gap=0)
    inner.paragraph(happened, SMALL)
