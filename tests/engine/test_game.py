import copy
import pickle

import pytest

from minesweeper import Game, NotInBoard, Settings, Status, deal


def test_an_opening_stops_at_flags():
    game = Game.from_layout("...../...../....*")
    for index in (2, 7, 12):
        game.flag(index)
    assert len(game.dig(0)) == 6
    assert str(game.position) == "00F##\n00F##\n00F##"
    for index in (2, 7, 12):
        game.flag(index)
    game.dig(2)
    assert game.status is Status.WON
    assert str(game.position) == "00000\n00011\n0001F"


def test_an_opening_crosses_a_diagonal():
    game = Game.from_layout("...*/..../..../*...")
    game.dig(0)
    assert game.status is Status.WON


def test_a_chord_opens_the_unflagged_neighbours():
    game = Game.from_layout("*../.../..*")
    game.dig(1)
    assert game.chord(1) == []
    game.flag(0)
    assert sorted(game.chord(1)) == [2, 3, 4, 5]


def test_a_second_dig_changes_nothing_and_a_wrong_chord_loses():
    game = Game.from_layout("*../.../..*")
    game.dig(1)
    assert game.dig(1) == []
    game.flag(2)
    game.chord(1)
    assert (game.status, game.exploded) == (Status.LOST, (0,))
    assert str(game.position_before_loss) == "#1F\n###\n###"
    assert game.dig(6) == game.flag(6) == game.chord(1) == []


def test_a_flag_protects_its_cell_and_deals_nothing():
    game = Game()
    game.flag(0)
    assert game.dig(0) == []
    assert (game.status, game.bbbv, game.mines_left) == (Status.READY, None, 39)


@pytest.mark.parametrize("move", ["dig", "flag", "chord"])
@pytest.mark.parametrize("index", [-1, 9])
def test_a_cell_off_the_board_is_refused(move, index):
    with pytest.raises(NotInBoard):
        getattr(Game.from_layout("*../.../..*"), move)(index)


@pytest.mark.parametrize(("flag_win", "status"), [(False, Status.PLAYING), (True, Status.WON)])
def test_flagging_exactly_the_mines_wins_only_with_the_setting(flag_win, status):
    game = Game(Settings(3, 3, 2, flag_win=flag_win), mines={0, 8})
    game.dig(1)
    for index in (0, 2, 8):
        game.flag(index)
    assert game.status is Status.PLAYING
    game.flag(2)
    assert game.status is status


def test_bbbv_done_counts_what_is_cleared():
    game = Game.from_layout("..*..*.")
    game.dig(0)
    game.dig(3)
    assert (game.bbbv_done, game.bbbv) == (2, 4)


def test_fixed_mines_must_match_the_settings():
    with pytest.raises(ValueError, match="must have 2 mines"):
        Game(Settings(3, 3, 2), mines={0, 9})


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_plays_on_by_itself(clone):
    game = Game.from_layout("*../.../..*")
    game.dig(2)
    trial = clone(game)
    trial.dig(6)
    assert (repr(game), repr(trial)) == ("<Game 3x3/2, playing>", "<Game 3x3/2, won>")


def test_any_kind_of_integer_names_a_cell():
    class Foreign:  # as NumPy's integers are
        def __index__(self):
            return 1

    game = Game.from_layout("*../.../..*")
    assert [game.flag(Foreign()), game.flag(Foreign()), game.dig(Foreign())] == [[1]] * 3
    settings = Settings(no_guess=True, seed=1)
    assert deal(settings, Foreign()) == deal(settings, 1)


def test_a_short_row_is_named():
    with pytest.raises(ValueError, match="row 2 has 1 cell, but row 1 has 2"):
        Game.from_layout("*./.")
