import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import Game, Settings, Status
from tests.engine.oracle import Oracle

SIDES = st.integers(1, 50) | st.sampled_from([15, 16, 17, 29, 30, 31, 32, 33])


def play_both(rows, cols, density, seed, logic=None):
    rng = random.Random(seed)
    cells = rows * cols
    mines = rng.sample(range(cells), min(cells - 1, max(1, int(cells * density))))
    game = Game(Settings(rows, cols, len(mines)), mines=mines, logic=logic)
    oracle, fresh = (Oracle(rows, cols, [divmod(m, cols) for m in mines]) for _ in range(2))
    assert game.bbbv == fresh.clicks_to_finish()

    for _ in range(60):
        action = rng.choice(["dig", "flag", "flag", "chord", "chord"])
        index = rng.randrange(cells)
        if action == "dig" and index in mines and rng.random() < 0.95:
            action = "flag"
        changed = getattr(game, action)(index)
        assert len(changed) == len(set(changed))
        assert {divmod(i, cols) for i in changed} == oracle.play(action, divmod(index, cols))
        assert game.status.value == oracle.state
        assert game.mines_left == len(mines) - len(oracle.flags)
    shown = {divmod(i, cols): n for i, n in enumerate(game.position.numbers) if n is not None}
    assert shown == {cell: oracle.number(cell) for cell in oracle.open - oracle.mines}

    if not game.over:
        for index in game.position.flags:
            game.flag(index)
        for index in set(range(cells)) - set(mines):
            game.dig(index)
        assert game.status is Status.WON
        assert game.position.flags == set(mines)
        assert game.bbbv_done == game.bbbv


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(SIDES, SIDES, st.sampled_from([0.01, 0.05, 0.12, 0.2, 0.6]), st.integers(0, 10**6))
def test_any_game_matches_the_oracle(rows, cols, density, seed):
    play_both(rows, max(cols, 3 - rows), density, seed)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "cols"), [(100, 100), (1, 100), (100, 1)])
def test_the_largest_boards_match_the_oracle(rows, cols):
    play_both(rows, cols, 0.02, seed=1)


def test_games_recorded_elsewhere_are_won_on_their_last_move(shared_replays):
    games = json.loads((shared_replays / "games.json").read_text(encoding="utf-8"))
    assert len(games) == 4
    for recorded in games.values():
        game = Game.from_layout(recorded["layout"])
        for action, row, col in recorded["moves"]:
            assert not game.over
            getattr(game, action)(game.board.index(row, col))
        assert (game.status, game.bbbv) == (Status.WON, recorded["bbbv"])
