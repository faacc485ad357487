"""Refusals that have an HTTP status of their own. Any other `InputError` is a 422."""

from minesweeper.engine.errors import InputError


class NoSuchGame(InputError):
    def __init__(self) -> None:
        super().__init__("there is no such game; it may have been abandoned, and expired")


class Conflict(InputError):
    """The request is well formed, but the game is not in a state to take it."""


class TooManyRequests(InputError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"too many requests from your address: try again in {seconds} s")
        self.seconds = seconds
