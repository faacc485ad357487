from random import Random

import pytest

from benchmarks.positions import QuickGame
from benchmarks.win_rate import BOARDS, Policy, play, wilson_interval
from minesweeper import Game, Position, Status, analyse, best_move
from minesweeper.engine.errors import InputError
from minesweeper.engine.textboard import Layout
from minesweeper.solver import guessing
from minesweeper.solver.grading import Assessment, grade
from minesweeper.solver.guessing import ForcedGuess, fifty_fifty_risks, win_chances
from minesweeper.solver.odds import ImpossiblePosition
from minesweeper.solver.odds.budget import Budget
from tests.solver import oracle

pytestmark = pytest.mark.usefixtures("stopped_clock")


def forced_guess(position):
    return ForcedGuess(position, analyse(position).mines, Budget(10**9, seconds=600))


@pytest.fixture(scope="module")
def solved():
    """Small positions with no safe cell, and what perfect play wins after each first dig."""
    random = Random(5)
    positions = []
    while len(positions) < 250:
        rows, cols = random.choice([(1, 9), (2, 5), (2, 7), (3, 3), (3, 4), (4, 4)])
        hidden = random.randint(4, 8)
        mines = random.randint(1, hidden - 2)
        position, _ = oracle.scattered(random, rows, cols, mines, rows * cols - hidden)
        if not analyse(position).safe:
            positions.append((position, oracle.wins_by_first_dig(position)))
    return positions


def test_a_safe_cell_is_dug_before_any_guess():
    assert best_move(Position.from_text("1##/1##", mines=1)) in (2, 5)


def test_an_unflagged_safe_cell_comes_first_but_a_flag_is_not_trusted():
    assert best_move(Position.from_text("1#F/1##", mines=1)) == 5
    assert best_move(Position.from_text("1#F/1#F", mines=1)) == 2


@pytest.mark.parametrize(("text", "mines"), [("1#", 1), ("00/00", 0), ("##/##", 4)])
def test_a_finished_board_has_no_move(text, mines):
    with pytest.raises(InputError, match="nothing left to dig"):
        best_move(Position.from_text(text, mines))


def test_an_impossible_position_has_no_move():
    with pytest.raises(ImpossiblePosition):
        best_move(Position.from_text("3#/11", mines=1))


def test_an_untouched_board_is_opened_in_a_corner():
    assert best_move(Position(16, 30, 99, (None,) * 480)) == 0


def test_small_endgames_are_played_perfectly(solved):
    safest_falls_short = 0
    for position, wins in solved:
        assert wins[best_move(position)] == max(wins.values()), position
        safest = min(wins, key=analyse(position).risk.__getitem__)
        safest_falls_short += wins[safest] < max(wins.values())
    assert safest_falls_short > 20


def test_the_chances_of_winning_are_those_of_brute_force_and_decide_the_verdict(solved):
    for position, wins in solved:
        analysis, layouts = analyse(position), len(oracle.all_layouts(position))
        assert win_chances(position, analysis, wins) == {it: wins[it] / layouts for it in wins}
        for cell in wins.keys() - analysis.mines:
            move = grade(position, [cell], analysis)
            assert wins[move.best] == max(wins.values())
            is_poor = 10 * wins[cell] < 9 * wins[move.best]
            assert (move.assessment is Assessment.POOR_GUESS) == is_poor


def test_a_chance_of_winning_counts_on_the_safe_cells_and_is_unknown_early_on():
    late, early = Position.from_text("1###/####", 2), Position(9, 9, 10, (None,) * 81)
    for position in late, Position.from_text("1#1####", 2), Position.from_text("1###/1###", 2):
        wins, layouts = oracle.wins_by_first_dig(position), len(oracle.all_layouts(position))
        chances = win_chances(position, analyse(position), wins)
        assert chances == {it: wins[it] / layouts for it in wins}
    assert win_chances(early, analyse(early), [0]) == {}


def test_endgames_list_every_layout_once(solved):
    for position, _ in solved:
        guess = forced_guess(position)
        listed = [sorted(layout | guess.system.mines) for layout in guess.odds.all_layouts()]
        assert sorted(listed) == sorted(map(sorted, oracle.all_layouts(position)))


def test_a_fifty_fifty_has_the_chance_that_counting_layouts_gives():
    position = Position.from_text("#21/###/1##", mines=3)
    assert len(oracle.all_layouts(position)) == 3  # two are the diagonals of the lower right square
    unavoidable, free = fifty_fifty_risks(forced_guess(position))
    assert [unavoidable[cell] for cell in (4, 5, 7, 8)] == pytest.approx([1 / 3] * 4)
    assert sorted(free) == [4, 7]


def test_lookahead_alone_loses_less_than_the_safest_cell(solved, monkeypatch):
    monkeypatch.setattr(guessing, "MOST_LAYOUTS", 0)
    lookahead = safest = 0
    for position, wins in solved:
        best = max(wins.values())
        lookahead += best - wins[best_move(position)]
        safest += best - wins[min(wins, key=analyse(position).risk.__getitem__)]
    assert lookahead < 0.6 * safest


def test_an_unavoidable_fifty_fifty_is_taken_before_a_safer_guess():
    # On two rows, every number sees both cells of a column, so nothing can tell them apart.
    position = Position.from_text("#11" + "#" * 17 + "/#11" + "#" * 17, mines=7)
    assert min(filter(None, analyse(position).risk)) < 0.2
    assert best_move(position) in (0, 20, 3, 23)


@pytest.mark.slow
@pytest.mark.parametrize(("mines", "opened"), [(2000, 1), (4500, 300), (5000, 1500), (1, 0)])
def test_the_largest_boards_get_a_move(mines, opened):
    position, _ = oracle.scattered(Random(opened), 100, 100, mines, opened)
    cell = best_move(position)
    assert position.numbers[cell] is None
    assert analyse(position).risk[cell] < 0.5


def test_one_mine_in_a_long_corridor_does_not_overflow_the_stack():
    assert best_move(Position(1, 100, 1, (None,) * 100)) in range(100)


def test_the_benchmark_plays_the_same_games_as_the_engine():
    results = set()
    for seed in range(30):
        quick = QuickGame(9, 9, 16, seed)
        game = Game.from_layout(str(Layout(9, 9, quick.mines)))
        game.dig(0)
        while game.status is Status.PLAYING:
            before = game.position
            game.dig(best_move(before))
        [won] = play(quick, Policy())
        assert won == (game.status is Status.WON)
        assert quick.position.numbers == (game.position if won else before).numbers
        results.add(won)
    assert results == {True, False}


@pytest.mark.slow
def test_two_policies_that_share_a_game_end_as_each_does_alone():
    policies = Policy(), Policy("_NEXT_RISKS=0,")
    shared = [play(QuickGame(9, 9, 16, seed), *policies) for seed in range(40)]
    alone = [[play(QuickGame(9, 9, 16, seed), it)[0] for it in policies] for seed in range(40)]
    assert shared == alone
    assert [True, False] in shared


def test_the_benchmark_with_an_opening_starts_on_a_zero_in_row_4_column_4():
    assert {BOARDS["expert-opening"](seed).position.numbers[93] for seed in range(20)} == {0}


def test_the_confidence_interval_of_a_known_case():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
