"""The Keys tab of the settings: click a command, and press its new key."""

from functools import partial

from gui.keymap import KeyMap, key_label
from gui.paint import widgets
from gui.paint.canvas import Control
from gui.paint.flow import Flow
from gui.screens.dialogs.help import COMMANDS
from gui.screens.parts import PROSE
from gui.ui import UI
from minesweeper.engine.errors import InputError

_NAMES = {key: name for section in COMMANDS.values() for key, name in section.items()}


class KeysTab:
    def __init__(self, ui: UI) -> None:
        self._ui = ui
        self._waiting: str | None = None  # the standard key of the command that was clicked
        self._clash: str | None = None  # a key that is taken, and has been pressed once
        self._news = ""

    def wait_for(self, standard: str | None) -> None:
        self._waiting, self._clash = standard, None
        self._news = f"Press the new key for “{_NAMES[standard]}”, or Esc." if standard else ""

    def capture(self, pressed: str) -> bool:
        if not (standard := self._waiting):
            return False
        if pressed == "escape":
            self.wait_for(None)
            return True
        keys = self._ui.preferences.keys
        try:
            rebound = keys.rebound(standard, pressed)
        except InputError as error:
            self._clash, self._news = None, f"{error}. Press another key, or Esc."
            return True
        other = rebound != keys and _NAMES.get(keys.standard(pressed))
        if other and pressed != self._clash:
            self._clash = pressed
            self._news = f"{key_label(pressed)} is for “{other}”. Press it again to swap the two."
        else:
            self._ui.prefer(keys=rebound)
            self.wait_for(None)
            if other:
                self._news = f"“{other}” is now {key_label(keys.key_for(standard))}."
        return True

    def draw_status(self, flow: Flow) -> None:
        canvas, is_standard = flow.canvas, self._ui.preferences.keys == KeyMap()
        place, words = flow.row(34, gap=4).cut_right(90, 8)
        widgets.button(canvas, place, "Reset keys", None if is_standard else self._reset)
        colour = canvas.theme.warning if self._clash else canvas.theme.text
        text = self._news or "Click a command to change its key."
        Flow(canvas, words).paragraph(text, PROSE, colour)

    def fill(self, flow: Flow) -> None:
        canvas = flow.canvas
        for title, commands in COMMANDS.items():
            flow.y += 8
            flow.label(title)
            for standard, name in commands.items():
                row, is_waiting = flow.row(28), standard == self._waiting
                control = Control(name, row.inset(-8, 0), partial(self.wait_for, standard))
                widgets.surface(canvas, control, canvas.theme.line if is_waiting else None)
                canvas.text(name, row, PROSE)
                widgets.keycap(canvas, row, "Press a key" if is_waiting else key_label(standard))

    def _reset(self) -> None:
        self._ui.prefer(keys=KeyMap())
        self.wait_for(None)
