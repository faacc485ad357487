import string
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Move
from minesweeper.records.codes import decode, encode
from tests.records.games import CORNERS, recorded, win

VERSION_1 = "MS1-X2X6UEWGS3SVS"


def on(settings, mines, start):
    moves = (Move(Action.DIG, start, 0.0),)
    return replace(win(), settings=settings, mines=frozenset(mines), moves=moves)


def test_version_1_still_opens():
    assert decode(VERSION_1) == (Settings(3, 4, 2, first_click="safe"), {0, 11}, 1)


@pytest.mark.parametrize(
    ("settings", "longest"),
    [
        (Settings(1, 2, 1), 16),
        (Settings(7, 3, 20, first_click="safe"), 20),
        (Settings(9, 9, 10, no_guess=True), 25),
        (Settings(16, 30, 99), 90),
        (Settings(100, 100, 5000), 2020),
    ],
)
def test_a_board_comes_back_from_a_short_ascii_code(settings, longest):
    start, *mines = Random(1).sample(range(settings.cells), settings.mines + 1)
    code = encode(on(settings, mines, start))
    assert decode(code) == (settings, set(mines), start)
    assert code.isascii()
    assert len(code) <= longest


def test_every_small_board_comes_back():
    for count in range(1, 8):
        for mines in combinations(range(1, 8), count):
            assert decode(encode(on(Settings(2, 4, count), mines, 0))).mines == set(mines)


def test_the_start_is_the_first_dig_that_opened_something():
    assert decode(encode(recorded(CORNERS, "flag 0, dig 0, chord 4, dig 5, dig 1"))).start == 5


@pytest.mark.parametrize(("moves", "cause"), [("flag 1", "first dig"), ("dig 0", "on a mine")])
def test_a_game_with_no_safe_start_has_no_code(moves, cause):
    with pytest.raises(InputError, match=cause):
        encode(recorded(CORNERS, moves))


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {VERSION_1}\r\n",
        f"Try this one: {VERSION_1} and tell me your time!",
        f"Items 1-3 were easy.\nBeat _{VERSION_1[:9]}\n{VERSION_1[9:]}_, Zoë?",
        f"`{VERSION_1}`.",
        f"“{VERSION_1.lower()}”",
        "\u200b\n\u00a0".join(VERSION_1),
        VERSION_1.replace("O", "0").replace("I", "1").replace("B", "8").replace("-", "–"),
    ],
)
def test_a_code_survives_being_pasted_or_read_aloud(pasted):
    assert decode(pasted) == decode(VERSION_1)


def test_every_single_slip_is_caught():
    slips = set()
    for at in range(4, len(VERSION_1)):
        head, letter, tail = VERSION_1[:at], VERSION_1[at], VERSION_1[at + 1 :]
        slips |= {head, head + tail, head + tail[:1] + letter + tail[1:]}
        for other in string.ascii_uppercase + "2345679=é":
            slips |= {head + other + tail, head + letter + other + tail}
    for slip in slips - {VERSION_1}:
        with pytest.raises(InputError, match="mistyped"):
            decode(slip)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "not a board code"), ("MS3-AAAA", "version 3"), ("A" * 10_001, "at most 10,000")],
    ids=["empty", "newer", "long"],
)
def test_other_text_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        decode(text)
