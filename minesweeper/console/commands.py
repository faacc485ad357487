"""What a player can type."""

import re
from typing import NamedTuple

from minesweeper.engine.errors import InputError
from minesweeper.game import Action

HELP = """\
  3,5      dig row 3, column 5 (rows and columns count from 1)
  f 3,5    put a flag there, or take it off
  c 3,5    chord: dig around a number that has all its flags
  hint     a hint; repeat it for more (the game is then unranked)
  odds     each hidden cell's chance of a mine, in per cent (unranked too)
  h or ?   this list
  q        quit"""

_ACTIONS = {spelling: action for action in Action for spelling in (action.value, action.value[0])}
_ACTIONS[""] = Action.DIG
_WORDS = {
    **dict.fromkeys(("h", "?", "help"), "help"),
    **dict.fromkeys(("q", "quit", "exit"), "quit"),
    **dict.fromkeys(("o", "odds"), "odds"),
    **dict.fromkeys(("hint",), "hint"),
}
_MOVE = re.compile(r"([a-z]*)[\s,:(]*([+-]?\d+)(?:\s*[,;]\s*|\s+)([+-]?\d+)[\s)]*([a-z]*)")


class TypedMove(NamedTuple):
    action: Action
    cell: int


def parse(line: str, rows: int, cols: int) -> TypedMove | str:
    """A move, or one of the words help, quit, hint and odds."""
    text = line.strip().lower()
    if word := _WORDS.get("".join(text.split())):
        return word
    match = _MOVE.fullmatch(text)
    if not match:
        raise InputError(
            f"I cannot read {line.strip()!r:.40}. Type row,col such as 1,2, or h for help."
        )
    before, row, col, after = match.groups()
    if before + after not in _ACTIONS:
        raise InputError(f"{before + after!r:.40} is not a command. Use f to flag or c to chord.")
    for what, number, last in (("Row", row, rows), ("Column", col, cols)):
        if not 1 <= int(number) <= last:
            raise InputError(
                f"{what} {number:.20} is off the board: {what.lower()}s are 1 to {last}."
            )
    return TypedMove(_ACTIONS[before + after], (int(row) - 1) * cols + int(col) - 1)
