"""Runs student code in a child process, and reads back what each call did."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from minesweeper.course.child.limits import FILE_BYTES, NO_ROOM_STATUS

# The ways in which a call can take the whole child process with it.
STOPS = ("endless", "slow", "waiting", "memory", "died")
SILENT_SECONDS = 45  # the last resort, for a child that cannot even stop itself
MAX_TOP_LEVEL_STOPS = 5
MAX_STOPS_IN_PART = 2
MIN_FREE_BYTES = 4 * 2**20  # with less, a write may have failed where the student's code hid it

# An empty `minesweeper` package stands in for the real one, which would import the whole game.
START = f"""
import sys
package = sys.modules["minesweeper"] = type(sys)("minesweeper")
package.__path__ = [{str(Path(__file__).resolve().parents[1])!a}]
import importlib
importlib.import_module("minesweeper.course." + sys.argv.pop()).main(*sys.argv[1:])
"""


class ScratchError(OSError):
    """The temporary folder failed. That is no student's fault, so there are no marks."""


@dataclass(frozen=True)
class CallError:
    """`kind` is the name of an exception, one of STOPS, "syntax", "missing" or "test code"."""

    kind: str
    message: str = ""
    line: int | None = None
    names: list[str] = field(default_factory=list)  # what a failed statement would have defined


@dataclass(frozen=True)
class CallResult:
    """One call. Values are in the form of `child.calls.plain`."""

    value: Any = None
    argument: Any = None  # the first argument after the call
    file: str | None = None  # the score file after the call
    others: list[str] = field(default_factory=list)  # other files that appeared beside it
    unflushed: bool = False  # some of `file` was still waiting in a file left open
    full_path: str = ""  # these two are what it called the score file, if not by its name
    other_case: str = ""
    printed: str = ""
    error: CallError | None = None
    trace: dict[str, Any] | None = None


@dataclass
class Outline:
    """The file as a whole. See `child.source.outline`."""

    functions: dict[str, dict[str, Any]] = field(default_factory=dict)
    all_defs: dict[str, int] = field(default_factory=dict)
    loops: list[tuple[int, int, str]] = field(default_factory=list)
    working_loops: list[tuple[int, int, str]] = field(default_factory=list)  # not just printing
    clues: dict[str, dict[str, Any]] = field(default_factory=dict)  # by function
    seed_line: int | None = None
    table: int | None = None


def items_of(value: Any) -> list[Any] | None:
    """The items of a list, a set or the like; None for anything else."""
    return value.get("items") if isinstance(value, dict) and value["kind"] != "dict" else None


def show(value: Any, most: int = 8) -> str:
    """A value much as Python would print it, cut short."""
    if not isinstance(value, dict):
        return repr(value)
    items = items_of(value)
    brackets = {"list": "[]", "tuple": "()", "set": "{}"}.get(value["kind"])
    if items is None or brackets is None:
        return f"<{value['kind']}>"
    texts = [show(item, 4) for item in items[:most]] + ["..."] * (len(items) > most)
    return brackets[0] + ", ".join(texts) + brackets[1] if items else f"an empty {value['kind']}"


@dataclass(eq=False)
class Batch:
    """Calls of one function. They end at the first error, so `outcomes` may fall short."""

    part: int
    inputs: list[dict[str, Any]]
    seed: int = 0
    fresh: bool = False  # load the file anew for each call, not once for the part
    traced: bool = False
    recorded: str = ""  # "calls" or "lines": the steps that `child.recorder` is to note
    outcomes: list[CallResult] = field(default_factory=list)

    @property
    def error(self) -> CallError | None:
        return self.outcomes[-1].error if self.outcomes else None

    @property
    def finished(self) -> bool:
        return bool(self.error) or len(self.outcomes) == len(self.inputs)

    @property
    def stopped(self) -> bool:
        return not self.finished or bool(self.error and self.error.kind in STOPS)


class Runner:
    """Runs one file, and learns its outline and the problems at its top level on the way."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._load_problems: list[CallError] = []
        self._skipped: list[CallError] = []
        self._began = False
        self.outline = Outline()

    @property
    def problems(self) -> list[CallError]:
        return sorted(self._load_problems + self._skipped, key=lambda problem: problem.line or 0)

    def run(self, batches: list[Batch]) -> None:
        """Fill in the outcomes, with as many children as that takes."""
        waiting = batches
        while waiting:
            first_part = waiting[0].part
            error, loading, printed = self._read_log(self.run_child(waiting), waiting)
            waiting = [batch for batch in waiting if not batch.finished]
            if not waiting:
                break
            part = [batch for batch in batches if batch.part == waiting[0].part]
            others = [batch for batch in waiting if batch not in part]
            if loading and len(self._skipped) < MAX_TOP_LEVEL_STOPS:
                self._skipped.append(CallError(error.kind, line=loading))
            elif loading or not self._began:  # no call will ever be reached
                for batch in waiting:
                    batch.outcomes.append(CallResult(error=error))
                break
            elif error.kind in ("died", "memory") and part[0].part != first_part:
                for batch in part:  # an earlier part may be to blame, so this one starts anew
                    batch.outcomes.clear()
                waiting = part + others
            else:
                waiting[0].outcomes.append(CallResult(error=error, printed=printed))
                waiting = others if _hopeless(part, error) else waiting[1:]

    def _read_log(self, log: bytes, batches: list[Batch]) -> tuple[CallError, int | None, str]:
        """Returns why the log ends, the top-level line that it ends on, and the last prints."""
        error, loading = CallError("died"), None
        unfinished = iter(batches)
        batch = next(unfinished)
        with suppress(ValueError, TypeError, KeyError, StopIteration):  # a torn or spoilt line
            for event, facts in map(json.loads, log.splitlines()):
                if event == "outline":
                    self.outline, self._began = Outline(**facts), True
                elif event == "statement":
                    loading = facts["line"]
                elif event == "loaded":
                    loading = None
                    self._load_problems = [CallError(**problem) for problem in facts["problems"]]
                elif event == "outcome":
                    raised = facts.pop("error", None)
                    batch = next(unfinished) if batch.finished else batch
                    batch.outcomes.append(CallResult(**facts, error=raised and CallError(**raised)))
                elif event == "stopped":
                    error = CallError(facts["kind"], line=self._loop_around(facts["lines"]))
                    return error, loading, facts["printed"]
        return error, loading, ""

    def _loop_around(self, stack: list[int]) -> int | None:
        """The outermost loop that was running, a while loop if there is one."""
        loops = [
            (kind != "while loop", first)
            for line in reversed(stack)
            for first, last, kind in self.outline.loops
            if first <= line <= last
        ]
        return min(loops, key=lambda loop: loop[0])[1] if loops else None

    def run_child(self, batches: list[Batch], entry: str = "child.main", **more: Any) -> bytes:
        with _scratch() as name:
            request, log, folder = (Path(name, leaf) for leaf in ("request", "log", "project"))
            folder.mkdir()
            log.touch()
            orders = {
                "source": self.source,
                "skip": [problem.line for problem in self._skipped],
                "batches": [vars(batch) for batch in batches],
            }
            request.write_text(json.dumps(orders | more), encoding="ascii")
            child = subprocess.Popen(
                [sys.executable, "-c", START, request, log, entry],
                cwd=folder,
                env=_environment(folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            try:
                _wait(child, log)
            finally:
                _kill(child)
            if child.returncode == NO_ROOM_STATUS and log.stat().st_size < FILE_BYTES:
                raise OSError(errno.ENOSPC, "there is no room for more")
            with suppress(OSError):
                return log.read_bytes()
            return b""


@contextmanager
def _scratch() -> Iterator[str]:
    """A temporary folder that had room from start to end."""
    try:
        with tempfile.TemporaryDirectory(prefix="minesweeper-", ignore_cleanup_errors=True) as name:
            _require_room()
            yield name
            _require_room()
    except OSError as error:
        raise ScratchError(
            f"the checks cannot run in the temporary folder {tempfile.tempdir or ''}: "
            f"{error.strerror}. Nothing was marked. Free some space there, or set TMPDIR to "
            "another folder."
        ) from error


def _require_room() -> None:
    if (free := shutil.disk_usage(tempfile.gettempdir()).free) < MIN_FREE_BYTES:
        raise OSError(errno.ENOSPC, f"it is full, with {free // 1000:,} kB free")


def _hopeless(part: list[Batch], error: CallError) -> bool:
    """Whether a part that has just been stopped should be given up."""
    answered = any(batch.outcomes and not batch.outcomes[0].error for batch in part)
    stops = sum(batch.finished and batch.stopped for batch in part)
    return not answered or stops == MAX_STOPS_IN_PART or error.kind == "slow"


def _environment(folder: Path) -> dict[str, str]:
    """The same on every machine: UTF-8 files, a fixed order in sets, scratch files kept inside."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("PYTHON") or name in ("PYTHONHOME", "PYTHONUSERBASE")
    }
    return kept | {
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "TMPDIR": str(folder),
    }


def _wait(child: "subprocess.Popen[bytes]", log: Path) -> None:
    """Wait for as long as the log keeps growing."""
    waiter = threading.Thread(target=child.wait, daemon=True)  # wait(timeout) would poll
    waiter.start()
    size = -1
    with suppress(OSError):
        while waiter.is_alive() and size != (size := log.stat().st_size):
            waiter.join(SILENT_SECONDS)


def _kill(child: "subprocess.Popen[bytes]") -> None:
    """End the child, along with any program that it started."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
