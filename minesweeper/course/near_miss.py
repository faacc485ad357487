"""Finds the one or two small edits that would make a failing part right: see docs/near-misses.md.

A worker lists the edits and runs each. They are judged here, so it never sees an answer.
"""

import re
from collections.abc import Iterator
from itertools import groupby, islice, zip_longest
from typing import Any, NamedTuple

from minesweeper.course.cases import Case, public_cases
from minesweeper.course.judges import JUDGES
from minesweeper.course.results import Edit
from minesweeper.course.runner import CallResult, Connection
from minesweeper.course.worker.edits import LEFTOVER, PRINT, RETURN, Change
from minesweeper.engine.contract import FUNCTIONS

MAX_CHARACTERS = 60_000
MAX_PROPOSALS = 3
UNWRITTEN = r'def \w+\(.*\):\s+("""[^"]*"""\s+)?raise NotImplementedError\s*\n(?=\S)'
# Work that is not the student's own is charged in steps too, roughly by the time that it takes.
ONE_EDIT_STEPS = 3_000_000
TWO_EDIT_STEPS = 2_400_000  # for both rounds together, though the second always gets a third
STEPS_PER_CALL = {1: 1_000, 2: 900, 3: 700, 4: 500, 5: 5_000, 6: 5_000}
STEPS_PER_EDIT = 4_000
EDITS_PER_REQUEST = 12
FIRST_EDITS = 2  # how many are built on, of the furthest and again of the likeliest


class Trial(NamedTuple):
    """How far a program got: 1 for each case passed, and a fraction for the one that it failed."""

    progress: float
    symptom: object = None  # None if it passed every case
    line: int = 0  # where it raised


def has_code(source: str) -> bool:
    """Whether a part that is not started may have its work elsewhere: not if all is stubs."""
    return "def " in re.sub(UNWRITTEN, "", source + "\n#")


def proposals(
    worker: Connection, source: str, part: int, failed: list[Case], most: int, effort: float
) -> Iterator[tuple[list[Edit], str]]:
    """Up to `most` edits that pass the public cases, with the text that they make."""
    public = public_cases()
    # Unseen cases guide the search only if no public one fails, so pytest and `mark` agree.
    unseen = [] if any(case in public.all for case in failed) else failed
    checks = (public.of(part, check) for check in JUDGES[part].checks)
    mixed = [case for row in zip_longest(*checks) for case in row if case]
    search = EditSearch(worker, source, part, unseen + mixed).run(most, effort)
    for changes in islice(search, MAX_PROPOSALS if len(source) <= MAX_CHARACTERS else 0):
        edits, text = list[Edit](), source
        for change in changes:
            mended = change.applied(text)
            added = text.count("\n") - source.count("\n")
            line = change.line - (added if edits and change.line > edits[0].line else 0)
            edits.append(Edit(max(1, line), change.kind, *_differing_lines(text, mended)))
            text = mended
        yield edits, text


def _differing_lines(before: str, after: str) -> tuple[str, str]:
    old, new = before.split("\n"), after.split("\n")
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    while old and new and old[0] == new[0]:
        del old[0], new[0]
    return "\n".join(old).expandtabs(4), "\n".join(new).expandtabs(4)


class EditSearch:
    """Tries edits, likeliest first, until the steps run out."""

    def __init__(self, worker: Connection, source: str, part: int, cases: list[Case]) -> None:
        self._worker, self._source, self._part = worker, source, part
        self._cases = list(enumerate(cases))  # each with its seed
        self._tried: set[int] = set()
        self._spent = 0

    def run(self, most: int, effort: float) -> Iterator[list[Change]]:
        before, changes = self._examine(self._source)
        leads: dict[object, tuple[Trial, Change]] = {}
        if before.progress > len(self._cases):
            effort = 1  # a fault that shows only over all the deals makes every trial dear
        for change, trial in self._trials(self._source, changes, ONE_EDIT_STEPS * effort):
            if trial.symptom is None:
                yield [change]
            elif _is_lead(before, change, trial):
                leads.setdefault(trial, (trial, change))
        if most < 2:
            return
        self._spent = min(self._spent, TWO_EDIT_STEPS * 2 // 3)
        pairs = self._pairs(list(leads.values()))
        for (first, source), run in groupby(pairs, key=lambda pair: pair[:2]):
            for second, trial in self._trials(source, [pair[2] for pair in run], TWO_EDIT_STEPS):
                if trial.symptom is None:
                    yield [first, second]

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
        trial = self._run(source, self._cases)
        if trial.symptom is None:
            return trial, []
        place = int(trial.progress)
        together = place == len(self._cases)
        failing = self._cases[:20] if together else [self._cases[place]]
        ran, passing = set[int](), set[int]()
        self._run(source, failing, ran)
        self._run(source, self._cases[: min(place, 3)], passing)
        if trial.symptom == "UnboundLocalError":  # the cause is an assignment further on
            ran.update(range(source.count("\n") + 2))
        if reorder and not together:
            self._cases.insert(0, self._cases.pop(place))
            trial = self._run(source, self._cases)

        def ranked(change: Change) -> Change:
            suspect = place > 0 and change.line in ran and change.line not in passing
            return change._replace(rank=change.rank - 3 * (change.line == trial.line) - 3 * suspect)

        self._worker.ask("renew")  # so that the student's code cannot suggest edits of its own
        listed = self._worker.ask("edits", source=source, function=FUNCTIONS[self._part], ran=ran)
        changes = [ranked(Change(*change)) for change in listed.get("changes", ())]
        self._spent += 100 * len(changes)
        return trial, sorted(changes, key=lambda change: change.rank)

    def _trials(
        self, source: str, changes: list[Change], budget: float
    ) -> Iterator[tuple[Change, Trial]]:
        """Most edits fail the case at the front, so they are tried on that one in bulk."""
        untried = (change for change in changes if self._is_new(change.applied(source)))
        while self._spent <= budget and (chosen := list(islice(untried, EDITS_PER_REQUEST))):
            self._spent += len(chosen) * (STEPS_PER_EDIT + len(source) // 8)
            firsts = self._first_outcomes(source, [change[3:] for change in chosen], self._cases[0])
            for change, outcome in zip(chosen, firsts, strict=False):
                trial = self._failure(0, self._cases[0][1], outcome)
                if not trial and self._spent > budget:
                    return
                trial = trial or self._run(change.applied(source), self._cases)
                # To spoil the syntax is no lead, but to uncover a later error is.
                if trial.symptom != "syntax" or trial.line > change.line:
                    yield change, trial

    def _is_new(self, source: str) -> bool:
        before = len(self._tried)
        self._tried.add(hash(source))
        return len(self._tried) > before

    def _first_outcomes(
        self, source: str, edits: list[Any], case: tuple[int, Case], trace: str | None = None
    ) -> list[CallResult]:
        call = _call(*case, trace)
        reply = self._worker.ask(
            "try_edits", source=source, edits=edits, part=self._part, call=call
        )
        self._charge(reply.get("steps", []))
        return list(map(CallResult.of, reply.get("outcomes") or [reply] * len(edits)))

    def _charge(self, steps: list[int]) -> None:
        weight = 4 if self._part in (1, 3) else 2
        self._spent += STEPS_PER_CALL[self._part] * len(steps) + weight * sum(steps)

    def _run(
        self, source: str, cases: list[tuple[int, Case]], ran: set[int] | None = None
    ) -> Trial:
        """Until the first failure. The lines that run are added to `ran`."""
        trace = None if ran is None else ""
        outcomes = self._first_outcomes(source, [(0, 0, "")], cases[0], trace) if cases else []
        for passed, (_, case) in enumerate(cases):
            if passed == len(outcomes):  # twice as many each time, as most trials fail early
                calls = [_call(*each, trace) for each in cases[passed : 2 * passed + 1]]
                outcomes += self._worker.check(self._part, calls)
                self._charge([outcome.steps for outcome in outcomes[passed:]])
            if ran is not None:
                ran.update((outcomes[passed].trace or {}).get("lines", ()))
            if trial := self._failure(passed, case, outcomes[passed]):
                return trial
        judge = JUDGES[self._part]
        for check in judge.checks if cases is self._cases else ():
            pairs = zip(cases, outcomes, strict=False)
            together = [outcome for (_, case), outcome in pairs if case.check == check]
            for finding in judge.judge_together(check, together):
                return Trial(len(cases) + 0.5 / len(finding.happened), finding.happened)
        return Trial(len(cases))

    def _failure(self, passed: int, case: Case, outcome: CallResult) -> Trial | None:
        if error := outcome.error:
            if error.kind == "syntax":
                return Trial(0, "syntax", error.line or 0)
            if case.optional and error.kind != "endless":
                return None
            endless = error.kind in ("endless", "RecursionError")
            return Trial(passed + 0.1, error.kind, 0 if endless else error.line or 0)
        if findings := list(JUDGES[self._part].judge(case, outcome)):
            worst = min(findings, key=lambda finding: finding.cost)
            nearness = 0.3 + 0.5 / (1 + len(worst.picture.wrong)) if worst.picture else 0.3
            nearness = 0.9 if worst.cost else nearness - 0.1 * (outcome.value is None)
            return Trial(passed + nearness, worst.happened)
        return None


def _is_lead(before: Trial, change: Change, after: Trial) -> bool:
    """Mending a crash or a wrong way out may seem a step back: it lets the other slip show."""
    if after == before or after.symptom == "syntax" != before.symptom:
        return False
    way_out = change.rank <= 1 and change.kind in (LEFTOVER, PRINT, RETURN)
    return after.progress > before.progress or bool(before.line) or way_out


def _call(seed: int, case: Case, trace: str | None) -> dict[str, Any]:
    """With the steps and the depth of calls that an ordinary solution stays within."""
    given, steps, depth = case.given, 80_000, 600
    if case.part == 1:
        steps, depth = 1_000 + 300 * given["number"], 320 + 6 * given["number"]
    elif case.part == 3:
        zeros = given["grid"].count("0")
        steps, depth = 1_500 + 600 * zeros, 320 + 12 * zeros
    elif "file" in given:
        steps = 2_000 + 2 * (given["file"] or "").count("\n") ** 2
    return {"given": given, "seed": seed, "steps": steps, "depth": depth, "trace": trace}
