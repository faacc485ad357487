import errno
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import pytest

from minesweeper.engine.settings import PRESETS
from minesweeper.play.game import Action
from minesweeper.play.record import Unranked
from minesweeper.play.session import Session
from minesweeper.records import journal
from tests.conftest import ROOT
from tests.records.games import CORNERS, SAMPLES, finish, recorded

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


def saved_file(home):
    (path,) = (home / "unfinished").iterdir()
    return path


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


def test_a_crash_at_any_byte_loses_only_the_move_in_progress(new_store, home, game):
    store = new_store()
    for moves in (1, 2, 3):
        store.save(after(game, moves))
    store.close()
    path = saved_file(home)
    content = path.read_bytes()
    for length in range(content.index(b"\n") + 1, len(content)):
        path.write_bytes(content[:length])
        expected = after(game, content[: length + 1].count(b"\n"))
        if content[length:].startswith(b"\n"):  # just as a failed save leaves the file
            expected = replace(expected, unranked=frozenset({Unranked.REPEATED}))
        assert store.resume_unfinished() == expected
        store.save(game)
        assert store.resume_unfinished() == game
        store.release()
    assert store.problems() == []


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


@pytest.mark.parametrize("damage", [b"\0\0\0\n", b"[]\n", b'{"moves": 3}\n', b"7\n", b'"format"\n'])
def test_a_damaged_game_is_set_aside(store, home, game, damage):
    store.save(game)
    store.close()
    content = saved_file(home).read_bytes() + damage
    saved_file(home).write_bytes(content)
    assert store.resume_unfinished() is None
    assert str(saved_file(home)) in store.problems()[0]
    assert saved_file(home).read_bytes() == content
    assert (store.resume_unfinished(), store.problems()) == (None, [])


def test_version_1_still_opens_and_a_newer_one_is_left_untouched(store, home):
    path = home / "unfinished" / "sample.jsonl"
    path.parent.mkdir()
    content = (SAMPLES / "unfinished-v1.jsonl").read_bytes()
    path.write_bytes(content)
    record = store.resume_unfinished()
    assert ([move.cell for move in record.moves], record.seconds) == ([1, 0], 9.5)
    store.release()
    path.write_bytes(newer := content.replace(b'"version":1', b'"version":2'))
    assert store.resume_unfinished() is None
    assert "newer" in store.problems()[0]
    assert path.read_bytes() == newer


def test_a_full_disk_is_reported_once_and_made_up_for(store, game, monkeypatch):
    class Disk(journal.FileIO):
        room = 10**6

        def write(self, data):
            if not Disk.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            written = super().write(data[: Disk.room])
            Disk.room -= written
            return written

    monkeypatch.setattr(journal, "FileIO", Disk)
    store.save(after(game, 1))
    Disk.room = 20
    store.save(after(game, 2))
    assert "No space left" in store.problems()[0]
    store.save(after(game, 3))
    assert store.problems() == []
    Disk.room = 10**6
    store.save(game)
    assert store.resume_unfinished() == game


def test_a_start_with_nothing_to_resume_never_opens_the_history(store, game, monkeypatch):
    finish(store, recorded(CORNERS, "dig 0"))
    monkeypatch.delattr("sqlite3.connect")
    assert store.resume_unfinished() is None
    assert store.close() == []


def test_a_game_started_with_the_clock_at_1970_opens(store, game):
    game = replace(game, started=datetime.fromisoformat("1969-12-31T19:00:07-05:00"))
    store.save(game)
    assert (store.resume_unfinished(), store.problems()) == (game, [])
