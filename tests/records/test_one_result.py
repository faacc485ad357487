"""One deal gives one result in the history and in high_scores.csv, whatever interrupts it."""

import io
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count
from math import inf

import pytest

from minesweeper.console.play import ConsoleGame
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Move
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session
from minesweeper.records.database import transaction
from minesweeper.records.format import to_data
from minesweeper.records.scores import project
from minesweeper.records.statistics import statistics
from tests.conftest import ROOT
from tests.records.games import CORNERS, SAMPLES, classic_loss, finish, loss, recorded, win
from tests.records.interrupted import KILLED, Disk, full

EARLIER = "Zoë,2020-01-01,77,False"  # much like the row that is to come
ONE_RESULT = (["lost"], [["Zoë", "77", "False"]], [])


@pytest.fixture
def scores(logic_file):
    return logic_file.with_name("high_scores.csv")


@pytest.fixture
def begin(new_store, home, scores):
    """Start afresh, with the game saved one move before its end."""

    def begin():
        shutil.rmtree(home)
        scores.write_text(EARLIER + "\n", encoding="utf-8")
        store = new_store()
        store.save(classic_loss(moves=1))
        return store

    return begin


@pytest.fixture
def results(store, scores):
    """The history's endings, the new rows without their dates, and all that is left over."""

    def results():
        earlier, *rows = scores.read_text(encoding="utf-8").splitlines()
        assert earlier == EARLIER
        cells = [[name, *rest] for name, _, *rest in (row.split(",") for row in rows)]
        with transaction(store.history.path) as database:
            tables = "unfinished", "steps", "waiting"
            left = [row for name in tables for row in database.execute(f"SELECT * FROM {name}")]
        return [it.outcome for it in store.history.games()], cells, left

    return results


def is_killed(logic_file, at):
    command = [sys.executable, "-m", "tests.records.interrupted", str(logic_file), str(at)]
    code = subprocess.run(command, cwd=ROOT, check=False).returncode
    assert code in (0, KILLED)
    return code == KILLED


@pytest.mark.slow
def test_a_process_stopped_at_any_write_leaves_one_result(begin, new_store, results, logic_file):
    resumed = []
    for at in count(1):
        begin().close()
        was_killed = is_killed(logic_file, at)
        store = new_store()
        resumed.append(record := store.resume_unfinished())
        if record:  # the last move never reached the disk
            assert (record, results()[:2]) == (classic_loss(moves=1), ([], []))
            finish(store, classic_loss())
        assert results() == ONE_RESULT, at
        if not was_killed:
            break
    assert resumed[0] and resumed.count(None) > 8


OTHER_FORMAT = """
def write_score(name, date, seconds, won):
    with open("high_scores.csv", "a", encoding="utf-8") as file:
        file.write(f"{name} took {seconds}s\\n")
"""


@pytest.mark.slow
def test_a_part_5_with_a_format_of_its_own_writes_once_despite_a_stop(begin, scores, logic_file):
    with logic_file.open("a", encoding="utf-8") as file:
        file.write(OTHER_FORMAT)
    for at in count(1):
        begin().close()
        was_killed = is_killed(logic_file, at)
        assert not is_killed(logic_file, 1000)
        assert scores.read_text(encoding="utf-8").splitlines() == [EARLIER, "Zoë took 77s"], at
        if not was_killed:
            break
    assert at > 8


@pytest.mark.slow
def test_a_waiting_row_of_version_1_arrives_once_despite_a_stop(
    new_store, store, home, scores, logic_file
):
    folder = home / "waiting" / f"scores-{project(store.logic)}"
    folder.mkdir(parents=True)
    for at in count(1):
        scores.write_bytes(b"")
        shutil.copy(SAMPLES / "waiting-scores.v1.json", folder / f"{at}.v1.json")
        was_killed = is_killed(logic_file, at)
        assert new_store().close() == []
        assert scores.read_text(encoding="utf-8") == "Zoë,2026-12-25,3,True\n", at
        if not was_killed:
            break
    assert at > 4


@pytest.mark.parametrize("is_freed_in_time", [True, False])
def test_a_disk_that_fills_at_any_write_leaves_one_result(
    begin, new_store, results, monkeypatch, is_freed_in_time
):
    for at in count(1):
        window, disk = begin(), Disk(inf, full)
        window.release()
        with monkeypatch.context() as patches:
            disk.install(patches.setattr)
            window.resume_unfinished()
            disk.at = at
            finish(window, classic_loss())
            writes = disk.writes
            if is_freed_in_time:
                disk.at = inf
            said = " ".join(window.close())
        for ended in window._ended:  # as the end of the process would
            ended.saved.close()
        store = new_store()
        if record := store.resume_unfinished():  # not even the last move found room
            assert not is_freed_in_time and "could not be kept" in said
            assert record.unranked == {Unranked.REPEATED}
            finish(store, replace(classic_loss(), unranked=record.unranked))
            assert results() == (["lost"], [], [])
        else:
            assert results() == ONE_RESULT, at
        if writes < at:
            break
    assert at > 10


def test_odds_taken_with_a_full_disk_leave_the_game_unranked(store, new_store, monkeypatch):
    (disk := Disk(inf, full)).install(monkeypatch.setattr)
    store.save(game := classic_loss(moves=1))
    disk.at = 0
    store.save(replace(game, unranked=frozenset({Unranked.ASSISTED})))
    store.close()
    disk.at = inf
    for _ in range(2):  # and the mark is still there once the game is saved again
        window = new_store()
        window.save(record := window.resume_unfinished())
        assert (record.moves, record.unranked) == (game.moves, {Unranked.REPEATED})
        window.close()


def test_an_earlier_releases_copy_put_back_after_the_loss_is_not_resumed(
    begin, store, results, home
):
    finish(begin(), classic_loss())
    (home / "unfinished").mkdir()
    (home / "unfinished" / "copy.jsonl").write_text(json.dumps(to_data(classic_loss(1))) + "\n")
    assert store.resume_unfinished() is None
    assert results() == ONE_RESULT


def test_a_second_ending_of_a_deal_counts_nowhere(begin, new_store, results):
    finish(window := begin(), lost := classic_loss())
    finish(window, lost)
    won = replace(lost, moves=(lost.moves[0], Move(Action.DIG, 255, 77.0)))
    assert not finish(new_store(), won).personal_best
    assert results() == ONE_RESULT


def streaks(store):
    found = statistics(store.history, Settings(3, 3, 2))
    return found.streak, found.best_streak


def test_taking_a_hint_does_not_save_a_streak(store):
    helped = {"unranked": [Unranked.ASSISTED]}
    for game in win(), win(**helped), loss(unranked=[Unranked.SEEDED]), win():
        finish(store, game)
    assert streaks(store) == (2, 2)
    store.save(recorded(CORNERS, "dig 1", **helped))
    store.abandon()
    assert streaks(store) == (0, 2)
    assert finish(store, win()).streak == 1


def test_quitting_the_console_ends_the_streak(store, monkeypatch):
    finish(store, win())
    session = Session.from_record(recorded(CORNERS, ""), logic=store.logic)
    monkeypatch.setattr("sys.stdin", io.StringIO("1,2\nq\n1,1\n"))
    with pytest.raises(EOFError):
        ConsoleGame(session, store).play()
    assert not session.game.over
    assert (streaks(store), store.resume_unfinished()) == ((0, 1), None)
