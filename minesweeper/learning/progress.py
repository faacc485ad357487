"""What is kept of a player's learning: the lessons done, the coach's tallies and the drills."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from threading import Lock

from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.wording import counted
from minesweeper.learning import coach
from minesweeper.learning.coach import Advice, Decision, Tally
from minesweeper.learning.drills import Drill
from minesweeper.learning.exercise import Exercise
from minesweeper.learning.lessons import LESSONS, Lesson
from minesweeper.learning.puzzle import Puzzle
from minesweeper.play.record import Unranked
from minesweeper.records.format import Data
from minesweeper.records.history import History
from minesweeper.records.home import data_folder, write_whole
from minesweeper.solver.frames import Technique

VERSION = 1
MAX_BYTES = 5_000_000
LATEST_GAMES = 200  # older ones say little of the player as they are now
MAX_CELLS = 1_000  # a larger board takes too long to look over
MAX_DRILLS = 500
DRILLS_A_DAY = 10  # at half a minute each
BATCH_SECONDS = 1
_NOT_THEIR_OWN = {Unranked.IMPORTED, Unranked.REPEATED, Unranked.FAULTY_RULES}
_changing = Lock()


@dataclass
class _Kept:
    lessons: set[str] = field(default_factory=set)
    games: dict[str, dict[str, Tally]] = field(default_factory=dict)  # by start and id
    drills: dict[Puzzle, Drill] = field(default_factory=dict)
    drilled: tuple[date, int] = (date.min, 0)  # the last day with drills, and how many


class Progress:
    """Each method reads the file afresh, so windows can share it. They raise `InputError`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / "learning.json"

    # Lessons

    def lessons_done(self) -> set[str]:
        return self._read().lessons

    def next_lesson(self) -> Lesson | None:
        done = self.lessons_done()
        return next((lesson for name, lesson in LESSONS.items() if name not in done), None)

    def finish(self, lesson: Lesson) -> None:
        with self._change() as kept:
            kept.lessons.add(lesson.name)

    # The coach

    def study(self, history: History) -> int:
        """Look over some of the latest games, newest first. Returns how many are still to see."""
        latest = {
            f"{it.played.isoformat()} {it.id}": it  # a new history uses the same ids again
            for it in history.games(LATEST_GAMES, min_clicks=2)  # the first dig is no decision
            if it.board.cells <= MAX_CELLS and _NOT_THEIR_OWN.isdisjoint(it.unranked)
        }
        seen = self._read().games
        unseen = [key for key in latest if key not in seen]
        games: dict[str, dict[str, Tally]] = {}
        drills: list[Drill] = []
        deadline = time.monotonic() + BATCH_SECONDS
        while unseen and time.monotonic() < deadline:
            key, decisions = unseen.pop(0), list[Decision]()
            with suppress(MinesweeperError):  # one unreadable game must not silence the coach
                decisions = coach.decisions(history.record(latest[key].id))
            games[key] = coach.tallies(decisions)
            drills += [Drill.of(it) for it in decisions if it.is_missed or _is_slow_deduction(it)]
        if games:
            with self._change() as kept:
                kept.games = {key: it for key, it in (kept.games | games).items() if key in latest}
                kept.drills |= {it.puzzle: it for it in drills}  # a slip undoes what was learnt
                while len(kept.drills) > MAX_DRILLS:
                    del kept.drills[min(kept.drills.values(), key=_worth_keeping).puzzle]
        return len(unseen)

    def advice(self) -> Advice:
        return coach.advise([game for game in self._read().games.values() if game])

    # Drills

    def drills_due(self, today: date) -> list[Drill]:
        """Those that are coming back go before new ones, and the techniques take turns."""
        kept = self._read()
        day, done = kept.drilled
        turns: dict[Technique, int] = {}

        def place(drill: Drill) -> tuple[bool, int]:
            turns[drill.technique] = turns.get(drill.technique, 0) + 1
            return drill.due == date.min, turns[drill.technique]

        due = sorted((it for it in kept.drills.values() if it.due and it.due <= today), key=place)
        return due[: max(DRILLS_A_DAY - done * (day == today), 0)]

    def drills_note(self, today: date) -> str:
        if count := len(self.drills_due(today)):
            minutes = "a minute" if count < 3 else f"{(count + 1) // 2} minutes"
            return f"{counted(count, 'drill')} for today, about {minutes}."
        kept = self._read()
        done = "Done for today." if kept.drilled[0] == today else "No drills today."
        if not (dates := [it.due for it in kept.drills.values() if it.due]):
            return f"{done} Each mistake or long pause in your games becomes one."
        return f"{done} The next is due {_in_days(min(dates), today)}."

    def drilled(self, drill: Drill, exercise: Exercise, seconds: float, today: date) -> str:
        """Returns what becomes of it."""
        drill = drill.after(exercise.is_clean, seconds, today)
        with self._change() as kept:
            day, done = kept.drilled
            kept.drills[drill.puzzle], kept.drilled = drill, (today, done * (day == today) + 1)
        if drill.due:
            return f"It comes back {_in_days(drill.due, today)}."
        return "Quick and right again, so this one is learnt."

    # The file

    def _read(self) -> _Kept:
        try:
            with self.path.open("rb") as file:
                data = json.loads(file.read(MAX_BYTES))
            if data["version"] == VERSION:
                return _from_data(data)
        except (FileNotFoundError, NotADirectoryError):
            return _Kept()
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}") from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise InputError(f"{self.path} is damaged. Move it away to start afresh.") from None
        raise InputError(f"{self.path} is from a newer Minesweeper, so it is left untouched.")

    @contextmanager
    def _change(self) -> Iterator[_Kept]:
        with _changing:
            yield (kept := self._read())
            try:
                write_whole(self.path, json.dumps(_to_data(kept)))
            except OSError as error:
                raise InputError(f"Cannot keep this in {self.path}: {error.strerror}") from None


def _is_slow_deduction(decision: Decision) -> bool:
    """Time spent on a guess that turns out fair leaves nothing to drill."""
    return decision.is_slow and bool(decision.reason.cells)


def _worth_keeping(drill: Drill) -> tuple[bool, int]:
    return drill.due is not None, drill.due != date.min


def _in_days(day: date, today: date) -> str:
    days = day.toordinal() - today.toordinal()
    return "tomorrow" if days <= 1 else f"in {days} days"


def _to_data(kept: _Kept) -> Data:
    return {
        "version": VERSION,
        "lessons": sorted(kept.lessons),
        "games": kept.games,
        "drills": [
            [str(it.puzzle), it.technique.name, it.due and it.due.isoformat(), it.streak]
            for it in kept.drills.values()
        ],
        "drilled": [kept.drilled[0].isoformat(), kept.drilled[1]],
    }


def _from_data(data: Data) -> _Kept:
    drills = (
        Drill(Puzzle.from_text(text), Technique[name], due and date.fromisoformat(due), int(streak))
        for text, name, due, streak in data["drills"]
    )
    games = {
        key: {name: Tally(int(a), int(b), int(c), float(d)) for name, (a, b, c, d) in game.items()}
        for key, game in data["games"].items()
    }
    day, done = data["drilled"]
    drilled = date.fromisoformat(day), int(done)
    return _Kept(set(data["lessons"]), games, {it.puzzle: it for it in drills}, drilled)
