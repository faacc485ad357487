"""Replaces the results in `--out` all at once or not at all, and keeps the last few.

They are written to a hidden folder first. Renaming that folder decides the matter; what is left
needs no room on the disk, and the next run finishes it if this one is stopped.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from minesweeper.course.marking import adjustments, reports, stored_class, viva
from minesweeper.course.marking.summary import FEEDBACK
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import writing

PREVIOUS = "previous"
RUNS_KEPT = 5  # under PREVIOUS
RESULTS = (
    *reports.TABLES,
    reports.CLASS_PAGE,
    stored_class.FILE_NAME,
    *("moodle-upload.csv", "canvas-upload.csv", reports.MOODLE_FEEDBACK),
    *(FEEDBACK, "similar", viva.FOLDER),
)
_WRITING, _WRITTEN, _MOVING_IN = ".writing", ".written", ".moving-in"
_LOCK = ".lock"


def paths_in(out: Path) -> list[Path]:
    """What a rerun must not take for submissions, if the results lie among them."""
    return [out, *(out / name for name in (*RESULTS, PREVIOUS, _LOCK, adjustments.FILE_NAME))]


@contextmanager
def owned(out: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it. The lock dies with its process."""
    lock = FileLock(out / _LOCK, timeout=0)
    with writing(out):
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file, and --out needs a folder")
        is_new = not out.exists()
        out.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is marking into {out}: wait for it to end") from None
    try:
        yield
    finally:
        with suppress(OSError):  # a run that wrote nothing leaves no new folder
            if is_new and list(out.iterdir()) == [out / _LOCK]:
                (out / _LOCK).unlink()  # while it is ours; Windows does this on release
        lock.release()
        if is_new:
            with suppress(OSError):
                out.rmdir()


def prepare(out: Path) -> None:
    """Find out before the marking, not after it, that the results cannot be written."""
    with writing(out):
        for path in (out / name for name in RESULTS):
            if path.is_file():
                path.open("ab").close()  # Excel locks a file that it has open


def next_previous(out: Path) -> Path:
    """Where the results that are there now will be kept."""
    return out / PREVIOUS / str(_last_previous(out) + 1)


def replace_results(out: Path, files: Iterable[tuple[str, bytes]]) -> None:
    prepare(out)
    draft = out / _WRITING
    shutil.rmtree(draft, ignore_errors=True)
    with writing(out):
        try:
            for name, content in files:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            for own in (out / FEEDBACK).glob("*"):  # the instructor's
                if own.is_file() and not (
                    reports.is_ours(own) or (draft / FEEDBACK / own.name).exists()
                ):
                    shutil.copy2(own, draft / FEEDBACK)
            if any((out / name).exists() for name in RESULTS):
                next_previous(out).mkdir(parents=True)
            draft.rename(out / _WRITTEN)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    finish_replacing(out)
    for run in _previous_runs(out)[:-RUNS_KEPT]:
        shutil.rmtree(run, ignore_errors=True)  # what stays is tried again by the next run


def finish_replacing(out: Path) -> None:
    """Safe to repeat, and does nothing unless whole new results are waiting."""
    with writing(out):
        if (out / _WRITTEN).is_dir():
            for name in RESULTS:
                if (out / name).exists():
                    (out / name).rename(out / PREVIOUS / str(_last_previous(out)) / name)
            (out / _WRITTEN).rename(out / _MOVING_IN)
        if (out / _MOVING_IN).is_dir():
            for path in list((out / _MOVING_IN).iterdir()):
                path.rename(out / path.name)
            (out / _MOVING_IN).rmdir()


def _previous_runs(out: Path) -> list[Path]:
    """The oldest first."""
    runs = (it for it in (out / PREVIOUS).glob("*") if it.name.isdecimal())
    return sorted(runs, key=lambda it: int(it.name))


def _last_previous(out: Path) -> int:
    return max((int(it.name) for it in _previous_runs(out)), default=0)
