"""The Daily and Progress pages, and what the browser remembers for them."""

import json
from datetime import date, datetime, timedelta

import pytest
from playwright.sync_api import expect

from minesweeper.engine.wording import date_text
from minesweeper.play import daily
from minesweeper.play.session import Session
from tests.web.servers import ROOT


def remember_sample(tab):
    sample = ROOT / "tests/samples/browser-storage-1.json"
    tab.remember(json.loads(sample.read_text(encoding="utf-8")))


def play_today_on_a_streak_of_two(tab):
    yesterday = {"date": str(date.today() - timedelta(1)), "id": "0", "streak": 2}
    yesterday |= {"outcome": "cleared in 81.5 s", "line": "Minesweeper daily"}
    tab.remember({"dailies": {"version": 1, "items": [yesterday]}})
    tab.page.get_by_role("link", name="Daily").click()
    expect(tab.page.locator("#today")).to_have_text(daily.board_of(date.today()).board_type)
    expect(tab.page.locator("#daily-streak")).to_have_text("2")
    return tab.goes_to_another_game(lambda: tab.click("Play"))


def test_the_first_attempt_is_remembered_and_carries_on_yesterdays_streak(tab):
    page, today = tab.page, date.today()
    game = play_today_on_a_streak_of_two(tab)
    mines = Session.of_day(today, name="Ada").game.mines
    assert tab.player.mines(game["id"]) == {divmod(it, game["cols"]) for it in mines}
    expect(page.locator("#note")).to_have_text(f"Daily board, {date_text(today)}")
    page.goto("/daily")
    assert tab.goes_to_another_game(lambda: tab.click("Continue"))["id"] == game["id"]

    page.goto("/")
    tab.player.win(game["id"])
    for path in ("/daily", f"/games/{game['id']}"):
        page.goto(path)
        expect(page.locator("#daily-streak")).to_have_text("3")
        expect(page.locator("#daily-line")).to_contain_text(f"Minesweeper daily {today}")
        expect(page.locator("#daily-line")).to_contain_text("s, 3 days in a row")
        tab.click("Copy result")
        expect(page.get_by_text("Result copied.").first).to_be_visible()


def test_a_loss_ends_the_streak(tab):
    game = play_today_on_a_streak_of_two(tab)
    tab.cell(*min(tab.player.mines(game["id"]))).click()
    expect(tab.page.locator("#daily-line")).to_contain_text("% of the digs made")
    tab.page.get_by_role("link", name="Progress").click()
    expect(tab.page.locator("#recent")).to_contain_text("% of the digs made")
    expect(tab.page.locator("#daily-streak")).to_have_text("0")


def test_a_double_tap_and_a_second_tab_give_one_game(tab):
    second, started = tab.another(), []

    def lose_the_reply(route):
        started.append(route.fetch().json()["id"])
        if len(started) == 2:
            route.abort()

    for each in (tab, second):
        each.page.goto("/daily")
    tab.page.route("**/daily-games", lose_the_reply)
    tab.page.get_by_role("button", name="Play", exact=True).dblclick()
    expect(tab.page.locator("#notice")).to_have_text("Connection lost.")
    assert started == [second.goes_to_another_game(lambda: second.click("Play"))["id"]] * 2


def test_a_win_that_the_page_never_heard_of_counts_and_is_still_shown_after_midnight(tab):
    page, game = tab.page, play_today_on_a_streak_of_two(tab)["id"]
    page.goto("/how-to-play")
    tab.player.win(game)
    page.goto("/daily")
    expect(page.locator("#daily-streak")).to_have_text("3")
    page.clock.set_fixed_time(datetime.now() + timedelta(1))
    assert tab.goes_to_another_game(lambda: tab.click("See your game"))["id"] == game
    page.goto("/daily")
    expect(page.locator("#daily-streak")).to_have_text("3")
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize(("day", "streak"), [(22, "1"), (23, "1"), (24, "0")])
def test_version_1_opens_whole_and_a_missed_day_ends_the_streak(tab, day, streak):
    page = tab.page
    page.clock.set_fixed_time(datetime(2026, 12, day, 12))
    remember_sample(tab)
    page.goto("/progress")
    expect(page.locator("#done")).to_have_text("2")
    expect(page.locator("#recent td")).to_have_text(["cleared in 81.5 s", "not finished"])
    expect(page.locator("#daily-streak")).to_have_text(streak)
    expect(page.get_by_role("link", name="Continue: Flagging")).to_be_visible()


def test_an_attempt_that_an_earlier_release_began_is_carried_on(tab):
    today = str(datetime.now().date())
    begun = tab.player.client.post("/api/daily-games", json={"date": today}).json()["id"]
    tab.remember({"dailies": {"version": 1, "items": [{"date": today, "id": begun, "streak": 0}]}})
    tab.page.goto("/daily")
    assert tab.goes_to_another_game(lambda: tab.click("Continue"))["id"] == begun


def test_damaged_entries_are_passed_over(tab):
    lessons, dailies = [None, "flags", "no such lesson"], [None, {"date": "soon"}, 7]
    tab.remember(
        {"lessons": {"version": 1, "items": lessons}, "dailies": {"version": 1, "items": dailies}}
    )
    tab.page.goto("/progress")
    expect(tab.page.locator("#done")).to_have_text("1")
    expect(tab.page.locator("#recent tr")).to_have_count(0)


def test_a_later_version_is_left_as_it_is(tab):
    later = {"version": 2, "days": []}
    tab.remember({"dailies": later})
    tab.page.goto("/daily")
    tab.goes_to_another_game(lambda: tab.click("Play"))
    assert json.loads(tab.page.evaluate("localStorage.dailies")) == later
