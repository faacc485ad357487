"""What is kept of a player's learning: the lessons done, the coach's tallies and the drills."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.wording import counted
from minesweeper.learning import coach
from minesweeper.learning.coach import Advice, Decision, Tally
from minesweeper.learning.drills import Drill
from minesweeper.learning.earlier import import_learning
from minesweeper.learning.exercise import Exercise
from minesweeper.learning.lessons import BOARDS, LESSONS, Lesson
from minesweeper.play.record import Unranked
from minesweeper.records.database import HistoryError, transaction
from minesweeper.records.history import History
from minesweeper.solver.frames import Technique

LATEST_GAMES = 200  # older ones say little of the player as they are now
MAX_CELLS = 1_000  # a larger board takes too long to look over
MAX_DRILLS = 500
DRILLS_A_DAY = 10  # at half a minute each
BATCH_SECONDS = 1
_NOT_THEIR_OWN = {Unranked.IMPORTED, Unranked.REPEATED, Unranked.FAULTY_RULES}
# Those that are learnt go first, then those never tried, and the oldest of each.
_DROP_SPARE_DRILLS = """DELETE FROM drills WHERE rowid NOT IN (
    SELECT rowid FROM drills ORDER BY due IS NULL, due IS ?, rowid DESC LIMIT ?)"""


class Progress:
    """It is all in the history's database, so windows can share it. Methods raise `InputError`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = History(folder).path

    # Lessons

    def lessons_done(self) -> set[str]:
        return {name for (name,) in self._rows("SELECT name FROM lessons")}

    def next_lesson(self) -> Lesson | None:
        done = self.lessons_done()
        return next((lesson for name, lesson in LESSONS.items() if name not in done), None)

    def next_board(self, lesson: Lesson) -> int:
        """Where the lesson was left."""
        rows = self._rows("SELECT solved FROM lessons_begun WHERE name = ?", lesson.name)
        return next((solved for (solved,) in rows if solved in range(BOARDS)), 0)

    def solved(self, lesson: Lesson, board: int) -> None:
        """Boards are played in order. After the last, the lesson is done and would start over."""
        with self._transaction(writing=True) as database:
            row = lesson.name, (board + 1) % BOARDS
            database.execute("REPLACE INTO lessons_begun VALUES (?, ?)", row)
            if board + 1 == BOARDS:
                database.execute("INSERT OR IGNORE INTO lessons VALUES (?)", (lesson.name,))

    # The coach

    def study(self, history: History) -> int:
        """Look over some of the latest games, oldest first. Returns how many are still to see."""
        latest = {
            f"{entry.played.isoformat()} {entry.id}": entry
            for entry in history.games(LATEST_GAMES, min_clicks=2)  # the first dig is no decision
            if entry.board.cells <= MAX_CELLS and _NOT_THEIR_OWN.isdisjoint(entry.unranked)
        }
        seen = {game for (game,) in self._rows("SELECT game FROM studied")}
        unseen = [key for key in latest if key not in seen]
        games: dict[str, dict[str, Tally]] = {}
        drills: list[Drill] = []
        deadline = time.monotonic() + BATCH_SECONDS
        while unseen and time.monotonic() < deadline:
            key, decisions = unseen.pop(), list[Decision]()
            with suppress(MinesweeperError):  # one unreadable game must not silence the coach
                decisions = coach.decisions(history.record(latest[key].id))
            games[key] = coach.tallies(decisions)
            drills += [
                Drill.of(decision)
                for decision in decisions
                if decision.is_missed or _is_slow_deduction(decision)
            ]
        if games:
            with self._transaction(writing=True) as database:
                for key, tallies in games.items():
                    database.execute(
                        "REPLACE INTO studied VALUES (?, ?)", (key, json.dumps(tallies))
                    )
                for key in seen - latest.keys():
                    database.execute("DELETE FROM studied WHERE game = ?", (key,))
                for drill in drills:  # a slip undoes what was learnt
                    _keep(database, drill)
                database.execute(_DROP_SPARE_DRILLS, (str(date.min), MAX_DRILLS))
        return len(unseen)

    def advice(self, is_studying: bool = False) -> Advice:
        with self._transaction() as database:
            rows = database.execute("SELECT tallies FROM studied")
            games = [coach.tallies_from_data(json.loads(text)) for (text,) in rows]
        return coach.advise([game for game in games if game], is_studying)

    # Drills

    def drills(self) -> list[Drill]:
        """The oldest first."""
        with self._transaction() as database:
            rows = database.execute("SELECT * FROM drills ORDER BY rowid")
            return [Drill.from_row(*row) for row in rows]

    def drills_due(self, today: date) -> list[Drill]:
        """Those that are coming back go before new ones, and the techniques take turns."""
        turns: dict[Technique, int] = {}

        def place(drill: Drill) -> tuple[bool, int]:
            turns[drill.technique] = turns.get(drill.technique, 0) + 1
            return drill.due == date.min, turns[drill.technique]

        due = sorted(
            (drill for drill in self.drills() if drill.due and drill.due <= today), key=place
        )
        return due[: max(DRILLS_A_DAY - self._drilled_on(today), 0)]

    def drills_note(self, today: date) -> str:
        if count := len(self.drills_due(today)):
            minutes = "a minute" if count < 3 else f"{(count + 1) // 2} minutes"
            return f"{counted(count, 'drill')} for today, about {minutes}."
        done = "Done for today." if self._drilled_on(today) else "No drills today."
        if not (dates := [drill.due for drill in self.drills() if drill.due]):
            return f"{done} Each mistake or long pause in your games becomes one."
        return f"{done} The next is due {_in_days(min(dates), today)}."

    def drilled(self, drill: Drill, exercise: Exercise, seconds: float, today: date) -> str:
        """Returns what becomes of it."""
        drill = drill.after(exercise.is_clean, seconds, today)
        count = "INSERT INTO drilled VALUES (?, 1) ON CONFLICT (day) DO UPDATE SET done = done + 1"
        with self._transaction(writing=True) as database:
            _keep(database, drill)
            database.execute(count, (str(today),))
        if drill.due:
            return f"It comes back {_in_days(drill.due, today)}."
        return "Quick and right again, so this one is learnt."

    def _drilled_on(self, day: date) -> int:
        return sum(
            done for (done,) in self._rows("SELECT done FROM drilled WHERE day = ?", str(day))
        )

    # The database

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self, *, writing: bool = False) -> Iterator[Connection]:
        try:
            import_learning(self.path)
            with transaction(self.path, writing=writing) as database:
                yield database
        except HistoryError as error:
            raise InputError(str(error)) from error


def _keep(database: Connection, drill: Drill) -> None:
    """A drill that is already there keeps its place in the order."""
    query = """INSERT INTO drills VALUES (?, ?, ?, ?) ON CONFLICT (puzzle) DO UPDATE
        SET technique = excluded.technique, due = excluded.due, streak = excluded.streak"""
    database.execute(query, drill.row)


def _is_slow_deduction(decision: Decision) -> bool:
    """Time spent on a guess that turns out fair leaves nothing to drill."""
    return decision.is_slow and bool(decision.reason.cells)


def _in_days(day: date, today: date) -> str:
    days = day.toordinal() - today.toordinal()
    return "tomorrow" if days <= 1 else f"in {days} days"
