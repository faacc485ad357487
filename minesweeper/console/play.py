"""One game at the console, from the first board to the top five."""

import os
import shutil
import sys
import textwrap
from contextlib import suppress
from datetime import date

from minesweeper.console.drawing import LOSS_KEY, draw_board
from minesweeper.console.prompts import HELP, ask, parse, warn
from minesweeper.engine.board import Face
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.play.clicks import compare_clicks, is_comparable
from minesweeper.play.daily import day_of
from minesweeper.play.display import FIGURES_MEAN, Pager, against_best, figures
from minesweeper.play.game import Action, Status
from minesweeper.play.session import Session
from minesweeper.records.database import HistoryError
from minesweeper.records.scores import counts_for_high_scores
from minesweeper.records.store import GameStore
from minesweeper.records.streak import DailyLog


class ConsoleGame:
    def __init__(self, session: Session, store: GameStore, *, is_resumed: bool = False) -> None:
        self._outlasts_quitting = is_resumed  # looking in on a saved game must not cost it
        self._session = session
        self._store = store
        self._colour = _wants_colour()

    def play(self) -> None:
        """Returns when the game ends. Raises `EOFError` if the player quits."""
        print(f"Minesweeper: {self._session.game.settings.board_type}\n{HELP}")
        if day := day_of(self._session.record):
            print(f"This is the daily board for {day}. Only your first attempt counts.")
            with suppress(HistoryError):
                earlier = DailyLog(self._store.history).first_attempt(day)
                if not earlier:
                    self._outlasts_quitting = True  # nor must a look at the day's board
                elif not earlier.is_under_way:
                    print(f"That one is over: {earlier.outcome}.")
                elif not self._outlasts_quitting:
                    print("It is still under way, and counts as helped if this one ends first.")
        try:
            while True:
                self._play_to_the_end()
                self._report()
                if self._session.game.status is Status.WON or not _wants_retry():
                    return
                self._session, self._outlasts_quitting = self._session.retry(), False
        finally:
            if not self._outlasts_quitting:
                self._store.abandon(self._session.game)
            elif not self._session.game.over:
                self._store.save(self._session.record)
                print("Your game is still saved.")

    def _play_to_the_end(self) -> None:
        game = self._session.game
        self._show()
        if page := self._session.page:
            _say(f"{page.title}:\n{page.text}")
        while not game.over:
            self._store.save(self._session.record)
            if not (line := ask("Your move: ")):
                continue
            try:
                match parse(line, game.board.rows, game.board.cols):
                    case (Action() as action, int(cell)):
                        self._move(action, cell)
                    case "hint":
                        self._say_page(self._session.next_hint())
                    case "back":
                        (pager := self._hint()).turn(-1)
                        self._say_page(pager)
                    case "do":
                        self._do_hint()
                    case "odds":
                        self._odds()
                    case "help":
                        print(HELP)
            except InputError as error:
                print(error)

    def _move(self, action: Action, cell: int) -> None:
        if not self._session.play(action, cell):
            print(self._why_nothing_happened(action, cell))
        elif not self._session.game.over:
            self._show()

    def _why_nothing_happened(self, action: Action, cell: int) -> str:
        board = self._session.game.board
        face = board[cell]
        if action is not Action.CHORD:
            if face == Face.FLAG:
                return "That cell has a flag: take it off first."
            return "That cell is already open."
        if face >= Face.HIDDEN:
            return "A chord starts from an open number."
        if not board.neighbours(cell, Face.HIDDEN):
            return "There is nothing left to dig around that cell."
        flags = len(board.neighbours(cell, Face.FLAG))
        return f"That {face} has {flags} flagged around it, and a chord needs {face}."

    def _hint(self) -> Pager:
        if not (self._session.step and (pager := self._session.pager)):
            raise InputError("There is no hint on show: type hint.")
        return pager

    def _say_page(self, pager: Pager) -> None:
        if pager.page.marks:
            self._show()
        _say(f"{pager.page.title}, {pager.count}: {pager.page.spoken}")

    def _do_hint(self) -> None:
        self._hint()
        for move in self._session.hinted_moves():
            self._session.play(*move)
        if not self._session.game.over:
            self._show()

    def _odds(self) -> None:
        self._session.toggle_odds()
        self._show()
        if self._session.risks:
            _say(self._session.risks.note)
        self._session.toggle_odds()

    def _show(self) -> None:
        session, game = self._session, self._session.game
        print(f"\n{draw_board(session.view, colour=self._colour, room=_terminal_width())}")
        if not game.over:
            print(f"Mines left: {game.mines_left}   Time: {int(session.seconds)} s")

    def _report(self) -> None:
        session, ending = self._session, self._session.ending
        outcome, first = self._store.finish(session.record, session.game), ending.pager.page
        self._show()
        if session.game.status is Status.WON:
            best = against_best(session.seconds, outcome.previous_best, outcome.personal_best)
            print(f"{first.title} {best}." if best else first.title)
        else:
            print(f"{first.title}. {LOSS_KEY}")
            _say("\n".join(page.spoken for page in ending.pager.pages))
        if ending.result:
            print(*(f"{name} {value}" for name, value in figures(ending.result).items()), sep="   ")
            print(f"3BV is {FIGURES_MEAN['3BV']}.")
            with suppress(MinesweeperError):  # a faulty game_logic.py, or too tangled a game
                print(f"{session.review.summary}. Accuracy {session.review.accuracy}%.")
            if is_comparable(session.record, session.game.status):
                print(compare_clicks(session.record).text)
        _say(session.ranking_note)
        if outcome.daily and not outcome.daily.first.is_under_way:
            print(f"\nYour first attempt, to share:\n{outcome.daily.line}")
        if outcome.top_five.lines or counts_for_high_scores(session.record):
            print(f"\n{outcome.top_five}")
        sys.stdout.flush()
        for problem in outcome.problems:
            warn(problem)


def offer_saved_game(store: GameStore, day: date | None) -> Session | None:
    """The saved game, if the player wants it. An attempt at the board of `day` simply goes on."""
    record = store.resume_unfinished(day)
    for problem in store.problems():
        warn(problem)
    if not record:
        return None
    try:
        session = Session.from_record(record, logic=store.logic)
        board, seconds = record.settings.board_type, int(record.seconds)
        print(f"You have an unfinished game: {board}, at {seconds} s.")
        if not session.game.over and (day or _wants_saved_game()):
            session.resume()
            return session
    except MinesweeperError as error:
        warn(f"Your unfinished game is kept for later. {error}")
    store.release()
    return None


def _wants_saved_game() -> bool:
    prompt = "Press Enter to carry on, or type n to keep it for later and start another: "
    while True:
        if (answer := ask(prompt).lower()) in ("", "y", "yes", "n", "no"):
            return not answer.startswith("n")


def _wants_retry() -> bool:
    answer = ask("\nType r to retry from before that move (unranked), or Enter to quit: ")
    return answer.lower() in ("r", "retry")


def _wants_colour() -> bool:
    # The old Windows console prints the codes as text; Windows Terminal announces itself.
    understood = sys.platform != "win32" or "WT_SESSION" in os.environ
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and understood and not refused


def _terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _say(text: str) -> None:
    for paragraph in text.splitlines():
        print(textwrap.fill(paragraph, min(_terminal_width() or 80, 80)))
