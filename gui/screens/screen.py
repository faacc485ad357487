"""What the UI expects of a screen."""

from collections.abc import Mapping
from pathlib import Path

from gui.board.mouse import Button
from gui.paint.box import Point
from gui.paint.canvas import Canvas, Command
from gui.paint.field import Field


class Screen:
    """A screen hears only of the input that none of its controls has taken."""

    floats = False  # whether the screen under it shows around it
    fields: tuple[Field, ...] = ()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    @property
    def keys(self) -> Mapping[str, Command]:
        return {}

    @property
    def natural_size(self) -> Point | None:
        return None

    def point(self, point: Point | None) -> bool:
        """The pointer moved, or left. Returns whether the picture changes."""
        return False

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None: ...

    def release(self, point: Point, button: Button) -> None: ...

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None: ...

    def capture(self, key: str) -> bool:
        """Whether the screen takes this key as it was pressed, before it is given a meaning."""
        return False

    def edited(self) -> None:
        """One of the fields has new text."""

    def blur(self) -> None:
        """The window lost the focus, or another screen opened over this one."""

    def uncover(self) -> None:
        """The screen over this one has closed."""

    def drop(self, path: Path) -> None: ...
