"""Chooses a board's mines once the first dig is known."""

from operator import index as as_integer

from minesweeper.engine.answers import Answers
from minesweeper.engine.logic import default_logic
from minesweeper.engine.scatter import random_source, scatter
from minesweeper.engine.settings import CLASSIC, Settings


def deal(settings: Settings, first: int) -> frozenset[int]:
    """The mines for a game whose first dig is `first`."""
    return deal_through(Answers(default_logic()), settings, as_integer(first))


def deal_through(answers: Answers, settings: Settings, first: int) -> frozenset[int]:
    """A classic board comes from Part 1, and only the mines under the first dig are moved.

    Part 1 knows no other size and takes no seed, so other boards are dealt here.
    """
    if settings.no_guess:
        from minesweeper.solver.no_guess import deal_no_guess  # ordinary games start without it

        return deal_no_guess(settings, first)
    placed: frozenset[int] = frozenset()
    if settings.shape == CLASSIC.shape and settings.seed is None:
        placed = answers.bomb_positions(settings.mines)
    return scatter(settings, first, random_source(settings), placed)
