import json
import re
from functools import cached_property

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.system import find, require
from tests.web.players import player_on
from tests.web.servers import Server

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


class Tab:
    """A page of the game. Rows and columns count from 0, as in the API."""

    def __init__(self, page, player):
        self.page = page
        self.player = player

    def play(self, layout, *moves):
        """Open a game with these mines, after these moves."""
        game = self.player.plant(layout)
        for move in moves:
            self.player.move(game, *move)
        self.page.goto(f"/games/{game}")
        self.page.request.post("/api/claims", data={"games": [game]})  # as if it was started here
        return game

    def remember(self, values):
        self.page.goto("/how-to-play")
        for key, value in values.items():
            self.page.evaluate("it => localStorage.setItem(...it)", [key, json.dumps(value)])

    def stop_the_clock(self, open_page):
        """From here the page's timers run only when told to, so load cannot matter."""
        self.page.clock.install(time=0)
        open_page()
        self.page.clock.pause_at(3600)

    def another(self):
        """A second tab of the same browser."""
        return Tab(self.page.context.new_page(), self.player)

    @property
    def game(self):
        return re.search(r"/games/(\w+)", self.page.url)[1]

    @cached_property
    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def cell(self, row, col):
        return self.page.locator(f'#board button[aria-label^="Row {row + 1}, column {col + 1}:"]')

    def centre(self, row, col):
        box = self.cell(row, col).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def shows(self, row, col, words):
        expect(self.cell(row, col)).to_have_accessible_name(re.compile(f": {words}$"))

    def says(self, heading):
        expect(self.page.get_by_role("heading", name=heading).first).to_be_visible()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def moves(self):
        """What the server has, once the page has nothing left to send."""
        expect(self.page.locator("[data-pending]")).to_have_count(0)
        return self.player.stored_moves(self.game)

    def goes_to_another_game(self, act):
        before = self.page.url
        act()
        self.page.wait_for_url(lambda url: url != before and "/games/" in url)
        return self.player.get(self.game)


@pytest.fixture(scope="package")
def browser():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find("chromium"))


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('browser') / 'games'}") as server:
        yield server


@pytest.fixture
def open_tab(browser, server):
    """Any script error, or anything that the content security policy blocks, fails the test."""
    contexts, errors = [], []

    def note_if_blocked(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_with(**options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", note_if_blocked)
        return Tab(page, player)

    with player_on(server) as player:
        yield open_with
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def tab(open_tab):
    return open_tab()


@pytest.fixture
def phone(open_tab):
    return open_tab(viewport={"width": 360, "height": 700}, is_mobile=True, has_touch=True)
