"""The importer of the files in `unfinished/` and `waiting/`, which earlier releases wrote."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from minesweeper.engine.logic import Logic, LogicFault
from minesweeper.play.record import Record, Unranked
from minesweeper.records import history, scores, unfinished
from minesweeper.records.database import is_first_import, transaction
from minesweeper.records.format import Data, NewerVersion, from_data
from minesweeper.records.home import data_folder

MAX_BYTES = 50_000_000  # the longest game, with the clock saved each second for ten days


class _File(NamedTuple):
    order: tuple[int, int]  # among those that had ended, and then by when it was written
    path: Path
    record: Record | None
    has_ended: bool
    row: scores.Row | None
    alike: int | None  # rows with the same time in high_scores.csv, just before Part 5 ran


def import_games(logic: Logic) -> list[str]:
    """Returns what the player should be told. Raises `HistoryError`, and can be repeated."""
    folder, files, problems = data_folder(), [], []
    patterns = "waiting/*/*.v1.json", "waiting/*/*.v1.taken", "unfinished/*.jsonl"
    for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
        try:
            files.append(_read(path))
        except NewerVersion:
            problems.append("A game saved by a newer Minesweeper is left untouched.")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            with suppress(OSError):
                path = path.rename(path.with_suffix(".damaged"))
            problems.append(f"A saved game was damaged, and cannot go on. It is kept as {path}.")
        except OSError as error:
            problems.append(f"The saved game {path} cannot be read: {error.strerror}.")
    for file in sorted(files, key=lambda file: file.order):
        with suppress(LogicFault, OSError):  # it waits for the rules that it was played by
            _import(file, logic)
    return problems


def _read(path: Path) -> _File:
    """Each line is a whole record, a bare row, or the changes since the line before."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("no game is this long")
    is_waiting = path.suffix != ".jsonl"
    *lines, last = path.read_bytes().split(b"\n")
    is_behind = False  # a save that failed took the line break off the last whole line
    with suppress(ValueError):  # a torn line
        if isinstance(json.loads(last), dict):
            lines.append(last)
            is_behind = not is_waiting
    data: Data = {}
    for line in map(json.loads, lines):
        if "format" in line:
            from_data(data := line)  # a newer version is refused before its changes are misread
        else:
            if moves := line.pop("moves", None):
                data["moves"] += moves
            data.update(line)
    record = from_data(data) if "format" in data else None
    has_ended = is_waiting or "ended" in data
    if record and is_behind and not has_ended:
        record = replace(record, unranked=record.unranked | {Unranked.REPEATED})
    cells, row = data.get("row"), None
    if not record and "row" not in data and (data or (last and is_waiting)):
        cells = data | {"project": path.parent.name.removeprefix("scores-")}
    if cells:
        day, seconds = date.fromisoformat(cells["date"]).isoformat(), int(cells["seconds"])
        row = scores.Row(
            str(cells["project"]), str(cells["name"]), day, seconds, bool(cells["won"])
        )
    order = int(data.get("ended", 0)), 0 if is_waiting else path.stat().st_mtime_ns
    return _File(order, path, record, has_ended, row, cells.get("alike") if cells else None)


def _import(file: _File, logic: Logic) -> None:
    record, row, entry = file.record, file.row, None
    if record and file.has_ended:
        entry = history.Entry.of(record, history.replayed(record, logic))
    is_ours = not row or row.project == scores.project(logic)
    if row and is_ours and file.alike is not None and _count_alike(logic, row) > file.alike:
        row = None  # Part 5 had written it
    with transaction(history.History().path, writing=True) as database:
        first = history.same_deal(database, record) if record else None
        if record and first and first.moves != record.moves:
            row = None  # a second ending of one deal
        if record and entry and not first:
            history.insert(database, entry, record)
        if not is_ours:
            return  # only its own project can tell whether the row was written
        if is_first_import(database, f"{file.path.parent.name}/{file.path.name}"):
            if record and not (first or file.has_ended):
                unfinished.write(database, unfinished.new_id(), record)
            if row:
                scores.add_waiting(database, row)
    file.path.unlink()


def _count_alike(logic: Logic, row: scores.Row) -> int:
    path = scores.file_of(logic)
    content = path.read_bytes().replace(b"\0", b"") if path.exists() else b""  # NULs: UTF-16
    return len(re.findall(rb'[,;\t][ "]*%d[ "]*[,;\t]' % row.seconds, content))
