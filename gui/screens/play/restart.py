"""Starts a new game with the key or the click that has just ended one."""

import math
from collections.abc import Callable

from gui.paint.canvas import Command
from gui.ui import DOUBLE_CLICK
from minesweeper.play.session import Session


class QuickRestart:
    """The second half of a double click or a double tap must not throw the verdict away."""

    def __init__(self, clock: Callable[[], float], new_game: Command) -> None:
        self._clock, self._new_game = clock, new_game
        self._ended_at = self._tapped_at = -math.inf

    def note_ending(self) -> None:
        self._ended_at = self._clock()

    def dig_by_key(self, dig: Command) -> None:
        dig()
        self._tapped_at = self._clock()

    def tap(self) -> None:
        self._unless_just_after(self._tapped_at)

    def click(self, session: Session, cell: int | None) -> None:
        """Only where the game was lost: a fast player's next clicks fall on other cells."""
        if cell in (*session.game.exploded, session.moves[-1].cell):
            self._unless_just_after(self._ended_at)

    def _unless_just_after(self, moment: float) -> None:
        if self._clock() - moment >= DOUBLE_CLICK:
            self._new_game()
