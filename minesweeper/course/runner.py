"""Has a worker run student code, and reads back what each call did.

The host here is a plain child process; `sandbox` has the other.
"""

import difflib
import errno
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from minesweeper.course.cases import steps_for
from minesweeper.course.worker.protocol import LAST_ERRORS
from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.runner.child import Child, Ended
from minesweeper.engine.runner.worker import Reply, items_of

STOPS = ("endless", "MemoryError", "disk", "died")  # the ways in which a call has to be stopped
MAX_STOPS_IN_PART = 2
CALLS_PER_REQUEST = 16
REQUEST_SECONDS = 20  # these two are the last resort, and give no mark
PART_SECONDS = 120
EXAMPLE_SCORE = "UPDATE_ME,2021-04-08,11,True\n"
GAME_MODULES = ("minesweeper", "gui", "main", "game_logic")
PLAIN_WORKER = "minesweeper.course.worker.main:serve_plainly"
MIN_FREE_BYTES = 4 * 2**20
# The statuses with which the sandbox says that the student's code ended it, and how.
ENDINGS = {101: "died", 102: "RecursionError", 103: "disk"}


class Held(Exception):
    """What happened was the machine's doing, or may have been. The message says what it was."""


@dataclass(frozen=True)
class CallError:
    """`kind` is the name of an exception, one of STOPS, "syntax", "missing" or "test code"."""

    kind: str
    message: str = ""
    line: int | None = None
    names: list[str] = field(default_factory=list)  # what a failed statement would have defined
    file_problem: str = ""

    @property
    def lacking(self) -> str:
        """What the code needed that another machine may have, if that is why it failed."""
        if facility := re.search(r"new (thread)$|does not support (process)es", self.message):
            return f"a new {facility[1] or facility[2]}"
        module = re.match(r"No module named '(\w+)", self.message)
        if not module or module[1] in GAME_MODULES:
            return ""
        name, standard = module[1], sys.stdlib_module_names
        is_close = difflib.get_close_matches(name.lower(), standard, 1, 0.8)
        return "" if is_close and name not in standard else name  # a misspelling is a mistake

    @property
    def stops_the_game(self) -> bool:
        """Of a problem at the top level."""
        return self.kind != "test code" and not self.lacking


class CallResult(NamedTuple):
    """One call. Values are in the form of `worker.plain`."""

    value: Any = None
    argument: Any = None  # the first argument after the call
    file: str | None = None  # the score file after the call
    others: Sequence[str] = ()  # other files that appeared beside it
    unflushed: bool = False  # some of `file` was still waiting in a file left open
    full_path: str = ""  # these two are what it called the score file, if not by its name
    other_case: str = ""
    printed: str = ""
    warnings: str = ""
    steps: int = 0
    error: CallError | None = None
    trace: dict[str, Any] | None = None

    @classmethod
    def of(cls, reply: Reply) -> "CallResult":
        error: Any = reply.get("error") and CallError(**reply["error"])
        return cls(**reply | {"error": error})


@dataclass
class Outline:
    """The file as a whole. See `worker.outline`."""

    functions: dict[str, dict[str, Any]] = field(default_factory=dict)
    all_defs: dict[str, int] = field(default_factory=dict)
    loops: list[tuple[int, str]] = field(default_factory=list)  # that do more than print
    used: dict[str, list[int]] = field(default_factory=dict)  # the lines that each part needs
    long_tries: list[tuple[int, int]] = field(default_factory=list)  # from `try` to `except`
    clues: dict[str, dict[str, Any]] = field(default_factory=dict)  # by function
    seed_line: int | None = None
    table: int | None = None
    unknown_hints: list[str] = field(default_factory=list)

    def is_placeholder(self, function: str) -> bool:
        return bool(self.functions.get(function, {}).get("empty"))


def show(value: Any, most: int = 8) -> str:
    """A value much as Python would print it, cut short."""
    if not isinstance(value, dict):
        return repr(value)
    items = items_of(value)
    brackets = {"list": "[]", "tuple": "()", "set": "{}"}.get(value["kind"])
    if items is None or brackets is None:
        return f"<{value['kind']}>"
    texts = [show(item, 4) for item in items[:most]]
    if len(items) > most:
        texts.append("...")
    return brackets[0] + ", ".join(texts) + brackets[1] if items else f"an empty {value['kind']}"


@dataclass(eq=False)
class Batch:
    """Calls of one function. They end at one that is stopped, so `outcomes` may fall short."""

    part: int
    inputs: list[dict[str, Any]]
    seed: int = 0
    fresh: bool = False  # load the file anew for each call, not once for the part
    trace: str | None = None  # the detail that `worker.tracer` is to note
    outcomes: list[CallResult] = field(default_factory=list)

    @property
    def error(self) -> CallError | None:
        """The first."""
        return next((outcome.error for outcome in self.outcomes if outcome.error), None)

    def _ends_in(self, kinds: tuple[str, ...]) -> bool:
        return any(last.error and last.error.kind in kinds for last in self.outcomes[-1:])

    @property
    def finished(self) -> bool:
        return self._ends_in(STOPS + LAST_ERRORS) or len(self.outcomes) == len(self.inputs)

    @property
    def stopped(self) -> bool:
        return not self.finished or self._ends_in(STOPS)


class HostError(OSError):
    """The checks cannot run at all. That is no student's fault, so there are no marks."""


class WorkerHost:
    """It stops accidents, such as a full path to a real file. It does not stop attacks."""

    where = "on this machine"

    def __init__(self, scratch: Path | None = None) -> None:
        """The workers' folders are made in `scratch`, by default the temporary folder."""
        self._scratch = scratch
        self._folders: dict[Child, Path] = {}

    def start(self) -> Child:
        self.require_room()
        folder = None
        try:
            folder = Path(tempfile.mkdtemp(prefix="minesweeper-", dir=self._scratch)).resolve()
            child = self._child_in(folder)
        except (OSError, Ended) as error:
            if folder:
                remove_folder(folder)
            raise HostError(f"the checks cannot start: {error}. Nothing was marked.") from error
        self._folders[child] = folder
        return child

    def release(self, child: Child) -> None:
        child.close()
        remove_folder(self._folders.pop(child))

    def require_room(self) -> None:
        place = self._scratch or tempfile.gettempdir()
        if (free := shutil.disk_usage(place).free) < MIN_FREE_BYTES:
            raise HostError(
                f"the checks cannot run in the temporary folder {place}: it is full, with "
                f"{free // 1000:,} kB free. Nothing was marked. Free some space there, or set "
                "TMPDIR to another folder."
            )

    def _child_in(self, folder: Path) -> Child:
        project = folder / "project"
        project.mkdir()
        same_everywhere = {"PYTHONHASHSEED": "0", "PYTHONOPTIMIZE": "", "OPENBLAS_NUM_THREADS": "1"}
        return Child(PLAIN_WORKER, folder=project, TMPDIR=str(project), **same_everywhere)


PLAIN = WorkerHost()


def remove_folder(folder: Path) -> None:
    with suppress(RecursionError):  # folders within folders, a thousand deep
        shutil.rmtree(folder, ignore_errors=True)


class Connection:
    """One worker, for as long as one file is being checked. It is started again if it ends."""

    def __init__(self, host: WorkerHost = PLAIN) -> None:
        self.host = host
        self._child: Child | None = None
        self.restart_clock()

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *error: object) -> None:
        if self._child:
            self.host.release(self._child)
        self.host.require_room()  # or a write may have failed where the student's code hid it

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + PART_SECONDS

    def ask(self, method: str, **request: Any) -> Reply:
        """If the code takes the worker with it, the reply is only an "error"."""
        self._child = self._child or self.host.start()
        seconds = min(REQUEST_SECONDS, self._deadline - time.monotonic())
        try:
            return self._child.ask(method, seconds, **request)
        except Ended as end:
            self.host.release(self._child)
            self._child = None
            if end.status in ENDINGS:
                return {"error": {"kind": ENDINGS[end.status]}}
            if not end.timed_out:
                raise Held("The process that ran it ended without an answer.") from None
            raise Held(
                "It was stopped by the clock: the machine stalled, or one operation never ends."
            ) from None

    def check(self, part: int, calls: list[dict[str, Any]]) -> list[CallResult]:
        """Outcomes up to one that was stopped. If the worker is lost, there is only that error."""
        reply = self.ask("check", part=part, calls=calls)
        return list(map(CallResult.of, reply.get("outcomes") or [reply]))


class Runner:
    """Runs one file. Its outline is read before any of it runs, so it cannot forge that."""

    def __init__(self, source: str, worker: Connection) -> None:
        self.source, self.worker = source, worker
        self._skip: list[int] = []
        self._is_loaded = False
        worker.ask("renew")
        facts = worker.ask("outline", source=source)
        self.outline = Outline() if "error" in facts else Outline(**facts)
        self.problems = self.load({"file": EXAMPLE_SCORE}, 0)  # the whole of it, as the game would
        skipped = ("test code", *STOPS)
        self._skip = [problem.line or 0 for problem in self.problems if problem.kind in skipped]

    def run(self, batches: list[Batch]) -> None:
        """Fill in the outcomes of one part's batches. They share a module, as in the game."""
        self._is_loaded = False
        for batch in batches:
            at_once = 1 if batch.fresh else CALLS_PER_REQUEST
            while not batch.finished:
                outcomes = self._next_outcomes(batch, at_once)
                if not self.worker.is_running and at_once > 1:
                    at_once = 1  # again, to learn which call it was
                else:
                    batch.outcomes += outcomes
            for error in filter(None, (outcome.error for outcome in batch.outcomes)):
                self._hold_if_not_its_fault(error, FUNCTIONS[batch.part])
            if batch.stopped and _is_hopeless(batches):
                return

    def _next_outcomes(self, batch: Batch, count: int) -> list[CallResult]:
        done = len(batch.outcomes)
        calls: list[dict[str, Any]] = [
            {
                "given": given,
                "seed": seed,
                "steps": steps_for(batch.part, given),
                "trace": batch.trace,
            }
            for seed, given in enumerate(batch.inputs[done : done + count], batch.seed + done)
        ]
        if batch.fresh or not (self._is_loaded and self.worker.is_running):
            problems = self.load(batch.inputs[done], batch.seed + done)
            if not self.worker.is_running:
                return [CallResult(error=problems[0])]
            calls[0]["seed"] = None  # so that a seed which the file sets for itself shows
        outcomes = self.worker.check(batch.part, calls)[: len(calls)]
        error = outcomes[-1].error
        self._is_loaded = not (error and error.kind in STOPS)
        return outcomes

    def load(self, given: dict[str, Any], seed: int) -> list[CallError]:
        """Afresh and, after the first time, without test code or what had to be stopped."""
        reply = self.worker.ask(
            "load_afresh", source=self.source, given=given, seed=seed, skip=self._skip
        )
        return [CallError(**problem) for problem in reply.get("problems", [reply.get("error")])]

    def cause_of(self, error: CallError, function: str) -> CallError | None:
        """The top-level statement whose failure left a name undefined."""
        unknown = re.match(r"name '(\w+)' is not defined", error.message)
        if not unknown and error.kind != "missing":
            return None
        wanted = {unknown[1], "*"} if unknown else {function}
        failed = (problem for problem in self.problems if problem.kind != "test code")
        return next((problem for problem in failed if wanted & set(problem.names)), None)

    def _hold_if_not_its_fault(self, error: CallError, function: str) -> None:
        if error.file_problem.startswith(os.strerror(errno.ENOSPC)):
            raise Held("There was no room to write to the temporary folder.")
        for _ in self.problems:  # as when a table could not be made for want of the library
            error = self.cause_of(error, function) or error
        if error.lacking:
            raise Held(f"It needs {error.lacking}, which is not there {self.worker.host.where}.")


def _is_hopeless(part: list[Batch]) -> bool:
    """Whether a part that has just been stopped should be given up."""
    answered = any(batch.outcomes and not batch.outcomes[0].error for batch in part)
    stops = sum(batch.finished and batch.stopped for batch in part)
    return not answered or stops == MAX_STOPS_IN_PART
