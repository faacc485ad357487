"""What the server remembers of a browser."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from minesweeper.play.game import Action
from minesweeper.play.session import Session
from minesweeper.web.player import COOKIE, game_id
from minesweeper.web.storage.games import Games
from tests.web.players import CORNERS, ONE_TWO_ONE


@pytest.fixture
def today():
    return datetime.now(UTC).date()


@pytest.fixture
def browser(player_of, database):
    player = player_of(database)
    player.client.get("/")
    return player


def play(player, layout, *digs):
    game = player.plant(layout)
    for row, col in digs:
        player.move(game, "dig", row, col)
    return game


def table(player, name):
    found = re.search(f'<table id="{name}".*?</table>', player.client.get("/progress").text, re.S)
    rows = re.findall("<tr>(.*?)</tr>", found[0], re.S) if found else []
    return [[it.strip() for it in re.split("<.*?>", row) if it.strip()] for row in rows]


def dailies(player, day, stored=()):
    reply = player.client.post("/api/dailies", json={"date": str(day), "stored": list(stored)})
    assert reply.status_code == 200, reply.text
    return reply.json()


def start_daily(player, day):
    return player.client.post("/api/daily-games", json={"date": str(day)}).json()["id"]


def test_progress_counts_this_browsers_games_alone(browser, player_of, database):
    wins = [play(browser, CORNERS, (0, 2), (2, 0)) for _ in range(2)]
    loss = play(browser, ONE_TWO_ONE, (0, 0), (2, 1))
    helped = play(browser, CORNERS, (0, 2))
    browser.client.post(f"/api/games/{helped}/hint")
    browser.move(helped, "dig", 2, 0)
    under_way, _never_dug = play(browser, CORNERS, (0, 1)), browser.new()

    best = min(browser.get(game)["seconds"] for game in wins)
    assert table(browser, "boards")[1:] == [
        ["3x3/2", "2", "2", f"{best:.2f} s", "1"],
        ["3x5/2", "1", "0", "–", "0"],
    ]
    page = browser.client.get("/progress").text
    reviews = [f"{game}/review" for game in (helped, loss, *reversed(wins))]
    assert re.findall('href="/games/(.*?)"', page) == [under_way, *reviews]
    assert "/leaderboard?rows=3&amp;cols=5&amp;mines=2" in page
    assert table(player_of(database), "boards") == []


def test_a_win_is_compared_with_this_browsers_own_best(browser, player_of, database):
    strangers = play(player_of(database), CORNERS, (0, 2), (2, 0))
    first, second = (play(browser, CORNERS, (0, 2), (2, 0)) for _ in range(2))
    for game, seconds in (strangers, 1), (first, 9), (second, 7):
        browser.set(game, score=seconds)
    said = [browser.get(game)["ending"]["against_best"] for game in (strangers, first, second)]
    assert said == ["", "Your first win on this board", "Personal best, by 2.00 s"]


def test_the_commonest_mistake_names_its_lesson_and_bad_luck_is_none(browser):
    for _ in range(3):
        play(browser, "*./../..", (2, 0), (0, 0))
    assert [row[1] for row in table(browser, "latest")] == ["Bad luck"] * 3
    assert "commonest mistake" not in browser.client.get("/progress").text
    for _ in range(2):
        loss = play(browser, ONE_TWO_ONE, (0, 0), (2, 1))
    lesson = browser.get(loss)["ending"]["advice"]["lesson"]
    (card,) = re.findall('id="mistake".*?</section>', browser.client.get("/progress").text, re.S)
    assert "logic error" in card and "2 games" in card and f'"/learn/{lesson}"' in card


def test_a_browser_has_one_daily_game_and_a_program_has_any_number(browser, today):
    game = start_daily(browser, today)
    assert start_daily(browser, today) == game
    assert [(it["id"], it["over"]) for it in dailies(browser, today)["attempts"]] == [(game, False)]
    browser.client.cookies.clear()
    assert len({game, start_daily(browser, today), start_daily(browser, today)}) == 3


def test_the_streak_is_read_from_the_games(browser, today):
    cookie = browser.client.cookies[COOKIE]
    for day in (today - timedelta(back) for back in (4, 2, 1)):
        session = Session.of_day(day, name="Ada")
        for cell in set(range(session.game.settings.cells)) - session.game.mines:
            session.play(Action.DIG, cell)
        Games(browser.engine, 1).add(game_id(cookie, day), session, cookie)
    game = start_daily(browser, today)
    assert dailies(browser, today)["streak"] == 2

    browser.move(game, "dig", *min(browser.mines(game)))
    again = browser.client.post(f"/api/games/{game}/retry").json()["id"]
    browser.win(again)
    standing = dailies(browser, today)
    assert (standing["streak"], standing["attempts"][0]["id"]) == (0, game)
    assert standing["attempts"][1]["line"].endswith(", 2 days in a row")


def test_dailies_that_the_browser_kept_itself_carry_over(player, today):
    begun = start_daily(player, today)  # before there was a cookie
    player.win(begun)
    yesterday = {"date": str(today - timedelta(1)), "id": "f" * 32, "streak": 30}
    yesterday |= {"outcome": "cleared in 9.0 s", "line": "Its line, 30 days in a row"}
    player.client.get("/daily")
    standing = dailies(player, today, [{"date": str(today), "id": begun, "streak": 0}, yesterday])
    first, second = standing["attempts"]
    assert (standing["streak"], first["id"], second["line"]) == (31, begun, yesterday["line"])
    assert first["line"].endswith("31 days in a row")


def test_a_claim_takes_no_game_from_another_browser_and_moves_no_score(player, player_of, sqlite):
    won = play(player, CORNERS, (0, 2), (2, 0))
    player.set(won, touched=86_400)
    other = player_of(sqlite)
    for who, claimed in ((player, 1), (other, 0)):
        who.client.get("/")
        reply = who.client.post("/api/claims", json={"games": [won, "0" * 32, "no id"]})
        assert (reply.json()["claimed"], len(table(who, "latest"))) == (claimed, claimed)
    (score,) = player.client.get("/api/leaderboard?rows=3&cols=3&mines=2").json()["scores"]
    assert score["date"] == "1970-01-02"


def test_only_a_page_sets_the_cookie_and_scripts_cannot_read_it(player):
    for reply in player.client.post("/"), player.client.get("/api/leaderboard"):
        assert "set-cookie" not in reply.headers
    first, second = (player.client.get("/learn").headers["set-cookie"] for _ in range(2))
    assert first == second and "HttpOnly" in first and "SameSite=lax" in first
