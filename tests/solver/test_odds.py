import decimal
from dataclasses import replace
from random import Random

import ms_toollib
import pytest

from benchmarks.positions import mid_game
from benchmarks.probabilities import peer_board
from minesweeper.engine.position import Position
from minesweeper.solver import odds
from minesweeper.solver.odds import ImpossiblePosition, analyse, budget, counting
from minesweeper.solver.odds.budget import Budget, OverBudget
from minesweeper.solver.odds.counting import risk_from
from tests.solver import oracle

pytestmark = pytest.mark.usefixtures("stopped_clock")


def small_positions(count):
    random = Random(1)
    for _ in range(count):
        rows, cols = random.randint(1, 5), random.randint(1, 6)
        hidden = random.randint(0, min(rows * cols, 12))
        mines = random.randint(0, hidden)
        yield oracle.scattered(random, rows, cols, mines, rows * cols - hidden)[0]


def true_risks(position, layouts):
    cells = range(len(position.numbers))
    return [sum(cell in layout for layout in layouts) / len(layouts) for cell in cells]


def assert_certain_only_with_proof(position, found):
    hidden = oracle.hidden_cells(position)
    assert all(0 <= risk <= 1 for risk in found.risk)
    assert found.safe == {cell for cell in hidden if found.risk[cell] == 0}
    assert found.mines == {cell for cell in hidden if found.risk[cell] == 1}


def assert_matches_brute_force(position, layouts):
    found = analyse(position)
    assert found.exact
    assert found.risk == pytest.approx(true_risks(position, layouts), abs=1e-12), position
    assert found.mines == frozenset.intersection(*layouts)
    assert found.safe == set(oracle.hidden_cells(position)).difference(*layouts)
    assert_certain_only_with_proof(position, found)


def refuse_to_count(monkeypatch):
    def over_budget(*_):
        raise OverBudget

    monkeypatch.setattr(counting.Region, "count", over_budget)
    monkeypatch.setattr(odds.Odds, "__init__", over_budget)


def test_small_boards_match_brute_force():
    for position in small_positions(1000):
        assert_matches_brute_force(position, oracle.all_layouts(position))


@pytest.mark.parametrize("with_pairs", [False, True])
def test_a_changed_position_is_refused_exactly_when_no_layout_fits(monkeypatch, with_pairs):
    if with_pairs:
        monkeypatch.setattr(odds, "_FIRST_TRY", (-1, 1))
    random = Random(2)
    refused = 0
    for position in small_positions(800):
        numbers = list(position.numbers)
        cell = random.randrange(len(numbers))
        numbers[cell] = random.choice(
            [None, abs((numbers[cell] or 0) + random.choice([-1, 1])) % 9]
        )
        mines = abs(position.mines + random.choice([-1, 0, 0, 1]))
        changed = replace(position, numbers=tuple(numbers), mines=mines)
        if layouts := oracle.all_layouts(changed):
            assert_matches_brute_force(changed, layouts)
        else:
            refused += 1
            with pytest.raises(ImpossiblePosition):
                analyse(changed)
    assert 100 < refused < 700


def test_expert_matches_ms_toollib():
    for seed in range(60):
        position = mid_game(16, 30, 99, seed)
        rows, _ = ms_toollib.cal_probability_onboard(peer_board(position), 99)
        theirs = [risk for row in rows for risk in row]
        found = analyse(position)
        assert found.exact
        for cell in oracle.hidden_cells(position):
            assert found.risk[cell] == pytest.approx(theirs[cell], abs=1e-9), (seed, cell)


def test_flags_change_nothing():
    flagged, bare = (Position.from_text(text, mines=2) for text in ("1FF/FF#", "1##/###"))
    assert analyse(flagged) == analyse(bare)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (Position.from_text("00/#4", mines=1), "row 2, column 2"),
        (Position.from_text("#1#/#2#", mines=2), "contradict"),
        (Position.from_text("#2#/###", mines=1), "at least 1 too low"),
        (Position.from_text("#1#/###", mines=4), "at least 3 too high"),
        (Position(1, 2, 1, (9, None)), "shows 9"),
        (Position(2, 2, 1, (1, None)), "2x2"),
        (Position(101, 100, 1, (None,) * 10_100), "at most 100"),
    ],
)
def test_an_impossible_position_names_the_cause(position, cause):
    with pytest.raises(ImpossiblePosition, match=cause):
        analyse(position)


def test_the_decimals_of_large_boards_match_brute_force(monkeypatch):
    monkeypatch.setattr(counting, "_MOST_CELLS_FOR_FLOATS", -1)
    for position in small_positions(200):
        assert_matches_brute_force(position, oracle.all_layouts(position))


@pytest.mark.parametrize("shape", [(16, 30, 99), (60, 60, 700)])
def test_the_callers_decimal_context_does_not_matter(shape):
    position = mid_game(*shape, seed=3)
    expected = analyse(position)
    with decimal.localcontext(prec=2, Emax=9, traps=[decimal.Inexact]):
        assert analyse(position) == expected


@pytest.mark.parametrize("mines", [1, 2000, 5000, 9999])
def test_the_largest_binomials_do_not_overflow(mines):
    found = analyse(Position(100, 100, mines, (None,) * 10_000))
    assert found.risk == pytest.approx([mines / 10_000] * 10_000)


def test_a_large_mid_game_is_exact_and_accounts_for_every_mine():
    found = analyse(mid_game(100, 100, 2000, seed=0))
    assert found.exact
    assert sum(found.risk) == pytest.approx(2000)


def test_a_risk_too_near_certainty_for_a_float_is_still_not_proof():
    assert 0 < risk_from(1e-100, 1.0) < risk_from(1.0, 1e-100) < 1


@pytest.mark.slow
@pytest.mark.parametrize(("mines", "opened"), [(2000, 2500), (4500, 2000), (5000, 3500)])
def test_scattered_clues_get_sound_estimates(mines, opened):
    position, truth = oracle.scattered(Random(3), 100, 100, mines, opened)
    found = analyse(position)
    assert not found.exact
    assert found.safe and found.safe.isdisjoint(truth)
    assert found.mines and found.mines <= truth
    assert_certain_only_with_proof(position, found)
    assert sum(found.risk) == pytest.approx(mines, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(("mines", "cause"), [(50, "too low"), (7900, "too high")])
def test_a_wild_mine_count_is_refused_even_when_the_clues_are_tangled(mines, cause):
    position, _ = oracle.scattered(Random(3), 100, 100, 4500, 2000)
    with pytest.raises(ImpossiblePosition, match=cause):
        analyse(replace(position, mines=mines))


def test_estimates_prove_only_what_is_true(monkeypatch):
    refuse_to_count(monkeypatch)
    for position in small_positions(500):
        found, layouts = analyse(position), oracle.all_layouts(position)
        assert not found.exact
        assert found.mines <= frozenset.intersection(*layouts)
        assert found.safe.isdisjoint(frozenset.union(*layouts))
        assert_certain_only_with_proof(position, found)


def test_estimates_are_close_to_the_exact_risks(monkeypatch):
    positions = [oracle.scattered(Random(seed), 16, 30, 99, 60)[0] for seed in range(10)]
    exact = [analyse(position) for position in positions]
    assert all(found.exact for found in exact)
    refuse_to_count(monkeypatch)
    errors = [
        abs(true - estimated)
        for position, found in zip(positions, exact, strict=True)
        for true, estimated in zip(found.risk, analyse(position).risk, strict=True)
    ]
    assert sum(errors) / len(errors) < 0.01


def test_the_clock_stops_a_slow_machine(monkeypatch):
    allowance = Budget(10**9, seconds=1)
    allowance.spend(1)
    monkeypatch.setattr(budget, "monotonic", lambda: 1.5)
    with pytest.raises(OverBudget):
        allowance.spend(1)
