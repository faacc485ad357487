"""The game on the table: its session, the help on show, its ending, and its keeping."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gui.board.faces import Marks
from gui.paint.tiles import Face
from gui.screens.play.best_times import BestTimes
from gui.ui import UI
from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.logic import Logic, LogicFault
from minesweeper.engine.settings import Settings
from minesweeper.game import Action, Game, Status
from minesweeper.records.record import Record, Result, Unranked
from minesweeper.records.store import GameStore, GameSummary
from minesweeper.session import Session

if TYPE_CHECKING:
    from minesweeper.solver.grading import Verdict
    from minesweeper.solver.hints import Hint


@dataclass
class Ending:
    outcome: GameSummary
    leaders: BestTimes
    result: Result | None = None  # a faulty game_logic.py can leave either of these unknown
    verdict: Verdict | None = None


class CurrentGame:
    session: Session
    is_offered: bool  # the game was left from an earlier run, and waits to be carried on
    start: int | None  # the cell to begin a known board from
    hint: Hint | None
    hint_step = 0
    odds: Marks | None
    odds_are_exact = True
    ending: Ending | None
    fault: LogicFault | None

    def __init__(self, ui: UI, logic: Logic, name: str | None, default_name: str) -> None:
        self._ui = ui
        self.logic = logic
        self.store = GameStore(logic)
        self.given_name = name  # by --name
        self.default_name = default_name
        self._show(self._dealt(ui.preferences.board))

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def name(self) -> str:
        return self.given_name or self._ui.preferences.name or self.default_name

    # Starting a game

    def deal(
        self, board: Settings, mines: frozenset[int] | None = None, start: int | None = None
    ) -> None:
        self.switch_to(self._dealt(board, mines))
        self.start = start

    def switch_to(self, session: Session) -> None:
        self.store.abandon(self.game)
        self._show(session)
        self.save()

    def _dealt(self, board: Settings, mines: frozenset[int] | None = None) -> Session:
        settings, clock = self._ui.preferences.with_rules(board), self._ui.clock
        return Session(settings, name=self.name, mines=mines, logic=self.logic, clock=clock)

    def resume_unfinished(self) -> None:
        """Offer the game that was left unfinished, if there is one."""
        if record := self.store.resume_unfinished():
            try:
                self._show(Session.from_record(record, logic=self.logic, clock=self._ui.clock))
                self.is_offered = self.session.paused
            except MinesweeperError as error:
                self.store.release()
                self._ui.complain(f"Your unfinished game is kept for later. {error}")
            if self.game.over:  # under other rules than it was played by
                self.store.release()
                self.deal(record.settings)
        self._pass_on_problems()

    def again(self) -> None:
        """The same board, with its first dig marked: this time nothing protects the player."""
        digs = (move.cell for move in self.session.moves if move.action is Action.DIG)
        start = next((cell for cell in digs if cell not in (self.game.mines or ())), self.start)
        self.switch_to(self.session.again())
        self.start = start

    def apply_rules(self) -> None:
        """A board that is still untouched counts as the next game."""
        if not self.session.moves and self.game.mines is None:
            self.deal(self.game.settings)

    def change_logic(self, logic: Logic) -> None:
        """Play the game so far through the new rules, so that the board shows what they do."""
        self.logic.close()
        self.logic = self.store.logic = self.game.logic = logic
        self.fault = None
        if self.game.status is Status.PLAYING:
            try:
                session = Session.from_record(
                    self.session.record, logic=logic, clock=self._ui.clock
                )
            except LogicFault as fault:
                self.blame(fault)
                return
            if session.game.over:
                self.deal(self.game.settings)
                return
            if not self.session.paused:
                session.resume()
            self._show(session)

    def _show(self, session: Session) -> None:
        self.session = session
        self.is_offered = False
        self.start = self.hint = self.odds = self.ending = self.fault = None

    # Playing

    def play(self, action: Action, cell: int) -> list[int]:
        try:
            changed = self.session.play(action, cell)
        except LogicFault as fault:
            self.blame(fault)
            return []
        if changed and action is not Action.FLAG:
            self.fault = None
        if self.hint and changed and (action is not Action.FLAG or cell in self.hint.wrong_flags):
            self.hint = None
        if self.odds and changed and action is not Action.FLAG:
            self.odds = None
            if not self.game.over:
                self._ui.attempt(self.toggle_odds)
        return changed

    def settle(self) -> None:
        """The keeping that follows a move. It comes second, so the move shows without delay."""
        if not self.game.over:
            self.save()
        elif self.ending is None:
            self._finish()

    def save(self) -> None:
        if not self.game.over:
            self.store.save(self.session.record)
        self._pass_on_problems()

    def close(self) -> None:
        self.session.pause()
        self.save()
        for problem in self.store.close():
            print(problem, file=sys.stderr)
        self.logic.close()

    def blame(self, fault: LogicFault) -> None:
        self.fault = fault
        print(fault, file=sys.stderr, flush=True)

    def _finish(self) -> None:
        self.hint = self.odds = None
        record, won = self.session.record, self.game.status is Status.WON
        outcome = self.store.finish(record, self.game)
        leaders = BestTimes.after(record, won, outcome.top_five, self.store.history)
        ending = self.ending = Ending(outcome, leaders)
        print(outcome.top_five, flush=True)
        for problem in outcome.problems:
            print(problem, file=sys.stderr, flush=True)
        try:
            ending.result = self.session.result
        except LogicFault as fault:
            self.blame(fault)
        if self.game.exploded:
            ending.verdict = self.session.verdict

    def _pass_on_problems(self) -> None:
        for problem in self.store.problems():
            self._ui.complain(problem)

    # Help

    def next_hint(self) -> None:
        if self.hint is None:
            self.hint, self.hint_step = self.session.hint(), 0
            self.save()
        self.hint_step = min(self.hint_step + 1, 3)

    def toggle_odds(self) -> None:
        if self.odds:
            self.odds = None
        else:
            analysis = self.session.analysis()
            self.odds, self.odds_are_exact = Marks.of_odds(analysis), analysis.exact
            self.save()

    def given_away(self) -> Record:
        """A code or a record tells where the mines are, which in mid-game is help."""
        if self.game.status is Status.PLAYING:
            self.session.unranked.add(Unranked.ASSISTED)
            self.save()
        return self.session.record

    @property
    def marks(self) -> Marks:
        if self.ending and self.ending.verdict:
            return Marks.of_verdict(self.ending.verdict)
        marks = self.odds or Marks()
        if self.hint:
            return Marks.of_hint(self.hint, self.hint_step).over(marks)
        if self.start is not None and self.game.status is Status.READY:
            return replace(marks, faces={**marks.faces, self.start: Face.PROVEN_SAFE})
        return marks
