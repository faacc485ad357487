"""Reading from the player, and warning them."""

import sys
from contextlib import suppress
from functools import cache

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.settings import typed_count

MAX_LINE = 1_000


def ask(prompt: str) -> str:
    """One line of input. Raises `EOFError` when there is no more."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        line = _piped_line(prompt)
    else:
        with suppress(ImportError):  # Windows edits lines without it
            import readline  # noqa: F401 (importing it gives `input` the arrow keys)
        line = input(prompt)
    if len(line.rstrip("\n")) > MAX_LINE:
        print(f"That line is longer than {MAX_LINE:,} characters, so it was left out.")
        return ""
    return line.strip().removeprefix("\ufeff")  # PowerShell starts a pipe with this mark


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
        if answer.lower() in ("q", "quit", "exit"):
            raise EOFError
        try:
            return typed_count(what.title(), answer, MAX_SIDE)
        except InputError as error:
            print(f"{error}.")
    return None


@cache  # once is enough, though a failed write is tried again on the way out
def warn(problem: str) -> None:
    print(problem, file=sys.stderr)
