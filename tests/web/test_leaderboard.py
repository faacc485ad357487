import pytest

from minesweeper.engine.settings import Settings
from minesweeper.web.storage.database import games
from tests.web.players import ONE_TWO_ONE

BOARD = {"rows": 3, "cols": 5, "mines": 2}


@pytest.fixture
def player(player_of, database):
    player = player_of(database)
    with player.engine.begin() as connection:
        connection.execute(games.delete().where(games.c.board_type.startswith("[3,5,2,")))
    return player


def won(player, name, **columns):
    game = player.plant(ONE_TWO_ONE, name)
    player.win(game)
    if columns:
        player.set(game, **columns)
    return game


def names(player, **query):
    scores = player.client.get("/api/leaderboard", params=BOARD | query).json()["scores"]
    return [score["name"] for score in scores]


def test_only_ranked_wins_are_listed_and_each_once(player):
    lost = player.plant(ONE_TWO_ONE, "Lost")
    player.move(lost, "dig", 0, 0)
    player.move(lost, "dig", 2, 1)
    player.win(player.client.post(f"/api/games/{lost}/retry").json()["id"])
    helped = player.plant(ONE_TWO_ONE, "Helped")
    player.client.post(f"/api/games/{helped}/odds")
    player.win(helped)
    player.move(player.plant(ONE_TWO_ONE, "Unfinished"), "dig", 0, 0)
    game = won(player, "Winner")
    player.send(game, "dig", 2, 4)

    (score,) = player.client.get("/api/leaderboard", params=BOARD).json()["scores"]
    assert (score["name"], score["bbbv"]) == ("Winner", 4)
    assert score["seconds"] == player.get(game)["seconds"]


def test_the_fastest_come_first_and_ties_go_to_the_earlier(player):
    times = {"Slow": 100, "Quick": 9, "Equal": 9, "Quickest": 8.5}
    ids = {name: won(player, name, score=seconds) for name, seconds in times.items()}
    assert names(player) == ["Quickest", "Quick", "Equal", "Slow"]
    assert names(player, limit=2) == ["Quickest", "Quick"]
    assert [player.get(game)["ending"]["rank"] for game in ids.values()] == [4, 2, 3, 1]


def test_each_board_type_has_its_own(player):
    won(player, "Random")
    won(player, "Logical", board_type=Settings(**BOARD, no_guess=True).key)
    assert names(player) == ["Random"]
    assert names(player, no_guess=True) == ["Logical"]
    assert names(player, rows=5, cols=3) == []
    assert "3x5/2 no-guess" in player.client.get("/leaderboard").text


def test_an_anonymous_win_is_named_once_and_keeps_its_date(player):
    game = player.plant("*../.../..*", name="Anonymous")

    def give(name):
        return player.client.post(f"/api/games/{game}/name", json={"name": name})

    assert give("Early").status_code == 409
    player.win(game)
    player.set(game, touched=86_400)
    assert give("x" * 41).status_code == 422
    assert give("Zoë").json()["name"] == "Zoë"
    assert [give(name).status_code for name in ("Zoë", "Other")] == [200, 409]
    [score] = player.client.get("/api/leaderboard?rows=3&cols=3&mines=2").json()["scores"]
    assert (score["name"], score["date"]) == ("Zoë", "1970-01-02")


def test_each_level_has_its_own_leaderboard(player):
    game = player.new(9, 9, mines=10, level="medium")
    player.move(game, "dig", 4, 4)
    player.win(game)
    path = "/api/leaderboard?rows=9&cols=9&mines=10&"
    found = [player.client.get(path + it).json() for it in ("level=medium", "no_guess=true")]
    assert [len(it["scores"]) for it in found] == [1, 0]
    assert "level=evil" in player.client.get("/leaderboard").text
