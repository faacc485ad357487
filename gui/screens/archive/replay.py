"""Plays a game back, and explains the move that it stops at."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gui.background import in_background, result_of
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command
from gui.paint.flow import Flow
from gui.screens import clicks, explanation, parts
from gui.screens.archive import commentary, sharing
from gui.screens.archive.playback import PlaybackScreen
from gui.screens.archive.solution import SolutionScreen
from gui.screens.layout import SHORT_CARD
from gui.ui import UI
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.logic import Logic
from minesweeper.engine.position import Position
from minesweeper.play.display import View
from minesweeper.play.pages import Pager
from minesweeper.play.record import Record
from minesweeper.play.review import Review, review
from minesweeper.play.session import Session


class ReplayScreen(PlaybackScreen):
    def __init__(
        self,
        ui: UI,
        record: Record,
        logic: Logic,
        take_over: Callable[[Session], None],
        analyse: Callable[[Position], None],
        grading: Future[Review] | None = None,
    ) -> None:
        super().__init__(ui, record, logic)
        self.grading = grading or in_background(partial(review, record, logic))
        self._logic, self._hand_over, self._analyse = logic, take_over, analyse
        self._why: Pager | None = None  # of the next move, while playback is stopped
        self._wants_why = True
        self._shown = 0, False  # the moves made, and whether explained, that the view is of
        self._is_opening = True
        self._waste: Pager | None = None  # on show, over the finished board
        self._clicks = clicks.compare(record, self.playback.timeline.last_status)

    @property
    def review(self) -> Review | None:
        return result_of(self.grading)

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {
            "n": partial(self._jump, 1),
            "b": partial(self._jump, -1),
            "g": partial(self._turn, -1),
            "h": partial(self._turn, 1),
            "w": self._show_waste,
            "s": self._play_solution,
            "enter": self._take_over,
            "a": self._show_analysis,
            "ctrl+c": partial(sharing.copy_code, self.ui, self._record),
            "ctrl+s": partial(sharing.save, self.ui, self._record),
        }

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
        if pager := self._waste or self._why:
            pager.turn(by)
            self._show()
        else:
            self.playback.is_playing, self._wants_why = False, True

    def _close_why(self) -> None:
        self._wants_why = False

    def _show_waste(self) -> None:
        if self.review and (pages := self.review.waste_pages):
            self.playback.go_to_move(len(self._record.moves))
            self._follow()
            self._waste = Pager(pages)
            self._show()

    def _close_waste(self) -> None:
        self._waste = None
        self._show()

    def _play_solution(self) -> None:
        if self._clicks and (found := result_of(self._clicks)):
            self.playback.is_playing = False
            self.ui.open(SolutionScreen(self.ui, found.solution, self._logic))

    def _take_over(self) -> None:
        """From here, or from just before the end."""
        timeline = self.playback.timeline
        record = replace(self._record, moves=self._record.moves[: timeline.made - timeline.over])
        session = Session.from_record(record, logic=self._logic, clock=self.ui.clock)
        self._hand_over(session.rewound(len(record.moves)))

    def _show_analysis(self) -> None:
        self.playback.is_playing = False
        self._analyse(self.playback.timeline.position)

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
            self._waste = None
            if review and explains:
                with suppress(MinesweeperError):  # faulty rules can leave impossible numbers
                    self._why = Pager(review.why(timeline.made, timeline.position))
            self._show()

    @property
    def _topic(self) -> int:
        """The move that is explained, or else the last one made."""
        return self.playback.timeline.made - (0 if self._why else 1)

    def _show(self) -> None:
        pager = self._waste or self._why
        self.view.show(View.of(self.playback.timeline, pager.page if pager else None))
        cell = self._record.moves[self._topic].cell if self._topic >= 0 else None
        self.view.cursor = None if self._waste or cell in self.view.marks else cell
        if cell is not None:
            self.view.look_at(cell)
        self.view.look_at_marks()

    def _comment(self, flow: Flow, review: Review) -> None:
        canvas, top = flow.canvas, flow.y
        if self._waste:
            self._write(flow, self._waste, ("cross", canvas.theme.bad), self._close_waste)
        elif self._topic < 0:
            flow.heading("Before the first move", "play", canvas.theme.accent)
        else:
            step = review.steps[self._topic]
            commentary.move(flow, review, self._topic, self._why is not None)
            if why := self._why:
                self._write(flow, why, commentary.move_look(step, canvas.theme), self._close_why)
            else:
                flow.paragraph(step.text, parts.PROSE)
        flow.y = max(flow.y, top + 90)  # so that the summary keeps still during playback

    def _figures(self, flow: Flow, review: Review) -> None:
        parts.figures(flow, review.result)
        if self._clicks:
            wasted = len(review.wasted)
            clicks.write(flow, self._clicks, wasted)
            left, right = flow.row(30, gap=8).columns(2, 6)
            button = partial(widgets.button, flow.canvas)
            button(left, "Wasted clicks", self._show_waste if wasted else None, key="W")
            play = self._play_solution if result_of(self._clicks) else None
            button(right, "Short solution", play, key="S")

    def _draw_review(self, flow: Flow, review: Review, is_short: bool) -> None:
        """The figures go first, where they keep still, unless that would bury the explanation."""
        first, second = (self._figures, self._comment)[:: -1 if is_short else 1]
        first(flow, review)
        flow.rule()
        second(flow, review)
        commentary.summary(flow, review)

    def _write(self, flow: Flow, pager: Pager, look: tuple[str, str], close: Command) -> None:
        explanation.write(flow, pager, *look, close)
        if len(pager.pages) > 1:
            explanation.buttons(flow.canvas, flow.row(explanation.BUTTONS, 10), pager, self._turn)

    def draw(self, canvas: Canvas) -> None:
        playback, record, keys = self.playback, self._record, self.keys
        is_graded = self.grading.done()
        playback.advance(canvas.now)
        self._follow()
        if not is_graded:
            canvas.again_in(0.1)
        layout = self._draw_board(canvas, self.review)
        self._actions(canvas, layout.actions)
        with self._card.flow(canvas, layout.card.inset(0, 12)) as flow:
            if review := self.review:
                self._draw_review(flow, review, layout.card.height < SHORT_CARD)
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
        aside, lower = lower.cut_left(72, 6)
        button(aside, "Analyse", keys["a"], key="A")
        button(lower, "Take over from here", self._take_over, key="Enter", look="primary")
