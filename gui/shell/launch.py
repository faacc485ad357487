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
_INSTEAD = 'To play in the terminal instead, use the "console" command.'


def run(ui: UI, tick: Callable[[], None]) -> None:
    """Show the UI until the window is closed."""
    window = open_window(ui)
    import pyglet

    def on_tick(_: float) -> None:
        try:
            tick()
        except MinesweeperError as error:
            ui.complain(str(error))
            ui.changed()

    pyglet.clock.schedule_interval(on_tick, TICK)
    gc.freeze()  # else a large move can pause while all of arcade is searched for garbage
    window.run()


def open_window(ui: UI) -> "Window":
    try:
        import pyglet

        pyglet.options.debug_gl = False  # else every OpenGL call is followed by a second one
        pyglet.options.win32_disable_xinput = True  # else a thread polls for gamepads all the time
        from gui.shell.window import Window

        if sys.platform == "linux":
            from gui.shell.x11 import mend_pyglet

            mend_pyglet()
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
    if kind in (
        "NoOpenGLException",
        "ContextException",
        "NoSuchConfigException",
        "GLXInfoException",
    ):
        return "it needs OpenGL 3.3 or later, which a newer graphics driver may bring"
    if isinstance(error, ImportError):
        return f"it needs something that is not installed ({str(error).rstrip('.')})"
    return None
