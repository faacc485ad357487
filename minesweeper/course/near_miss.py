"""Finds the one small edit that would make a failing part right: see docs/marking.md.

A worker lists the edits and runs each. They are judged here, so it never sees an answer.
"""

import re
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from typing import Any

from minesweeper.course.cases import Case, public_cases
from minesweeper.course.judges import JUDGES
from minesweeper.course.results import Edit
from minesweeper.course.runner import CallResult, Connection
from minesweeper.course.worker.protocol import Change
from minesweeper.engine.contract import FUNCTIONS

MAX_CHARACTERS = 60_000
UNWRITTEN = r'def \w+\(.*\):\s+("""[^"]*"""\s+)?raise NotImplementedError\s*\n(?=\S)'
# Lines that may well have run only because of the mistake.
INCIDENTAL = re.compile(r"(pass|except|else|return( \w*| ?\[\])?$|continue|break|print)\b")
# Work that is not the student's own is charged in steps too, roughly by the time that it takes.
STEPS = 900_000  # and as many again if marks are at stake, and if no line is known
STEPS_PER_CALL = {1: 1_000, 2: 900, 3: 700, 4: 500, 5: 5_000, 6: 5_000}
STEPS_PER_EDIT = 4_000
EDITS_PER_REQUEST = 12
MAX_TRACED_STEPS = 25_000


def has_code(source: str) -> bool:
    """Whether a part that is not started may have its work elsewhere: not if all is stubs."""
    return "def " in re.sub(UNWRITTEN, "", source + "\n#")


class EditSearch:
    """Tries edits, likeliest first, until the steps run out."""

    def __init__(self, worker: Connection, source: str, part: int, failed: list[Case]) -> None:
        self._worker, self._source, self._part = worker, source, part
        public = public_cases()
        checks = (public.of(part, check) for check in JUDGES[part].checks)
        mixed = [case for row in zip_longest(*checks) for case in row if case]
        # Unseen cases guide the search only if no public one fails, so pytest and `mark` agree.
        unseen = [] if any(case in mixed for case in failed) else failed
        self._cases = list(enumerate(unseen + mixed))  # each with its seed
        self._spent = 0

    def mendings(self, suspects: Collection[int], may_gain: bool) -> Iterator[tuple[Edit, str]]:
        """Edits that pass the cases and leave no code idle, each with the text that it makes."""
        if len(self._source) > MAX_CHARACTERS:
            return
        changes, ran = self._changes(suspects)
        budget = self._spent + STEPS * (1 + may_gain + (not suspects))
        while self._spent <= budget and (chosen := list(islice(changes, EDITS_PER_REQUEST))):
            self._spent += len(chosen) * (STEPS_PER_EDIT + len(self._source) // 8)
            front = self._cases[0]
            firsts = self._first_outcomes(self._source, [change[3:] for change in chosen], front)
            for change, outcome in zip(chosen, firsts, strict=False):
                if self._is_wrong(front[1], outcome) or self._spent > 2 * budget:
                    continue
                mended = change.applied(self._source)
                if self._first_failure(mended) is None and not self._leaves_idle(mended, ran):
                    yield Edit(change.line, change.kind, *_differing(self._source, mended)), mended

    def _changes(self, suspects: Collection[int]) -> tuple[Iterator[Change], set[int]]:
        """The edits of the lines that ran on a failing case, and those lines."""
        failure = self._first_failure(self._source)
        failing = self._cases[:1] if failure and failure[1] else self._cases[:20]
        ran = set().union(*self._lines_run(self._source, failing))
        passing = ran
        if failure and failure[0]:
            passing = set().union(*self._lines_run(self._source, self._cases[1:4][: failure[0]]))
        error = failure[1].error if failure and failure[1] else None
        editable = ran
        if error and error.kind == "UnboundLocalError":  # the cause is an assignment further on
            editable = set(range(self._source.count("\n") + 2))

        def rank(change: Change) -> int:
            signs = change.line in suspects, change.line in ran - passing
            return change.rank - 2 * sum(signs)

        self._worker.ask("renew")  # so that the student's code cannot suggest edits of its own
        request = {"source": self._source, "function": FUNCTIONS[self._part], "ran": editable}
        listed = [Change(*each) for each in self._worker.ask("edits", **request).get("changes", ())]
        distinct: dict[int, Change] = {}
        for change in sorted(listed, key=rank)[: 3 * STEPS // STEPS_PER_EDIT]:
            distinct.setdefault(hash(change.applied(self._source)), change)
        return iter(distinct.values()), ran

    def _first_failure(self, source: str) -> tuple[int, CallResult | None] | None:
        """How many cases pass before it. That case goes to the front, to stop later edits soon."""
        judge, outcomes = JUDGES[self._part], []
        for place, outcome in enumerate(self._outcomes(source, self._cases)):
            if self._is_wrong(self._cases[place][1], outcome):
                self._cases.insert(0, self._cases.pop(place))
                return place, outcome
            outcomes.append((self._cases[place][1].check, outcome))
        for check in judge.checks:
            if any(judge.judge_together(check, [each for name, each in outcomes if name == check])):
                return 0, None
        return None

    def _leaves_idle(self, mended: str, ran: set[int]) -> bool:
        """Whether a line that ran before the edit, and is still there, no longer does."""
        before, after = ([line.strip() for line in s.split("\n")] for s in (self._source, mended))
        idle = {before[line - 1] for line in ran} & {*after}
        idle = {text for text in idle if not INCIDENTAL.match(text)}
        for lines in self._lines_run(mended, self._cases):
            if not (idle := idle - {after[line - 1] for line in lines}):
                return False
        return True

    def _lines_run(self, source: str, cases: list[tuple[int, Case]]) -> Iterator[list[int]]:
        return ((each.trace or {}).get("lines", []) for each in self._outcomes(source, cases, ""))

    def _outcomes(
        self, source: str, cases: list[tuple[int, Case]], trace: str | None = None
    ) -> Iterator[CallResult]:
        """Twice as many are run each time, as most edits fail early."""
        outcomes, done = self._first_outcomes(source, [(0, 0, "")], cases[0], trace), 0
        while outcomes:
            yield from outcomes
            done += len(outcomes)
            calls = [_call(*case, trace) for case in cases[done : 2 * done + 1]]
            outcomes = self._worker.check(self._part, calls)[: len(calls)] if calls else []
            self._charge([outcome.steps for outcome in outcomes])

    def _first_outcomes(
        self, source: str, edits: list[Any], case: tuple[int, Case], trace: str | None = None
    ) -> list[CallResult]:
        request = {"source": source, "edits": edits, "call": _call(*case, trace)}
        reply = self._worker.ask("try_edits", part=self._part, **request)
        self._charge(reply.get("steps", []))
        return list(map(CallResult.of, reply.get("outcomes") or [reply] * len(edits)))

    def _charge(self, steps: list[int]) -> None:
        weight = 4 if self._part in (1, 3) else 1
        self._spent += STEPS_PER_CALL[self._part] * len(steps) + weight * sum(steps)

    def _is_wrong(self, case: Case, outcome: CallResult) -> bool:
        if outcome.error:
            return not case.optional or outcome.error.kind in ("endless", "syntax")
        return any(JUDGES[self._part].judge(case, outcome))


def _differing(before: str, after: str) -> tuple[str, str]:
    old, new = before.split("\n"), after.split("\n")
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    while old and new and old[0] == new[0]:
        del old[0], new[0]
    return "\n".join(old).expandtabs(4), "\n".join(new).expandtabs(4)


def _call(seed: int, case: Case, trace: str | None) -> dict[str, Any]:
    """With the steps and the depth of calls that an ordinary solution stays within."""
    given, steps, depth = case.given, 80_000, 600
    if case.part == 1:
        steps, depth = 1_000 + 300 * given["number"], 320 + 6 * given["number"]
    elif case.part == 3:
        zeros = given["grid"].count("0")
        steps, depth = 1_500 + 600 * zeros, 320 + 12 * zeros
    elif case.part == 4:
        steps = 3_000 + 300 * len(given["bombs"])
    elif "file" in given:
        steps = 2_000 + 2 * (given["file"] or "").count("\n") ** 2
    steps = steps if trace is None else min(steps, MAX_TRACED_STEPS)
    return {"given": given, "seed": seed, "steps": steps, "depth": depth, "trace": trace}
