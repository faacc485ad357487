"""Saves the games of a window or a console. Trouble with the disk never stops play."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from minesweeper.engine.answers import Answers
from minesweeper.engine.contract import SCORES_FILE
from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.logic import Logic, LogicFault, is_model_answer
from minesweeper.play.game import Game, Status
from minesweeper.play.record import Record, Unranked
from minesweeper.records import scores, streak
from minesweeper.records.ended import EndedGame
from minesweeper.records.format import Data, NewerVersion
from minesweeper.records.history import Entry, History, HistoryError, HistorySetAside, Standing
from minesweeper.records.home import data_folder
from minesweeper.records.journal import SUFFIX, Journal, journals
from minesweeper.records.scores import TopFive
from minesweeper.records.streak import DailyStanding

SAME_MINES = 25  # of the classic 40. Two random deals share about six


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
    """Its journal stays locked and unfinished, so after a crash the next start offers it."""

    record: Record
    game: Game
    journal: Journal | None


class GameStore:
    """One for each window. It saves one game under way, and holds those just left for it."""

    def __init__(self, logic: Logic) -> None:
        self.logic = logic
        self.history = History()
        self.left: list[LeftGame] = []  # the latest first
        self._unfinished = data_folder() / "unfinished"
        self._waiting = data_folder() / "waiting"  # written by earlier releases
        self._ended: list[EndedGame] = []  # between calls, only those that the disk refused
        self._newer: set[Path] = set()  # the player is told of each once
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
        self._deliver()  # whatever a crash left half done
        for journal, record in self._claimed(journals(self._unfinished)):
            if not record or "ended" in journal.data:
                journal.close()
            elif self._has_result(record):  # the file is a copy, put back after the game ended
                journal.discard()
            else:
                if journal.is_behind:  # what it lacks may be a hint, or the fatal move
                    record = replace(record, unranked=record.unranked | {Unranked.REPEATED})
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
        """Keep the unfinished games for next time, and retry failed writes once more."""
        self.release()
        while self.left:
            self.take_back(self.left[0])
            self.release()
        history_trouble, scores_trouble = self._deliver()
        if history_trouble and self._ended:
            self._problems.append(f"Some games could not be kept. {history_trouble}")
        return [*self.problems(), *filter(None, [scores_trouble])]

    # Games that were left for another, and can still be had back

    def leave(self, game: Game) -> None:
        """Like `abandon`, but a game under way does not count until `abandon_left`."""
        if self._record and game.status is Status.PLAYING:
            self.left.insert(0, LeftGame(self._record, game, self._take_journal()))
        else:
            self.abandon(game)

    def take_back(self, left: LeftGame) -> None:
        """Make it the saved game again. Call after `leave`."""
        self.left.remove(left)
        self._record, self._journal = left.record, left.journal

    def abandon_left(self, left: LeftGame) -> None:
        self.left.remove(left)
        game = left.game if left.game.logic is self.logic else None
        self._abandon(left.record, game, left.journal)

    # Games that have ended

    def finish(self, record: Record, game: Game) -> GameSummary:
        """Call in place of `save`, after the move that ends `game`."""
        self.logic = game.logic
        self._abandon_unless_continued(record)
        is_repeat, self._finished = record == self._finished, record
        row = None if is_repeat else scores.new_row(game.logic, record, game.status is Status.WON)
        started = time.monotonic()
        standing, trouble = self._end(record, game, row, self._take_journal(), with_scores=True)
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
        if self._record:
            self._abandon(self._record, game, self._take_journal())

    def _abandon(self, record: Record, game: Game | None, journal: Journal | None) -> None:
        with suppress(LogicFault):  # rules that cannot play the game again cannot score it
            game = game or self._replayed(record)
        if game and game.status is not Status.READY:
            self._end(record, game, None, journal)
        elif journal:
            journal.discard()

    def add_imported(self, record: Record) -> None:
        """List a finished game that came from a file."""
        record = replace(record, unranked=record.unranked | {Unranked.IMPORTED})
        with suppress(LogicFault):
            game = record.played_out(self.logic)
            if game.over:
                self._end(record, game, None, None)

    def _abandon_unless_continued(self, record: Record) -> None:
        if self._record and not record.continues(self._record):
            self.abandon()

    def _replayed(self, record: Record) -> Game:
        game = record.played_out(self.logic)
        if game.won_too_soon and not record.unranked:  # the rules have changed since it was played
            raise LogicFault("game_logic.py", "check_win_condition", None, "it wins too soon")
        return game

    def _take_journal(self) -> Journal | None:
        journal, self._journal, self._record = self._journal, None, None
        return journal

    def _has_result(self, record: Record) -> bool:
        try:
            return self.history.same_deal(record) is not None
        except HistorySetAside as news:
            self._problems.append(str(news))
        except HistoryError:
            pass  # the question is asked again when the game ends
        return False

    def _claimed(self, paths: list[Path]) -> Iterator[tuple[Journal, Record | None]]:
        """Those that can be read, and that no window is using. The caller closes each."""
        for journal in filter(None, (Journal.claim(it) for it in paths if it not in self._newer)):
            try:
                record = journal.read()
                if record or journal.data.keys() >= {"name", "date", "seconds", "won"}:
                    yield journal, record
                elif journal.data or (
                    journal.path.suffix != SUFFIX and journal.path.stat().st_size
                ):
                    raise ValueError("neither a game nor a row")
                else:
                    journal.discard()
                continue
            except NewerVersion:
                self._newer.add(journal.path)
                self._problems.append("A game saved by a newer Minesweeper is left untouched.")
            except ValueError:
                journal.close()
                self._set_aside_damaged(journal.path)
            except OSError as error:
                self._problems.append(
                    f"The saved game {journal.path} cannot be read: {error.strerror}."
                )
            journal.close()

    def _set_aside_damaged(self, path: Path) -> None:
        with suppress(OSError):
            path = path.rename(path.with_suffix(".damaged"))
        self._problems.append(f"A saved game was damaged, and cannot go on. It is kept as {path}.")

    # From an ended game's journal to the two stores. Every step is safe to repeat.

    def _end(
        self,
        record: Record,
        game: Game,
        row: Data | None,
        journal: Journal | None,
        *,
        with_scores: bool = False,
    ) -> tuple[Standing, str]:
        if _is_predictable(record, game.logic):  # Part 5 still gets its row, to be seen working
            record = replace(record, unranked=frozenset({Unranked.FAULTY_RULES}))
        ended = EndedGame(record, row, 0, journal, game=game)
        history_trouble, scores_trouble = self._deliver(ended, with_scores=with_scores)
        if history_trouble:
            self._problems.append(f"{history_trouble} This game {ended.promise}.")
        return ended.standing or Standing(), scores_trouble

    def _gather(self) -> None:
        """Claim the ended games on the disk."""
        with suppress(OSError):
            old = sorted([*self._waiting.glob("*/*.v1.json"), *self._waiting.glob("*/*.v1.taken")])
            for journal, record in self._claimed([*old, *journals(self._unfinished)]):
                if ended := EndedGame.in_journal(journal, record):
                    self._ended.append(ended)
                else:
                    journal.close()
        self._ended.sort(key=lambda it: it.order)

    def _deliver(
        self, new: EndedGame | None = None, *, with_scores: bool = True
    ) -> tuple[str, str]:
        """Oldest first. Returns what held up the history, and what held up the high scores."""
        self._gather()
        if new:
            new.order = 1 + max((it.order for it in self._ended), default=0)
            self._ended.append(new)
        for ended in self._ended:
            if not ended.is_on_disk:
                ended.save(self._unfinished)
        troubles = self._deliver_to_history(), self._deliver_to_scores() if with_scores else ""
        for ended in list(self._ended):
            is_done = not ended.row and (ended.standing or not ended.record)
            if is_done and ended.journal:
                ended.journal.discard()
            elif ended.is_on_disk and ended.journal:
                ended.journal.close()
            if is_done or ended.is_on_disk:
                self._ended.remove(ended)
        return troubles

    def _deliver_to_history(self) -> str:
        for ended in self._ended:
            try:
                try:
                    self._add(ended)
                except HistorySetAside as news:
                    self._problems.append(str(news))
                    self._add(ended)
            except HistoryError as error:
                return str(error)
            except LogicFault as fault:
                if ended.game:  # otherwise it waits for the rules that it was played by
                    ended.standing = Standing()
                    self._problems.append(f"This game is not in the history. {fault}")
        return ""

    def _add(self, ended: EndedGame) -> None:
        if not (record := ended.record) or ended.standing:
            return
        if first := self.history.same_deal(record):
            ended.standing = Standing()
            if first.moves != record.moves:  # a second ending of one deal
                ended.row = None
        else:
            entry = Entry.of(record, ended.game or self._replayed(record))
            ended.standing = self.history.add(entry, record)

    def _deliver_to_scores(self) -> str:
        for ended in self._ended:
            if ended.row and ended.row.get("project") == scores.project(self.logic):
                save = partial(ended.save, self._unfinished)
                try:
                    scores.write_once(self.logic, ended.row, save)
                except (LogicFault, OSError) as fault:
                    promise, cause = self._ended[-1].promise, scores.cause(self.logic, fault)
                    return f"This result is not in {SCORES_FILE} yet, and {promise}. {cause}"
                except (ValueError, KeyError, TypeError):
                    continue  # a damaged row stays in its file, and does not hold up the others
                ended.row = None
                with suppress(OSError):
                    save()
        return ""


def _is_predictable(record: Record, logic: Logic) -> bool:
    """Whether the mines came from a Part 1 that, asked again, gives much the same ones."""
    if scores.counts_for_high_scores(record) and not is_model_answer(logic):
        with suppress(MinesweeperError):
            again = Answers(logic).bomb_positions(record.settings.mines)
            return len(again.intersection(record.mines or ())) >= SAME_MINES
    return False
