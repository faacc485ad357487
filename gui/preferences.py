"""The player's choices, kept from one run to the next. No trouble with the file stops play."""

import json
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from gui.keymap import KeyMap
from gui.theme import THEMES
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import CLASSIC, FirstClick, Settings
from minesweeper.play.record import checked_name
from minesweeper.records.home import data_folder, write_whole

VERSION = 1
MAX_BYTES = 10_000
CELL_SIZES = 0, 16, 20, 24, 32, 40, 48  # pixels; 0 fills the window
TEXT_SIZES = 100, 115, 130, 150  # percent
FITTED = 0, 0  # in place of a window's size: whatever suits the board
MAX_WINDOW = 20_000
STANDARD_KEYS = KeyMap()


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
    keys: KeyMap = STANDARD_KEYS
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
        for field in fields(self):
            if type(getattr(self, field.name)) is not type(field.default):
                raise InputError(f"{field.name} has a value of the wrong kind")
        for theme in self.theme, self.light_theme:
            if theme not in THEMES:
                raise InputError(f"there is no theme called {theme!r:.40}")
        for name, sizes in ("cell_size", CELL_SIZES), ("text_size", TEXT_SIZES):
            if getattr(self, name) not in sizes:
                raise InputError(f"{name} must be one of {sizes}")
        if [type(it) is int and 0 <= it <= MAX_WINDOW for it in self.window_size] != [True, True]:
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
        for name in (it.name for it in fields(Preferences) if it.name in (*stored, "board")):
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
