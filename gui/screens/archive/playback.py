"""A recorded game being played back, and its controls: play, step, speed and the timeline."""

from functools import partial

from gui.board.view import BoardView
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.flow import Scroller
from gui.screens import parts
from gui.screens.archive.commentary import HESITATION, move_look
from gui.screens.layout import ScreenLayout, natural_size
from gui.screens.screen import Screen
from gui.ui import UI
from minesweeper.engine.logic import Logic
from minesweeper.play.display import View
from minesweeper.play.record import Record
from minesweeper.play.review import Review
from minesweeper.play.timeline import Timeline

SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 16
CONTROLS_HEIGHT = 52
FOOTER = CONTROLS_HEIGHT + 14
FRAME = 1 / 30
MAX_MARKS = 300


class Playback:
    def __init__(self, record: Record, logic: Logic) -> None:
        self.record = record
        self.timeline = Timeline(record, logic)
        self.seconds = 0.0
        self.speed: float = 1
        self.is_playing = True
        self._last_frame: float | None = None

    @property
    def at_end(self) -> bool:
        return self.timeline.made == len(self.record.moves) and self.seconds >= self.record.seconds

    def advance(self, now: float) -> None:
        if self.is_playing:
            passed = 0 if self._last_frame is None else now - self._last_frame
            self.seconds = min(self.seconds + passed * self.speed, self.record.seconds)
            self.timeline.seek(max(self.timeline.moves_by(self.seconds), self.timeline.made))
            self.is_playing = not self.at_end
        self._last_frame = now if self.is_playing else None

    def toggle(self) -> None:
        if self.at_end:
            self.go_to_move(0)
        self.is_playing, self._last_frame = not self.is_playing, None

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def cycle_speed(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def step(self, moves: int) -> None:
        self.go_to_move(self.timeline.made + moves)

    def go_to_move(self, made: int) -> None:
        self.is_playing = False
        self.timeline.seek(made)
        self.seconds = (
            self.record.moves[self.timeline.made - 1].seconds if self.timeline.made else 0
        )

    def go_to_time(self, seconds: float) -> None:
        self.is_playing = False
        self.seconds = min(max(seconds, 0), self.record.seconds)
        self.timeline.seek(self.timeline.moves_by(self.seconds))


class PlaybackScreen(Screen):
    """The board, its controls and an empty card."""

    def __init__(self, ui: UI, record: Record, logic: Logic) -> None:
        self.ui = ui
        self.playback = Playback(record, logic)
        self.view = BoardView(View.of(self.playback.timeline))
        self._record = record
        self._card = Scroller("Scroll the review")

    @property
    def natural_size(self) -> Point:
        board = self._record.settings
        return natural_size(board.rows, board.cols, cell=self.ui.cell_side)

    @property
    def keys(self) -> dict[str, Command]:
        playback = self.playback
        return self.view.keys | {
            "escape": self.ui.close,
            "space": playback.toggle,
            "p": playback.toggle,
            "left": partial(playback.step, -1),
            "right": partial(playback.step, 1),
            "home": partial(playback.go_to_move, 0),
            "end": partial(playback.go_to_move, len(self._record.moves)),
            "up": partial(playback.change_speed, 1),
            "down": partial(playback.change_speed, -1),
        }

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)

    def _draw_board(self, canvas: Canvas, review: Review | None) -> ScreenLayout:
        playback, settings = self.playback, self._record.settings
        if playback.is_playing:
            canvas.again_in(FRAME)
        side = self.view.viewport.chosen_side = self.ui.cell_side
        layout = ScreenLayout.of(canvas.box, settings.rows, settings.cols, footer=FOOTER, cell=side)
        strip, board = layout.board.cut_bottom(CONTROLS_HEIGHT, FOOTER - CONTROLS_HEIGHT)
        self.view.draw(canvas, board)
        _draw_controls(canvas, strip, playback, review)
        parts.counters(canvas, layout.counters, playback.timeline.mines_left, playback.seconds)
        widgets.card(canvas, layout.card)
        return layout


def _draw_controls(canvas: Canvas, box: Box, playback: Playback, review: Review | None) -> None:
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
        icon, colour = move_look(step, theme) if step.is_mistake else (HESITATION, theme.accent)
        canvas.icon(icon, (box.x + step.move.seconds / length * box.width, box.y + 8), 14, colour)
    canvas.icon(
        "disc", (box.x + playback.seconds / length * box.width, rail.centre[1]), 14, theme.text
    )
