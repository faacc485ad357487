"""Double-click this file to play. `python main.py --help` lists the other commands."""

import os
import sys

PLAYER_NAME = "UPDATE_ME"


def stop(message):  # type: (str) -> None
    sys.stderr.write(message + "\n")
    if len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
        sys.stderr.write("Press Enter to close.")
        sys.stderr.flush()
        sys.stdin.readline()
    sys.exit(1)


def import_the_game(folder):  # type: (str) -> None
    """Its two packages come from this folder, but a random.py here must not hide Python's own."""
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != folder] + [folder]
    from importlib import machinery, util

    places = [os.path.join(folder, "minesweeper.pyz"), folder]  # a handout's engine is zipped
    for package in ("minesweeper", "gui"):
        spec = machinery.PathFinder.find_spec(package, places)
        if spec and spec.loader:
            sys.modules[package] = util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[package])
        else:
            stop("main.py needs the files that came with it. If it is in a zip, unzip it first.")


if __name__ == "__main__":
    if sys.version_info[:2] < (3, 11):
        stop(
            "Minesweeper needs Python 3.11 or later, and this is Python %d.%d.\n"
            "Get a newer one from https://www.python.org/downloads/" % sys.version_info[:2]
        )
    import_the_game(os.path.dirname(os.path.realpath(__file__)))
    from minesweeper.cli.launcher import launch

    sys.exit(launch(__file__, PLAYER_NAME))
