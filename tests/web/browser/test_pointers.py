"""The mouse conventions, and touch."""

from itertools import permutations, product

import pytest
from playwright.sync_api import expect

from tests.web.players import CORNERS, ONE_TWO_ONE

READY_TO_CHORD = [("dig", 0, 1), ("flag", 0, 0)]
OFF_THE_BOARD = (5, 400)
ONE_PIXEL = {"x": 0, "y": 0, "width": 1, "height": 1}


def test_both_buttons_chord_in_any_order(tab):
    mouse = tab.page.mouse
    for presses, releases in product(permutations(["left", "right"]), repeat=2):
        tab.play(CORNERS, *READY_TO_CHORD)
        mouse.move(*tab.centre(0, 1))
        for button in presses:
            mouse.down(button=button)
        for button in releases:
            mouse.up(button=button)
        assert tab.moves()[2:] == [("chord", 1)]
        tab.shows(1, 1, "2 mines nearby")
        expect(tab.page.locator("[data-pressed]")).to_have_count(0)


def test_the_other_conventions(tab):
    mouse = tab.page.mouse
    tab.play(CORNERS)

    def drag(start, end):
        mouse.move(*start)
        mouse.down()
        mouse.move(*end)
        mouse.up()

    drag(tab.centre(2, 2), OFF_THE_BOARD)
    drag(OFF_THE_BOARD, tab.centre(2, 2))
    drag(tab.centre(0, 0), tab.centre(0, 1))
    assert tab.moves() == [("dig", 1)]

    mouse.move(*tab.centre(0, 0))
    mouse.down(button="right")
    assert tab.moves()[1:] == [("flag", 0)]
    drag(tab.centre(0, 1), tab.centre(0, 1))  # slides into a chord with right still held
    mouse.up(button="right")
    assert tab.moves()[2:] == [("chord", 1)]

    tab.cell(1, 1).click(button="middle")
    tab.cell(1, 1).click()
    tab.cell(2, 2).click(modifiers=["Control"])
    assert tab.moves()[3:] == [("chord", 4), ("chord", 4), ("flag", 8)]


def test_a_screen_readers_click_digs(tab):
    tab.play(CORNERS)
    tab.cell(0, 1).dispatch_event("click")
    assert tab.moves() == [("dig", 1)]


@pytest.fixture
def phone(open_tab):
    return open_tab(viewport={"width": 360, "height": 700}, is_mobile=True, has_touch=True)


def touch(tab, *events):
    """Send (seconds, kind, points) to a page whose timers stand still, so load cannot matter."""
    devtools = tab.page.context.new_cdp_session(tab.page)
    before = 0
    for seconds, kind, points in events:
        tab.page.clock.run_for(round(1000 * (seconds - before)))
        before = seconds
        fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
        event = {"type": kind, "touchPoints": fingers, "timestamp": 2e9 + seconds}
        devtools.send("Input.dispatchTouchEvent", event)
        tab.page.screenshot(clip=ONE_PIXEL)  # a frame: the page has now had the event


def tap(tab, *cell):
    touch(tab, (0, "touchStart", [tab.centre(*cell)]), (0.05, "touchEnd", []))


def test_tap_long_press_drag_pinch_and_flag_mode(phone):
    phone.page.clock.install(time=0)
    phone.play(ONE_TWO_ONE)
    phone.page.clock.pause_at(3600)
    tap(phone, 0, 0)
    assert phone.moves() == [("dig", 0)]

    here, there = phone.centre(2, 1), phone.centre(2, 3)
    touch(phone, (0, "touchStart", [here]), (0.25, "touchEnd", []))
    assert phone.moves()[1:] == [("flag", 11)]

    touch(phone, (0, "touchStart", [there]), (0.05, "touchMove", [here]), (0.6, "touchEnd", []))
    touch(
        phone,
        (0, "touchStart", [there]),
        (0.05, "touchStart", [there, here]),
        (0.6, "touchEnd", []),
    )
    assert phone.moves()[2:] == []

    phone.page.get_by_role("button", name="Flag mode").tap()
    tap(phone, 2, 3)
    tap(phone, 1, 1)
    assert phone.moves()[2:] == [("flag", 13), ("chord", 6)]


def test_a_big_board_scrolls_inside_a_page_that_does_not(phone):
    phone.page.goto(f"/games/{phone.player.new(16, 30)}")
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
    assert phone.cell(0, 0).bounding_box()["width"] >= 32
    expect(phone.cell(15, 29)).not_to_be_in_viewport()
    scroller = phone.page.locator(".scroller")
    expect(scroller).not_to_have_css("mask-image", "none")  # the sign that there is more
    phone.cell(15, 29).click()
    assert phone.moves() == [("dig", 479)]
    expect(scroller).to_have_css("mask-image", "none")
