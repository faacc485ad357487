"""A recorded game being played back: where it has got to, and how fast it goes."""

from minesweeper.engine.logic import Logic
from minesweeper.records.record import Record
from minesweeper.records.timeline import Timeline

SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 16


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
