"""No-guess boards, replayed by the exact solver, which shares no code with the dealer."""

from collections import Counter
from itertools import combinations, count
from random import Random

import pytest

from minesweeper.engine.errors import NotInBoard
from minesweeper.engine.scatter import protected_cells
from minesweeper.engine.settings import Settings
from minesweeper.engine.textboard import Layout
from minesweeper.solver import no_guess
from minesweeper.solver.no_guess import TIME_LIMIT, CannotDeal, deal_no_guess
from minesweeper.solver.no_guess.playthrough import BitBoard, Playthrough, choose
from minesweeper.solver.odds import analyse
from tests.solver.oracle import touching
from tests.solver.proofs import game_positions


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """Only counted work may end a search, however busy the machine is."""
    monkeypatch.setattr(no_guess, "thread_time", lambda: 0.0)


def needs_no_guess(rows, cols, mines, first):
    return all(analyse(position).safe for position in game_positions(rows, cols, mines, first))


def playthrough_wins(rows, cols, mines, first):
    grid = BitBoard(rows, cols)
    return Playthrough(grid, grid.pack(mines), grid.pack([first])).solve()


def assert_sound(settings, first):
    mines = deal_no_guess(settings, first)
    assert len(mines) == settings.mines
    assert mines <= set(range(settings.cells)) - protected_cells(settings, first)
    assert needs_no_guess(settings.rows, settings.cols, mines, first)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "deals"),
    [
        ((9, 9, 10), 30),
        ((16, 16, 40), 10),
        ((16, 30, 99), 20),
        ((16, 30, 170), 10),
        ((30, 30, 240), 3),
        ((9, 9, 50), 20),
        ((9, 9, 71), 20),
        ((16, 30, 400), 3),
        ((1, 40, 10), 10),
        ((40, 1, 10), 10),
        ((2, 30, 16), 10),
        ((40, 3, 40), 10),
        ((100, 100, 2000), 1),
    ],
)
def test_the_exact_solver_clears_every_board(shape, deals):
    for seed in range(deals):
        first = Random(seed).randrange(shape[0] * shape[1])
        assert_sound(Settings(*shape, seed=seed, first_click=("opening", "safe")[seed % 2]), first)


def test_the_rules_never_win_a_board_that_needs_a_guess():
    random, outcomes = Random(0), Counter()
    for _ in range(3000):
        rows, cols = random.randint(1, 6), random.randint(1, 6)
        first, *mines = random.sample(range(rows * cols), 1 + random.randint(0, rows * cols // 3))
        won = playthrough_wins(rows, cols, mines, first)
        assert not won or needs_no_guess(rows, cols, frozenset(mines), first)
        outcomes[won] += 1
    assert min(outcomes[True], outcomes[False]) > 500


def test_a_coin_toss_is_rejected():
    assert not playthrough_wins(2, 4, Layout.from_text("...*/....").mines, first=0)
    with pytest.raises(CannotDeal, match="no 2x4/1 board without a guess"):
        deal_no_guess(Settings(2, 4, 1), first=0)


@pytest.mark.parametrize("shape", [(1, 2), (1, 5), (2, 2), (2, 3), (4, 2), (3, 3)])
@pytest.mark.parametrize("first_click", ["opening", "safe"])
def test_a_tiny_board_is_refused_only_when_no_layout_would_do(shape, first_click):
    rows, cols = shape
    for mine_count in range(1, rows * cols):
        settings = Settings(rows, cols, mine_count, first_click, seed=1)
        for first in {0, 1, rows * cols // 2}:
            free = set(range(rows * cols)) - protected_cells(settings, first)
            layouts = map(frozenset, combinations(free, mine_count))
            if any(needs_no_guess(rows, cols, mines, first) for mines in layouts):
                assert_sound(settings, first)
            else:
                with pytest.raises(CannotDeal):
                    deal_no_guess(settings, first)


def test_a_safe_first_click_opens_an_area_when_nothing_else_could_be_solved():
    mines = deal_no_guess(Settings(16, 30, 99, first_click="safe"), first=100)
    assert not mines & touching(16, 30, 100)


def test_a_board_with_no_room_to_start_is_refused_unless_one_dig_wins():
    with pytest.raises(CannotDeal):
        deal_no_guess(Settings(100, 100, 9995), first=5050)
    assert len(deal_no_guess(Settings(100, 100, 9999), first=5050)) == 9999


def test_it_gives_up_when_time_runs_out(monkeypatch):
    monkeypatch.setattr(no_guess, "thread_time", count().__next__)  # a second for every look
    with pytest.raises(CannotDeal, match="turn no-guess off"):
        deal_no_guess(Settings(30, 30, 400, seed=1), first=0)


@pytest.mark.parametrize("first", [-1, 81])
def test_the_first_cell_must_be_on_the_board(first):
    with pytest.raises(NotInBoard):
        deal_no_guess(Settings(9, 9, 10), first)


@pytest.mark.parametrize(
    "board",
    [
        ".....*../...*..*./......../..***..*/.....*..",
        "..*.*.../...***.*/...***.*/.*.*..**/*.....*.",
    ],
    ids=["redealt", "repaired"],
)
def test_a_seed_keeps_its_board(board):
    layout = Layout.from_text(board)
    assert deal_no_guess(Settings(5, 8, len(layout.mines), seed=7), first=0) == layout.mines


def test_other_seeds_and_no_seed_give_other_boards():
    seeds = [1, -1, 2, None, None]
    assert len({deal_no_guess(Settings(16, 30, 99, seed=seed), 0) for seed in seeds}) == len(seeds)


def test_redealing_favours_no_solvable_board():
    free = sorted(set(range(12)) - {0, 1, 4, 5})
    solvable = {m for m in map(frozenset, combinations(free, 2)) if playthrough_wins(3, 4, m, 0)}
    deals = Counter(deal_no_guess(Settings(3, 4, 2, seed=n), 0) for n in range(200 * len(solvable)))
    assert set(deals) == solvable
    assert all(150 < times < 250 for times in deals.values())


def test_choose_picks_every_set_of_cells_equally_often():
    random = Random(0)
    picks = Counter(choose(0b1101101, 2, random) for _ in range(5000))
    assert len(picks) == 10
    assert all(420 < times < 580 for times in picks.values())


def test_the_stages_of_a_level_share_one_time_limit(monkeypatch):
    clock = count(step=0.001)
    monkeypatch.setattr("minesweeper.solver.no_guess.thread_time", clock.__next__)
    monkeypatch.setattr("minesweeper.solver.no_guess.effort", lambda *_: None)
    monkeypatch.setattr(Playthrough, "solve", lambda _: False)
    with pytest.raises(CannotDeal):
        deal_no_guess(Settings(9, 9, 10, seed=1, level="hard"), 40)
    assert next(clock) == pytest.approx(TIME_LIMIT, abs=0.01)
