"""pytest's `--logic FILE` option.

It is a plugin of its own because pytest must know the option before it reads the command line:
otherwise it takes FILE for a test, and looks for its configuration beside that.
"""

from typing import Any


def pytest_addoption(parser: Any) -> None:
    parser.getgroup("minesweeper").addoption(
        "--logic", metavar="FILE", help="check this file instead of game_logic.py"
    )
