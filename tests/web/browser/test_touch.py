"""Touches that go through Chromium's own input handling, so that they really scroll and glide."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.web.browser.test_pager import FAR_CORNER, turn_to_the_end
from tests.web.players import ONE_TWO_ONE

# Unlike requestAnimationFrame, this works while the page's clock stands still.
NEXT_FRAME = "new Promise(done => new ResizeObserver(() => done()).observe(document.body))"


def touch(tab, *events, stamped=True):
    """Send (seconds, kind, points) to a page whose timers stand still, so load cannot matter."""
    before = 0
    for seconds, kind, points in events:
        tab.page.clock.run_for(round(1000 * (seconds - before)))
        before = seconds
        fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
        event = {"type": kind, "touchPoints": fingers}
        if stamped:
            event["timestamp"] = 2e9 + seconds
        tab.devtools.send("Input.dispatchTouchEvent", event)
        tab.page.evaluate(NEXT_FRAME)  # the page has now had the event


def tap(tab, *cell):
    touch(tab, (0, "touchStart", [tab.centre(*cell)]), (0.05, "touchEnd", []))


def test_tap_long_press_drag_pinch_and_flag_mode(phone):
    still_game(phone, ONE_TWO_ONE)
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


def test_two_thumbs_that_overlap_both_count(phone):
    still_game(phone, ONE_TWO_ONE, ("dig", 0, 0))
    left, right = phone.centre(2, 0), phone.centre(2, 4)
    touch(
        phone,
        (0, "touchStart", [left]),
        (0.04, "touchStart", [left, right]),
        (0.08, "touchEnd", [left]),
        (0.12, "touchEnd", []),
    )
    assert phone.moves()[1:] == [("dig", 10), ("dig", 14)]


def test_flag_mode_outlasts_a_reload_but_not_the_game(phone):
    phone.play(ONE_TWO_ONE, ("dig", 0, 0))
    mode = phone.page.get_by_role("button", name="Flag mode")
    mode.tap()
    phone.page.reload()
    expect(mode).to_have_attribute("aria-pressed", "true")
    phone.cell(2, 1).click()
    assert phone.moves()[1:] == [("flag", 11)]
    phone.play(ONE_TWO_ONE)
    phone.cell(0, 0).click()
    assert phone.moves() == [("dig", 0)]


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


def still_game(phone, layout, *moves):
    phone.stop_the_clock(lambda: phone.play(layout, *moves))


def drag(start, step, count, *, rest, pace):
    """Leftwards by `step` pixels every `pace` seconds, after a rest."""
    x, y = start
    moves = [(rest + n * pace, "touchMove", [(x - n * step, y)]) for n in range(1, count + 1)]
    return [(0, "touchStart", [start]), *moves, (rest + (count + 9) * pace, "touchEnd", [])]


def scrolled(phone):
    return phone.page.locator(".scroller").evaluate("it => it.scrollLeft")


@pytest.mark.parametrize(
    ("step", "count", "rest", "pace", "scrolls"),
    [(20, 4, 0.25, 0.02, True), (4, 10, 0, 0.15, True), (4, 3, 0, 0.15, False)],
    ids=["after a rest", "slow", "too short to scroll"],
)
def test_a_drag_makes_no_move(phone, step, count, rest, pace, scrolls):
    still_game(phone, FAR_CORNER, ("flag", 3, 6))
    # Chromium predicts a scroll from the timestamps, so made-up ones send the board anywhere.
    events = drag(phone.centre(3, 6), step, count, rest=rest, pace=pace)
    touch(phone, *events, stamped=False)
    if scrolls:
        expect(phone.page.locator(".scroller")).not_to_have_js_property("scrollLeft", 0)
    assert (scrolled(phone) > 0) == scrolls
    assert phone.moves()[1:] == []


def test_a_pan_of_a_zoomed_page_makes_no_move(phone):
    still_game(phone, ONE_TWO_ONE)
    x, y = phone.centre(0, 1)
    phone.devtools.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 2})
    events = drag((x, y), 3, 10, rest=0, pace=0.15)
    touch(phone, *events[:2])
    expect(phone.page.locator("[data-pressed]")).to_have_count(1)
    touch(phone, *events[2:])
    assert phone.page.evaluate("visualViewport.offsetLeft") > 0
    assert phone.moves() == []


def test_a_touch_that_stops_a_glide_makes_no_move(phone):
    """The board is long enough to glide for seconds, so the touch comes in time under load."""
    phone.page.goto(f"/games/{phone.player.new(9, 100)}")
    x, y = phone.centre(3, 8)
    phone.page.evaluate("addEventListener('touchstart', it => window.glided = !it.cancelable)")

    def send(kind, seconds, *xs):
        fingers = [{"x": it, "y": y} for it in xs]
        event = {"type": kind, "touchPoints": fingers, "timestamp": seconds}
        phone.devtools.send("Input.dispatchTouchEvent", event)

    for _ in range(20):
        phone.page.locator(".scroller").evaluate("it => it.scrollLeft = 0")
        now = time.time()
        send("touchStart", now, x)
        for n in range(1, 6):
            send("touchMove", now + n / 100, x - 40 * n)
        send("touchEnd", now + 0.05)
        phone.page.wait_for_timeout(100)
        send("touchStart", time.time(), 180)
        if phone.page.evaluate("glided") and scrolled(phone) > 220:
            break
        send("touchCancel", time.time())
    else:
        pytest.fail("no flick set the board gliding")
    send("touchEnd", time.time())
    phone.page.evaluate(NEXT_FRAME)
    assert phone.moves() == []


def test_a_touch_just_after_the_board_reached_its_edge_makes_no_move(phone):
    still_game(phone, FAR_CORNER)
    phone.page.locator(".scroller").evaluate(
        "it => new Promise(done => { it.onscroll = () => done(); it.scrollLeft = it.scrollWidth })"
    )
    phone.page.clock.run_for(200)
    tap(phone, 3, 27)
    assert phone.moves() == []
    phone.page.clock.run_for(200)
    tap(phone, 3, 27)
    assert phone.moves() == [("dig", 117)]


def test_a_long_press_shows_its_flag_and_on_a_number_chords(phone):
    still_game(phone, ONE_TWO_ONE, ("dig", 0, 0))
    touch(phone, (0, "touchStart", [phone.centre(2, 1)]))
    phone.page.clock.run_for(300)
    expect(phone.cell(2, 1)).to_have_css("background-image", re.compile("flag"))
    assert phone.moves()[1:] == []
    touch(phone, (0, "touchEnd", []))
    touch(phone, (0, "touchStart", [phone.centre(1, 1)]), (0.3, "touchEnd", []))
    assert phone.moves()[1:] == [("flag", 11), ("chord", 6)]


def test_the_board_holds_still_as_a_tap_closes_a_hint(phone):
    still_game(phone, FAR_CORNER, ("dig", 0, 0), ("flag", 15, 28))
    phone.press("h")
    turn_to_the_end(phone)
    phone.page.evaluate(NEXT_FRAME)
    phone.page.clock.run_for(500)
    before = phone.centre(15, 28)
    touch(phone, (0, "touchStart", [before]), (0.3, "touchEnd", []))
    expect(phone.page.locator("#pager")).to_be_hidden()
    assert phone.centre(15, 28) == before
    assert phone.moves()[2:] == [("flag", 478)]


def test_a_hint_does_not_scroll_the_board_under_a_finger(phone):
    still_game(phone, FAR_CORNER, ("dig", 0, 0))
    phone.cell(8, 15).scroll_into_view_if_needed()
    before = phone.centre(8, 15)
    touch(phone, (0, "touchStart", [before]))
    phone.press("h")
    turn_to_the_end(phone)
    expect(phone.page.locator("[data-mark]").first).to_be_attached()
    assert phone.centre(8, 15) == before
