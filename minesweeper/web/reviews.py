"""The reviews of finished games: each is worked out once, and a large one in another process.

Threads share one interpreter lock, so seconds of work in one would slow every other player.
"""

import asyncio
import os
import pickle
import zlib
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process, to_thread

from minesweeper.engine.position import Position
from minesweeper.play.clicks import compare_clicks, is_comparable
from minesweeper.play.display import ranking_note
from minesweeper.play.record import Record, Timeline
from minesweeper.play.review import Review, review
from minesweeper.solver.hints import explain
from minesweeper.web import schemas, views
from minesweeper.web.errors import Conflict, checked_move
from minesweeper.web.storage.games import Games

T = TypeVar("T")

LARGE = 1_000  # cells. Up to here, a review is quicker than starting a process.
LARGE_TO_SEARCH = 81  # the same for the fewest clicks
KEPT = 256  # games


class Reviewed(NamedTuple):
    """In bytes, which are small to keep and quick to hand to a process."""

    cells: int
    moves: int
    reply: bytes  # JSON, compressed
    review: bytes  # pickled by this module, and never stored


class Reviews:
    def __init__(self, games: Games) -> None:
        self._games = games
        self._kept: dict[object, OrderedDict[str, asyncio.Task[Any]]] = defaultdict(OrderedDict)
        self._threads = CapacityLimiter(2)
        self._processes = CapacityLimiter(max((os.cpu_count() or 1) - 1, 1))

    async def as_json(self, game_id: str) -> bytes:
        reviewed = await self._once(game_id, _work_out, LARGE)
        return await to_thread.run_sync(zlib.decompress, reviewed.reply)

    async def about_move(self, game_id: str, move: int, answer: Callable[[bytes, int], T]) -> T:
        reviewed = await self._once(game_id, _work_out, LARGE)
        checked_move(move, reviewed.moves)
        return await self._run(reviewed.cells > LARGE, answer, reviewed.review, move)

    async def clicks(self, game_id: str) -> schemas.ClicksReply:
        if found := await self._once(game_id, _compare, LARGE_TO_SEARCH):
            return found
        raise Conflict("only a won game has its clicks compared")

    async def _once(self, game_id: str, work: Callable[[Record], T], large: int) -> T:
        kept = self._kept[work]
        if game_id not in kept:
            record = await to_thread.run_sync(self._games.finished_record, game_id)
            if game_id not in kept:  # another request may have come first
                is_slow = record.settings.cells > large
                kept[game_id] = asyncio.create_task(self._run(is_slow, work, record))
        kept.move_to_end(game_id)
        task: asyncio.Task[T] = kept[game_id]
        while len(kept) > KEPT:
            kept.popitem(last=False)
        try:
            return await asyncio.shield(task)
        except BrokenWorkerProcess:
            kept.pop(game_id, None)
            raise

    async def _run(self, is_slow: bool, work: Callable[..., T], *arguments: object) -> T:
        if is_slow:
            return await to_process.run_sync(
                work, *arguments, cancellable=True, limiter=self._processes
            )
        return await to_thread.run_sync(work, *arguments, limiter=self._threads)


def _work_out(record: Record) -> Reviewed:
    found = review(record)
    reply = zlib.compress(views.review(found).model_dump_json().encode(), 1)
    return Reviewed(record.settings.cells, len(record.moves), reply, pickle.dumps(found))


def _compare(record: Record) -> schemas.ClicksReply | None:
    is_won = is_comparable(record, record.played_out().status)
    return views.clicks(compare_clicks(record)) if is_won else None


def reasons(pickled: bytes, move: int) -> list[schemas.PageReply]:
    found, position = _before(pickled, move)
    return views.pages(found.why(move, position))


def past_hint(pickled: bytes, move: int) -> schemas.HintReply:
    found, position = _before(pickled, move)
    step = explain(position, found.record.moves[move].cell)
    return views.hint(position, step, ranking_note(found.record.unranked))


def _before(pickled: bytes, move: int) -> tuple[Review, Position]:
    found: Review = pickle.loads(pickled)
    timeline = Timeline(found.record)
    timeline.seek(move)
    return found, timeline.position
