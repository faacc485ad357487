"""The importer of `learning.json`, which earlier releases wrote."""

import json
from datetime import date
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.learning.coach import tallies_from_data
from minesweeper.learning.drills import Drill
from minesweeper.records.database import is_first_import, transaction

MAX_BYTES = 5_000_000


def import_learning(history: Path) -> None:
    """The file beside `history` is taken in once, and stays as it is."""
    path = history.with_name("learning.json")
    if not path.exists():
        return
    with transaction(history) as database:
        if database.execute("SELECT 1 FROM imported WHERE file = ?", (path.name,)).fetchone():
            return
    tables = _read(path)
    with transaction(history, writing=True) as database:
        if is_first_import(database, path.name):  # another window may have come first
            for table, rows in tables.items():
                for row in rows:
                    places = ", ".join("?" * len(row))
                    database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({places})", row)


def _read(path: Path) -> dict[str, list[tuple[object, ...]]]:
    try:
        with path.open("rb") as file:
            data = json.loads(file.read(MAX_BYTES))
        if data["version"] == 1:
            (day, done), games = data["drilled"], data["games"]
            return {
                "lessons": [(str(name),) for name in data["lessons"]],
                "studied": [(key, json.dumps(tallies_from_data(games[key]))) for key in games],
                "drills": [Drill.from_row(*row).row for row in data["drills"]],
                "drilled": [(date.fromisoformat(day).isoformat(), int(done))],
            }
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged. Move it away to start afresh.") from None
    raise InputError(f"{path} is from a newer Minesweeper, so it is left untouched.")
