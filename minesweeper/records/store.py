"""Saves the games of a window or a console. Trouble with the disk never stops play."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from minesweeper.engine.logic import Logic, LogicFault
from minesweeper.game import Game, Status
from minesweeper.records.format import Data, NewerVersion, from_data, to_data
from minesweeper.records.history import Entry, History, HistoryError, HistorySetAside, Standing
from minesweeper.records.home import data_folder
from minesweeper.records.journal import Journal, journals
from minesweeper.records.record import Record, Unranked
from minesweeper.records.retry import RetryQueue
from minesweeper.records.scores import HighScores, TopFive


@dataclass(frozen=True)
class GameSummary:
    """What there is to say at the end of a game."""

    top_five: TopFive
    personal_best: bool  # a first win is one too
    previous_best: float | None
    streak: int
    problems: tuple[str, ...]  # those of `top_five` among them


class GameStore:
    """One for each window. It saves one unfinished game at a time."""

    def __init__(self, logic: Logic) -> None:
        self.logic = logic
        self.history = History()
        self._unfinished = data_folder() / "unfinished"
        self._retries = RetryQueue(data_folder() / "waiting" / "history")
        self._scores = HighScores()
        self._record: Record | None = None
        self._journal: Journal | None = None
        self._finished: Record | None = None
        self._saving_fails = False
        self._problems: list[str] = []

    def problems(self) -> list[str]:
        """What the player has not been told yet."""
        problems, self._problems = self._problems, []
        return list(dict.fromkeys(problems))

    # The game under way

    def resume_unfinished(self) -> Record | None:
        """The latest unfinished game that no other window is playing."""
        self.release()
        with suppress(OSError):
            for path in journals(self._unfinished):
                if (journal := Journal.claim(path)) and (record := self._read(journal)):
                    self._journal, self._record = journal, record
                    break
        return self._record

    def save(self, record: Record) -> None:
        """Call after each move, hint and pause, and now and then for the clock's sake."""
        self._abandon_unless_continued(record)
        if not record.moves or record == self._finished:
            return
        self._record = record
        try:
            self._journal = self._journal or Journal.create(self._unfinished)
            self._journal.save(record)
            self._saving_fails = False
        except OSError as error:
            if not self._saving_fails:
                cause = f"{self._unfinished} cannot be written ({error.strerror})"
                self._problems.append(f"This game is not being saved: {cause}.")
            self._saving_fails = True

    def release(self) -> None:
        """Unlock the saved game, for a later `resume_unfinished` to find."""
        if self._journal:
            self._journal.close()
        self._journal = self._record = None

    def close(self) -> list[str]:
        """Keep the unfinished game for next time, and retry failed writes once more."""
        self.release()
        try:
            self._retry_queued()
        except (HistoryError, LogicFault) as error:
            if not self._retries.is_safe:
                self._problems.append(f"Some games could not be kept. {error}")
        return [*self.problems(), *self._scores.flush(self.logic)]

    # Games that have ended

    def finish(self, record: Record, game: Game) -> GameSummary:
        """Call once, in place of `save`, after the move that ends `game`."""
        self.logic, self._finished = game.logic, record
        self._abandon_unless_continued(record)
        standing = Standing()
        try:
            standing = self._add_or_queue(Entry.of(record, game), record)
        except LogicFault as fault:
            self._problems.append(f"This game is not in the history. {fault}")
        self._discard()
        top_five = self._scores.log(game.logic, record, game.status is Status.WON)
        return GameSummary(top_five, *standing, problems=(*self.problems(), *top_five.problems))

    def abandon(self, game: Game | None = None) -> None:
        """The player has left the saved game. Its board, `game`, spares playing it again."""
        if self._record:
            with suppress(LogicFault):  # rules that cannot play the game again cannot score it
                game = game or self._replayed(self._record)
                if game.status is not Status.READY:
                    self._add_or_queue(Entry.of(self._record, game), self._record)
        self._discard()

    def add_imported(self, record: Record) -> None:
        """List a finished game that came from a file."""
        record = replace(record, unranked=record.unranked | {Unranked.IMPORTED})
        with suppress(LogicFault):
            game = record.played_out(self.logic)
            if game.over:
                self._add_or_queue(Entry.of(record, game), record)

    def _abandon_unless_continued(self, record: Record) -> None:
        if self._record and not record.continues(self._record):
            self.abandon()

    def _replayed(self, record: Record) -> Game:
        game = record.played_out(self.logic)
        if game.won_too_soon and not record.unranked:  # the rules have changed since it was played
            raise LogicFault("game_logic.py", "check_win_condition", None, "it wins too soon")
        return game

    def _discard(self) -> None:
        if self._journal:
            self._journal.discard()
        self._journal = self._record = None

    def _read(self, journal: Journal) -> Record | None:
        try:
            if record := journal.read():
                return record
            journal.discard()
        except NewerVersion:
            self._problems.append("A game saved by a newer Minesweeper is left untouched.")
        except ValueError:
            journal.close()
            self._set_aside_damaged(journal.path)
        except OSError as error:
            self._problems.append(
                f"The saved game {journal.path} cannot be read: {error.strerror}."
            )
        journal.close()
        return None

    def _set_aside_damaged(self, path: Path) -> None:
        with suppress(OSError):
            path = path.rename(path.with_suffix(".damaged"))
        self._problems.append(f"A saved game was damaged, and cannot go on. It is kept as {path}.")

    def _add_or_queue(self, entry: Entry, record: Record) -> Standing:
        try:
            with suppress(LogicFault):
                self._retry_queued()  # first, since streaks go by the order of the games
            return self._add(entry, record)
        except HistoryError as error:
            self._retries.add(to_data(record))
            self._retries.store()
            self._problems.append(f"{error} This game {self._retries.promise}.")
            return Standing()

    def _add(self, entry: Entry, record: Record) -> Standing:
        try:
            return self.history.add(entry, record)
        except HistorySetAside as news:
            self._problems.append(str(news))
            return self.history.add(entry, record)

    def _retry_queued(self) -> None:
        def add(data: Data) -> None:
            record = from_data(data)
            self._add(Entry.of(record, self._replayed(record)), record)

        self._retries.deliver(add)
