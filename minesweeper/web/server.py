"""Runs the app on uvicorn, after checking whatever could stop it from starting."""

import gc
import socket

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from minesweeper.engine.errors import InputError
from minesweeper.web.app import create_app
from minesweeper.web.options import Options
from minesweeper.web.site import parse_rate
from minesweeper.web.storage.database import describe, open_database


def serve(host: str, port: int, workers: int, options: Options) -> None:
    parse_rate(options.rate_limit)
    engine = open_database(options.database)
    engine.dispose()
    config = uvicorn.Config(
        "minesweeper.web.server:worker_app",
        factory=True,
        workers=workers,
        log_level="warning",  # which also keeps game ids out of an access log
    )
    with _listen(host, port) as listener:
        options.export()
        shown = f"[{host}]" if ":" in host else host
        print(f"Minesweeper is at http://{shown}:{listener.getsockname()[1]}/")
        print(f"Games are kept in {describe(engine)}. Press Ctrl+C to stop.", flush=True)
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()


def worker_app() -> FastAPI:
    app = create_app()
    gc.freeze()  # else each full collection walks the libraries' objects while every player waits
    return app


def _listen(host: str, port: int) -> socket.socket:
    """Bound here, so that a port in use is one line, and the address works once it is printed."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
    # asyncio turns off Nagle's 40 ms delay only on sockets that say they are TCP.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())
