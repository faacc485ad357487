"""The history filtered and sorted, a page at a time or as a CSV file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import Path

from minesweeper.engine.settings import Settings
from minesweeper.engine.spreadsheet import as_csv, inert
from minesweeper.records.database import transaction
from minesweeper.records.files import records_folder, save_new
from minesweeper.records.history import Entry, History, Outcome, read_entries

BATCH = 500  # games read at once: a longer read would keep another window from storing its game
# What each column sorts by, and whether its highest come first.
ORDERS = {
    "Result": ("ending || ifnull(verdict, '')", True),
    "Board": ("printf('%3d%s', substr(board_type, 2), board_type)", False),  # by rows, then key
    "Name": ("lower(name)", False),
    "Played": ("julianday(played)", True),  # as text, time zones would be out of order
    "Time": ("seconds", False),
    "3BV": ("bbbv", True),
    "3BV/s": ("bbbv_done / seconds", True),
    "Efficiency": ("1.0 * bbbv_done / max(clicks, 1)", True),
}


@dataclass(frozen=True)
class Listing:
    """Which games, and in what order. None lets every game through."""

    board: Settings | None = None
    outcome: Outcome | None = None
    ranked: bool | None = None
    name: str | None = None
    since: date | None = None
    column: str = "Played"
    descending: bool = True

    def sorted_by(self, column: str) -> "Listing":
        """The same column again turns the order round."""
        descending = not self.descending if column == self.column else ORDERS[column][1]
        return replace(self, column=column, descending=descending)

    def ids(self, history: History) -> list[int]:
        """Among equals the newest comes first. Games without a speed come last either way."""
        midnight = self.since and datetime.combine(self.since, time()).astimezone().isoformat()
        tests = {
            "+board_type = ?": self.board and self.board.key,  # + : a scan beats the index here
            "ending = ?": self.outcome and self.outcome.value,
            "(unranked = '') = ?": self.ranked,
            "name = ?": self.name,
            "julianday(played) >= julianday(?)": midnight,
        }
        chosen = {test: value for test, value in tests.items() if value is not None}
        order = "DESC" if self.descending else "ASC"
        key = f"ifnull({ORDERS[self.column][0]}, {'-' if self.descending else ''}1e999)"
        query = f"""SELECT id FROM games WHERE {" AND ".join(chosen) or 1}
            ORDER BY {key} {order}, id DESC"""
        with transaction(history.path) as database:
            return [id for (id,) in database.execute(query, [*chosen.values()])]


def entries(history: History, ids: Sequence[int]) -> Iterator[Entry]:
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        with transaction(history.path) as database:
            which = f"WHERE id IN ({','.join(map(str, batch))})"
            found = {entry.id: entry for entry in read_entries(database, which)}
        yield from (found[id] for id in batch if id in found)


def save_csv(history: History, ids: Sequence[int]) -> Path:
    """Write a new file beside the saved games, and return where it is."""
    title = cache(attrgetter("board_type"))  # slow to word, and most games share a few
    rows = chain([_HEADER], (_row(entry, title(entry.board)) for entry in entries(history, ids)))
    return save_new(records_folder() / f"history-{date.today()}.csv", as_csv(rows), "the history")


_HEADER = (
    *("played", "name", "board", "result", "why lost", "ranked", "seconds"),
    *("3BV", "3BV cleared", "clicks", "3BV/s", "efficiency", "notes"),
)


def _row(entry: Entry, board: str) -> tuple[object, ...]:
    result = entry.result
    return (
        f"{entry.played:%Y-%m-%d %H:%M:%S}",
        *(inert(entry.name), board, entry.outcome.value),
        entry.outcome_text if entry.verdict else "",
        "no" if entry.unranked else "yes",
        *(round(result.seconds, 3), result.bbbv, result.bbbv_done, result.clicks),
        *(result.speed and round(result.speed, 3), round(result.efficiency, 3)),
        ", ".join(entry.marks),
    )
