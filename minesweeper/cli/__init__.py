"""The command line. Each command is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

from minesweeper import __version__
from minesweeper.cli.extras import extra_providing
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.play.record import DEFAULT_NAME

COMMANDS = ("play", "console", "serve", "solve", "replay", "handout", "mark", "gradescope")
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")


def main(argv: Sequence[str] | None = None, player_name: str = DEFAULT_NAME) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # an accent must not crash a narrow encoding
            stream.reconfigure(errors="backslashreplace")
    try:
        args = parse(sys.argv[1:] if argv is None else argv, player_name)
        status: int = args.run(args)
        print(end="", flush=True)  # so that a full disk is reported here
        return status
    except MinesweeperError as error:
        print(f"minesweeper: {error}", file=sys.stderr)
        return BAD_INPUT
    except ModuleNotFoundError as error:
        extra = extra_providing(error.name)
        if extra is None:
            raise
        target = "." if extra == "window" else f".[{extra}]"
        advice = f'in a copy of the project, run: pip install "{target}"'
        print(f"minesweeper: this command needs {error.name}; {advice}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        _discard_output()
        return 0
    except OSError as error:
        _discard_output()
        print(f"minesweeper: {error}", file=sys.stderr)
        return FAILED


def _discard_output() -> None:
    """Python would otherwise fail again on its way out, over what could not be written."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def parse(argv: Sequence[str], player_name: str = DEFAULT_NAME) -> argparse.Namespace:
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["play", *argv]
    parser = _Parser(prog="minesweeper", description="With no command, opens the game's window.")
    parser.add_argument("--version", action="version", version=__version__)
    parser.set_defaults(player_name=player_name)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    # A students' handout leaves some commands out.
    present = [name for name in COMMANDS if find_spec(f"{__name__}.{name}")]
    for name in argv[:1] if argv[0] in present else present:
        module = import_module(f"{__name__}.{name}")
        summary = (module.__doc__ or name).splitlines()[0]
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser.parse_args(argv)
