"""Play in the terminal."""

import argparse
from datetime import date

from minesweeper.cli.options import (
    add_game_options,
    chosen_board,
    chosen_logic,
    names_a_board,
    wants_daily,
)
from minesweeper.console.prompts import ask_side, warn
from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.settings import Settings
from minesweeper.play.record import checked_name

add_arguments = add_game_options


def run(args: argparse.Namespace) -> int:
    from minesweeper.console.play import ConsoleGame, offer_saved_game
    from minesweeper.play.session import Session
    from minesweeper.records.store import GameStore

    logic = chosen_logic(args)
    name = checked_name(args.name or args.player_name)
    store = GameStore(logic)
    try:
        day = date.today() if wants_daily(args) else None
        session = None
        if day or not names_a_board(args):
            session = offer_saved_game(store, day)
        elif store.resume_unfinished():
            store.release()
            print("You have an unfinished game. To carry on with it, start without naming a board.")
        is_resumed = session is not None
        if not session and day:
            session = Session.of_day(day, name=name, logic=logic)
        elif not session:
            settings, mines = _ask_for_board(args)
            session = Session(settings, name=name, mines=mines, logic=logic)
        ConsoleGame(session, store, is_resumed=is_resumed).play()
    except (EOFError, KeyboardInterrupt):
        print()
    finally:
        for problem in store.close():
            warn(problem)
    return 0


def _ask_for_board(args: argparse.Namespace) -> tuple[Settings, frozenset[int] | None]:
    """Ask for whichever of rows and columns the options leave open."""
    if args.preset or args.layout or None not in (args.rows, args.cols):
        return chosen_board(args)
    # Refuse now a mine count that no answer could make room for.
    Settings(args.rows or MAX_SIDE, args.cols or MAX_SIDE, args.mines)
    while True:
        answers = argparse.Namespace(**vars(args))
        if args.rows is None:
            answers.rows = ask_side("rows", "16" if args.cols else "the classic 16x16 game")
        if args.cols is None and answers.rows is not None:
            answers.cols = ask_side("columns", "16")
        try:
            return chosen_board(answers)
        except InputError as error:
            print(f"That will not work: {error}.")
