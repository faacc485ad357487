"""Play in a window."""

import argparse

from minesweeper.cli.options import add_game_options, chosen_board, chosen_logic, names_a_board


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)


def run(args: argparse.Namespace) -> int:
    from gui.app import play

    board, mines = chosen_board(args) if names_a_board(args) else (None, None)
    play(board, mines, logic=chosen_logic(args), name=args.name, default_name=args.player_name)
    return 0
