"""Marking a class with `mark`, against running the students' `pytest` once per submission.

The class is a Moodle download. In every ten submissions one has an endless loop, four have a
common mistake and five are correct.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path

from minesweeper.engine.paths import PROJECT_FILES, SHIPPED_LOGIC

ENDLESS = [
    "def define_bomb_positions(positions, number, possibilities):\n    while True:\n        pass",
    "def number_values(grid, bomb_positions):\n    index = 0\n    while index < 256:\n        pass",
    "def find_blanks(grid, blank_index):\n    while [blank_index]:\n        pass",
]
MISTAKES = [  # text of the shipped solution, and what a student wrote instead
    (" and 0 <= col + right < SIZE", " and 0 <= index + down * SIZE + right < SIZE * SIZE"),
    ("(index, STRAIGHT_STEPS) for", "(index, STRAIGHT_STEPS + DIAGONAL_STEPS) for"),
    ('open(SCORES_FILE, "a"', 'open(SCORES_FILE, "w"'),
    ("key=lambda win: win[0]", "key=lambda win: str(win[0])"),
]
CYCLE = 10


def submission(number: int) -> str:
    source = f"{SHIPPED_LOGIC.read_text(encoding='utf-8')}\n# Student {number}\n"
    kind = number % CYCLE
    if kind == 0:
        return f"{source}{ENDLESS[number // CYCLE % len(ENDLESS)]}\n"
    return source.replace(*MISTAKES[kind - 1]) if kind <= len(MISTAKES) else source


def timed(commands: Sequence[Sequence[str | Path]], status: Sequence[int]) -> tuple[float, float]:
    """Wall and CPU seconds for Python commands run one after another. Windows reports no CPU."""
    started, before = time.perf_counter(), os.times()
    for command, expected in zip(commands, status, strict=True):
        done = subprocess.run([sys.executable, *command], cwd=PROJECT_FILES, capture_output=True)
        if done.returncode != expected:
            sys.exit(f"{command} ended with {done.returncode}: {done.stderr or done.stdout!r}")
    after = os.times()
    cpu = after.children_user + after.children_system
    return time.perf_counter() - started, cpu - before.children_user - before.children_system


def is_correct(number: int) -> bool:
    return number % CYCLE > len(MISTAKES)


def time_mark(folder: Path, size: int) -> tuple[float, float]:
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(size):
            student = f"Student {number}_{number}_assignsubmission_file"
            archive.writestr(f"{student}/game_logic.py", submission(number))
    times = timed([["-m", "minesweeper", "mark", folder / "class.zip", "--out", folder]], [0])
    marks = json.loads((folder / "marks.json").read_bytes())["submissions"]
    full_marks = {int(each["id"]): each["total"] == each["max"] for each in marks}
    if full_marks != {number: is_correct(number) for number in range(size)}:
        sys.exit("the marks are wrong, so the time means nothing")
    return times


def time_pytest(folder: Path, size: int) -> tuple[float, float]:
    paths = [folder / f"student{number}.py" for number in range(size)]
    for number, path in enumerate(paths):
        path.write_text(submission(number), encoding="utf-8")
    commands = [["-m", "pytest", "-q", "tests/assignment", f"--logic={path}"] for path in paths]
    return timed(commands, [0 if is_correct(number) else 1 for number in range(size)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="submissions in the class")
    parser.add_argument("--sample", type=int, default=30, help="how many of them pytest runs on")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time_mark(Path(folder), args.size)
        sampled = time_pytest(Path(folder), args.sample)
    peer_wall, peer_cpu = (seconds * args.size / args.sample for seconds in sampled)
    print(f"{args.size} submissions on {os.cpu_count()} cores; pytest scaled from {args.sample}")
    print(f"mark    {wall:6.1f} s wall {cpu:6.1f} s CPU")
    print(f"pytest  {peer_wall:6.1f} s wall {peer_cpu:6.1f} s CPU")
    print(
        f"ratio   {peer_wall / wall:6.1f} x wall" + (f" {peer_cpu / cpu:6.1f} x CPU" if cpu else "")
    )


if __name__ == "__main__":
    main()
