"""Serve the game to browsers, with a JSON API."""

import argparse

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import whole_number
from minesweeper.web.options import Options

MAX_WORKERS = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: %(default)s)")
    add("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")
    add("--workers", type=int, default=1, help="server processes (default: %(default)s)")
    add(
        "--database",
        metavar="URL",
        help="sqlite:///FILE or postgresql://USER@HOST/NAME (default: a file in your data folder)",
    )
    add(
        "--rate-limit",
        default=Options.rate_limit,
        metavar="RATE",
        help="for new games, hints and reviews from one address (default: %(default)s)",
    )
    add(
        "--expire-days",
        type=float,
        default=Options.expire_days,
        metavar="DAYS",
        help="delete an unfinished game this long after its last move (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    port = whole_number("--port", args.port, 0, 65535)
    workers = whole_number("--workers", args.workers, 1, MAX_WORKERS)
    if not args.expire_days > 0:
        raise InputError(f"--expire-days must be above 0, not {args.expire_days:g}")
    from minesweeper.web.server import serve

    serve(args.host, port, workers, Options(args.database, args.rate_limit, args.expire_days))
    return 0
