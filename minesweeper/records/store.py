"""Saves the games of a window or a console. Trouble with the disk never stops play."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import NamedTuple, TypeVar

from minesweeper.engine.contract import SCORES_FILE
from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.logic import Logic, LogicFault, is_model_answer
from minesweeper.engine.rules import Answers
from minesweeper.play.daily import day_of
from minesweeper.play.game import Game, Status
from minesweeper.play.record import Record, Unranked
from minesweeper.records import earlier, history, scores, streak, unfinished
from minesweeper.records.database import HistoryError, HistorySetAside, put_log_away, transaction
from minesweeper.records.history import Entry, History, Standing
from minesweeper.records.scores import TopFive
from minesweeper.records.streak import DailyStanding
from minesweeper.records.unfinished import SavedGame

SAME_MINES = 25  # of the classic 40. Two random deals share about six
A = TypeVar("A")
T = TypeVar("T")


@dataclass(frozen=True)
class GameSummary:
    """What there is to say at the end of a game."""

    top_five: TopFive
    personal_best: bool  # a first win is one too
    previous_best: float | None
    streak: int
    problems: tuple[str, ...]  # those of `top_five` among them
    daily: DailyStanding | None = None


class LeftGame(NamedTuple):
    """It stays saved and held, so after a crash the next start offers it."""

    record: Record
    game: Game
    saved: SavedGame


@dataclass
class _Ended:
    """A game that the database does not have yet."""

    record: Record
    entry: Entry | None  # None if there is nothing to list, and the game is only to be forgotten
    row: scores.Row | None
    saved: SavedGame | None
    standing: Standing | None = None  # once it is stored


class GameStore:
    """One for each window. It saves one game under way, and holds those just left for it."""

    def __init__(self, logic: Logic) -> None:
        self.logic = logic
        self.history = History()
        self.left: list[LeftGame] = []  # the latest first
        self._ended: list[_Ended] = []  # between calls, only those that the database refused
        self._saved: SavedGame | None = None
        self._finished: Record | None = None
        self._saving_fails = False
        self._has_imported = False
        self._problems: list[str] = []

    def problems(self) -> list[str]:
        """What the player has not been told yet."""
        problems, self._problems = self._problems, []
        return list(dict.fromkeys(problems))

    # The game under way

    def resume_unfinished(self, day: date | None = None) -> Record | None:
        """The latest unfinished game that no other window has; with `day`, on that daily board."""
        self.release()
        self._store_ended()
        self._write_rows()  # whatever a crash left waiting
        self._saved = self._claim(day)
        return self._saved.record if self._saved else None

    def save(self, record: Record) -> None:
        """Call after each move, hint and pause, and now and then for the clock's sake."""
        self._abandon_unless_continued(record)
        if not record.moves or record == self._finished:
            return
        self._saved = self._saved or SavedGame(self.history.path)
        try:
            self._despite_damage(self._saved.save, record)
            self._saving_fails = False
        except HistoryError as error:
            if not self._saving_fails:
                self._problems.append(f"This game is not being saved. {error}")
            self._saving_fails = True

    def release(self) -> None:
        """Let go of the saved game, for a later `resume_unfinished` to find."""
        if saved := self._take_saved():
            saved.close()

    def close(self) -> list[str]:
        """Retry failed writes once more. All else is already stored, so a crash may skip this."""
        self.release()
        while self.left:
            self.left.pop().saved.close()
        if trouble := self._store_ended():
            self._problems.append(f"Some games could not be kept. {trouble}")
        if trouble := self._write_rows():
            self._problems.append(trouble)
        put_log_away(self.history.path)
        return self.problems()

    def _take_saved(self) -> SavedGame | None:
        saved, self._saved = self._saved, None
        return saved

    def _claim(self, day: date | None) -> SavedGame | None:
        path = self.history.path
        try:
            for id in unfinished.ids(path):
                saved = SavedGame(path, id)
                with ExitStack() as unless_claimed:
                    unless_claimed.callback(saved.close)
                    if self._load(saved) and day in (None, day_of(saved.record)):
                        unless_claimed.pop_all()
                        return saved
        except HistoryError as error:
            self._problems.append(str(error))
        return None

    def _load(self, saved: SavedGame) -> bool:
        path = self.history.path
        try:
            saved.hold()
        except HistoryError:
            return False  # a window is playing it
        try:
            return saved.load()
        except ValueError:
            unfinished.set_aside(path, saved.id)
            self._problems.append(
                f"A saved game was damaged, and cannot go on. It stays in {path}."
            )
            return False

    # Games that were left for another, and can still be had back

    def leave(self, game: Game) -> None:
        """Like `abandon`, but a game under way does not count until `abandon_left`."""
        if game.status is Status.PLAYING and (saved := self._take_saved()):
            saved.disconnect()
            self.left.insert(0, LeftGame(saved.record, game, saved))
        else:
            self.abandon(game)

    def left_daily(self, day: date) -> LeftGame | None:
        """An attempt at that day's board that can go on, from this run or an earlier one."""
        for left in self.left:
            if day_of(left.record) == day:
                return left
        if not (saved := self._claim(day)):
            return None
        try:
            self.left.insert(0, LeftGame(saved.record, saved.record.played_out(self.logic), saved))
        except LogicFault:
            saved.close()
            return None
        return self.left[0]

    def take_back(self, left: LeftGame) -> None:
        """Make it the saved game again. Call after `leave`."""
        self.left.remove(left)
        self._saved = left.saved

    def abandon_left(self, left: LeftGame) -> None:
        self.left.remove(left)
        self._abandon(left.saved, left.game if left.game.logic is self.logic else None)

    # Games that have ended

    def finish(self, record: Record, game: Game) -> GameSummary:
        """Call in place of `save`, after the move that ends `game`."""
        self.logic = game.logic
        self._abandon_unless_continued(record)
        is_repeat, self._finished = record == self._finished, record
        row = None if is_repeat else scores.new_row(game.logic, record, game.status is Status.WON)
        standing = self._end(record, game, row, self._take_saved())
        started = time.monotonic()
        trouble = self._write_rows()
        timed_out = trouble and time.monotonic() - started > 1  # Parts 5 and 6 share 3 s
        top_five = scores.top_five(game.logic, has_time=not timed_out)
        if trouble:
            top_five = replace(top_five, problems=(trouble, *top_five.problems))
        of_day = None
        try:
            of_day = streak.standing(self.history, record)
        except HistoryError as error:
            self._problems.append(f"The daily streak cannot be counted. {error}")
        problems = (*self.problems(), *top_five.problems)
        return GameSummary(top_five, *standing, problems=problems, daily=of_day)

    def abandon(self, game: Game | None = None) -> None:
        """The player has left the saved game. Its board, `game`, spares playing it again."""
        if saved := self._take_saved():
            self._abandon(saved, game)

    def _abandon(self, saved: SavedGame, game: Game | None) -> None:
        with suppress(LogicFault):  # rules that cannot play the game again cannot score it
            game = game or history.replayed(saved.record, self.logic)
        if game and game.status is not Status.READY:
            self._end(saved.record, game, None, saved)
        else:
            self._ended.append(_Ended(saved.record, None, None, saved))
            self._store_ended()

    def add_imported(self, record: Record) -> None:
        """List a finished game that came from a file."""
        record = replace(record, unranked=record.unranked | {Unranked.IMPORTED})
        with suppress(LogicFault):
            game = record.played_out(self.logic)
            if game.over:
                self._end(record, game, None, None)

    def _abandon_unless_continued(self, record: Record) -> None:
        if self._saved and not record.continues(self._saved.record):
            self.abandon()

    def _end(
        self, record: Record, game: Game, row: scores.Row | None, saved: SavedGame | None
    ) -> Standing:
        if _is_predictable(record, game.logic):  # Part 5 still gets its row, to be seen working
            record = replace(record, unranked=frozenset({Unranked.FAULTY_RULES}))
        with suppress(HistoryError):  # storing the game meets the same trouble, and reports it
            if self._despite_damage(partial(streak.had_help_elsewhere, self.history), record):
                record = replace(record, unranked=record.unranked | {Unranked.ASSISTED})
        ended = _Ended(record, None, row, saved)
        try:
            ended.entry = Entry.of(record, game)
        except LogicFault as fault:
            self._problems.append(f"This game is not in the history. {fault}")
        self._ended.append(ended)
        if trouble := self._store_ended():
            self._problems.append(f"{trouble} This game will be tried again until you quit.")
        return ended.standing or Standing()

    def _store_ended(self) -> str:
        """Oldest first, since streaks go by the order. Returns what held them up."""
        try:
            if not self._has_imported:
                self._problems += self._despite_damage(earlier.import_games, self.logic)
                self._has_imported = True
        except HistoryError as error:
            self._problems.append(f"Games of an earlier release have to wait. {error}")
        try:
            while self._ended:
                self._despite_damage(self._store, self._ended[0])
                del self._ended[0]
        except HistoryError as error:
            for ended in self._ended:
                if ended.saved:
                    ended.saved.fall_behind()
            return str(error)
        return ""

    def _store(self, ended: _Ended) -> None:
        """One transaction ends the game, lists it and queues its row: one deal, one result."""
        standing = Standing()
        with transaction(self.history.path, writing=True) as database:
            if ended.saved:
                unfinished.delete(database, ended.saved.id)
            if not history.same_deal(database, ended.record):
                if ended.entry:
                    standing = history.add(database, ended.entry, ended.record)
                if ended.row:
                    scores.add_waiting(database, ended.row)
        ended.standing = standing
        if ended.saved:
            ended.saved.discard()

    def _write_rows(self) -> str:
        """Returns what held up the high scores."""
        not_yet = f"This result is not in {SCORES_FILE} yet, and will be tried again"
        try:
            if cause := scores.write_waiting(self.logic, self.history.path):
                return f"{not_yet}. {cause}"
        except HistorySetAside as news:
            self._problems.append(str(news))
        except HistoryError as error:
            if not self._ended and self._finished:
                return f"{not_yet}. {error}"
        for ended in self._ended:  # a history that cannot be used must not keep Part 5 from running
            if ended.row:
                if cause := scores.write(self.logic, ended.row):
                    return f"{not_yet} until you quit. {cause}"
                ended.row = None
        return ""

    def _despite_damage(self, job: Callable[[A], T], argument: A) -> T:
        """A damaged history is set aside by the first try, so the second has a new one."""
        try:
            return job(argument)
        except HistorySetAside as news:
            self._problems.append(str(news))
            return job(argument)


def _is_predictable(record: Record, logic: Logic) -> bool:
    """Whether the mines came from a Part 1 that, asked again, gives much the same ones."""
    if scores.counts_for_high_scores(record) and not is_model_answer(logic):
        with suppress(MinesweeperError):
            again = Answers(logic).bomb_positions(record.settings.mines)
            return len(again.intersection(record.mines or ())) >= SAME_MINES
    return False
