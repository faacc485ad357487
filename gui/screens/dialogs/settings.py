"""The player's name, the look and sound of the game, and two of its rules."""

from functools import partial

from gui.paint import widgets
from gui.paint.canvas import Command
from gui.paint.field import Field
from gui.paint.flow import Flow
from gui.screens.dialogs.dialog import Dialog
from gui.screens.play import feedback
from gui.screens.play.current import CurrentGame
from gui.theme import THEMES
from gui.ui import UI
from minesweeper.records.record import MAX_NAME


class SettingsDialog(Dialog):
    title = "Settings"

    def __init__(self, ui: UI, current: CurrentGame) -> None:
        super().__init__(ui)
        self._current = current
        self._name = Field("Name", current.given_name or ui.preferences.name, MAX_NAME)
        self.fields = (self._name,)

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {"enter": self.ui.close}

    def edited(self) -> None:
        self._current.given_name = None
        self.ui.prefer(name=self._name.text.strip())
        self._current.session.name = self._current.name

    def fill(self, flow: Flow) -> None:
        canvas, chosen = flow.canvas, self.ui.preferences

        def switch(name: str, detail: str, on: bool, **flipped: object) -> None:
            widgets.switch(canvas, flow.row(50), name, detail, on, partial(self._choose, **flipped))

        box, words = flow.row(50).cut_right(200, 8)
        widgets.caption(canvas, words, "Name", "Goes on your scores")
        self._name.draw(canvas, box.inset(0, 6), self._current.default_name)
        box, words = flow.row(50).cut_right(200, 8)
        widgets.caption(canvas, words, "Theme", "")
        themes = {name.title(): name for name in THEMES}
        widgets.choice(
            canvas, box.inset(0, 7), themes, chosen.theme, lambda it: self._choose(theme=it)
        )
        switch("Sound", "", chosen.sound, sound=not chosen.sound)
        switch("Animations", "", chosen.animations, animations=not chosen.animations)
        flow.y += 6
        flow.rule()
        flow.label("Rules, from the next game")
        opens = chosen.first_click == "opening"
        detail = "Otherwise the first dig is only sure to be safe"
        switch("Start with an opening", detail, opens, first_click="safe" if opens else "opening")
        detail = "Flagging exactly the mines wins too (unranked)"
        switch("Win by flagging", detail, chosen.flag_win, flag_win=not chosen.flag_win)

    def _choose(self, **choice: object) -> None:
        self.ui.prefer(**choice)
        if choice.get("sound"):
            self.ui.sound(feedback.FLAG)
        self._current.apply_rules()
