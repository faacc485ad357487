"""Hints, odds, verdicts, reviews, records and board codes."""

import pytest

from minesweeper.play.record import Unranked
from minesweeper.records import codes
from minesweeper.records.format import from_json
from tests.web.players import CORNERS, ONE_TWO_ONE, beginner_layout


@pytest.fixture
def opened(player):
    game = player.plant(ONE_TWO_ONE)
    player.move(game, "dig", 0, 0)
    return game


@pytest.fixture
def lost(player, opened):
    player.move(opened, "flag", 2, 3)
    player.move(opened, "dig", 2, 1)
    return opened


def test_a_hint_points_out_a_wrong_flag(player, opened):
    player.move(opened, "flag", 2, 2)
    hint = player.client.post(f"/api/games/{opened}/hint").json()
    assert (hint["step"]["action"], hint["step"]["cells"]) == ("unflag", [12])


def test_odds(player, opened):
    odds = player.client.post(f"/api/games/{opened}/odds").json()
    assert (odds["risk"], odds["exact"]) == ([[0] * 5, [0] * 5, [0, 1, 0, 1, 0]], True)
    assert odds["percents"] == [0] * 10 + [0, 100, 0, 100, 0]


def test_a_loss_sends_the_faces_to_draw(player, opened):
    player.move(opened, "flag", 2, 0)
    faces = player.move(opened, "dig", 2, 1)["faces"]
    last_row = [faces[str(cell)] for cell in range(10, 15)]
    assert last_row == ["wrong_flag", "blast", "hidden", "mine", "hidden"]
    assert player.get(opened)["faces"] == faces


@pytest.mark.parametrize("kind", ["hint", "odds"])
def test_help_from_any_worker_makes_a_game_unranked(player, player_of, sqlite, opened, kind):
    assert player_of(sqlite).client.post(f"/api/games/{opened}/{kind}").status_code == 200
    player.win(opened)
    end = player.get(opened)
    assert (end["won"], end["unranked"], end["ending"]["rank"]) == (True, ["assisted"], None)
    assert player.client.post(f"/api/games/{opened}/{kind}").status_code == 409


def test_help_that_is_refused_costs_nothing(player):
    game = player.new()
    assert player.client.post(f"/api/games/{game}/hint").status_code == 422
    assert player.get(game)["unranked"] == []


@pytest.mark.parametrize(
    ("layout", "digs", "title"),
    [
        (ONE_TWO_ONE, [(0, 0), (2, 1)], "could be worked out"),
        (CORNERS, [(0, 2), (0, 0)], "no need to guess"),
        ("...*/....", [(0, 0), (0, 3)], "Bad luck"),
    ],
)
def test_verdicts(player, layout, digs, title):
    game = player.plant(layout)
    for cell in digs:
        player.move(game, "dig", *cell)
    verdict, (row, col) = player.get(game)["ending"]["pages"][0], digs[-1]
    assert verdict["title"] == "You hit a mine" and title in verdict["spoken"]
    assert [row * layout.index("/") + col, "dug"] in verdict["marks"]


@pytest.mark.parametrize(
    ("seed", "fatal", "assessment", "summary"),
    [(54, (0, 0), "fifty_fifty", "No mistakes"), (41, (3, 6), "poor_guess", "1 poor guess")],
)
def test_a_guess_is_judged_fairly(player, seed, fatal, assessment, summary):
    game = player.plant(beginner_layout(seed))
    player.move(game, "dig", 4, 4)
    player.move(game, "dig", *fatal)
    assert player.get(game, "/review")["steps"][-1]["assessment"] == assessment
    assert player.get(game, "/review")["summary"] == summary


def test_a_wrong_flag_is_blamed_at_the_move_that_placed_it(player, opened):
    player.move(opened, "flag", 2, 0)
    player.move(opened, "chord", 1, 0)
    assert "flag was out of place" in player.get(opened)["ending"]["pages"][0]["spoken"]
    assert player.get(opened, "/review")["mistakes"] == [1]
    assert [10, "wrong_flag"] in player.get(opened, "/review/1/why")[0]["marks"]


def test_a_hint_takes_right_flags_as_known(player, opened):
    player.move(opened, "flag", 2, 1)
    player.move(opened, "flag", 2, 3)
    _nudge, _look, reason = player.client.post(f"/api/games/{opened}/hint").json()["step"]["pages"]
    assert "has its flag" in reason["text"]


def test_the_review_explains_the_first_dig_and_the_mine_that_was_dug(player, lost):
    assert "safe" in player.get(lost, "/review/0/why")[0]["text"]
    assert "safe" in player.get(lost, "/review/0/hint")["step"]["pages"][-1]["text"]
    assert [11, "mine"] in player.get(lost, "/review/2/why")[-1]["marks"]


def test_a_retry_goes_on_from_before_the_fatal_move(player, player_of, sqlite, lost):
    retry = player.client.post(f"/api/games/{lost}/retry").json()
    assert (retry["status"], retry["moves"], retry["unranked"]) == ("playing", 2, ["repeated"])
    other = player_of(sqlite)
    other.win(retry["id"])
    assert player.get(retry["id"])["won"]
    assert player.get(lost)["status"] == "lost"


def test_the_same_board_again_can_be_lost_at_once(player, lost):
    again = player.client.post(f"/api/games/{lost}/retry", json={"moves": 0}).json()
    assert (again["status"], again["cells"]) == ("ready", [])
    player.move(again["id"], "dig", 2, 1)
    assert player.get(again["id"])["ending"]["code"] is None
    assert player.client.post(f"/api/games/{lost}/retry", json={"moves": 3}).status_code == 422


def test_a_review_grades_each_move(player, lost):
    review = player.get(lost, "/review")
    assert [step["assessment"] for step in review["steps"]] == ["safe", None, "mine"]
    assert [step["mines_left"] for step in review["steps"]] == [2, 1, 1]
    assert review["mistakes"] == [2]
    drawn = {cell: face for step in review["steps"] for cell, face in step["faces"].items()}
    assert drawn == player.get(lost)["faces"]
    assert player.get(lost, "/review/2/hint")["step"]["action"] != "guess"
    assert player.client.get(f"/api/games/{lost}/review/3/hint").status_code == 422


def test_the_record_is_one_that_the_window_opens(player, player_of, sqlite, lost):
    reply = player_of(sqlite).client.get(f"/api/games/{lost}/record")
    assert reply.headers["Content-Disposition"].startswith("attachment; filename=")
    record = from_json(reply.content)
    assert record.mines == {11, 13}
    assert [move.cell for move in record.moves] == [0, 13, 11]
    assert record.seconds == player.get(lost)["seconds"]


def test_a_board_code_starts_the_same_board_unranked(player, lost):
    code = player.get(lost)["ending"]["code"]
    assert codes.decode(code).mines == {11, 13}
    game = player.client.post("/api/shared-games", json={"code": f" {code.lower()}\n"}).json()
    assert (len(game["cells"]), game["unranked"]) == (10, [Unranked.SEEDED])
    assert player.mines(game["id"]) == {(2, 1), (2, 3)}
    mistyped = player.client.post("/api/shared-games", json={"code": code[:-2]})
    assert mistyped.status_code == 422
    assert "mistyped" in mistyped.json()["detail"]
