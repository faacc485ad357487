"""The player's own keys. Screens know only the standard ones, by names such as "ctrl+s"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from minesweeper.engine.errors import InputError

_NAME = re.compile(r"[a-z0-9_+()-]{1,24}")
# These work dialogs and fields, or stand for the numbers on a board.
_FIXED = re.compile(r"\d|f1|escape|enter|tab|backspace|delete|page(up|down)|home|end|.*shift\+.*")
_WORD = re.compile(r"[^\s()]+")


def key_label(key: str) -> str:
    return "Esc" if key == "escape" else key.title()


@dataclass(frozen=True)
class KeyMap:
    """Keys only ever trade places, so on no screen can a command lose its key or share one."""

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
        return next((it for it, key in self.moved.items() if key == pressed), pressed)

    def rebound(self, standard: str, pressed: str) -> "KeyMap":
        """Whatever had `pressed` gets the key that is given up."""
        moved = {**self.moved, self.standard(pressed): self.key_for(standard), standard: pressed}
        return KeyMap({it: key for it, key in moved.items() if it != key})

    def reworded(self, labels: str) -> str:
        """Such as "Space or Enter", with the keys in force."""
        moved = {key_label(it): key_label(key) for it, key in self.moved.items()}
        return _WORD.sub(lambda word: moved.get(word[0], word[0]), labels)
