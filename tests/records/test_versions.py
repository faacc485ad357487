"""Stored data outlives changes to the code: old samples and new titles."""

import json
import shutil
import sqlite3
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from gui.preferences import Preferences, PreferencesFile
from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import load_logic
from minesweeper.engine.settings import Settings
from minesweeper.records import codes, database
from minesweeper.records.format import to_data
from minesweeper.records.statistics import statistics
from tests.records.games import SAMPLES, finish, loss, win

CODE_2 = (
    "MS2-PMRG4327ON2WG2C7ONSXI5DJNZTSEORRPUFL5L7KCKVATKXA"  # holds a setting that no release knows
)
TITLES_1 = {
    "Beginner": Settings(9, 9, 10),
    "Intermediate": Settings(16, 16, 40),
    "Expert": Settings(16, 30, 99),
    "Expert no-guess": Settings(16, 30, 99, no_guess=True),
    "30x16/99": Settings(30, 16, 99),
    "10x12/30 no-guess": Settings(10, 12, 30, no_guess=True),
}


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query).fetchall()


@pytest.fixture
def old(store):
    return shutil.copy(SAMPLES / "history-v1.sqlite3", store.history.path)


def test_rewording_a_title_splits_no_statistics(store, monkeypatch):
    finish(store, win(9))
    monkeypatch.setattr(Settings, "board_type", "Tiny")
    summary = finish(store, win(5))
    assert (summary.previous_best, summary.streak) == (9, 2)
    (board,) = store.history.board_types()
    assert (board.board_type, statistics(store.history, board).won) == ("Tiny", 2)


@pytest.mark.parametrize(("title", "board"), TITLES_1.items())
def test_each_title_of_version_1_becomes_its_key(store, old, monkeypatch, title, board):
    rows(old, f"UPDATE games SET board_type = '{title}'")
    monkeypatch.setattr(Settings, "board_type", "Reworded")
    assert store.history.board_types() == [board]
    assert len(store.history.games()) == 4


def test_the_upgrade_changes_nothing_but_the_titles(store, old):
    every_game = "SELECT * FROM games JOIN records USING (id)"
    before = rows(old, every_game)
    with ThreadPoolExecutor(4) as windows:
        assert list(windows.map(lambda _: store.history.count(), range(4))) == [4] * 4
    assert rows(old, "PRAGMA user_version") == [(3,)]
    assert [it[:3] + it[4:] for it in rows(old, every_game)] == [it[:3] + it[4:] for it in before]


def test_an_interrupted_upgrade_leaves_version_1_whole(store, old, monkeypatch):
    class Interrupted:
        def split(self, _):
            raise KeyboardInterrupt

    before = old.read_bytes()
    monkeypatch.setattr(database, "_SCHEMA", Interrupted())  # read once the titles are replaced
    with pytest.raises(KeyboardInterrupt):
        store.history.count()
    assert old.read_bytes() == before


def test_a_history_of_version_2_opens(store):
    shutil.copy(SAMPLES / "history-v2.sqlite3", store.history.path)
    assert [it.outcome for it in store.history.games()] == ["abandoned", "lost", "won", "won"]
    assert finish(store, win(5)).previous_best == 10


def test_a_code_of_version_2_opens_and_is_not_taken_for_version_1():
    assert codes.decode(CODE_2) == (Settings(3, 4, 2, first_click="safe"), {0, 11}, 1)
    with pytest.raises(InputError, match="mistyped"):
        codes.decode(CODE_2.replace("MS2", "MS1"))


def test_preferences_of_version_1_open_and_are_written_back(home):
    shutil.copy(SAMPLES / "preferences-v1.json", home / "preferences.json")
    chosen = Preferences(
        "Zoë", "light", "light", True, False, "safe", True, Settings(5, 6, 7, no_guess=True)
    )
    assert PreferencesFile().read() == chosen
    PreferencesFile().write(dark := replace(chosen, theme="dark"))
    assert PreferencesFile().read() == dark


@pytest.mark.parametrize("suffix", [".json", ".taken"])  # a crash left the second
def test_waiting_results_of_version_1_arrive_once(store, home, logic_file, suffix):
    scores = logic_file.with_name("high_scores.csv")
    before = scores.read_text(encoding="utf-8").splitlines()
    project = f"scores-{zlib.crc32(bytes(store.logic.path.parent)):08x}"
    for kind, folder in ("history", "history"), ("scores", project), ("scores", "scores-0"):
        (home / "waiting" / folder).mkdir(parents=True)
        shutil.copy(
            SAMPLES / f"waiting-{kind}.v1.json", home / "waiting" / folder / f"1.v1{suffix}"
        )
    assert store.close() == store.close() == []
    (game,) = store.history.games()
    assert (game.name, game.outcome, game.result.seconds) == ("Zoë", "won", 3.9)
    assert scores.read_text(encoding="utf-8").splitlines() == [*before, "Zoë,2026-12-25,3,True"]
    assert [it.parent.name for it in home.glob("waiting/*/*")] == ["scores-0"]  # another project's


def test_a_deal_in_a_history_of_version_1_gets_no_second_result(store, old):
    first = store.history.record(1)
    store.save(replace(first, moves=first.moves[:1]))
    store.abandon()
    assert store.history.count() == 4


def test_a_waiting_loss_is_not_won_by_rules_that_have_since_gone_wrong(new_store, logic_file, home):
    store = new_store()
    (home / "waiting" / "history").mkdir(parents=True)
    (home / "waiting" / "history" / "1.v1.json").write_text(json.dumps(to_data(loss())))
    with logic_file.open("a", encoding="utf-8") as file:
        file.write("\ndef check_win_condition(pressed, bombs):\n    return True\n")
    faulty = new_store()
    faulty.logic = load_logic(logic_file)
    faulty.close()
    faulty.logic.close()
    assert store.history.count() == 0
    store.close()
    assert [it.outcome for it in store.history.games()] == ["lost"]
