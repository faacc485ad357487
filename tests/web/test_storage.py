"""The schema's version, expiry, and workers that share a database."""

import re
import sqlite3
import time
from contextlib import closing

import pytest
from sqlalchemy import create_engine, event
from sqlalchemy.exc import OperationalError

from minesweeper.engine.errors import InputError
from minesweeper.play.game import Action, deal_through
from minesweeper.play.session import Session
from minesweeper.web.errors import Refused
from minesweeper.web.storage.database import open_database
from minesweeper.web.storage.games import Games
from tests.web.players import CORNERS, places
from tests.web.servers import ROOT

DAY = 24 * 3600


@pytest.fixture
def empty(database):
    """The address of a database with no tables, and a way into it that makes none."""
    engine = create_engine(database)
    yield database, engine
    engine.dispose()


def restore(engine, version):
    """The samples are SQLite's dumps. PostgreSQL words three things differently."""
    script = (ROOT / f"tests/web/schema-{version}.sql").read_text(encoding="utf-8")
    if engine.name != "sqlite":
        script = script.replace("DOUBLE", "DOUBLE PRECISION").replace("WITHOUT ROWID", "")
        script = re.sub(r",([01])(?=,'opening'|,[\d.]+,1\.\d+e)", r",'\1'", script)  # booleans
    with engine.begin() as connection:
        for statement in script.split(";")[1:-2]:
            connection.exec_driver_sql(statement)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_database_of_each_version_opens(player_of, empty, version):
    address, engine = empty
    restore(engine, version)
    player_of(address)
    player = player_of(address)  # the second start finds it upgraded
    game = player.get("a" * 32)
    assert (game["name"], game["won"], game["ending"]["rank"]) == ("Ada", True, 1)
    assert (game["board_type"], game["moves"]) == ("3x5/2", 4)
    scores = player.client.get("/api/leaderboard?rows=3&cols=5&mines=2").json()["scores"]
    assert [it["name"] for it in scores] == ["Ada"]
    player.move(player.new(), "dig", 0, 0)


def test_an_upgrade_that_fails_leaves_version_1_whole(player_of, empty, monkeypatch):
    def full_disk(_):
        raise OperationalError("CREATE INDEX", None, OSError("the disk is full"))

    address, engine = empty
    restore(engine, 1)
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE minesweeper_games SET no_guess = true")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        patch.setattr("minesweeper.web.storage.database._by_score.create", full_disk)
        open_database(address)
    assert player_of(address).get("a" * 32)["board_type"] == "3x5/2 no-guess"


def test_a_newer_database_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new")) as new:
        new.executescript("CREATE TABLE minesweeper_schema AS SELECT 4 AS version")
    before = (tmp_path / "new").read_bytes()
    with pytest.raises(InputError, match="version 4"):
        open_database(f"sqlite:///{tmp_path / 'new'}")
    assert (tmp_path / "new").read_bytes() == before


def test_only_abandoned_games_expire(player_of, database):
    player = player_of(database, expire_days=2)
    abandoned, recent, finished = (player.plant(CORNERS) for _ in range(3))
    for game, days in ((abandoned, 2.1), (recent, 1.9), (finished, 400)):
        player.move(game, "dig", 0, 0 if game == finished else 1)
        player.set(game, touched=time.time() - days * DAY)
    assert player.send(abandoned, "dig", 1, 1).status_code == 404

    player_of(database, expire_days=2)  # a worker sweeps as it starts
    deadline = time.monotonic() + 30
    while player.stored_moves(abandoned) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert player.stored_moves(abandoned) == []
    assert player.get(recent)["moves"] == player.get(finished)["moves"] == 1


def test_a_worker_replays_only_the_moves_that_it_has_not_seen(player_of, database, monkeypatch):
    one, other = player_of(database), player_of(database)
    game = one.plant(CORNERS)
    one.move(game, "dig", 0, 1)
    for _ in range(9):
        other.move(game, "flag", 0, 0)
    one.get(game)
    other.move(game, "flag", 2, 2)

    replayed, replay = [], Session.replay
    monkeypatch.setattr(Session, "replay", lambda *it: replayed.append(it[1]) or replay(*it))
    assert places(one.get(game)["cells"], status="flag") == {(0, 0), (2, 2)}
    assert [move.cell for move in replayed] == [8]


def test_a_worker_that_is_overtaken_makes_its_move_again(player_of, database):
    """Both make the first dig, and only one deal may stand."""
    one, other = player_of(database), player_of(database)
    game = one.new(30, 30, mines=400)
    interruptions = [lambda: other.move(game, "dig", 0, 0)]

    def dig(hosted):
        hosted.play(Action.DIG, 1, None, {})
        while interruptions:
            interruptions.pop()()
        return hosted.session.game.mines

    mines = Games(one.engine, 1).use(game, dig)
    assert {divmod(cell, 30) for cell in mines} == one.mines(game)
    assert one.stored_moves(game) == [("dig", 0), ("dig", 1)]


def test_a_move_is_never_answered_from_a_stale_copy(player_of, database):
    one, other = player_of(database), player_of(database)
    game = one.plant(CORNERS)
    one.move(game, "dig", 0, 1)
    other.move(game, "flag", 0, 0)
    reply = one.move(game, "dig", 0, 0)  # a mine, and unflagged in this worker's copy
    assert (reply["game_over"], reply["cells"]) == (False, [])
    assert one.stored_moves(game) == [("dig", 1), ("flag", 0), ("dig", 0)]


def test_a_worker_that_is_always_overtaken_gives_up(player, player_of, sqlite):
    game, other = player.plant(CORNERS), player_of(sqlite)

    def flag(hosted):
        hosted.play(Action.FLAG, 8, None, {})
        other.move(game, "flag", 0, 0)

    with pytest.raises(Refused, match="getting in first"):
        Games(player.engine, 1).use(game, flag)
    assert set(player.stored_moves(game)) == {("flag", 0)}


def test_a_move_that_could_not_be_stored_did_not_happen(player):
    game = player.plant(CORNERS)
    player.move(game, "dig", 0, 1)

    def full_disk(_connection, _cursor, statement, *_):
        if statement.startswith("INSERT"):
            raise OperationalError(statement, None, OSError("the disk is full"))

    event.listen(player.engine, "before_cursor_execute", full_disk)
    assert player.send(game, "dig", 0, 0).status_code == 503
    event.remove(player.engine, "before_cursor_execute", full_disk)
    assert player.move(game, "dig", 1, 1)["moves"] == 2


def test_the_cache_lets_go_of_the_game_that_was_used_longest_ago(player, monkeypatch):
    monkeypatch.setattr("minesweeper.web.storage.games.CAPACITY", 1_000)  # two small games
    store, (one, two, three) = Games(player.engine, 1), (player.new() for _ in range(3))
    copies = [store.use(game, lambda it: it) for game in (one, two, one, three, one, two)]
    assert copies[0] is copies[4] and copies[1] is not copies[5]


def test_moves_do_not_wait_for_another_games_deal(player, monkeypatch):
    quick, slow = player.plant(CORNERS), player.new()
    player.move(quick, "dig", 0, 1)
    player.move(slow, "flag", 8, 8)

    def deal_while_another_moves(*arguments):
        player.move(quick, "flag", 0, 0)
        return deal_through(*arguments)

    monkeypatch.setattr("minesweeper.play.game.deal_through", deal_while_another_moves)
    player.move(slow, "dig", 0, 0)
    assert player.get(quick)["moves"] == 2
