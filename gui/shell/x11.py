"""Mends what pyglet 2.1 gets wrong on ordinary Linux desktops."""

import re
from types import SimpleNamespace
from typing import Any
from unicodedata import category

import pyglet.window.xlib
from pyglet.display.xlib import XlibScreen
from pyglet.libs.x11 import xlib
from pyglet.libs.x11.xlib import XCreateWindow, XResourceManagerString
from pyglet.window import key
from pyglet.window.xlib import XlibWindow

_ISO_LEFT_TAB = 0xFE20  # what X11 calls Shift+Tab; pyglet has no name for it
_read_key = XlibWindow._event_text_symbol


def mend_pyglet() -> None:
    key._key_names[_ISO_LEFT_TAB] = "TAB"
    XlibScreen.get_dpi = _get_dpi  # type: ignore[method-assign]
    XlibScreen.is_primary = False  # type: ignore[attr-defined]  # asked for even without RandR
    xlib.XCreateWindow = _create_window
    XlibWindow._event_drag_enter = _event_drag_enter  # type: ignore[method-assign]
    XlibWindow._event_text_symbol = _event_text_symbol  # type: ignore[method-assign]
    # pyglet asks for the category of all the text, and a dead key can give two characters.
    vars(pyglet.window.xlib)["unicodedata"] = SimpleNamespace(category=lambda it: category(it[0]))


def _event_text_symbol(self: Any, ev: Any) -> Any:
    """Keys go to the inner window under the pointer, but only the outer one composes accents."""
    ev.xany.window = self._window
    return _read_key(self, ev)


def _create_window(*arguments: Any) -> Any:
    """Without a border colour, X11 refuses a window whose depth is not the desktop's."""
    *others, mask, attributes = arguments
    return XCreateWindow(*others, mask | xlib.CWBorderPixel, attributes)


def _get_dpi(self: Any) -> int:
    """pyglet's own cannot read a fraction, such as the 115.2 of a desktop at 120%."""
    resources = XResourceManagerString(self.display._display) or b""
    dpi = re.search(rb"^Xft\.dpi:\s*([1-9]\d+)", resources, re.MULTILINE)
    return int(dpi[1]) if dpi else 96


def _event_drag_enter(self: Any, ev: Any) -> None:
    """pyglet's own fails on a drag that offers three formats or fewer, or offers no files.

    This one asks every drag for files, and pyglet ignores a refusal.
    """
    self._xdnd_source, flags = ev.xclient.data.l[:2]
    self._xdnd_version = flags >> 24
    self._xdnd_format = self._xdnd_atoms["text/uri-list"]
