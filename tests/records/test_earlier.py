"""Data folders of earlier releases open whole. Each sample was written by that commit's code."""

import json
import shutil
from datetime import date

import pytest

from minesweeper.learning.progress import Progress
from minesweeper.play.record import Unranked
from minesweeper.records import scores
from minesweeper.records.format import to_data
from minesweeper.records.streak import DailyLog
from tests.records.games import SAMPLES, classic_loss

PROJECT = "1cc808a7"  # where the samples' games were played
DAY = date(2026, 12, 21)


@pytest.fixture
def rows(logic_file):
    (path := logic_file.with_name("high_scores.csv")).write_bytes(b"")
    return lambda: [row.split(",")[::2] for row in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def journal(home):
    (home / "unfinished").mkdir()
    return home / "unfinished" / "sample.jsonl"


@pytest.mark.parametrize(("commit", "games"), [("d2ad5b4", 4), ("7c2d54d", 8)])
def test_games_and_waiting_results_arrive_once(new_store, home, rows, monkeypatch, commit, games):
    monkeypatch.setattr(scores, "project", lambda _: PROJECT)
    shutil.copytree(SAMPLES / f"data-{commit}", home, dirs_exist_ok=True)
    for _ in range(2):
        store = new_store()
        record = store.resume_unfinished()
        assert ([move.cell for move in record.moves], record.seconds) == ([1, 0, 1], 9.5)
        assert not record.unranked and new_store().resume_unfinished() is None
        assert store.close() == []
        assert store.history.count() == games
        assert [it.name for it in store.history.games(2)] == ["Bo", "Ada"]
        assert rows() == [["Ada", "3"], ["Bo", "5"]]
    assert not [*home.glob("unfinished/*"), *home.glob("waiting/*/*")]


def test_lessons_drills_and_the_daily_streak_are_kept(store, home):
    shutil.copytree(SAMPLES / "data-7c2d54d", home, dirs_exist_ok=True)
    before, progress = json.loads((home / "learning.json").read_bytes()), Progress()
    assert progress.lessons_done() == {"numbers", "flags"}
    assert [list(it.row) for it in progress.drills()] == before["drills"] != []
    assert progress.advice().text.startswith("Play 5 more games")
    assert DailyLog(store.history).streak(DAY) == 1


def test_a_history_of_version_3_opens_whole(store, rows, monkeypatch):
    monkeypatch.setattr(scores, "project", lambda _: PROJECT)
    shutil.copy(SAMPLES / "history-v3.sqlite3", store.history.path)
    assert [move.cell for move in store.resume_unfinished().moves] == [1, 0, 1]
    assert store.close() == []
    assert (store.history.count(), rows()) == (8, [["Ada", "3"], ["Bo", "5"]])
    assert Progress().lessons_done() == {"numbers", "flags"} and Progress().drills()
    assert DailyLog(store.history).streak(DAY) == 1


@pytest.mark.parametrize(("alike", "wanted"), [(0, 1), (1, 2)])
def test_a_row_that_was_being_written_arrives_once(store, journal, rows, logic_file, alike, wanted):
    logic_file.with_name("high_scores.csv").write_bytes(b"Al,2026-01-01,77,False\n")
    row = {"name": "Al", "date": "2026-01-01", "seconds": 77, "won": False, "alike": alike}
    ending = {"ended": 1, "row": row | {"project": scores.project(store.logic)}}
    journal.write_text(json.dumps(to_data(classic_loss()) | ending) + "\n")
    assert store.close() == []
    assert (len(rows()), store.history.count()) == (wanted, 1)


@pytest.mark.parametrize(
    ("cut", "seconds", "is_behind"), [(0, 9.5, False), (1, 9.5, True), (5, 1.25, False)]
)
def test_an_unfinished_game_opens_even_if_torn(store, journal, cut, seconds, is_behind):
    content = (SAMPLES / "unfinished-v1.jsonl").read_bytes()
    journal.write_bytes(content[: len(content) - cut])
    record = store.resume_unfinished()
    assert ([move.cell for move in record.moves], record.seconds) == ([1, 0], seconds)
    assert (Unranked.REPEATED in record.unranked) == is_behind


def test_a_newer_record_is_left_untouched(store, journal):
    newer = (SAMPLES / "unfinished-v1.jsonl").read_bytes().replace(b'"version":1', b'"version":2')
    journal.write_bytes(newer)
    assert store.resume_unfinished() is None
    assert "newer" in store.problems()[0]
    assert journal.read_bytes() == newer


@pytest.mark.parametrize("damage", [b"\0\0\0\n", b"[]\n", b'{"moves": 3}\n', b"7\n", b'"format"\n'])
def test_a_damaged_file_is_set_aside(store, new_store, journal, damage):
    journal.write_bytes(content := (SAMPLES / "unfinished-v1.jsonl").read_bytes() + damage)
    assert store.resume_unfinished() is None
    assert str(aside := journal.with_suffix(".damaged")) in store.problems()[0]
    assert aside.read_bytes() == content
    assert new_store().close() == []
