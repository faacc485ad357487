"""Every dig and chord of a recorded game, graded by what the player could see at the time."""

import heapq
import time
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from minesweeper.engine.board import CellStatus
from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import Logic
from minesweeper.engine.scatter import protected_cells
from minesweeper.game import Action, Game, Move, Status
from minesweeper.records.format import Data, move_to_data
from minesweeper.records.record import Record, Result
from minesweeper.solver.grading import Grade, Judgement, grade
from minesweeper.solver.hints import percent
from minesweeper.solver.odds import analyse

TIME_LIMIT = 60  # seconds of work; only thousands of guesses on a huge board come near it
HESITATIONS = 5
HESITATION_SECONDS = 1.0  # a shorter pause is the hand moving, not the head thinking


@dataclass(frozen=True)
class ReviewedMove:
    move: Move
    judgement: Judgement | None  # None for a flag, and for a move that dug nothing
    pause: float  # seconds since the move before

    @property
    def is_mistake(self) -> bool:
        it = self.judgement
        return it is not None and it.grade in (Grade.NEEDLESS_GUESS, Grade.MINE)

    @property
    def text(self) -> str:
        it = self.judgement
        if it is None:
            return "A flag." if self.move.action is Action.FLAG else "This click changed nothing."
        about = "" if it.exact else "about "
        risk, lowest = about + percent(it.risk), about + percent(it.lowest_risk)
        return {
            Grade.SAFE: "Proven safe.",
            Grade.FORCED_GUESS: f"Forced guess: the risk was {risk}, and the lowest {lowest}.",
            Grade.NEEDLESS_GUESS: f"Needless guess: the risk was {risk}, and a cell was safe.",
            Grade.MINE: "Provable mine: the numbers showed that it was there.",
        }[it.grade]


@dataclass(frozen=True)
class Review:
    record: Record
    status: Status
    result: Result
    steps: tuple[ReviewedMove, ...]  # one for each move; the properties below hold indices into it

    @cached_property
    def mistakes(self) -> tuple[int, ...]:
        return tuple(index for index, step in enumerate(self.steps) if step.is_mistake)

    @cached_property
    def hesitations(self) -> tuple[int, ...]:
        """The moves that came after the longest pauses."""
        slow = (i for i, step in enumerate(self.steps) if step.pause >= HESITATION_SECONDS)
        return tuple(sorted(heapq.nlargest(HESITATIONS, slow, key=lambda i: self.steps[i].pause)))

    @cached_property
    def marks(self) -> tuple[int, ...]:
        return tuple(sorted({*self.mistakes, *self.hesitations}))

    @cached_property
    def counts(self) -> dict[Grade, int]:
        found = Counter(step.judgement.grade for step in self.steps if step.judgement)
        return {kind: found[kind] for kind in Grade}

    def to_dict(self) -> Data:
        """What `replay --json` prints."""
        settings, result = self.record.settings, self.result
        return {
            "rows": settings.rows,
            "cols": settings.cols,
            "mines": settings.mines,
            "won": result.won,
            "seconds": result.seconds,
            "bbbv": result.bbbv,
            "game_over": self.status in (Status.WON, Status.LOST),
            "name": self.record.name,
            "bbbv_done": result.bbbv_done,
            "clicks": result.clicks,
            "grades": self.counts,
            "mistakes": list(self.mistakes),
            "hesitations": list(self.hesitations),
            "review": [
                {"move": index, **move_to_data(step.move, settings.cols)}
                | {"grade": it.grade, "risk": it.risk, "lowest_risk": it.lowest_risk}
                | {"exact": it.exact}
                for index, step in enumerate(self.steps)
                if (it := step.judgement)
            ],
        }


def review(record: Record, logic: Logic | None = None) -> Review:
    game = record.new_game(logic)
    proven: set[int] = set()
    steps = []
    clock, deadline = 0.0, time.thread_time() + TIME_LIMIT
    for move in record.moves:
        if time.thread_time() > deadline:
            raise InputError(f"this game is too tangled to review in {TIME_LIMIT} seconds")
        cells = _cells_dug_by(move, game)
        judgement = _judge(game, cells, proven) if cells else None
        steps.append(ReviewedMove(move, judgement, round(move.seconds - clock, 3)))
        move.apply(game)
        clock = move.seconds
    return Review(record, game.status, Result.of(game, record.moves, record.seconds), tuple(steps))


def _cells_dug_by(move: Move, game: Game) -> list[int]:
    if move.action is Action.CHORD:
        return game.chord_targets(move.cell)
    is_hidden = game.board[move.cell].status is CellStatus.UNKNOWN
    return [move.cell] if move.action is Action.DIG and is_hidden and not game.over else []


def _judge(game: Game, cells: list[int], proven: set[int]) -> Judgement:
    """A cell that was once `proven` safe stays so, which spares most moves an analysis."""
    if proven.issuperset(cells) or _is_protected(game, cells[0]):
        return Judgement(Grade.SAFE, cells[0], risk=0.0, lowest_risk=0.0, exact=True)
    position = game.position
    analysis = analyse(position)
    proven.update(analysis.safe)
    return grade(position, cells, analysis)


def _is_protected(game: Game, cell: int) -> bool:
    """The rules promise a clear first dig. Only a fixed layout can break that promise."""
    is_first = game.status is Status.READY
    return is_first and protected_cells(game.settings, cell).isdisjoint(game.mines or ())
