"""`mark` and a student's `pytest`, against a plain pytest process for each file.

The class is a Moodle download. In every ten submissions one has an endless loop, four have a
common mistake and five are correct. The peer, `plain_tests.py`, has the same cases and runs on
every core. It could not stop the endless files, so it is spared them.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from minesweeper.course.cases import Cases, public_cases
from minesweeper.course.reference import reference_cases
from minesweeper.course.sandbox import Sandbox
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
PEER_TESTS = Path(__file__).with_name("plain_tests.py")
Times = tuple[float, float]  # seconds of wall and of CPU, which Windows does not report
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


def is_correct(number: int) -> bool:
    return number % CYCLE > len(MISTAKES)


def timed(work: Callable[[], object]) -> Times:
    started, before = time.perf_counter(), os.times()
    work()
    wall, after = time.perf_counter() - started, os.times()
    cpu = after.children_user + after.children_system
    return wall, cpu - before.children_user - before.children_system


def run(*command: str | Path, folder: Path = PROJECT_FILES, passes: bool = True) -> None:
    plugins = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # a student has none
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, env=os.environ | plugins, capture_output=True
    )
    if done.returncode != (0 if passes else 1):
        sys.exit(f"{command} ended with {done.returncode}: {done.stderr or done.stdout!r}")


def plain_pytest(folder: Path, source: str, cases: Cases, passes: bool) -> Callable[[], None]:
    """Lays a file out for the peer, and returns what runs it."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    (folder / "game_logic.py").write_text(source, encoding="utf-8")
    (folder / "cases.json").write_text(cases.to_json(), encoding="utf-8")
    shutil.copy(PEER_TESTS, folder / "test_plain.py")
    return lambda: run("pytest", "-q", "--tb=short", folder=folder, passes=passes)


def time_mark(folder: Path, size: int) -> tuple[Times, Times]:
    handed_in, out = folder / "class.zip", folder / "out"
    with zipfile.ZipFile(handed_in, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(size):
            student = f"Student {number}_{number}_assignsubmission_file"
            archive.writestr(f"{student}/game_logic.py", submission(number))
    ours = timed(lambda: run("minesweeper", "mark", handed_in, "--out", out))
    marks = json.loads((out / "marks.json").read_bytes())["submissions"]
    full_marks = {int(each["id"]): each["total"] == each["max"] for each in marks}
    if full_marks != {number: is_correct(number) for number in range(size)}:
        sys.exit("the marks are wrong, so the time means nothing")

    (folder / "late.py").write_text(submission(size * CYCLE + 1), encoding="utf-8")
    added, _ = timed(lambda: run("minesweeper", "mark", folder / "late.py", "--add", "--out", out))
    print(f"Adding one to {size}: {added:.1f} s, {added / ours[0]:.3f} of the first run.")

    cases = reference_cases(SHIPPED_LOGIC)
    ending = [number for number in range(size) if number % CYCLE]
    jobs = [plain_pytest(folder, submission(each), cases, is_correct(each)) for each in ending]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return ours, timed(lambda: list(pool.map(lambda job: job(), jobs)))


def time_pytest(folder: Path, faults: list[tuple[str, str]]) -> tuple[Times, Times]:
    source, path = SHIPPED_LOGIC.read_text(encoding="utf-8"), folder / "game_logic.py"
    for right, wrong in faults:
        if right not in source:
            sys.exit(f"the shipped solution no longer holds {right!r}")
        source = source.replace(right, wrong)
    path.write_text(source, encoding="utf-8")

    def ours() -> None:
        run("pytest", "-q", "tests/assignment", f"--logic={path}", passes=not faults)

    peer = plain_pytest(folder, source, public_cases(), passes=not faults)
    return min(timed(ours) for _ in range(3)), min(timed(peer) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="submissions in the class")
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Sandbox(folder).close()  # builds it, which happens once on a machine
        jobs = {
            "pytest, correct": time_pytest(folder, []),
            "pytest, six wrong": time_pytest(folder, ALL_WRONG),
            f"mark {size}": time_mark(folder, size),
        }
    print(f"Seconds on {os.cpu_count()} cores: ours / plain pytest. pytest is the best of 3.")
    for job, (ours, peers) in jobs.items():
        for clock, our, peer in zip(("wall", "CPU"), ours, peers, strict=True):
            if peer:
                print(f"{job:18} {clock:4} {our:6.1f} / {peer:6.1f} = {our / peer:4.2f}")


if __name__ == "__main__":
    main()
