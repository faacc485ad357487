"""One player, or one locked file, does not hold up the others."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event

from minesweeper import InputError, Settings, deal
from minesweeper.play.review import review
from minesweeper.solver import no_guess
from minesweeper.web import reviews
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
def reviewed_here(monkeypatch):
    records = []
    monkeypatch.setattr(reviews, "review", lambda it: records.append(it) or review(it))
    return records


def test_a_review_is_worked_out_once(player, reviewed_here):
    game = lost(player, CORNERS)
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(player.get, [game] * 5, [*["/review"] * 4, "/review/1/why"]))
    assert replies[0] == replies[3]
    assert len(reviewed_here) == 1


def test_only_a_won_game_has_its_clicks_compared(player):
    game = player.plant(CORNERS)
    for move in ("dig", 0, 2), ("flag", 0, 1), ("dig", 2, 0):
        player.move(game, *move)
    assert player.get(game, "/clicks")["text"] == "3 clicks; 2 would do, and no fewer."
    assert player.get(game, "/review")["wasted"] == [1]
    assert player.client.get(f"/api/games/{lost(player, CORNERS)}/clicks").status_code == 409


def test_a_large_game_is_reviewed_in_another_process(player, reviewed_here):
    game = lost(player, LARGE)
    assert len(player.get(game, "/review")["steps"]) == 2
    assert player.get(game, "/review/1/why")[0]["title"] == "Needless guess"
    assert reviewed_here == []


def test_the_real_server_can_start_that_process(sqlite):
    with Server(sqlite) as server, player_on(server) as player:
        assert player.get(lost(player, LARGE), "/review")["mistakes"] == [1]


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
        ThreadPoolExecutor(6) as pool,
    ):
        other.execute("BEGIN IMMEDIATE")
        replies = list(pool.map(lambda game: player.send(game, "flag", 0, 0), games))
    assert [it.status_code for it in replies] == [503] * 6
    assert sum(granted) < 3_000, "a second each would be 6,000 ms"
    assert player.move(games[0], "flag", 0, 0)["mines_left"] == 1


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
