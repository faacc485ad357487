"""The window's current game: its session, its saving, its best times and its game_logic.py."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gui.background import in_background
from gui.screens import parts
from gui.ui import UI
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.logic import Logic, LogicFault, is_model_answer, load_logic
from minesweeper.engine.settings import CLASSIC, Level, Settings
from minesweeper.engine.wording import date_text
from minesweeper.play import daily, display
from minesweeper.play.game import Action, Game, Status
from minesweeper.play.record import DEFAULT_NAME, Record, Unranked
from minesweeper.play.session import Session
from minesweeper.records import streak
from minesweeper.records.database import HistorySetAside
from minesweeper.records.history import Entry, HistoryError
from minesweeper.records.scores import counts_for_high_scores
from minesweeper.records.store import GameStore, GameSummary, LeftGame

if TYPE_CHECKING:  # the checks and the solver are imported only when they are needed
    from minesweeper.course.results import Report
    from minesweeper.play.clicks import ClickComparison
    from minesweeper.play.review import Review

NUMBERS_TIP_MOVES = 10  # nobody survives so many without reading the numbers
BEST_TIMES = 5  # wins listed for a board
_SCORE = re.compile(r"\d: (.*) - WIN - (\d+) seconds? \| (.*)")


class CurrentGame:
    session: Session
    is_offered: bool  # the game was left from an earlier run, and waits to be carried on
    summary: GameSummary | None  # once the finished game is stored
    best_times: BestTimes | None
    fault: LogicFault | None
    review: Future[Review] | None  # of the finished game
    clicks: Future[ClickComparison] | None
    time_to_beat: float | None  # on this type of board

    def __init__(self, ui: UI, logic: Logic, name: str | None, default_name: str) -> None:
        self.ui = ui
        self.logic = logic
        self.store = GameStore(logic)
        self.given_name = name  # by --name
        self.default_name = default_name
        self._variant: dict[str, Any] = {}  # no guessing and its level, once chosen in this run
        self._show(self._dealt(ui.preferences.board))

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def name(self) -> str:
        return self.given_name or self.ui.preferences.name or self.default_name

    @property
    def runs_own_logic(self) -> bool:
        return not is_model_answer(self.logic)

    @property
    def asks_name(self) -> bool:
        is_best = self.summary is not None and self.summary.personal_best
        return is_best and self.name == DEFAULT_NAME and self.ui.preferences.asks_name

    def take_name(self, name: str) -> None:
        """The answer to `asks_name`, which may be empty. It goes on the games so far, too."""
        self.ui.prefer(name=name, asks_name=False)
        if name:
            self.given_name, self.session.name = None, name
            self.store.history.rename(DEFAULT_NAME, name)
            if self.summary:
                self._list_best_times()

    @property
    def help_ends_streak(self) -> bool:
        """Whether this is a day's board, and its first attempt can still be won unaided."""
        if self.game.over or Unranked.ASSISTED in self.session.unranked:
            return False
        try:
            standing = streak.standing(self.store.history, self.session.record)
        except HistoryError:  # saving the game has met this already, and told the player
            return False
        return standing is not None and standing.first.is_under_way and standing.first.is_unaided

    # Starting a game

    @property
    def next_board(self) -> Settings:
        """A fresh one like this, or after the daily board the usual one."""
        is_daily = daily.day_of(self.session.record)
        board = self.ui.preferences.board if is_daily else self.game.settings
        return replace(board, seed=None, **self._variant)

    def choose_variant(self, no_guess: bool, level: Level | None = None) -> None:
        """It holds from the next game on, whatever the size of the board."""
        self._variant = {"no_guess": no_guess, "level": level}
        self.ui.prefer(board=replace(self.ui.preferences.board, **self._variant))
        self.apply_rules()

    def deal(
        self, board: Settings, mines: frozenset[int] | None = None, start: int | None = None
    ) -> None:
        self.switch_to(self._dealt(board, mines, start))

    @property
    def is_daily_under_way(self) -> bool:
        return not self.game.over and daily.day_of(self.session.record) == date.today()

    def deal_daily(self, day: date | None = None) -> None:
        """An attempt that was left, and does not count yet, goes on."""
        day, clock = day or date.today(), self.ui.clock
        if left := self.store.left_daily(day):
            self.go_back(left)
        else:
            self.switch_to(Session.of_day(day, name=self.name, logic=self.logic, clock=clock))

    def switch_to(self, session: Session) -> None:
        self._leave()
        self._show(session)
        self.save()

    def _leave(self) -> None:
        self.session.pause()
        self.save()
        self.store.leave(self.game)

    def go_back(self, left: LeftGame) -> None:
        session = self.resumed(left.record)
        if session.game.over:
            raise InputError("that game cannot go on under the rules as they are now")
        self._leave()
        self.store.take_back(left)
        self._show(session)
        session.resume()

    def _abandon_left_games(self) -> None:
        """Any game on another board waits for as long as a daily board is on show."""
        day = daily.day_of(self.session.record)
        for left in self.store.left[::-1]:
            if day is None or daily.day_of(left.record) == day:
                self.store.abandon_left(left)

    def _dealt(
        self, board: Settings, mines: frozenset[int] | None = None, start: int | None = None
    ) -> Session:
        settings, clock = self.ui.preferences.with_rules(board), self.ui.clock
        return Session(
            settings, name=self.name, mines=mines, start=start, logic=self.logic, clock=clock
        )

    def resumed(self, record: Record) -> Session:
        return Session.from_record(record, logic=self.logic, clock=self.ui.clock)

    def resume_unfinished(self) -> None:
        """Offer the game that was left unfinished, if there is one."""
        if record := self.store.resume_unfinished():
            try:
                self._show(self.resumed(record))
                self.is_offered = self.session.paused
            except MinesweeperError as error:
                self.store.release()
                self.ui.complain(f"Your unfinished game is kept for later. {error}")
            if self.game.over:  # under other rules than it was played by
                self.store.release()
                self.deal(record.settings)
        self._pass_on_problems()

    def apply_rules(self) -> None:
        """A board that is still untouched counts as the next game."""
        if not self.session.moves and self.game.mines is None:
            self.deal(replace(self.game.settings, **self._variant))

    def change_logic(self, logic: Logic) -> None:
        """Play the game so far through the new rules, so that the board shows what they do."""
        self.logic.close()
        self.logic = self.store.logic = self.game.logic = logic
        self.fault = None
        if self.game.status is Status.PLAYING:
            try:
                session = self.resumed(self.session.record)
            except LogicFault as fault:
                self.show_fault(fault)
                return
            if session.game.over:
                self.store.abandon(self.game)
                self._show(session)
                self.deal(self.game.settings)
                return
            if not self.session.paused:
                session.resume()
            self._show(session)

    def _show(self, session: Session) -> None:
        self.session = session
        self.is_offered = False
        self.summary = self.best_times = self.fault = self.review = self.clicks = None
        self.time_to_beat = min((win.result.seconds for win in self._fastest()), default=None)

    def _fastest(self) -> list[Entry]:
        try:
            return self.store.history.fastest(self.game.settings, BEST_TIMES)
        except HistorySetAside as news:
            self.ui.complain(str(news))
        except HistoryError:
            pass  # saving the game meets this too, and tells the player
        return []

    # Playing

    def play(self, action: Action, cell: int) -> list[int]:
        try:
            changed = self.session.play(action, cell)
        except LogicFault as fault:
            self.show_fault(fault)
            return []
        if changed and action is not Action.FLAG:
            self.fault = None
        return changed

    def store_move(self) -> None:
        """Called once the move is on screen, so that the disk never delays it."""
        moves = self.session.moves
        if self.game.over or (moves and moves[-1].action is not Action.FLAG):
            self._abandon_left_games()
        if not self.game.over:
            self.save()
        elif self.summary is None:
            self._finish()
        self.retire_tips()

    def retire_tips(self) -> None:
        """A tip stops once it has been followed, or a game has been won without it."""
        known, moves = self.ui.preferences.known_tips, self.session.moves
        shown = {
            display.next_tip(known) if self.game.status is Status.WON else None,
            "hint" if self.session.step else None,
        }
        if moves and moves[-1].action is Action.FLAG:
            shown |= {"numbers", "flag"}
        elif moves and moves[-1].action is Action.CHORD and self.game.used_flags:
            shown.add("chord")
        elif len(moves) > NUMBERS_TIP_MOVES:
            shown.add("numbers")
        self.ui.prefer(known_tips=tuple(tip for tip in display.TIPS if tip in (*known, *shown)))

    def save(self) -> None:
        if not self.game.over:
            self.store.save(self.session.record)
        self._pass_on_problems()

    def shared_record(self) -> Record:
        """It tells where the mines are, so a game that was left on the same ones ends here."""
        record = self.session.shared_record()
        for left in self.store.left[::-1]:
            if left.record.mines == record.mines:
                self.store.abandon_left(left)
        self.save()
        return record

    def close(self) -> None:
        self.session.pause()
        self.save()
        self._abandon_left_games()
        for problem in self.store.close():
            print(problem, file=sys.stderr)
        self.logic.close()

    def show_fault(self, fault: LogicFault) -> None:
        self.fault = fault
        print(fault, file=sys.stderr, flush=True)

    def _finish(self) -> None:
        record = self.session.record
        self.summary = self.store.finish(record, self.game)
        self._list_best_times()
        print(self.summary.top_five, flush=True)
        for problem in self.summary.problems:
            print(problem, file=sys.stderr, flush=True)
        if fault := self.session.ending.fault:
            self.show_fault(fault)
        elif not self.game.absent_parts - {1}:
            session = self.session
            self.review = in_background(lambda: session.review)
            self.clicks = parts.count_clicks(record, self.game.status)

    def _list_best_times(self) -> None:
        """high_scores.csv is for those who are writing Parts 5 and 6, and knows only one board."""
        assert self.summary
        record, won = self.session.record, self.game.status is Status.WON
        if self.runs_own_logic and record.settings.key == CLASSIC.key:
            rows = [_parsed(line) for line in self.summary.top_five.lines[:BEST_TIMES]]
            own = Win(record.name, f"{int(record.seconds)} s", date.today().isoformat())
            is_logged = won and counts_for_high_scores(record)
            self.best_times = BestTimes("High scores, 16 × 16", rows, own if is_logged else None)
        elif won and len(best := self._fastest()) > 1:  # else there is nothing to compare
            rows = [_win(entry.name, entry.result.seconds, entry.played) for entry in best]
            own = _win(record.name, record.seconds, record.started)
            self.best_times = BestTimes("Your best times", rows, own)

    def _pass_on_problems(self) -> None:
        for problem in self.store.problems():
            self.ui.complain(problem)


class Win(NamedTuple):
    name: str
    time: str
    date: str


class BestTimes(NamedTuple):
    title: str
    rows: Sequence[Win | str]  # a student's Part 6 may word a line in any way
    own: Win | None  # the game that has just ended, as it would be listed


def _win(name: str, seconds: float, played: date) -> Win:
    return Win(display.player_text(name), display.time_text(seconds), date_text(played))


def _parsed(line: str) -> Win | str:
    score = _SCORE.fullmatch(line)
    return Win(score[1], f"{score[2]} s", score[3]) if score else line


class LogicWatcher:
    """Watches game_logic.py, and keeps a report on its six parts."""

    def __init__(self, logic: Logic) -> None:
        self.logic = logic
        self.report: Report | None = None
        self._loaded = self._last_seen = _stamp(logic.path)
        self._checking: Future[Report] | None = None
        self._is_due = not is_model_answer(logic)

    @property
    def has_work(self) -> bool:
        return self.report is not None and self.report.total < self.report.max

    @property
    def is_busy(self) -> bool:
        return self._is_due or self._checking is not None

    def reloaded(self) -> Logic | None:
        """The file's new logic, once it has been saved and has stopped changing."""
        before, self._last_seen = self._last_seen, _stamp(self.logic.path)
        if self._last_seen in (None, self._loaded) or self._last_seen != before:
            return None
        self._loaded = self._last_seen
        logic = load_logic(self.logic.path)
        if logic.source == self.logic.source:
            return None
        self.logic, self._is_due = logic, True
        return logic

    def check(self) -> bool:
        """Move the checking along, one run at a time. Returns whether the report is new.

        Raises OSError if the checks could not run, as in a full temporary folder.
        """
        finished = self._checking if self._checking and self._checking.done() else None
        if finished:
            self._checking = None
            self.report = finished.result()
        if self._is_due and not self._checking:
            self._is_due = False
            self._checking = in_background(partial(_check, self.logic.path))
        return finished is not None


def _check(path: Path) -> Report:
    from minesweeper.course.checker import check_file
    from minesweeper.course.rubric import project_rubric

    return check_file(path, rubric=project_rubric())


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # some editors delete the file before they write it
        return None
    return status.st_mtime_ns, status.st_size
