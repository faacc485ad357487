import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime
from math import inf

import pytest

from minesweeper.engine.settings import PRESETS
from minesweeper.play.game import Action
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session
from minesweeper.records import unfinished
from minesweeper.records.database import transaction
from tests.conftest import ROOT
from tests.records.games import CORNERS, finish, recorded
from tests.records.interrupted import Disk, full

PLAYS_UNTIL_KILLED = """
from minesweeper.engine.logic import default_logic
from minesweeper.engine.settings import Settings
from minesweeper.records.store import GameStore
from minesweeper.play.session import Action, Session

store, session = GameStore(default_logic()), Session(Settings(3, 3, 2), name="A", mines=[0, 8])
for action, cell in (Action.DIG, 1), (Action.FLAG, 0), (Action.FLAG, 8):
    session.play(action, cell)
    store.save(session.record)
print("saved", flush=True)
input()
"""


def after(record, moves):
    return replace(record, moves=record.moves[:moves], seconds=record.moves[moves - 1].seconds)


@pytest.fixture
def game():
    return recorded(CORNERS, "dig 1, flag 0, chord 1, flag 8")


def test_a_first_start_has_nothing_to_resume_and_writes_nothing(store, home):
    assert store.resume_unfinished() is None
    store.save(Session(PRESETS["beginner"], name="A").record)
    assert store.close() == []
    assert not list(home.iterdir())


def test_the_clock_is_where_it_was_across_a_restart(new_store):
    now = [0.0]
    first, session = new_store(), Session(PRESETS["expert"], name="A", clock=lambda: now[0])
    for action, cell in (Action.FLAG, 0), (Action.DIG, 200):
        session.play(action, cell)
        first.save(session.record)
    now[0] += 5
    session.unranked.add(Unranked.ASSISTED)
    first.save(session.record)
    first.close()
    now[0] += 60
    resumed = Session.from_record(new_store().resume_unfinished(), clock=lambda: now[0])
    assert resumed.paused
    assert resumed.record == replace(session.record, seconds=5)
    resumed.resume()
    now[0] += 2
    assert resumed.seconds == 7


def test_a_killed_window_loses_nothing_and_lets_go_of_its_game(store):
    command = [sys.executable, "-c", PLAYS_UNTIL_KILLED]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline().strip() == b"saved"
        assert store.resume_unfinished() is None
        child.kill()
    assert [move.cell for move in store.resume_unfinished().moves] == [1, 0, 8]


def test_a_crash_at_any_byte_loses_only_the_move_in_progress(store, home, game, tmp_path):
    log = home / "history.sqlite3-wal"
    finish(store, recorded(CORNERS, "dig 0"))  # makes the database
    ends = []
    for moves in (1, 2, 3, 4):
        store.save(after(game, moves))
        ends.append(log.stat().st_size)
    content, (id,) = log.read_bytes(), unfinished.ids(store.history.path)
    for length in {*range(ends[0], len(content), 97), *ends, *(end - 1 for end in ends[1:])}:
        copy = shutil.copy(store.history.path, tmp_path / f"{length}.sqlite3")
        copy.with_suffix(".sqlite3-wal").write_bytes(content[:length])
        assert unfinished.read(copy, id) == after(game, sum(end <= length for end in ends))


def test_the_game_played_last_is_offered_first(new_store, game):
    one, other = new_store(), new_store()
    one.save(after(game, 1))
    other.save(recorded(CORNERS, "dig 5"))
    one.save(after(game, 2))
    one.close()
    other.close()
    assert new_store().resume_unfinished() == after(game, 2)


def test_the_last_window_leaves_a_database_that_can_be_read_without_writing(store, game):
    store.save(game)
    store.close()
    with transaction(store.history.path) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_two_windows_keep_and_resume_a_game_each(new_store, game):
    other = recorded(CORNERS, "dig 5")
    left, right = new_store(), new_store()
    left.save(game)
    assert right.resume_unfinished() is None
    right.save(other)
    left.close()
    right.close()
    assert {left.resume_unfinished(), right.resume_unfinished()} == {game, other}
    assert new_store().resume_unfinished() is None


def test_a_finished_game_is_not_offered_again(store):
    game = recorded(CORNERS, "dig 2, dig 6")
    store.save(after(game, 1))
    finish(store, game)
    store.save(game)
    assert store.resume_unfinished() is None
    assert [entry.outcome for entry in store.history.games()] == ["won"]


def test_starting_another_game_abandons_the_saved_one(store, game):
    store.save(game)
    store.save(recorded(CORNERS, ""))
    (entry,) = store.history.games()
    assert (entry.outcome, store.history.record(entry.id)) == ("abandoned", game)
    assert store.resume_unfinished() is None


def test_flags_without_a_dig_are_not_a_game_to_abandon(store):
    store.save(recorded(CORNERS, "flag 0"))
    store.abandon()
    assert store.history.count() == 0


@pytest.mark.parametrize(
    "damage",
    [
        "unfinished SET record = '[]'",
        "unfinished SET record = x'00'",
        "steps SET action = 'jump'",
        "steps SET action = 'dig', cell = 99, seconds = 9",
        "steps SET clock = 'late'",
    ],
)
def test_a_damaged_game_is_set_aside(store, game, damage):
    finish(store, recorded(CORNERS, "dig 0"))
    store.save(game)
    store.close()
    with transaction(store.history.path, writing=True) as database:
        database.execute(f"UPDATE {damage}")
    assert store.resume_unfinished() is None
    assert "damaged" in store.problems()[0]
    assert (store.resume_unfinished(), store.problems(), store.history.count()) == (None, [], 1)


def test_a_full_disk_is_reported_once_and_made_up_for(store, game, monkeypatch):
    (disk := Disk(inf, full)).install(monkeypatch.setattr)
    store.save(after(game, 1))
    disk.at = 0
    store.save(after(game, 2))
    assert "disk is full" in store.problems()[0]
    store.save(after(game, 3))
    assert store.problems() == []
    disk.at = inf
    store.save(game)
    assert store.resume_unfinished() == game


def test_a_start_with_nothing_to_resume_changes_nothing(store):
    finish(store, recorded(CORNERS, "dig 0"))
    before = store.history.path.read_bytes()
    assert store.resume_unfinished() is None
    assert store.close() == []
    assert store.history.path.read_bytes() == before


def test_a_game_started_with_the_clock_at_1970_opens(store, game):
    game = replace(game, started=datetime.fromisoformat("1969-12-31T19:00:07-05:00"))
    store.save(game)
    assert (store.resume_unfinished(), store.problems()) == (game, [])
