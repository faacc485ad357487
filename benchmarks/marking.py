"""Marking a class, and a student's `pytest`, against the same jobs at commit 7c2d54d.

The class is a Moodle download. In every ten submissions one has an endless loop, four have a
common mistake and five are correct.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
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
PEER_COMMIT = "7c2d54d"
# No two edits mend any of these parts, so each search has to run to its end.
ALL_WRONG = [
    ("random.choice(possibilities)", "possibilities[len(positions) // 2 * 3]"),
    ("counts[cell] += 1", "counts[cell] = counts[cell] * cell + bomb"),
    ("blanks.append(index)", "blanks.append(len(visited) * len(grid))"),
    ("index not in bomb_positions", "index * index > len(bomb_positions)"),
    ("date.isoformat(), int(seconds), is_win", "date.year"),
    ("{name} - WIN - {seconds} seconds | {date}", "{name} won"),
]


def submission(number: int) -> str:
    source = f"{SHIPPED_LOGIC.read_text(encoding='utf-8')}\n# Student {number}\n"
    kind = number % CYCLE
    if kind == 0:
        endless = ENDLESS[number // CYCLE % len(ENDLESS)]
        return re.sub(rf"(?s){endless.partition('(')[0]}\(.*?(?=\n\n\n)", endless, source)
    return source.replace(*MISTAKES[kind - 1]) if kind <= len(MISTAKES) else source


def timed(project: Path, command: list[str | Path], status: int = 0) -> tuple[float, float]:
    """Wall and CPU seconds for a Python command. Windows reports no CPU."""
    started, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, *command], cwd=project, capture_output=True)
    wall, after = time.perf_counter() - started, os.times()
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}: {done.stderr or done.stdout!r}")
    cpu = after.children_user + after.children_system
    return wall, cpu - before.children_user - before.children_system


def time_mark(project: Path, size: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name:
        handed_in, out = Path(name, "class.zip"), Path(name, "out")
        with zipfile.ZipFile(handed_in, "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(size):
                student = f"Student {number}_{number}_assignsubmission_file"
                archive.writestr(f"{student}/game_logic.py", submission(number))
        times = timed(project, ["-m", "minesweeper", "mark", handed_in, "--out", out])
        marks = json.loads((out / "marks.json").read_bytes())["submissions"]
        if project == PROJECT_FILES:
            late = Path(name, "late.py")
            late.write_text(submission(size * CYCLE + 1), encoding="utf-8")
            added, _ = timed(project, ["-m", "minesweeper", "mark", late, "--add", "--out", out])
            print(f"Adding one to {size}: {added:.1f} s, {added / times[0]:.3f} of the first run.")
    full_marks = {int(each["id"]): each["total"] == each["max"] for each in marks}
    if full_marks != {number: number % CYCLE > len(MISTAKES) for number in range(size)}:
        sys.exit("the marks are wrong, so the time means nothing")
    return times


def time_pytest(project: Path, faults: list[tuple[str, str]]) -> tuple[float, float]:
    source = SHIPPED_LOGIC.read_text(encoding="utf-8")
    for right, wrong in faults:
        if right not in source:
            sys.exit(f"the shipped solution no longer holds {right!r}")
        source = source.replace(right, wrong)
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "game_logic.py")
        path.write_text(source, encoding="utf-8")
        command: list[str | Path] = ["-m", "pytest", "-q", "tests/assignment", f"--logic={path}"]
        return min(timed(project, command, int(bool(faults))) for _ in range(3))


def unpacked_peer(folder: Path) -> Path:
    archive = folder / "peer.zip"
    subprocess.run(["git", "archive", "-o", archive, PEER_COMMIT], cwd=PROJECT_FILES, check=True)
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(folder / "peer")
    return folder / "peer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="submissions in the class")
    parser.add_argument("--peer", type=Path, help=f"a copy of {PEER_COMMIT}, if git has none")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_mark(PROJECT_FILES, 1)  # builds the sandbox, which happens once on a machine
        projects = PROJECT_FILES, args.peer or unpacked_peer(Path(folder))
        jobs = {
            "pytest, correct": [time_pytest(project, []) for project in projects],
            "pytest, six wrong": [time_pytest(project, ALL_WRONG) for project in projects],
            f"mark {args.size}": [time_mark(project, args.size) for project in projects],
        }
    print(f"Seconds on {os.cpu_count()} cores: ours / {PEER_COMMIT}. pytest is the best of 3.")
    for job, (ours, peers) in jobs.items():
        for clock, our, peer in zip(("wall", "CPU"), ours, peers, strict=True):
            if peer:
                print(f"{job:18} {clock:4} {our:6.1f} / {peer:6.1f} = {our / peer:4.2f}")


if __name__ == "__main__":
    main()
