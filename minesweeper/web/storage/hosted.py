"""One worker's copy of a game, and how it maps to the database's rows."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import RowMapping

from minesweeper.engine.board import Face
from minesweeper.engine.settings import Settings
from minesweeper.learning.lessons import lesson_after
from minesweeper.play.game import Action, Move, Status
from minesweeper.play.record import Record, Result, Unranked
from minesweeper.play.session import Session
from minesweeper.records.history import Entry, Outcome

Values = dict[str, Any]
Deals = Mapping[int, frozenset[int]]  # the mines, by the first dig
ID = "[0-9a-f]{32}"
MAX_SKEW = 3  # seconds between hosts' clocks. A longer step back leaves a game unranked.


class NotDealt(Exception):
    """A first dig needs a no-guess board, which is too slow to deal with the game locked."""

    def __init__(self, settings: Settings, first: int) -> None:
        self.settings, self.first = settings, first


class HostedGame:
    def __init__(self, game_id: str, session: Session, player: str | None) -> None:
        self.id = game_id
        self.session = session
        self.player = player
        self.revision = 0
        self.keys: set[str] = set()  # of the moves made, so that none is made twice
        self._new_keys: dict[int, str | None] = {}  # by the move's number, until it is stored
        self._changes: list[list[int]] = []  # the cells, for each move since it was loaded
        self._epoch = _epoch()
        self._clock_zero: float | None = None  # as stored, if it was loaded after the first dig
        self._stored_moves = 0
        self._stored_labels: Values = {}
        self._stored_status: Status | None = None

    @classmethod
    def load(cls, row: RowMapping, moves: list[RowMapping]) -> "HostedGame":
        # Hosts share no monotonic clock, so a hosted game runs on the time of day.
        session = Session.from_record(stored_record(row, moves), clock=time.time)
        session.resume()
        hosted = cls(row["id"], session, row["player"])
        hosted._mark_loaded(row, moves)
        return hosted

    def catch_up(self, row: RowMapping, new_moves: list[RowMapping]) -> None:
        self._changes += (self.session.replay(_move(move)) for move in new_moves)
        self._mark_loaded(row, new_moves)

    def play(self, action: Action, cell: int, key: str | None, deals: Deals) -> list[int]:
        session, game, epoch, zero = self.session, self.session.game, _epoch(), self._clock_zero
        is_dig = action is Action.DIG and game.board[cell] == Face.HIDDEN
        if is_dig and game.settings.no_guess and game.mines is None:
            if cell not in deals:
                raise NotDealt(game.settings, cell)
            game.mines = deals[cell]
        behind_last_move = 0 if zero is None else zero + session.moves[-1].seconds - time.time()
        has_stepped_back = max(self._epoch - epoch, behind_last_move) > MAX_SKEW
        if has_stepped_back and game.status is Status.PLAYING:
            session.unranked.add(Unranked.IMPORTED)
        self._epoch = epoch
        self._changes.append(session.replay(Move(action, cell, session.seconds)))
        self._new_keys[len(session.moves) - 1] = key
        if key:
            self.keys.add(key)
        return self._changes[-1]

    def changed_since(self, made: int) -> list[int]:
        """At least the cells that have changed since the game's first `made` moves."""
        later = self.session.moves[made:]
        if len(later) > len(self._changes):
            return sorted({*self.session.game.board.touched(), *(move.cell for move in later)})
        return sorted(set().union(*self._changes[len(self._changes) - len(later) :]))

    @property
    def unsaved(self) -> bool:
        return (len(self.session.moves), self._labels()) != (
            self._stored_moves,
            self._stored_labels,
        )

    def new_row(self) -> Values:
        settings = self.session.game.settings
        return self.changed_columns() | {
            "id": self.id,
            "started": self.session.started.timestamp(),
            "settings": settings.to_data(),
            "board_type": settings.key,
        }

    def changed_columns(self) -> Values:
        session, game, now = self.session, self.session.game, time.time()
        values = dict(self._labels().items() - self._stored_labels.items())
        values["revision"] = self.revision + 1
        # Only a move touches a game, since that time also dates a score and breaks its ties.
        if len(session.moves) > self._stored_moves or self._stored_status is None:
            values.update(moves=len(session.moves), touched=now)
        if game.mines and self._stored_status in (None, Status.READY):
            values["clock_zero"] = None if game.status is Status.READY else now - session.seconds
            values |= {"layout": sorted(game.mines), "bbbv": game.bbbv}
        if self.player and game.over and (result := session.ending.result):
            ending: Values = {"result": asdict(result)}
            if verdict := session.ending.verdict:
                ending.update(verdict=verdict.assessment, lesson=lesson_after(game).name)
            values["ending"] = ending
        return values

    def new_moves(self) -> list[Values]:
        moves = enumerate(self.session.moves[self._stored_moves :], self._stored_moves)
        return [
            {"game": self.id, "number": number, "key": self._new_keys.get(number), **move._asdict()}
            for number, move in moves
        ]

    def mark_stored(self, revision: int) -> None:
        self.revision = revision
        self._new_keys.clear()
        self._stored_moves, self._stored_labels = len(self.session.moves), self._labels()
        self._stored_status = self.session.game.status

    def _labels(self) -> Values:
        """These seldom change, and most are in an index, so they are written only when they do."""
        session, game = self.session, self.session.game
        is_ranked_win = game.status is Status.WON and not session.unranked
        return {
            "name": session.name,
            "player": self.player,
            "unranked": ",".join(sorted(session.unranked)),
            "over": game.over,
            "score": session.seconds if is_ranked_win else None,
        }

    def _mark_loaded(self, row: RowMapping, moves: list[RowMapping]) -> None:
        self.session.unranked, self.session.name = set(_unranked(row)), row["name"]
        self.player, self._clock_zero = row["player"], row["clock_zero"]
        self.keys.update(move["key"] for move in moves if move["key"])
        self.mark_stored(row["revision"])


class PlayedGame(NamedTuple):
    """A browser's game, as the window's history would hold it if it ended now."""

    id: str
    over: bool
    entry: Entry
    seed: int | None
    lesson: str | None  # that its loss calls for

    @classmethod
    def of(cls, row: RowMapping) -> "PlayedGame":
        ending = row["ending"] or {}
        result, outcome = Result(False, 0, 0, 0, 0, used_flags=False), Outcome.ABANDONED
        if ending:
            result = Result(**ending["result"])
            outcome = Outcome.WON if result.won else Outcome.LOST
        entry = Entry(
            played=datetime.fromtimestamp(row["started"], UTC),
            board=Settings.from_key(row["board_type"]),
            name=row["name"],
            outcome=outcome,
            result=result,
            unranked=_unranked(row),
            verdict=ending.get("verdict"),
        )
        return cls(
            row["id"], bool(ending), entry, row["settings"].get("seed"), ending.get("lesson")
        )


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
    return frozenset(Unranked(word) for word in row["unranked"].split(",") if word)


def _move(row: RowMapping) -> Move:
    return Move(Action(row["action"]), row["cell"], row["seconds"])


def _clock_reading(row: RowMapping, moves: list[RowMapping]) -> float:
    last_move: float = moves[-1]["seconds"] if moves else 0
    if row["over"] or row["clock_zero"] is None:
        return last_move
    return max(last_move, time.time() - float(row["clock_zero"]))
