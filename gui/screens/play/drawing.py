"""Draws the screen that the game is played on."""

from collections.abc import Mapping
from functools import partial

from gui.board.view import BoardView
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control, Layer
from gui.paint.flow import Flow, Scroller
from gui.paint.fonts import BODY, HEADING, SMALL, STRONG, TITLE
from gui.screens import explanation, parts
from gui.screens.layout import SHORT_CARD, ScreenLayout
from gui.screens.play import panels
from gui.screens.play.current import CurrentGame
from gui.screens.play.destinations import Destinations
from gui.screens.play.watcher import LogicWatcher
from gui.ui import UI
from minesweeper.play.display import Face
from minesweeper.play.game import Status

Keys = Mapping[str, Command]


class PlayDrawing:
    """Its buttons give the same commands as the keys, which it is handed by name."""

    def __init__(
        self, ui: UI, current: CurrentGame, watcher: LogicWatcher, destinations: Destinations
    ) -> None:
        self._navigation, self._show_part = destinations.navigation, destinations.show_part
        self._ui, self._current, self._watcher = ui, current, watcher
        self._card = Scroller("Scroll the card")
        self._course = Scroller("Scroll the parts")
        self._topic: object = None
        self._surroundings: list[Layer] = []  # all but the board, as last drawn
        self._is_hurried = False

    def draw(self, canvas: Canvas, view: BoardView, pressed: list[int], keys: Keys) -> None:
        session, game = self._current.session, self._current.game
        layout = ScreenLayout.of(
            canvas.box,
            game.board.rows,
            game.board.cols,
            self._watcher.has_work,
            cell=self._ui.cell_side,
        )
        if session.paused:
            view.draw_covered(canvas, layout.board)
            if len(self._ui.screens) == 1:
                self._pause_card(canvas, view.viewport.seen, keys)
        else:
            view.draw(canvas, layout.board, pressed)
            if game.status is Status.PLAYING:
                canvas.again_in(1.001 - session.seconds % 1)
        first = len(canvas.layers)
        with canvas.clipped(canvas.box):
            if self._is_hurried:
                canvas.layers[first:] = self._surroundings
            else:
                self._draw_surroundings(canvas, layout, view, keys)
                self._surroundings = canvas.layers[first:]

    def show_board_at_once(self) -> None:
        """Draw a frame in which only the board is new. The rest can follow a moment later."""
        self._is_hurried = bool(self._surroundings)
        self._ui.host.draw()
        self._is_hurried = False
        self._ui.changed()

    def _draw_surroundings(
        self, canvas: Canvas, layout: ScreenLayout, view: BoardView, keys: Keys
    ) -> None:
        session = self._current.session
        parts.counters(canvas, layout.counters, session.game.mines_left, session.seconds)
        self._actions(canvas, layout.actions, keys)
        if layout.course:
            widgets.card(canvas, layout.course)
            with self._course.flow(canvas, layout.course.inset(0, 12)) as flow:
                self._watcher.draw(flow, self._show_part)
        with_course = self._watcher.has_work and not layout.course
        self._draw_card(canvas, layout.card, view, keys, with_course)
        view.draw_zoom_buttons(canvas, self._bar(canvas, layout.bar, keys))

    def _bar(self, canvas: Canvas, bar: Box, keys: Keys) -> Box:
        """Returns the room that is left."""
        settings, theme = self._current.game.settings, canvas.theme
        bar = self._navigation.draw(canvas, bar, "Play")
        if self._watcher.report:
            bar = widgets.tool(canvas, bar, "Step through your code", "next", "C", keys["c"])
        dealing = settings.level or "no guessing" * settings.no_guess
        title = (settings.preset or "custom").title() + (dealing and f", {dealing}")
        shape = parts.shape_text(settings)
        width = max(canvas.width(title, HEADING), canvas.width(shape, SMALL))
        has_logo = bar.width >= width + 74
        box, bar = bar.cut_left(min(width + 28 + 46 * has_logo, bar.width))
        control = Control("Choose a board", box.inset(-4, 5), keys["b"], tip="Choose a board (B)")
        widgets.surface(canvas, control, None)
        arrow, words = (parts.logo(canvas, box) if has_logo else box).cut_right(16)
        upper, lower = words.inset(0, 9).cut_top(22)
        canvas.text(title, upper, HEADING if words.width >= width else STRONG)
        canvas.text(shape, lower, SMALL, theme.muted)
        canvas.icon("down", (arrow.x + 4, arrow.centre[1]), 16, theme.muted)
        return bar

    def _actions(self, canvas: Canvas, box: Box, keys: Keys) -> None:
        game = self._current.game
        started = game.mines is not None
        buttons: list[tuple[str, str, str, Command | None]]
        if game.over:
            again = ("Retry", "again", "R", keys["r"]) if game.exploded else None
            buttons = [
                again or ("Again", "again", "F3", keys["f3"]),
                ("Review", "play", "V", keys["v"]),
                ("Save", "save", "Ctrl+S", keys["ctrl+s"]),
            ]
        else:
            name, icon = ("Resume", "play") if self._current.session.paused else ("Pause", "pause")
            buttons = [
                ("Hint", "bulb", "H", keys.get("h") if started else None),
                ("Odds", "percent", "O", keys.get("o") if started else None),
                (name, icon, "P", keys["p"] if game.status is Status.PLAYING else None),
            ]
        upper, lower = box.cut_top(38, 10)
        for place, (name, icon, key, click) in zip(upper.columns(3), buttons, strict=True):
            look: widgets.Look = (
                "primary" if name == "Odds" and self._current.session.risks else "raised"
            )
            widgets.button(canvas, place, name, click, icon=icon, key=key, look=look)
        if game.over:
            copy, lower = lower.cut_right(44, 8)
            widgets.button(
                canvas, copy, "Copy the board's code", keys["ctrl+c"],
                icon="copy", key="Ctrl+C", look="raised", labelled=False,
            )  # fmt: skip
        look = "primary" if game.over else "raised"
        key = "Space or F2" if game.over else "F2"
        widgets.button(canvas, lower, "New game", keys["f2"], icon="plus", key=key, look=look)

    def _draw_card(
        self, canvas: Canvas, box: Box, view: BoardView, keys: Keys, with_course: bool
    ) -> None:
        current, session = self._current, self._current.session
        widgets.card(canvas, box)
        box = box.inset(0, 12)
        topic = current.fault, session.page
        if topic != self._topic:
            self._topic, self._card.offset = topic, 0
        pager = None if session.paused or current.game.status is Status.WON else session.pager
        turns = pager and len(pager.pages) > 1
        pinned = None
        if turns and box.height < SHORT_CARD:
            pinned, box = box.cut_bottom(explanation.BUTTONS - 4, 4)

        def turn(by: int) -> None:
            keys["h" if by > 0 else "g"]()

        with self._card.flow(canvas, box) as flow:
            if current.fault:
                panels.fault(flow, current.fault, current.logic.source)
            if go_back := keys.get("ctrl+z"):
                back = flow.row(34, gap=12)
                name = "Back to your other game"
                widgets.button(canvas, back, name, go_back, icon="again", key="Ctrl+Z")
            if current.summary and current.summary.daily:
                panels.daily_result(flow, current.summary.daily, keys["ctrl+y"])
            if pager:
                look = (
                    ("mine", canvas.theme.bad) if current.game.over else ("bulb", canvas.theme.gold)
                )
                explanation.write(flow, pager, *look, keys["escape"] if session.step else None)
                if turns and not pinned:
                    row = flow.row(explanation.BUTTONS, gap=10)
                    explanation.buttons(canvas, row, pager, turn, keys.get("d"))
            if current.summary:
                panels.result(flow, current, current.summary, keys["v"])
            elif pager:
                panels.ranking(flow, current)
            elif not current.fault and not with_course:
                panels.progress(flow, current, sum(map(view.faces.count, range(Face.HIDDEN))))
                if session.risks:
                    panels.odds(flow, session.risks)
                elif current.offers_lessons:
                    dismiss = partial(self._ui.prefer, offers_lessons=False)
                    panels.offer_to_learn(flow, keys["l"], dismiss)
                elif box.height >= SHORT_CARD:
                    panels.to_beat(flow, current)
                    panels.tip(flow, current, self._ui.preferences.left_click_chords)
            if with_course:
                self._watcher.draw(flow, self._show_part)
        if pager and pinned:
            explanation.buttons(canvas, pinned.inset(16, 0), pager, turn, keys.get("d"))

    def _pause_card(self, canvas: Canvas, board: Box, keys: Keys) -> None:
        is_offered = self._current.is_offered
        canvas.control(Control("Covered board", board, keys["p"], takes_focus=False))
        box = Box.around(board.centre, 280, 216 if is_offered else 168)
        canvas.fill(box.inset(-1), canvas.theme.line, 13)
        widgets.card(canvas, box)
        flow = Flow(canvas, box.inset(24))
        title = "Welcome back" if is_offered else "Paused"
        detail = "Your game is as you left it." if is_offered else "The clock has stopped."
        canvas.text(title, flow.row(30, gap=4), TITLE, align="centre")
        canvas.text(detail, flow.row(22, gap=20), BODY, canvas.theme.muted, "centre")
        resume = flow.row(44, gap=8)
        widgets.button(canvas, resume, "Carry on", keys["p"], icon="play", look="primary")
        if is_offered:
            widgets.button(canvas, flow.row(40), "Start a new game", keys["f2"])
