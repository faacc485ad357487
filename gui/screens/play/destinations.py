"""Opens the other screens. Those that need the solver or the checks are imported when asked for."""

from __future__ import annotations

from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.paint.canvas import Command
from gui.screens.dialogs.boards import BoardsDialog
from gui.screens.dialogs.help import HelpDialog
from gui.screens.dialogs.settings import SettingsDialog
from gui.screens.navigation import Navigation
from gui.screens.play.current import CurrentGame
from gui.screens.play.starts import GameStarts
from gui.screens.play.watcher import LogicWatcher
from gui.ui import UI
from minesweeper.engine.textboard import Layout
from minesweeper.play.record import Record, SharedBoard

if TYPE_CHECKING:
    from gui.screens.analysis.screen import AnalysisScreen
    from minesweeper.engine.position import Position
    from minesweeper.play.review import Review
    from minesweeper.records.incoming import Incoming


class Destinations:
    def __init__(
        self, ui: UI, current: CurrentGame, watcher: LogicWatcher, starts: GameStarts
    ) -> None:
        self._ui, self._current, self._watcher, self._starts = ui, current, watcher, starts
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
        self.navigation = Navigation(ui, sections, keys)

    def show_boards(self) -> None:
        self._ui.open(BoardsDialog(self._ui, self._current, self._starts.choose_board, self.paste))

    def show_settings(self) -> None:
        self._ui.open(SettingsDialog(self._ui, self._current))

    def show_help(self) -> None:
        self._ui.open(HelpDialog(self._ui))

    def show_part(self, part: int) -> None:
        from gui.screens.dialogs.part import PartDialog

        self._ui.open(PartDialog(self._ui, self._watcher, part, self.show_stepping))

    def show_stepping(self, part: int = 3) -> None:
        from gui.screens.stepping import SteppingScreen

        self._ui.open(SteppingScreen(self._ui, self._watcher, part))

    def show_lessons(self) -> None:
        from gui.screens.sections.learn import LearnScreen

        if self._current.offers_lessons:
            self._ui.prefer(offers_lessons=False)
        self._ui.switch_to(LearnScreen(self._ui, self.navigation))

    def show_daily(self) -> None:
        from gui.screens.sections.daily import DailyScreen

        self._ui.switch_to(
            DailyScreen(self._ui, self.navigation, self._current, self._starts.play_daily)
        )

    def show_progress(self, tab: str = "Coach") -> None:
        from gui.screens.sections.progress import ProgressScreen

        self._ui.switch_to(
            ProgressScreen(self._ui, self.navigation, self._current, self.watch, tab)
        )

    def choose_replay(self) -> None:
        from gui.screens.dialogs.replays import ReplaysDialog

        self._ui.open(ReplaysDialog(self._ui))

    @cached_property
    def _analysis(self) -> AnalysisScreen:
        """It is kept, so that what was drawn is still there after a game."""
        from gui.screens.analysis.screen import AnalysisScreen

        return AnalysisScreen(self._ui, self.navigation, self.paste, self._starts.play_known_board)

    def show_analysis(self) -> None:
        self._analysis.blur()  # it may have been left in the middle of a stroke
        self._ui.switch_to(self._analysis)

    def analyse(self, position: Position) -> None:
        """Over the replay that it is from."""
        self._ui.open(self._analysis)
        self._analysis.take(position)

    def review(self) -> None:
        self.watch(self._current.session.record, self._current.review)

    def watch(self, record: Record, grading: Future[Review] | None = None) -> None:
        from gui.screens.archive.replay import ReplayScreen

        self._ui.open(
            ReplayScreen(
                self._ui, record, self._current.logic, self._starts.take_over, self.analyse, grading
            )
        )

    def watch_imported(self, record: Record) -> None:
        self.watch(record)
        self._current.store.add_imported(record)
        self._current.save()

    def drop(self, path: Path) -> None:
        from minesweeper.records.incoming import dropped

        self._receive(dropped(path))

    def paste(self) -> None:
        from minesweeper.records.incoming import pasted

        self._receive(pasted(self._ui.host.get_clipboard_text()))

    def _receive(self, found: Incoming) -> None:
        if isinstance(found, Record):
            self._ui.close_all()
            self.watch_imported(found)
        elif self._ui.top is self._analysis:
            self._analysis.take(found)
        elif isinstance(found, Layout | SharedBoard):
            self._starts.play_known_board(found)
        else:
            self.show_analysis()
            self._analysis.take(found)
