"""Puts the server together, with what every request and every error passes through."""

import asyncio
import mimetypes
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.play.record import MAX_MOVES, MAX_NAME
from minesweeper.web import api, errors, pages, schemas
from minesweeper.web.options import Options
from minesweeper.web.site import Site
from minesweeper.web.storage import database

SWEEP_SECONDS = 3600
MAX_BODY = 16_384  # bytes; the longest board code has about 2,000

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),  # a game's address is its password
]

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
        exception_handlers=dict.fromkeys(errors.HANDLED, _refuse),
        generate_unique_id_function=lambda route: route.name,
    )
    options = options or Options.inherited()
    app.state.site = Site(options)
    app.state.limits = {
        "A board": f"{MAX_SIDE} rows and {MAX_SIDE} columns",
        "A name": f"{MAX_NAME} characters",
        "A request's body": f"{MAX_BODY:,} bytes",
        "A game": f"{MAX_MOVES:,} moves. Unfinished, it expires after {options.expire_days:g} days",
        "A batch, or a lesson's board": f"{schemas.MAX_BATCH} moves",
        "New games, hints, odds, reviews, records, moves in one lesson": (
            f"{options.rate_limit} each, for one address"
        ),
    }
    app.add_middleware(BodyLimitAndHeaders)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


class BodyLimitAndHeaders:
    """It also notes when a request arrived. Starlette's body limit would refuse in plain text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0
        database.arrived.set(time.monotonic())

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, f"the body is larger than {MAX_BODY:,} bytes")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"
                own = message.get("headers", ())
                message["headers"] = [*own, *_HEADERS, (b"cache-control", caching)]
            await send(message)

        if scope.get("method") == "HEAD":  # FastAPI would refuse it; uvicorn drops the body
            scope = {**scope, "method": "GET"}
        await self._app(scope, receive_within_limit, send_with_headers)


async def _refuse(request: Request, error: Exception) -> Response:
    refusal = errors.as_http(error)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
    page = pages.render("refused", reason=refusal.detail, status=refusal.status_code)
    return HTMLResponse(page.body, refusal.status_code, refusal.headers)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    sweeper = asyncio.create_task(_sweep_for_ever(site))
    yield
    sweeper.cancel()
    site.engine.dispose()


async def _sweep_for_ever(site: Site) -> None:
    while True:
        with suppress(SQLAlchemyError):  # expired games are already hidden; this only frees space
            await asyncio.to_thread(site.games.sweep)
        await asyncio.sleep(SWEEP_SECONDS)
