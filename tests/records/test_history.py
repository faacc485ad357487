import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from random import Random

import pytest

from minesweeper.engine.settings import Settings
from minesweeper.records.format import from_json
from minesweeper.records.history import HistoryError
from minesweeper.records.statistics import statistics
from tests.records.games import CORNERS, SAMPLES, finish, loss, recorded, win


def test_a_game_comes_back_with_its_figures(store):
    game = recorded(CORNERS, "dig 1, flag 0, chord 1, dig 6", seconds=4.0)
    assert finish(store, game).problems == ()
    (entry,) = store.history.games()
    assert (entry.name, entry.played, entry.board.board_type) == ("Zoë", game.started, "3x3/2")
    assert (entry.result.speed, entry.result.efficiency, entry.marks) == (0.5, 0.5, ())
    assert store.history.record(entry.id) == game


def test_games_come_newest_first(store):
    for seconds in range(1, 6):
        finish(store, win(seconds))
    finish(store, recorded("*..", "dig 2"))
    history = store.history
    assert history.board_types() == [Settings(1, 3, 1), Settings(3, 3, 2)]
    assert history.count() == 6
    assert [it.result.seconds for it in history.games(2, min_clicks=2)] == [5, 4]


def test_an_imported_game_is_listed_once_and_ones_own_is_not_listed_again(store):
    own, other = win(), win(1)
    finish(store, own)
    for record in own, other, other, recorded(CORNERS, "dig 1"):
        store.add_imported(record)
    assert [it.marks for it in store.history.games()] == [("no flags", "imported"), ("no flags",)]


def test_version_1_still_opens(store):
    shutil.copy(SAMPLES / "history-v1.sqlite3", store.history.path)
    entries = store.history.games()
    assert [it.outcome for it in entries] == ["abandoned", "lost", "won", "won"]
    assert store.history.record(1) == from_json((SAMPLES / "record-v1.json").read_bytes())
    assert finish(store, win(5)).previous_best == 10


def test_a_newer_version_is_left_untouched_and_the_game_waits(new_store):
    store = new_store()
    path = store.history.path
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 4")
    content = path.read_bytes()
    outcome = finish(store, win())
    assert "newer Minesweeper" in outcome.problems[0]
    assert not outcome.personal_best
    with pytest.raises(HistoryError, match="newer"):
        store.history.games()
    assert "could not be kept" in store.close()[0]
    assert path.read_bytes() == content

    path.unlink()
    assert finish(store, win()).streak == 2


@pytest.mark.parametrize(
    "damage",
    [lambda it: b"not a database" * 99, lambda it: it[:5000], lambda it: it[:4096] + it[:4095:-1]],
    ids=["overwritten", "truncated", "scrambled"],
)
def test_a_damaged_history_is_set_aside_and_the_game_goes_in_a_new_one(store, home, damage):
    finish(store, win())
    store.history.path.write_bytes(content := damage(store.history.path.read_bytes()))
    (problem,) = finish(store, loss()).problems
    (aside,) = home.glob("history-damaged-*")
    assert str(aside) in problem
    assert aside.read_bytes() == content
    assert [entry.outcome for entry in store.history.games()] == ["lost"]


def test_any_flipped_byte_gives_an_answer_or_a_history_error(store, home):
    history, random = store.history, Random(1)
    content = (SAMPLES / "history-v1.sqlite3").read_bytes()
    used = [at for at, byte in enumerate(content) if byte]
    for at in random.sample(used, 300):
        history.path.write_bytes(content[:at] + random.randbytes(1) + content[at + 1 :])
        with suppress(HistoryError):
            for board_type in history.board_types():
                statistics(history, board_type)
            for entry in history.games():
                history.record(entry.id)
    assert list(home.glob("history-damaged-*"))


def test_a_locked_history_is_not_taken_for_a_damaged_one(store, monkeypatch):
    monkeypatch.setattr("minesweeper.records.database.BUSY_SECONDS", 0)
    finish(store, win())
    with closing(sqlite3.connect(store.history.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "locked" in finish(store, loss()).problems[0]
    finish(store, win())
    assert [entry.outcome for entry in store.history.games()] == ["won", "lost", "won"]


def test_a_folder_that_cannot_be_written_does_not_stop_play(new_store, tmp_path, monkeypatch):
    (in_the_way := tmp_path / "file").touch()
    monkeypatch.setenv("MINESWEEPER_HOME", str(in_the_way / "home"))
    store = new_store()
    assert store.resume_unfinished() is None
    store.save(recorded(CORNERS, "dig 1"))
    assert "not being saved" in store.problems()[0]
    assert "until you quit" in finish(store, win()).problems[0]
    assert "could not be kept" in store.close()[0]

    in_the_way.unlink()
    assert store.close() == []
    assert [entry.outcome for entry in store.history.games()] == ["won", "abandoned"]


def test_windows_that_write_at_once_lose_nothing(new_store):
    def play(store, games):
        for game in games:
            store.add_imported(game)

    stores = [new_store() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, stores, [[win() for _ in range(10)] for _ in stores]))
    for store in stores:
        store.close()
    assert stores[0].history.count() == 40


def test_a_history_that_is_damaged_in_mid_game_still_gets_that_game(store, home):
    game = win()
    store.save(replace(game, moves=game.moves[:1]))
    store.history.path.write_bytes(b"not a database" * 99)
    finish(store, game)
    assert [entry.outcome for entry in store.history.games()] == ["won"]
