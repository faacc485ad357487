"""Opens the window, on a game or on a replay."""

from collections.abc import Callable

from gui.screens.play.screen import PlayScreen
from gui.screens.play.table import Table
from gui.shell.launch import run
from gui.stage import Stage
from minesweeper.engine.logic import Logic, default_logic
from minesweeper.engine.settings import Settings
from minesweeper.records.record import DEFAULT_NAME, Record


def play(
    board: Settings | None = None,
    mines: frozenset[int] | None = None,
    *,
    logic: Logic | None = None,
    name: str | None = None,
    default_name: str = DEFAULT_NAME,
) -> None:
    """With no board, offers the unfinished game, or else deals the kind that was last chosen.

    The player is called `name`, or else what the settings say, or else `default_name`.
    """
    stage = Stage()
    table = Table(stage, logic or default_logic(), name, default_name)
    if board:
        table.deal(board, mines)
    else:
        table.take_up()
    _show(stage, table, lambda screen: None)


def replay(record: Record, *, logic: Logic | None = None, name: str = DEFAULT_NAME) -> None:
    """`name` is for a player who takes the game over, and has none in the settings."""
    stage = Stage()
    table = Table(stage, logic or default_logic(), None, name)
    _show(stage, table, lambda screen: screen.watch_imported(record))


def _show(stage: Stage, table: Table, prepare: Callable[[PlayScreen], None]) -> None:
    try:
        screen = PlayScreen(stage, table)
        stage.open(screen)
        prepare(screen)
        run(stage, screen.tick)
    finally:
        table.close()
