"""The stack of screens. It routes input to the top one, and holds what they all share."""

import math
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, Protocol

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, ControlState
from gui.paint.field import Clipboard, Field
from gui.paint.fonts import BODY
from gui.paint.widgets import Flow
from gui.preferences import FITTED, Preferences, PreferencesFile, key_label
from gui.theme import THEMES, Theme
from minesweeper.engine.errors import MinesweeperError

MAX_NOTICES = 3
MAX_LETTERS = 400  # of one notice

SMALLEST = 520, 500
DOUBLE_CLICK = 0.35  # seconds
_FOCUS_STEPS = {"tab": 1, "down": 1, "right": 1, "shift+tab": -1, "up": -1, "left": -1}
_PAGES = {"pageup": 4, "pagedown": -4}


class Button(Enum):
    LEFT = auto()
    MIDDLE = auto()
    RIGHT = auto()


class Screen:
    """What the UI expects of a screen, which hears only of input that no control has taken."""

    floats = False  # whether the screen under it shows around it
    fields: tuple[Field, ...] = ()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    @property
    def keys(self) -> Mapping[str, Command]:
        """Those that no control on show stands for, or that must mean something else."""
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


@dataclass
class _Notice:
    text: str
    is_problem: bool
    until: float | None = None  # counted from the frame that first shows it


class Notices:
    """Messages that show at the top of the window for a while."""

    def __init__(self) -> None:
        self._notices: list[_Notice] = []

    def add(self, text: str, is_problem: bool) -> None:
        text = text[:1].upper() + text[1:MAX_LETTERS]
        others = [old for old in self._notices if old.is_problem and old.text != text]
        self._notices = [*others, _Notice(text, is_problem)][-MAX_NOTICES:]

    def draw(self, canvas: Canvas) -> None:
        theme, top = canvas.theme, 8.0
        for notice in list(self._notices):
            notice.until = notice.until or canvas.now + 2.5 + len(notice.text) / 18
            if notice.until <= canvas.now:
                self._notices.remove(notice)
                continue
            canvas.again_in(notice.until - canvas.now)
            room = min(canvas.width(notice.text, BODY) + 12, canvas.box.width - 90, 640)
            height = len(canvas.wrap(notice.text, BODY, room)) * BODY.leading + 20
            box = Box(canvas.box.centre[0] - room / 2 - 28, top, room + 56, height)
            icon, colour = ("warning", theme.gold) if notice.is_problem else ("tick", theme.good)
            canvas.fill(box.inset(-1), colour, 11)
            canvas.fill(box, theme.card, 10)
            words = canvas.icon_before(box.inset(14, 10), icon, 20, colour)
            Flow(canvas, words._replace(width=room)).paragraph(notice.text)
            top = box.bottom + 8


class Host(Clipboard, Protocol):
    """The window, as far as screens need it."""

    def redraw(self) -> None: ...
    def draw(self) -> None: ...
    def sound(self, name: str) -> None: ...


class UI:
    host: Host

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.screens: list[Screen] = []
        self.control_state = ControlState()
        self._notices = Notices()
        self._view: tuple[Point, float] = SMALLEST, 1
        self.scale = 1.0  # of everything drawn: the size of text, as far as the window has room
        self._canvas: Canvas | None = None
        self._last_click: tuple[Point, float] = (0, 0), -math.inf
        self._file = PreferencesFile()
        try:
            self.preferences = self._file.read()
            if self._file.problem:
                self.complain(self._file.problem)
        except MinesweeperError as error:
            self.preferences = Preferences()
            self.complain(str(error))

    # What screens share

    @property
    def theme(self) -> Theme:
        return THEMES[self.preferences.theme]

    @property
    def cell_side(self) -> float:
        """As the player chose it, whatever the size of text. 0 fills the window."""
        return self.preferences.cell_size / self.scale

    def prefer(self, **choices: Any) -> None:
        before, self.preferences = self.preferences, replace(self.preferences, **choices)
        try:
            if self.preferences != before:
                self._file.write(self.preferences)
        except MinesweeperError as error:
            self.complain(str(error))

    def switch_theme(self) -> None:
        if self.preferences.theme == "dark":
            self.prefer(theme=self.preferences.light_theme)
        else:
            self.prefer(theme="dark", light_theme=self.preferences.theme)

    def sound(self, name: str) -> None:
        if self.preferences.sound:
            self.host.sound(name)

    def tell(self, news: str) -> None:
        self._notices.add(news, is_problem=False)

    def complain(self, problem: str) -> None:
        print(problem, file=sys.stderr, flush=True)
        self._notices.add(problem, is_problem=True)

    def attempt(self, action: Command) -> None:
        """Do what the player asked, or say why it cannot be done."""
        try:
            action()
        except MinesweeperError as error:
            self.complain(str(error))
        self.changed()

    def changed(self) -> None:
        self._canvas = None
        self.host.redraw()

    # The stack

    @property
    def top(self) -> Screen:
        return self.screens[-1]

    @property
    def window_size(self) -> Point:
        if self.preferences.window_size != FITTED:
            return self.preferences.window_size
        width, height = next(filter(None, (screen.natural_size for screen in self.screens[::-1])))
        scale = self.preferences.text_size / 100
        return width * scale, height * scale

    def open(self, screen: Screen) -> None:
        if self.screens:
            self.top.blur()
        self.screens.append(screen)
        self.control_state = ControlState()

    def switch_to(self, screen: Screen) -> None:
        """Open it in place of whatever is over the game."""
        if len(self.screens) > 1:
            self.screens[1:], self.control_state = [screen], ControlState()
        else:
            self.open(screen)

    def close(self) -> None:
        self.screens.pop()
        self.control_state = ControlState()
        self.top.uncover()

    def close_and(self, command: Command) -> None:
        self.close()
        command()

    def close_all(self) -> None:
        """Go back to the game."""
        while len(self.screens) > 1:
            self.close()

    # Drawing

    def paint(self, size: Point, ratio: float) -> Canvas:
        self._view = size, ratio
        room = min(size[0] / SMALLEST[0], size[1] / SMALLEST[1])
        self.scale = max(min(self.preferences.text_size / 100, room), 1)
        size, ratio = (size[0] / self.scale, size[1] / self.scale), ratio * self.scale
        canvas = Canvas(size, ratio, self.theme, self.control_state, self.clock())
        canvas.keymap = self.preferences.keys
        if self.top.floats:
            canvas.control_state = ControlState()
            self.screens[-2].draw(canvas)
            canvas.control_state = self.control_state
            canvas.controls.clear()
            canvas.wheels.clear()
        self.top.draw(canvas)
        self._notices.draw(canvas)
        state = self.control_state
        noticed = canvas.controls.get(state.hovered or state.focused or "")
        if noticed and noticed.tip and not state.held:
            widgets.tooltip(canvas, noticed)
        self._canvas = canvas
        return canvas

    @property
    def canvas(self) -> Canvas:
        """The picture as it is now. Input can come faster than frames."""
        return self._canvas or self.paint(*self._view)

    # Input

    def move(self, point: Point) -> None:
        held = self.canvas.controls.get(self.control_state.held or "")
        if held and held.drag:
            held.drag(point)
            self.changed()
            return
        control = self.canvas.control_at(point)
        self._hover(control.name if control else None, None if control else point)

    def leave(self) -> None:
        self._hover(None, None)

    def _hover(self, name: str | None, point: Point | None) -> None:
        if self.top.point(point) or name != self.control_state.hovered:
            self.control_state.hovered = name
            self.host.redraw()

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        control = self.canvas.control_at(point)
        self.control_state.focused = control.name if control and control.keeps_focus else None
        if control and button is Button.LEFT:
            self.control_state.held = control.name
            if control.drag:
                control.drag(point)
        elif button is not Button.LEFT or not self._doubles_a_click(point):
            self.top.press(point, button, keys)

    def release(self, point: Point, button: Button) -> None:
        if button is not Button.LEFT or self.control_state.held is None:
            self.top.release(point, button)
            return
        control = self.canvas.control_at(point)
        held, self.control_state.held = self.control_state.held, None
        if control and control.name == held and control.click:
            self._last_click = point, self.clock()
            control.click()

    def _doubles_a_click(self, point: Point) -> bool:
        """A double click on a button that closes must not dig the cell that lay under it."""
        where, when = self._last_click
        return math.dist(point, where) < 4 and self.clock() - when < DOUBLE_CLICK

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        if scroll := next((slide for box, slide in self.canvas.wheels if box.holds(point)), None):
            scroll(down)
        else:
            self.top.wheel(point, across, down, keys)

    def key(self, name: str) -> None:
        if self.top.capture(name):
            return
        standard = self.preferences.keys.standard(name)
        focused = self.canvas.controls.get(self.control_state.focused or "")
        if self._field and self._edit(self._field, name):
            return
        if focused and focused.click and not self._field and name in ("enter", "space"):
            focused.click()
        elif action := self.top.keys.get(standard) or self._click_for(standard):
            self.control_state.focused = None
            action()
        elif name in _FOCUS_STEPS:
            self._move_focus(_FOCUS_STEPS[name])
        elif name in _PAGES and self.canvas.wheels:
            self.canvas.wheels[-1][1](_PAGES[name])
        elif standard == "t":
            self.switch_theme()

    def _click_for(self, key: str) -> Command | None:
        label, controls = key_label(key), self.canvas.controls.values()
        return next((control.click for control in controls if control.key == label), None)

    def type(self, letters: str) -> None:
        if self._field:
            self._field.type(letters)
            self.top.edited()

    def drop(self, path: Path) -> None:
        self.screens[0].drop(path)

    def blur(self) -> None:
        self.control_state.held = None
        self.top.blur()

    @property
    def _field(self) -> Field | None:
        focused = self.control_state.focused
        return next((field for field in self.top.fields if field.name == focused), None)

    def _edit(self, field: Field, key: str) -> bool:
        before, is_taken = field.text, field.key(key, self.host)
        if field.text != before:
            self.top.edited()
        return is_taken

    def _move_focus(self, step: int) -> None:
        focused, controls = self.control_state.focused, self.canvas.controls.values()
        names = [control.name for control in controls if control.click and control.takes_focus]
        place = names.index(focused) + step if focused in names else min(step, 0)
        self.control_state.focused = names[place % len(names)] if names else None
