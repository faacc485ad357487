"""One worker's copy of a game, and how it maps to the database's rows."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import RowMapping

from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Move, Status
from minesweeper.play.record import Record, Unranked
from minesweeper.play.session import Session

Values = dict[str, Any]
MAX_SKEW = 3  # seconds between hosts' clocks. A longer step back leaves a game unranked.


class HostedGame:
    def __init__(self, game_id: str, session: Session) -> None:
        self.id = game_id
        self.session = session
        self.revision = 0
        self.is_shared = False  # whether another worker has changed it since this one knew it
        self.keys: set[str] = set()  # of the moves made, so that none is made twice
        self._last_key: str | None = None
        self._epoch = _epoch()
        self._clock_zero: float | None = None  # as stored, if it was loaded after the first dig
        self._stored_moves = 0
        self._stored_unranked: frozenset[Unranked] = frozenset()
        self._stored_status: Status | None = None

    @classmethod
    def load(cls, row: RowMapping, moves: list[RowMapping]) -> "HostedGame":
        # Hosts share no monotonic clock, so a hosted game runs on the time of day.
        record = stored_record(row, moves)
        hosted = cls(row["id"], Session.from_record(record, clock=time.time))
        hosted.session.resume()
        hosted._mark_loaded(row, moves)
        return hosted

    def catch_up(self, row: RowMapping, new_moves: list[RowMapping]) -> None:
        for move in new_moves:
            self.session.replay(_move(move))
        self._mark_loaded(row, new_moves)

    def play(self, action: Action, cell: int, key: str | None) -> list[int]:
        session, epoch = self.session, _epoch()
        self._last_key, zero = key, self._clock_zero
        behind_last_move = 0 if zero is None else zero + session.moves[-1].seconds - time.time()
        has_stepped_back = max(self._epoch - epoch, behind_last_move) > MAX_SKEW
        if has_stepped_back and session.game.status is Status.PLAYING:
            session.unranked.add(Unranked.IMPORTED)
        self._epoch = epoch
        return session.replay(Move(action, cell, session.seconds))

    @property
    def unsaved(self) -> bool:
        now = len(self.session.moves), frozenset(self.session.unranked)
        return now != (self._stored_moves, self._stored_unranked)

    def new_row(self) -> Values:
        settings = self.session.game.settings
        return self.changed_columns() | {
            "id": self.id,
            "name": self.session.name,
            "started": self.session.started.timestamp(),
            "settings": settings.to_data(),
            "board_type": settings.key,
        }

    def changed_columns(self) -> Values:
        session, game, now = self.session, self.session.game, time.time()
        ranked_win = game.status is Status.WON and not session.unranked
        values: Values = {
            "revision": self.revision + 1,
            "unranked": ",".join(sorted(session.unranked)),
            "moves": len(session.moves),
            "over": game.over,
            "score": session.seconds if ranked_win else None,
            "touched": now,
        }
        if game.mines and self._stored_status in (None, Status.READY):
            values["clock_zero"] = None if game.status is Status.READY else now - session.seconds
            values |= {"layout": sorted(game.mines), "bbbv": game.bbbv}
        return values

    def new_moves(self) -> list[Values]:
        moves = enumerate(self.session.moves[self._stored_moves :], self._stored_moves)
        return [
            {"game": self.id, "number": number, "key": self._last_key, **move._asdict()}
            for number, move in moves
        ]

    def mark_stored(self, revision: int, moves: Iterable[RowMapping | Values]) -> None:
        self.revision = revision
        self.keys.update(move["key"] for move in moves if move["key"])
        self._stored_moves = len(self.session.moves)
        self._stored_unranked = frozenset(self.session.unranked)
        self._stored_status = self.session.game.status

    def _mark_loaded(self, row: RowMapping, moves: list[RowMapping]) -> None:
        self.session.unranked = set(_unranked(row))
        self._clock_zero = row["clock_zero"]
        self.session.name = row["name"]
        self.mark_stored(row["revision"], moves)


def _epoch() -> float:
    """Constant until the time of day is set."""
    return time.time() - time.monotonic()


def stored_record(row: RowMapping, moves: list[RowMapping]) -> Record:
    return Record(
        settings=Settings.from_data(row["settings"]),
        mines=row["layout"] and frozenset(row["layout"]),
        moves=tuple(map(_move, moves)),
        seconds=_clock_reading(row, moves),
        name=row["name"],
        started=datetime.fromtimestamp(row["started"], UTC),
        unranked=_unranked(row),
    )


def _unranked(row: RowMapping) -> frozenset[Unranked]:
    return frozenset(Unranked(it) for it in row["unranked"].split(",") if it)


def _move(row: RowMapping) -> Move:
    return Move(Action(row["action"]), row["cell"], row["seconds"])


def _clock_reading(row: RowMapping, moves: list[RowMapping]) -> float:
    last_move: float = moves[-1]["seconds"] if moves else 0
    if row["over"] or row["clock_zero"] is None:
        return last_move
    return max(last_move, time.time() - float(row["clock_zero"]))
