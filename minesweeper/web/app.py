"""Puts the server together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import SQLAlchemyError

from minesweeper.web import api, pages, refusals
from minesweeper.web.guard import Guard
from minesweeper.web.options import Options
from minesweeper.web.site import Site

SWEEP_SECONDS = 3600

# Windows may have .js registered as plain text, which browsers refuse to run.
mimetypes.add_type("text/javascript", ".js")


def create_app(options: Options | None = None) -> FastAPI:
    app = FastAPI(
        title="Minesweeper",
        version="1",
        description="Play Minesweeper over JSON. Rows and columns count from 0, at top left.",
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers=dict.fromkeys(refusals.HANDLED, refusals.refuse),
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = Site(options or Options.inherited())
    app.add_middleware(Guard)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    sweeper = asyncio.create_task(_sweep_for_ever(site))
    yield
    sweeper.cancel()
    site.close()


async def _sweep_for_ever(site: Site) -> None:
    while True:
        with suppress(SQLAlchemyError):  # expired games are already hidden; this only frees space
            await asyncio.to_thread(site.games.sweep)
        await asyncio.sleep(SWEEP_SECONDS)
