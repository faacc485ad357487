"""Turns mouse buttons into moves. A cell of None means that the pointer is off the board."""

from enum import Enum, auto

from minesweeper.play.game import Action

Gesture = tuple[Action, int]


class Button(Enum):
    LEFT = auto()
    MIDDLE = auto()
    RIGHT = auto()


class Mouse:
    """A press arms a dig or a chord, and the next release fires it where the pointer then is."""

    def __init__(self) -> None:
        self.armed: Action | None = None
        self._held: set[Button] = set()
        self._idle: Gesture | None = None  # a right press on an open cell, unless a chord follows

    def press(
        self, button: Button, cell: int | None, is_open: bool = False, digs_now: bool = False
    ) -> Gesture | None:
        self._held.add(button)
        if self._held == {Button.LEFT} and digs_now and cell is not None:
            return Action.DIG, cell
        if self._held == {Button.RIGHT} and is_open and cell is not None:
            self._idle = Action.FLAG, cell
            return None
        if self._held == {Button.RIGHT}:
            return None if cell is None else (Action.FLAG, cell)
        self.armed = Action.DIG if self._held == {Button.LEFT} else Action.CHORD
        return None

    def release(self, button: Button, cell: int | None) -> Gesture | None:
        if button not in self._held:
            return None
        self._held.remove(button)
        action, self.armed = self.armed, None
        idle, self._idle = self._idle, None
        return idle if action is None else None if cell is None else (action, cell)

    def reset(self) -> None:
        """Forget the buttons: a window that loses the focus never hears of their release."""
        self.armed = self._idle = None
        self._held.clear()
