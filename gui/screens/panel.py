"""The card beside a game. It says one thing: how the game ended, the help on show, or the goal."""

from collections.abc import Callable
from functools import partial

from gui.background import result_of
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.field import Field
from gui.paint.fonts import BODY, DISPLAY, HEADING, SMALL, STRONG
from gui.paint.widgets import Flow, Scroller
from gui.preferences import Preferences
from gui.screens import parts
from gui.screens.current import BestTimes, CurrentGame
from gui.screens.home import Home
from gui.theme import mix
from minesweeper.engine.logic import LogicFault
from minesweeper.play import daily, display
from minesweeper.play.display import Pager
from minesweeper.play.game import Status
from minesweeper.play.record import MAX_NAME, Unranked
from minesweeper.records.store import GameSummary

WIDE = 440  # from this width on, the buttons stand beside the words
BUTTONS = 190  # their width there
PADDING = 16


class Panel:
    def __init__(self, screen: Home) -> None:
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
        """Found by drawing on a canvas that shows nothing."""
        return self._draw_content(canvas.blank(), Box(0, 0, width, canvas.box.height), Scroller(""))

    def draw(self, canvas: Canvas, room: Box) -> None:
        """The card is only as tall as what it says."""
        topic = self._current.fault, self._current.session.page
        if topic != self._topic:
            self._topic, self._scroller.offset = topic, 0
        with canvas.over(lambda: widgets.card(canvas, box)):
            box, _ = room.cut_top(
                min(self._draw_content(canvas, room, self._scroller), room.height)
            )

    def _draw_content(self, canvas: Canvas, room: Box, scroller: Scroller) -> float:
        """Returns the height that it needs."""
        box, is_wide = room.cut_top(12)[1].cut_bottom(6)[1], room.width >= WIDE
        column, box = box.cut_right(BUTTONS + PADDING if is_wide else 0)
        beside = Flow(canvas, Box(column.x, column.y + 2, BUTTONS, 0))
        if is_wide:
            self._buttons(beside)
        with scroller.flow(canvas, box, PADDING) as flow:
            self._news(flow)
            if not is_wide:
                self._buttons(flow)
            self._details(flow)
        return max(flow.height, beside.height) + 20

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

    def _news(self, flow: Flow) -> None:
        current, session, theme = self._current, self._current.session, flow.theme
        if current.fault:
            _fault(flow, current.fault, current.logic.source)
        if pager := self._pager:
            look = ("mine", theme.bad) if current.game.over else ("bulb", theme.gold)
            parts.explanation(flow, pager, *look, self._do.put_help_away if session.step else None)
        elif current.summary:
            _win(flow, current, current.summary)
        elif self._is_idle and session.risks:
            _odds(flow, session.risks)
        elif self._is_idle and not self.refusal:
            _progress(flow, current)
        if self.refusal:
            flow.paragraph(self.refusal, STRONG)
        is_in_bar = daily.day_of(session.record) and session.unranked == {Unranked.SEEDED}
        if session.ranking_note and not is_in_bar and (current.game.over or not self.is_brief):
            flow.note(session.ranking_note, SMALL)
        for problem in current.summary.problems if current.summary else ():
            flow.paragraph(problem, SMALL, theme.warning)

    def _buttons(self, flow: Flow) -> None:
        current, session, do, canvas = self._current, self._current.session, self._do, flow.canvas

        def button(name: str, click: Command, icon: str, key: str = "") -> None:
            widgets.button(canvas, flow.row(32, gap=6), name, click, icon=icon, key=key)

        if pager := self._pager:
            do_it = do.do_hint if session.can_do_hint else None
            look: widgets.Look = "plain" if current.game.over else "primary"
            parts.page_buttons(flow, pager, do.turn_page, do_it, look)
        if current.summary:
            if advice := session.ending.advice:
                button(advice.lesson, do.learn_from_loss, "book")
                if advice.no_guess:
                    button(advice.no_guess, do.play_without_guessing, "tick")
            if current.asks_name:
                self._ask_name(flow)
            if standing := current.summary.daily:
                flow.heading(f"Streak: {standing.streak}", "star", flow.theme.gold)
                flow.note(f"First attempt: {standing.first.outcome}.", SMALL)
                copy = partial(parts.copy_result, self._ui, standing.line)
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
                _figures(flow, current)
                save, copy = flow.row(32, gap=8).columns(2)
                button = partial(widgets.button, flow.canvas)
                button(save, "Save", self._do.save, icon="save", key="Ctrl+S")
                button(copy, "Copy code", self._do.copy_code, icon="copy", key="Ctrl+C")
            if current.best_times and (preferences.shows_figures or not self.is_brief):
                _best_times(flow, current.best_times)
        elif self._is_idle and not self.is_brief and not current.session.risks:
            _advice(flow, current.time_to_beat, preferences)
        if self.course:
            self.course(flow)


def _progress(flow: Flow, current: CurrentGame) -> None:
    canvas, theme, game = flow.canvas, flow.theme, current.game
    if game.status is Status.READY:
        is_fixed = game.mines is not None
        flow.paragraph(display.GOAL, STRONG, gap=4)
        advice = "Even the first dig can lose here." if is_fixed else "Start anywhere: it is safe."
        flow.note(advice)
    else:
        safe = game.settings.cells - game.settings.mines
        cleared = game.board.cleared
        flow.heading(
            f"{cleared * 100 // safe}% cleared", "mine", theme.accent, f"{safe - cleared:,} to go"
        )
        widgets.meter(canvas, flow.row(12, gap=12).inset(0, 3), cleared / safe, theme.accent)


def _advice(flow: Flow, time_to_beat: float | None, preferences: Preferences) -> None:
    if time_to_beat is not None:
        row = flow.row(20, gap=8)
        flow.canvas.text("Time to beat", row, BODY, flow.theme.muted)
        flow.canvas.text(display.time_text(time_to_beat), row, STRONG, align="right")
    if tip := display.next_tip(preferences.known_tips):
        click = "click" if preferences.left_click_chords else "middle-click"
        flow.y += 4
        flow.rule()
        flow.note(display.TIPS[tip].format(click=click, hint=preferences.keys.reworded("H")))


def _odds(flow: Flow, risks: display.Risks) -> None:
    flow.heading("The chance of a mine", "percent", flow.theme.accent)
    if any(risks.percents[cell] for cell in risks.best):
        flow.paragraph("Nothing is certainly safe. The framed yellow cell is the best guess.")
    else:
        flow.paragraph("Dig a ticked cell: it is certainly safe.")
    flow.paragraph(risks.note, BODY, flow.theme.warning)


def _fault(flow: Flow, fault: LogicFault, source: bytes) -> None:
    culprit = f"Part {fault.part}" if fault.part else "The file"
    flow.heading(f"{culprit} failed", "warning", flow.theme.bad)
    where = (fault.file, fault.function, fault.line and f"line {fault.line}")
    flow.note(", ".join(part for part in where if part), SMALL)
    if fault.line:
        lines = source.decode("utf-8-sig", "replace").split("\n")
        flow.code("".join(lines[fault.line - 1 : fault.line]).strip()[:200])
    flow.paragraph(fault.cause[:1].upper() + fault.cause[1:])
    flow.note("The board is unchanged. Mend the file and save it, then dig again.")


def _win(flow: Flow, current: CurrentGame, outcome: GameSummary) -> None:
    canvas, theme, session = flow.canvas, flow.theme, current.session
    title = session.ending.pager.page.title
    if outcome.streak > 1 and not session.unranked:
        title += f" {outcome.streak} in a row"
    canvas.text(title, flow.row(26), HEADING, theme.good, "centre")
    canvas.text(display.time_text(session.seconds), flow.row(60), DISPLAY, align="centre")
    if text := display.against_best(session.seconds, outcome.previous_best, outcome.personal_best):
        font, colour = (STRONG, theme.gold) if outcome.personal_best else (BODY, theme.muted)
        canvas.text(text, flow.row(20, gap=14), font, colour, "centre")


def _figures(flow: Flow, current: CurrentGame) -> None:
    """The figures and the criticism, for those who ask."""
    canvas, result = flow.canvas, current.session.ending.result
    if result:
        parts.figures(flow, result)
    if current.review and canvas.awaits(current.review):
        flow.note("Looking over your moves…")
    elif current.review and (review := result_of(current.review)):
        parts.explain(canvas, flow.row(0)._replace(height=BODY.leading), "Accuracy")
        flow.paragraph(f"Accuracy {review.accuracy}%. {review.summary}", gap=6)
    elif current.review:
        problem = f"The moves cannot be graded: {current.review.exception()}"
        flow.paragraph(problem, SMALL, canvas.theme.warning)
    parts.clicks(flow, current.clicks)


def _best_times(flow: Flow, times: BestTimes) -> None:
    canvas, theme = flow.canvas, flow.theme
    flow.rule()
    flow.label(times.title)
    # Of equal rows, the newest is listed last.
    own = max((rank for rank, row in enumerate(times.rows, 1) if row == times.own), default=0)
    for rank, win in enumerate(times.rows, 1):
        row = flow.row(20)
        if isinstance(win, str):
            canvas.text(win[:200], row, SMALL)
            continue
        if rank == own:
            canvas.fill(row.inset(-6, 0), mix(theme.card, theme.flag, 0.2), 6)
        place, row = row.cut_left(18)
        day, row = row.cut_right(72)
        time, name = row.cut_right(62, 4)
        canvas.text(str(rank), place, BODY, theme.muted)
        canvas.text(win.name, name, STRONG if rank == own else BODY)
        canvas.text(win.time, time.inset(4, 0), STRONG, align="right")
        canvas.text(win.date, day, SMALL, theme.muted, "right")
    flow.y += 6
    if not times.rows:
        flow.note("None to show.")
