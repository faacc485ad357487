"""The slow work that `pool.py` hands to other processes, which import this and not the server."""

import os
import pickle
import sys
import zlib
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from minesweeper.engine.position import Position
from minesweeper.play.clicks import compare_clicks, is_comparable
from minesweeper.play.display import ranking_note
from minesweeper.play.record import Record, Timeline
from minesweeper.play.review import Review, review
from minesweeper.solver.hints import explain
from minesweeper.solver.odds import analyse
from minesweeper.web import schemas, views

T = TypeVar("T")


class Reviewed(NamedTuple):
    """In bytes, which are small to keep and quick to hand to a process."""

    moves: int
    reply: bytes  # JSON, compressed
    review: bytes  # pickled by this module, and never stored


def at_low_priority(job: Callable[[], T]) -> T:
    """Even with every core busy, a move then goes first."""
    if sys.platform != "win32":
        os.nice(19)
    return job()


def hint(position: Position, near: int | None, flagging: bool, ranking: str) -> schemas.HintReply:
    return views.hint(position, explain(position, near, flagging), ranking)


def odds(position: Position, ranking: str) -> schemas.OddsReply:
    return views.odds(position, analyse(position), ranking)


def reviewed(record: Record) -> Reviewed:
    found = review(record)
    reply = zlib.compress(views.review(found).model_dump_json().encode(), 1)
    return Reviewed(len(record.moves), reply, pickle.dumps(found))


def clicks(record: Record) -> schemas.ClicksReply | None:
    is_won = is_comparable(record, record.played_out().status)
    return views.clicks(compare_clicks(record)) if is_won else None


def reasons(pickled: bytes, move: int) -> list[schemas.PageReply]:
    found, position = _before(pickled, move)
    return views.pages(found.why(move, position))


def past_hint(pickled: bytes, move: int) -> schemas.HintReply:
    found, position = _before(pickled, move)
    near = found.record.moves[move].cell
    return hint(position, near, True, ranking_note(found.record.unranked))


def _before(pickled: bytes, move: int) -> tuple[Review, Position]:
    found: Review = pickle.loads(pickled)
    timeline = Timeline(found.record)
    timeline.seek(move)
    return found, timeline.position
