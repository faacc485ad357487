"""The one pool of processes for slow work: threads would share the moves' interpreter lock."""

import asyncio
import os
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from functools import partial
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_process, to_thread
from cachetools import LRUCache

from minesweeper.web import views
from minesweeper.web.errors import Refused

T = TypeVar("T")
# Runs in a thread, once the job has a place, and returns what another process is to call.
Prepare = Callable[[], Callable[[], T]]

PROCESSES = max(os.cpu_count() or 1, 4)
MAX_JOBS = 64  # running or waiting
KEPT = 512  # answers


class Pool:
    def __init__(self) -> None:
        self._processes = CapacityLimiter(PROCESSES)
        self._long_jobs = asyncio.Semaphore(PROCESSES - 1)  # so that no hint waits behind them
        self._jobs = 0
        self._kept: LRUCache[Hashable, asyncio.Task[Any]] = LRUCache(KEPT)

    async def run(self, prepare: Prepare[T], is_long: bool = False) -> T:
        if self._jobs >= MAX_JOBS:
            busy = "the server is busy with other deals, hints and reviews: try again shortly"
            raise Refused(503, busy, retry_after=2)
        self._jobs += 1
        try:
            job = partial(views.at_low_priority, await to_thread.run_sync(prepare))
            async with self._long_jobs if is_long else nullcontext():
                return await to_process.run_sync(job, cancellable=True, limiter=self._processes)
        finally:
            self._jobs -= 1

    async def once(self, key: Hashable, prepare: Prepare[T]) -> T:
        """All who ask with one key share one job, and its answer is kept. A failure is not."""
        if key not in self._kept:
            self._kept[key] = asyncio.create_task(self.run(prepare, is_long=True))
        task: asyncio.Task[T] = self._kept[key]
        try:
            return await asyncio.shield(task)
        except Exception:
            self._kept.pop(key, None)
            raise
