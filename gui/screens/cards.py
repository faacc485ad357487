"""What the cards beside a game can say."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from textwrap import shorten
from typing import TYPE_CHECKING

from gui.background import result_of
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.flow import Flow
from gui.paint.fonts import CODE, SMALL, STRONG
from gui.screens import parts
from gui.screens.current import BestTimes, CurrentGame, LogicWatcher
from gui.screens.parts import PROSE
from gui.theme import Theme, mix
from minesweeper.engine.logic import LogicFault
from minesweeper.play import display
from minesweeper.play.game import Action, Status
from minesweeper.records import streak
from minesweeper.records.store import GameSummary

if TYPE_CHECKING:
    from minesweeper.course.results import PartResult


def progress(flow: Flow, current: CurrentGame, cleared: int) -> None:
    canvas, theme, settings = flow.canvas, flow.canvas.theme, current.game.settings
    if current.game.status is Status.READY:
        if current.game.mines is not None:
            title, advice = "Dig with care", "This board is fixed: even the first dig can lose."
        else:
            title, advice = "Dig anywhere", "The first dig is safe, and starts the clock."
        flow.heading(title, "play", theme.accent)
        flow.paragraph(advice, PROSE, theme.muted)
    else:
        safe = settings.cells - settings.mines
        flow.heading(
            f"{cleared * 100 // safe}% cleared", "mine", theme.accent, f"{safe - cleared:,} to go"
        )
        widgets.meter(canvas, flow.row(18, gap=8).inset(0, 6), cleared / safe, theme.tile_top)
    ranking(flow, current)


def ranking(flow: Flow, current: CurrentGame) -> None:
    if note := current.session.ranking_note:
        flow.paragraph(note, SMALL, flow.canvas.theme.muted)


def to_beat(flow: Flow, current: CurrentGame) -> None:
    if not current.earlier_games:
        return
    if not current.earlier_games.done():
        flow.canvas.again_in(0.1)
    if not (earlier := result_of(current.earlier_games)) or not earlier.played:
        return
    shown = {
        "Time to beat": display.time_text(earlier.best[0].result.seconds if earlier.best else None),
        "Wins in a row": f"{earlier.streak:,}",
        "Won": f"{earlier.won:,} of {earlier.played:,}",
    }
    flow.rule()
    for place, (label, value) in zip(flow.row(46, gap=8).columns(3, 0), shown.items(), strict=True):
        widgets.figure(flow.canvas, place, value, label, 16)


def tip(flow: Flow, current: CurrentGame, left_click_chords: bool) -> None:
    """The first thing that this game has not shown the player to know."""
    used = {move.action for move in current.session.moves}
    if not used:
        text = "A number counts the mines in the eight cells around it. Dig every cell without one."
    elif not current.game.used_flags:
        text = "Sure of a mine? Right-click it to flag it."
    elif Action.CHORD not in used:
        click = "click" if left_click_chords else "middle-click"
        text = f"Once a number has all its flags, {click} it to dig the other cells around it."
    else:
        key = flow.canvas.keymap.reworded("H")
        text = f"Stuck? Press {key} for a nudge. A hint makes the game unranked."
    flow.rule()
    flow.label("Tip")
    flow.paragraph(text, PROSE)
    flow.shortcut("All the controls", "F1")


def offer_to_learn(flow: Flow, take: Command, dismiss: Command) -> None:
    flow.rule()
    flow.label("New to Minesweeper?")
    flow.paragraph("Learn it on a few tiny boards.", PROSE)
    yes, no = flow.row(34, gap=8).columns(2)
    widgets.button(flow.canvas, yes, "Teach me", take, icon="book")
    widgets.button(flow.canvas, no, "No thanks", dismiss, look="bare")


def odds(flow: Flow, risks: display.Risks) -> None:
    flow.rule()
    flow.label("The chance of a mine")
    if any(risks.percents[cell] for cell in risks.best):
        flow.paragraph(
            "Nothing is certainly safe. The framed yellow cell is the best guess.", PROSE
        )
    else:
        flow.paragraph("Dig a ticked cell: it is certainly safe.", PROSE)
    flow.paragraph(risks.note, PROSE, flow.canvas.theme.warning)


def fault(flow: Flow, fault: LogicFault, source: bytes) -> None:
    theme = flow.canvas.theme
    flow.heading(
        f"Part {fault.part} failed" if fault.part else "The file failed", "warning", theme.bad
    )
    where = (fault.file, fault.function, fault.line and f"line {fault.line}")
    flow.paragraph(", ".join(it for it in where if it), SMALL, theme.muted)
    if fault.line:
        lines = source.decode("utf-8-sig", "replace").split("\n")
        code(flow, "".join(lines[fault.line - 1 : fault.line]).strip()[:200])
    flow.paragraph(fault.cause[:1].upper() + fault.cause[1:], PROSE)
    flow.paragraph(
        "The board is unchanged. Mend the file and save it, then dig again.", PROSE, theme.muted
    )


def code(flow: Flow, text: str) -> None:
    if lines := flow.canvas.wrap(text, CODE, flow.box.width - 16):
        box = flow.row(len(lines) * CODE.leading + 12, gap=8)
        flow.canvas.fill(box, flow.canvas.theme.control, 6)
        Flow(flow.canvas, box.inset(8, 6)).paragraph(text, CODE)


def result(flow: Flow, current: CurrentGame, outcome: GameSummary, see: Command) -> None:
    """The lesson comes first. After a loss that is the verdict, which is above all this."""
    theme, ending = flow.canvas.theme, current.session.ending
    if current.game.status is Status.WON:
        streak = f"{outcome.streak} in a row" if outcome.streak > 1 else ""
        flow.heading(ending.pager.page.title, "tick", theme.good, streak)
    else:
        flow.rule()
    _mistakes(flow, current, see)
    parts.clicks(flow, current.clicks)
    if ending.result:
        parts.figures(flow, ending.result)
    if outcome.personal_best:
        _personal_best(
            flow.canvas, flow.row(34, gap=8), current.session.seconds, outcome.previous_best
        )
    elif current.game.status is Status.WON and outcome.previous_best is not None:
        flow.paragraph(f"Your best is {display.time_text(outcome.previous_best)}.", PROSE)
    for problem in outcome.problems:
        flow.paragraph(problem, SMALL, theme.warning)
    ranking(flow, current)
    if current.best_times:
        _best_times(flow, current.best_times)


def daily_result(flow: Flow, standing: streak.DailyStanding, copy: Command) -> None:
    theme = flow.canvas.theme
    flow.heading("Daily board", "star", theme.gold, f"Streak: {standing.streak}")
    flow.paragraph(f"First attempt: {standing.first.outcome}.", PROSE)
    widgets.button(flow.canvas, flow.row(32, gap=8), "Copy result", copy, icon="copy", key="Ctrl+Y")
    flow.rule()


def _mistakes(flow: Flow, current: CurrentGame, see: Command) -> None:
    canvas = flow.canvas
    if not current.review:
        return
    if not current.review.done():
        canvas.again_in(0.1)
        flow.paragraph("Looking over your moves…", PROSE, canvas.theme.muted)
    elif review := result_of(current.review):
        if current.game.status is Status.WON:
            flow.paragraph(review.summary, STRONG, gap=6)
            if review.mistakes:
                name = "See them" if len(review.mistakes) > 1 else "See it"
                widgets.button(
                    canvas,
                    flow.row(30, gap=8),
                    name + canvas.keymap.reworded(" (V)"),
                    see,
                    look="primary",
                )
        parts.accuracy(flow, review.accuracy)
    else:
        problem = f"The moves cannot be graded: {current.review.exception()}"
        flow.paragraph(problem, SMALL, canvas.theme.warning)


def _personal_best(canvas: Canvas, box: Box, seconds: float, before: float | None) -> None:
    canvas.fill(box, mix(canvas.theme.card, canvas.theme.flag, 0.2), 10)
    picture, words = box.inset(10, 0).cut_left(22, 8)
    canvas.icon("star", picture.centre, 22, canvas.theme.gold)
    canvas.text("Personal best!", words, STRONG)
    gain = "Your first win" if before is None else f"{before - seconds:.2f} s faster"
    canvas.text(gain, words, SMALL, align="right")


def _best_times(flow: Flow, times: BestTimes) -> None:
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
        canvas.text(str(rank), place, PROSE, theme.muted)
        canvas.text(win.name, name, PROSE.bold if rank == own else PROSE)
        canvas.text(win.time, time.inset(4, 0), PROSE.bold, align="right")
        canvas.text(win.date, day, SMALL, theme.muted, "right")
    if not times.rows:
        flow.paragraph("None to show.", PROSE, theme.muted)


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
    flow.paragraph(advice, SMALL, theme.muted, gap=6)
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
