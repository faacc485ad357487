"""Play in a window."""

import argparse
from importlib.util import find_spec

from minesweeper.cli.options import (
    add_game_options,
    chosen_board,
    chosen_logic,
    names_a_board,
    wants_daily,
)
from minesweeper.engine.errors import MinesweeperError

add_arguments = add_game_options


def run(args: argparse.Namespace) -> int:
    if find_spec("arcade") is None:
        raise MinesweeperError('the window needs arcade: "python main.py" installs it for you')
    from gui.app import play

    daily = wants_daily(args)
    board, mines = chosen_board(args) if names_a_board(args) else (None, None)
    logic = chosen_logic(args)
    play(board, mines, logic=logic, name=args.name, default_name=args.player_name, daily=daily)
    return 0
