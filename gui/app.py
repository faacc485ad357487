"""Opens the window, on a game or on a replay."""

from contextlib import closing

from gui.screens.current import CurrentGame
from gui.screens.play import PlayScreen
from gui.shell.launch import run
from gui.ui import UI
from minesweeper.engine.logic import Logic, default_logic
from minesweeper.engine.settings import Settings
from minesweeper.play.record import DEFAULT_NAME, Record


def play(
    board: Settings | None = None,
    mines: frozenset[int] | None = None,
    *,
    logic: Logic | None = None,
    name: str | None = None,
    default_name: str = DEFAULT_NAME,
    daily: bool = False,
) -> None:
    """With no board, offers the unfinished game, or else deals the kind that was last chosen.

    The player is called `name`, or else what the settings say, or else `default_name`.
    """
    current = CurrentGame(UI(), logic or default_logic(), name, default_name)
    if board:
        current.deal(board, mines)
    else:
        current.resume_unfinished()
        if daily and not current.is_daily_under_way:
            current.deal_daily()
            current.session.pause()  # opening the window is not play
    _show(current)


def replay(record: Record, *, logic: Logic | None = None, name: str = DEFAULT_NAME) -> None:
    """`name` is for a player who takes the game over, and has none in the settings."""
    _show(CurrentGame(UI(), logic or default_logic(), None, name), record)


def _show(current: CurrentGame, record: Record | None = None) -> None:
    with closing(current):
        screen = PlayScreen(current.ui, current)
        current.ui.open(screen)
        if record:
            screen.watch_imported(record)
        run(current.ui, screen.tick)
