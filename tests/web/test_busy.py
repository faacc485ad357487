"""One player, or one locked file, does not hold up the others."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from anyio import to_process, to_thread
from sqlalchemy import event

from minesweeper import InputError, Settings, deal
from minesweeper.solver import no_guess
from minesweeper.web import pool
from minesweeper.web.storage import database
from tests.web.players import CORNERS, player_on
from tests.web.servers import Server

LARGE = "/".join(["*" + "." * 39, *["." * 40] * 39])


def lost(player, layout):
    game = player.plant(layout)
    player.move(game, "dig", 0, 1)
    player.move(game, "dig", 0, 0)
    return game


@pytest.fixture
def handed_over(monkeypatch):
    """The names of the jobs that went to another process."""
    names, run_sync = [], to_process.run_sync

    async def note(job, **options):
        names.append(job.args[0].func.__name__)
        return await run_sync(job, **options)

    monkeypatch.setattr(to_process, "run_sync", note)
    return names


def test_a_review_is_worked_out_once(player, handed_over):
    game = lost(player, CORNERS)
    with ThreadPoolExecutor() as threads:
        replies = list(threads.map(player.get, [game] * 5, [*["/review"] * 4, "/review/1/why"]))
    assert replies[0] == replies[3]
    assert handed_over == ["reviewed", "reasons"]


def test_deals_and_help_go_to_the_pool_and_plain_moves_do_not(player, handed_over):
    player.move(player.new(mines=10), "dig", 4, 4)
    assert handed_over == []
    game = player.new(16, 16, mines=40, no_guess=True)
    player.move(game, "dig", 4, 4)
    for kind in ("hint", "odds"):
        assert player.client.post(f"/api/games/{game}/{kind}").status_code == 200
    player.win(game)
    player.get(game, "/clicks")
    assert handed_over == ["deal_no_guess", "hint", "odds", "clicks"]


def test_a_full_pool_refuses_slow_work_changes_nothing_and_lets_moves_by(player, monkeypatch):
    playing, undealt = player.plant(CORNERS), player.new(mines=10, no_guess=True)
    ended = lost(player, CORNERS)
    monkeypatch.setattr(pool, "MAX_JOBS", 1)
    entered, may_end, run_sync = threading.Event(), threading.Event(), to_process.run_sync

    async def held(*arguments, **options):
        entered.set()
        await to_thread.run_sync(may_end.wait, 60)
        return await run_sync(*arguments, **options)

    monkeypatch.setattr(to_process, "run_sync", held)
    with ThreadPoolExecutor() as threads:
        review = threads.submit(player.get, ended, "/review")
        assert entered.wait(60)
        player.move(playing, "dig", 0, 1)
        replies = [
            player.client.post(f"/api/games/{playing}/hint"),
            player.send(undealt, "dig", 4, 4),
        ]
        may_end.set()
    for reply in replies:
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "2")
        assert "busy with other deals" in reply.json()["detail"]
    assert (player.get(playing)["unranked"], player.get(undealt)["moves"]) == ([], 0)
    assert len(review.result()["steps"]) == 2
    assert player.move(undealt, "dig", 4, 4)["moves"] == 1


@pytest.mark.slow
def test_a_hint_does_not_wait_behind_long_work(player, monkeypatch):
    playing, ended = player.plant(CORNERS), [lost(player, CORNERS) for _ in range(pool.PROCESSES)]
    player.move(playing, "dig", 0, 1)
    entered, may_end, run_sync = threading.Semaphore(0), threading.Event(), to_process.run_sync

    async def hold_reviews(job, limiter, **options):
        async with limiter:
            if job.args[0].func.__name__ == "reviewed":
                entered.release()
                await to_thread.run_sync(may_end.wait, 60)
            return await run_sync(job, **options)

    monkeypatch.setattr(to_process, "run_sync", hold_reviews)
    with ThreadPoolExecutor(len(ended)) as threads:
        reviews = [threads.submit(player.get, game, "/review") for game in ended]
        assert all(entered.acquire(timeout=60) for _ in ended[1:])
        assert not entered.acquire(timeout=0.3), "the reviews took every process"
        assert player.client.post(f"/api/games/{playing}/hint").status_code == 200
        assert not any(review.done() for review in reviews)
        may_end.set()


def test_a_board_that_cannot_be_dealt_is_refused_at_once(player):
    reply = player.client.post(
        "/api/games", json={"rows": 3, "cols": 3, "mines": 8, "level": "hard"}
    )
    assert reply.status_code == 422
    assert reply.json()["detail"].startswith("no 3x3/8 board of level hard was found: try another")


def test_only_a_won_game_has_its_clicks_compared(player):
    game = player.plant(CORNERS)
    for move in ("dig", 0, 2), ("flag", 0, 1), ("dig", 2, 0):
        player.move(game, *move)
    assert player.get(game, "/clicks")["text"] == "3 clicks; 2 would do, and no fewer."
    assert player.get(game, "/review")["wasted"] == [1]
    assert player.client.get(f"/api/games/{lost(player, CORNERS)}/clicks").status_code == 409


@pytest.mark.slow
def test_a_large_game_is_reviewed_too(player):
    game = lost(player, LARGE)
    assert len(player.get(game, "/review")["steps"]) == 2
    assert player.get(game, "/review/1/why")[0]["title"] == "Needless guess"


@pytest.mark.slow
def test_the_real_server_can_start_that_process(sqlite):
    with Server(sqlite) as server, player_on(server) as player:
        assert player.get(lost(player, LARGE), "/review")["mistakes"] == [1]


@pytest.mark.slow
def test_those_in_line_for_a_locked_file_do_not_each_wait_afresh(player, monkeypatch):
    games = [player.plant(CORNERS) for _ in range(6)]
    for game in games:
        player.move(game, "dig", 0, 1)
    monkeypatch.setattr(database, "WAIT_SECONDS", 1)
    granted = []

    @event.listens_for(player.engine, "checkout")
    def note_the_wait(connection, *_):
        granted.extend(connection.execute("PRAGMA busy_timeout").fetchone())

    with (
        closing(sqlite3.connect(player.engine.url.database)) as other,
        ThreadPoolExecutor(6) as threads,
    ):
        other.execute("BEGIN IMMEDIATE")
        replies = list(threads.map(lambda game: player.send(game, "flag", 0, 0), games))
    assert [it.status_code for it in replies] == [503] * 6
    assert sum(granted) < 3_000, "a second each would be 6,000 ms"
    assert player.move(games[0], "flag", 0, 0)["mines_left"] == 1


@pytest.mark.slow
def test_a_no_guess_deal_does_not_count_the_time_that_it_is_kept_waiting(monkeypatch):
    settings = Settings(16, 30, 170, no_guess=True, seed=1)
    idle, repair, delays = deal(settings, 0), no_guess._repair, [0.6]
    monkeypatch.setattr(no_guess, "TIME_LIMIT", 0.5)

    def kept_waiting(*arguments):
        time.sleep(delays.pop() if delays else 0)
        repair(*arguments)

    monkeypatch.setattr(no_guess, "_repair", kept_waiting)
    assert (deal(settings, 0), delays) == (idle, [])


@pytest.mark.parametrize(
    ("address", "cause"),
    [("sqlite://data/games.sqlite3", "three slashes"), ("sqlite:///games?timeout=abc", "abc")],
)
def test_a_mistyped_database_is_refused_in_one_line(address, cause):
    with pytest.raises(InputError, match=cause):
        database.open_database(address)


def test_the_api_page_has_enough_to_write_a_client(player):
    page = player.client.get("/docs").text
    for needed in ("Content-Type: application/json", '"action": "dig"', "429", "3000/minute"):
        assert needed in page
