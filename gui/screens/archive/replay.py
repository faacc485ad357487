"""Plays a game back, and explains the move that it stops at."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gui.background import in_background, result_of
from gui.board.view import BoardView
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Flow, Scroller
from gui.screens import explanation, parts
from gui.screens.archive import commentary, sharing
from gui.screens.archive.playback import CONTROLS_HEIGHT, Playback, draw_controls
from gui.screens.layout import ScreenLayout, natural_size
from gui.screens.screen import Screen
from gui.ui import UI
from minesweeper.display import View
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.logic import Logic
from minesweeper.pages import Pager
from minesweeper.records.record import Record
from minesweeper.records.review import Review, review
from minesweeper.session import Session

FRAME = 1 / 30
FOOTER = CONTROLS_HEIGHT + 14


class ReplayScreen(Screen):
    def __init__(
        self,
        ui: UI,
        record: Record,
        logic: Logic,
        take_over: Callable[[Session], None],
        grading: Future[Review] | None = None,
    ) -> None:
        self.ui = ui
        self.playback = Playback(record, logic)
        self.view = BoardView(View.of(self.playback.timeline))
        self.grading = grading or in_background(partial(review, record, logic))
        self._record, self._logic, self._hand_over = record, logic, take_over
        self._card = Scroller("Scroll the review")
        self._why: Pager | None = None  # of the next move, while playback is stopped
        self._wants_why = True
        self._shown = 0, False  # the moves made, and whether explained, that the view is of
        self._is_opening = True

    @property
    def natural_size(self) -> Point:
        return natural_size(self._record.settings.rows, self._record.settings.cols)

    @property
    def review(self) -> Review | None:
        return result_of(self.grading)

    @property
    def keys(self) -> dict[str, Command]:
        playback = self.playback
        return self.view.keys | {
            "escape": self.ui.close,
            "space": playback.toggle,
            "p": playback.toggle,
            "left": partial(playback.step, -1),
            "right": partial(playback.step, 1),
            "home": partial(playback.go_to_move, 0),
            "end": partial(playback.go_to_move, len(self._record.moves)),
            "up": partial(playback.change_speed, 1),
            "down": partial(playback.change_speed, -1),
            "n": partial(self._jump, 1),
            "b": partial(self._jump, -1),
            "g": partial(self._turn, -1),
            "h": partial(self._turn, 1),
            "enter": self._take_over,
            "ctrl+c": partial(sharing.copy_code, self.ui, self._record),
            "ctrl+s": partial(sharing.save, self.ui, self._record),
        }

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)

    def _jump(self, direction: int) -> None:
        """Stop just before the next mistake or hesitation, going round at the ends."""
        if not self.review:
            raise InputError("the moves have not been graded yet")
        if not (marks := self.review.marks):
            self.ui.tell("This game has no mistakes and no long pauses")
            return
        made = self.playback.timeline.made
        ahead = [it for it in marks if (it - made) * direction > 0] or marks
        self.playback.go_to_move(ahead[0 if direction > 0 else -1])
        self._wants_why = True

    def _turn(self, by: int) -> None:
        if self._why:
            self._why.turn(by)
            self._show()
        else:
            self.playback.is_playing, self._wants_why = False, True

    def _close_why(self) -> None:
        self._wants_why = False

    def _take_over(self) -> None:
        """From here, or from just before the end."""
        timeline = self.playback.timeline
        record = replace(self._record, moves=self._record.moves[: timeline.made - timeline.over])
        session = Session.from_record(record, logic=self._logic, clock=self.ui.clock)
        self._hand_over(session.rewound(len(record.moves)))

    def _follow(self) -> None:
        playback, timeline, review = self.playback, self.playback.timeline, self.review
        if review and self._is_opening:
            self._is_opening = False
            if review.mistakes and (playback.is_playing or playback.at_end):
                playback.go_to_move(review.mistakes[0])
        is_stopped = not playback.is_playing and timeline.made < len(self._record.moves)
        explains = bool(review) and is_stopped and self._wants_why
        if (timeline.made, explains) != self._shown:
            self._shown, self._why, self._card.offset = (timeline.made, explains), None, 0
            if review and explains:
                with suppress(MinesweeperError):  # faulty rules can leave impossible numbers
                    self._why = Pager(review.why(timeline.made, timeline.position))
            self._show()

    @property
    def _topic(self) -> int:
        """The move that is explained, or else the last one made."""
        return self.playback.timeline.made - (0 if self._why else 1)

    def _show(self) -> None:
        self.view.show(View.of(self.playback.timeline, self._why.page if self._why else None))
        cell = self._record.moves[self._topic].cell if self._topic >= 0 else None
        self.view.cursor = None if cell in self.view.marks else cell
        if cell is not None:
            self.view.look_at(cell)
        self.view.look_at_marks()

    def _comment(self, flow: Flow, review: Review) -> None:
        canvas, top = flow.canvas, flow.y
        if self._topic < 0:
            flow.heading("Before the first move", "play", canvas.theme.accent)
        else:
            step = review.steps[self._topic]
            commentary.move(flow, review, self._topic, self._why is not None)
            if why := self._why:
                explanation.write(
                    flow, why, *commentary.move_look(step, canvas.theme), self._close_why
                )
                if len(why.pages) > 1:
                    explanation.buttons(canvas, flow.row(explanation.BUTTONS, 10), why, self._turn)
            else:
                flow.paragraph(step.text, parts.PROSE)
        flow.y = max(flow.y, top + 90)  # so that the summary keeps still during playback
        commentary.summary(flow, review)

    def draw(self, canvas: Canvas) -> None:
        playback, record, keys = self.playback, self._record, self.keys
        is_graded = self.grading.done()
        playback.advance(canvas.now)
        self._follow()
        if playback.is_playing or not is_graded:
            canvas.again_in(FRAME if playback.is_playing else 0.1)
        layout = ScreenLayout.of(
            canvas.box, record.settings.rows, record.settings.cols, footer=FOOTER
        )
        strip, board = layout.board.cut_bottom(CONTROLS_HEIGHT, FOOTER - CONTROLS_HEIGHT)
        self.view.draw(canvas, board)
        draw_controls(canvas, strip, playback, self.review)
        parts.counters(canvas, layout.counters, playback.timeline.mines_left, playback.seconds)
        self._actions(canvas, layout.actions)
        widgets.card(canvas, layout.card)
        with self._card.flow(canvas, layout.card.inset(0, 12)) as flow:
            if review := self.review:
                self._comment(flow, review)
            elif not self.grading.done():
                flow.paragraph("Grading the moves…", parts.PROSE, canvas.theme.muted)
            elif isinstance(error := self.grading.exception(), MinesweeperError):
                flow.paragraph(
                    f"The moves cannot be graded: {error}", parts.PROSE, canvas.theme.warning
                )
            else:
                self.grading.result()

        bar = widgets.tool(canvas, layout.bar, "Save the game", "save", "Ctrl+S", keys["ctrl+s"])
        bar = widgets.tool(canvas, bar, "Copy the board's code", "copy", "Ctrl+C", keys["ctrl+c"])
        self.view.draw_zoom_buttons(canvas, bar)
        detail = f"{record.name}, {record.started:%Y-%m-%d %H:%M}"
        title = f"Replay: {record.settings.board_type}"
        parts.title_bar(canvas, bar.cut_right(114)[1], title, detail, self.ui.close)

    def _actions(self, canvas: Canvas, box: Box) -> None:
        keys = self.keys
        upper, lower = box.cut_top(38, 10)
        small, large = upper.cut_left(44, 8)
        hint, large = large.cut_right(44, 8)
        button = partial(widgets.button, canvas, look="raised")
        button(small, "Previous highlight", keys["b"], icon="back", key="B", labelled=False)
        button(large, "Next highlight", keys["n"], icon="forward", key="N")
        button(hint, "Explain this move", keys["h"], icon="bulb", key="H", labelled=False)
        button(lower, "Take over from here", self._take_over, key="Enter", look="primary")
