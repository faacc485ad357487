"""Lessons, from the offer on the home page to the tick."""

import pytest
from playwright.sync_api import expect

from minesweeper.learning.lessons import BOARDS, LESSONS
from tests.web.test_lessons import right_moves


@pytest.mark.slow
@pytest.mark.parametrize("device", ["tab", "phone"])
def test_a_lesson_with_a_wrong_move_is_played_through_and_ticked(request, device):
    tab = request.getfixturevalue(device)
    page = tab.page

    def press(target):
        target.tap() if device == "phone" else target.click()

    def play(action, row, col):
        if action == "dig":
            press(tab.cell(row, col))
        elif device == "tab":
            tab.cell(row, col).click(button="right")
        else:
            for target in (flag_mode := page.locator("#flag-mode"), tab.cell(row, col), flag_mode):
                press(target)
        tab.shows(row, col, "flag" if action == "flag" else "(empty|.* nearby)")

    page.goto("/learn/1-2-1?seed=1")
    press(tab.cell(1, 0))
    tab.says("Taken back")
    tab.shows(1, 0, "hidden.*")
    for board in range(BOARDS):
        expect(page.locator("#place")).to_have_text(f"Board {board + 1}/{BOARDS}")
        page.wait_for_load_state()
        for move in right_moves("1-2-1", board, 1):
            play(*move)
        is_last = board + 1 == BOARDS
        tab.says("Lesson done" if is_last else "Solved")
        press(page.get_by_role("button", name="Next lesson" if is_last else "Next board"))
    tab.says("The 1-2-2-1 pattern")
    press(page.get_by_role("link", name="Learn"))
    expect(page.get_by_role("link", name="Done:")).to_contain_text("The 1-2-1 pattern")


def test_a_lesson_resumes_and_its_last_board_alone_earns_no_tick(tab):
    for board in 0, BOARDS - 1:
        tab.page.goto(f"/learn/1-2-1?board={board}&seed=1")
        for action, row, col in right_moves("1-2-1", board, 1):
            tab.cell(row, col).click(button="right" if action == "flag" else "left")
        tab.says("Solved")
    tab.page.get_by_role("link", name="Learn").click()
    expect(tab.page.locator("[aria-current=step]")).to_be_visible()
    expect(tab.page.get_by_role("link", name="Done:")).to_have_count(0)
    tab.page.get_by_role("link", name="The 1-2-1 pattern").click()
    expect(tab.page.locator("#place")).to_have_text(f"Board 2/{BOARDS}")


@pytest.mark.slow
@pytest.mark.parametrize(("device", "words"), [("tab", "Right-click"), ("phone", "Hold a finger")])
def test_the_words_fit_the_device(request, device, words):
    page = request.getfixturevalue(device).page
    page.goto("/learn/flags")
    page.locator("#page-next").click()
    expect(page.locator("#page-words")).to_contain_text(words)


def test_keys_play_a_lesson_and_moves_outlast_a_lost_connection(tab):
    tab.page.goto("/learn/1-2-1")
    tab.press("h")
    expect(tab.page.locator("#pager")).to_have_attribute("data-tone", "hint")
    tab.page.context.set_offline(True)
    tab.press("ArrowUp", "ArrowUp", "f", "ArrowLeft", "Space")
    expect(tab.page.get_by_role("alert")).to_contain_text("Your moves are kept")
    tab.page.context.set_offline(False)
    tab.shows(1, 2, "flag")
    tab.shows(1, 1, "2 mines nearby")


def test_only_a_first_visit_is_offered_a_lesson(tab):
    tab.page.goto("/")
    tab.page.get_by_role("link", name="Take a short lesson").click()
    tab.page.get_by_role("link", name="Start:").click()
    tab.says("What a number means")
    tab.page.goto("/")
    expect(tab.page.locator("#offer")).to_be_hidden()


def test_each_lessons_words_and_buttons_are_in_sight_on_a_phone(phone):
    for name in LESSONS:
        phone.page.goto(f"/learn/{name}")
        assert phone.page.locator("#page-words").evaluate(
            "it => it.scrollHeight <= it.clientHeight"
        )
        expect(phone.page.locator("#page-next")).to_be_in_viewport(ratio=1)
        expect(phone.page.locator("#page-title")).to_be_in_viewport(ratio=1)
