"""Plays a game back, with a grade for each move."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gui.background import in_background
from gui.board.view import BoardView
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Scroller
from gui.screens import parts
from gui.screens.archive import commentary, sharing
from gui.screens.archive.playback import CONTROLS_HEIGHT, Playback, draw_controls
from gui.screens.layout import ScreenLayout, natural_size
from gui.screens.screen import Screen
from gui.ui import UI
from minesweeper.display import View
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.logic import Logic
from minesweeper.game import Status
from minesweeper.pages import Page, hint_pages
from minesweeper.records.record import Record
from minesweeper.records.review import Review, review
from minesweeper.session import Session
from minesweeper.solver.hints import explain

FRAME = 1 / 30
FOOTER = CONTROLS_HEIGHT + 14


class ReplayScreen(Screen):
    def __init__(
        self, ui: UI, record: Record, logic: Logic, take_over: Callable[[Session], None]
    ) -> None:
        self.ui = ui
        self.playback = Playback(record, logic)
        self.view = BoardView(View.of(self.playback.timeline))
        self.grading = in_background(partial(review, record, logic))
        self._record, self._logic, self._hand_over = record, logic, take_over
        self._card = Scroller("Scroll the review")
        self._hint: Page | None = None
        self._shown = 0  # the number of moves that the view and the hint are of
        self._jumped_to: int | None = None

    @property
    def natural_size(self) -> Point:
        return natural_size(self._record.settings.rows, self._record.settings.cols)

    @property
    def review(self) -> Review | None:
        return (
            self.grading.result() if self.grading.done() and not self.grading.exception() else None
        )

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
            "h": self._toggle_hint,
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
        self._follow()
        self._jumped_to = self.playback.timeline.made
        self._show_hint()

    def _toggle_hint(self) -> None:
        self.playback.is_playing = False
        self._follow()
        if self._hint:
            self._hint = None
            self.view.show(View.of(self.playback.timeline))
        elif self.playback.timeline.status is Status.PLAYING:
            self._show_hint()
        else:
            raise InputError("there are hints only between the first dig and the last move")

    def _show_hint(self) -> None:
        timeline = self.playback.timeline
        if timeline.status is Status.PLAYING:
            self._hint = hint_pages(explain(timeline.position), timeline.position)[-1]
            self.view.show(View.of(timeline, self._hint))
            for cell in self._hint.marks:
                self.view.look_at(cell)

    def _take_over(self) -> None:
        """From here, or from just before the end."""
        timeline = self.playback.timeline
        record = replace(self._record, moves=self._record.moves[: timeline.made - timeline.over])
        session = Session.from_record(record, logic=self._logic, clock=self.ui.clock)
        self._hand_over(session.rewound(len(record.moves)))

    def _follow(self) -> None:
        timeline = self.playback.timeline
        if timeline.made != self._shown:
            self._shown, self._hint, self._jumped_to = timeline.made, None, None
            self._card.offset = 0
            self.view.show(View.of(timeline))
            if timeline.made:
                self.view.look_at(self._record.moves[timeline.made - 1].cell)

    def draw(self, canvas: Canvas) -> None:
        playback, record, keys = self.playback, self._record, self.keys
        playback.advance(canvas.now)
        self._follow()
        if playback.is_playing or not self.grading.done():
            canvas.again_in(FRAME if playback.is_playing else 0.1)
        # A jump stops before the move that it is about. Otherwise the topic is the last move made.
        topic = self._shown - 1 if self._jumped_to is None else self._jumped_to
        self.view.cursor = record.moves[topic].cell if topic >= 0 else None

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
                commentary.write(flow, review, topic, self._jumped_to is not None, self._hint)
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
        button(hint, "Hint", keys["h"], icon="bulb", key="H", labelled=False)
        button(lower, "Take over from here", self._take_over, key="Enter", look="primary")
