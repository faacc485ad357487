"""Which cell to dig.

`choice` decides among three methods. `endgame` plays perfectly when few layouts remain,
`coin_tosses` finds the guesses that no other move can avoid, and `lookahead` scores the rest.
All three read the position through a `Dilemma`.
"""

from minesweeper.solver.guessing.choice import best_guess, best_move

__all__ = ["best_guess", "best_move"]
