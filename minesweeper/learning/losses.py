"""The lesson that a lost game calls for."""

from dataclasses import replace

from minesweeper.learning.lessons import Lesson, lesson_on
from minesweeper.learning.reasons import deciding, easiest, with_evident_mines
from minesweeper.play.game import Game
from minesweeper.solver.frames import Technique


def lesson_after(game: Game) -> Lesson:
    """It teaches what showed the mine, or else the safe cell that was missed, or else guessing."""
    position = game.position_before_loss
    position = replace(position, flags=frozenset())  # the player's own may be wrong
    reason = deciding(position, game.exploded[0]) or easiest(with_evident_mines(position))
    return lesson_on(reason.technique if reason else Technique.SAFEST)
