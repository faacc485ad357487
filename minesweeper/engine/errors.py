"""Errors whose message is written for the person at the keyboard."""


class MinesweeperError(Exception):
    """Front ends show one of these as a single line, with no traceback."""


class InputError(MinesweeperError, ValueError):
    """A setting, file or typed value that cannot be used."""


class NotInBoard(InputError, IndexError):
    """A cell that the board does not have."""
