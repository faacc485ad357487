"""A box to type one line in."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Control
from gui.paint.fonts import BODY
from gui.paint.widgets import RADIUS
from minesweeper.engine.errors import InputError

MAX_PASTE = 1000  # characters that are looked at


class Clipboard(Protocol):
    def get_clipboard_text(self) -> str: ...
    def set_clipboard_text(self, text: str) -> None: ...


@dataclass
class Field:
    name: str
    text: str
    limit: int

    def __post_init__(self) -> None:
        self._first_shown = 0
        self._click_selects_all = False
        self._select_all()

    @property
    def number(self) -> int | None:
        if (text := self.text.strip()) and not text.isdecimal():
            raise InputError(f"{self.name} must be a whole number")
        return int(text) if text else None

    # The selection lies between the anchor and the caret, in either order.

    def _select_all(self) -> None:
        self._anchor, self._caret = 0, len(self.text)

    @property
    def _selection(self) -> tuple[int, int]:
        return min(self._anchor, self._caret), max(self._anchor, self._caret)

    def _move_caret(self, place: int, selects: bool = False) -> None:
        self._caret = min(max(place, 0), len(self.text))
        if not selects:
            self._anchor = self._caret

    def _replace_selection(self, letters: str) -> None:
        start, end = self._selection
        letters = letters[: max(self.limit - len(self.text) + end - start, 0)]
        self.text = self.text[:start] + letters + self.text[end:]
        self._move_caret(start + len(letters))

    # The keyboard

    def type(self, letters: str) -> None:
        # A letter and its accent become one character, so that the caret cannot part them.
        letters = unicodedata.normalize("NFC", letters[:MAX_PASTE])
        if letters := "".join(filter(str.isprintable, letters)):
            self._replace_selection(letters)

    def key(self, name: str, clipboard: Clipboard) -> bool:
        """Whether the key is the field's own. A letter comes again, to `type`."""
        start, end = self._selection
        motion, selects = name.removeprefix("shift+"), name.startswith("shift+")
        left, right = self._caret - 1, self._caret + 1
        if start < end and not selects:
            left, right = start, end
        places = {"left": left, "right": right, "home": 0, "end": len(self.text)}
        if motion in places:
            self._move_caret(places[motion], selects)
        elif motion in ("backspace", "delete"):
            if start == end:
                self._move_caret(left if motion == "backspace" else right, selects=True)
            self._replace_selection("")
        elif name in ("ctrl+c", "ctrl+x"):
            if start < end:
                clipboard.set_clipboard_text(self.text[start:end])
            if name == "ctrl+x":
                self._replace_selection("")
        elif name == "ctrl+v":
            self.type(clipboard.get_clipboard_text())
        elif name == "ctrl+a":
            self._select_all()
        else:
            return len(name) == 1
        return True

    # The mouse. The first click selects everything, and so does a second one in the same place.

    def _press(self, place_at: Callable[[Point], int], is_focused: bool, point: Point) -> None:
        place = place_at(point)
        self._click_selects_all = not is_focused or self._selection == (place, place)
        self._move_caret(place)

    def _drag(self, place_at: Callable[[Point], int], point: Point) -> None:
        self._move_caret(place_at(point), selects=True)

    def _release(self) -> None:
        if self._click_selects_all and self._anchor == self._caret:
            self._select_all()

    # Drawing

    def draw(self, canvas: Canvas, box: Box, placeholder: str = "") -> None:
        theme, inside = canvas.theme, box.inset(10, 8)
        is_focused = canvas.control_state.focused == self.name
        if not is_focused:  # so that typing replaces the text, once Tab has led here
            self._select_all()
        edges = self._edges(canvas, inside, self._caret if is_focused else 0)

        def place_at(point: Point) -> int:
            return min(range(len(edges)), key=lambda place: abs(edges[place] - point[0]))

        is_held = canvas.control_state.held == self.name
        drag = (
            partial(self._drag, place_at) if is_held else partial(self._press, place_at, is_focused)
        )
        canvas.control(Control(self.name, box, self._release, drag, keeps_focus=True))
        canvas.fill(box, theme.accent if is_focused else theme.line, RADIUS)
        canvas.fill(box.inset(2 if is_focused else 1), theme.card, RADIUS - 1)
        if is_focused:
            left, right = (min(max(edges[end], inside.x), inside.right) for end in self._selection)
            canvas.fill(inside._replace(x=left, width=right - left), theme.accent, 2, opacity=0.35)
            canvas.fill(inside._replace(x=edges[self._caret] - 0.5, width=1.5), theme.text)
        if not self.text:
            canvas.text(placeholder, inside, BODY, theme.muted)
        elif is_focused:
            fitting = sum(edge <= inside.right for edge in edges[1:])
            canvas.text(self.text[self._first_shown : fitting], inside)
        else:
            canvas.text(self.text, inside)

    def _edges(self, canvas: Canvas, box: Box, in_sight: int) -> list[float]:
        """The x of each place for the caret, after scrolling no further than `in_sight` needs."""
        widths = [canvas.width(self.text[:count], BODY) for count in range(len(self.text) + 1)]

        def first_to_show(place: int) -> int:
            return sum(widths[place] - width > box.width for width in widths)

        first = min(self._first_shown, in_sight, first_to_show(len(self.text)))
        self._first_shown = max(first, first_to_show(in_sight))
        return [box.x + width - widths[self._first_shown] for width in widths]
