"""The player's choices, kept from one run to the next. No trouble with the file stops play."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from gui.theme import THEMES
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import CLASSIC, FirstClick, Settings
from minesweeper.play.record import checked_name
from minesweeper.records.home import data_folder, write_whole

_NAME = re.compile(r"[a-z0-9_+()-]{1,24}")
# These work dialogs and fields, or stand for the numbers on a board.
_FIXED = re.compile(r"\d|f1|escape|enter|tab|backspace|delete|page(up|down)|home|end|.*shift\+.*")
_WORD = re.compile(r"[^\s()]+")

VERSION = 1
MAX_BYTES = 10_000
CELL_SIZES = 0, 16, 20, 24, 32, 40, 48  # pixels; 0 fills the window
TEXT_SIZES = 100, 115, 130, 150  # percent
FITTED = 0, 0  # in place of a window's size: whatever suits the board
MAX_WINDOW = 20_000


def key_label(key: str) -> str:
    return "Esc" if key == "escape" else key.title()


@dataclass(frozen=True)
class KeyMap:
    """The player's own keys. Screens know only the standard ones, by names such as "ctrl+s".

    Keys only ever trade places, so on no screen can a command lose its key or share one.
    """

    moved: Mapping[str, str] = field(default_factory=dict)  # standard key: the key in force

    def __post_init__(self) -> None:
        for key in self.moved.values():
            if not isinstance(key, str) or not _NAME.fullmatch(key):
                raise InputError(f"there is no key called {key!r:.40}")
            if _FIXED.fullmatch(key):
                raise InputError(f"{key_label(key)} always keeps its meaning")
        if sorted(self.moved) != sorted(self.moved.values()):
            raise InputError("two commands have the same key")

    def key_for(self, standard: str) -> str:
        return self.moved.get(standard, standard)

    def standard(self, pressed: str) -> str:
        return next((standard for standard, key in self.moved.items() if key == pressed), pressed)

    def rebound(self, standard: str, pressed: str) -> "KeyMap":
        """Whatever had `pressed` gets the key that is given up."""
        moved = {**self.moved, self.standard(pressed): self.key_for(standard), standard: pressed}
        return KeyMap({own: key for own, key in moved.items() if own != key})

    def reworded(self, labels: str) -> str:
        """Such as "Space or Enter", with the keys in force."""
        moved = {key_label(standard): key_label(key) for standard, key in self.moved.items()}
        return _WORD.sub(lambda word: moved.get(word[0], word[0]), labels)


@dataclass(frozen=True)
class Preferences:
    name: str = ""  # empty for the name in main.py
    theme: str = "dark"
    light_theme: str = "light"  # the one that T goes back to from the dark theme
    sound: bool = False
    animations: bool = True
    first_click: FirstClick = "opening"
    flag_win: bool = False
    board: Settings = CLASSIC  # the type that was last chosen in the window
    offers_lessons: bool = True  # until the offer is taken or dismissed
    keys: KeyMap = KeyMap()  # it is frozen
    left_click_chords: bool = True
    digs_on_press: bool = False
    question_marks: bool = False
    cell_size: int = 0
    text_size: int = 100
    window_size: tuple[int, int] = FITTED
    maximised: bool = False
    board_only: bool = False  # a small window shows only the board in any case
    shows_figures: bool = False  # at the end of a game
    asks_name: bool = True  # at a best time, until it is answered
    known_tips: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for choice in fields(self):
            if type(getattr(self, choice.name)) is not type(choice.default):
                raise InputError(f"{choice.name} has a value of the wrong kind")
        for theme in self.theme, self.light_theme:
            if theme not in THEMES:
                raise InputError(f"there is no theme called {theme!r:.40}")
        for name, sizes in ("cell_size", CELL_SIZES), ("text_size", TEXT_SIZES):
            if getattr(self, name) not in sizes:
                raise InputError(f"{name} must be one of {sizes}")
        fits = [type(side) is int and 0 <= side <= MAX_WINDOW for side in self.window_size]
        if fits != [True, True]:
            raise InputError(f"window_size must be two whole numbers up to {MAX_WINDOW:,}")
        if self.name:
            checked_name(self.name)
        self.with_rules(self.board)

    def with_rules(self, board: Settings) -> Settings:
        return replace(board, first_click=self.first_click, flag_win=self.flag_win)


class PreferencesFile:
    """Its methods raise `InputError`."""

    def __init__(self) -> None:
        self.path: Path = data_folder() / "preferences.json"
        self.problem = ""  # with single values, which `read` has left at their defaults
        self._is_newer = False

    def read(self) -> Preferences:
        try:
            with self.path.open("rb") as file:
                stored = json.loads(file.read(MAX_BYTES))
            if not isinstance(stored, dict) or not isinstance(stored.get("version"), int):
                raise InputError("it names no version")
            if stored["version"] > VERSION:
                self._is_newer = True
                raise InputError("it is from a newer Minesweeper, and is left untouched")
            return self._usable(stored)
        except (FileNotFoundError, NotADirectoryError):
            return Preferences()
        except (OSError, ValueError, RecursionError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(
                f"Using the default settings: cannot use {self.path}: {cause}"
            ) from None

    def _usable(self, stored: dict[str, Any]) -> Preferences:
        preferences, causes = Preferences(), {}
        for name in [name for name in vars(preferences) if name in (*stored, "board")]:
            try:
                preferences = replace(preferences, **{name: _value(stored, name)})
            except InputError as error:
                causes[name] = str(error)
        if causes:
            names, why = ", ".join(causes), "; ".join(causes.values())
            self.problem = f"Using the default settings for {names} in {self.path}: {why}"
        return preferences

    def write(self, preferences: Preferences) -> None:
        if self._is_newer:
            return
        stored = {"version": VERSION, **vars(preferences), **preferences.board.type_data}
        stored["keys"] = preferences.keys.moved
        del stored["board"]
        try:
            write_whole(self.path, json.dumps(stored, indent=2))
        except OSError as error:
            cause = f"cannot write {self.path}: {error.strerror}"
            raise InputError(f"This choice lasts only until you quit: {cause}") from None


def _value(stored: dict[str, Any], name: str) -> Any:
    if name == "board":
        rules = {"first_click": CLASSIC.first_click, "flag_win": CLASSIC.flag_win}  # read apart
        return Settings.from_data(Settings.from_data(CLASSIC.type_data | stored | rules).type_data)
    value = stored[name]
    if name == "keys" and isinstance(value, dict):
        return KeyMap(value)
    return tuple(value) if isinstance(value, list) else value
