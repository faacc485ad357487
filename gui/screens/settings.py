"""The settings: the player's name, the look and sound, two of the rules, and the controls."""

from collections.abc import Mapping
from functools import partial

from gui.board.input import FLAG_SOUND
from gui.paint import widgets
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.field import Field
from gui.paint.fonts import BODY
from gui.paint.widgets import Flow
from gui.preferences import CELL_SIZES, FITTED, TEXT_SIZES, KeyMap, key_label
from gui.screens.current import CurrentGame
from gui.screens.dialogs import COMMANDS, Dialog
from gui.theme import THEMES
from gui.ui import UI
from minesweeper.engine.errors import InputError
from minesweeper.play.display import player_text
from minesweeper.play.record import MAX_NAME

TABS = 42
BODY_HEIGHT = 350  # the same for every tab, so that the tabs keep still

_NAMES = {key: name for section in COMMANDS.values() for key, name in section.items()}


class SettingsDialog(Dialog):
    title = "Settings"

    def __init__(self, ui: UI, current: CurrentGame) -> None:
        super().__init__(ui)
        self._current = current
        self._name = Field("Name", current.given_name or ui.preferences.name, MAX_NAME)
        self.fields = (self._name,)
        self._keys_tab = KeysTab(ui)
        self._tabs = {
            "General": self._general,
            "Mouse and sizes": self._mouse_and_sizes,
            "Keys": self._keys_tab.fill,
        }
        self._show("General")

    @property
    def keys(self) -> dict[str, Command]:
        return {"enter": self.ui.close}

    def edited(self) -> None:
        self._current.given_name = None
        self.ui.prefer(name=self._name.text.strip())
        self._current.session.name = self._current.name

    def capture(self, key: str) -> bool:
        return self._keys_tab.capture(key)

    def _show(self, tab: str) -> None:
        self._tab, self._scroller.offset = tab, 0
        self.pinned = TABS + 42 if tab == "Keys" else TABS
        self._keys_tab.wait_for(None)

    def _height(self, canvas: Canvas, width: float) -> float:
        return TABS + BODY_HEIGHT - self.pinned

    def fill_pinned(self, flow: Flow) -> None:
        names = {name: name for name in self._tabs}
        widgets.choice(flow.canvas, flow.row(34, gap=12), names, self._tab, self._show)
        if self._tab == "Keys":
            self._keys_tab.draw_status(flow)

    def fill(self, flow: Flow) -> None:
        self._tabs[self._tab](flow)

    def _general(self, flow: Flow) -> None:
        canvas, chosen = flow.canvas, self.ui.preferences
        box, words = flow.row(50).cut_right(220, 8)
        widgets.caption(canvas, words, "Name", "Goes on your scores")
        self._name.draw(canvas, box.inset(0, 6), player_text(self._current.default_name))
        self._choice(flow, "Theme", "theme", {name.title(): name for name in THEMES}, 220)
        self._switch(flow, "Sound", "", "sound")
        self._switch(flow, "Animations", "", "animations")
        flow.y += 6
        flow.rule()
        flow.label("Rules, from the next game")
        opens = chosen.first_click == "opening"
        detail = "Otherwise the first dig is only sure to be safe"
        flip = partial(self._choose, first_click="safe" if opens else "opening")
        widgets.switch(canvas, flow.row(50), "Start with an opening", detail, opens, flip)
        detail = "Flagging exactly the mines wins too (unranked)"
        self._switch(flow, "Win by flagging", detail, "flag_win")

    def _mouse_and_sizes(self, flow: Flow) -> None:
        detail = "The middle button, or both together, always chord"
        self._switch(flow, "Chord by left click", detail, "left_click_chords")
        detail = "Faster, but a click cannot be taken back"
        self._switch(flow, "Dig on press", detail, "digs_on_press")
        detail = "A second right click marks a cell that you doubt"
        self._switch(flow, "Question marks", detail, "question_marks")
        flow.y += 6
        flow.rule()
        sides = {str(side or "Fill"): side for side in CELL_SIZES}
        self._choice(flow, "Cell size", "cell_size", sides, 300)
        self._choice(flow, "Text size", "text_size", {f"{size}%": size for size in TEXT_SIZES}, 300)
        size = self.ui.preferences.window_size
        detail = f"Kept at {size[0]} × {size[1]}"
        if size == FITTED:
            detail = "Resize it, and it keeps that size"
        box, words = flow.row(50).cut_right(150, 8)
        widgets.caption(flow.canvas, words, "Window size", detail)
        fit = None if size == FITTED else partial(self._choose, window_size=FITTED)
        widgets.button(flow.canvas, box.inset(0, 7), "Fit to the board", fit)

    def _switch(self, flow: Flow, name: str, detail: str, setting: str) -> None:
        on = getattr(self.ui.preferences, setting)
        flip = partial(self._choose, **{setting: not on})
        widgets.switch(flow.canvas, flow.row(50), name, detail, on, flip)

    def _choice(
        self, flow: Flow, name: str, setting: str, options: Mapping[str, object], width: float
    ) -> None:
        box, words = flow.row(50).cut_right(width, 8)
        widgets.caption(flow.canvas, words, name, "")
        chosen = getattr(self.ui.preferences, setting)
        widgets.choice(
            flow.canvas,
            box.inset(0, 7),
            options,
            chosen,
            lambda value: self._choose(**{setting: value}),
        )

    def _choose(self, **choice: object) -> None:
        self.ui.prefer(**choice)
        if choice.get("sound"):
            self.ui.sound(FLAG_SOUND)
        self._current.apply_rules()


class KeysTab:
    """Click a command, and press its new key."""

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
        Flow(canvas, words).paragraph(text, BODY, colour)

    def fill(self, flow: Flow) -> None:
        canvas = flow.canvas
        for title, commands in COMMANDS.items():
            flow.y += 8
            flow.label(title)
            for standard, name in commands.items():
                row, is_waiting = flow.row(28), standard == self._waiting
                control = Control(name, row.inset(-8, 0), partial(self.wait_for, standard))
                widgets.surface(canvas, control, canvas.theme.line if is_waiting else None)
                canvas.text(name, row, BODY)
                widgets.keycap(canvas, row, "Press a key" if is_waiting else key_label(standard))

    def _reset(self) -> None:
        self._ui.prefer(keys=KeyMap())
        self.wait_for(None)
