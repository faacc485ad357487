"""A list to pick one thing from."""

from collections.abc import Callable, Mapping
from functools import partial

from gui.paint import widgets
from gui.paint.canvas import Command, Control
from gui.paint.flow import Flow
from gui.screens.dialogs.dialog import Dialog
from gui.ui import UI


class OptionsDialog(Dialog):
    width = 340

    def __init__(
        self,
        ui: UI,
        title: str,
        options: Mapping[object, str],
        chosen: object,
        choose: Callable[[object], None],
    ) -> None:
        super().__init__(ui)
        self.title, self._options, self._chosen, self._choose = title, options, chosen, choose

    def fill(self, flow: Flow) -> None:
        for place, (value, text) in enumerate(self._options.items(), 1):
            icon = "tick" if value == self._chosen else ""
            option(flow, f"Option {place}", icon, text, partial(self._pick, value))

    def _pick(self, value: object) -> None:
        self._choose(value)
        self.ui.close()


def option(flow: Flow, name: str, icon: str, text: str, click: Command) -> None:
    canvas, row = flow.canvas, flow.row(32)
    widgets.surface(canvas, Control(name, row.inset(-8, 0), click), None)
    picture, words = row.cut_left(20, 8)
    if icon:
        canvas.icon(icon, picture.centre, 18, canvas.theme.accent)
    canvas.text(text, words)
