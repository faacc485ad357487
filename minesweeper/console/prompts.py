"""Asking the player, and reading what they type."""

import re
import sys
from contextlib import suppress
from functools import cache

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.settings import typed_count
from minesweeper.play.game import Action

MAX_LINE = 1_000
QUIT = ("q", "quit", "exit")
HELP = """\
  3,5      dig row 3, column 5 (rows and columns count from 1)
  f 3,5    put a flag there, or take it off
  c 3,5    chord: dig around a number that has all its flags
  hint     a hint; repeat it for more (the game is then unranked)
  back     the hint's page before
  do       make the hint's move
  odds     each hidden cell's chance of a mine, in per cent (unranked too)
  h or ?   this list
  q        quit"""

_ACTIONS = {spelling: action for action in Action for spelling in (action.value, action.value[0])}
_ACTIONS[""] = Action.DIG
_WORDS = {
    **dict.fromkeys(("h", "?", "help"), "help"),
    **dict.fromkeys(("o", "odds"), "odds"),
    **{word: word for word in ("hint", "back", "do")},
}
_MOVE = re.compile(r"([a-z]*)[\s,:(]*([+-]?\d+)(?:\s*[,;]\s*|\s+)([+-]?\d+)[\s)]*([a-z]*)")


def ask(prompt: str) -> str:
    """One line of input. Raises `EOFError` when there is no more, or the player quits."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        line = _piped_line(prompt)
    else:
        with suppress(ImportError):  # Windows edits lines without it
            import readline  # noqa: F401 (importing it gives `input` the arrow keys)
        line = input(prompt)
    if len(line.rstrip("\n")) > MAX_LINE:
        print(f"That line is longer than {MAX_LINE:,} characters, so it was left out.")
        return ""
    line = line.strip().removeprefix("\ufeff")  # PowerShell starts a pipe with this mark
    if line.strip().lower() in QUIT:
        raise EOFError
    return line


def _piped_line(prompt: str) -> str:
    """Of an endless line, only enough to refuse it is kept."""
    print(prompt, end="", flush=True)
    line = rest = sys.stdin.readline(MAX_LINE + 1) if sys.stdin else ""
    if not line:
        raise EOFError
    print()  # a terminal would have echoed the Enter
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(MAX_LINE)
    return line


def ask_side(what: str, default: str) -> int | None:
    """A number of rows or columns, or None for the default."""
    while answer := ask(f"How many {what}? (1 to {MAX_SIDE}, or Enter for {default}) "):
        try:
            return typed_count(what.title(), answer, MAX_SIDE)
        except InputError as error:
            print(f"{error}.")
    return None


@cache  # once is enough, though a failed write is tried again on the way out
def warn(problem: str) -> None:
    print(problem, file=sys.stderr)


def parse(line: str, rows: int, cols: int) -> tuple[Action, int] | str:
    """A move, or one of the other commands in `HELP`, spelt in full."""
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
    return _ACTIONS[before + after], (int(row) - 1) * cols + int(col) - 1
