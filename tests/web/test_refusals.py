"""Bad input gets a 4xx with a reason in JSON, and changes nothing."""

import json

import pytest
from sqlalchemy import func, select

from minesweeper.web.storage.database import games
from tests.web.players import CORNERS

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": 0}, "rows"),
        ({"cols": 101}, "cols"),
        ({"rows": "9"}, "rows"),
        ({"rows": True}, "rows"),
        ({"rows": 9.5}, "rows"),
        ({"rows": float("nan")}, "rows"),
        ({"rows": 1, "cols": 1}, "at least 2 cells"),
        ({"mines": 81}, "from 1 to 80"),
        ({"mines": 10**30}, "mines"),
        ({"no_guess": "yes"}, "no_guess"),
        ({"name": "x" * 41}, "40"),
        ({"name": "  "}, "name"),
        ({"name": "a\0b"}, "control characters"),
        ({"name": "\ud800"}, "name"),
        ({"seed": 1}, "seed"),
        ({"\ud800": 1}, ""),
    ],
    ids=ascii,
)
def test_a_bad_game(player, change, cause):
    body = json.dumps({"rows": 9, "cols": 9} | change)
    reply = player.client.post("/api/games", content=body, headers=JSON)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    with player.engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(games)) == 0


def test_bad_moves(player):
    game = player.plant(CORNERS)
    before = player.get(game)
    for body, status, cause in [
        ('{"action": "dig", "row": 3, "col": 0}', 422, "not on a 3x3 board"),
        ('{"action": "dig", "row": 0, "col": 3}', 422, "not on a 3x3 board"),
        ('{"action": "dig", "row": -1, "col": 0}', 422, "row"),
        ('{"action": "dig", "row": null, "col": 0}', 422, "row"),
        ('{"action": "dig", "row": 0}', 422, "col"),
        ('{"action": "poke", "row": 0, "col": 0}', 422, "'dig', 'flag' or 'chord'"),
        ('{"action": "dig", "row": 0, "col": 1, "key": "a b"}', 422, "key"),
        ('{"action": ', 422, "not valid JSON"),
        ("[]", 422, "JSON object"),
        ("", 422, "JSON object"),
        (b'{"key": "Zo\xeb"}', 400, "UTF-8"),
        ("[" * 8000 + "]" * 8000, None, "body"),  # how deep a parser goes depends on the Python
        ('{"row": ' + "9" * 9000 + "}", 400, "too many digits"),
        (" " * 20_000, 413, "16,384 bytes"),
        (iter([b" " * 9000] * 3), 413, "16,384 bytes"),
    ]:
        reply = player.client.post(f"/api/games/{game}/moves", content=body, headers=JSON)
        assert reply.status_code in ([status] if status else [400, 422])
        assert cause in reply.json()["detail"]
    assert player.get(game) == before


def test_a_body_that_is_not_sent_as_json(player):
    reply = player.client.post("/api/games", data={"rows": 9, "cols": 9})
    assert reply.status_code == 422
    assert "Content-Type: application/json" in reply.json()["detail"]


def test_unknown_ids(player_of, database):
    player = player_of(database)
    for game in ("0" * 32, "1", "%00", "é" * 500):
        for reply in (player.client.get(f"/api/games/{game}"), player.send(game, "dig", 0, 0)):
            assert reply.status_code == 404
            assert "no such game" in reply.json()["detail"]


def test_new_games_have_a_rate_limit_and_moves_have_none(player_of, sqlite):
    player = player_of(sqlite, rate_limit="3/hour")
    game, _, _ = (player.new() for _ in range(3))
    reply = player.client.post("/api/games", json={"rows": 9, "cols": 9})
    assert reply.status_code == 429
    assert "too many requests" in reply.json()["detail"]
    assert 0 < int(reply.headers["Retry-After"]) <= 3600
    for _ in range(10):
        player.move(game, "flag", 0, 0)
    player.move(game, "dig", 4, 4)
    hints = [player.client.post(f"/api/games/{game}/hint").status_code for _ in range(4)]
    assert hints == [200, 200, 200, 429]


@pytest.mark.slow
def test_a_classroom_is_under_the_default_limit(player):
    assert len({player.new() for _ in range(300)}) == 300
