"""The daily board, from the home page to the line of result."""

import json
from datetime import date, timedelta

from playwright.sync_api import expect

from minesweeper.session import Session


def test_the_first_attempt_is_remembered_and_carries_on_yesterdays_streak(tab):
    page, today = tab.page, date.today()
    page.goto("/")
    yesterday = {"version": 1, "date": str(today - timedelta(1)), "id": "0", "streak": 2}
    page.evaluate("it => localStorage.setItem('daily', it)", json.dumps(yesterday))
    game = tab.goes_to_another_game(page.get_by_role("button", name="Daily board").click)
    mines = Session.of_day(today, name="Ada").game.mines
    assert game["status"] == "playing"
    assert tab.player.mines(game["id"]) == {divmod(it, game["cols"]) for it in mines}

    tab.player.win(game["id"])
    page.goto("/")
    page.get_by_role("button", name="Daily board").click()
    expect(page.locator("#daily-streak")).to_have_text("Streak: 3")
    expect(page.locator("#daily-line")).to_contain_text(f"Minesweeper daily {today}")
    expect(page.locator("#daily-line")).to_contain_text("s, 3 days in a row")
    tab.click("Copy result")
    expect(page.get_by_text("Result copied.").first).to_be_visible()
