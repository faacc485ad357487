"""Gets from a bare Python to a running command. Standard library only."""

import importlib
import os
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from minesweeper.cli import FAILED, INTERRUPTED, main, parse
from minesweeper.cli.extras import is_installed, requirements_for
from minesweeper.engine.errors import InputError


def launch(script: str, player_name: str) -> int:
    try:
        return _run(Path(script).resolve(), player_name)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        traceback.print_exc()
        return _held_on_screen(FAILED)


def _run(script: Path, player_name: str) -> int:
    requirements = requirements_for(sys.argv[1:])
    if not all(map(is_installed, requirements)) and _is_well_formed(sys.argv[1:]):
        from minesweeper.cli.environment import PrivateEnvironment, SetupError, place_for

        environment = PrivateEnvironment(place_for(script.parent))
        try:
            environment.provide(requirements)
        except SetupError as error:
            print(f"minesweeper: {error}", file=sys.stderr)
            return _held_on_screen(FAILED)
        if not environment.is_running:
            return _hand_over([str(environment.python), str(script), *sys.argv[1:]])
        importlib.invalidate_caches()
    return _held_on_screen(main(player_name=player_name))


def _is_well_formed(argv: list[str]) -> bool:
    """A mistyped option is reported at once, not after a minute of installing."""
    try:
        parse(argv)
    except InputError:
        return False
    return True


def _hand_over(command: list[str]) -> int:
    if sys.stdout is not sys.__stdout__:
        return _relay(command)
    # exec keeps the process id, so signals reach the game. On Windows it mishandles spaces.
    if sys.platform != "win32":
        os.execv(command[0], command)
    return subprocess.call(command)


def _relay(command: list[str]) -> int:
    """An editor such as IDLE runs us in a process of its own, and shows only what we print."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"},
    ) as game:
        try:
            for line in game.stdout or ():
                print(line, end="")
        except KeyboardInterrupt:  # the editor's Ctrl+C reaches only this process
            game.terminate()
            raise
    return game.returncode


def _held_on_screen(status: int) -> int:
    """After a double-click the console closes with the program, and would take the error along."""
    failed = status not in (0, INTERRUPTED)
    if failed and len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
        with suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to close.")
    return status
