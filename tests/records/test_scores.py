from dataclasses import replace

import pytest

from minesweeper.engine.logic import Logic
from minesweeper.play.record import Unranked
from tests.records.games import CLASSIC_IN_ONE_CLICK, finish, recorded


def classic_win(name="Zoë", **options):
    return replace(recorded(CLASSIC_IN_ONE_CLICK, "dig 255", 3.9, **options), name=name)


@pytest.fixture
def scores(logic_file):
    return logic_file.with_name("high_scores.csv")


def test_a_classic_win_tops_the_table(store):
    assert finish(store, classic_win()).top_five.lines[0].startswith("1: Zoë - WIN - 3 seconds")


def test_other_games_leave_the_file_alone(store, scores):
    before = scores.read_bytes()
    for record in classic_win(unranked=[Unranked.ASSISTED]), recorded("*..", "dig 2"):
        assert len(finish(store, record).top_five.lines) == 5
    assert scores.read_bytes() == before


def test_rows_that_cannot_be_written_outlive_the_window_and_arrive_once(new_store, scores):
    before = scores.read_text(encoding="utf-8").splitlines()
    away = scores.rename(scores.with_suffix(".away"))
    scores.mkdir()  # unlike a read-only file, this stops an administrator too
    first = new_store()
    for name in "ABC":
        assert "will be tried again" in finish(first, classic_win(name)).problems[0]
    assert "high_scores.csv" in first.close()[0]

    scores.rmdir()
    away.rename(scores)
    assert new_store().close() == first.close() == []
    rows = scores.read_text(encoding="utf-8").splitlines()
    assert rows[:-3] == before
    assert [row[0] for row in rows[-3:]] == ["A", "B", "C"]


def test_escape_codes_in_a_name_stay_text(store, scores):
    scores.write_bytes(b"\x1b[2JEve,2026-01-01,1,True\n")
    assert finish(store, classic_win()).top_five.lines[0].startswith(r"1: \x1b[2JEve - WIN")


def test_a_part_1_that_is_not_random_ranks_no_game_in_the_history(store, scores, logic_file):
    with logic_file.open("a", encoding="utf-8") as file:
        file.write("\ndef define_bomb_positions(*_):\n    return set(range(40))\n")
    store.logic = Logic(logic_file, logic_file.read_bytes())
    summary = finish(store, classic_win())
    assert not summary.personal_best
    assert store.history.games()[0].unranked == {Unranked.FAULTY_RULES}
    assert summary.top_five.lines[0].startswith("1: Zoë")


def test_part_5_runs_once_even_while_the_history_cannot_be_used(store, scores):
    store.history.path.mkdir()
    assert finish(store, classic_win()).top_five.lines[0].startswith("1: Zoë")
    store.history.path.rmdir()
    assert store.close() == []
    assert (store.history.count(), scores.read_text(encoding="utf-8").count("Zoë")) == (1, 1)
