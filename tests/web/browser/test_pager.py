"""Hints, verdicts, odds and reviews, as they are drawn."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.players import CORNERS, ONE_TWO_ONE, beginner_layout

# Expert's size, with all that there is to think about in the far corner.
FAR_CORNER = "/".join(["." * 30] * 15 + ["." * 27 + "*.*"])
BOTH_CORNERS = "/".join(["." * 16] * 15 + ["*.*" + "." * 10 + "*.*"])
SCREENS = {"upright": (360, 640), "sideways": (740, 360), "desktop": (1280, 720)}
IS_UNCOVERED = """it => {
    const { x, y, width } = it.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + width / 2) === it;
}"""


def on_screen(open_tab, name):
    width, height = SCREENS[name]
    return open_tab(viewport={"width": width, "height": height}, has_touch=name != "desktop")


def turn_to_the_end(tab):
    count = tab.page.locator("#page-count")
    expect(count).to_contain_text("1 of")
    tab.press(*"." * int(count.inner_text().split()[-1]))


def sees_cells_and_text(tab):
    expect(tab.page.locator("[data-mark]").first).to_be_attached()
    for part in tab.page.locator("[data-mark], #page-words, #page-next").all():
        expect(part).to_be_in_viewport(ratio=0.9)
    for cell in tab.page.locator("[data-mark]").all():
        assert cell.evaluate(IS_UNCOVERED)


def test_a_hint_turns_both_ways_and_makes_its_move(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0))
    page = tab.page
    tab.press("h", "h", "h")
    expect(page.locator("#page-count")).to_contain_text("3 of")
    badge = page.locator(".badge").first
    clue = page.locator(f"#board [data-shape='{badge.get_attribute('data-shape')}']")
    expect(clue).to_have_text(badge.inner_text())
    expect(tab.cell(0, 0)).to_have_css("opacity", "0.42")
    expect(page.get_by_role("status")).to_contain_text("row 2, column")
    tab.press(",")
    tab.click("Back")
    expect(page.locator("[data-mark]")).to_have_count(0)
    turn_to_the_end(tab)
    tab.click("Do it")
    expect(page.locator("#pager")).to_be_hidden()
    assert tab.moves()[1:]
    assert set(tab.moves()[1:]) <= {("flag", 11), ("flag", 13), *(("dig", n) for n in (10, 12, 14))}


def test_a_hint_stays_until_its_step_is_done(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0), ("flag", 2, 4))
    tab.press("h")
    tab.says("Hint")
    tab.cell(2, 1).click(button="right")
    tab.shows(2, 1, "flag")
    expect(tab.page.locator("#pager")).to_contain_text("One of your flags is wrong")
    tab.cell(2, 4).click(button="right")
    expect(tab.page.locator("#pager")).to_be_hidden()


@pytest.mark.parametrize("screen", SCREENS)
def test_the_board_never_shifts(open_tab, screen):
    tab = on_screen(open_tab, screen)
    tab.play(FAR_CORNER, ("dig", 0, 0))
    tab.cell(15, 29).scroll_into_view_if_needed()
    before = tab.centre(15, 29), tab.page.locator(".scroller").bounding_box()
    for act in (
        lambda: (tab.press("h"), tab.says("Unranked")),
        lambda: (turn_to_the_end(tab), sees_cells_and_text(tab)),
        lambda: (tab.click("Do it"), expect(tab.page.locator("#pager")).to_be_hidden()),
    ):
        act()
        assert (tab.centre(15, 29), tab.page.locator(".scroller").bounding_box()) == before


@pytest.mark.parametrize("screen", ["upright", "sideways"])
def test_a_phone_shows_both_the_cells_and_the_text(open_tab, screen):
    tab = on_screen(open_tab, screen)
    game = tab.play(FAR_CORNER, ("dig", 0, 0), ("dig", 15, 27))
    sees_cells_and_text(tab)
    tab.goes_to_another_game(lambda: tab.click("Retry the move"))
    tab.says("Another try")
    sees_cells_and_text(tab)
    tab.page.goto(f"/games/{game}/review")
    turn_to_the_end(tab)
    sees_cells_and_text(tab)
    tab.press("Home")
    tab.page.locator("#moments button", has_text="Logic error").tap()
    turn_to_the_end(tab)
    sees_cells_and_text(tab)


@pytest.mark.parametrize("size", [(390, 720), (360, 640)])
def test_a_phone_shows_every_row_of_intermediate(open_tab, size):
    tab = open_tab(viewport={"width": size[0], "height": size[1]}, has_touch=True)
    game = tab.play(BOTH_CORNERS, ("flag", 0, 0))
    assert tab.cell(0, 0).bounding_box()["height"] >= 32
    for row in (0, 15):
        expect(tab.cell(row, 1)).to_be_in_viewport(ratio=1)
    tab.player.move(game, "dig", 15, 0)
    tab.page.goto(f"/games/{game}/review")
    for cell in ((0, 0), (15, 15)):
        expect(tab.cell(*cell)).to_be_in_viewport(ratio=1)


def test_an_arrow_leads_to_marked_cells_that_are_out_of_sight(open_tab):
    tab = on_screen(open_tab, "upright")
    tab.play(FAR_CORNER, ("dig", 0, 0))
    tab.press("h")
    turn_to_the_end(tab)
    arrows = tab.page.get_by_role("button", name="More marked cells")
    sees_cells_and_text(tab)
    expect(arrows).to_have_count(0)
    tab.page.locator(".scroller").evaluate("it => it.scrollLeft = 0")
    expect(arrows).to_have_accessible_name("More marked cells, to the right")
    arrows.tap()
    sees_cells_and_text(tab)
    expect(arrows).to_have_count(0)


def test_the_odds_bring_a_ringed_cell_into_view(phone):
    phone.play(FAR_CORNER, ("dig", 0, 0))
    phone.click("Odds")
    expect(phone.page.locator("[data-odds=best]").last).to_be_in_viewport()


def test_a_waiting_dig_has_a_dot(tab):
    tab.play(ONE_TWO_ONE)
    tab.page.route("**/api/**", lambda route: route.abort())
    tab.cell(0, 0).click()
    expect(tab.cell(0, 0)).to_have_css("background-image", re.compile("^radial-gradient"))


def test_a_phone_has_typed_moves_one_tap_away(phone):
    phone.play(ONE_TWO_ONE)
    phone.click("Type")
    phone.page.get_by_label("Type a move").press_sequentially("1,1\n")
    assert phone.moves() == [("dig", 0)]


def test_a_win_leads_to_its_mistakes(tab):
    game = tab.player.plant(CORNERS)
    for cell in ((0, 2), (2, 1)):
        tab.player.move(game, "dig", *cell)
    tab.player.win(game)
    review = tab.player.get(game, "/review")
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url.split("/")[-1]))
    tab.page.goto(f"/games/{game}")
    tab.says("Top five")
    expect(tab.page.get_by_text("the fewest digs")).to_be_hidden()
    assert not {"review", "clicks"} & set(asked)
    tab.page.get_by_text("Details").click()
    expect(tab.page.locator("#mistakes")).to_contain_text("needless guess")
    expect(tab.page.locator("#mistakes")).to_contain_text(tab.player.get(game, "/clicks")["text"])
    tab.page.reload()
    expect(tab.page.locator("[data-figure=Accuracy]")).to_have_text(f"{review['accuracy']}%")
    expect(tab.page.get_by_text("the fewest digs")).to_be_visible()
    tab.page.get_by_role("link", name="Review").click()
    expect(tab.page.locator("#note")).to_contain_text(f"Move {review['mistakes'][0] + 1} of")


def test_the_review_holds_still_and_keeps_its_keys(tab):
    game, page = tab.play(beginner_layout(41), ("dig", 4, 4), ("dig", 3, 6)), tab.page
    page.goto(f"/games/{game}/review")
    tab.says("1 poor guess")
    place, listed = page.locator("#note"), page.locator("#moments")
    before = listed.bounding_box()
    tab.click("To the start")
    tab.says("The first dig")
    assert listed.bounding_box() == before
    tab.click("Next mistake")
    expect(place).to_contain_text("Move 2")
    tab.cell(0, 0).click()
    tab.press("ArrowLeft")
    expect(place).to_contain_text("Move 1")
    tab.click("To the start")
    tab.press("Space")
    expect(place).to_have_text("The end")


def test_the_odds_say_the_common_risk_once(tab):
    game = tab.play(beginner_layout(41), ("dig", 4, 4))
    odds = tab.player.client.post(f"/api/games/{game}/odds").json()
    tab.press("o")
    expect(tab.page.get_by_text(odds["note"])).to_be_visible()
    best, common = odds["best"][0], odds["common"][0]
    expect(tab.cell(*divmod(best, 9))).to_have_text(f"{odds['percents'][best]}%")
    expect(tab.cell(*divmod(common, 9))).to_be_empty()
