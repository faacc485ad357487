"""What is chosen before a game starts."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, get_args

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE

FirstClick = Literal["opening", "safe"]
Level = Literal["easy", "medium", "hard", "evil"]
LEVELS: tuple[Level, ...] = get_args(Level)
MAX_SEED = 2**63 - 1
# Games that differ only in these are on the same type of board. Any other field makes a new type.
PER_GAME = ("first_click", "seed", "flag_win")


@dataclass(frozen=True, init=False)
class Settings:
    """A board's shape and how it is dealt.

    `Settings()` is the classic 16x16 with 40 mines. Given a size and no count, a quarter of
    the cells are mines. `flag_win` also grants the win when exactly the mines are flagged.
    A `level` is a no-guess board that needs just so much logic.
    """

    rows: int
    cols: int
    mines: int
    first_click: FirstClick
    no_guess: bool
    seed: int | None
    flag_win: bool
    level: Level | None

    def __init__(
        self,
        rows: int | None = None,
        cols: int | None = None,
        mines: int | None = None,
        first_click: FirstClick = "opening",
        no_guess: bool = False,
        seed: int | None = None,
        flag_win: bool = False,
        level: Level | None = None,
    ) -> None:
        classic = rows is None and cols is None
        rows = whole_number("rows", 16 if rows is None else rows, 1, MAX_SIDE)
        cols = whole_number("columns", 16 if cols is None else cols, 1, MAX_SIDE)
        if rows * cols < 2:
            raise InputError("a board needs at least 2 cells: one mine and one safe cell")
        if mines is None:
            mines = 40 if classic else max(1, rows * cols // 4)
        whole_number(f"mines on a {rows}x{cols} board", mines, 1, rows * cols - 1)
        if first_click not in ("opening", "safe"):
            raise InputError(f"first_click must be 'opening' or 'safe', not {first_click!r:.40}")
        if level not in (None, *LEVELS):
            raise InputError(f"the level must be one of {', '.join(LEVELS)}, not {level!r:.40}")
        if seed is not None:
            whole_number("the seed", seed, -MAX_SEED, MAX_SEED)
        vars(self).update(  # the instance is frozen, so its fields cannot be assigned
            rows=rows,
            cols=cols,
            mines=mines,
            first_click=first_click,
            no_guess=bool(no_guess or level),
            seed=seed,
            flag_win=bool(flag_win),
            level=level,
        )

    def to_data(self) -> dict[str, Any]:
        """Every field, as JSON holds it. All that stores or sends settings goes through here."""
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Settings":
        """Other keys are ignored, and a missing field has its default."""
        given = {field.name: data[field.name] for field in fields(cls) if field.name in data}
        for field in fields(cls):
            if field.type is bool and not isinstance(value := given.get(field.name, False), bool):
                raise InputError(f'"{field.name}" must be true or false, not {value!r:.40}')
        return cls(**given)

    @property
    def variant(self) -> dict[str, Any]:
        """What sets this type of board apart from others of its shape.

        Defaults are left out, so that a new field changes no key and no code that exists.
        """
        plain = Settings(*self.shape).to_data()
        chosen = self.to_data().items()
        return {
            name: value for name, value in chosen if value != plain[name] and name not in PER_GAME
        }

    @property
    def type_data(self) -> dict[str, Any]:
        """The part of `to_data` that makes the type of board."""
        return {"rows": self.rows, "cols": self.cols, "mines": self.mines, **self.variant}

    @property
    def key(self) -> str:
        """The type of board, as databases store it. Its form must never change."""
        return json.dumps([*self.shape, self.variant], separators=(",", ":"), sort_keys=True)

    @classmethod
    def from_key(cls, key: str) -> "Settings":
        rows, cols, mines, variant = json.loads(key)
        return cls.from_data({"rows": rows, "cols": cols, "mines": mines, **variant})

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.rows, self.cols, self.mines

    @property
    def preset(self) -> str | None:
        """The name of the preset with this shape, if there is one."""
        return next((name for name, preset in PRESETS.items() if preset.shape == self.shape), None)

    @property
    def board_type(self) -> str:
        """The title that people see, and nothing stores: 'Expert', '10x12/30 no-guess'."""
        size = self.preset.title() if self.preset else f"{self.rows}x{self.cols}/{self.mines}"
        told = {
            name: value
            for name, value in self.variant.items()
            if name != "no_guess" or not self.level
        }
        words = (name if value is True else str(value) for name, value in told.items())
        return " ".join([size, *words]).replace("_", "-")


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value`, if it is an integer from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high}, not {value!r:.40}")
    return value


def typed_count(what: str, text: str, most: int) -> int:
    """The number from 1 to `most` that a person typed."""
    value: object = text
    with suppress(ValueError):
        value = int(text)
    return whole_number(what, value, 1, most)


PRESETS = {
    "beginner": Settings(9, 9, 10),
    "intermediate": Settings(16, 16, 40),
    "expert": Settings(16, 30, 99),
}
CLASSIC = PRESETS["intermediate"]
