"""Hints that say why.

A `chain` reasons forward by `deduction`s. Where one or two numbers do not do, `search` picks the
easiest provable cell, `minimal` drops every number that is not needed, and `proof` argues from
the rest. The `narrator` puts either into frames, for `explanation`.
"""

from minesweeper.solver.hints.explanation import Step, explain
from minesweeper.solver.hints.phrases import percent

__all__ = ["Step", "explain", "percent"]
