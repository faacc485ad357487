"""The card beside a game. It says one thing: how the game ended, the help on show, or the goal."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.field import Field
from gui.paint.flow import Flow, Scroller
from gui.paint.fonts import SMALL, STRONG
from gui.screens import cards, parts, sharing
from minesweeper.play import display
from minesweeper.play.game import Status
from minesweeper.play.pages import Pager
from minesweeper.play.record import MAX_NAME

if TYPE_CHECKING:
    from gui.screens.play import PlayScreen

WIDE = 440  # from this width on, the buttons stand beside the words
BUTTONS = 190  # their width there
PADDING = 16


class Panel:
    def __init__(self, screen: PlayScreen) -> None:
        self._ui, self._current, self._do = screen.ui, screen.current, screen
        self.name = Field("Your name", "", MAX_NAME)
        self.refusal = ""  # why the help that was asked for cannot be given
        self.is_brief = False  # beside the board alone, it has only what cannot wait
        self.course: Callable[[Flow], None] | None = None  # when it has no card of its own
        self._scroller = Scroller("Scroll the card")
        self._topic: object = None

    @property
    def has_news(self) -> bool:
        current, session = self._current, self._current.session
        helps = not session.paused and (session.pager or session.risks or self.refusal)
        return bool(helps or current.fault or self._ui.preferences.offers_lessons)

    def toggle_figures(self) -> None:
        self._ui.prefer(shows_figures=not self._ui.preferences.shows_figures)

    def keep_name(self) -> None:
        self._current.take_name(self.name.text.strip())

    def height(self, canvas: Canvas, width: float) -> float:
        if width < WIDE:
            return parts.height_of(canvas, width - 2 * PADDING, self._fill) + 20
        words = parts.height_of(canvas, width - BUTTONS - 3 * PADDING, self._fill_words)
        return max(words, parts.height_of(canvas, BUTTONS, self._buttons)) + 20

    def draw(self, canvas: Canvas, room: Box) -> None:
        """The card is only as tall as what it says."""
        topic = self._current.fault, self._current.session.page
        if topic != self._topic:
            self._topic, self._scroller.offset = topic, 0
        box, _ = room.cut_top(min(self.height(canvas, room.width), room.height))
        widgets.card(canvas, box)
        box, fill = box.cut_top(12)[1].cut_bottom(6)[1], self._fill
        if room.width >= WIDE:
            buttons, box = box.cut_right(BUTTONS + PADDING)
            self._buttons(Flow(canvas, Box(buttons.x, buttons.y + 2, BUTTONS, 0)))
            fill = self._fill_words
        with self._scroller.flow(canvas, box, PADDING) as flow:
            fill(flow)

    @property
    def _pager(self) -> Pager | None:
        session = self._current.session
        return None if session.paused or session.game.status is Status.WON else session.pager

    @property
    def _is_idle(self) -> bool:
        current = self._current
        return not (self._pager or current.game.over or current.fault or self.course)

    @property
    def _offers_lessons(self) -> bool:
        is_busy = not self._is_idle or self._current.session.risks
        return self._ui.preferences.offers_lessons and not is_busy

    def _fill(self, flow: Flow) -> None:
        self._news(flow)
        self._buttons(flow)
        self._details(flow)

    def _fill_words(self, flow: Flow) -> None:
        self._news(flow)
        self._details(flow)

    def _news(self, flow: Flow) -> None:
        current, session, theme = self._current, self._current.session, flow.canvas.theme
        if current.fault:
            cards.fault(flow, current.fault, current.logic.source)
        if pager := self._pager:
            look = ("mine", theme.bad) if current.game.over else ("bulb", theme.gold)
            parts.explanation(flow, pager, *look, self._do.put_help_away if session.step else None)
        elif current.summary:
            cards.win(flow, current, current.summary)
        elif self._is_idle and session.risks:
            cards.odds(flow, session.risks)
        elif self._is_idle and not self.refusal:
            cards.progress(flow, current)
        if self.refusal:
            flow.paragraph(self.refusal, STRONG)
        if not self.is_brief or current.game.over:
            cards.ranking(flow, current)
        for problem in current.summary.problems if current.summary else ():
            flow.paragraph(problem, SMALL, theme.warning)

    def _buttons(self, flow: Flow) -> None:
        current, session, do, canvas = self._current, self._current.session, self._do, flow.canvas

        def button(name: str, click: Command, icon: str, key: str = "") -> None:
            widgets.button(canvas, flow.row(32, gap=6), name, click, icon=icon, key=key)

        if (pager := self._pager) and len(pager.pages) > 1:
            do_it = do.do_hint if session.can_do_hint else None
            look: widgets.Look = "plain" if current.game.over else "primary"
            parts.page_buttons(canvas, flow.row(32, gap=6), pager, do.turn_page, do_it, look)
        if current.summary:
            if advice := session.ending.advice:
                button(advice.lesson, do.learn_from_loss, "book")
                if advice.no_guess:
                    button(advice.no_guess, do.play_without_guessing, "tick")
            if current.asks_name:
                self._ask_name(flow)
            if current.summary.daily:
                cards.daily_result(flow, current.summary.daily)
                copy = partial(sharing.copy_result, self._ui, current.summary.daily.line)
                button("Copy result", copy, "copy", "Ctrl+Y")
        if current.store.left and (current.summary or not self.is_brief):
            button("Back to your other game", do.go_back, "again", "Ctrl+Z")
        if self._offers_lessons:
            flow.paragraph("New to Minesweeper?", STRONG, gap=6)
            yes, no = flow.row(32, gap=6).columns(2)
            widgets.button(canvas, yes, "Teach me", do.show_lessons, icon="book", look="primary")
            widgets.button(canvas, no, "No thanks", partial(self._ui.prefer, offers_lessons=False))
        if current.summary:
            is_open = self._ui.preferences.shows_figures
            name, icon = ("Hide details", "up") if is_open else ("Details", "down")
            row = flow.row(28, gap=4)
            widgets.button(canvas, row, name, self.toggle_figures, icon=icon, key="I", look="bare")

    def _ask_name(self, flow: Flow) -> None:
        flow.paragraph("Whose best time is this?", gap=4)
        place, field = flow.row(34, gap=6).cut_right(64, 6)
        self.name.draw(flow.canvas, field, "Your name")
        widgets.button(flow.canvas, place, "Keep" if self.name.text else "Skip", self.keep_name)

    def _details(self, flow: Flow) -> None:
        current, preferences = self._current, self._ui.preferences
        if current.summary:
            if preferences.shows_figures:
                cards.figures(flow, current)
                save, copy = flow.row(32, gap=8).columns(2)
                button = partial(widgets.button, flow.canvas)
                button(save, "Save", self._do.save, icon="save", key="Ctrl+S")
                button(copy, "Copy code", self._do.copy_code, icon="copy", key="Ctrl+C")
            if current.best_times and (preferences.shows_figures or not self.is_brief):
                cards.best_times(flow, current.best_times)
        elif self._is_idle and not self.is_brief and not current.session.risks:
            cards.to_beat(flow, current)
            if tip := display.next_tip(preferences.known_tips):
                cards.tip(flow, tip, preferences.left_click_chords)
        if self.course:
            self.course(flow)
