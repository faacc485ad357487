"""The lessons, each on a card with a picture of its board."""

from functools import cache, partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, STRONG
from gui.paint.tiles import tile_art
from gui.screens import parts
from gui.screens.layout import GAP
from gui.screens.practice import ExerciseScreen, LessonSeries
from gui.screens.sections.section import Section, has_analysis_tab
from gui.theme import mix
from minesweeper.learning.lessons import LESSONS, Lesson
from minesweeper.learning.progress import Progress
from minesweeper.play.display import View

CARD = 280, 92  # at the least
PICTURE = 84


class LearnScreen(Section):
    title = "Learn"
    _done: frozenset[str] = frozenset()
    _next: Lesson | None = None

    def load(self) -> None:
        progress = Progress()
        self._done, self._next = frozenset(progress.lessons_done()), progress.next_lesson()

    def _start(self, lesson: Lesson) -> None:
        self.ui.open(ExerciseScreen(self.ui, LessonSeries(lesson)))

    def fill(self, flow: Flow, room: float) -> None:
        canvas, lessons = flow.canvas, list(LESSONS.values())
        done = len(self._done & LESSONS.keys())
        title = f"Next: {self._next.title}" if self._next else "Lessons"
        detail = f"{done} of {len(lessons)} lessons done"
        verb = "Continue" if done else "Start"
        start = (verb, partial(self._start, self._next)) if self._next else None
        parts.banner(flow, "book", canvas.theme.accent, title, detail, start)
        across = max(int(flow.box.width // CARD[0]), 1)
        rows = range(0, len(lessons), across)
        height = min(max((room - 2 * parts.BANNER - GAP) // len(rows) - GAP, CARD[1]), 120)
        for first in rows:
            places = flow.row(height, GAP).columns(across, GAP)
            for place, lesson in zip(places, lessons[first:], strict=False):
                self._card(canvas, place, lesson, lessons.index(lesson) + 1)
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
        widgets.surface(
            canvas, Control(lesson.title, box, partial(self._start, lesson)), ground, 12
        )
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
        canvas.image(Art(tile_art, (face, pixels, canvas.theme)), place)
