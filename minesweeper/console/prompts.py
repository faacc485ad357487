"""Reading from the player."""

import sys

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.settings import whole_number

MAX_LINE = 1_000


def ask(prompt: str) -> str:
    """One line of input. Raises `EOFError` when there is no more."""
    print(prompt, end="", flush=True)
    line = sys.stdin.readline(MAX_LINE + 1) if sys.stdin else ""
    if not line:
        raise EOFError
    if not sys.stdin.isatty():
        print()  # a terminal would have echoed the Enter
    if len(line) > MAX_LINE and not line.endswith("\n"):
        while (rest := sys.stdin.readline(MAX_LINE)) and not rest.endswith("\n"):
            pass
        print(f"That line is longer than {MAX_LINE:,} characters, so it was left out.")
        return ""
    return line.strip().removeprefix("\ufeff")  # PowerShell starts a pipe with this mark


def ask_side(what: str, default: str) -> int | None:
    """A number of rows or columns, or None for the default."""
    while answer := ask(f"How many {what}? (1 to {MAX_SIDE}, or Enter for {default}) "):
        if answer.lower() in ("q", "quit", "exit"):
            raise EOFError
        try:
            return whole_number(
                what.title(), int(answer) if answer.isdecimal() else answer, 1, MAX_SIDE
            )
        except InputError as error:
            print(f"{error}.")
    return None
