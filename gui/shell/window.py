"""The arcade window. It passes input to the UI, and draws only when the picture changes."""

import math
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import arcade
import pyglet
from PIL import Image
from pyglet.display.base import Screen
from pyglet.window import key

from gui.paint.box import Point
from gui.paint.canvas import Canvas
from gui.paint.tiles import logo_art
from gui.shell.renderer import Renderer
from gui.ui import SMALLEST, UI, Button

if sys.platform == "win32":
    from gui.shell import win32 as system
elif sys.platform == "darwin":
    from gui.shell import cocoa as system
else:
    from gui.shell import x11 as system

TITLE = "Minesweeper"
_BUTTONS = {
    arcade.MOUSE_BUTTON_LEFT: Button.LEFT,
    arcade.MOUSE_BUTTON_MIDDLE: Button.MIDDLE,
    arcade.MOUSE_BUTTON_RIGHT: Button.RIGHT,
}
_ICON_SIDES = (256,) if sys.platform == "darwin" else (32, 64)  # only the Dock needs a large one
_TASK_BAR = 40
_POLL = 0.01  # seconds between looks at work in the background
_NEVER = 24 * 3600  # seconds between the frames that arcade would draw unasked

# These come as text motions, which repeat while the key is held.
MOTIONS = {
    key.MOTION_LEFT: "left",
    key.MOTION_RIGHT: "right",
    key.MOTION_UP: "up",
    key.MOTION_DOWN: "down",
    key.MOTION_PREVIOUS_PAGE: "pageup",
    key.MOTION_NEXT_PAGE: "pagedown",
    key.MOTION_BACKSPACE: "backspace",
    key.MOTION_DELETE: "delete",
}
_SYSTEM_KEYS = "shift", "ctrl", "alt", "command", "option", "meta", "windows", "lock"
_ALIASES = {
    "return": "enter",
    "plus": "+",
    "equal": "+",
    "add": "+",
    "minus": "-",
    "subtract": "-",
    "question": "f1",
    "slash": "f1",
}


class _TakesFiles(pyglet.window.Window):  # type: ignore[misc]
    """arcade.Window does not pass this option on, so it is added between the two."""

    def __init__(self, **options: Any) -> None:
        super().__init__(file_drops=True, **options)


class Window(arcade.Window, _TakesFiles):
    def __init__(self, ui: UI) -> None:
        if sys.platform != "win32":
            system.mend_pyglet()
        self._ui = ui
        self._renderer: Renderer | None = None
        # The wheel's events do not say which keys are down.
        self._held: frozenset[str] = frozenset()
        self._asked = ui.window_size
        self._fitted = _on_screen(self._asked, pyglet.display.get_display().get_default_screen())
        super().__init__(
            *self._fitted,
            TITLE,
            resizable=True,
            antialiasing=False,
            enable_polling=False,
            update_rate=_NEVER,
            draw_rate=_NEVER,
            fixed_frame_cap=1,
        )
        self._renderer = Renderer(self)
        self.set_minimum_size(*self._system_size(SMALLEST, in_pixels=sys.platform != "darwin"))
        self.set_icon(*(_pyglet_image(logo_art(side)) for side in _ICON_SIDES))
        self.maximise_if_preferred()
        ui.host = self
        self.redraw()

    # What the UI asks of its host

    def redraw(self, delay: float = 0) -> None:
        pyglet.clock.unschedule(self.draw)
        if delay < math.inf:
            pyglet.clock.schedule_once(self.draw, delay)

    def draw(self, dt: float = 0) -> None:
        if self._renderer and not self.closed:
            started = time.monotonic()
            self.switch_to()
            self._fit(self._ui.window_size)
            ratio = self.get_pixel_ratio()
            width, height = self.get_framebuffer_size()
            canvas = self._ui.paint((width / ratio, height / ratio), ratio)
            self._renderer.draw(canvas)
            self.flip()
            self.redraw(max(canvas.lasts - (time.monotonic() - started), 0.001))
            pyglet.clock.unschedule(self._await)
            if canvas.awaited:
                pyglet.clock.schedule_interval(self._await, _POLL, canvas)

    def _await(self, dt: float, canvas: Canvas) -> None:
        if any(work.done() for work in canvas.awaited):
            self.redraw()

    def _fit(self, size: Point) -> None:
        """Take this size, unless the player is choosing another."""
        if size == self._asked or self._is_resized:
            return
        self._asked, self._fitted = size, _on_screen(size, self.screen)
        width, height = self._system_size(self._fitted, in_pixels=sys.platform == "linux")
        self.set_size(width, height)
        if sys.platform != "darwin":
            (x, y), screen, ratio = self.get_location(), self.screen, self.get_pixel_ratio()
            right, bottom = screen.x + screen.width, screen.y + screen.height
            width, height = self.get_framebuffer_size()
            inside = min(x, right - width), min(y, bottom - height - round(_TASK_BAR * ratio))
            if inside != (x, y) and x < right and y < bottom:  # else it is on another screen
                self.set_location(*inside)

    @property
    def _is_resized(self) -> bool:
        return math.dist(self.get_size(), self._fitted) > 3

    def maximise_if_preferred(self) -> None:
        if self._ui.preferences.maximised:
            self.maximize()

    def remember_size(self, dt: float = 0) -> None:
        if self.closed or (maximised := system.is_maximised(self)) is None:
            return
        self._tell(lambda: self._ui.prefer(maximised=maximised))
        if self._is_resized and not maximised:
            width, height = self.get_size()
            self._asked = self._fitted = round(width), round(height)
            self._tell(lambda: self._ui.prefer(window_size=self._fitted))

    def sound(self, name: str) -> None:
        _sound(name).play(volume=0.35)

    def _system_size(self, size: Point, in_pixels: bool) -> tuple[int, int]:
        """pyglet takes the screen's pixels or logical ones, depending on the call and system."""
        ratio = self.get_pixel_ratio() if in_pixels else 1
        return round(size[0] * ratio), round(size[1] * ratio)

    # Events

    def _tell(self, handler: Callable[..., object], *arguments: object) -> None:
        if self._renderer:  # events begin to come while the window is still being made
            self._ui.attempt(lambda: handler(*arguments))

    def _point(self, x: float, y: float) -> Point:
        return x / self._ui.scale, (self.height - 1 - y) / self._ui.scale

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self._tell(self._ui.press, self._point(x, y), _BUTTONS[button], held(modifiers))

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self._tell(self._ui.release, self._point(x, y), _BUTTONS[button])

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._ui.move(self._point(x, y))  # arcade passes drags on to this too

    def on_mouse_leave(self, x: int, y: int) -> None:
        self._ui.leave()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        ratio = self.get_pixel_ratio() if sys.platform == "win32" else 1  # it comes unscaled there
        sign = -1 if sys.platform == "darwin" else 1  # both axes come reversed there
        point = self._point(x / ratio, y / ratio)
        self._tell(self._ui.wheel, point, sign * scroll_x, sign * scroll_y, self._held)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._held = self._held | modifier(symbol)
        name = key_name(symbol, modifiers)
        if name == "f11" and name not in self._ui.preferences.keys.moved:
            system.toggle_full_screen(self)
        elif name:
            self._tell(self._ui.key, name)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held = self._held - modifier(symbol)
        if "shift" in modifier(symbol):
            self._forget_pressed_keys()

    def _forget_pressed_keys(self) -> None:
        """On X11, pyglet ignores a key until it has seen it released under the same name."""
        getattr(self, "pressed_keys", set()).clear()

    def on_text_motion(self, motion: int) -> None:
        if motion in MOTIONS:
            self._tell(self._ui.key, MOTIONS[motion])

    def on_text_motion_select(self, motion: int) -> None:
        if motion in MOTIONS:
            self._tell(self._ui.key, f"shift+{MOTIONS[motion]}")

    def on_text(self, text: str) -> None:
        self._tell(self._ui.type, text)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        if paths:
            self._tell(self._ui.drop, Path(paths[0]))

    def on_deactivate(self) -> None:
        self._held = frozenset()
        self._forget_pressed_keys()
        self._tell(self._ui.blur)

    def on_hide(self) -> None:
        self.on_deactivate()

    def on_expose(self) -> None:
        if self._renderer:
            self._renderer.forget()
            self.redraw()

    def on_resize(self, width: int, height: int) -> None:
        self.on_expose()
        pyglet.clock.unschedule(self.remember_size)
        pyglet.clock.schedule_once(self.remember_size, 0.5)  # once the dragging has stopped

    def on_scale(self, scale: float, dpi: int) -> None:
        self.on_expose()

    def on_close(self) -> None:
        self.remember_size()
        super().on_close()


def _on_screen(size: Point, screen: Screen) -> tuple[int, int]:
    """As much of this size as leaves room for a title bar and a task bar."""
    ratio = 1 if sys.platform == "darwin" else screen.get_scale()  # macOS measures in points
    width = min(size[0], screen.width / ratio - 16)
    height = min(size[1], screen.height / ratio - 2 * _TASK_BAR)
    return round(max(width, SMALLEST[0])), round(max(height, SMALLEST[1]))


def _pyglet_image(image: Image.Image) -> pyglet.image.ImageData:
    return pyglet.image.ImageData(*image.size, "RGBA", image.tobytes(), pitch=-4 * image.width)


@cache
def _sound(name: str) -> arcade.Sound:
    return arcade.Sound(f":resources:sounds/{name}.wav")


def held(modifiers: int) -> frozenset[str]:
    masks = {"ctrl": key.MOD_CTRL | key.MOD_COMMAND, "shift": key.MOD_SHIFT, "alt": key.MOD_ALT}
    return frozenset(name for name, mask in masks.items() if modifiers & mask)


def key_name(symbol: int | None, modifiers: int) -> str | None:
    """Such as "h", "f2" or "ctrl+s". None for a key that is a motion, or is the system's."""
    keys = held(modifiers)
    # macOS gives no symbol for a dead key, and reports fn as a key, under the name F21.
    if symbol is None or symbol == key.FUNCTION or symbol in MOTIONS or "alt" in keys:
        return None
    name = key.symbol_string(symbol).lower().removeprefix("num_").removeprefix("_")
    if name.endswith(_SYSTEM_KEYS):
        return None
    name = _ALIASES.get(name, name)
    if "ctrl" in keys and name not in ("+", "-", "0"):
        return "ctrl+shift+z" if name == "z" and "shift" in keys else f"ctrl+{name}"
    return f"shift+{name}" if name in ("tab", "home", "end") and "shift" in keys else name


def modifier(symbol: int | None) -> frozenset[str]:
    """What `held` calls this key, if it is a modifier."""
    masks = {"CTRL": key.MOD_CTRL, "COMMAND": key.MOD_COMMAND, "SHIFT": key.MOD_SHIFT}
    return held(masks.get(key.symbol_string(symbol or 0)[1:], 0))  # LCTRL, RCTRL and so on
