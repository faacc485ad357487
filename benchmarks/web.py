"""Fifty Expert players on one server, beside an empty route of that server.

The server and the players share this machine and talk over the loopback address. Players learn
the mines from the database after their first dig, so that no game is lost early. They
speak HTTP on bare sockets, because a full client would take more CPU time than the server.
"""

import argparse
import asyncio
import json
import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from random import Random
from statistics import median, quantiles
from time import perf_counter, time
from typing import Any

import psutil

from minesweeper.engine.board import Face
from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.play.game import Action, Game
from minesweeper.play.session import Session
from tests.web.players import Player, player_on
from tests.web.servers import Server, postgresql_cluster

EXPERT = PRESETS["expert"]
PLAYERS = 50
PACE = 4.4  # moves a second for each player: 220 in all
ROUND = 80  # requests from each player in each measurement
SOLO_GAMES = 9
EVIL_PLAYERS = 20
EMPTY = b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n"
GET = "GET /api/games/{path} HTTP/1.1\r\nHost: localhost\r\n\r\n"
MOVE = (
    "POST /api/games/{id}/moves HTTP/1.1\r\nHost: localhost\r\n"
    "Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
)


def move(game_id: str, **fields: object) -> bytes:
    body = json.dumps(fields)
    return MOVE.format(id=game_id, length=len(body), body=body).encode()


def plan(player: Player, *, flags: bool) -> list[bytes]:
    """Start a game, and return the requests that win it after its first dig."""
    game_id = player.new(EXPERT.rows, EXPERT.cols, mines=EXPERT.mines)
    player.move(game_id, "dig", 0, 0)
    mines = {row * EXPERT.cols + col for row, col in player.mines(game_id)}
    game = Game(EXPERT, mines=mines)
    game.dig(0)
    requests = []
    for cell in range(EXPERT.cells):
        action = "flag" if cell in mines else "dig"
        if (flags or action == "dig") and getattr(game, action)(cell):
            row, col = divmod(cell, EXPERT.cols)
            requests.append(move(game_id, action=action, row=row, col=col, key=str(cell)))
    return requests


async def send(
    port: int, requests: list[bytes], gap: float = 0, delay: float = 0, may_refuse: bool = False
) -> list[float]:
    """Each request's milliseconds, from when it was due: a late reply counts against the next."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    start, times = perf_counter() + delay, []
    for number, request in enumerate(requests):
        due = start + number * gap if gap else perf_counter()
        if gap:
            await asyncio.sleep(due - perf_counter())
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith((b"HTTP/1.1 20", b"HTTP/1.1 422") if may_refuse else b"HTTP/1.1 20"):
            raise RuntimeError(head.decode())
        if length := re.search(rb"content-length: (\d+)", head):
            await reader.readexactly(int(length[1]))
        times.append(1000 * (perf_counter() - due))
    writer.close()
    return times


def cpu_seconds(server: Server) -> float:
    parent = psutil.Process(server.process.pid)
    return sum(sum(it.cpu_times()[:2]) for it in (parent, *parent.children()))


async def crowd(title: str, server: Server, plans: Iterable[list[bytes]], gap: float = 0) -> float:
    """Print the rate and the latencies, and return the server's CPU milliseconds a request."""
    random, start, cpu_before = Random(1), perf_counter(), cpu_seconds(server)
    players = (send(server.port, requests, gap, random.uniform(0, gap)) for requests in plans)
    times = [it for own in await asyncio.gather(*players) for it in own]
    rate, p99 = len(times) / (perf_counter() - start), quantiles(times, n=100)[98]
    cpu = 1000 * (cpu_seconds(server) - cpu_before) / len(times)
    print(f"{title:22}{rate:6.0f}/s; median {median(times):.1f}, p99 {p99:.1f}, CPU {cpu:.2f} ms")
    return cpu


async def measure(server: Server, player: Player) -> None:
    plans = [plan(player, flags=True) for _ in range(PLAYERS)]
    await crowd(f"{PACE} a second each", server, (it[:ROUND] for it in plans), 1 / PACE)
    moves = await crowd("Moves, flat out", server, (it[ROUND : 2 * ROUND] for it in plans))
    empty = await crowd("Empty route, flat out", server, [[EMPTY] * ROUND] * PLAYERS)
    print(f"A move costs {moves / empty:.1f} times the CPU time of the empty route.")

    for flags in (True, False):  # without flags, the last move also returns all 99 of them
        games = [await send(server.port, plan(player, flags=flags)) for _ in range(SOLO_GAMES)]
        tenth, last = (median(times[index] for times in games) for index in (8, -1))
        style = "With flags" if flags else "Without flags"
        print(f"{style}: tenth move {tenth:.2f} ms, last {last:.2f} ms, ratio {last / tenth:.2f}")


def large_game(player: Player, seed: int) -> str:
    """A won 100x100 game, stored without the server's knowing it."""
    session = Session(Settings(100, 100, 1_500, seed=seed), name="Large", clock=time)
    session.play(Action.DIG, 0)
    for cell in sorted(set(range(10_000)) - (session.game.mines or set())):
        if session.game.board[cell] == Face.HIDDEN:
            session.play(Action.DIG, cell)
    return player.store(session)


async def beside(server: Server, player: Player, title: str, slow: list[bytes]) -> None:
    """A Beginner game's moves and hints, when the server is idle and while it does slow work."""
    small = player.new(9, 9, mines=10)
    player.move(small, "dig", 4, 4)
    row, col = min(player.mines(small))
    hint = MOVE.format(id=small, length=0, body="").replace("/moves", "/hint").encode()
    requests = {"move": move(small, action="flag", row=row, col=col), "hint": hint}

    async def repeat(request: bytes, wait: asyncio.Future[Any]) -> list[float]:
        times = []
        while not wait.done():
            times += await send(server.port, [request])
            await asyncio.sleep(0.02)
        return times

    async def play_while(wait: asyncio.Future[Any]) -> list[list[float]]:
        return await asyncio.gather(*(repeat(it, wait) for it in requests.values()))

    await send(server.port, [hint])  # starts a process
    idle = await play_while(asyncio.ensure_future(asyncio.sleep(2)))
    work = asyncio.gather(*(send(server.port, [it], may_refuse=True) for it in slow))
    busy = await play_while(work)
    print(f"Beside {title}, which took {max(work.result())[0]:.0f} ms:")
    for kind, before, during in zip(requests, idle, busy, strict=True):
        print(
            f"  Beginner {kind}: median {median(before):.1f} ms idle, {median(during):.1f} ms busy,"
            f" ratio {median(during) / median(before):.2f}; slowest {max(during):.0f} ms"
        )


async def measure_slow_work(server: Server, player: Player) -> None:
    for board in PRESETS["beginner"], EXPERT:
        games = [player.new(**board.type_data, level="evil") for _ in range(EVIL_PLAYERS)]
        digs = [move(game, action="dig", row=4, col=4) for game in games]
        await beside(server, player, f"{EVIL_PLAYERS} deals of {board.board_type} Evil", digs)
    reviews = [GET.format(path=f"{large_game(player, seed)}/review").encode() for seed in (1, 2)]
    await beside(server, player, "two reviews of 100x100", reviews)
    (again,) = await send(server.port, reviews[:1])
    print(f"A review that is asked for again took {again:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", default="1")
    parser.add_argument("--postgresql", action="store_true", help="start one, in place of SQLite")
    parser.add_argument("--slow-only", action="store_true")
    args = parser.parse_args()
    with ExitStack() as stack:
        if args.postgresql:
            database = stack.enter_context(postgresql_cluster())
        else:
            database = f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/games"
        if database is None:
            parser.error("PostgreSQL is not installed")
        server = stack.enter_context(Server(database, "--workers", args.workers))
        print(f"{database.partition(':')[0]}, {args.workers} worker(s), {os.cpu_count()} cores")
        player = stack.enter_context(player_on(server))
        if not args.slow_only:
            asyncio.run(measure(server, player))
        asyncio.run(measure_slow_work(server, player))


if __name__ == "__main__":
    main()
