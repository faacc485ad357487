"""One line of the history."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from minesweeper.game import Game, Status
from minesweeper.records.record import Record, Unranked
from minesweeper.records.result import Result


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Entry:
    played: datetime
    board_type: str
    name: str
    ending: Outcome
    result: Result
    unranked: frozenset[Unranked]
    verdict: str | None  # the solver's `Grade` for the dig that lost the game
    id: int = 0  # given by the history

    @classmethod
    def of(cls, record: Record, game: Game) -> "Entry":
        """`game` is the board after the record's last move."""
        result = Result.of(game, record.moves, record.seconds)
        endings = {Status.WON: Outcome.WON, Status.LOST: Outcome.LOST}
        unranked = record.unranked
        if game.won_too_soon:
            unranked |= {Unranked.FAULTY_RULES}
        return cls(
            played=record.started,
            board_type=record.settings.board_type,
            name=record.name,
            ending=endings.get(game.status, Outcome.ABANDONED),
            result=result,
            unranked=unranked,
            verdict=_verdict(game) if game.exploded else None,
        )

    @property
    def ranked(self) -> bool:
        return not self.unranked

    @property
    def marks(self) -> tuple[str, ...]:
        no_flags = () if self.result.used_flags else ("no flags",)
        return (*no_flags, *sorted(reason.value for reason in self.unranked))


def _verdict(game: Game) -> str | None:
    from minesweeper.solver.grading import grade  # games start without the solver
    from minesweeper.solver.odds import ImpossiblePosition

    try:
        return grade(game.position_before_loss, game.exploded[:1]).grade.value
    except ImpossiblePosition:  # game_logic.py numbered the board wrongly
        return None
