"""The child's work: load the file, make the calls it is asked to, and log what happens.

The log is a file of JSON lines. What the student prints is a field of it, so no print can pass
for a result.
"""

import errno
import json
import os
import re
import sys
import warnings
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from minesweeper.course.child import calls
from minesweeper.course.child.files import ScratchFolder
from minesweeper.course.child.limits import (
    FIRST_CALL_SECONDS,
    NO_ROOM_STATUS,
    StudentEnvironment,
    Watchdog,
)
from minesweeper.course.child.recorder import RECORDING_SECONDS, Recorder
from minesweeper.course.child.source import is_test_code, names_bound, outline, read_statements
from minesweeper.course.child.tracing import Tracer
from minesweeper.engine.contract import CALL_SECONDS, FUNCTIONS, LOGIC_FILE

EXAMPLE_SCORE = "UPDATE_ME,2021-04-08,11,True\n"
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def main(request_path: str, log_path: str) -> None:
    warnings.simplefilter("ignore")
    # The game has neighbours and openings of its own, which an answer must not borrow.
    ours = [name for name in sys.modules if name.partition(".")[0] == "minesweeper"]
    for name in ours:
        sys.modules[name] = ModuleType(name)
    try:
        StudentProcess(json.loads(Path(request_path).read_bytes()), Path(log_path)).work()
    except OSError as error:
        os._exit(NO_ROOM_STATUS if error.errno in (*NO_ROOM, errno.EFBIG) else 1)
    os._exit(0)  # without waiting for threads or exit handlers that the student left


class StudentProcess:
    def __init__(self, request: dict[str, Any], log: Path) -> None:
        self._request = request
        self._log_file = log.open("ab")
        self._folder = Path.cwd()
        self._path = self._folder / LOGIC_FILE
        self._path.write_text(request["source"], encoding="utf-8")
        self._files = ScratchFolder(self._folder)
        sys.argv[:], sys.path[0] = [str(self._path)], str(self._folder)
        self._environment = StudentEnvironment(self._folder)
        self._watchdog = Watchdog(self._stop)
        self._statements, self._problems = read_statements(request["source"])
        self._loaded_before = False

    def work(self) -> None:
        self._log("outline", **outline([statement.node for statement in self._statements]))
        part = module = None
        for batch in self._request["batches"]:
            if batch["part"] != part:
                part, module = batch["part"], None
                self._watchdog.begin_part()
            for number, given in enumerate(batch["inputs"]):
                self._environment.seed(batch["seed"] + number)
                seconds = CALL_SECONDS if module else FIRST_CALL_SECONDS
                if batch["fresh"] or module is None:
                    module = self._load(given)
                self._watchdog.begin_call(RECORDING_SECONDS if batch["recorded"] else seconds)
                outcome = self._call(module, batch["part"], given, self._tracer(batch))
                self._log("outcome", **outcome)
                if "error" in outcome:
                    break

    def _load(self, given: dict[str, Any]) -> ModuleType:
        """Run the file one statement at a time, carrying on past any that fails."""
        self._environment.reset()
        self._files.clear()
        self._files.lay_out_scores({"file": EXAMPLE_SCORE} | given)  # the top level may read it
        module = sys.modules["game_logic"] = ModuleType("game_logic")
        module.__file__ = str(self._path)
        problems = list(self._problems)
        functions = {}
        for node, code in self._statements:
            if node.lineno in self._request["skip"]:
                continue
            if not self._loaded_before:
                self._log("statement", line=node.lineno)
            if problem := self._execute(node, code, module):
                problems.append({**problem, "line": node.lineno, "names": names_bound(node)})
            for name in FUNCTIONS.values():
                if callable(vars(module).get(name)):
                    functions[name] = vars(module)[name]
        vars(module).update(functions)  # test code such as `find_blanks = find_blanks(...)`
        if not self._loaded_before:
            self._log("loaded", problems=problems)
        self._loaded_before = True
        return module

    def _execute(self, node: Any, code: Any, module: ModuleType) -> dict[str, str] | None:
        if is_test_code(node):
            return {"kind": "test code"}
        self._watchdog.begin_call()
        self._printed()
        try:
            exec(code, vars(module))
        except BaseException as error:
            return {key: self._describe(error)[key] for key in ("kind", "message")}
        return {"kind": "test code"} if self._printed() else None

    def _tracer(self, batch: dict[str, Any]) -> Tracer | Recorder | None:
        def give_up(trace: dict[str, Any]) -> None:
            self._log("outcome", trace=trace)
            os._exit(0)

        if batch["recorded"]:
            return Recorder(self._request["source"], batch["recorded"] == "lines", give_up)
        return Tracer() if batch["traced"] else None

    def _call(
        self, module: ModuleType, part: int, given: dict[str, Any], tracer: Tracer | Recorder | None
    ) -> dict[str, Any]:
        function = vars(module).get(FUNCTIONS[part])
        if not callable(function):
            return {"error": {"kind": "missing"}}
        self._printed()
        args = calls.arguments(part, given)
        result = None
        try:
            self._files.lay_out_scores(given)
            with tracer or nullcontext():
                result = function(*args)
                value = calls.plain(result)  # a generator does its work only now
            outcome = {"value": value, **self._files.effects(given, args)}
        except BaseException as error:
            outcome = {"error": self._describe(error)}
        if tracer:
            outcome["trace"] = tracer.report(result)
        return {**outcome, "printed": self._printed()}

    def _printed(self) -> str:
        """What was printed since this was last asked."""
        return self._repeatable(self._environment.printout.take())

    def _repeatable(self, text: str) -> str:
        """Without the folder and the addresses, which differ from run to run."""
        return re.sub(r" at 0x\w+", "", text.replace(str(self._folder), "."))

    def _describe(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, MemoryError):
            error.__traceback__ = None  # frees the student's variables
            self._stop("memory", [])
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            os._exit(NO_ROOM_STATUS)
        lines = []
        step = error.__traceback__
        while step:
            if step.tb_frame.f_code.co_filename == LOGIC_FILE:
                lines.append(step.tb_lineno)
            step = step.tb_next
        message = ""
        if isinstance(error, RecursionError):  # where the stack happened to run out says nothing
            lines = [line for line, _ in Counter(lines).most_common(1)]
        else:
            with suppress(Exception):
                message = self._repeatable(str(error))[: calls.MAX_TEXT]
        return {
            "kind": type(error).__name__,
            "message": message,
            "line": lines[-1] if lines else None,
        }

    def _stop(self, reason: str, lines: list[int]) -> None:
        try:
            lines = list(dict.fromkeys(lines))
            self._log("stopped", kind=reason, lines=lines, printed=self._printed())
        finally:
            os._exit(1)

    def _log(self, event: str, **facts: Any) -> None:
        self._log_file.write(json.dumps([event, facts]).encode("ascii") + b"\n")
        self._log_file.flush()
