"""Starts arcade, or says in plain words why it cannot be started."""

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from gui.ui import UI
from minesweeper.engine.errors import MinesweeperError

if TYPE_CHECKING:
    from gui.shell.window import Window

TICK = 0.3  # seconds between looks at game_logic.py
# pyglet is slow to look for their libraries. Pillow makes our images, and our sounds are WAV files.
_UNUSED_CODECS = (
    "pyglet.image.codecs.gdkpixbuf2",
    "pyglet.media.codecs.ffmpeg_lib",
    "pyglet.media.codecs.gstreamer",
)
_NO_OPENGL = "NoOpenGLException", "ContextException", "NoSuchConfigException", "GLXInfoException"
_INSTEAD = 'To play in the terminal instead, use the "console" command.'


def run(ui: UI, tick: Callable[[], None]) -> None:
    """Show the UI until the window is closed."""
    gc.disable()  # nearly all that is made while arcade loads is kept, so searching it is wasted
    try:
        window = open_window(ui)
        gc.freeze()  # else a large move can pause while all of arcade is searched for garbage
    finally:
        gc.enable()
    # A frame waits this long for a busy thread after each OpenGL call, and the default is 5 ms.
    sys.setswitchinterval(0.0005)
    import pyglet

    def on_tick(_: float) -> None:
        try:
            tick()
        except MinesweeperError as error:
            ui.complain(str(error))
            ui.changed()

    pyglet.clock.schedule_interval(on_tick, TICK)
    window.run()


def open_window(ui: UI) -> "Window":
    for name in _UNUSED_CODECS:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]  # reads as not installed
    try:
        import pyglet

        pyglet.options.debug_gl = False  # else every OpenGL call is followed by a second one
        pyglet.options.win32_disable_xinput = True  # else a thread polls for gamepads all the time
        from gui.shell.window import Window

        return Window(ui)
    except Exception as error:
        if cause := _cause(error):
            raise MinesweeperError(f"cannot open a window: {cause}. {_INSTEAD}") from None
        raise


def _cause(error: Exception) -> str | None:
    # By name, since the modules that define these errors may be the very ones that cannot load.
    kind = type(error).__name__
    if kind == "NoSuchDisplayException":
        return "there is no display"
    if kind in _NO_OPENGL:
        return "it needs OpenGL 3.3 or later, which a newer graphics driver may bring"
    if isinstance(error, AttributeError) and error.name == "XRenderFindVisualFormat":
        return "it needs the library libXrender (on Debian and Ubuntu, the package libxrender1)"
    if isinstance(error, ImportError):
        return f"it needs something that is not installed ({str(error).rstrip('.')})"
    return None
