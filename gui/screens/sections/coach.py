"""What the coach advises, today's drills, and the table of techniques."""

from concurrent.futures import Future
from datetime import date
from functools import partial

from gui.background import in_background
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.flow import Flow
from gui.paint.fonts import BODY, CAPITALS, STRONG, Font
from gui.screens import parts
from gui.screens.practice import DrillSeries, ExerciseScreen, LessonSeries
from gui.ui import UI
from minesweeper.learning.coach import Advice, TechniqueLine
from minesweeper.learning.lessons import Lesson
from minesweeper.learning.progress import Progress
from minesweeper.play import display
from minesweeper.records.history import History

ROW = 28


class CoachPage:
    def __init__(self, ui: UI, history: History) -> None:
        self._ui, self._progress = ui, Progress()
        self._study = partial(self._progress.study, history)
        self._studying: Future[int] | None = None
        self._advice: Advice | None = None

    def load(self) -> None:
        """Show what is known, and begin to look over the games that are new."""
        self._studying = self._studying or in_background(self._study)
        self._read()

    def follow_study(self) -> None:
        """Only a page on show asks for more, so that the study does not slow a game."""
        if (batch := self._studying) and batch.done():
            self._studying = None
            is_unfinished = batch.result()
            self._studying = in_background(self._study) if is_unfinished else None
            self._read()

    def _read(self) -> None:
        self._drills = self._progress.drills_due(date.today())
        self._drills_note = self._progress.drills_note(date.today())
        self._advice = self._progress.advice(self._studying is not None)

    def _practise(self, lesson: Lesson) -> None:
        self._ui.open(ExerciseScreen(self._ui, LessonSeries(lesson)))

    def _drill(self) -> None:
        self._ui.open(ExerciseScreen(self._ui, DrillSeries(self._drills)))

    def draw(self, flow: Flow) -> None:
        if not (advice := self._advice):
            return
        canvas, theme, focus = flow.canvas, flow.canvas.theme, advice.focus
        title = f"Worth practising: {focus.title}" if focus else "Your coach"
        practise = ("Practise", partial(self._practise, focus)) if focus else None
        parts.banner(flow, "bulb", theme.gold, title, advice.text, practise)
        look = ("again", theme.accent) if self._drills else ("tick", theme.good)
        start = ("Start", self._drill) if self._drills else None
        parts.banner(flow, *look, "Today's drills", self._drills_note, start)

        if self._studying and not canvas.awaits(self._studying):
            canvas.again_in(0)
        if not advice.lines:
            return
        box = flow.row(ROW * len(advice.lines) + 50)
        widgets.card(canvas, box)
        table = Flow(canvas, box.inset(16, 10))
        title = "LOOKING OVER YOUR GAMES…" if self._studying else "TECHNIQUE"
        _row(canvas, table.row(30), [title, "CAME UP", "MISSED", "TIME"], CAPITALS, theme.muted)
        for line in advice.lines:
            self._draw_line(canvas, table.row(ROW), line, line.lesson is focus)

    def _draw_line(self, canvas: Canvas, row: Box, line: TechniqueLine, is_focus: bool) -> None:
        theme, (lesson, met, missed, seconds) = canvas.theme, line
        practise = partial(self._practise, lesson)
        widgets.surface(canvas, Control(lesson.title, row.inset(-8, 0), practise), None)
        time = display.NOTHING if seconds is None else f"{seconds:.1f} s"
        texts = [lesson.title, f"{met:,}", f"{missed:,} ({display.share_text(missed / met)})", time]
        font, colour = (STRONG, theme.warning) if is_focus else (BODY, theme.text)
        spare = _row(canvas, row, texts, font, colour)
        if spare.width > 60:
            bar = Box.around(spare.centre, spare.width, 8)
            widgets.meter(canvas, bar, missed / met, theme.gold if is_focus else theme.muted)


def _row(canvas: Canvas, row: Box, texts: list[str], font: Font, colour: str) -> Box:
    """Returns the room that is left between the name and the figures."""
    for text in reversed(texts[1:]):
        place, row = row.cut_right(86)
        canvas.text(text, place, font, colour, "right")
    name, spare = row.cut_left(190)
    canvas.text(texts[0], name, font, colour)
    return spare
