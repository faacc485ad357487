"""Double-click this file to play. `python main.py --help` lists the other commands."""

import sys

PLAYER_NAME = "UPDATE_ME"

if __name__ == "__main__":
    if sys.version_info[:2] < (3, 11):
        sys.stderr.write(
            "Minesweeper needs Python 3.11 or later, and this is Python %d.%d.\n"
            "Get a newer one from https://www.python.org/downloads/\n" % sys.version_info[:2]
        )
        if len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
            sys.stderr.write("Press Enter to close.")
            sys.stdin.readline()
        sys.exit(1)

    from minesweeper.launcher import launch

    sys.exit(launch(__file__, PLAYER_NAME))
