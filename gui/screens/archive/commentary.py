"""What the review says of one move, and of the whole game."""

from gui.paint.flow import Flow
from gui.paint.fonts import SMALL
from gui.screens import parts
from gui.screens.parts import PROSE
from gui.theme import Theme
from minesweeper.play.review import Review, ReviewedMove
from minesweeper.solver.grading import Assessment

HESITATION = "clock"


def look(assessment: Assessment, theme: Theme) -> tuple[str, str]:
    """An icon and a colour."""
    return {
        Assessment.SAFE: ("tick", theme.good),
        Assessment.FAIR_GUESS: ("percent", theme.accent),
        Assessment.FIFTY_FIFTY: ("half", theme.accent),
        Assessment.POOR_GUESS: ("percent", theme.bad),
        Assessment.NEEDLESS_GUESS: ("warning", theme.gold),
        Assessment.WRONG_FLAG: ("flag", theme.bad),
        Assessment.MINE: ("mine", theme.bad),
    }[assessment]


def move_look(step: ReviewedMove, theme: Theme) -> tuple[str, str]:
    if step.assessment:
        return look(step.assessment, theme)
    return "flag" if step.move.action == "flag" else "dash", theme.muted


def move(flow: Flow, review: Review, index: int, is_to_come: bool) -> None:
    step = review.steps[index]
    title = f"{'Next: move' if is_to_come else 'Move'} {index + 1:,} of {len(review.steps):,}"
    what = f"{step.move.action.capitalize()}, after {step.pause:.1f} s"
    row = flow.row(20, gap=8)
    flow.canvas.text(title, row, PROSE.bold)
    flow.canvas.text(what, row, SMALL, flow.canvas.theme.muted, "right")


def summary(flow: Flow, review: Review) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    flow.rule()
    flow.label("The whole game")
    parts.accuracy(flow, review.accuracy)
    rows = [
        (kind.noun.capitalize(), *look(kind, theme), count)
        for kind, count in review.assessments.items()
        if count
    ]
    rows.append(("Longest pauses", HESITATION, theme.accent, len(review.hesitations)))
    for name, icon, colour, count in rows:
        picture, words = flow.row(22).cut_left(18, 8)
        canvas.icon(icon, picture.centre, 16, colour)
        canvas.text(name, words, PROSE)
        canvas.text(f"{count:,}", words, PROSE.bold, align="right")
