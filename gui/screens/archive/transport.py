"""The controls under a replay: play, step, speed, and the timeline with its marks."""

from functools import partial

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Control
from gui.screens.archive.commentary import HESITATION, grade_look
from gui.screens.archive.playback import Playback
from minesweeper.records.review import Review

HEIGHT = 52
MAX_MARKS = 300


def draw(canvas: Canvas, box: Box, playback: Playback, review: Review | None) -> None:
    widgets.card(canvas, box)
    buttons, box = box.inset(8).cut_left(3 * 36, 14)
    speed, track = box.cut_right(52, 14)
    back, play, forward = buttons.columns(3, 0)
    button = partial(widgets.button, canvas, labelled=False, look="bare")
    button(back, "Step back", partial(playback.step, -1), icon="previous", key="Left")
    icon = "pause" if playback.is_playing else "play"
    button(play, "Play or pause", playback.toggle, icon=icon, key="Space", look="primary")
    button(forward, "Step forward", partial(playback.step, 1), icon="next", key="Right")
    control = Control("Speed", speed, playback.cycle_speed, tip="Speed (Up, Down)")
    widgets.surface(canvas, control, canvas.theme.control)
    canvas.text(f"{playback.speed:g}×", speed, widgets.LABEL, align="centre")
    _timeline(canvas, track, playback, review)


def _timeline(canvas: Canvas, box: Box, playback: Playback, review: Review | None) -> None:
    theme, length = canvas.theme, playback.record.seconds or 1

    def scrub(point: Point) -> None:
        playback.go_to_time((point[0] - box.x) / box.width * length)

    canvas.control(Control("Timeline", box.inset(-8), drag=scrub))
    rail = Box(box.x, box.bottom - 13, box.width, 6)
    widgets.meter(canvas, rail, playback.seconds / length, theme.tile_top)
    for index in review.marks[:MAX_MARKS] if review else ():
        assert review
        step = review.steps[index]
        icon, colour = HESITATION, theme.accent
        if step.judgement and step.is_mistake:
            _, icon, colour = grade_look(step.judgement.grade, theme)
        canvas.icon(icon, (box.x + step.move.seconds / length * box.width, box.y + 8), 14, colour)
    canvas.icon(
        "disc", (box.x + playback.seconds / length * box.width, rail.centre[1]), 14, theme.text
    )
