"""Chooses a replay file. pyglet 2.1 has no file dialog, and many Pythons lack tkinter."""

from functools import partial
from os.path import expanduser, isdir
from pathlib import Path

from gui.paint import widgets
from gui.paint.canvas import Command
from gui.paint.field import Field
from gui.paint.flow import Flow
from gui.screens.dialogs.dialog import Dialog
from gui.screens.dialogs.options import option
from gui.screens.parts import PROSE
from gui.ui import UI
from minesweeper.records.files import SUFFIXES, browse, records_folder

MAX_LISTED = 100  # folders, and as many replays
MAX_PATH = 1000
LEAST_HEIGHT = 380  # so that the buttons keep still from folder to folder


class ReplaysDialog(Dialog):
    title = "Open a replay"
    width = 600

    def __init__(self, ui: UI) -> None:
        super().__init__(ui)
        self._enter(records_folder() if records_folder().is_dir() else Path.home())

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {"enter": self._open_typed, "backspace": self._go_up}

    def _enter(self, folder: Path) -> None:
        self._folders, self._replays = browse(folder)
        self._folder, self._scroller.offset = folder, 0
        self.fields = (Field("Path", str(folder), MAX_PATH),)

    def _go_up(self) -> None:
        self._enter(self._folder.parent)

    def _open_typed(self) -> None:
        typed = self.fields[0].text.strip().strip('"')  # Windows copies a path in quotes
        # Path's own methods raise at an unknown ~name, or a name that is too long.
        path = self._folder / expanduser(typed)  # noqa: PTH111
        (self._enter if isdir(path) else self.ui.drop)(path)  # noqa: PTH112

    def fill(self, flow: Flow) -> None:
        canvas, top = flow.canvas, flow.y
        up, path = flow.row(38, gap=10).cut_left(38, 8)
        widgets.button(canvas, up, "Up one folder", self._go_up, icon="up", labelled=False)
        self.fields[0].draw(canvas, path)
        for it in self._folders[:MAX_LISTED]:
            option(flow, f"Folder {it.name}", "folder", it.name, partial(self._enter, it))
        for it in self._replays[:MAX_LISTED]:
            option(flow, f"Replay {it.name}", "play", it.name, partial(self.ui.drop, it))
        flow.y += 8
        if max(len(self._folders), len(self._replays)) > MAX_LISTED:
            note = "There are more. Type a name above, or drop the file on the window."
            flow.paragraph(note, PROSE, canvas.theme.muted)
        elif not self._replays:
            note = f"No replays here. Their names end in {', '.join(SUFFIXES)}."
            flow.paragraph(note, PROSE, canvas.theme.muted)
        flow.y = max(flow.y, top + LEAST_HEIGHT)
