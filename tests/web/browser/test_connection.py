"""Reloads, restarts, and connections that are slow or lost."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.players import ONE_TWO_ONE
from tests.web.servers import ROOT

MOVES = "**/batch"
ROUND_TRIP_MS, CLICK_MS, TICK_MS = 400, 125, 25
WIDE = "/".join(["*" + "." * 11] + ["." * 12] * 3)


class Link:
    """A slow link to the real server, on a clock that the test moves."""

    def __init__(self, tab, layout, *moves):
        self.page = tab.page
        self.page.add_init_script(path=Path(__file__).with_name("link.js"))
        tab.stop_the_clock(lambda: tab.play(layout, *moves))
        self.set(roundTrip=ROUND_TRIP_MS)

    def set(self, **values):
        self.page.evaluate("it => { Object.assign(link, it) }", values)

    def get(self, name):
        return self.page.evaluate("name => link[name]", name)

    def wait(self, ms, tick=TICK_MS):
        for _ in range(ms // tick):
            self.page.clock.run_for(tick)
            self.page.evaluate("Promise.all(link.atServer).then(() => {})")


def test_a_reload_and_the_home_page_resume_the_game(tab):
    game = tab.play(ONE_TWO_ONE)
    tab.cell(0, 0).click()
    tab.cell(2, 1).click(button="right")
    tab.shows(2, 1, "flag")
    tab.page.reload()
    tab.shows(1, 2, "2 mines nearby")
    expect(tab.page.locator("#mines-left")).to_have_text("1")
    expect(tab.page.get_by_role("timer")).not_to_have_text("0:00")
    tab.page.goto("/")
    resumed = tab.goes_to_another_game(tab.page.get_by_role("link", name="Continue").click)
    assert resumed["id"] == game
    tab.shows(2, 1, "flag")


@pytest.mark.parametrize("fate", ["cut", "silent"])
def test_fast_clicks_are_drawn_within_two_round_trips_though_replies_are_lost(tab, fate):
    link, clicks = Link(tab, WIDE), 24
    places = [tab.centre(*divmod(cell, 12)) for cell in range(clicks)]
    link.set(fates=dict.fromkeys((2, 7, 8, 13, 18), fate))
    for now in range(0, clicks * CLICK_MS + 2 * ROUND_TRIP_MS, TICK_MS):
        click, since_click = divmod(now, CLICK_MS)
        if click < clicks and not since_click:
            if click == clicks - 1:  # no later click will make up for this one
                link.set(fates={link.get("sent"): fate})
            tab.page.mouse.click(*places[click], button="right")
        due = min(clicks, (now - 2 * ROUND_TRIP_MS) // CLICK_MS + 1)
        assert tab.page.locator("#board [data-face=flag]").count() >= due, f"at {now} ms"
        assert not tab.page.locator("#notice").text_content()
        link.wait(TICK_MS)
    assert tab.moves() == [("flag", cell) for cell in range(clicks)]
    assert link.get("sent") <= clicks + 3
    assert link.get("mostAtOnce") < 6


def test_clicks_keep_their_order_and_meaning_when_requests_overtake_each_other(tab):
    link = Link(tab, ONE_TWO_ONE)
    tab.cell(0, 0).click()
    for _ in range(2):
        tab.cell(2, 0).click(button="right")
    tab.cell(2, 1).click(button="right")
    link.set(roundTrip=100)
    tab.cell(1, 1).click()  # still drawn as hidden
    link.wait(ROUND_TRIP_MS)
    assert tab.moves() == [("dig", 0), ("flag", 10), ("flag", 10), ("flag", 11), ("chord", 6)]
    tab.shows(2, 0, "1 mine nearby")


def test_a_slow_first_dig_is_waited_for(tab):
    link = Link(tab, ONE_TWO_ONE)
    link.set(roundTrip=9000)
    tab.cell(0, 0).click()
    link.wait(8500, tick=500)
    assert link.get("sent") <= 5
    assert not tab.page.locator("#notice").text_content()
    link.wait(500, tick=500)
    assert tab.moves() == [("dig", 0)]


def test_a_long_time_offline_costs_few_requests_and_no_move(tab):
    link = Link(tab, WIDE)
    link.set(roundTrip=0, offline=True)
    tab.cell(0, 0).focus()
    tab.press(*"f" * 105)
    before = link.get("sent")
    link.wait(20_000, tick=1000)
    assert link.get("sent") - before <= 14
    link.set(offline=False)
    link.wait(5000, tick=1000)
    assert tab.moves() == [("flag", 0)] * 105


def test_a_busy_servers_reason_is_shown_and_the_move_is_kept(tab):
    tab.play(ONE_TWO_ONE)
    tab.page.route(MOVES, lambda route: route.fulfill(status=503, json={"detail": "too busy"}))
    tab.cell(0, 0).click()
    expect(tab.page.locator("#notice")).to_have_text("too busy. Your moves are kept.")
    tab.page.unroute_all(behavior="ignoreErrors")
    assert tab.moves() == [("dig", 0)]


def test_another_error_does_not_hide_that_the_connection_is_lost(tab):
    tab.play(ONE_TWO_ONE)
    notice = tab.page.locator("#notice")
    tab.page.route(MOVES, lambda route: route.abort())
    tab.page.route("**/games", lambda route: route.fulfill(status=429, json={"detail": "later"}))
    tab.cell(0, 0).click()
    expect(notice).to_have_text("Connection lost. Your moves are kept.")
    tab.press("F2")
    expect(notice).to_have_text("Connection lost. Your moves are kept. later")
    expect(notice).to_have_text("Connection lost. Your moves are kept.")


def test_a_start_whose_reply_is_lost_gives_the_same_game_again(tab):
    lost = []

    def lose_the_reply(route):
        lost.append(route.fetch().json()["id"])
        route.abort()

    tab.page.goto("/")
    tab.page.route("**/games", lose_the_reply, times=1)
    tab.press("1")
    expect(tab.page.locator("#presets .problem")).to_have_text("Connection lost.")
    assert [tab.goes_to_another_game(lambda: tab.press("1"))["id"]] == lost
    tab.page.go_back()
    assert tab.goes_to_another_game(lambda: tab.press("1"))["id"] not in lost


def test_the_last_releases_unfinished_games_and_waiting_moves_carry_over(tab):
    game = tab.player.plant(ONE_TWO_ONE)
    tab.player.move(game, "dig", 0, 0)
    sample = (ROOT / "tests/samples/browser-storage-games-1.json").read_text(encoding="utf-8")
    tab.remember(json.loads(sample.replace("GAME", game)))
    tab.page.goto("/")
    tab.page.get_by_role("link", name="Continue").click()
    tab.shows(2, 1, "flag")
    assert tab.moves() == [("dig", 0), ("flag", 11), ("chord", 6)]


def test_the_waiting_moves_of_two_closed_tabs_are_made_once(tab):
    game = tab.play(ONE_TWO_ONE, ("dig", 0, 0))
    second, third = tab.another(), tab.another()
    for each, col in ((tab, 1), (second, 3)):
        each.page.route(MOVES, lambda route: route.abort())
        each.page.goto(f"/games/{game}")
        each.cell(2, col).click(button="right")
    tab.cell(2, 0).click()
    for each in (tab, second):
        each.page.close()
    third.page.goto(f"/games/{game}")
    third.shows(2, 0, "1 mine nearby")
    assert third.moves() == [("dig", 0), ("flag", 11), ("flag", 13), ("dig", 10)]
    assert third.page.evaluate(f"localStorage['moves {game}']") is None


def test_a_move_whose_reply_is_lost_is_not_made_twice_even_across_a_reload(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0))

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    tab.page.route(MOVES, lose_the_reply)
    tab.cell(2, 1).click(button="right")
    tab.cell(2, 3).click(button="right")
    expect(tab.page.locator("#notice")).to_contain_text("Connection lost")
    tab.page.goto("/how-to-play")
    tab.page.unroute_all(behavior="ignoreErrors")
    tab.page.go_back()
    tab.shows(2, 3, "flag")
    assert tab.moves() == [("dig", 0), ("flag", 11), ("flag", 13)]
    tab.shows(2, 1, "flag")


def test_play_goes_on_through_a_server_restart(tab, server):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0))
    server.kill()
    try:
        for col in (0, 2):
            tab.cell(2, col).click()
        expect(tab.page.locator("#notice")).to_contain_text("Connection lost")
    finally:
        server.start()
    expect(tab.page.locator("#notice")).to_have_text("Connected again.")
    tab.cell(2, 4).click()
    tab.says("You won")
    assert tab.moves() == [("dig", 0), ("dig", 10), ("dig", 12), ("dig", 14)]


def test_moves_from_another_tab_appear(tab):
    game = tab.play(ONE_TWO_ONE)
    tab.player.move(game, "dig", 0, 0)
    tab.cell(2, 0).click()
    tab.shows(1, 2, "2 mines nearby")
    tab.player.move(game, "dig", 2, 1)
    tab.cell(2, 2).click()
    tab.says("You hit a mine")
    tab.shows(2, 2, "hidden.*")


def test_flags_placed_offline_have_their_picture_and_outlive_the_tab(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0))
    context = tab.page.context
    tab.page.wait_for_load_state("networkidle")
    context.set_offline(True)
    failed = []
    tab.page.on("requestfailed", lambda request: failed.append(request.resource_type))
    for col in (1, 3):
        tab.cell(2, col).click(button="right")
    expect(tab.page.locator("#notice")).to_contain_text("Your moves are kept")
    tab.page.screenshot()  # a frame, which asks for any picture that it lacks
    assert set(failed) == {"fetch"}
    tab.page.close()

    context.set_offline(False)
    tab.page = context.new_page()
    tab.page.goto("/")
    tab.page.get_by_role("link", name="Continue").click()
    tab.shows(2, 3, "flag")
    assert tab.moves() == [("dig", 0), ("flag", 11), ("flag", 13)]
