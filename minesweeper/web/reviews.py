"""The reviews of finished games: each is worked out once, and a large one in another process.

Threads share one interpreter lock, so seconds of work in one would slow every other player.
"""

import asyncio
import os
import pickle
import zlib
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process, to_thread

from minesweeper.display import ranking_note
from minesweeper.engine.position import Position
from minesweeper.records.record import Record
from minesweeper.records.review import Review, review
from minesweeper.records.timeline import Timeline
from minesweeper.solver.hints import explain
from minesweeper.web import schemas, views
from minesweeper.web.errors import checked_move
from minesweeper.web.storage.games import Games

T = TypeVar("T")

LARGE = 1_000  # cells. Up to here, a review is quicker than starting a process.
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
        self._kept: OrderedDict[str, asyncio.Task[Reviewed]] = OrderedDict()
        self._threads = CapacityLimiter(2)
        self._processes = CapacityLimiter(max((os.cpu_count() or 1) - 1, 1))

    async def as_json(self, game_id: str) -> bytes:
        return await to_thread.run_sync(zlib.decompress, (await self._reviewed(game_id)).reply)

    async def about_move(self, game_id: str, move: int, answer: Callable[[bytes, int], T]) -> T:
        reviewed = await self._reviewed(game_id)
        checked_move(move, reviewed.moves)
        return await self._run(reviewed.cells, answer, reviewed.review, move)

    async def _reviewed(self, game_id: str) -> Reviewed:
        if game_id not in self._kept:
            record = await to_thread.run_sync(self._games.finished_record, game_id)
            if game_id not in self._kept:  # another request may have come first
                work = self._run(record.settings.cells, _work_out, record)
                self._kept[game_id] = asyncio.create_task(work)
        self._kept.move_to_end(game_id)
        task = self._kept[game_id]
        while len(self._kept) > KEPT:
            self._kept.popitem(last=False)
        try:
            return await asyncio.shield(task)
        except BrokenWorkerProcess:
            self._kept.pop(game_id, None)
            raise

    async def _run(self, cells: int, work: Callable[..., T], *arguments: object) -> T:
        if cells > LARGE:
            return await to_process.run_sync(
                work, *arguments, cancellable=True, limiter=self._processes
            )
        return await to_thread.run_sync(work, *arguments, limiter=self._threads)


def _work_out(record: Record) -> Reviewed:
    found = review(record)
    reply = zlib.compress(views.review(found).model_dump_json().encode(), 1)
    return Reviewed(record.settings.cells, len(record.moves), reply, pickle.dumps(found))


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
