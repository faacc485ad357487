"""The screen that the game is played on: its commands, and the keys that give them."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.board.mouse import Button
from gui.board.view import BoardView
from gui.paint.box import Point
from gui.paint.canvas import Canvas, Command
from gui.screens.archive import sharing
from gui.screens.dialogs.boards import BoardsDialog
from gui.screens.dialogs.help import HelpDialog
from gui.screens.dialogs.settings import SettingsDialog
from gui.screens.layout import natural_size
from gui.screens.navigation import Navigation
from gui.screens.play import feedback
from gui.screens.play.current import CurrentGame
from gui.screens.play.drawing import PlayDrawing
from gui.screens.play.input import BoardInput, BoardScreen
from gui.screens.play.restart import QuickRestart
from gui.screens.play.watcher import LogicWatcher
from gui.ui import UI
from minesweeper.display import View
from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.engine.textboard import Layout
from minesweeper.game import Action, Status
from minesweeper.records.codes import SharedBoard
from minesweeper.records.record import Record
from minesweeper.session import Session

if TYPE_CHECKING:
    from gui.screens.analysis.screen import AnalysisScreen
    from minesweeper.engine.position import Position
    from minesweeper.records.incoming import Incoming
    from minesweeper.records.review import Review


class PlayScreen(BoardScreen):
    def __init__(self, ui: UI, current: CurrentGame) -> None:
        self.ui = ui
        self.current = current
        self.watcher = LogicWatcher(current.logic)
        sections: dict[str, Command] = {
            "Play": ui.close_all,
            "Learn": self.show_lessons,
            "Daily": self.show_daily,
            "Progress": self.show_progress,
            "Analysis": self.show_analysis,
        }
        keys: dict[str, Command] = {
            "f1": self.show_help,
            "comma": self.show_settings,
            "l": self.show_lessons,
            "y": self.show_daily,
            "a": self.show_analysis,
            "s": partial(self.show_progress, "Statistics"),
            "ctrl+o": self.choose_replay,
        }
        self._navigation = Navigation(ui, sections, keys)
        self._drawing = PlayDrawing(ui, current, self.watcher, self._navigation, self.show_part)
        self._paused_for_dialog = False
        self._restart = QuickRestart(ui.clock, self.new_game)
        self._lay_board()

    @property
    def natural_size(self) -> Point:
        board = self.current.game.board
        return natural_size(board.rows, board.cols, self.watcher.has_work, self.ui.cell_side)

    def draw(self, canvas: Canvas) -> None:
        self.view.viewport.chosen_side = self.ui.cell_side
        self._drawing.draw(canvas, self.view, self.input.pressed, self.keys)

    def tick(self) -> None:
        """Called a few times a second."""
        session = self.current.session
        if session.game.status is Status.PLAYING and not session.paused:
            self.current.save()
        if self.current.check_earlier_games():
            self.ui.changed()
        if logic := self.watcher.reloaded():
            self.current.change_logic(logic)
            if not self.current.fault:  # the card tells of that
                self.ui.tell(f"Reloaded {logic.path.name}")
            self._refresh()
        had_work = self.watcher.has_work
        try:
            is_new = self.watcher.check()
        except OSError as error:
            self.ui.complain(str(error))
            return
        if is_new:
            if had_work and not self.watcher.has_work:
                self.ui.tell("All six parts are correct")
            self.ui.changed()

    # Input

    @property
    def keys(self) -> dict[str, Command]:
        keys: dict[str, Command] = {
            **self._navigation.keys,
            "f2": self.new_game,
            "f3": self.same_board,
            "b": self.show_boards,
            "c": self.show_stepping,
            "p": self.toggle_pause,
            "ctrl+c": self.copy_code,
            "ctrl+v": self.paste_code,
            "ctrl+s": self.save_record,
        }
        if self.current.store.left:
            keys |= dict.fromkeys(("ctrl+z", "w"), self.go_back)
        variant = self.current.next_board.variant
        for number, preset in enumerate(PRESETS.values(), 1):
            board = replace(preset, **variant)
            keys[str(number)] = partial(self.choose_board, board)
        if self.current.session.paused:
            return keys | dict.fromkeys(("space", "enter", "escape"), self.toggle_pause)
        keys |= self.view.keys | self.input.keys | {"g": partial(self.turn_page, -1)}
        session = self.current.session
        if session.game.over:
            keys |= {"space": self._restart.tap, "v": self.review, "h": partial(self.turn_page, 1)}
            if self.current.summary and (standing := self.current.summary.daily):
                keys["ctrl+y"] = partial(sharing.copy_result, self.ui, standing.line)
            return keys | ({"r": self.retry} if session.game.exploded else {})
        keys["space"] = partial(self._restart.dig_by_key, keys["space"])
        if session.step and session.pager and not session.pager.has_next:
            keys["d"] = self.do_hint
        return keys | {"h": self.hint, "o": self.toggle_odds, "escape": self.put_help_away}

    def point(self, point: Point | None) -> bool:
        return not self.current.session.paused and self.input.point(point)

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        session = self.current.session
        if session.game.exploded and button is Button.LEFT:
            self._restart.click(session, self.view.viewport.cell_at(point))
        elif not session.paused:
            self.input.press(point, button, keys)

    def blur(self) -> None:
        self._paused_for_dialog = not self.current.session.paused
        super().blur()
        self.current.session.pause()
        self.current.save()

    def uncover(self) -> None:
        if self._paused_for_dialog:
            self.current.session.resume()
        self._refresh()

    def drop(self, path: Path) -> None:
        from minesweeper.records.incoming import dropped

        self._receive(dropped(path))

    # Moves

    def _play(self, action: Action, cell: int) -> None:
        current = self.current
        changed = current.play(action, cell)
        # A verdict takes time to work out, so the end of a game shows without it first.
        self.view.show(View.of(current.game) if current.game.over else current.session.view)
        if changed:
            feedback.on_move(self.ui, self.view, current.game, (action, cell), changed)
        self._drawing.show_board_at_once()
        self.ui.attempt(current.store_move)
        if current.summary:
            self._refresh()
            if changed:
                feedback.on_ending(self.ui, self.view, current.game, current.summary)
                self._restart.note_ending()

    def _lay_board(self) -> None:
        self.view = BoardView(self.current.session.view)
        self.input = BoardInput(
            self.view, self._play, lambda: self.current.game.over, lambda: self.ui.preferences
        )

    def _refresh(self) -> None:
        """Show the current game. A board of the same size keeps its zoom."""
        game, viewport = self.current.game, self.view.viewport
        if (game.board.rows, game.board.cols) != (viewport.rows, viewport.cols):
            self._lay_board()
        self.view.show(self.current.session.view)
        self.ui.changed()

    # Commands

    def new_game(self) -> None:
        self.current.deal(self.current.next_board)
        self._begin()

    def choose_board(self, board: Settings) -> None:
        self.ui.prefer(board=Settings.from_data(board.type_data))
        self.current.deal(board)
        self._begin()

    def play_daily(self) -> None:
        if not self.current.is_daily_under_way:
            self.current.deal_daily()
        self._begin()
        self.current.is_offered = False
        self.current.session.resume()

    def go_back(self) -> None:
        self.current.go_back(self.current.store.left[0])
        if not self.current.session.unranked:  # so it was on the board that was chosen before
            self.ui.prefer(board=Settings.from_data(self.current.game.settings.type_data))
        self._begin()

    def same_board(self) -> None:
        self.current.switch_to(self.current.session.again())
        self._begin()

    def retry(self) -> None:
        self.take_over(self.current.session.retry())

    def take_over(self, session: Session) -> None:
        session.name = self.current.name
        self.current.switch_to(session)
        self._begin()

    def paste_code(self) -> None:
        from minesweeper.records.incoming import pasted

        self._receive(pasted(self.ui.host.get_clipboard_text()))

    def _receive(self, found: Incoming) -> None:
        if isinstance(found, Record):
            self.ui.close_all()
            self.watch_imported(found)
        elif self.ui.top is self._analysis:
            self._analysis.take(found)
        elif isinstance(found, Layout | SharedBoard):
            self.play_known_board(found)
        else:
            self.show_analysis()
            self._analysis.take(found)

    def play_known_board(self, board: Layout | SharedBoard) -> None:
        if isinstance(board, Layout):
            self.current.deal(board.settings, board.mines)
        else:
            self.current.deal(*board)
        self._begin()

    def _begin(self) -> None:
        self.ui.close_all()
        self._refresh()
        self.view.settle()
        self.input.let_go()
        if (start := self.current.session.start) is not None:
            self.input.rest_on(start)
            self.view.look_at(start)

    def toggle_pause(self) -> None:
        if self.current.session.paused:
            self.current.is_offered = False
            self.current.session.resume()
        else:
            self.blur()

    def hint(self) -> None:
        self.current.session.next_hint()
        self._help_changed()
        self.view.look_at_marks()

    def turn_page(self, by: int) -> None:
        if pager := self.current.session.pager:
            pager.turn(by)
            self._refresh()
            self.view.look_at_marks()

    def do_hint(self) -> None:
        for action, cell in self.current.session.hinted_moves():
            self._play(action, cell)

    def toggle_odds(self) -> None:
        self.current.session.toggle_odds()
        self._help_changed()

    def put_help_away(self) -> None:
        self.current.session.put_help_away()
        self._refresh()

    def _help_changed(self) -> None:
        self.current.save()
        self._refresh()

    def copy_code(self) -> None:
        sharing.copy_code(self.ui, self.current.shared_record())

    def save_record(self) -> None:
        sharing.save(self.ui, self.current.shared_record())

    # Other screens. Those that need the solver or the checks are imported when asked for.

    def show_boards(self) -> None:
        self.ui.open(BoardsDialog(self.ui, self.current, self.choose_board, self.paste_code))

    def show_settings(self) -> None:
        self.ui.open(SettingsDialog(self.ui, self.current))

    def show_help(self) -> None:
        self.ui.open(HelpDialog(self.ui))

    def show_part(self, part: int) -> None:
        from gui.screens.dialogs.part import PartDialog

        self.ui.open(PartDialog(self.ui, self.watcher, part, self.show_stepping))

    def show_stepping(self, part: int = 3) -> None:
        from gui.screens.stepping import SteppingScreen

        self.ui.open(SteppingScreen(self.ui, self.watcher, part))

    def show_lessons(self) -> None:
        from gui.screens.sections.learn import LearnScreen

        if self.current.offers_lessons:
            self.ui.prefer(offers_lessons=False)
        self.ui.switch_to(LearnScreen(self.ui, self._navigation))

    def show_daily(self) -> None:
        from gui.screens.sections.daily import DailyScreen

        self.ui.switch_to(DailyScreen(self.ui, self._navigation, self.current, self.play_daily))

    def show_progress(self, tab: str = "Coach") -> None:
        from gui.screens.sections.progress import ProgressScreen

        self.ui.switch_to(ProgressScreen(self.ui, self._navigation, self.current, self.watch, tab))

    def choose_replay(self) -> None:
        from gui.screens.dialogs.replays import ReplaysDialog

        self.ui.open(ReplaysDialog(self.ui))

    @cached_property
    def _analysis(self) -> AnalysisScreen:
        """It is kept, so that what was drawn is still there after a game."""
        from gui.screens.analysis.screen import AnalysisScreen

        return AnalysisScreen(self.ui, self._navigation, self.paste_code, self.play_known_board)

    def show_analysis(self) -> None:
        self._analysis.blur()  # it may have been left in the middle of a stroke
        self.ui.switch_to(self._analysis)

    def analyse(self, position: Position) -> None:
        """Over the replay that it is from."""
        self.ui.open(self._analysis)
        self._analysis.take(position)

    def review(self) -> None:
        self.watch(self.current.session.record, self.current.review)

    def watch(self, record: Record, grading: Future[Review] | None = None) -> None:
        from gui.screens.archive.replay import ReplayScreen

        self.ui.open(
            ReplayScreen(self.ui, record, self.current.logic, self.take_over, self.analyse, grading)
        )

    def watch_imported(self, record: Record) -> None:
        self.watch(record)
        self.current.store.add_imported(record)
        self.current.save()
