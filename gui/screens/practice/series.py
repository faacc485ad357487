"""The two kinds of series that the exercise screen plays: a lesson's boards, and a day's drills."""

from datetime import date
from random import randrange
from typing import Protocol

from minesweeper.learning.drills import Drill
from minesweeper.learning.exercise import Exercise
from minesweeper.learning.lessons import BOARDS, Lesson
from minesweeper.learning.progress import Progress


class Series(Protocol):
    title: str
    noun: str  # for one of its exercises
    count: int
    on_leaving: str  # a warning, once there is something to lose

    def exercise(self, number: int) -> Exercise: ...

    def keep(self, number: int, solved: Exercise, seconds: float) -> str:
        """Returns anything that there is to add to the praise."""


class LessonSeries:
    noun, count = "board", BOARDS
    on_leaving = ". Leave, and it starts afresh"

    def __init__(self, lesson: Lesson) -> None:
        self.title, self._lesson, self._seed = lesson.title, lesson, randrange(2**32)

    def exercise(self, number: int) -> Exercise:
        return self._lesson.exercise(number, self._seed)

    def keep(self, number: int, solved: Exercise, seconds: float) -> str:
        if number + 1 < self.count:
            return ""
        Progress().finish(self._lesson)
        return "Lesson done!"


class DrillSeries:
    title, noun, on_leaving = "Today's drills", "drill", ""

    def __init__(self, drills: list[Drill]) -> None:
        self.count, self._drills = len(drills), drills

    def exercise(self, number: int) -> Exercise:
        return self._drills[number].exercise()

    def keep(self, number: int, solved: Exercise, seconds: float) -> str:
        return Progress().drilled(self._drills[number], solved, seconds, date.today())
