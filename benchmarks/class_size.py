"""What `mark` takes besides running students' files, in classes of 30, 300 and 3,000.

Run from the project's folder as `python -m benchmarks.class_size`. No file is run on the clock:
each gets the report of one of a dozen real files, and no viva. The class is a Moodle download with
its worksheet.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import redirect_stdout
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

SAMPLES = 12
JOBS = {
    "first run": ["class.zip"],
    "adjustments": ["class.zip"],
    "--add one": ["late.py", "--add"],
}
SHEET = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"


def write_class(folder: Path, size: int) -> None:
    from benchmarks.similarity import large_class

    *sources, late = large_class(size + 1).values()
    (folder / "late.py").write_text(late, encoding="utf-8")
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n, source in enumerate(sources):
            archive.writestr(f"Student {n}_{n}_assignsubmission_file/game_logic.py", source)
    rows = (f"Participant {n},Student {n},Submitted,,100.00,-,\n" for n in range(size))
    (folder / "sheet.csv").write_text(SHEET + "".join(rows), encoding="utf-8")
    rows = (f"Student {n},,-6,Late\n" for n in range(0, size, 10))
    (folder / "typed.csv").write_text("name,part,marks,reason\n" + "".join(rows), encoding="utf-8")
    samples = import_module("tests.course.gallery").sections("classes/held-out.txt")
    for n, (_, source) in enumerate(islice(samples, SAMPLES)):
        (folder / f"sample{n}.py").write_text(source, encoding="utf-8")


def time_jobs(out: Path) -> dict[str, float]:
    """CPU seconds of this process, on the class in the working folder."""
    from minesweeper.cli import main
    from minesweeper.course.checker import check_file

    reports = cycle([check_file(f"sample{n}.py") for n in range(SAMPLES)])
    patch("minesweeper.course.marking.marker.check_file", lambda *_, **__: next(reports)).start()
    patch("minesweeper.course.marking.viva.questions_on", lambda *_: []).start()
    seconds = {}
    for job, arguments in JOBS.items():
        started = time.process_time()
        with redirect_stdout(io.StringIO()):
            if main(["mark", *arguments, "--gradebook", "sheet.csv", "--out", str(out)]):
                sys.exit(f"{job} failed")
        seconds[job] = time.process_time() - started
        (out / "adjustments.csv").write_bytes(Path("typed.csv").read_bytes())
    return seconds


def timed_in(folder: Path) -> dict[str, float]:
    command = [sys.executable, __file__, "--out", tempfile.mkdtemp(dir=folder)]
    environment = os.environ | {"PYTHONPATH": str(Path.cwd())}
    return dict(json.loads(subprocess.check_output(command, cwd=folder, env=environment)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300, 3000])
    parser.add_argument("--out", type=Path, help=argparse.SUPPRESS)  # given to the child process
    args = parser.parse_args()
    if args.out:
        print(json.dumps(time_jobs(args.out)))
        return
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as name:
            write_class(Path(name), size)
            ours = timed_in(Path(name))
        for job, our in ours.items():
            print(f"{size:5} {job:12} {our:6.2f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
