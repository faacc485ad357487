"""What the window needs of Windows."""

from typing import Any

from pyglet.libs.win32 import _user32, constants


def is_maximised(window: Any) -> bool | None:
    """None in full screen or minimised, which say nothing of the size that the player wants."""
    style = _user32.GetWindowLongW(window._hwnd, constants.GWL_STYLE)
    if window.fullscreen or style & constants.WS_MINIMIZE:
        return None
    return bool(style & constants.WS_MAXIMIZE)


def toggle_full_screen(window: Any) -> None:
    # pyglet comes back to the size that it left, but does not know that it was maximised.
    if window.fullscreen:
        window.set_fullscreen(False)
        window.maximise_if_preferred()
    else:
        window.remember_size()
        _user32.ShowWindow(window._hwnd, constants.SW_RESTORE)
        window.set_fullscreen(True, window.get_window_screen())
