"""Starting a game and moving in it."""

import time
from itertools import product

import pytest

from tests.web.players import CORNERS, places
from tests.web.servers import ROOT


def test_a_new_game_shows_nothing(player):
    reply = player.client.post("/api/games", json={"rows": 3, "cols": 7, "mines": 4})
    game = reply.json()
    assert reply.status_code == 201
    assert (game["rows"], game["cols"], game["mines"]) == (3, 7, 4)
    assert (game["game_over"], game["won"], game["cells"]) == (False, False, [])
    assert player.get(game["id"]) == game


def test_a_quarter_of_the_cells_are_mines_by_default(player):
    assert player.get(player.new(10, 10))["mines"] == 25


@pytest.mark.parametrize("no_guess", [False, True])
def test_a_whole_game_shows_the_right_numbers(player_of, database, no_guess):
    player = player_of(database)
    game = player.new(7, 19, mines=25, no_guess=no_guess)
    first = player.move(game, "dig", 3, 9)
    assert {"row": 3, "col": 9, "status": "dug", "value": 0} in first["cells"]
    player.win(game)

    mines, end = player.mines(game), player.get(game)
    assert (end["game_over"], end["won"], end["no_guess"]) == (True, True, no_guess)
    assert places(end["cells"], status="flag") == places(end["ending"]["mines"]) == mines
    assert len(end["cells"]) == 7 * 19
    for cell in end["cells"]:
        near = product(
            range(cell["row"] - 1, cell["row"] + 2), range(cell["col"] - 1, cell["col"] + 2)
        )
        assert cell["status"] == "flag" or cell["value"] == len(mines.intersection(near))


def test_a_move_answers_with_the_cells_that_it_changed(player):
    game = player.plant(CORNERS)
    assert player.move(game, "dig", 0, 1)["cells"] == [
        {"row": 0, "col": 1, "status": "dug", "value": 1}
    ]
    assert player.move(game, "dig", 0, 1)["cells"] == []
    for status in ("flag", "unknown", "flag"):
        assert player.move(game, "flag", 0, 0)["cells"] == [{"row": 0, "col": 0, "status": status}]
    assert places(player.move(game, "chord", 0, 1)["cells"]) == {(0, 2), (1, 0), (1, 1), (1, 2)}


def test_a_mine_ends_the_game(player):
    game = player.plant(CORNERS)
    player.move(game, "dig", 0, 1)
    reply = player.move(game, "dig", 2, 2)
    assert (reply["game_over"], reply["won"]) == (True, False)
    assert reply["cells"] == [{"row": 2, "col": 2, "status": "dug", "value": -1}]
    end = player.get(game)
    assert player.send(game, "dig", 1, 1).status_code == 409
    assert player.get(game) == end


def test_boards_that_look_alike_get_the_same_replies(player):
    """So nothing that is sent can tell where the mines are, or the 3BV."""

    def everything_sent(layout):
        game = player.plant(layout)
        replies = [player.move(game, "dig", 0, 0), player.get(game)]
        for part in ("record", "review", "review/0/hint"):
            refusal = player.client.get(f"/api/games/{game}/{part}")
            assert refusal.status_code == 409
            replies.append(refusal.json())
        assert player.client.post(f"/api/games/{game}/retry").status_code == 409
        assert player.client.get(f"/games/{game}/review").status_code == 409
        page = player.client.get(f"/games/{game}").text.replace(game, "")
        lines = [line for line in page.splitlines() if '"seconds"' not in line]
        return [reply | {"id": None, "seconds": None} for reply in replies], lines

    assert everything_sent(".*.../...../....*") == everything_sent("...*./*..../.....")


def test_the_server_keeps_the_time_from_the_first_dig(player_of, sqlite, monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    one, other = player_of(sqlite), player_of(sqlite)
    game = one.plant(CORNERS)
    one.move(game, "flag", 0, 0)
    now[0] += 60
    assert other.move(game, "dig", 0, 1)["seconds"] == 0
    now[0] += 5
    assert one.get(game)["seconds"] == other.get(game)["seconds"] == 5
    one.move(game, "dig", 1, 1)
    now[0] -= 2  # a host whose clock is behind
    assert other.move(game, "dig", 2, 2)["seconds"] == 5
    now[0] += 100
    assert player_of(sqlite).get(game)["seconds"] == 5


@pytest.mark.parametrize(("played", "is_restarted"), [(5, False), (100, False), (5, True)])
def test_a_clock_that_steps_back_sets_no_record(
    player_of, sqlite, monkeypatch, played, is_restarted
):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    player = player_of(sqlite)
    game = player.plant(CORNERS)
    player.move(game, "dig", 0, 2)
    now[0] += played
    assert player.move(game, "flag", 0, 0)["unranked"] == []
    now[0] -= 60
    reply = (player_of(sqlite) if is_restarted else player).move(game, "dig", 2, 0)
    assert (reply["won"], reply["seconds"], reply["unranked"]) == (True, played, ["imported"])


def test_a_move_sent_again_is_made_once(player_of, database):
    one, other = player_of(database), player_of(database)
    game = one.plant(CORNERS)
    one.move(game, "flag", 0, 0, key="on")
    one.move(game, "flag", 0, 0, key="off")
    again = other.move(game, "flag", 0, 0, key="off")
    assert again["cells"] == [{"row": 0, "col": 0, "status": "unknown"}]
    for player in (one, other, one):
        assert player.move(game, "dig", 2, 2, key="last")["game_over"]
    assert one.stored_moves(game) == [("flag", 0), ("flag", 0), ("dig", 8)]


def test_a_no_guess_board_that_cannot_be_dealt_is_refused(player):
    game = player.new(5, 5, mines=20, no_guess=True)
    reply = player.send(game, "dig", 2, 2)
    assert reply.status_code == 422
    assert "without a guess" in reply.json()["detail"]
    assert player.get(game)["moves"] == 0


def test_the_server_writes_only_its_own_file(player_of, home):
    scores = (ROOT / "high_scores.csv").read_bytes()
    player = player_of(None)
    game = player.new(16, 16, mines=40)
    player.move(game, "dig", 0, 0)
    player.win(game)
    assert {path.name.partition("-")[0] for path in home.iterdir()} == {"server.sqlite3"}
    assert (ROOT / "high_scores.csv").read_bytes() == scores


@pytest.mark.parametrize("day", ["2001-01-01", "9999-12-31"])
def test_only_todays_daily_board_is_dealt(player, day):
    reply = player.client.post("/api/daily-games", json={"date": day})
    assert reply.is_client_error and "within a day" in reply.json()["detail"]
