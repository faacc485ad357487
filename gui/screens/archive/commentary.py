"""What the review says of one move, and of the whole game."""

from gui.paint.flow import Flow
from gui.screens import parts
from gui.screens.parts import PROSE
from gui.theme import Theme
from minesweeper.engine.geometry import cell_name
from minesweeper.pages import Page
from minesweeper.records.review import Review
from minesweeper.solver.grading import Grade

HESITATION = "clock"


def grade_look(grade: Grade, theme: Theme) -> tuple[str, str, str]:
    """A name, an icon and a colour."""
    return {
        Grade.SAFE: ("Proven safe", "tick", theme.good),
        Grade.FORCED_GUESS: ("Forced guess", "percent", theme.accent),
        Grade.NEEDLESS_GUESS: ("Needless guess", "warning", theme.gold),
        Grade.MINE: ("Provable mine", "mine", theme.bad),
    }[grade]


def write(flow: Flow, review: Review, index: int, is_to_come: bool, hint: Page | None) -> None:
    top = flow.y
    if index < 0:
        flow.heading("Before the first move", "play", flow.canvas.theme.accent)
    else:
        _move(flow, review, index, is_to_come)
    if hint:
        flow.rule()
        flow.label("The hint here")
        parts.paragraphs(flow, hint.text)
    flow.y = max(flow.y, top + 120)  # so that the summary keeps still during playback
    _summary(flow, review)


def _move(flow: Flow, review: Review, index: int, is_to_come: bool) -> None:
    step, theme = review.steps[index], flow.canvas.theme
    icon, colour = "flag" if step.move.action == "flag" else "dash", theme.muted
    if step.judgement:
        _, icon, colour = grade_look(step.judgement.grade, theme)
    title = f"Next: move {index + 1:,}" if is_to_come else f"Move {index + 1:,}"
    flow.heading(title, icon, colour, f"of {len(review.steps):,}")
    where = cell_name(step.move.cell, review.record.settings.cols)
    what = f"{step.move.action.capitalize()} at {where}, after {step.pause:.1f} s"
    flow.paragraph(what, PROSE, theme.muted, gap=4)
    flow.paragraph(step.text, PROSE)


def _summary(flow: Flow, review: Review) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    flow.rule()
    flow.label("The whole game")
    parts.figures(flow, review.result)
    rows = [(*grade_look(grade, theme), review.counts.get(grade, 0)) for grade in Grade]
    rows.append(("Longest pauses", HESITATION, theme.accent, len(review.hesitations)))
    for name, icon, colour, count in rows:
        picture, words = flow.row(26).cut_left(18, 8)
        canvas.icon(icon, picture.centre, 16, colour)
        canvas.text(name, words, PROSE)
        canvas.text(f"{count:,}", words, PROSE.bold, align="right")
