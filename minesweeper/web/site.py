"""What the routes of one worker share."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Annotated, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from minesweeper.engine.errors import InputError
from minesweeper.web.errors import TooManyRequests
from minesweeper.web.options import Options
from minesweeper.web.reviews import Reviews
from minesweeper.web.storage.database import CONNECTIONS, open_database
from minesweeper.web.storage.games import Games
from minesweeper.web.storage.hosted import HostedGame
from minesweeper.web.storage.leaderboard import Leaderboard

T = TypeVar("T")

SOLVER_THREADS = 2  # for each kind of call


class Site:
    def __init__(self, options: Options) -> None:
        self._rate = parse_rate(options.rate_limit)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._threads: dict[str, CapacityLimiter] = defaultdict(
            lambda: CapacityLimiter(SOLVER_THREADS)
        )
        self.engine = open_database(options.database)
        self.games = Games(self.engine, options.expire_days)
        self.reviews = Reviews(self.games)
        self.leaderboard = Leaderboard(self.engine)
        self._move_pool = ThreadPoolExecutor(CONNECTIONS[self.engine.name])

    def close(self) -> None:
        self._move_pool.shutdown()
        self.engine.dispose()

    async def move(self, game_id: str, play: Callable[[HostedGame], T]) -> T:
        """Quick moves wait in line, which is faster and fairer than many threads at once."""
        if not self.games.is_quick(game_id):
            return await to_thread.run_sync(self.games.use, game_id, play)
        queued = self._move_pool.submit(copy_context().run, self.games.change, game_id, play)
        return await asyncio.wrap_future(queued)

    def limit_rate(self, request: Request, kind: str) -> None:
        """Count a costly call of this `kind` against its sender's address."""
        bucket = (self._rate, request.client.host if request.client else "", kind)
        if not self._limiter.hit(*bucket):
            wait = self._limiter.get_window_stats(*bucket).reset_time - time.time()
            raise TooManyRequests(max(1, math.ceil(wait)))

    async def solve(self, request: Request, kind: str, work: Callable[[], T]) -> T:
        """Each kind has threads of its own, so that no move queues behind the solver."""
        self.limit_rate(request, kind)
        return await to_thread.run_sync(work, limiter=self._threads[kind])


def parse_rate(text: str) -> RateLimitItem:
    try:
        return parse(text)
    except ValueError:
        raise InputError(f"a rate limit is written like 100/minute, not {text!r:.40}") from None


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]
