"""Plays a game back and explains the move that it stops at, or plays its shortest solution."""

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
from gui.paint.fonts import SMALL
from gui.screens import parts, sharing
from gui.screens.layout import SHORT_CARD, ScreenLayout, natural_size
from gui.screens.parts import PROSE
from gui.screens.playback import Playback
from gui.theme import Theme
from gui.ui import UI, Screen
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.logic import Logic
from minesweeper.engine.position import Position
from minesweeper.engine.wording import counted
from minesweeper.play.display import View
from minesweeper.play.game import Action
from minesweeper.play.pages import Pager
from minesweeper.play.record import Record, Timeline
from minesweeper.play.review import Review, ReviewedMove, review
from minesweeper.play.session import Session
from minesweeper.solver.grading import Assessment

SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 16
CONTROLS_HEIGHT = 52
FOOTER = CONTROLS_HEIGHT + 14
MAX_MARKS = 300

HESITATION = "clock"


class PlaybackScreen(Screen):
    """The board, its controls and an empty card."""

    def __init__(self, ui: UI, record: Record, logic: Logic) -> None:
        self.ui = ui
        self._record, self._timeline = record, Timeline(record, logic)
        self.playback = Playback(ui.clock, SPEEDS, speed=1)
        self.playback.load([move.seconds for move in record.moves], record.seconds)
        self.playback.is_playing = True
        self.view = BoardView(View.of(self._timeline))
        self._card = Scroller("Scroll the review")

    @property
    def timeline(self) -> Timeline:
        """The board at the step that playback has reached."""
        self._timeline.seek(self.playback.step)
        return self._timeline

    @property
    def natural_size(self) -> Point:
        board = self._record.settings
        return natural_size(board.rows, board.cols, cell=self.ui.cell_side)

    @property
    def keys(self) -> dict[str, Command]:
        playback = self.playback
        own: dict[str, Command] = {
            "escape": self.ui.close,
            "p": playback.toggle,
            "up": partial(playback.change_speed, 1),
            "down": partial(playback.change_speed, -1),
        }
        return self.view.keys | playback.keys | own

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)

    def _draw_board(self, canvas: Canvas, review: Review | None) -> ScreenLayout:
        settings = self._record.settings
        side = self.view.viewport.chosen_side = self.ui.cell_side
        layout = ScreenLayout.of(canvas.box, settings.rows, settings.cols, footer=FOOTER, cell=side)
        strip, board = layout.board.cut_bottom(CONTROLS_HEIGHT, FOOTER - CONTROLS_HEIGHT)
        self.view.draw(canvas, board)
        self._draw_controls(canvas, strip, review)
        parts.counters(canvas, layout.counters, self.timeline.mines_left, self.playback.time)
        widgets.card(canvas, layout.card)
        return layout

    def _draw_controls(self, canvas: Canvas, box: Box, review: Review | None) -> None:
        playback, theme = self.playback, canvas.theme
        widgets.card(canvas, box)
        buttons, box = box.inset(8).cut_left(3 * 36, 14)
        speed, track = box.cut_right(52, 14)
        playback.draw_buttons(canvas, buttons)
        playback.draw_speed(canvas, speed, "×", "Speed (Up, Down)")
        playback.draw_timeline(canvas, track, Box(track.x, track.bottom - 13, track.width, 6))
        marked = [review.steps[it] for it in review.marks[:MAX_MARKS]] if review else []
        for step in marked:
            icon, colour = move_look(step, theme) if step.is_mistake else (HESITATION, theme.accent)
            canvas.icon(icon, (playback.x_of(step.move.seconds, track), track.y + 8), 14, colour)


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
        self._clicks = parts.count_clicks(record, self.timeline.last_status)

    @property
    def review(self) -> Review | None:
        return result_of(self.grading)

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {
            "n": self._next_highlight,
            "b": self._previous_highlight,
            "g": partial(self._turn, -1),
            "h": partial(self._turn, 1),
            "w": self._show_waste,
            "s": self._play_solution,
            "enter": self._take_over,
            "a": self._show_analysis,
            "ctrl+c": self._copy_code,
            "ctrl+s": self._save,
        }

    def _next_highlight(self) -> None:
        self._jump(1)

    def _previous_highlight(self) -> None:
        self._jump(-1)

    def _jump(self, direction: int) -> None:
        """Stop just before the next mistake or hesitation, going round at the ends."""
        if not self.review:
            raise InputError("the moves have not been graded yet")
        if not (marks := self.review.marks):
            self.ui.tell("This game has no mistakes and no long pauses")
            return
        made = self.timeline.made
        ahead = [it for it in marks if (it - made) * direction > 0] or marks
        self.playback.go_to(ahead[0 if direction > 0 else -1])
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
            self.playback.go_to_end()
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
        timeline = self.timeline
        record = replace(self._record, moves=self._record.moves[: timeline.made - timeline.over])
        session = Session.from_record(record, logic=self._logic, clock=self.ui.clock)
        self._hand_over(session.rewound(len(record.moves)))

    def _copy_code(self) -> None:
        sharing.copy_code(self.ui, self._record)

    def _save(self) -> None:
        sharing.save(self.ui, self._record)

    def _show_analysis(self) -> None:
        self.playback.is_playing = False
        self._analyse(self.timeline.position)

    def _follow(self) -> None:
        playback, review = self.playback, self.review
        if review and self._is_opening:
            self._is_opening = False
            if review.mistakes and (playback.is_playing or playback.at_end):
                playback.go_to(review.mistakes[0])
        timeline = self.timeline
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
        return self.timeline.made - (0 if self._why else 1)

    def _show(self) -> None:
        pager = self._waste or self._why
        self.view.show(View.of(self.timeline, pager.page if pager else None))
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
            _move_heading(flow, review, self._topic, self._why is not None)
            if why := self._why:
                self._write(flow, why, move_look(step, canvas.theme), self._close_why)
            else:
                flow.paragraph(step.text, parts.PROSE)
        flow.y = max(flow.y, top + 90)  # so that the summary keeps still during playback

    def _figures(self, flow: Flow, review: Review) -> None:
        parts.figures(flow, review.result)
        if self._clicks:
            wasted = len(review.wasted)
            parts.clicks(flow, self._clicks, wasted)
            left, right = flow.row(30, gap=8).columns(2, 6)
            button = partial(widgets.button, flow.canvas)
            button(left, "Wasted clicks", self._show_waste if wasted else None, key="W")
            play = self._play_solution if result_of(self._clicks) else None
            button(right, "Short solution", play, key="S")

    def _draw_review(self, flow: Flow, review: Review, is_short: bool) -> None:
        """The figures go first, where they keep still, unless that would bury the explanation."""
        first, second = self._figures, self._comment
        if is_short:
            first, second = second, first
        first(flow, review)
        flow.rule()
        second(flow, review)
        _summary(flow, review)

    def _write(self, flow: Flow, pager: Pager, look: tuple[str, str], close: Command) -> None:
        parts.explanation(flow, pager, *look, close)
        if len(pager.pages) > 1:
            parts.page_buttons(flow.canvas, flow.row(parts.PAGE_BUTTONS, 10), pager, self._turn)

    def draw(self, canvas: Canvas) -> None:
        playback, record = self.playback, self._record
        is_graded = self.grading.done()
        playback.advance(canvas)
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

        bar = widgets.tool(canvas, layout.bar, "Save the game", "save", "Ctrl+S", self._save)
        bar = widgets.tool(canvas, bar, "Copy the board's code", "copy", "Ctrl+C", self._copy_code)
        self.view.draw_zoom_buttons(canvas, bar)
        detail = f"{record.name}, {record.started:%Y-%m-%d %H:%M}"
        title = f"Replay: {record.settings.board_type}"
        parts.title_bar(canvas, bar.cut_right(114)[1], title, detail, self.ui.close)

    def _actions(self, canvas: Canvas, box: Box) -> None:
        upper, lower = box.cut_top(38, 10)
        small, large = upper.cut_left(44, 8)
        hint, large = large.cut_right(44, 8)
        button = partial(widgets.button, canvas, look="raised")
        button(
            small,
            "Previous highlight",
            self._previous_highlight,
            icon="back",
            key="B",
            labelled=False,
        )
        button(large, "Next highlight", self._next_highlight, icon="forward", key="N")
        button(
            hint, "Explain this move", partial(self._turn, 1), icon="bulb", key="H", labelled=False
        )
        aside, lower = lower.cut_left(72, 6)
        button(aside, "Analyse", self._show_analysis, key="A")
        button(lower, "Take over from here", self._take_over, key="Enter", look="primary")


class SolutionScreen(PlaybackScreen):
    """The shortest solution that was found for a board. It is neither graded nor stored."""

    _shown = 0  # the moves made that the view is of

    def draw(self, canvas: Canvas) -> None:
        self.playback.advance(canvas)
        record, timeline, theme = self._record, self.timeline, canvas.theme
        if (made := timeline.made) != self._shown:
            self._shown = made
            self.view.show(View.of(timeline))
            self.view.cursor = record.moves[made - 1].cell if made else None
            if self.view.cursor is not None:
                self.view.look_at(self.view.cursor)
        layout = self._draw_board(canvas, None)
        with self._card.flow(canvas, layout.card.inset(0, 12)) as flow:
            last = record.moves[made - 1].action.capitalize() if made else ""
            flow.heading(f"Click {made:,} of {len(record.moves):,}", "play", theme.accent, last)
            self._describe(flow)
        back = layout.actions.cut_top(38, 10)[1]
        widgets.button(canvas, back, "Back to the review", self.ui.close, key="Esc", look="primary")
        self.view.draw_zoom_buttons(canvas, layout.bar)
        bar = layout.bar.cut_right(114)[1]
        parts.title_bar(
            canvas, bar, "The short solution", record.settings.board_type, self.ui.close
        )

    def _describe(self, flow: Flow) -> None:
        actions = [move.action for move in self._record.moves]
        digs, flags, chords = (counted(actions.count(it), it) for it in Action)
        flow.paragraph(f"{digs}, {flags} and {chords} clear this board.", parts.PROSE)
        text = "It knows where the mines are, so it digs cells that you could not have proved safe."
        flow.paragraph(text, parts.PROSE, flow.canvas.theme.muted)


def assessment_look(assessment: Assessment, theme: Theme) -> tuple[str, str]:
    """An icon and a colour."""
    return {
        Assessment.SAFE: ("tick", theme.good),
        Assessment.FAIR_GUESS: ("percent", theme.accent),
        Assessment.FIFTY_FIFTY: ("half", theme.accent),
        Assessment.POOR_GUESS: ("percent", theme.bad),
        Assessment.NEEDLESS_GUESS: ("warning", theme.gold),
        Assessment.WRONG_FLAG: ("flag", theme.bad),
        Assessment.MINE: ("mine", theme.bad),
    }[assessment]


def move_look(step: ReviewedMove, theme: Theme) -> tuple[str, str]:
    if step.assessment:
        return assessment_look(step.assessment, theme)
    return "flag" if step.move.action == "flag" else "dash", theme.muted


def _move_heading(flow: Flow, review: Review, index: int, is_to_come: bool) -> None:
    step = review.steps[index]
    title = f"{'Next: move' if is_to_come else 'Move'} {index + 1:,} of {len(review.steps):,}"
    what = f"{step.move.action.capitalize()}, after {step.pause:.1f} s"
    row = flow.row(20, gap=8)
    flow.canvas.text(title, row, PROSE.bold)
    flow.canvas.text(what, row, SMALL, flow.canvas.theme.muted, "right")


def _summary(flow: Flow, review: Review) -> None:
    canvas, theme = flow.canvas, flow.canvas.theme
    flow.rule()
    flow.label("The whole game")
    parts.accuracy(flow, review.accuracy)
    rows = [
        (kind.noun.capitalize(), *assessment_look(kind, theme), count)
        for kind, count in review.assessments.items()
        if count
    ]
    rows.append(("Longest pauses", HESITATION, theme.accent, len(review.hesitations)))
    for name, icon, colour, count in rows:
        picture, words = flow.row(22).cut_left(18, 8)
        canvas.icon(icon, picture.centre, 16, colour)
        canvas.text(name, words, PROSE)
        canvas.text(f"{count:,}", words, PROSE.bold, align="right")
