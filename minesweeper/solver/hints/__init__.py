"""Hints that say why.

`search` picks the easiest provable cell by reasoning forward in a `chain` of `step`s. `minimal`
drops every number that is not needed, and `proof` argues from the rest. `wording` turns a proof
into sentences, and `advice` makes the three stages of a hint.
"""

from minesweeper.solver.hints.advice import Hint, hint
from minesweeper.solver.hints.phrases import percent

__all__ = ["Hint", "hint", "percent"]
