"""The options that `play` and `console` share."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.logic import Logic, default_logic, load_logic
from minesweeper.engine.notations import read_file
from minesweeper.engine.settings import CLASSIC, LEVELS, PRESETS, Settings, typed_count
from minesweeper.engine.textboard import Layout
from minesweeper.play.record import checked_name


def add_game_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--preset", type=str.lower, choices=PRESETS, help="a standard board")
    add("--rows", type=_count("rows", MAX_SIDE), help="1 to 100")
    add("--cols", type=_count("columns", MAX_SIDE), help="1 to 100")
    mines = _count("mines", MAX_SIDE**2 - 1)
    add("--mines", type=mines, help="default: a quarter of a custom board's cells")
    add("--no-guess", action="store_true", help="a board that logic alone can clear")
    add("--level", type=str.lower, choices=LEVELS, help="a no-guess board of this difficulty")
    add("--seed", type=int, help="the same board for the same first dig (unranked)")
    add(
        "--layout",
        type=Path,
        metavar="FILE",
        help="fixed mines, as * and ., MBF or a PTTACG link (unranked)",
    )
    add("--daily", action="store_true", help="today's board, the same for everyone")
    add("--logic", type=Path, metavar="FILE", help="another game_logic.py to run the game")
    add("--name", type=_explaining(checked_name), help="the name on your scores")


def _count(what: str, most: int) -> Callable[[str], object]:
    return _explaining(lambda text: typed_count(what, text, most))


def _explaining(read: Callable[[str], object]) -> Callable[[str], object]:
    """argparse shows the reason for a refusal only if it comes as its own kind of error."""

    def checked(text: str) -> object:
        try:
            return read(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked


def chosen_logic(args: argparse.Namespace) -> Logic:
    return load_logic(args.logic) if args.logic else default_logic()


def names_a_board(args: argparse.Namespace) -> bool:
    return args.layout is not None or bool(_board_options(args))


def wants_daily(args: argparse.Namespace) -> bool:
    if args.daily and names_a_board(args):
        clashing = [*_board_options(args), "--layout"][0]
        raise InputError(f"--daily fixes the board, so it cannot go with {clashing}")
    return bool(args.daily)


def chosen_board(args: argparse.Namespace) -> tuple[Settings, frozenset[int] | None]:
    """The settings that the options ask for, and the mines if a layout fixes them."""
    if args.layout:
        if clashing := _board_options(args):
            raise InputError(f"--layout fixes the board, so it cannot go with {clashing[0]}")
        layout = read_file(args.layout)
        if not isinstance(layout, Layout):
            raise InputError(
                f"{args.layout} is a position, which does not say where the mines are: "
                "give it to solve, or write * for a mine and . for a safe cell"
            )
        return layout.settings, layout.mines
    base = PRESETS.get(args.preset, CLASSIC)
    if args.rows or args.cols:
        base = Settings(args.rows or base.rows, args.cols or base.cols)
    mines = base.mines if args.mines is None else args.mines
    return replace(
        base, mines=mines, no_guess=args.no_guess, seed=args.seed, level=args.level
    ), None


def _board_options(args: argparse.Namespace) -> list[str]:
    names = ("preset", "rows", "cols", "mines", "seed", "level")
    given = [f"--{name}" for name in names if getattr(args, name) is not None]
    return [*given, "--no-guess"] if args.no_guess else given
