"""Boards by level, graded with plain sets. Only the exact solver is shared with the dealer."""

from itertools import permutations, product
from random import Random
from zlib import crc32

import pytest

from minesweeper import InputError, Settings, analyse, deal
from minesweeper.engine.settings import LEVELS, PRESETS
from minesweeper.play.game import Action
from minesweeper.play.session import Session
from minesweeper.records import codes
from minesweeper.records.format import from_json, to_json
from minesweeper.solver import no_guess
from tests.solver.oracle import showing, touching


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    monkeypatch.setattr(no_guess, "thread_time", lambda: 0.0)


def graded(rows, cols, mines, first):
    around = [touching(rows, cols, cell) for cell in range(rows * cols)]
    hidden, compared, hard_moments = set(range(rows * cols)) - {first}, False, 0
    while hidden - mines and hidden & mines:
        opened = set(range(rows * cols)) - hidden - mines
        clues = [(it, len(it & mines)) for cell in opened if (it := around[cell] & hidden)]
        decided = {cell for cells, need in clues if need in (0, len(cells)) for cell in cells}
        if not decided:
            for (one, need), (other, other_need) in permutations(clues, 2):
                if need - other_need == len(one - other):
                    decided |= one ^ other
            compared |= bool(decided)
        if not decided:
            found = analyse(showing(rows, cols, mines, opened))
            if not found.safe:
                return "a guess"
            decided, hard_moments = found.safe | found.mines, hard_moments + 1
        hidden -= decided
    return "evil" if hard_moments > 2 else "hard" if hard_moments else LEVELS[compared]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "level"), [it for it in product(PRESETS, LEVELS) if it != ("beginner", "evil")]
)
def test_a_board_needs_the_logic_of_its_level_and_no_more(preset, level):
    rows, cols, count = PRESETS[preset].shape
    for seed in range(2 if level == "evil" else 8):
        settings, first = Settings(rows, cols, count, seed=seed, level=level), 37 * seed % 81
        mines = deal(settings, first)
        assert (len(mines), mines & {first, *touching(rows, cols, first)}) == (count, set())
        assert graded(rows, cols, mines, first) == level
    assert deal(settings, first) == mines


@pytest.mark.parametrize(
    ("shape", "level"),
    [
        ((9, 9, 10), "evil"),
        ((16, 16, 20), "evil"),
        ((30, 30, 225), "easy"),
        ((9, 9, 35), "medium"),
        ((9, 9, 35), "hard"),
    ],
)
def test_a_level_that_chance_seldom_gives_is_still_dealt(monkeypatch, shape, level):
    monkeypatch.setattr(no_guess, "random_source", lambda _: Random(1))
    rows, cols, count = shape
    mines = deal(Settings(*shape, level=level), 40)
    assert (len(mines), mines & {40, *touching(rows, cols, 40)}) == (count, set())
    assert graded(rows, cols, mines, 40) == level


def test_a_seed_gets_its_level_even_if_wide_moves_find_none(monkeypatch):
    monkeypatch.setattr(no_guess, "WIDE_MOVES", 10)
    settings = Settings(9, 9, 10, seed=1, level="evil")
    mines = deal(settings, 40)
    assert graded(9, 9, mines, 40) == "evil"
    assert deal(settings, 40) == mines


def test_a_level_that_the_board_has_no_room_for_is_refused():
    with pytest.raises(InputError, match="no 3x3/1 board of level evil"):
        deal(Settings(3, 3, 1, level="evil"), 0)


def test_a_level_is_a_type_of_board_and_travels_in_records_and_codes():
    settings = Settings(9, 9, 10, level="hard")
    assert (settings.no_guess, settings.board_type) == (True, "Beginner hard")
    assert settings.key != Settings(9, 9, 10, no_guess=True).key
    session = Session(settings, name="Ada")
    session.play(Action.DIG, 40)
    assert from_json(to_json(session.record)).settings == settings
    assert codes.decode(codes.encode(session.record)).settings == settings
    with pytest.raises(InputError, match="must be one of easy"):
        Settings(level="cruel")


def test_a_seed_keeps_its_board_so_that_everyone_has_the_same_daily():
    dealt = {it: crc32(bytes(sorted(deal(Settings(level=it, seed=1), 136)))) for it in LEVELS}
    assert dealt == {
        "easy": 2023490128,
        "medium": 3435342116,
        "hard": 1851801471,
        "evil": 2099550420,
    }
