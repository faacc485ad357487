from collections import Counter

import pytest

from minesweeper import Game, NotInBoard, Settings, Status, deal


def test_the_first_dig_on_beginner_is_never_a_mine():
    settings = Settings(9, 9, 10, first_click="safe")
    for number in range(10_000):
        assert number % 81 not in deal(settings, first=number % 81)


@pytest.mark.parametrize("mines", range(16, 25))
def test_a_dense_board_gives_an_opening_only_where_there_is_room(mines):
    game = Game(Settings(5, 5, mines))
    game.dig(12)
    assert game.status is not Status.LOST
    assert len(game.mines) == mines
    assert (game.position.numbers[12] == 0) == (mines == 16)


@pytest.mark.parametrize("settings", [Settings(), Settings(9, 9, 10)], ids=["part 1", "ours"])
def test_mines_fall_evenly_outside_the_opening(settings):
    deals, cols = 2_000, settings.cols
    counts = Counter(mine for _ in range(deals) for mine in deal(settings, first=0))
    assert set(counts) == set(range(settings.cells)) - {0, 1, cols, cols + 1}
    chance = settings.mines / len(counts)
    spread = (deals * chance * (1 - chance)) ** 0.5
    # Seven standard deviations: a fair deal fails about once in a billion runs.
    assert all(abs(count - deals * chance) < 7 * spread for count in counts.values())


def test_a_seed_fixes_the_board():
    boards = [deal(Settings(seed=seed), first=5) for seed in (7, 7, -7, 0, 0)]
    assert boards[0] == boards[1] != boards[2] != boards[3] == boards[4]


def test_a_first_dig_off_the_board_is_refused():
    with pytest.raises(NotInBoard):
        deal(Settings(), first=256)
