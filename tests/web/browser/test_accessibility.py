import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.browser.test_daily_page import remember_sample
from tests.web.players import ONE_TWO_ONE

VIOLATIONS = "axe.run({resultTypes: ['violations']}).then(results => results.violations)"
EVERY_DIGIT = (
    "*...**..***.***.***.***.***.***/"
    "............*...*.*.*.*.*.*.*.*/"
    "....................*...**..***"
)


@pytest.mark.parametrize(("theme", "width"), [("dark", 1280), ("light", 360)])
def test_axe_finds_nothing_on_any_page(open_tab, theme, width):
    tab = open_tab(color_scheme=theme, viewport={"width": width, "height": 800})
    page, found = tab.page, []
    page.add_init_script(Axe().axe_script)  # Axe.run would send all of it again for each check

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for rule in page.evaluate(VIOLATIONS):
            found.append((page.url, rule["id"], rule["nodes"][0]["failureSummary"]))

    tab.play(ONE_TWO_ONE, ("dig", 0, 0), ("flag", 2, 4))
    tab.press("h", "h", "h", "o")
    expect(page.locator("#page-count")).to_contain_text("3 of")
    tab.shows(2, 1, ".*risk.*")
    check()
    tab.cell(2, 1).click()
    tab.says("You hit a mine")
    check()
    page.goto(f"/games/{tab.game}/review")
    expect(page.locator("#page-count")).to_contain_text("1 of")
    check()

    won = tab.player.plant(EVERY_DIGIT)
    tab.player.win(won)
    page.goto(f"/games/{won}")
    tab.says("Top five")
    tab.press("i")
    check()
    tab.press("F1")
    tab.says("Read the numbers")
    check()
    tab.press("Escape")
    scores = page.get_by_role("link", name="All times").get_attribute("href")
    for path in (scores, "/leaderboard", "/", "/how-to-play", "/docs", "/games/gone"):
        page.goto(path)
        check()
    page.goto("/learn/1-2-1")
    tab.cell(1, 0).click()
    tab.says("taken back")
    check()
    remember_sample(tab)
    for path in ("/learn", "/daily", "/progress"):
        page.goto(path)
        check()
    assert found == []


def test_the_board_is_a_grid_of_named_buttons_with_one_tab_stop(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0))
    grid = tab.page.get_by_role("grid", name="Minefield, 3 rows by 5 columns")
    expect(grid.get_by_role("row")).to_have_count(3)
    expect(grid.get_by_role("gridcell").get_by_role("button")).to_have_count(15)
    expect(grid.get_by_role("button", name="Row 2, column 3: 2 mines nearby")).to_have_text("2")
    expect(grid.locator("[tabindex='0']")).to_have_count(1)
