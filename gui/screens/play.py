"""The screen that the game is played on: its commands, where they lead, and its drawing."""

from __future__ import annotations

import math
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.board.input import BoardScreen
from gui.board.view import Confetti, Pulse, Shine, Uncover
from gui.paint import classic, widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control, Layer
from gui.paint.fonts import BODY, HEADING, SMALL, STRONG, TITLE
from gui.paint.widgets import Flow, Scroller
from gui.screens import parts
from gui.screens.current import CurrentGame, LogicWatcher
from gui.screens.dialogs import BoardsDialog, HelpDialog, MenuDialog, StreakDialog
from gui.screens.layout import BoardOnlyLayout, ScreenLayout, is_small, natural_size
from gui.screens.panel import Panel
from gui.screens.section import draw_tabs
from gui.screens.settings import SettingsDialog
from gui.ui import DOUBLE_CLICK, UI, Button
from minesweeper.engine.board import Face
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.engine.textboard import Layout
from minesweeper.engine.wording import date_text
from minesweeper.play import daily
from minesweeper.play.display import View
from minesweeper.play.game import Action, Status
from minesweeper.play.record import Record, SharedBoard
from minesweeper.play.session import Session
from minesweeper.records.store import GameSummary

if TYPE_CHECKING:
    from gui.screens.analysis import AnalysisScreen
    from minesweeper.engine.position import Position
    from minesweeper.records.files import Incoming

WIN_SOUND, LOSS_SOUND = "upgrade1", "explosion2"  # these come with arcade


class PlayScreen(BoardScreen):
    def __init__(self, ui: UI, current: CurrentGame) -> None:
        self.ui = ui
        self.current = current
        self.watcher = LogicWatcher(current.logic)
        self._paused_for_dialog = False
        # The second half of a double click or a double tap must not throw the verdict away.
        self._ended_at = self._tapped_at = -math.inf
        self.panel = Panel(self)
        self._course = Scroller("Scroll the parts")
        self._surroundings: list[Layer] = []  # all but the board, as last drawn
        self._laid_out: ScreenLayout | BoardOnlyLayout
        self._is_hurried = False
        self.lay_board(self.current.session.view)

    @property
    def natural_size(self) -> Point:
        board = self.current.game.board
        return natural_size(board.rows, board.cols, self.watcher.has_work, self.ui.cell_side)

    def tick(self) -> None:
        """Called a few times a second."""
        session = self.current.session
        if session.game.status is Status.PLAYING and not session.paused:
            self.current.save()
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
        keys = self._game_keys
        if self.fields and self.ui.control_state.focused == self.panel.name.name:
            del keys["space"]  # it may be part of a name
            keys |= {"enter": self.panel.keep_name, "escape": lambda: None}  # a key ends the focus
        return keys

    @property
    def section_keys(self) -> dict[str, Command]:
        """These work in every section too."""
        return {
            "f1": self.show_help,
            "comma": self.show_settings,
            "l": self.show_lessons,
            "y": self.show_daily,
            "a": self.show_analysis,
            "s": partial(self.show_progress, "Statistics"),
            "ctrl+o": self.choose_replay,
        }

    @property
    def _game_keys(self) -> dict[str, Command]:
        keys: dict[str, Command] = {
            **self.section_keys,
            "f2": self.new_game,
            "f3": self.same_board,
            "b": self.show_boards,
            "m": self.toggle_board_only,
            "p": self.toggle_pause,
            "ctrl+c": self.copy_code,
            "ctrl+v": self.paste,
            "ctrl+s": self.save,
        }
        if self.current.runs_own_logic:
            keys["c"] = self.show_stepping
        if self.current.store.left:
            keys["ctrl+z"] = self.go_back
        variant = self.current.next_board.variant
        for number, preset in enumerate(PRESETS.values(), 1):
            keys[str(number)] = partial(self.choose_board, replace(preset, **variant))
        if self.current.session.paused:
            return keys | dict.fromkeys(("space", "enter", "escape"), self.toggle_pause)
        keys |= self.board_keys | {"g": partial(self.turn_page, -1)}
        session = self.current.session
        if session.game.over:
            keys |= {
                "space": lambda: self._restart_after(self._tapped_at),
                "v": self.review,
                "i": self.panel.toggle_figures,
                "h": partial(self.turn_page, 1),
            }
            if self.current.summary and (standing := self.current.summary.daily):
                keys["ctrl+y"] = partial(parts.copy_result, self.ui, standing.line)
            return keys | ({"r": self.retry} if session.game.exploded else {})
        keys["space"] = self._dig_by_key
        if session.can_do_hint:
            keys["d"] = self.do_hint
        return keys | {"h": self.hint, "o": self.toggle_odds, "escape": self.put_help_away}

    def point(self, point: Point | None) -> bool:
        return not self.current.session.paused and super().point(point)

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        session = self.current.session
        if session.game.exploded and button is Button.LEFT:
            # Only where the game was lost: a fast player's next clicks fall on other cells.
            fatal = *session.game.exploded, session.moves[-1].cell
            if self.view.viewport.cell_at(point) in fatal:
                self._restart_after(self._ended_at)
        elif not session.paused:
            super().press(point, button, keys)

    def _dig_by_key(self) -> None:
        self.act(Action.DIG)
        self._tapped_at = self.ui.clock()

    def _restart_after(self, last_input: float) -> None:
        if self.ui.clock() - last_input >= DOUBLE_CLICK:
            self.new_game()

    def blur(self) -> None:
        self._paused_for_dialog = not self.current.session.paused
        super().blur()
        self.current.session.pause()
        self.current.save()

    def uncover(self) -> None:
        if self._paused_for_dialog:
            self.current.session.resume()
        self._refresh()

    # Moves

    @property
    def is_over(self) -> bool:
        return self.current.game.over

    def play(self, action: Action, cell: int) -> None:
        current = self.current
        changed, self.panel.refusal = current.play(action, cell), ""
        # A verdict takes time to work out, so the end of a game shows without it first.
        self.view.show(View.of(current.game) if current.game.over else current.session.view)
        if changed and current.game.exploded:
            self._explode()
        elif changed:
            self.answer_move((action, cell), changed, WIN_SOUND if current.game.over else None)
        self._show_board_at_once()
        self.ui.attempt(current.store_move)
        if current.summary:
            self._refresh()
            if changed:
                self._show_ending(current.summary)

    def _explode(self) -> None:
        game = self.current.game
        blast = game.exploded[0]
        others = [mine for mine in game.mines or () if self.view.faces[mine] == Face.MINE]
        self.ui.sound(LOSS_SOUND)
        self.animate(Uncover(others, blast, game.board.cols, seconds=0.7))
        self.animate(Pulse(blast, self.ui.theme.blast, reach=3, seconds=0.5))

    def _show_ending(self, summary: GameSummary) -> None:
        game = self.current.game
        if game.status is Status.WON:
            self.animate(Shine())
            self.animate(Confetti(160, 2.2) if summary.personal_best else Confetti(50, 1.4))
        if self.current.asks_name:
            self.ui.control_state.focused = self.panel.name.name
        self.view.look_at(*self.view.marks, *game.exploded[:1])
        self._ended_at = self.ui.clock()

    def _refresh(self) -> None:
        """Show the current game. A board of the same size keeps its zoom."""
        game, viewport = self.current.game, self.view.viewport
        if (game.board.rows, game.board.cols) != (viewport.rows, viewport.cols):
            self.lay_board(self.current.session.view)
        self.view.show(self.current.session.view)
        if self.fields and self.panel.name.text and not self.current.summary:
            self.panel.keep_name()  # it was typed, and then another game was begun
        self.fields = (self.panel.name,) if self.current.asks_name else ()
        self.panel.refusal = ""
        self.ui.changed()

    # Putting another game on the board

    def new_game(self) -> None:
        self.current.deal(self.current.next_board)
        self._begin()

    def choose_board(self, board: Settings) -> None:
        self.ui.prefer(board=Settings.from_data(board.type_data))
        self.current.deal(board)
        self._begin()

    def play_without_guessing(self) -> None:
        self.current.choose_variant(no_guess=True)
        self.new_game()

    def play_daily(self, day: date | None = None) -> None:
        day = day or date.today()
        if self.current.game.over or daily.day_of(self.current.session.record) != day:
            self.current.deal_daily(day)
        self._begin()
        self.current.is_offered = False
        self.current.session.resume()

    def go_back(self) -> None:
        self.current.go_back(self.current.store.left[0])
        if not self.current.session.unranked:  # so it was on the board that was chosen before
            self.ui.prefer(board=Settings.from_data(self.current.game.settings.type_data))
        self._begin()

    def same_board(self) -> None:
        self._asking_first(lambda: self.take_over(self.current.session.again()))

    def retry(self) -> None:
        self.take_over(self.current.session.retry())

    def take_over(self, session: Session) -> None:
        session.name = self.current.name
        self.current.switch_to(session)
        self._begin()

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
        super().blur()
        if (start := self.current.session.start) is not None:
            self.rest_on(start)
            self.view.look_at(start)

    # Pause and help

    def toggle_pause(self) -> None:
        if self.current.session.paused:
            self.current.is_offered = False
            self.current.session.resume()
        else:
            self.blur()

    def toggle_board_only(self) -> None:
        self.ui.prefer(board_only=not self.ui.preferences.board_only)

    @property
    def _can_help(self) -> bool:
        game = self.current.game
        return game.mines is not None and not (game.over or self.current.session.paused)

    def hint(self) -> None:
        self._asking_first(partial(self._take_help, self.current.session.next_hint))

    def toggle_odds(self) -> None:
        self._asking_first(partial(self._take_help, self.current.session.toggle_odds))

    def _asking_first(self, command: Command) -> None:
        if self.current.help_ends_streak:
            self.ui.open(StreakDialog(self.ui, command))
        else:
            command()

    def _take_help(self, take: Command) -> None:
        try:
            take()
        except InputError as error:
            self.panel.refusal = f"{str(error)[:1].upper()}{str(error)[1:]}."
            return
        self.current.save()
        self.current.retire_tips()
        self._refresh()
        self.view.look_at(*self.view.marks)

    def turn_page(self, by: int) -> None:
        if pager := self.current.session.pager:
            pager.turn(by)
            self._refresh()
            self.view.look_at(*self.view.marks)

    def do_hint(self) -> None:
        for action, cell in self.current.session.hinted_moves():
            self.play(action, cell)

    def put_help_away(self) -> None:
        self.current.session.put_help_away()
        self._refresh()

    # Sharing

    def save(self) -> None:
        self._asking_first(lambda: parts.save(self.ui, self.current.shared_record()))

    def copy_code(self) -> None:
        self._asking_first(lambda: parts.copy_code(self.ui, self.current.shared_record()))

    # The other screens. Those that need the solver or the checks are imported when asked for.

    def show_boards(self) -> None:
        self.ui.open(BoardsDialog(self.ui, self.current, self.choose_board, self.paste))

    def show_settings(self) -> None:
        self.ui.open(SettingsDialog(self.ui, self.current))

    def show_help(self) -> None:
        self.ui.open(HelpDialog(self.ui, self.show_lessons, self.show_stepping))

    def show_menu(self) -> None:
        commands = {name: (icon, click) for name, icon, _, click in self._moves() if click}
        if self.current.store.left:
            commands["Back to your other game"] = "again", self.go_back
        commands |= {
            "Choose a board": ("plus", self.show_boards),
            "Learn": ("book", self.show_lessons),
            "Daily": ("star", self.show_daily),
            "Progress": ("chart", self.show_progress),
            "Settings": ("settings", self.show_settings),
            "Help": ("help", self.show_help),
        }
        if not is_small(self.ui.canvas.box):
            commands["Show the side panel"] = "back", self.toggle_board_only
        self.ui.open(MenuDialog(self.ui, commands))

    def show_part(self, part: int) -> None:
        from gui.screens.course import PartDialog

        self.ui.open(PartDialog(self.ui, self.watcher, part, self.show_stepping))

    def show_stepping(self, part: int = 3) -> None:
        from gui.screens.stepping import SteppingScreen

        self.ui.open(SteppingScreen(self.ui, self.watcher, part))

    def show_lessons(self) -> None:
        from gui.screens.learn import LearnScreen

        self.ui.prefer(offers_lessons=False)
        self.ui.switch_to(LearnScreen(self))

    def learn_from_loss(self) -> None:
        from gui.screens.learn import start_lesson
        from minesweeper.learning.lessons import lesson_after

        start_lesson(self.ui, lesson_after(self.current.game))

    def show_daily(self) -> None:
        from gui.screens.daily import DailyScreen

        self.ui.switch_to(DailyScreen(self))

    def show_progress(self, tab: str = "Best times") -> None:
        from gui.screens.progress import ProgressScreen

        self.ui.switch_to(ProgressScreen(self, tab))

    def choose_replay(self) -> None:
        from gui.screens.history import ReplaysDialog

        self.ui.open(ReplaysDialog(self.ui))

    @cached_property
    def _analysis(self) -> AnalysisScreen:
        """It is kept, so that what was drawn is still there after a game."""
        from gui.screens.analysis import AnalysisScreen

        return AnalysisScreen(self)

    def show_analysis(self) -> None:
        self._analysis.blur()  # it may have been left in the middle of a stroke
        self.ui.switch_to(self._analysis)

    def analyse(self, position: Position) -> None:
        """Over the replay that it is from."""
        self.ui.open(self._analysis)
        self._analysis.take(position)

    def review(self) -> None:
        from gui.screens.replay import ReplayScreen

        current = self.current
        self.ui.open(ReplayScreen(self, current.session.record, current.review, current.clicks))

    def watch(self, record: Record) -> None:
        from gui.screens.replay import ReplayScreen

        self.ui.open(ReplayScreen(self, record))

    def watch_imported(self, record: Record) -> None:
        self.watch(record)
        self.current.store.add_imported(record)
        self.current.save()

    def drop(self, path: Path) -> None:
        from minesweeper.records.files import dropped

        self._receive(dropped(path))

    def paste(self) -> None:
        from minesweeper.records.files import pasted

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

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        session, game, view = self.current.session, self.current.game, self.view
        view.viewport.chosen_side = self.ui.cell_side
        layout = self._layout(canvas)
        if session.paused:
            view.draw_covered(canvas, layout.board)
            if len(self.ui.screens) == 1:
                self._pause_card(canvas, view.viewport.seen)
        else:
            view.draw(canvas, layout.board, self.pressed, game.status is Status.WON)
            if game.status is Status.PLAYING:
                canvas.again_in(1.001 - session.seconds % 1)
        first = len(canvas.layers)
        with canvas.clipped(canvas.box):
            if self._is_hurried:
                canvas.layers[first:] = self._surroundings
            else:
                self._draw_surroundings(canvas, layout)
                self._surroundings = canvas.layers[first:]

    def _layout(self, canvas: Canvas) -> ScreenLayout | BoardOnlyLayout:
        rows, cols, _ = self.current.game.settings.shape
        panel, has_work = self.panel, self.watcher.has_work
        if self._is_hurried:  # the surroundings are the last frame's, so the layout must be too
            return self._laid_out
        panel.is_brief = self.ui.preferences.board_only or (is_small(canvas.box) and not has_work)
        panel.course = None
        if panel.is_brief:
            card = partial(panel.height, canvas) if panel.has_news else None
            self._laid_out = BoardOnlyLayout.of(canvas.box, rows, cols, card)
        else:
            self._laid_out = ScreenLayout.of(canvas.box, rows, cols, has_work, self.ui.cell_side)
            if has_work and not self._laid_out.course:
                panel.course = self._fill_course
        return self._laid_out

    def _show_board_at_once(self) -> None:
        """Draw a frame in which only the board is new. The rest can follow a moment later."""
        self._is_hurried = bool(self._surroundings)
        self.ui.host.draw()
        self._is_hurried = False
        self.ui.changed()

    def _draw_surroundings(self, canvas: Canvas, layout: ScreenLayout | BoardOnlyLayout) -> None:
        if layout.card:
            self.panel.draw(canvas, layout.card)
        if isinstance(layout, BoardOnlyLayout):
            self._strip(canvas, layout.strip)
            return
        self._counters(canvas, layout.counters, with_restart=False)
        self._actions(canvas, layout.actions)
        if layout.course:
            with self._course.card(canvas, layout.course) as flow:
                self._fill_course(flow)
        self.view.draw_zoom_buttons(canvas, self._bar(canvas, layout.bar))

    def _fill_course(self, flow: Flow) -> None:
        from gui.screens.course import fill_card

        fill_card(flow, self.watcher, self.show_part)

    def _counters(self, canvas: Canvas, box: Box, with_restart: bool) -> None:
        game, seconds = self.current.game, self.current.session.seconds
        if canvas.theme.is_bevelled:
            is_pressed = bool(self.pressed)
            classic.strip(
                canvas, box, game.mines_left, seconds, game.status, is_pressed, self.new_game
            )
        elif with_restart:
            parts.counters(canvas, box, game.mines_left, seconds, gap=box.height + 16)
            widgets.button(
                canvas, Box.around(box.centre, box.height, box.height), "New game", self.new_game,
                icon="again", key="F2", look="primary" if game.over else "raised", labelled=False,
            )  # fmt: skip
        else:
            parts.counters(canvas, box, game.mines_left, seconds)

    def _strip(self, canvas: Canvas, strip: Box) -> None:
        middle = Box.around(strip.centre, 290, 44)
        self._counters(canvas, middle, with_restart=True)
        left, right = strip.columns(2, middle.width + 8)
        right = widgets.tool(canvas, right, "Menu", "down", "", self.show_menu)
        if self._can_help:
            right = widgets.tool(canvas, right, "Hint", "bulb", "H", self.hint)
        self.view.draw_zoom_buttons(canvas, right)
        if daily.day_of(self.current.session.record):
            widgets.caption(canvas, left, *self._title)

    @property
    def _title(self) -> tuple[str, str]:
        settings = self.current.game.settings
        if day := daily.day_of(self.current.session.record):
            counts = daily.streak_day(self.current.session.record)
            return "Daily board" if counts else "Earlier daily", date_text(day)
        title = (settings.preset or "custom").title()
        if settings.no_guess:
            title += f", {settings.level or 'no guessing'}"
        return title, parts.shape_text(settings)

    def _bar(self, canvas: Canvas, bar: Box) -> Box:
        """Returns the room that is left."""
        (title, shape), theme = self._title, canvas.theme
        bar = draw_tabs(canvas, bar, self, "Play")
        if self.watcher.report:
            bar = widgets.tool(
                canvas, bar, "Step through your code", "next", "C", self.show_stepping
            )
        if bar.width > 240:
            bar = widgets.tool(canvas, bar, "Only the board", "fit", "M", self.toggle_board_only)
        width = max(canvas.width(title, HEADING), canvas.width(shape, SMALL))
        has_logo = bar.width >= width + 74
        box, bar = bar.cut_left(min(width + (74 if has_logo else 28), bar.width))
        name = "Choose a board"
        control = Control(name, box.inset(-4, 5), self.show_boards, tip=name, key="B")
        widgets.surface(canvas, control, None)
        arrow, words = (parts.logo(canvas, box) if has_logo else box).cut_right(16)
        upper, lower = words.inset(0, 9).cut_top(22)
        canvas.text(title, upper, HEADING if words.width >= width else STRONG)
        canvas.text(shape, lower, SMALL, theme.muted)
        canvas.icon("down", (arrow.x + 4, arrow.centre[1]), 16, theme.muted)
        return bar

    def _moves(self) -> list[tuple[str, str, str, Command | None]]:
        """What can be done besides digging: a name, an icon, a key, and the command if it works."""
        game, is_paused = self.current.game, self.current.session.paused
        if game.over:
            review = "Review", "play", "V", self.review
            if game.exploded:
                return [review, ("Retry", "again", "R", self.retry)]
            return [review, ("Again", "again", "F3", self.same_board)]
        name, icon = ("Resume", "play") if is_paused else ("Pause", "pause")
        return [
            ("Hint", "bulb", "H", self.hint if self._can_help else None),
            ("Odds", "percent", "O", self.toggle_odds if self._can_help else None),
            (name, icon, "P", self.toggle_pause if game.status is Status.PLAYING else None),
        ]

    def _actions(self, canvas: Canvas, box: Box) -> None:
        session, moves = self.current.session, self._moves()
        upper, lower = box.cut_top(44, 10)
        look: widgets.Look = "primary" if session.game.over else "raised"
        key = "Space or F2" if session.game.over else "F2"
        widgets.button(canvas, upper, "New game", self.new_game, icon="plus", key=key, look=look)
        for place, (name, icon, key, click) in zip(lower.columns(len(moves)), moves, strict=True):
            look = "primary" if name == "Odds" and session.risks else "raised"
            widgets.button(canvas, place, name, click, icon=icon, key=key, look=look)

    def _pause_card(self, canvas: Canvas, board: Box) -> None:
        is_offered = self.current.is_offered
        canvas.control(Control("Covered board", board, self.toggle_pause, takes_focus=False))
        box = Box.around(board.centre, 280, 216 if is_offered else 168)
        canvas.fill(box.inset(-1), canvas.theme.line, 13)
        widgets.card(canvas, box)
        flow = Flow(canvas, box.inset(24))
        title = "Welcome back" if is_offered else "Paused"
        detail = "Your game is as you left it." if is_offered else "The clock has stopped."
        canvas.text(title, flow.row(30, gap=4), TITLE, align="centre")
        canvas.text(detail, flow.row(22, gap=20), BODY, canvas.theme.muted, "centre")
        resume = flow.row(44, gap=8)
        widgets.button(canvas, resume, "Carry on", self.toggle_pause, icon="play", look="primary")
        if is_offered:
            widgets.button(canvas, flow.row(40), "Start a new game", self.new_game)
