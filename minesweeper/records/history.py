"""Every local game that has ended, in an SQLite file."""

import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from sqlite3 import Connection, Cursor
from typing import NamedTuple

from minesweeper.engine.logic import Logic, LogicFault
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Game, Status
from minesweeper.play.record import Record, Result, Unranked
from minesweeper.records.database import FILE_NAME, transaction
from minesweeper.records.database import HistoryError as HistoryError
from minesweeper.records.format import from_data, to_data
from minesweeper.records.home import data_folder

IS_RANKED = "board_type = :key AND unranked = ''"
IN_ORDER = "games INDEXED BY games_in_order"  # left alone, SQLite would sort

_COLUMNS = """played, board_type, name, ending, unranked, verdict,
    seconds, bbbv, bbbv_done, clicks, used_flags"""


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Entry:
    played: datetime
    board: Settings  # its type, without what may differ from game to game
    name: str
    outcome: Outcome
    result: Result
    unranked: frozenset[Unranked]
    verdict: str | None  # the solver's `Assessment` for the dig that lost the game
    id: int = 0  # given by the history

    @classmethod
    def of(cls, record: Record, game: Game) -> "Entry":
        """`game` is the board after the record's last move."""
        outcomes = {Status.WON: Outcome.WON, Status.LOST: Outcome.LOST}
        return cls(
            played=record.started,
            board=Settings.from_key(record.settings.key),
            name=record.name,
            outcome=outcomes.get(game.status, Outcome.ABANDONED),
            result=Result.of(game, record.moves, record.seconds),
            unranked=record.unranked,
            verdict=_verdict(game, record) if game.exploded else None,
        )

    @property
    def outcome_text(self) -> str:
        from minesweeper.solver.grading import Assessment  # games start without the solver

        return Assessment(self.verdict).as_a_loss if self.verdict else self.outcome.capitalize()

    @property
    def marks(self) -> tuple[str, ...]:
        no_flags = () if self.result.used_flags else ("no flags",)
        return (*no_flags, *sorted(reason.value for reason in self.unranked))


def replayed(record: Record, logic: Logic) -> Game:
    """The last board of a game that may have been played by other rules. Raises `LogicFault`."""
    game = record.played_out(logic)
    if game.won_too_soon and not record.unranked:
        raise LogicFault("game_logic.py", "check_win_condition", None, "it wins too soon")
    return game


def _verdict(game: Game, record: Record) -> str | None:
    from minesweeper.play.review import loss_verdict  # games start without the solver

    found = loss_verdict(game, record.moves[-1])
    return found.assessment.value if found else None


class Standing(NamedTuple):
    """Where a game leaves the player on its type of board."""

    personal_best: bool = False
    previous_best: float | None = None
    streak: int = 0


class History:
    """Any method may raise `HistoryError`. A `board` stands for all boards of its type."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / FILE_NAME

    def board_types(self) -> list[Settings]:
        """The most recently played first."""
        # Hops from each type to the next in the index, where GROUP BY would visit every game.
        query = """WITH RECURSIVE types(kind) AS (
                SELECT min(board_type) FROM games UNION ALL
                SELECT (SELECT min(board_type) FROM games WHERE board_type > kind)
                FROM types WHERE kind NOTNULL)
            SELECT kind FROM types WHERE kind NOTNULL
            ORDER BY (SELECT max(id) FROM games WHERE board_type = kind) DESC"""
        with transaction(self.path) as database:
            return [Settings.from_key(key) for (key,) in database.execute(query)]

    def names(self) -> list[str]:
        with transaction(self.path) as database:
            rows = database.execute("SELECT DISTINCT name FROM games")
            return sorted((str(name) for (name,) in rows), key=str.casefold)

    def count(self) -> int:
        with transaction(self.path) as database:
            return int(database.execute("SELECT count(*) FROM games").fetchone()[0])

    def games(self, limit: int = 20, min_clicks: int = 0) -> list[Entry]:
        """The newest first."""
        which = "WHERE clicks >= :clicks ORDER BY id DESC LIMIT :limit"
        with transaction(self.path) as database:
            return read_entries(database, which, limit=limit, clicks=min_clicks)

    def seeded(self) -> list[Entry]:
        """The games whose mines could be known, the oldest first."""
        which = "WHERE instr(unranked, :word) ORDER BY id"
        with transaction(self.path) as database:
            return read_entries(database, which, word=Unranked.SEEDED.value)

    def record(self, id: int, most_moves: int | None = None) -> Record:
        with transaction(self.path) as database:
            row = database.execute("SELECT json_zlib FROM records WHERE id = ?", (id,)).fetchone()
        if row is None:
            raise HistoryError("This game is no longer in the history.")
        return _unpacked(row[0], most_moves)

    def rename(self, old: str, new: str) -> None:
        """In the lists, and only for games that were played here."""
        query = "UPDATE games SET name = ? WHERE name = ? AND NOT instr(unranked, ?)"
        with transaction(self.path, writing=True) as database:
            database.execute(query, (new, old, Unranked.IMPORTED.value))

    def fastest(self, board: Settings, limit: int) -> list[Entry]:
        with transaction(self.path) as database:
            return fastest(database, board, limit)


def add(database: Connection, entry: Entry, record: Record) -> Standing:
    before = fastest(database, entry.board, 1)
    insert(database, entry, record)
    streak = streaks(endings(database, entry.board))[-1]
    best = before[0].result.seconds if before else None
    is_faster = best is None or entry.result.seconds < best
    return Standing(entry.result.won and not entry.unranked and is_faster, best, streak)


def endings(database: Connection, board: Settings) -> str:
    """Each game as a letter, the oldest first: `w`on, `l`ost or `a`bandoned if it is ranked.

    Of the others, `h` is one that had help and was still not won, and `u` is the rest.
    """
    query = f"""SELECT group_concat(letter, '') FROM (
        SELECT CASE WHEN unranked = '' THEN substr(ending, 1, 1)
            WHEN unranked = '{Unranked.ASSISTED}' AND ending != 'won' THEN 'h'
            ELSE 'u' END AS letter
        FROM {IN_ORDER} WHERE board_type = ? ORDER BY id)"""
    return database.execute(query, (board.key,)).fetchone()[0] or ""


def streaks(letters: str) -> list[int]:
    """Help taken in a game that is then lost or left does not save the streak."""
    return [run.count("w") for run in re.split("[lah]", letters)]


def same_deal(database: Connection, record: Record) -> Record | None:
    """How this deal ended, if it has. Older fingerprints took in the moves, so cannot tell."""
    query = "SELECT json_zlib FROM games JOIN records USING (id) WHERE played = ?"
    for (packed,) in database.execute(query, (record.started.isoformat(),)).fetchall():
        if (first := _unpacked(packed)).mines == record.mines:
            return first
    return None


def _unpacked(packed: bytes, most_moves: int | None = None) -> Record:
    try:
        data = json.loads(zlib.decompress(packed))
        return from_data(data | {"moves": data["moves"][:most_moves]})
    except (zlib.error, ValueError, TypeError, KeyError) as error:
        raise HistoryError(f"This game's moves cannot be read: {error}.") from error


def insert(database: Connection, entry: Entry, record: Record) -> None:
    deal = [record.started.isoformat(), sorted(record.mines or ())]
    added = insert_entry(database, entry, hashlib.sha256(json.dumps(deal).encode()).digest()[:16])
    if added.rowcount:
        packed = zlib.compress(json.dumps(to_data(record)).encode())
        database.execute("REPLACE INTO records VALUES (?, ?)", (added.lastrowid, packed))


def insert_entry(database: Connection, entry: Entry, fingerprint: object) -> Cursor:
    result = entry.result
    row = (
        *(fingerprint, entry.played.isoformat(), entry.board.key, entry.name, entry.outcome.value),
        *(",".join(sorted(entry.unranked)), entry.verdict),
        *(result.seconds, result.bbbv, result.bbbv_done, result.clicks, result.used_flags),
    )
    places = ", ".join("?" * len(row))
    query = f"INSERT OR IGNORE INTO games (fingerprint, {_COLUMNS}) VALUES ({places})"
    return database.execute(query, row)


def fastest(database: Connection, board: Settings, limit: int) -> list[Entry]:
    """The best ranked wins."""
    wins = f"WHERE {IS_RANKED} AND ending = 'won' ORDER BY seconds, id LIMIT :limit"
    return read_entries(database, wins, key=board.key, limit=limit)


def read_entries(database: Connection, which: str, **values: object) -> list[Entry]:
    rows = database.execute(f"SELECT id, {_COLUMNS} FROM games {which}", values)
    board_of = cache(Settings.from_key)
    return [
        Entry(
            id=id,
            played=datetime.fromisoformat(played),
            board=board_of(key),
            name=str(name),
            outcome=Outcome(ending),
            unranked=frozenset(Unranked(word) for word in str(unranked).split(",") if word),
            verdict=verdict,
            result=_result(ending, *figures),
        )
        for id, played, key, name, ending, unranked, verdict, *figures in rows
    ]


def _result(ending: str, seconds: float, bbbv: int, done: int, clicks: int, flags: int) -> Result:
    won = ending == Outcome.WON
    return Result(won, float(seconds), int(bbbv), int(done), int(clicks), bool(flags))
