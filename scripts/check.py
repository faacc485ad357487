"""Sets up a development environment and runs every check: `python scripts/check.py`.

`--quick` leaves out the tests marked `slow`.
Further arguments go to pytest in place of `tests`, as in `python scripts/check.py tests/engine`.
"""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from minesweeper.cli.environment import PrivateEnvironment, SetupError  # noqa: E402


def main() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [package for extra in project["optional-dependencies"].values() for package in extra]
    environment = PrivateEnvironment(ROOT / ".venv-dev")
    try:
        environment.provide(list(dict.fromkeys([*project["dependencies"], *extras])))
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1

    selection = [word for word in sys.argv[1:] if word != "--quick"] or ["tests"]
    if "--quick" in sys.argv:
        selection += ["-m", "not slow"]
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "--numprocesses=auto", "--dist=worksteal", *selection],
    ]
    failed = []
    for tool, *arguments in checks:
        print(f"\n$ {tool}", *arguments, flush=True)
        if subprocess.call([environment.python.with_stem(tool), *arguments], cwd=ROOT):
            failed.append(tool)
    if failed:
        print("Failed:", ", ".join(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
