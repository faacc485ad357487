"""Minesweeper to play, to learn from and to teach with. docs/library.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minesweeper.engine.errors import InputError, NotInBoard
    from minesweeper.engine.logic import LogicFault
    from minesweeper.engine.position import Position
    from minesweeper.engine.settings import Settings
    from minesweeper.play.game import Game, Status, deal
    from minesweeper.solver.clicks import fewest_clicks
    from minesweeper.solver.guessing import best_move
    from minesweeper.solver.hints import explain
    from minesweeper.solver.odds import ImpossiblePosition, analyse

if _archive := getattr(__spec__.loader, "archive", None):  # in a handout
    import_module("minesweeper.engine.archive").keep_bytecode(_archive)

__version__ = "2.0.0"  # pyproject.toml reads it from here

__all__ = [
    "Game",
    "ImpossiblePosition",
    "InputError",
    "LogicFault",
    "NotInBoard",
    "Position",
    "Settings",
    "Status",
    "__version__",
    "analyse",
    "best_move",
    "deal",
    "explain",
    "fewest_clicks",
]

# Imported on first use, so that the launcher and child processes load only what they need.
_HOMES = {
    "Game": "play.game",
    "ImpossiblePosition": "solver.odds",
    "InputError": "engine.errors",
    "LogicFault": "engine.logic",
    "NotInBoard": "engine.errors",
    "Position": "engine.position",
    "Settings": "engine.settings",
    "Status": "play.game",
    "analyse": "solver.odds",
    "best_move": "solver.guessing",
    "deal": "play.game",
    "explain": "solver.hints",
    "fewest_clicks": "solver.clicks",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
