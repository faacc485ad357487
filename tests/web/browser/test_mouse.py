"""The mouse conventions."""

from itertools import permutations, product

from playwright.sync_api import expect

from tests.web.players import CORNERS

READY_TO_CHORD = [("dig", 0, 1), ("flag", 0, 0)]
OFF_THE_BOARD = (5, 400)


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


def test_a_right_click_on_an_open_cell_counts_unless_it_starts_a_chord(tab):
    tab.play("*../.../..*", ("dig", 0, 2))
    mouse = tab.page.mouse
    tab.cell(0, 1).click(button="right")
    mouse.down(button="right")
    mouse.down()
    mouse.up()
    mouse.up(button="right")
    tab.cell(2, 0).click()
    tab.says("You won")
    tab.press("i")
    tab.page.get_by_text("4 clicks; 2 would do").wait_for()
    tab.press("v")
    tab.click("Show the wasted clicks")
    tab.shows(0, 1, "1 mine nearby, wasted click")
