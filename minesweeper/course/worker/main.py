"""The worker as the checks need it."""

import re
import sys
import warnings
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

from minesweeper.course.worker.edits import Editor
from minesweeper.course.worker.environment import (
    FILE_BYTES,
    MEMORY_BYTES,
    ScratchFolder,
    StudentEnvironment,
    limit_resources,
    refuse_changes_outside,
)
from minesweeper.course.worker.outline import outline
from minesweeper.course.worker.protocol import LAST_ERRORS, arguments
from minesweeper.course.worker.tracer import Tracer
from minesweeper.engine.contract import CELLS, FUNCTIONS, LOGIC_FILE
from minesweeper.engine.runner.pieces import Piece, needed_by, pieces_of
from minesweeper.engine.runner.worker import LOADING_STEPS, Reply, Worker, items_of, serve

Given = dict[str, Any]


class CheckWorker(Worker):
    most_printed = 2_000

    def __init__(self, folder: Path) -> None:
        super().__init__()
        warnings.simplefilter("ignore")
        self._folder, self._files = folder, ScratchFolder(folder)
        self._environment = StudentEnvironment()
        sys.argv[:] = [str(folder / LOGIC_FILE)]
        # The game has neighbours and openings of its own, which an answer must not borrow.
        for name in [name for name in sys.modules if name.partition(".")[0] == "minesweeper"]:
            sys.modules[name] = ModuleType(name)

    def renew(self) -> Reply:
        """The sandbox answers this with a new instance. Outside it, `load_afresh` has to do."""
        return {}

    def outline(self, source: str) -> Reply:
        return outline(pieces_of(source, LOGIC_FILE))

    def edits(self, source: str, function: str, ran: list[int]) -> Reply:
        return {"changes": Editor(source, function, set(ran)).changes()}

    def load_afresh(self, source: str, given: Given, seed: int, skip: list[int]) -> Reply:
        """Without the pieces on the lines to `skip`. The top level may read the score file."""
        self._environment.seed(seed)
        if "file" in given:
            self._files.clear()
            self._files.lay_out_scores(given["file"])
        pieces = [piece for piece in pieces_of(source, LOGIC_FILE) if piece.line not in skip]
        return self._load(LOGIC_FILE, pieces, LOADING_STEPS)

    def check(self, part: int, calls: list[dict[str, Any]]) -> Reply:
        """Make the calls in turn, up to one that has to be stopped."""
        outcomes = []
        for call in calls:
            outcomes.append(self._outcome(part, **call))
            if outcomes[-1].get("error", {}).get("kind") in LAST_ERRORS:
                break
        return {"outcomes": outcomes}

    def try_edits(
        self, source: str, edits: list[tuple[int, int, str]], part: int, call: dict[str, Any]
    ) -> Reply:
        """For each edit, load only what the part needs and make one call. The last stays loaded."""
        outcomes, steps = [], []
        for start, end, text in edits:
            pieces = pieces_of(source[:start] + text + source[end:], LOGIC_FILE)
            needed = needed_by(FUNCTIONS[part], pieces)
            line = source.count("\n", 0, start) + 1  # to turn it into a stray line mends nothing
            edited = [piece for piece in pieces if text and line in piece.lines]
            if broken := next((piece for piece in needed + edited if piece.error), None):
                outcomes.append({"error": {"kind": "syntax", "line": broken.error_line}})
                steps.append(0)
            else:
                loading = self._load(LOGIC_FILE, needed, LOADING_STEPS // 5)["steps"]
                outcomes.append(self._outcome(part, **call))
                steps.append(loading + outcomes[-1].pop("steps", 0))
        return {"outcomes": outcomes, "steps": steps}

    def _load(self, file: str, pieces: list[Piece], steps: int) -> Reply:
        self._environment.reset(self._folder)
        reply = super()._load(file, pieces, steps)
        for problem in reply["problems"]:
            self._make_repeatable(problem, "message")
        return reply

    def _outcome(
        self,
        part: int,
        given: Given,
        seed: int | None,
        steps: int,
        depth: int = 0,
        trace: str | None = None,
    ) -> Reply:
        """`depth` limits the recursion, and `trace` is a `Tracer`'s detail."""
        if seed is not None and part == 1:  # for the others, the seed at loading is enough
            self._environment.seed(seed)
        if "file" in given:
            _, error = self.program.run(self._files.lay_out_scores, [given["file"]], 1)
            if error:
                return {"error": error}
        if depth:
            self._environment.set_depth(depth)
        tracer = None if trace is None else Tracer(self.program, trace)
        passed = arguments(part, given)
        before = passed[0].copy() if part == 3 else None

        def is_judged(value: Any) -> bool:
            """Whether the first argument tells the judge anything. It is most of a reply."""
            if part == 2:
                return len(items_of(value) or ()) != CELLS
            return not value if part == 1 else part == 3 and passed[0] != before

        with tracer or nullcontext():
            reply = self.call(FUNCTIONS[part], passed, steps, needs_argument=is_judged)
        if tracer:
            reply["trace"] = tracer.report(items_of(reply.get("value")) or [])
        if "file" in given and "error" not in reply:
            effects, error = self.program.run(self._files.effects, [part == 5], 1)
            reply |= effects or {"error": error}
        self._make_repeatable(reply, "printed")
        self._make_repeatable(reply.get("error", {}), "message")
        return reply

    def _make_repeatable(self, facts: dict[str, Any], key: str) -> None:
        """Take out the folder and the addresses, which differ from run to run."""
        if facts.get(key):
            facts[key] = re.sub(r" at 0x\w+", "", facts[key].replace(str(self._folder), "."))


def serve_plainly() -> None:
    limit_resources(DATA=MEMORY_BYTES, FSIZE=FILE_BYTES, CORE=0)
    refuse_changes_outside(Path.cwd())
    serve(CheckWorker(Path.cwd()).answer)
