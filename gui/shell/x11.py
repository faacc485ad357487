"""What the window needs of X11, and what pyglet 2.1 gets wrong on ordinary Linux desktops."""

import locale
import re
from contextlib import suppress
from ctypes import POINTER, byref, cast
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
# By key code, what a US keyboard has there.
_ROWS = {24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm,."}
_LATIN = {code: ord(char) for first, row in _ROWS.items() for code, char in enumerate(row, first)}
_TOGGLE = 2  # of a window's state
_read_key = XlibWindow._event_text_symbol


def mend_pyglet() -> None:
    _choose_a_known_locale()
    key._key_names[_ISO_LEFT_TAB] = "TAB"
    XlibScreen.get_dpi = _get_dpi  # type: ignore[method-assign]
    XlibScreen.is_primary = False  # type: ignore[attr-defined]  # asked for even without RandR
    xlib.XCreateWindow = _create_window
    XlibWindow._event_drag_enter = _event_drag_enter  # type: ignore[method-assign]
    XlibWindow._event_text_symbol = _event_text_symbol  # type: ignore[method-assign]
    # pyglet asks for the category of all the text, and a dead key can give two characters.
    by_first = SimpleNamespace(category=lambda text: category(text[0]))
    vars(pyglet.window.xlib)["unicodedata"] = by_first


def is_maximised(window: Any) -> bool | None:
    """None in full screen, which says nothing of the size that the player wants."""
    data, count, _ = window.get_single_property(
        window._window, _atom(window, ""), xlib.AnyPropertyType
    )
    states = cast(data, POINTER(xlib.Atom))[:count] if data else []
    xlib.XFree(data)
    if _atom(window, "_FULLSCREEN") in states:
        return None
    return all(_atom(window, f"_MAXIMIZED_{way}") in states for way in ("HORZ", "VERT"))


def toggle_full_screen(window: Any) -> None:
    """Ask the window manager. pyglet's own way goes round it, and makes a new window."""
    event = xlib.XEvent()
    message = event.xclient
    message.type, message.window, message.format = xlib.ClientMessage, window._window, 32
    message.message_type = _atom(window, "")
    message.data.l[:2] = _TOGGLE, _atom(window, "_FULLSCREEN")
    mask = xlib.SubstructureRedirectMask | xlib.SubstructureNotifyMask
    xlib.XSendEvent(window._x_display, window._get_root(), False, mask, byref(event))


def _atom(window: Any, state: str) -> Any:
    return xlib.XInternAtom(window._x_display, f"_NET_WM_STATE{state}".encode(), False)


def _choose_a_known_locale() -> None:
    """X11 has its own list of locales, and handles no text in one that it lacks, such as en_NG."""
    if pyglet.window.xlib._have_utf8 and not xlib.XSupportsLocale():
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
        pyglet.window.xlib._have_utf8 = bool(xlib.XSupportsLocale())


def _event_text_symbol(self: Any, ev: Any) -> Any:
    """Keys go to the inner window under the pointer, but only the outer one composes accents."""
    ev.xany.window = self._window
    text, symbol = _read_key(self, ev)
    if symbol not in key._key_names:  # as for a letter of another alphabet
        symbol = _LATIN.get(ev.xkey.keycode, symbol)
    return text, symbol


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
