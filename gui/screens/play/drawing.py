"""Draws the screen that the game is played on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Command, Control, Layer
from gui.paint.flow import Flow, Scroller
from gui.paint.fonts import BODY, HEADING, SMALL, TITLE
from gui.paint.tiles import Face, logo_art
from gui.screens import parts
from gui.screens.layout import ScreenLayout
from gui.screens.play import best_times, panels
from minesweeper.game import Status

if TYPE_CHECKING:
    from gui.screens.play.screen import PlayScreen

ROOM_TO_PIN = 330  # in a card this tall, the high scores stay put while the rest scrolls


class PlayDrawing:
    def __init__(self, screen: PlayScreen) -> None:
        self._screen = screen
        self._current = screen.current
        self._card = Scroller("Scroll the card")
        self._course = Scroller("Scroll the parts")
        self._topic: object = None
        self._surroundings: list[Layer] = []  # all but the board, as last drawn
        self._is_hurried = False

    def draw(self, canvas: Canvas) -> None:
        screen, session, game = self._screen, self._current.session, self._current.game
        layout = ScreenLayout.of(
            canvas.box, game.board.rows, game.board.cols, screen.course.has_work
        )
        if session.paused:
            screen.view.draw_covered(canvas, layout.board)
            if screen.ui.top is screen:
                self._pause_card(canvas, screen.view.viewport.seen)
        else:
            screen.view.draw(canvas, layout.board, screen.input.pressed)
            if game.status is Status.PLAYING:
                canvas.again_in(1.001 - session.seconds % 1)
        first = len(canvas.layers)
        with canvas.clipped(canvas.box):
            if self._is_hurried:
                canvas.layers[first:] = self._surroundings
            else:
                self._draw_surroundings(canvas, layout)
                self._surroundings = canvas.layers[first:]

    def show_board_at_once(self) -> None:
        """Draw a frame in which only the board is new. The rest can follow a moment later."""
        self._is_hurried = bool(self._surroundings)
        self._screen.ui.host.draw()
        self._is_hurried = False
        self._screen.ui.changed()

    def _draw_surroundings(self, canvas: Canvas, layout: ScreenLayout) -> None:
        screen, session = self._screen, self._current.session
        parts.counters(canvas, layout.counters, session.game.mines_left, session.seconds)
        self._actions(canvas, layout.actions)
        if layout.course:
            widgets.card(canvas, layout.course)
            with self._course.flow(canvas, layout.course.inset(0, 12)) as flow:
                screen.course.draw(flow, screen.show_part)
        self._draw_card(canvas, layout.card, screen.course.has_work and not layout.course)
        self._bar(canvas, layout.bar)

    def _bar(self, canvas: Canvas, bar: Box) -> None:
        screen, settings, theme = self._screen, self._current.game.settings, canvas.theme
        title = (settings.preset or "custom").title() + (
            ", no guessing" if settings.no_guess else ""
        )
        shape = parts.shape_text(settings)
        width = max(canvas.width(title, HEADING), canvas.width(shape, SMALL))
        box, bar = bar.cut_left(width + 74)
        control = Control(
            "Choose a board", box.inset(-4, 5), screen.show_boards, tip="Choose a board (B)"
        )
        widgets.surface(canvas, control, None)
        logo, box = box.cut_left(36, 10)
        canvas.image(Art(logo_art, (round(36 * canvas.ratio),)), Box.around(logo.centre, 36, 36))
        upper, lower = box.inset(0, 9).cut_top(22)
        canvas.text(title, upper, HEADING)
        canvas.text(shape, lower, SMALL, theme.muted)
        canvas.icon("down", (box.right - 14, box.centre[1]), 16, theme.muted)

        other, icon = ("Light", "sun") if theme.name == "dark" else ("Dark", "moon")
        bar = widgets.tool(canvas, bar, "Help", "help", "F1", screen.show_help)
        bar = widgets.tool(canvas, bar, "Settings", "settings", "comma", screen.show_settings)
        bar = widgets.tool(canvas, bar, f"{other} theme", icon, "T", screen.ui.switch_theme)
        bar = widgets.tool(canvas, bar, "Statistics", "chart", "S", screen.show_statistics)
        screen.view.draw_zoom_buttons(canvas, bar)

    def _actions(self, canvas: Canvas, box: Box) -> None:
        screen, game, keys = self._screen, self._current.game, self._screen.keys
        started = game.mines is not None
        buttons: list[tuple[str, str, str, Command | None]]
        if game.over:
            again = ("Retry", "again", "R", screen.retry) if game.exploded else None
            buttons = [
                again or ("Again", "again", "F3", screen.same_board),
                ("Review", "play", "V", screen.review),
                ("Save", "save", "Ctrl+S", screen.save_record),
            ]
        else:
            name, icon = ("Resume", "play") if self._current.session.paused else ("Pause", "pause")
            buttons = [
                ("Hint", "bulb", "H", keys.get("h") if started else None),
                ("Odds", "percent", "O", keys.get("o") if started else None),
                (name, icon, "P", screen.toggle_pause if game.status is Status.PLAYING else None),
            ]
        upper, lower = box.cut_top(38, 10)
        for place, (name, icon, key, click) in zip(upper.columns(3), buttons, strict=True):
            look: widgets.Look = "primary" if name == "Odds" and self._current.odds else "raised"
            widgets.button(canvas, place, name, click, icon=icon, key=key, look=look)
        if game.over:
            copy, lower = lower.cut_right(44, 8)
            widgets.button(
                canvas, copy, "Copy the board's code", screen.copy_code,
                icon="copy", key="Ctrl+C", look="raised", labelled=False,
            )  # fmt: skip
        look = "primary" if game.over else "raised"
        widgets.button(canvas, lower, "New game", screen.new_game, icon="plus", key="F2", look=look)

    def _draw_card(self, canvas: Canvas, box: Box, with_course: bool) -> None:
        current, screen = self._current, self._screen
        widgets.card(canvas, box)
        box = box.inset(0, 12)
        topic = current.fault, current.ending, current.hint, current.hint_step
        if topic != self._topic:
            self._topic, self._card.offset = topic, 0
        is_pinned = box.height > ROOM_TO_PIN and not with_course
        if current.ending and is_pinned:
            pinned, box = box.cut_bottom(best_times.HEIGHT)
            current.ending.leaders.draw(Flow(canvas, pinned.inset(16, 0)))
        with self._card.flow(canvas, box) as flow:
            if current.fault:
                panels.fault(flow, current.fault, current.logic.source)
            if current.ending:
                panels.result(flow, current, current.ending)
                if not is_pinned:
                    current.ending.leaders.draw(flow)
            elif current.hint and not current.session.paused:
                panels.hint(flow, current)
            elif not current.fault and not with_course:
                panels.progress(
                    flow, current, sum(map(screen.view.faces.count, range(Face.HIDDEN)))
                )
                if current.odds:
                    panels.odds(flow, current)
                elif flow.y + panels.GUIDE_HEIGHT < box.bottom:
                    panels.guide(flow)
            if with_course:
                screen.course.draw(flow, screen.show_part)

    def _pause_card(self, canvas: Canvas, board: Box) -> None:
        screen, is_offered = self._screen, self._current.is_offered
        canvas.control(Control("Covered board", board, screen.toggle_pause, takes_focus=False))
        box = Box.around(board.centre, 280, 216 if is_offered else 168)
        canvas.fill(box.inset(-1), canvas.theme.line, 13)
        widgets.card(canvas, box)
        flow = Flow(canvas, box.inset(24))
        title = "Welcome back" if is_offered else "Paused"
        detail = "Your game is as you left it." if is_offered else "The clock has stopped."
        canvas.text(title, flow.row(30, gap=4), TITLE, align="centre")
        canvas.text(detail, flow.row(22, gap=20), BODY, canvas.theme.muted, "centre")
        resume = flow.row(44, gap=8)
        widgets.button(canvas, resume, "Carry on", screen.toggle_pause, icon="play", look="primary")
        if is_offered:
            widgets.button(canvas, flow.row(40), "Start a new game", screen.new_game)
