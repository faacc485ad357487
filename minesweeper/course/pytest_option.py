"""pytest's `--logic FILE` and `--rubric FILE` options.

It is a plugin of its own because pytest must know an option before it reads the command line:
otherwise it takes FILE for a test, and looks for its configuration beside that.
"""

from typing import Any


def pytest_addoption(parser: Any) -> None:
    add = parser.getgroup("minesweeper").addoption
    add("--logic", metavar="FILE", help="check this file instead of game_logic.py")
    add("--rubric", metavar="FILE", help="mark by this rubric instead of the handout's")
