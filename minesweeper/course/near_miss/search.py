"""The child's search: try edits on the public cases, likeliest first, until the steps run out."""

import gc
import json
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from operator import length_hint
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple
from zlib import crc32

from minesweeper.course.cases import Case
from minesweeper.course.child import calls
from minesweeper.course.child.files import ScratchFolder
from minesweeper.course.child.limits import StudentEnvironment, Watchdog
from minesweeper.course.judges import JUDGES
from minesweeper.course.near_miss.edits import LEFTOVER, PRINT, RETURN, Change, Editor
from minesweeper.course.near_miss.program import STEP, Program
from minesweeper.course.runner import CallResult
from minesweeper.engine.contract import FUNCTIONS, LOGIC_FILE

# Work that is not the student's own is charged in steps too, roughly by the time that it takes.
ONE_EDIT_STEPS = 5_000_000
TWO_EDIT_STEPS = 5_000_000  # for both rounds together, though the second always gets a third
LOADING_STEPS = 200_000
STEPS_PER_CALL = {1: 300, 2: 900, 3: 700, 4: 500, 5: 2_000, 6: 2_500}
STEPS_PER_CHARACTER = 4
SET_DEPTH = sys.setrecursionlimit  # the student's own is replaced by one that cannot lower it
FIRST_EDITS = 3  # how many are built on, of the furthest and again of the likeliest


class Trial(NamedTuple):
    """How far a program got: 1 for each case passed, and a fraction for the one that it failed."""

    progress: float
    symptom: object = None  # None if it passed every case
    line: int = 0  # where it raised


def main(request_path: str, log_path: str) -> None:
    warnings.simplefilter("ignore")
    for name in [name for name in sys.modules if name.partition(".")[0] == "minesweeper"]:
        sys.modules[name] = ModuleType(name)
    gc.freeze()  # so that the many collections look only at what the trials leave behind
    search = EditSearch(json.loads(Path(request_path).read_bytes()), Path(log_path))
    search.finish(search.run())


class EditSearch:
    def __init__(self, request: dict[str, Any], log: Path) -> None:
        self._source, self._part, self._most = request["source"], request["part"], request["most"]
        self._cases = [(seed, Case(**case)) for seed, case in request["cases"]]
        self._effort = request["effort"]
        self._tried = set(request["skip"])
        self._current = self._spent = 0
        self._log = log.open("ab", buffering=0)
        self._folder = Path.cwd()
        self._files = ScratchFolder(self._folder)
        self._environment = StudentEnvironment(self._folder)
        self._watchdog = Watchdog(lambda *_: self.finish([], self._current))
        self._module = ModuleType("game_logic")

    def finish(self, changes: list[Change], stopped_at: int = 0) -> None:
        """Log the edits, and the mark of the text that a further search should pass over."""
        report = {"changes": changes, "skip": self._current if changes else stopped_at}
        self._log.write(json.dumps(report).encode("ascii"))
        os._exit(0)

    def run(self) -> list[Change]:
        before, changes = self._examine(self._source)
        leads: dict[object, tuple[Trial, Change]] = {}
        # A fault that shows only over all the deals makes every trial dear.
        effort = 1 if before.progress > len(self._cases) else self._effort
        for change in changes:
            if self._spent > ONE_EDIT_STEPS * effort:
                break
            if trial := self._try(change, self._source):
                if trial.symptom is None:
                    return [change]
                if _is_lead(before, change, trial):
                    leads.setdefault(trial, (trial, change))
        if self._most < 2:
            return []
        self._spent = min(self._spent, TWO_EDIT_STEPS * 2 // 3)
        for first, source, second in self._pairs(list(leads.values())):
            if self._spent > TWO_EDIT_STEPS:
                break
            if (trial := self._try(second, source)) and trial.symptom is None:
                return [first, second]
        return []

    def _pairs(self, leads: list[tuple[Trial, Change]]) -> list[tuple[Change, str, Change]]:
        furthest = sorted(leads, key=lambda lead: -lead[0].progress)
        chosen = dict.fromkeys(furthest[:FIRST_EDITS] + leads[:FIRST_EDITS])
        pairs = []
        for place, (_, first) in enumerate(chosen):
            source = first.applied(self._source)
            for second in self._examine(source, reorder=not place)[1]:
                pairs.append((second.rank + 1.5 * min(place, FIRST_EDITS), first, source, second))
        return [pair[1:] for pair in sorted(pairs, key=lambda pair: pair[0])]

    def _examine(self, source: str, reorder: bool = True) -> tuple[Trial, list[Change]]:
        """Watch a failing program, and list its edits. The failing case goes to the front."""
        program = Program(source, FUNCTIONS[self._part])
        trial = self._run(program, self._cases)
        if trial.symptom is None:
            return trial, []
        place = int(trial.progress)
        together = place == len(self._cases)
        failing = self._cases[:20] if together else [self._cases[place]]
        passing = self._lines(program, self._cases[: min(place, 3)]) if place else None
        ran = self._lines(program, failing)
        if trial.symptom is UnboundLocalError:  # the cause is an assignment further on
            ran.update(line for piece in program.needed for line in piece.lines)
        if reorder and not together:
            self._cases.insert(0, self._cases.pop(place))
            trial = self._run(program, self._cases)

        def ranked(change: Change) -> Change:
            suspect = passing is not None and change.line in ran and change.line not in passing
            return change._replace(rank=change.rank - 3 * (change.line == trial.line) - 3 * suspect)

        self._watchdog.begin_call()
        changes = list(map(ranked, Editor(program, ran).changes()))
        self._spent += 100 * len(changes)
        return trial, sorted(changes, key=lambda change: change.rank)

    def _lines(self, program: Program, cases: list[tuple[int, Case]]) -> set[int]:
        lines = set()

        def note(frame: FrameType, event: str, arg: object) -> Any:
            if frame.f_code.co_filename != LOGIC_FILE:
                return None
            lines.add(frame.f_lineno)
            return note

        sys.settrace(note)
        self._run(program, cases)
        sys.settrace(None)
        return lines

    def _try(self, change: Change, source: str) -> Trial | None:
        source = change.applied(source)
        self._current = crc32(source.encode())
        if self._current in self._tried:
            return None
        self._tried.add(self._current)
        self._watchdog.begin_call()
        program = Program(source, FUNCTIONS[self._part])
        edited = [piece for piece in program.pieces if change.line in piece.lines]
        self._spent += sum(STEPS_PER_CHARACTER * len(p.text) for p in edited) + len(source) // 8
        trial = self._run(program, self._cases)
        # An edit that only spoils the syntax is no lead, but one that uncovers a later error is.
        return None if any(0 < piece.error_line <= change.line for piece in edited) else trial

    def _run(self, program: Program, cases: list[tuple[int, Case]]) -> Trial:
        if broken := next((piece for piece in program.needed if piece.error), None):
            return Trial(0, "syntax", broken.error_line)
        judge = JUDGES[self._part]
        outcomes: dict[str, list[CallResult]] = {}
        self._load(program)
        for passed, (seed, case) in enumerate(cases):
            try:
                outcome = self._call(seed, case)
            except BaseException as error:
                if case.optional and not isinstance(error, StopIteration):
                    continue
                endless = isinstance(error, StopIteration | RecursionError)
                return Trial(passed + 0.1, type(error), 0 if endless else _line_of(error))
            outcomes.setdefault(case.check, []).append(outcome)
            if findings := list(judge.judge(case, outcome)):
                worst = min(findings, key=lambda finding: finding.cost)
                nearness = 0.3 + 0.5 / (1 + len(worst.picture.wrong)) if worst.picture else 0.3
                nearness = 0.9 if worst.cost else nearness - 0.1 * (outcome.value is None)
                return Trial(passed + nearness, worst.happened)
        for check, results in outcomes.items() if cases is self._cases else ():
            for finding in judge.judge_together(check, results):
                return Trial(len(cases) + 0.5 / len(finding.happened), finding.happened)
        return Trial(len(cases))

    def _load(self, program: Program) -> None:
        self._environment.reset()
        self._files.clear()
        self._files.lay_out_scores(self._cases[0][1].given)  # the top level may read it
        self._environment.seed(0)
        self._module = sys.modules["game_logic"] = ModuleType("game_logic")
        self._module.__file__ = str(self._folder / LOGIC_FILE)
        steps = self._allow(LOADING_STEPS)
        for piece in program.needed:
            with suppress(BaseException):  # as in the checks, the rest is run without it
                exec(piece.code or "", vars(self._module))
        self._spent += 2 * (LOADING_STEPS - length_hint(steps))

    def _call(self, seed: int, case: Case) -> CallResult:
        self._watchdog.begin_call()
        if self._part == 1:
            self._environment.seed(seed)
        allowed, depth = _limits(case)
        steps, args = self._allow(allowed), calls.arguments(self._part, case.given)
        self._files.lay_out_scores(case.given)
        limit = sys.getrecursionlimit()
        SET_DEPTH(depth)
        try:
            value = calls.plain(getattr(self._module, FUNCTIONS[self._part])(*args))
        finally:
            SET_DEPTH(limit)
            used = allowed - length_hint(steps)
            self._spent += STEPS_PER_CALL[self._part] + used * (4 if self._part in (1, 3) else 1)
        return CallResult(value, **self._files.effects(case.given, args))

    def _allow(self, steps: int) -> Iterator[int]:
        countdown = iter(range(steps, 0, -1))
        setattr(self._module, STEP, countdown.__next__)
        return countdown


def _is_lead(before: Trial, change: Change, after: Trial) -> bool:
    """Mending a crash or a wrong way out may seem a step back: it lets the other slip show."""
    if after == before or after.symptom == "syntax" != before.symptom:
        return False
    way_out = change.rank <= 1 and change.kind in (LEFTOVER, PRINT, RETURN)
    return after.progress > before.progress or bool(before.line) or way_out


def _limits(case: Case) -> tuple[int, int]:
    """The steps and the depth of calls that even a clumsy solution stays within."""
    given = case.given
    match case.part:
        case 1:
            return 1_000 + 300 * given["number"], 320 + 6 * given["number"]
        case 3:
            return 1_500 + 600 * len(case.expected), 320 + 12 * len(case.expected)
        case 2 | 4:
            return 80_000, 600
    return 2_000 + 2 * (given["file"] or "").count("\n") ** 2, 600


def _line_of(error: BaseException) -> int:
    line, step = 0, error.__traceback__
    while step:
        line = step.tb_lineno if step.tb_frame.f_code.co_filename == LOGIC_FILE else line
        step = step.tb_next
    return line
