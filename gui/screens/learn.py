"""The lessons' cards, and the screen that plays a lesson's boards or a day's drills."""

import math
from dataclasses import replace
from datetime import date
from functools import cache, partial
from random import randrange
from typing import NamedTuple, Protocol

from gui.background import in_background
from gui.board.input import BoardScreen
from gui.board.view import Confetti, Pulse, Shine
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import FIGURE, SMALL, STRONG
from gui.paint.widgets import Flow, Scroller
from gui.screens import parts
from gui.screens.layout import GAP, MARGIN, SIDE, bar_and_body
from gui.screens.section import Section, has_analysis_tab
from gui.theme import mix
from gui.ui import UI
from minesweeper.engine.board import Face
from minesweeper.learning.drills import Drill
from minesweeper.learning.exercise import Exercise, Mood
from minesweeper.learning.lessons import BOARDS, LESSONS, Lesson
from minesweeper.learning.progress import Progress
from minesweeper.play.display import Pager, View
from minesweeper.play.game import Action

CARD = 280, 92  # at the least
PICTURE = 84

FRAME = 10  # around the board, in the colour of the mood


def start_lesson(ui: UI, lesson: Lesson) -> None:
    ui.open(ExerciseScreen(ui, LessonSeries(lesson)))


class LearnScreen(Section):
    title = "Learn"
    _done: frozenset[str] = frozenset()
    _next: Lesson | None = None

    def load(self) -> None:
        progress = Progress()
        self._done, self._next = frozenset(progress.lessons_done()), progress.next_lesson()

    def fill(self, flow: Flow, room: float) -> None:
        canvas, lessons = flow.canvas, list(LESSONS.values())
        done = len(self._done & LESSONS.keys())
        title = f"Next: {self._next.title}" if self._next else "Lessons"
        detail = f"{done} of {len(lessons)} lessons done"
        verb = "Continue" if done else "Start"
        start = (verb, partial(start_lesson, self.ui, self._next)) if self._next else None
        parts.banner(flow, "book", canvas.theme.accent, title, detail, start)
        across = max(int(flow.box.width // CARD[0]), 1)
        rows = math.ceil(len(lessons) / across)
        height = min(max((room - 2 * parts.BANNER - GAP) // rows - GAP, CARD[1]), 120)
        for number, (place, lesson) in enumerate(flow.grid(lessons, across, height, GAP), 1):
            self._card(canvas, place, lesson, number)
        if not has_analysis_tab(canvas):
            about = "Draw or paste any position, and see its odds, its best move and why."
            show = "Open", self.home.show_analysis
            parts.banner(flow, "percent", canvas.theme.accent, "Analysis board", about, show)
        flow.y -= GAP

    def _card(self, canvas: Canvas, box: Box, lesson: Lesson, number: int) -> None:
        theme, ground = canvas.theme, canvas.theme.card
        if lesson is self._next:
            canvas.fill(box.inset(-2), theme.accent, 14)
            ground = mix(ground, theme.accent, 0.12)
        start = partial(start_lesson, self.ui, lesson)
        widgets.surface(canvas, Control(lesson.title, box, start), ground, 12)
        picture, words = box.inset(10).cut_left(PICTURE, 12)
        _draw_board(canvas, picture, _first_board(lesson))
        lines = canvas.wrap(lesson.summary, SMALL, words.width)
        flow = Flow(canvas, Box.around(words.centre, words.width, 22 + len(lines) * SMALL.leading))
        canvas.text(f"{number}. {lesson.title}", flow.row(20, gap=2), STRONG)
        flow.note(lesson.summary, SMALL)
        if lesson.name in self._done:
            corner = picture.x + 8, picture.y + 8
            canvas.icon("disc", corner, 28, ground)
            canvas.icon("disc", corner, 24, theme.safe)
            canvas.icon("tick", corner, 16, theme.on_colour)


@cache
def _first_board(lesson: Lesson) -> View:
    return lesson.exercise(0, 0).view


def _draw_board(canvas: Canvas, box: Box, view: View) -> None:
    rows = len(view.faces) // view.cols
    pixels = int(min(box.width / view.cols, box.height / rows) * canvas.ratio)
    side = pixels / canvas.ratio
    board = Box.around(box.centre, side * view.cols, side * rows)
    canvas.fill(board.inset(-2), canvas.theme.background, 5)
    for cell, face in enumerate(view.faces):
        row, col = divmod(cell, view.cols)
        place = Box(board.x + col * side, board.y + row * side, side, side)
        canvas.tile(face, place)


class ExerciseLayout(NamedTuple):
    """The same for any board, so that the buttons keep still through a series."""

    bar: Box
    board: Box
    counter: Box
    card: Box
    actions: Box

    @classmethod
    def of(cls, window: Box) -> "ExerciseLayout":
        bar, body = bar_and_body(window)
        if body.width < 2.3 * SIDE:
            strip, body = body.cut_bottom(44, GAP)
            counter, actions = strip.cut_left(160, GAP)
            card, board = body.cut_bottom(140, GAP)
        else:
            body = Box.around(body.centre, min(body.width, 1200), min(body.height, 700))
            column, board = body.cut_right(SIDE + 40, MARGIN)
            counter, column = Box.around(column.centre, column.width, 330).cut_top(52, GAP)
            actions, card = column.cut_bottom(44, GAP)
        return cls(bar, board, counter, card, actions)


class Series(Protocol):
    title: str
    noun: str  # for one of its exercises
    count: int
    first: int  # those before it were solved on an earlier visit

    def exercise(self, number: int) -> Exercise: ...

    def keep(self, number: int, solved: Exercise, seconds: float) -> str:
        """Returns anything that there is to add to the praise."""


class LessonSeries:
    noun, count = "board", BOARDS

    def __init__(self, lesson: Lesson) -> None:
        self.title, self._lesson, self._seed = lesson.title, lesson, randrange(2**32)
        self.first = Progress().next_board(lesson)

    def exercise(self, number: int) -> Exercise:
        return self._lesson.exercise(number, self._seed)

    def keep(self, number: int, solved: Exercise, seconds: float) -> str:
        Progress().solved(self._lesson, number)
        return "Lesson done!" if number + 1 == self.count else ""


class DrillSeries:
    title, noun, first = "Today's drills", "drill", 0

    def __init__(self, drills: list[Drill]) -> None:
        self.count, self._drills = len(drills), drills

    def exercise(self, number: int) -> Exercise:
        return self._drills[number].exercise()

    def keep(self, number: int, solved: Exercise, seconds: float) -> str:
        return Progress().drilled(self._drills[number], solved, seconds, date.today())


class ExerciseScreen(BoardScreen):
    def __init__(self, ui: UI, series: Series) -> None:
        self.ui, self._series = ui, series
        self._card = Scroller("Scroll the card")
        self._begin(series.first, series.exercise(series.first))

    def _begin(self, number: int, exercise: Exercise) -> None:
        self._number, self.exercise, self._began = number, exercise, self.ui.clock()
        self._task, self._outcome = Pager([exercise.task]), ""
        self.lay_board(exercise.view)
        self._say(exercise.mood, exercise.pager)
        if not self._is_last:  # a fresh board can take a second to find
            self._following = in_background(partial(self._series.exercise, number + 1))

    @property
    def _is_last(self) -> bool:
        return self._number + 1 == self._series.count

    @property
    def _is_cleared(self) -> bool:
        """A drill can be solved with cells still hidden."""
        return self.exercise.solved and Face.HIDDEN not in self.exercise.view.faces

    # Commands

    @property
    def keys(self) -> dict[str, Command]:
        keys = self.view.keys
        if self.exercise.solved:
            return keys
        if self._mood != "task":
            keys["escape"] = self._show_task
        keys["h"] = partial(self._turn, 1) if self._pager.has_next else self._hint
        return keys | self.board_keys

    @property
    def is_over(self) -> bool:
        return self.exercise.solved

    def play(self, action: Action, cell: int) -> None:
        exercise, ui, view = self.exercise, self.ui, self.view
        before, said = exercise.view.faces, exercise.pager
        exercise.play(action, cell)
        if exercise.pager is said:
            return
        self._say(exercise.mood, exercise.pager)
        if changed := [n for n, face in enumerate(exercise.view.faces) if face != before[n]]:
            self.answer_move((action, cell), changed)
        if exercise.mood == "wrong":
            self.animate(Pulse(cell, ui.theme.blast, reach=0.6, seconds=0.5))
        elif exercise.solved:
            view.cursor = view.hovered = None
            self.animate(Shine())
            if self._is_last:
                self.animate(Confetti(80, 1.6))
            self._outcome = self._series.keep(self._number, exercise, ui.clock() - self._began)

    def _hint(self) -> None:
        self.exercise.hint()
        self._say(self.exercise.mood, self.exercise.pager)

    def _show_task(self) -> None:
        self._say("task", self._task)

    def _turn(self, by: int) -> None:
        self._pager.turn(by)
        self._say(self._mood, self._pager)

    def _go_on(self) -> None:
        if self._is_last:
            self.ui.close()
        else:
            self._begin(self._number + 1, self._following.result())

    def _say(self, mood: Mood, pager: Pager) -> None:
        self._mood: Mood = mood
        self._pager, self._card.offset = pager, 0
        self.view.show(replace(self.exercise.view, page=pager.page))
        self.view.look_at(*self.view.marks)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        theme, layout, viewport = canvas.theme, ExerciseLayout.of(canvas.box), self.view.viewport
        icon, colour = {
            "task": ("book", theme.accent),
            "hint": ("bulb", theme.gold),
            "wrong": ("warning", theme.bad),
            "solved": ("tick", theme.good),
        }[self._mood]
        is_judged = self._mood in ("wrong", "solved")
        viewport.place(area := layout.board.inset(FRAME), canvas.ratio)
        canvas.fill(viewport.seen.inset(-FRAME), colour if is_judged else theme.line, 18)
        canvas.fill(viewport.seen.inset(3 - FRAME), theme.background, 15)
        self.view.draw(canvas, area, self.pressed, is_won=self._is_cleared)
        canvas.fill(layout.card, mix(theme.card, colour, 0.12 if is_judged else 0), 12)
        with self._card.flow(canvas, layout.card.inset(0, 12)) as flow:
            parts.explanation(flow, self._pager, icon, colour)
            flow.paragraph(self._outcome, STRONG, colour, gap=0)
        self._draw_counter(canvas, layout.counter)
        self._draw_actions(canvas, layout.actions)
        self._draw_bar(canvas, layout.bar)

    def _draw_counter(self, canvas: Canvas, box: Box) -> None:
        widgets.card(canvas, box)
        words = canvas.icon_before(box.inset(14, 0), "flag", 24, canvas.theme.gold)
        canvas.text("Mines left", words, SMALL, canvas.theme.muted)
        canvas.text(str(self.exercise.mines_left), words, FIGURE, align="right")

    def _draw_actions(self, canvas: Canvas, box: Box) -> None:
        button, pager = partial(widgets.button, canvas), self._pager
        if pager.at:
            back, box = box.cut_left(box.width * 0.35, GAP)
            button(back, "Back", partial(self._turn, -1), key="G", look="raised")
        if self.exercise.solved:
            name = "Finish" if self._is_last else f"Next {self._series.noun}"
            button(box, name, self._go_on, icon="forward", key="Enter", look="primary")
        elif pager.has_next:
            button(box, "Next", partial(self._turn, 1), key="H", look="primary")
        elif self._mood == "task" and not pager.at:
            button(box, "Hint", self._hint, icon="bulb", key="H", look="raised")
        else:  # the next move is on the board, so no button stands out
            button(box, "Got it", self._show_task, look="raised")

    def _draw_bar(self, canvas: Canvas, bar: Box) -> None:
        theme, series = canvas.theme, self._series
        steps, bar = bar.cut_right(min(series.count * 40, 160), GAP)
        for number, place in enumerate(steps.inset(0, 24).columns(series.count, 4)):
            colour = theme.accent if number == self._number else theme.line
            is_done = number < self._number + self.exercise.solved
            canvas.fill(place, theme.good if is_done else colour, 4)
        detail = f"{series.noun.capitalize()} {self._number + 1} of {series.count}"
        self.view.draw_zoom_buttons(canvas, bar.cut_left(180)[1])
        parts.title_bar(canvas, bar, series.title, detail, self.ui.close)
