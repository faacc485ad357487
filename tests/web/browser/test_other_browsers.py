"""One whole game with the mouse in Firefox, and one in WebKit."""

from itertools import product

import pytest

from tests.gui.desktop import Desktop, wait_for
from tests.web.browser.drivers import firefox, webkit
from tests.web.players import places, player_on

BROWSERS = {
    "firefox": (firefox, ["firefox-esr"]),
    "webkit": (webkit, ["WebKitWebDriver", "libEGL"]),
}
CENTRE = """
    const box = document.querySelector(arguments[0]).getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
"""


@pytest.fixture(params=BROWSERS)
def send(request):
    drive, needs = BROWSERS[request.param]
    with Desktop(needs=needs) as desktop, drive(desktop) as send:
        yield send


def cell(row, col):
    return f'[aria-label^="Row {row + 1}, column {col + 1}:"]'


@pytest.mark.slow
def test_a_whole_game(send, server):
    def run(script, *arguments):
        return send("ExecuteScript", script=script, args=arguments)

    def sees(selector, words=""):
        script = "return document.querySelector(arguments[0])?.innerText.includes(arguments[1])"
        wait_for(lambda: run(script, selector, words), f"{selector} {words}")

    def click(selector):
        x, y = run(CENTRE, selector)
        steps = [{"type": "pointerMove", "x": x, "y": y, "duration": 0}]
        steps += [{"type": it, "button": 0} for it in ("pointerDown", "pointerUp")]
        send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    with player_on(server) as player:
        game = player.plant("....../....../....../....../.*..*./*....*")
        send("Navigate", url=f"{server.url}/games/{game}")
        sees("#board.playable")
        click(cell(2, 2))
        sees('[aria-label="Row 3, column 3: empty"]')
        mines = player.mines(game)
        # Not by the right button: WebKitWebDriver presses it, but releases the left one.
        for selector in ("#flag-mode", cell(*min(mines)), "#flag-mode"):
            click(selector)
        sees("#mines-left", "3")
        done = mines | places(player.get(game)["cells"])
        for place in sorted(set(product(range(6), repeat=2)) - done):
            click(cell(*place))
        sees("#page-title", "You won")
        sees("#top-five .own", "Ada")
        assert player.get(game)["won"]
