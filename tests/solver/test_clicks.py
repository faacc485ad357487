from random import Random

import ms_toollib
import pytest

from minesweeper import Game, InputError, Status, fewest_clicks
from minesweeper.engine.textboard import Layout
from minesweeper.solver.clicks import short_solution
from tests.solver.oracle import touching


def dealt(rows, cols, mines, seed):
    return Layout(rows, cols, frozenset(Random(seed).sample(range(rows * cols), mines)))


def true_minimum(layout):
    """Breadth first over every dig, and every chord with the flags that it lacks."""
    mines, safe = layout.mines, frozenset(range(layout.rows * layout.cols)) - layout.mines
    around = {it: touching(layout.rows, layout.cols, it) for it in safe}

    def opened_by(cell):
        cells = [cell]
        for it in cells:
            cells += around[it].difference(cells) if around[it].isdisjoint(mines) else ()
        return frozenset(cells)

    digs = {it: opened_by(it) for it in safe}
    chords = {it: frozenset().union(*map(digs.get, around[it] - mines)) for it in safe}
    after, seen = {0: {frozenset()}}, set()  # a state is the open cells and the flags
    for clicks in range(len(safe) + 1):
        for state in after.pop(clicks, set()) - seen:
            if safe <= state:
                return clicks
            seen.add(state)
            for cell in safe:
                flags = around[cell] & mines - state if cell in state else frozenset()
                opened = chords[cell] if cell in state else digs[cell]
                after.setdefault(clicks + 1 + len(flags), set()).add(state | flags | opened)
    raise AssertionError("a dig on each safe cell always wins")


def assert_wins(layout, clicks):
    game = Game.from_layout(str(layout))
    for action, cell in clicks:
        assert getattr(game, action)(cell), "a click did nothing"
    assert game.status is Status.WON
    assert len(clicks) <= game.bbbv


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape", [(4, 4, 3), (3, 6, 3), (5, 5, 3), (2, 9, 3), (5, 4, 4), (1, 9, 2)]
)
def test_it_matches_an_exhaustive_search(shape):
    for seed in range(8):
        layout = dealt(*shape, seed)
        clicks, exact = short_solution(layout)
        assert_wins(layout, clicks)
        assert (len(clicks), exact) == (true_minimum(layout), True), layout


def test_beginner_is_exact_and_loses_nothing_by_its_short_cuts(monkeypatch):
    layouts = [dealt(9, 9, 10, seed) for seed in range(25)]
    found = [short_solution(it) for it in layouts]
    assert all(it.exact for it in found)
    monkeypatch.setattr(
        "minesweeper.solver.clicks._worth_keeping", lambda table, states: iter(states)
    )
    monkeypatch.setattr("minesweeper.solver.clicks.PROOF_STEPS", 10**9)
    unpruned = [len(short_solution.__wrapped__(it).clicks) for it in layouts]
    assert [len(it.clicks) for it in found] == unpruned


@pytest.mark.parametrize("shape", [(16, 30, 99), (30, 16, 99), (40, 40, 300), (9, 9, 70)])
def test_its_clicks_win_a_large_or_crowded_board(shape):
    layout = dealt(*shape, seed=1)
    assert_wins(layout, fewest_clicks(str(layout)))


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(16, 30, 99), (50, 50, 500), (45, 30, 700), (60, 60, 150)])
def test_its_strips_need_no_more_clicks_than_ms_toollib(shape):
    layout = dealt(*shape, seed=2)
    marked = [[-(mark == "*") for mark in row] for row in str(layout).splitlines()]
    clicks = fewest_clicks(str(layout))
    assert_wins(layout, clicks)
    assert len(clicks) <= ms_toollib.cal_zini(ms_toollib.cal_board_numbers(marked))


def test_it_does_not_call_a_cut_search_exact():
    assert not short_solution(dealt(16, 30, 99, seed=1)).exact


def test_a_bad_layout_is_named():
    with pytest.raises(InputError, match="row 2 has 1 cell"):
        fewest_clicks("*./.")
