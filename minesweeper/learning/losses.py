"""The lesson that a lost game calls for."""

from dataclasses import replace
from functools import lru_cache

from minesweeper.engine.position import Position
from minesweeper.learning.lessons import Lesson, lesson_on
from minesweeper.learning.reasons import deciding, easiest, with_evident_mines
from minesweeper.play.game import Game
from minesweeper.solver.frames import Technique


def lesson_after(game: Game) -> Lesson:
    """It teaches what showed the mine, or else the safe cell that was missed, or else guessing."""
    position = replace(game.position_before_loss, flags=frozenset())  # they may be wrong
    return _lesson_for(position, game.exploded[0])


@lru_cache(maxsize=32)  # the site asks each time that a lost game is fetched
def _lesson_for(position: Position, mine: int) -> Lesson:
    position = with_evident_mines(position)
    reason = deciding(position, mine) or easiest(position)
    return lesson_on(reason.technique if reason else Technique.SAFEST)
