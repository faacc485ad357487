"""The figures of a finished game."""

from collections.abc import Sequence
from dataclasses import dataclass

from minesweeper.game import Action, Game, Move, Status


@dataclass(frozen=True)
class Result:
    won: bool
    seconds: float
    bbbv: int
    bbbv_done: int  # equals bbbv on a cleared board
    clicks: int
    used_flags: bool

    @classmethod
    def of(cls, game: Game, moves: Sequence[Move], seconds: float) -> "Result":
        return cls(
            won=game.status is Status.WON,
            seconds=seconds,
            bbbv=game.bbbv or 0,
            bbbv_done=game.bbbv_done,
            clicks=len(moves),
            used_flags=any(move.action is Action.FLAG for move in moves),
        )

    @property
    def speed(self) -> float | None:
        """3BV a second; None for a game that ended on its first click."""
        return self.bbbv_done / self.seconds if self.seconds else None

    @property
    def efficiency(self) -> float:
        """3BV a click. Good chording takes it above 1."""
        return self.bbbv_done / max(self.clicks, 1)
