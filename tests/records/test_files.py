import json
from dataclasses import replace
from pathlib import Path

import pytest

from minesweeper.cli import main
from minesweeper.engine.errors import InputError
from minesweeper.records.files import open_record, records_folder, save_record
from tests.records.games import SAMPLES, win


def test_a_saved_game_opens_as_imported_and_overwrites_nothing(home):
    record = win()
    first, second = save_record(record), save_record(record)
    assert first.parent == home / "records"
    assert second.name == f"{first.stem}-2.json"
    assert open_record(first) == replace(record, unranked={"imported"})


def test_games_are_saved_under_documents_where_there_is_one(tmp_path, monkeypatch):
    monkeypatch.delenv("MINESWEEPER_HOME")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    (tmp_path / "Documents").mkdir()
    assert records_folder() == tmp_path / "Documents" / "Minesweeper"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"cannot save the game in .*games"):
        save_record(win(), tmp_path / "file" / "games")


def test_replay_json_prints_the_figures_and_the_review_and_keeps_nothing(capsys, home):
    assert main(["replay", str(SAMPLES / "record-v1.json"), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    figures = [printed[key] for key in ("rows", "cols", "mines", "won", "seconds", "bbbv")]
    assert figures == [3, 4, 2, True, 4.125, 2]
    assert [it["move"] for it in printed["review"]] == [0, 2, 3]
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing.json", "cannot read"), (".", "a folder"), ("history-v1.sqlite3", "JSON record")],
)
def test_replay_refuses_a_bad_file_in_one_line(capsys, name, cause):
    assert main(["replay", str(SAMPLES / name)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
