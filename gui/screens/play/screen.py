"""The screen that the game is played on: its keys, its moves and its help."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from gui.board.mouse import Button
from gui.board.view import BoardView
from gui.paint.box import Point
from gui.paint.canvas import Canvas, Command
from gui.screens.archive import sharing
from gui.screens.layout import natural_size
from gui.screens.play import feedback
from gui.screens.play.current import CurrentGame
from gui.screens.play.destinations import Destinations
from gui.screens.play.drawing import PlayDrawing
from gui.screens.play.input import BoardInput, BoardScreen
from gui.screens.play.restart import QuickRestart
from gui.screens.play.starts import GameStarts
from gui.screens.play.watcher import LogicWatcher
from gui.ui import UI
from minesweeper.engine.settings import PRESETS
from minesweeper.play.display import View
from minesweeper.play.game import Action, Status


class PlayScreen(BoardScreen):
    def __init__(self, ui: UI, current: CurrentGame) -> None:
        self.ui = ui
        self.current = current
        self.watcher = LogicWatcher(current.logic)
        self.starts = GameStarts(ui, current, self._begin)
        self.destinations = Destinations(ui, current, self.watcher, self.starts)
        self._drawing = PlayDrawing(ui, current, self.watcher, self.destinations)
        self._paused_for_dialog = False
        self._restart = QuickRestart(ui.clock, self.starts.new_game)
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
        starts, destinations = self.starts, self.destinations
        keys: dict[str, Command] = {
            **destinations.navigation.keys,
            "f2": starts.new_game,
            "f3": starts.same_board,
            "b": destinations.show_boards,
            "c": destinations.show_stepping,
            "p": self.toggle_pause,
            "ctrl+c": lambda: sharing.copy_code(self.ui, self.current.shared_record()),
            "ctrl+v": destinations.paste,
            "ctrl+s": lambda: sharing.save(self.ui, self.current.shared_record()),
        }
        if self.current.store.left:
            keys["ctrl+z"] = starts.go_back
        variant = self.current.next_board.variant
        for number, preset in enumerate(PRESETS.values(), 1):
            board = replace(preset, **variant)
            keys[str(number)] = partial(starts.choose_board, board)
        if self.current.session.paused:
            return keys | dict.fromkeys(("space", "enter", "escape"), self.toggle_pause)
        keys |= self.view.keys | self.input.keys | {"g": partial(self.turn_page, -1)}
        session = self.current.session
        if session.game.over:
            keys |= {
                "space": self._restart.tap,
                "v": destinations.review,
                "h": partial(self.turn_page, 1),
            }
            if self.current.summary and (standing := self.current.summary.daily):
                keys["ctrl+y"] = partial(sharing.copy_result, self.ui, standing.line)
            return keys | ({"r": starts.retry} if session.game.exploded else {})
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
        self.destinations.drop(path)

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

    def _begin(self) -> None:
        self.ui.close_all()
        self._refresh()
        self.view.settle()
        self.input.let_go()
        if (start := self.current.session.start) is not None:
            self.input.rest_on(start)
            self.view.look_at(start)

    # Pause and help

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
