"""Playing steps forwards and back: the keys and controls that replays and the stepper share."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import STRONG

FRAME = 1 / 30  # seconds


class Playback:
    """Each step has a time. `step` counts those that have been taken."""

    def __init__(self, clock: Callable[[], float], speeds: Sequence[float], speed: float) -> None:
        self._clock, self._speeds, self.speed = clock, speeds, speed
        self._times: Sequence[float] = ()
        self.length = self.time = 0.0
        self.step = 0
        self.is_playing = False
        self._last_frame: float | None = None

    def load(self, times: Sequence[float], length: float) -> None:
        """Stop as near to the same step as these allow."""
        self._times, self.length = times, length
        self.go_to(self.step)

    @property
    def at_end(self) -> bool:
        return self.step == len(self._times) and self.time >= self.length

    def advance(self, canvas: Canvas) -> None:
        if self.is_playing:
            passed = 0 if self._last_frame is None else canvas.now - self._last_frame
            self.time = min(self.time + passed * self.speed, self.length)
            self.step = max(bisect_right(self._times, self.time), self.step)
            self.is_playing, self._last_frame = not self.at_end, canvas.now
            canvas.again_in(FRAME)

    # Commands

    @property
    def keys(self) -> dict[str, Command]:
        return {
            "left": lambda: self.go_to(self.step - 1),
            "right": lambda: self.go_to(self.step + 1),
            "home": partial(self.go_to, 0),
            "end": self.go_to_end,
        }

    def toggle(self) -> None:
        if self.at_end:
            self.go_to(0)
        self.is_playing, self._last_frame = not self.is_playing, self._clock()

    def go_to(self, step: int) -> None:
        self.is_playing = False
        self.step = min(max(step, 0), len(self._times))
        self.time = self._times[self.step - 1] if self.step else 0

    def go_to_end(self) -> None:
        self.go_to(len(self._times))

    def change_speed(self, by: int) -> None:
        place = self._speeds.index(self.speed) + by
        self.speed = self._speeds[min(max(place, 0), len(self._speeds) - 1)]

    def cycle_speed(self) -> None:
        self.speed = self._speeds[(self._speeds.index(self.speed) + 1) % len(self._speeds)]

    def _scrub(self, track: Box, point: Point) -> None:
        self.is_playing = False
        self.time = min(max((point[0] - track.x) / track.width, 0), 1) * self.length
        self.step = bisect_right(self._times, self.time)

    # Controls

    def draw_play_button(self, canvas: Canvas, box: Box) -> None:
        icon = "pause" if self.is_playing else "play"
        widgets.button(
            canvas, box, "Play or pause", self.toggle, icon=icon, key="Space", labelled=False
        )

    def draw_buttons(self, canvas: Canvas, box: Box) -> None:
        start, back, play, forward, end = box.columns(5, 0)
        keys, button = self.keys, partial(widgets.button, canvas, look="bare", labelled=False)
        button(start, "To the start", keys["home"], icon="previous", key="Home")
        button(back, "Step back", keys["left"], icon="back", key="Left")
        self.draw_play_button(canvas, play)
        button(forward, "Step forward", keys["right"], icon="forward", key="Right")
        button(end, "To the end", self.go_to_end, icon="next", key="End")

    def draw_speed(self, canvas: Canvas, box: Box, unit: str, tip: str, key: str) -> None:
        control = Control("Speed", box, self.cycle_speed, tip=tip, key=key)
        widgets.surface(canvas, control, canvas.theme.control)
        canvas.text(f"{self.speed:g}{unit}", box, STRONG, align="centre")

    def draw_timeline(self, canvas: Canvas, track: Box, rail: Box) -> None:
        """`track` takes the drags. It holds the rail, and any marks that the screen adds."""
        canvas.control(Control("Timeline", track.inset(-8), drag=partial(self._scrub, track)))
        widgets.meter(canvas, rail, self.time / (self.length or 1), canvas.theme.primary)
        canvas.icon("disc", (self.x_of(self.time, rail), rail.centre[1]), 14, canvas.theme.text)

    def x_of(self, time: float, track: Box) -> float:
        return track.x + time / (self.length or 1) * track.width
