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
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.flow import Flow, Scroller
from gui.paint.fonts import SMALL
from gui.screens import parts, sharing
from gui.screens.layout import SHORT_CARD, ScreenLayout, natural_size
from gui.screens.parts import PROSE
from gui.theme import Theme
from gui.ui import UI, Screen
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.logic import Logic
from minesweeper.engine.position import Position
from minesweeper.engine.wording import counted
from minesweeper.play.display import View
from minesweeper.play.game import Action
from minesweeper.play.pages import Pager
from minesweeper.play.record import Record
from minesweeper.play.review import Review, ReviewedMove, review
from minesweeper.play.session import Session
from minesweeper.play.timeline import Timeline
from minesweeper.solver.grading import Assessment

SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 16
CONTROLS_HEIGHT = 52
FOOTER = CONTROLS_HEIGHT + 14
FRAME = 1 / 30
MAX_MARKS = 300

HESITATION = "clock"


class Playback:
    def __init__(self, record: Record, logic: Logic) -> None:
        self.record = record
        self.timeline = Timeline(record, logic)
        self.seconds = 0.0
        self.speed: float = 1
        self.is_playing = True
        self._last_frame: float | None = None

    @property
    def at_end(self) -> bool:
        return self.timeline.made == len(self.record.moves) and self.seconds >= self.record.seconds

    def advance(self, now: float) -> None:
        if self.is_playing:
            passed = 0 if self._last_frame is None else now - self._last_frame
            self.seconds = min(self.seconds + passed * self.speed, self.record.seconds)
            self.timeline.seek(max(self.timeline.moves_by(self.seconds), self.timeline.made))
            self.is_playing = not self.at_end
        self._last_frame = now if self.is_playing else None

    def toggle(self) -> None:
        if self.at_end:
            self.go_to_move(0)
        self.is_playing, self._last_frame = not self.is_playing, None

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def cycle_speed(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def step(self, moves: int) -> None:
        self.go_to_move(self.timeline.made + moves)

    def go_to_move(self, made: int) -> None:
        self.is_playing = False
        self.timeline.seek(made)
        self.seconds = (
            self.record.moves[self.timeline.made - 1].seconds if self.timeline.made else 0
        )

    def go_to_time(self, seconds: float) -> None:
        self.is_playing = False
        self.seconds = min(max(seconds, 0), self.record.seconds)
        self.timeline.seek(self.timeline.moves_by(self.seconds))


class PlaybackScreen(Screen):
    """The board, its controls and an empty card."""

    def __init__(self, ui: UI, record: Record, logic: Logic) -> None:
        self.ui = ui
        self.playback = Playback(record, logic)
        self.view = BoardView(View.of(self.playback.timeline))
        self._record = record
        self._card = Scroller("Scroll the review")

    @property
    def natural_size(self) -> Point:
        board = self._record.settings
        return natural_size(board.rows, board.cols, cell=self.ui.cell_side)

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
        }

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)

    def _draw_board(self, canvas: Canvas, review: Review | None) -> ScreenLayout:
        playback, settings = self.playback, self._record.settings
        if playback.is_playing:
            canvas.again_in(FRAME)
        side = self.view.viewport.chosen_side = self.ui.cell_side
        layout = ScreenLayout.of(canvas.box, settings.rows, settings.cols, footer=FOOTER, cell=side)
        strip, board = layout.board.cut_bottom(CONTROLS_HEIGHT, FOOTER - CONTROLS_HEIGHT)
        self.view.draw(canvas, board)
        _draw_controls(canvas, strip, playback, review)
        parts.counters(canvas, layout.counters, playback.timeline.mines_left, playback.seconds)
        widgets.card(canvas, layout.card)
        return layout


def _draw_controls(canvas: Canvas, box: Box, playback: Playback, review: Review | None) -> None:
    widgets.card(canvas, box)
    buttons, box = box.inset(8).cut_left(3 * 36, 14)
    speed, track = box.cut_right(52, 14)
    back, play, forward = buttons.columns(3, 0)
    button = partial(widgets.button, canvas, labelled=False, look="bare")
    button(back, "Step back", partial(playback.step, -1), icon="previous", key="Left")
    icon = "pause" if playback.is_playing else "play"
    button(play, "Play or pause", playback.toggle, icon=icon, key="Space", look="primary")
    button(forward, "Step forward", partial(playback.step, 1), icon="next", key="Right")
    control = Control("Speed", speed, playback.cycle_speed, tip="Speed (Up, Down)")
    widgets.surface(canvas, control, canvas.theme.control)
    canvas.text(f"{playback.speed:g}×", speed, widgets.LABEL, align="centre")
    _timeline(canvas, track, playback, review)


def _timeline(canvas: Canvas, box: Box, playback: Playback, review: Review | None) -> None:
    theme, length = canvas.theme, playback.record.seconds or 1

    def scrub(point: Point) -> None:
        playback.go_to_time((point[0] - box.x) / box.width * length)

    canvas.control(Control("Timeline", box.inset(-8), drag=scrub))
    rail = Box(box.x, box.bottom - 13, box.width, 6)
    widgets.meter(canvas, rail, playback.seconds / length, theme.tile_top)
    for index in review.marks[:MAX_MARKS] if review else ():
        assert review
        step = review.steps[index]
        icon, colour = move_look(step, theme) if step.is_mistake else (HESITATION, theme.accent)
        canvas.icon(icon, (box.x + step.move.seconds / length * box.width, box.y + 8), 14, colour)
    canvas.icon(
        "disc", (box.x + playback.seconds / length * box.width, rail.centre[1]), 14, theme.text
    )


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
        self._clicks = parts.count_clicks(record, self.playback.timeline.last_status)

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
        first, second = (self._figures, self._comment)[:: -1 if is_short else 1]
        first(flow, review)
        flow.rule()
        second(flow, review)
        _summary(flow, review)

    def _write(self, flow: Flow, pager: Pager, look: tuple[str, str], close: Command) -> None:
        parts.explanation(flow, pager, *look, close)
        if len(pager.pages) > 1:
            parts.page_buttons(flow.canvas, flow.row(parts.PAGE_BUTTONS, 10), pager, self._turn)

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


class SolutionScreen(PlaybackScreen):
    """The shortest solution that was found for a board. It is neither graded nor stored."""

    _shown = 0  # the moves made that the view is of

    def draw(self, canvas: Canvas) -> None:
        record, timeline, theme = self.playback.record, self.playback.timeline, canvas.theme
        self.playback.advance(canvas.now)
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
        actions = [move.action for move in self.playback.record.moves]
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
