"""Every local game that has ended."""

import zlib
from pathlib import Path
from typing import NamedTuple

from minesweeper.records import tables
from minesweeper.records.database import HistoryError, transaction
from minesweeper.records.entry import Entry
from minesweeper.records.home import data_folder
from minesweeper.records.record import Record
from minesweeper.records.statistics import Statistics, fastest, present_streak, statistics

__all__ = ["History", "HistoryError", "Standing"]

FILE_NAME = "history.sqlite3"


class Standing(NamedTuple):
    """Where a game leaves the player on its type of board."""

    personal_best: bool = False
    previous_best: float | None = None
    streak: int = 0


class History:
    """Any method may raise `HistoryError`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / FILE_NAME

    def add(self, entry: Entry, record: Record) -> Standing:
        """A game that is already here stays as it is."""
        with transaction(self.path, writing=True) as database:
            before = fastest(database, entry.board_type, 1)
            best = before[0].result.seconds if before else None
            tables.insert(database, entry, record)
            is_faster = best is None or entry.result.seconds < best
            is_best = entry.ranked and entry.result.won and is_faster
            return Standing(is_best, best, present_streak(database, entry.board_type))

    def board_types(self) -> list[str]:
        """The most recently played first."""
        # Hops from each type to the next in the index, where GROUP BY would visit every game.
        query = """WITH RECURSIVE types(kind) AS (
                SELECT min(board_type) FROM games UNION ALL
                SELECT (SELECT min(board_type) FROM games WHERE board_type > kind)
                FROM types WHERE kind NOTNULL)
            SELECT kind FROM types WHERE kind NOTNULL
            ORDER BY (SELECT max(id) FROM games WHERE board_type = kind) DESC"""
        with transaction(self.path) as database:
            return [board_type for (board_type,) in database.execute(query)]

    def count(self, board_type: str | None = None) -> int:
        with transaction(self.path) as database:
            return tables.count(database, board_type)

    def games(self, board_type: str | None = None, offset: int = 0, limit: int = 20) -> list[Entry]:
        """The newest first."""
        page = f"{tables.of_type(board_type)} ORDER BY id DESC LIMIT :limit OFFSET :offset"
        with transaction(self.path) as database:
            return tables.entries(database, page, type=board_type, limit=limit, offset=offset)

    def record(self, id: int) -> Record:
        with transaction(self.path) as database:
            row = database.execute("SELECT json_zlib FROM records WHERE id = ?", (id,)).fetchone()
        if row is None:
            raise HistoryError("This game is no longer in the history.")
        try:
            return tables.unpack(row[0])
        except (zlib.error, ValueError, TypeError) as error:
            raise HistoryError(f"This game's moves cannot be read: {error}.") from error

    def statistics(self, board_type: str) -> Statistics:
        with transaction(self.path) as database:
            return statistics(database, board_type)

    def fastest(self, board_type: str, limit: int) -> list[Entry]:
        """The best ranked wins, without the cost of the other statistics."""
        with transaction(self.path) as database:
            return fastest(database, board_type, limit)
