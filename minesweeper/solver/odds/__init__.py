"""The chance of a mine under every hidden cell.

`settle` applies each number on its own, `regions` splits what is left into independent parts,
`tally` counts each part's layouts, and `weigh` joins them through the total number of mines.
`exact` puts those together. When the `budget` does not cover them, `pairs` proves what it can
and `estimate` fills in the rest.
"""

from minesweeper.solver.odds.analysis import Analysis, analyse
from minesweeper.solver.odds.puzzle import ImpossiblePosition

__all__ = ["Analysis", "ImpossiblePosition", "analyse"]
