"""What the routes of one worker share."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from minesweeper.engine.errors import InputError
from minesweeper.web.errors import Refused
from minesweeper.web.options import Options
from minesweeper.web.pool import Pool
from minesweeper.web.storage.database import open_database
from minesweeper.web.storage.games import Games
from minesweeper.web.storage.leaderboard import Leaderboard

T = TypeVar("T")

MOVE_THREADS = 2  # so that one slow move stops no other. More only fight for the interpreter.


class Site:
    def __init__(self, options: Options) -> None:
        self._rate = parse_rate(options.rate_limit)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self.engine = open_database(options.database)
        self.games = Games(self.engine, options.expire_days)
        self.leaderboard = Leaderboard(self.engine)
        self.pool = Pool()
        self._move_threads = ThreadPoolExecutor(MOVE_THREADS)

    async def in_line(self, move: Callable[[], T]) -> T:
        """Moves wait for two threads, which is faster and fairer than forty at once."""
        return await asyncio.wrap_future(self._move_threads.submit(copy_context().run, move))

    def limit_rate(self, request: Request, kind: str) -> None:
        """Count a costly call of this `kind` against its sender's address."""
        bucket = (self._rate, request.client.host if request.client else "", kind)
        if not self._limiter.hit(*bucket):
            reset = self._limiter.get_window_stats(*bucket).reset_time
            wait = max(1, math.ceil(reset - time.time()))
            raise Refused(429, f"too many requests from your address: try again in {wait} s", wait)


def parse_rate(text: str) -> RateLimitItem:
    try:
        return parse(text)
    except ValueError:
        raise InputError(f"a rate limit is written like 100/minute, not {text!r:.40}") from None


async def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(site_of)]
