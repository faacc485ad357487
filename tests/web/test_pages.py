import re

import pytest

from gui.theme import DARK, LIGHT
from tests.web.players import ONE_TWO_ONE
from tests.web.servers import ROOT

MARKUP = "</script><img src=x>'\"&"


@pytest.fixture
def pages(player):
    game = player.plant(ONE_TWO_ONE, name=MARKUP)
    player.win(game)
    paths = ["/", "/how-to-play", "/docs", "/leaderboard", "/leaderboard?rows=3&cols=5&mines=2"]
    paths += ["/learn", "/learn/1-1", "/learn/guessing?board=3", "/daily", "/progress"]
    paths += [f"/games/{game}", f"/games/{game}/review"]
    return {path: player.client.get(path) for path in paths}


def test_pages_load_only_what_this_server_has(player, pages):
    for page in pages.values():
        assert page.status_code == 200
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert "unsafe" not in page.headers["Content-Security-Policy"]
    found = (re.findall(r'(?:src|href)="([^#"]+)"', page.text) for page in pages.values())
    for address in set().union(*found):
        assert re.match(r"/(?!/)", address)
        assert player.client.get(address.replace("&amp;", "&")).status_code == 200


def test_every_page_has_the_same_four_ways_to_go(pages):
    for page in pages.values():
        nav = re.search(r'<nav aria-label="Site">.*?</nav>', page.text, re.DOTALL)[0]
        assert re.findall(r">(\w+)</a>", nav) == ["Play", "Learn", "Daily", "Progress"]


@pytest.mark.slow
def test_names_stay_text(pages):
    assert "&lt;img src=x&gt;" in pages["/leaderboard?rows=3&cols=5&mines=2"].text
    assert not any("<img src=x>" in page.text for page in pages.values())


def test_the_api_page_lists_every_route(player, pages):
    for path in player.client.get("/openapi.json").json()["paths"]:
        assert f"<code>{path}</code>" in pages["/docs"].text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/games/gone", 404),
        ("/nowhere", 404),
        ("/leaderboard?rows=x", 422),
        ("/learn/chess", 404),
        ("/learn/1-1?board=4", 422),
    ],
)
def test_a_refused_page_is_a_page(player, path, status):
    reply = player.client.get(path)
    assert reply.status_code == status
    assert "Start a new game" in reply.text


def test_the_palette_is_the_windows():
    def colours(theme):
        digits = {f"digit_{n}": colour for n, colour in enumerate(theme.digits, 1)}
        return vars(theme) | digits

    light, dark = colours(LIGHT), colours(DARK)
    css = (ROOT / "minesweeper/web/static/css/base.css").read_text(encoding="utf-8")
    declared = re.findall(r"--([\w-]+): (?:light-dark\()?(#\w+)(?:, (#\w+)\))?;", css)
    assert len(declared) > 25
    for name, by_day, by_night in declared:
        name = name.replace("-", "_")
        assert (name, by_day, by_night or by_day) == (name, light[name], dark[name])
