"""A virtual environment of the game's own, so that the system's Python is never changed."""

import re
import sqlite3
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from minesweeper.cli.extras import ARCADE, package_name

# arcade pins a pymunk and a pillow that have no wheels from Python 3.14 on. Later ones work.
ARCADE_NEEDS = ["pyglet==2.1.19", "pillow>=11.3", "pymunk>=7.2,<8", "pytiled-parser~=2.2.9"]
OFFLINE = re.compile(r"Connection|ProxyError|Timeout|timed out|name resolution|SSLError", re.I)
# `python -m`, under a lock: a pip that outlives a killed main.py must end before the next begins.
_ONE_AT_A_TIME = """
import runpy, sqlite3, sys
lock = sqlite3.connect(sys.argv.pop(1), timeout=900)
lock.execute("BEGIN EXCLUSIVE")
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""


class SetupError(Exception):
    """The environment could not be built. The message says why, and what to do."""


def place_for(project: Path) -> Path:
    """On Windows a project is often deep in OneDrive, where paths would pass 260 characters.

    AppData will not do, since the Microsoft Store's Python has its writes there redirected.
    """
    if sys.platform == "win32":
        return Path.home() / ".minesweeper-venv"
    return project / ".venv-private"


class PrivateEnvironment:
    def __init__(self, place: Path) -> None:
        self._parent = place
        # One for each Python, so that an upgrade or a shared folder breaks nothing.
        system = sysconfig.get_platform() if sys.platform == "win32" else sys.platform
        self.folder = self._parent / "{}-{}.{}".format(system, *sys.version_info)
        self.python = self.folder / (
            "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
        )
        self._ready = self.folder / "ready.txt"  # written last: what is known to be installed
        self._busy = self.folder / "busy.txt"  # left behind by an interrupted install

    @property
    def is_running(self) -> bool:
        return Path(sys.prefix).resolve() == self.folder.resolve()

    def provide(self, requirements: Sequence[str]) -> None:
        """Make the environment, or add to it, unless it already has all of these."""
        if not self._missing(requirements):
            return
        try:
            self._parent.mkdir(exist_ok=True)
            (self._parent / ".gitignore").write_text("*\n", encoding="utf-8")
            # A lock that works on every system and dies with its holder: people double-click twice.
            with closing(sqlite3.connect(self._parent / "lock", timeout=900)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                if missing := self._missing(requirements):
                    self._set_up(missing)
        except (OSError, sqlite3.Error) as error:
            advice = "It must be a folder that you can write to, with 300 MB free."
            raise SetupError(f"cannot set up {self._parent}: {error}. {advice}") from None

    def _installed(self) -> list[str]:
        if not (self._ready.exists() and self.python.exists()):
            return []
        return self._ready.read_text(encoding="utf-8").split()

    def _missing(self, requirements: Sequence[str]) -> list[str]:
        # Being asked from inside means that something listed as ready has since gone.
        installed = [] if self.is_running else self._installed()
        return [requirement for requirement in requirements if requirement not in installed]

    def _set_up(self, missing: list[str]) -> None:
        names = ", ".join(map(package_name, missing))
        _say(f"This needs {names}. Installing into {self._parent}")
        _say("It happens once and takes about a minute. Your own Python is not changed.")
        installed = self._installed()
        if not installed and not self.is_running:
            self._create()
        options = ["--force-reinstall"] if self._busy.exists() else []
        self._busy.touch()
        packages = missing
        if ARCADE in missing and sys.version_info >= (3, 14):
            self._pip(*options, "--no-deps", ARCADE)
            packages = [*ARCADE_NEEDS, *(other for other in missing if other != ARCADE)]
        self._pip(*options, *packages)
        self._ready.write_text("\n".join(sorted({*installed, *missing})), encoding="utf-8")
        self._busy.unlink()
        _say("Ready.")

    def _create(self) -> None:
        made = self._run(sys.executable, "venv", "--clear", str(self.folder))
        if made.returncode and ("ensurepip" in made.stdout or "No module" in made.stdout):
            advice = "On Debian or Ubuntu, run: sudo apt install python3-venv"
            raise SetupError(f"this Python lacks its venv module. {advice}")
        if made.returncode:
            raise SetupError(f"cannot create {self.folder}: {_last_error(made.stdout)}")

    def _pip(self, *arguments: str) -> None:
        quiet = ["--disable-pip-version-check", "--no-input", "--no-warn-conflicts"]
        # Wheels only: players have no compiler.
        install = ["install", *quiet, "--retries=2", "--only-binary=:all:", *arguments]
        done = self._run(str(self.python), "pip", *install)
        if done.returncode and OFFLINE.search(done.stdout):
            advice = "Connect to the internet and start again; `console` plays without it."
            raise SetupError(f"the download failed: there seems to be no network. {advice}")
        if "No matching distribution" in done.stdout and sysconfig.get_platform() == "win-arm64":
            advice = 'Install the x64 Python ("64-bit" on python.org), which runs here too.'
            raise SetupError(f"a package is not made for this ARM64 Python. {advice}")
        if done.returncode:
            raise SetupError(f"the download or install failed: {_last_error(done.stdout)}")

    def _run(self, python: str, *module_and_arguments: str) -> "subprocess.CompletedProcess[str]":
        lock = self._parent / "step-lock"
        return subprocess.run(
            # -P: a random.py in the working directory must not stand in for the library's.
            [python, "-P", "-c", _ONE_AT_A_TIME, lock, *module_and_arguments],
            stdin=subprocess.DEVNULL,  # what is piped in is for the game
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )


def _last_error(output: str) -> str:
    lines = output.strip().splitlines() or ["no reason was given"]
    return next((line for line in reversed(lines) if line.lower().startswith("error")), lines[-1])


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)  # stdout may be a command's JSON
