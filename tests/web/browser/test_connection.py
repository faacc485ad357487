"""Reloads, restarts, and connections that are slow or lost."""

import time

from playwright.sync_api import expect

from tests.web.players import ONE_TWO_ONE

MOVES = "**/moves"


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


def test_fast_clicks_on_a_slow_connection_keep_their_order(tab):
    tab.play(ONE_TWO_ONE)
    held = []
    tab.page.route(MOVES, lambda route: held.append(route))
    tab.cell(0, 0).click()
    for _ in range(2):
        tab.cell(2, 0).click(button="right")
    tab.cell(2, 0).click()
    tab.cell(2, 1).click(button="right")
    for _ in range(5):
        deadline = time.monotonic() + 60
        while not held and time.monotonic() < deadline:
            tab.page.wait_for_timeout(10)
        assert len(held) == 1
        held.pop().continue_()
    assert tab.moves() == [("dig", 0), ("flag", 10), ("flag", 10), ("dig", 10), ("flag", 11)]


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
