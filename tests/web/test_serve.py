"""`minesweeper serve` as real processes."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from minesweeper.cli import main
from tests.web.players import places, player_on
from tests.web.servers import Server


@pytest.mark.slow
def test_two_servers_lose_no_move_and_kill_9_loses_none_that_was_answered(database):
    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        servers = [Server(database), Server(database)]
        for server in pool.map(Server.start, servers):  # together, on what may be a new database
            stack.callback(server.kill)
        players = [stack.enter_context(player_on(server)) for server in servers]
        game = players[0].new(20, 20, mines=150)

        def send(move):
            action, cell = move
            return players[cell % 2].send(game, action, *divmod(cell, 20)).status_code

        def race(moves):
            statuses = list(pool.map(send, moves))
            assert set(statuses) <= {200, 409}
            return [move for move, status in zip(moves, statuses, strict=True) if status == 200]

        made = race([("dig", 398), ("dig", 399)])  # each is in the other's opening
        hidden = set(range(400)) - {r * 20 + c for r, c in places(players[0].get(game)["cells"])}
        made += race([("flag", cell) for cell in sorted(hidden)[:120]])
        assert len(made) > 60
        assert sorted(players[0].stored_moves(game)) == sorted(made)
        assert players[0].get(game)["cells"] == players[1].get(game)["cells"]

        game, answered, under_way = players[0].new(100, 100), [], threading.Event()

        def flag_until_killed():
            with suppress(httpx.TransportError):
                for cell in range(10_000):
                    answered.extend(players[0].move(game, "flag", *divmod(cell, 100))["cells"])
                    if cell == 20:
                        under_way.set()

        flagging = pool.submit(flag_until_killed)
        assert under_way.wait(60)
        for server in servers:
            server.kill()
        flagging.result()
        servers[0].start()
        kept = players[0].get(game)["cells"]
        assert kept[: len(answered)] == answered
        assert len(kept) <= len(answered) + 1


@pytest.mark.slow
def test_several_workers_serve_pages_from_any_working_directory(sqlite):
    with (
        Server(sqlite, "--workers", "2", "--rate-limit", "1/hour") as server,
        player_on(server) as it,
    ):
        assert "Beginner" in it.client.get("/").text
        head = it.client.head("/")  # as uptime monitors ask
        assert (head.status_code, head.content) == (200, b"")
        script = it.client.get("/static/js/play.js")
        assert script.headers["Content-Type"].startswith("text/javascript")
        replies = [it.client.post("/api/games", json={"rows": 9, "cols": 9}) for _ in range(3)]
        assert replies[0].status_code == 201
        assert 429 in [reply.status_code for reply in replies]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--port", "70000"], "--port"),
        (["--workers", "0"], "--workers"),
        (["--expire-days", "nan"], "--expire-days"),
        (["--rate-limit", "lots"], "100/minute"),
        (["--database", "games.db"], "sqlite:///FILE"),
        (["--database", "mysql://localhost/games"], "sqlite:///FILE"),
        (["--database", "sqlite://"], "needs a file"),
        (["--database", "sqlite:///{folder}/missing/games"], "unable to open"),
        (["--database", "sqlite:///{folder}/essay.txt"], "not a database"),
        (["--database", "postgresql://ada:secret@127.0.0.1:{closed}/x"], "ada:***@"),
        (["--port", "{taken}"], "cannot listen on 127.0.0.1"),
    ],
)
def test_what_stops_a_server_is_one_line(options, cause, tmp_path, capsys):
    (tmp_path / "essay.txt").write_text("Not a database. " * 50, encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as taken, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        names = {"taken": taken.getsockname()[1], "closed": closed.getsockname()[1]}
        assert main(["serve", *(it.format(folder=tmp_path, **names) for it in options)]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert "secret" not in line
