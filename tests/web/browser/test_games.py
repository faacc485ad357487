"""Whole games, from the home page to the review."""

from itertools import product

import pytest
from playwright.sync_api import expect

from minesweeper.records.files import open_record
from tests.web.players import ONE_TWO_ONE, places

NAME = "<b>Zoë</b>"


def test_a_won_game(tab):
    page = tab.page
    page.goto("/")
    page.get_by_label("Your name").fill(NAME)
    page.get_by_role("switch", name="No-guess").check()
    for label, number in (("Rows", "5"), ("Columns", "6"), ("Mines", "30")):
        page.get_by_label(label).fill(number)
    tab.click("Start")
    expect(page.locator("#custom")).to_contain_text("from 1 to 29")
    page.get_by_label("Mines").fill("6")
    game = tab.goes_to_another_game(lambda: tab.click("Start"))
    assert game["board_type"] == "5x6/6 no-guess"

    tab.cell(2, 2).click()
    tab.shows(2, 2, "empty")
    done = tab.player.mines(tab.game) | places(tab.player.get(tab.game)["cells"])
    for cell in set(product(range(5), range(6))) - done:
        page.mouse.click(*tab.centre(*cell))
    tab.says("You won")
    ending = tab.player.get(tab.game)["ending"]
    expect(page.locator("[data-figure='3BV']")).to_have_text(str(ending["bbbv"]))
    expect(page.locator("#mines-left")).to_have_text("0")
    expect(page.get_by_role("status")).to_contain_text("You won in")
    expect(page.locator("#top-five")).to_contain_text(NAME)
    page.get_by_role("link", name="All times").click()
    expect(page.get_by_role("cell", name=NAME)).to_be_visible()


def test_a_lost_game_gets_a_verdict_and_a_retry(tab):
    tab.play(ONE_TWO_ONE)
    tab.cell(0, 0).click()
    tab.cell(2, 4).click(button="right")
    tab.cell(2, 1).click()
    tab.says("You hit a mine")
    tab.shows(2, 1, "exploded mine.*")
    expect(tab.cell(2, 1)).to_have_attribute("data-face", "blast")
    tab.shows(2, 4, "wrong flag.*")
    tab.shows(2, 3, "(proven )?mine.*")
    expect(tab.page.get_by_role("status")).to_contain_text("You hit a mine")
    tab.click("Next")
    expect(tab.page.locator("[data-mark=clue]").first).to_be_visible()

    tab.goes_to_another_game(lambda: tab.click("Retry the move"))
    tab.shows(2, 1, "hidden, the move in question")
    tab.shows(2, 4, "flag")
    tab.says("Unranked")


def test_keyboard_only(tab):
    tab.page.goto("/")
    assert tab.goes_to_another_game(lambda: tab.press("3"))["board_type"] == "Expert"
    tab.play(ONE_TWO_ONE)
    expect(tab.cell(1, 2)).to_be_focused()
    tab.press("ArrowUp", "ArrowUp", "Home", "Space")
    expect(tab.page.get_by_role("status")).to_have_text("Row 1, column 1: empty. 10 cells opened.")
    tab.press("PageDown", "ArrowRight", "f")
    expect(tab.page.get_by_role("status")).to_have_text("Row 3, column 2: flag. 1 mine left.")
    tab.press("ArrowUp", "Enter", "Control+End", "Space")
    tab.says("You won")
    assert tab.moves() == [("dig", 0), ("flag", 11), ("chord", 6), ("dig", 14)]
    assert tab.goes_to_another_game(lambda: tab.press("F3"))["unranked"] == ["repeated"]
    assert tab.goes_to_another_game(lambda: tab.press("F2"))["unranked"] == []


def test_typed_moves(tab):
    tab.play(ONE_TWO_ONE)
    box, problem = tab.page.get_by_label("Type a move"), tab.page.locator("#move-problem")
    for text, reason in [
        ("4,1", "row must be from 1 to 3"),
        ("1,0", "column must be from 1 to 5"),
        ("hot 1,1", "Type a row and a column"),
        ("12", "Type a row and a column"),
        (" 1 , 1 ", None),
        ("F3,2", None),
        ("2 2 chord", None),
    ]:
        box.clear()
        box.press_sequentially(text + "\n")
        expect(problem).to_contain_text(reason) if reason else expect(problem).to_be_empty()
    assert tab.moves() == [("dig", 0), ("flag", 11), ("chord", 6)]


def test_the_odds(tab):
    tab.play(ONE_TWO_ONE, ("dig", 0, 0))
    tab.press("o")
    tab.shows(2, 1, "hidden, 100% risk")
    tab.shows(2, 4, "hidden, 0% risk, best")
    tab.says("Unranked")
    tab.press("o")
    tab.shows(2, 1, "hidden")


def test_the_review(tab):
    moves = [("dig", 0, 0), ("flag", 2, 3), ("dig", 2, 4), ("dig", 2, 1)]
    game, page = tab.play(ONE_TWO_ONE, *moves), tab.page
    page.get_by_role("link", name="Review").click()
    tab.says("Logic error")
    tab.press("Home")
    tab.says("The first dig")
    tab.press("ArrowRight", "ArrowRight")
    tab.shows(2, 3, "flag")
    tab.click("Previous move")
    tab.shows(2, 3, "hidden.*")
    tab.click("Play")
    tab.says("You hit a mine")
    expect(page.locator("#note")).to_have_text("The end")
    tab.shows(2, 1, "exploded mine.*")

    page.get_by_label("Timeline").fill("0")
    tab.shows(2, 1, "hidden")
    expect(page.locator("#pins [data-tone=mine]")).to_have_count(1)
    tab.press("n")
    tab.says("Logic error")
    tab.press("h")
    expect(page.locator("#page-words")).to_contain_text("Can you find it?")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert tab.player.stored_moves(game) == [
        move[:2] for move in open_record(saved(download.value)).moves
    ]
    assert tab.goes_to_another_game(lambda: tab.click("Take over"))["moves"] == 3


def saved(download):
    path = download.path().with_name(download.suggested_filename)
    download.save_as(path)
    return path


def test_a_board_code_is_copied_and_pasted(open_tab):
    tab = open_tab(permissions=["clipboard-read", "clipboard-write"])
    tab.play(ONE_TWO_ONE, ("dig", 0, 0), ("dig", 2, 1))
    tab.press("i")
    tab.click("Copy")
    expect(tab.page.locator("#notice")).to_have_text("Board code copied.")
    tab.page.goto("/")
    tab.page.get_by_label("Board code").press("ControlOrMeta+v")
    game = tab.goes_to_another_game(lambda: tab.click("Open"))
    assert tab.player.mines(game["id"]) == {(2, 1), (2, 3)}
    tab.shows(1, 2, "2 mines nearby")


def test_the_theme_is_remembered(open_tab):
    tab = open_tab(color_scheme="light")
    tab.page.goto("/how-to-play")
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(227, 233, 243)")
    tab.press("t")
    tab.page.goto("/leaderboard")
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(16, 21, 31)")


def test_a_first_visitor_names_their_win(tab):
    game = tab.player.plant("*../.../...", name="Anonymous")
    tab.page.goto(f"/games/{game}")
    tab.cell(2, 2).click()
    tab.says("You won")
    tab.cell(2, 2).click()
    tab.press(*"Bob 3")
    new_game, save = tab.page.locator("#next-game"), tab.page.get_by_text("Save").bounding_box()
    before = new_game.bounding_box()
    tab.page.mouse.click(save["x"] + 9, save["y"] + 9)
    expect(tab.page.get_by_text("Saved as Bob 3.")).to_be_visible()
    assert new_game.bounding_box() == before
    tab.page.mouse.click(save["x"] + 9, save["y"] + 9)
    expect(tab.page.locator("#top-five .own")).to_contain_text("Bob 3")
    expect(tab.page.get_by_label("Your name")).to_be_hidden()
    assert tab.game == game
    assert tab.goes_to_another_game(lambda: tab.click("New game"))["name"] == "Bob 3"


@pytest.mark.parametrize(
    "leave", [lambda tab: tab.press(*"3,4"), lambda tab: tab.click("New game")], ids=["3,4", "New"]
)
def test_a_game_left_for_a_new_one_can_be_had_back(tab, leave):
    game = tab.play(ONE_TWO_ONE)
    tab.cell(0, 0).click()
    tab.shows(0, 0, "empty")
    other = tab.goes_to_another_game(lambda: leave(tab))["id"]
    links = tab.page.get_by_role("link", name="Continue your")
    assert tab.goes_to_another_game(links.click)["id"] == game

    tab.page.goto(f"/games/{other}")
    tab.cell(0, 0).click(button="right")
    tab.shows(0, 0, "flag")
    tab.page.goto("/")
    expect(links).to_have_count(2)
    assert tab.goes_to_another_game(links.last.click)["id"] == game


def test_the_same_board_marks_a_shared_boards_starting_cell(tab):
    first = tab.play(ONE_TWO_ONE, ("dig", 0, 3), ("dig", 2, 1))
    tab.page.goto("/")
    code = tab.player.get(first)["ending"]["code"]
    tab.page.get_by_label("Board code").fill(f"Try {code} if you dare!")
    tab.goes_to_another_game(lambda: tab.click("Open"))
    tab.cell(2, 1).click()
    tab.page.get_by_text("Details").click()
    tab.goes_to_another_game(lambda: tab.click("Same board"))
    tab.page.reload()
    tab.shows(0, 3, "hidden, proven safe")
    tab.press("Space")
    tab.shows(0, 3, "empty")
    expect(tab.page.locator("#pager")).to_be_hidden()


@pytest.mark.parametrize("part", ["", "/review"])
def test_the_help_opens_over_the_page_and_leaves_it_as_it_was(tab, part):
    game, page = tab.play(ONE_TWO_ONE, ("dig", 0, 0), ("dig", 2, 1)), tab.page
    page.goto(f"/games/{game}{part}")
    expect(page.locator("#page-count")).to_contain_text("1 of")
    tab.press(".")
    shown = page.get_by_role("dialog", name="How to play")
    for key, close in [
        ("F1", lambda: tab.click("Close")),
        ("?", lambda: tab.press("Escape")),
        ("F1", lambda: tab.press("F1")),
        *([("Escape", lambda: tab.press("Escape"))] if part else []),
    ]:
        tab.press(key)
        expect(shown).to_contain_text("Next and previous mistake")
        tab.press(",", "b")
        close()
        expect(shown).to_be_hidden()
        expect(page.locator("#page-count")).to_contain_text("2 of")
    assert page.url.endswith(f"/games/{game}{part}")
