"""What the card beside the board can say."""

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas
from gui.paint.flow import Flow
from gui.paint.fonts import CODE, SMALL, STRONG
from gui.screens import parts
from gui.screens.parts import PROSE
from gui.screens.play.current import CurrentGame
from gui.theme import mix
from minesweeper import display
from minesweeper.engine.logic import LogicFault
from minesweeper.game import Status
from minesweeper.pages import Page
from minesweeper.records.store import GameSummary

GUIDE_HEIGHT = 240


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
    if note := display.ranking_note(current.session.unranked):
        flow.paragraph(note, SMALL, flow.canvas.theme.muted)


def guide(flow: Flow) -> None:
    flow.rule()
    flow.label("Mouse")
    flow.shortcut("Dig", "Click")
    flow.shortcut("Flag", "Right click")
    flow.shortcut("Dig around a number", "Click it")
    flow.y += 10
    flow.label("Keyboard")
    flow.shortcut("Move", "Arrows")
    flow.shortcut("Dig", "Space")
    flow.shortcut("Flag", "F")
    flow.shortcut("Everything else", "F1")


def page(flow: Flow, current: CurrentGame, page: Page) -> None:
    flow.heading(page.title, "bulb", flow.canvas.theme.gold)
    parts.paragraphs(flow, page.text)
    if current.session.step:
        flow.shortcut("Tell me more", "H")
        flow.shortcut("Put the hint away", "Esc")
    flow.y += 6
    ranking(flow, current)


def odds(flow: Flow, risks: display.Risks) -> None:
    flow.rule()
    flow.label("Odds")
    legend = "Each hidden cell shows its chance of a mine, in percent. A tick or a mine is certain."
    flow.paragraph(legend, PROSE)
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


def result(flow: Flow, current: CurrentGame, outcome: GameSummary) -> None:
    theme, ending = flow.canvas.theme, current.session.ending
    if current.game.status is Status.WON:
        streak = f"{outcome.streak} in a row" if outcome.streak > 1 else ""
        flow.heading(ending.pager.page.title, "tick", theme.good, streak)
    else:
        flow.heading(ending.pager.page.title, "mine", theme.bad)
    if ending.result:
        parts.figures(flow, ending.result)
    if outcome.personal_best:
        _personal_best(
            flow.canvas, flow.row(60, gap=10), current.session.seconds, outcome.previous_best
        )
    elif current.game.status is Status.WON and outcome.previous_best is not None:
        flow.paragraph(f"Your best is {display.time_text(outcome.previous_best)}.", PROSE)
    for problem in outcome.problems:
        flow.paragraph(problem, SMALL, theme.warning)
    parts.paragraphs(flow, ending.pager.page.text)
    ranking(flow, current)


def _personal_best(canvas: Canvas, box: Box, seconds: float, before: float | None) -> None:
    canvas.fill(box, mix(canvas.theme.card, canvas.theme.flag, 0.2), 10)
    picture, words = box.inset(12, 0).cut_left(32, 10)
    canvas.icon("star", picture.centre, 32, canvas.theme.gold)
    upper, lower = words.inset(0, 11).cut_top(20)
    canvas.text("Personal best!", upper, STRONG)
    gain = (
        "Your first win on this board"
        if before is None
        else f"{before - seconds:.2f} s faster than before"
    )
    canvas.text(gain, lower, SMALL)
