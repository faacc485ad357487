"""Plays a game back and explains the move that it stops at, or plays its shortest solution."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gui.background import in_background, result_of
from gui.board.view import BoardView
from gui.board.viewport import COMFORTABLE, LARGEST
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command
from gui.paint.fonts import BODY, SMALL, STRONG
from gui.paint.widgets import Flow, Scroller
from gui.screens import parts
from gui.screens.home import Home
from gui.screens.layout import GAP, MARGIN, SIDE, bar_and_body, natural_size
from gui.screens.playback import Playback
from gui.theme import Theme
from gui.ui import UI, Screen
from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.logic import Logic
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import counted, date_text
from minesweeper.play.clicks import ClickComparison
from minesweeper.play.display import Pager, View, clock_text, player_text
from minesweeper.play.game import Action, Status
from minesweeper.play.record import Record, Timeline
from minesweeper.play.review import Review, ReviewedMove, review
from minesweeper.solver.grading import Assessment

SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 16
MAX_MARKS = 300
CONTROLS = 44
CARD_UNDER = 150  # its least height under the board
TALL_CARD = 400  # room for the game's figures above an explanation


class _Places(NamedTuple):
    bar: Box
    board: Box
    card: Box
    timeline: Box
    buttons: Box

    @classmethod
    def of(cls, window: Box, board: Settings, largest: float) -> "_Places":
        """The card is beside the board if there is room, and all keep together in the middle."""
        bar, body = bar_and_body(window)
        if body.width < 2.4 * SIDE:
            controls, body = body.cut_bottom(CONTROLS, 6)
            buttons, timeline = controls.cut_right(150, 6)
            spare = body.height - board.rows * body.width / board.cols
            card, above = body.cut_bottom(max(spare, body.height / 3, CARD_UNDER), 6)
            return cls(bar, above, card, timeline, buttons)
        across, down = SIDE + MARGIN, CONTROLS + GAP
        room = body.width - across, body.height - down
        side = min(room[0] // board.cols, room[1] // board.rows, largest)
        if side >= min(COMFORTABLE, largest):  # smaller cells may be zoomed, and use all the room
            width, height = max(board.cols * side, 460), max(board.rows * side, 480)
            body = Box.around(body.centre, width + across, min(height + down, body.height))
        right, left = body.cut_right(SIDE, MARGIN)
        timeline, above = left.cut_bottom(CONTROLS, GAP)
        buttons, card = right.cut_top(CONTROLS, GAP)  # first, so that they keep still
        return cls(bar, above, card, timeline, buttons)


class PlaybackScreen(Screen):
    """The board, its controls and room for a card."""

    def __init__(self, ui: UI, record: Record, logic: Logic) -> None:
        self.ui = ui
        self._record, self._timeline = record, Timeline(record, logic)
        self.playback = Playback(ui.clock, SPEEDS, speed=1)
        self.playback.load([move.seconds for move in record.moves], record.seconds)
        self.playback.is_playing = True
        self.view = BoardView(View.of(self._timeline))
        self._scroller = Scroller("Scroll the review")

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
        up, down = (partial(playback.change_speed, by) for by in (1, -1))
        return self.view.keys | playback.keys | {"p": playback.toggle, "up": up, "down": down}

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)

    def _draw_board(self, canvas: Canvas, review: Review | None) -> _Places:
        side = self.view.viewport.chosen_side = self.ui.cell_side
        places = _Places.of(canvas.box, self._record.settings, side or LARGEST)
        self.view.draw(canvas, places.board, is_won=self.timeline.status is Status.WON)
        self._draw_timeline(canvas, places.timeline, review)
        return places

    def _draw_timeline(self, canvas: Canvas, box: Box, review: Review | None) -> None:
        playback, theme = self.playback, canvas.theme
        widgets.card(canvas, box)
        button, box = box.inset(5).cut_left(36, 14)
        speed, box = box.cut_right(46, 6)
        playback.draw_play_button(canvas, button)
        playback.draw_speed(canvas, speed, "×", "Speed", "Up, Down")
        counters = [("flag", theme.gold, str(self.timeline.mines_left))]
        if box.width > 300:
            counters.append(("clock", theme.accent, clock_text(playback.time)))
        for icon, colour, text in counters:
            place, box = box.cut_right(62 if icon == "clock" else 52, 4)
            canvas.text(text, canvas.icon_before(place, icon, 16, colour, 4), STRONG)
        track = box.cut_right(12)[1]
        playback.draw_timeline(canvas, track, Box(track.x, track.bottom - 12, track.width, 6))
        marked = [review.steps[index] for index in review.marks[:MAX_MARKS]] if review else []
        for step in marked:
            icon, colour = move_look(step, theme) if step.is_mistake else ("clock", theme.accent)
            canvas.icon(icon, (playback.x_of(step.move.seconds, track), track.y + 7), 14, colour)


class ReplayScreen(PlaybackScreen):
    def __init__(
        self,
        home: Home,
        record: Record,
        grading: Future[Review] | None = None,
        clicks: Future[ClickComparison] | None = None,
    ) -> None:
        self._home, self._logic = home, home.current.logic
        super().__init__(home.ui, record, self._logic)
        self.grading = grading or in_background(partial(review, record, self._logic))
        self._why: Pager | None = None  # of the next move, while playback is stopped
        self._shown = 0, False  # the moves made, and whether explained, that the view is of
        self._is_opening = True
        self._waste: Pager | None = None  # on show, over the finished board
        self._clicks = clicks or parts.count_clicks(record, self.timeline.end.status)

    @property
    def review(self) -> Review | None:
        return result_of(self.grading)

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {"w": self._show_waste, "s": self._play_solution}

    def _step(self, by: int) -> None:
        """Through the pages of an explanation, and from there to the next move that is marked.

        In a game with no marks, that is any move.
        """
        self._follow()  # keys can come faster than frames
        if (pager := self._waste or self._why) and 0 <= pager.at + by < len(pager.pages):
            pager.turn(by)
            self._show()
        elif self._waste:
            self._waste = None
            self._show()
        else:
            made, moves = self.timeline.made, len(self._record.moves)
            stops = [0, *((self.review and self.review.marks) or range(moves)), moves]
            ahead = (stop for stop in stops[::by] if (stop - made) * by > 0)
            self.playback.go_to(next(ahead, made))

    def _show_waste(self) -> None:
        if self.review and (pages := self.review.waste_pages):
            self.playback.go_to_end()
            self._follow()
            self._waste = Pager(pages)
            self._show()

    def _play_solution(self) -> None:
        if self._clicks and (found := result_of(self._clicks)):
            self.playback.is_playing = False
            self.ui.open(SolutionScreen(self.ui, found.solution, self._logic))

    def _take_over(self) -> None:
        """From here, or from just before the end."""
        timeline = self.timeline
        record = replace(self._record, moves=self._record.moves[: timeline.made - timeline.over])
        self._home.take_over(self._home.current.resumed(record).rewound(len(record.moves)))

    def _show_analysis(self) -> None:
        self.playback.is_playing = False
        self._home.analyse(self.timeline.position)

    def _follow(self) -> None:
        playback, review = self.playback, self.review
        if review and self._is_opening:
            self._is_opening = False
            if review.mistakes and (playback.is_playing or playback.at_end):
                playback.go_to(review.mistakes[0])
        timeline = self.timeline
        is_stopped = not playback.is_playing and timeline.made < len(self._record.moves)
        explains = bool(review) and is_stopped
        if (timeline.made, explains) != self._shown:
            self._shown, self._why, self._scroller.offset = (timeline.made, explains), None, 0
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
        self.view.look_at(*self.view.marks)

    def _draw_review(self, flow: Flow, review: Review, is_tall: bool) -> None:
        """A short card has room for the game or for one of its moves, but not for both."""
        theme = flow.theme
        if is_tall or not (self._waste or self._why):
            self._draw_game(flow, review, is_tall)
            if not is_tall:
                return
            flow.rule()
        if self._waste:
            parts.explanation(flow, self._waste, "cross", theme.bad)
        elif self._topic >= 0:
            step = review.steps[self._topic]
            _move_heading(flow, review, self._topic, self._why is not None)
            if self._why:
                parts.explanation(flow, self._why, *move_look(step, theme))
            else:
                flow.paragraph(step.text)
        flow.y -= 8  # the last gap needs no scroll bar

    def _draw_game(self, flow: Flow, review: Review, is_tall: bool) -> None:
        parts.figures(flow, review.result)
        flow.paragraph(f"Accuracy {review.accuracy}%. {review.summary}.", gap=4)
        if self._clicks and not self._why:
            wasted = len(review.wasted)
            parts.clicks(flow, self._clicks, wasted if is_tall else 0)
            left, right = flow.row(28, gap=8 if is_tall else 0).columns(2, 6)
            button = partial(widgets.button, flow.canvas)
            button(left, "Wasted clicks", self._show_waste if wasted else None, key="W")
            play = self._play_solution if result_of(self._clicks) else None
            button(right, "Short solution", play, key="S")

    def draw(self, canvas: Canvas) -> None:
        is_grading = canvas.awaits(self.grading)
        self.playback.advance(canvas)
        self._follow()
        layout = self._draw_board(canvas, self.review)
        self._draw_steps(canvas, layout.buttons)
        with self._scroller.card(canvas, layout.card) as flow:
            if review := self.review:
                self._draw_review(flow, review, layout.card.height >= TALL_CARD)
            elif is_grading:
                flow.note("Grading the moves…")
            elif isinstance(error := self.grading.exception(), MinesweeperError):
                flow.paragraph(f"The moves cannot be graded: {error}", BODY, canvas.theme.warning)
            else:
                self.grading.result()
        self._draw_bar(canvas, layout.bar)

    def _draw_steps(self, canvas: Canvas, box: Box) -> None:
        pager = self._waste or self._why
        has_back = self.playback.step or (pager and pager.at)
        has_next = self._waste or not self.playback.at_end
        left, right = box.cut_left(box.width * 0.42, 6)
        button = partial(widgets.button, canvas)
        button(left, "Back", partial(self._step, -1) if has_back else None, key="G", look="raised")
        look: widgets.Look = "primary" if has_next else "raised"
        button(right, "Next", partial(self._step, 1) if has_next else None, key="H", look=look)

    def _draw_bar(self, canvas: Canvas, bar: Box) -> None:
        record, is_roomy = self._record, bar.width > 700
        save, copy = partial(parts.save, self.ui, record), partial(parts.copy_code, self.ui, record)
        bar = widgets.tool(canvas, bar, "Save the game", "save", "Ctrl+S", save)
        bar = widgets.tool(canvas, bar, "Copy the board's code", "copy", "Ctrl+C", copy)
        bar = widgets.tool(canvas, bar, "Analyse", "percent", "A", self._show_analysis)
        place, bar = bar.cut_right(4)[1].cut_right(192 if is_roomy else 36, 4)
        name, place = "Take over from here", place.inset(0, 10)
        widgets.button(
            canvas, place, name, self._take_over, icon="flag", key="Enter", look="raised"
        )
        self.view.draw_zoom_buttons(canvas, bar)
        detail = f"{player_text(record.name)}, {date_text(record.started)}, {record.started:%H:%M}"
        title = f"Replay: {record.settings.board_type}"
        parts.title_bar(canvas, bar.cut_right(114)[1], title, detail, self.ui.close)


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
        with self._scroller.card(canvas, layout.card) as flow:
            last = record.moves[made - 1].action.capitalize() if made else ""
            flow.heading(f"Click {made:,} of {len(record.moves):,}", "play", theme.accent, last)
            self._describe(flow)
        back = layout.buttons
        widgets.button(canvas, back, "Back to the review", self.ui.close, key="Esc", look="primary")
        self.view.draw_zoom_buttons(canvas, layout.bar)
        bar, detail = layout.bar.cut_right(114)[1], record.settings.board_type
        parts.title_bar(canvas, bar, "The short solution", detail, self.ui.close)

    def _describe(self, flow: Flow) -> None:
        actions = [move.action for move in self._record.moves]
        digs, flags, chords = (counted(actions.count(action), action) for action in Action)
        flow.paragraph(f"{digs}, {flags} and {chords} clear this board.")
        text = "It knows where the mines are, so it digs cells that you could not have proved safe."
        flow.note(text)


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
    flow.canvas.text(title, row, STRONG)
    flow.canvas.text(what, row, SMALL, flow.theme.muted, "right")
