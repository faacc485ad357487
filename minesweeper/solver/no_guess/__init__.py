"""Boards that logic alone can clear from the first dig."""

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.scatter import random_source, scatter
from minesweeper.engine.settings import Settings


class CannotDeal(InputError):
    """No board without a guess was found for these settings."""


def deal_no_guess(settings: Settings, first: int) -> frozenset[int]:
    random = random_source(settings)
    around = neighbour_table(settings.rows, settings.cols)
    for _ in range(300_000 // settings.cells):
        mines = scatter(settings, first, random)
        opened, found, before = {first}, set[int](), 0
        while before < (before := len(opened) + len(found)):
            for cell in list(opened):
                hidden = {near for near in around[cell] if near not in opened}
                if hidden <= mines:
                    found |= hidden
                elif hidden & mines <= found:
                    opened |= hidden - found
        if len(opened) + settings.mines == settings.cells:
            return mines
    raise CannotDeal("no board without a guess was found: try fewer mines")
