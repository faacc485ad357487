"""What the window needs of macOS, and what pyglet 2.1 gets wrong there."""

from typing import Any

import pyglet
from pyglet.window.cocoa import pyglet_view

_FULL_SCREEN = 1 << 14  # NSWindowStyleMaskFullScreen
_POLL = 1 / 120  # seconds
# By key code, what a US keyboard has there.
_LATIN = dict(enumerate("asdfhgzxcv")) | dict(enumerate("bqweryt", 11))
_LATIN |= {31: "o", 32: "u", 34: "i", 35: "p", 37: "l", 38: "j", 40: "k", 43: ",", 45: "n", 46: "m"}
_read_key = pyglet_view.getSymbol


def mend_pyglet() -> None:
    pyglet_view.getSymbol = _get_symbol
    # On an M1, pyglet looks for work on a timer, which arcade's settings would give no interval.
    loop: Any = pyglet.app.platform_event_loop
    start = loop.nsapp_start
    loop.nsapp_start = lambda interval: start(interval or _POLL)


def _get_symbol(nsevent: Any) -> Any:
    """pyglet has no symbol for a letter of another alphabet."""
    letter = _LATIN.get(nsevent.keyCode())
    return _read_key(nsevent) or (letter and ord(letter))


def is_maximised(window: Any) -> bool | None:
    """None in full screen, which says nothing of the size that the player wants."""
    return (
        None if window._nswindow.styleMask() & _FULL_SCREEN else bool(window._nswindow.isZoomed())
    )


def toggle_full_screen(window: Any) -> None:
    """As the green button does. pyglet's own way captures the display, and makes a new window."""
    window._nswindow.toggleFullScreen_(None)
