"""The player's choices, kept from one run to the next. No trouble with the file stops play."""

import json
from dataclasses import dataclass, fields, replace
from pathlib import Path

from gui.theme import THEMES
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import CLASSIC, FirstClick, Settings
from minesweeper.records.home import data_folder, write_whole
from minesweeper.records.record import checked_name

VERSION = 1
MAX_BYTES = 10_000


@dataclass(frozen=True)
class Preferences:
    name: str = ""  # empty for the name in main.py
    theme: str = "dark"
    sound: bool = False
    animations: bool = True
    first_click: FirstClick = "opening"
    flag_win: bool = False
    board: Settings = CLASSIC  # the type that was last chosen in the window
    offers_lessons: bool = True  # until the offer is taken or dismissed

    def __post_init__(self) -> None:
        for field in fields(self):
            if type(getattr(self, field.name)) is not type(field.default):
                raise InputError(f"{field.name} has a value of the wrong kind")
        if self.theme not in THEMES:
            raise InputError(f"there is no theme called {self.theme!r:.40}")
        if self.name:
            checked_name(self.name)
        self.with_rules(self.board)

    def with_rules(self, board: Settings) -> Settings:
        return replace(board, first_click=self.first_click, flag_win=self.flag_win)


class PreferencesFile:
    """Its methods raise `InputError`."""

    def __init__(self) -> None:
        self.path: Path = data_folder() / "preferences.json"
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
            board = Settings.from_data(CLASSIC.type_data | stored)
            stored["board"] = Settings.from_data(board.type_data)
            known = (field.name for field in fields(Preferences))
            return Preferences(**{name: stored[name] for name in known if name in stored})
        except (FileNotFoundError, NotADirectoryError):
            return Preferences()
        except (OSError, ValueError, RecursionError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(
                f"Using the default settings: cannot use {self.path}: {cause}"
            ) from None

    def write(self, preferences: Preferences) -> None:
        if self._is_newer:
            return
        stored = {"version": VERSION, **vars(preferences), **preferences.board.type_data}
        del stored["board"]
        try:
            write_whole(self.path, json.dumps(stored, indent=2))
        except OSError as error:
            cause = f"cannot write {self.path}: {error.strerror}"
            raise InputError(f"This choice lasts only until you quit: {cause}") from None
