"""The screen that the game is played on: its commands, and the keys that give them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.board.mouse import Button
from gui.board.view import BoardView
from gui.paint.box import Point
from gui.paint.canvas import Action as Command
from gui.paint.canvas import Canvas
from gui.screens.archive import sharing
from gui.screens.dialogs.boards import BoardsDialog
from gui.screens.dialogs.help import HelpDialog
from gui.screens.dialogs.settings import SettingsDialog
from gui.screens.layout import natural_size
from gui.screens.play import feedback
from gui.screens.play.course import Course
from gui.screens.play.hands import Hands
from gui.screens.play.picture import Picture
from gui.screens.play.table import Table
from gui.screens.screen import Screen
from gui.stage import Stage
from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.game import Status
from minesweeper.records import codes
from minesweeper.records.record import Action, Record
from minesweeper.session import Session

if TYPE_CHECKING:
    from minesweeper.course.results import PartResult


class PlayScreen(Screen):
    def __init__(self, stage: Stage, table: Table) -> None:
        self.stage = stage
        self.table = table
        self.course = Course(table.logic)
        self._picture = Picture(self)
        self._paused_for_dialog = False
        self._lay_board()

    @property
    def natural_size(self) -> Point:
        board = self.table.game.board
        return natural_size(board.rows, board.cols, self.course.has_work)

    def draw(self, canvas: Canvas) -> None:
        self._picture.draw(canvas)

    def tick(self) -> None:
        """Called a few times a second."""
        session = self.table.session
        if session.game.status is Status.PLAYING and not session.paused:
            self.table.save()
        if logic := self.course.reloaded():
            self.table.change_logic(logic)
            if not self.table.fault:  # the card tells of that
                self.stage.tell(f"Reloaded {logic.path.name}")
            self._refresh()
        had_work = self.course.has_work
        if self.course.check():
            if had_work and not self.course.has_work:
                self.stage.tell("All six parts are correct")
            self.stage.changed()

    # Input

    @property
    def keys(self) -> dict[str, Command]:
        keys: dict[str, Command] = {
            "f1": self.show_help,
            "f2": self.new_game,
            "f3": self.same_board,
            "b": self.show_boards,
            "s": self.show_statistics,
            "comma": self.show_settings,
            "p": self.toggle_pause,
            "ctrl+c": self.copy_code,
            "ctrl+v": self.paste_code,
            "ctrl+s": self.save_record,
        }
        for number, preset in enumerate(PRESETS.values(), 1):
            board = replace(preset, no_guess=self.table.game.settings.no_guess)
            keys[str(number)] = partial(self.choose_board, board)
        if self.table.session.paused:
            return keys | dict.fromkeys(("space", "enter", "escape"), self.toggle_pause)
        keys |= self.view.keys | self.hands.keys
        if self.table.game.over:
            return (
                keys | {"v": self.review} | ({"r": self.retry} if self.table.game.exploded else {})
            )
        return keys | {"h": self.hint, "o": self.toggle_odds, "escape": self.put_help_away}

    def point(self, point: Point | None) -> bool:
        return not self.table.session.paused and self.hands.point(point)

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        if not self.table.session.paused:
            self.hands.press(point, button, keys)

    def release(self, point: Point, button: Button) -> None:
        self.hands.release(point, button)

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)
        self.point(point)

    def blur(self) -> None:
        self._paused_for_dialog = not self.table.session.paused
        self.hands.let_go()
        self.table.session.pause()
        self.table.save()

    def uncover(self) -> None:
        if self._paused_for_dialog:
            self.table.session.resume()
        self._refresh()

    def drop(self, path: Path) -> None:
        from minesweeper.records.files import open_record

        record = open_record(path)
        self.stage.close_all()
        self.watch_imported(record)

    # Moves

    def _play(self, action: Action, cell: int) -> None:
        table = self.table
        changed = table.play(action, cell)
        self._refresh()
        if changed:
            feedback.on_move(self.stage, self.view, table.game, (action, cell), changed)
        self._picture.show_board_at_once()
        self.stage.attempt(table.settle)
        if changed and table.ending:
            self._refresh()
            feedback.on_ending(self.stage, self.view, table.game, table.ending.outcome)

    def _lay_board(self) -> None:
        self.view = BoardView(self.table.game)
        self.hands = Hands(self.table.game, self.view, self._play)
        self.view.show(self.table.game, self.table.marks)

    def _refresh(self) -> None:
        """Bring the picture into line with the table. A board of the same size keeps its zoom."""
        game, viewport = self.table.game, self.view.viewport
        if (game.board.rows, game.board.cols) != (viewport.rows, viewport.cols):
            self._lay_board()
        self.hands.game = game
        self.view.show(game, self.table.marks)
        self.stage.changed()

    # Commands

    def new_game(self) -> None:
        self.table.deal(replace(self.table.game.settings, seed=None))
        self._begin()

    def choose_board(self, board: Settings) -> None:
        self.stage.prefer(
            rows=board.rows, cols=board.cols, mines=board.mines, no_guess=board.no_guess
        )
        self.table.deal(board)
        self._begin()

    def same_board(self) -> None:
        self.table.again()
        self._begin()

    def retry(self) -> None:
        self.take_over(self.table.session.retry())

    def take_over(self, session: Session) -> None:
        session.name = self.table.name
        self.table.seat(session)
        self._begin()

    def paste_code(self) -> None:
        self.table.deal(*codes.decode(self.stage.host.get_clipboard_text()))
        self._begin()

    def _begin(self) -> None:
        self.stage.close_all()
        self._refresh()
        self.view.settle()
        self.hands.let_go()
        if self.table.start is not None:
            self.hands.rest_on(self.table.start)
            self.view.look_at(self.table.start)

    def toggle_pause(self) -> None:
        if self.table.session.paused:
            self.table.is_offered = False
            self.table.session.resume()
        else:
            self.blur()

    def hint(self) -> None:
        self.table.next_hint()
        self._refresh()
        for cell in self.view.marks.named:
            self.view.look_at(cell)

    def toggle_odds(self) -> None:
        self.table.toggle_odds()
        self._refresh()

    def put_help_away(self) -> None:
        self.table.hint = self.table.odds = None
        self._refresh()

    def copy_code(self) -> None:
        sharing.copy_code(self.stage, self.table.given_away())

    def save_record(self) -> None:
        sharing.save(self.stage, self.table.given_away())

    # Other screens. Those that need the solver or the checks are imported when asked for.

    def show_boards(self) -> None:
        board = self.table.game.settings
        self.stage.open(BoardsDialog(self.stage, board, self.choose_board, self.paste_code))

    def show_settings(self) -> None:
        self.stage.open(SettingsDialog(self.stage, self.table))

    def show_help(self) -> None:
        self.stage.open(HelpDialog(self.stage))

    def show_part(self, part: PartResult) -> None:
        from gui.screens.dialogs.part import PartDialog

        self.stage.open(PartDialog(self.stage, self.course, part.part))

    def show_statistics(self) -> None:
        from gui.screens.archive.statistics import StatisticsScreen

        board_type = self.table.game.settings.board_type
        self.stage.open(
            StatisticsScreen(self.stage, self.table.keeper.history, board_type, self.watch)
        )

    def review(self) -> None:
        self.watch(self.table.session.record)

    def watch(self, record: Record) -> None:
        from gui.screens.archive.replay import ReplayScreen

        self.stage.open(ReplayScreen(self.stage, record, self.table.logic, self.take_over))

    def watch_imported(self, record: Record) -> None:
        self.watch(record)
        self.table.keeper.add_imported(record)
        self.table.save()
