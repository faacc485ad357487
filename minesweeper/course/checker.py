"""Checks and marks one game_logic.py. Students' pytest, the window and `mark` all start here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from minesweeper.course.cases import Case, Cases, public_cases
from minesweeper.course.hosts import PLAIN, WorkerHost
from minesweeper.course.judges import JUDGES, crashes
from minesweeper.course.judges.base import Finding, listed
from minesweeper.course.judges.bombs import same_start
from minesweeper.course.judges.crashes import what_it_did
from minesweeper.course.judges.recursion import LOOP, NO_RECURSION, broken_rule
from minesweeper.course.near_miss import has_code, proposals
from minesweeper.course.results import Failure, Mistake, PartResult, Report, ScoreLine, State
from minesweeper.course.rubric import DEFAULT_RUBRIC, MARKS, Rubric
from minesweeper.course.runner import Batch, CallError, Connection, Held, Runner
from minesweeper.course.stepping.listing import with_calls
from minesweeper.engine.contract import FUNCTIONS, MAX_SOURCE_BYTES, PARAMETERS, PARTS
from minesweeper.engine.runner.pieces import decoded

MAX_NOTES = 10
LEAST_EFFORT = 0.25  # the search for one edit gets steps in proportion to the marks at stake
PROBE = "probe"  # the cases that are watched for recursion, not judged
SEEDS_PER_CHECK = 10_000
STATE_KEPT = Mistake(
    "state-kept",
    "Something is remembered from one call to the next",
    "A variable outside the function, or a list or set as a parameter's default value, is made "
    "only once and keeps what earlier calls put in it.",
    "Call your function twice in a row. Make whatever it works on afresh in each call.",
)
UNUSED = Mistake(
    "work-not-used",
    "The work is written, but never used",
    "The game calls only the six functions of the assignment, by their exact names.",
    "Start at that function, and follow what it calls.",
)
TABULATED = Mistake(
    "tabulated",
    "The board is written out cell by cell",
    "The neighbours have to be worked out from the cell's index, not typed in for each cell.",
    "Compare a few cells with their neighbours in grid.xlsx. What stays the same?",
)


@dataclass
class CheckRun:
    """One check of one part: its cases, the calls made for them, and what was wrong."""

    check: str
    cases: list[Case]
    batch: Batch

    def __post_init__(self) -> None:
        self.findings: dict[int, list[Finding]] = {}  # by the number of the case
        self.leak: Finding | None = None
        self.excused = ""

    @property
    def passed(self) -> bool:
        return self.batch.finished and all(finding.cost for finding in self.all_findings())

    def failed(self) -> list[Case]:
        if self.leak or not self.batch.finished:
            return self.cases
        return [self.cases[number] for number in self.findings]

    def all_findings(self) -> list[Finding]:
        return [finding for findings in self.findings.values() for finding in findings]

    def judge(self, runner: Runner) -> None:
        judge, outcomes = JUDGES[self.batch.part], self.batch.outcomes
        for number, (case, outcome) in enumerate(zip(self.cases, outcomes, strict=False)):
            if not outcome.error:
                findings = list(judge.judge(case, outcome))
            elif case.optional and not self.batch.stopped:
                findings = []
                self.excused = f"{judge.describe(case)}, it {crashes.what_it_did(outcome.error)}."
            else:
                situation, sketch = judge.describe(case), judge.sketch(case)
                cause = runner.cause_of(outcome.error, FUNCTIONS[case.part])
                findings = [crashes.crash(situation, outcome.error, sketch, cause)]
            findings = [judge.refine(it, outcome, self.batch, runner.outline) for it in findings]
            if findings:
                given = {**case.given, "seed": self.batch.seed + number}
                self.findings[number] = [
                    replace(it, given=given, printed=outcome.printed) for it in findings
                ]
            if not all(finding.cost for finding in findings):
                return
        if self.batch.finished and (findings := list(judge.judge_together(self.check, outcomes))):
            self.findings[len(outcomes) - 1] = findings

    def fails_alone(self, runner: Runner) -> bool:
        """Whether the last case at fault is as wrong when it is the first call."""
        number = max(self.findings)
        batch = Batch(self.batch.part, [self.cases[number].given], self.batch.seed + number)
        runner.run([batch])
        return batch.outcomes == [self.batch.outcomes[number]]

    def defer_to(self, rerun: "CheckRun") -> None:
        """Take the verdict of calls on a freshly loaded file, so that a leak costs marks once."""
        if rerun.batch.stopped:
            return
        for number, (finding, *_) in self.findings.items():
            reached = rerun.passed or number < max(rerun.findings)
            if reached and number not in rerun.findings:
                happened = f"{finding.happened}\nThe same call is right when it is the first one."
                cost = MARKS[self.batch.part] // 3 + 1
                self.leak = Finding(happened, STATE_KEPT, finding.picture, cost=cost)
                break
        self.findings = rerun.findings


def check_file(
    path: str | Path,
    *,
    rubric: Rubric = DEFAULT_RUBRIC,
    cases: Cases | None = None,
    parts: Iterable[int] = PARTS,
    thorough: bool = True,
    host: WorkerHost = PLAIN,
) -> Report:
    """Mark a file, by default on the public cases. Nothing that the file does raises here.

    Unless `thorough`, a near miss is not looked for where it could not raise the mark.
    """
    parts = sorted(set(parts))
    cases = cases or public_cases()
    try:
        source = read_source(Path(path))
    except ValueError as cause:
        zeros = (
            PartResult(part, FUNCTIONS[part], 0, rubric.max(part), State.WRONG) for part in parts
        )
        return Report(tuple(zeros), (str(cause),))

    with Connection(host) as worker:
        try:
            runner = Runner(source, worker)
        except Held as cause:
            return Report(tuple(_held(part, rubric, cause) for part in parts))
        results, failed = {}, {}
        for part in parts:
            worker.restart_clock()
            try:
                result, failed[part] = _check(runner, rubric, cases, part)
                results[part] = with_calls(result, runner)
            except Held as cause:
                results[part] = _held(part, rubric, cause)
        # Edited code may harm the worker in any way, so it runs only after the file's own.
        for part, result in results.items():
            is_wanted = thorough or result.score < rubric.near_miss(part, 1)
            if is_wanted and result.state is not State.HELD:
                worker.restart_clock()
                try:
                    results[part] = _with_near_miss(result, runner, rubric, cases, failed[part])
                except Held as cause:
                    results[part] = _held(part, rubric, cause)
    blocking = (problem.line for problem in runner.problems if problem.stops_the_game)
    lines = tuple(filter(None, blocking))
    return Report(tuple(results.values()), _notes(runner), blocking_lines=lines)


def _held(part: int, rubric: Rubric, cause: Held) -> PartResult:
    return PartResult(part, FUNCTIONS[part], 0, rubric.max(part), State.HELD, (str(cause),))


def _check(
    runner: Runner, rubric: Rubric, cases: Cases, part: int
) -> tuple[PartResult, list[Case]]:
    """The marks before any near miss, and the cases that showed a fault."""
    runs, watched = _runs(part, cases), [case.given for case in cases.of(part, PROBE)]
    probe = Batch(part, watched, fresh=True, trace="") if watched else None
    batches = [run.batch for run in runs]
    if probe:
        batches.insert(1, probe)  # early, so that it is not lost if a harder check never ends
    runner.run(batches)
    _judge(runs, runner)
    failed = [case for run in runs for case in run.failed()]
    return mark_part(part, runs, probe, runner, rubric), failed


def _with_near_miss(
    result: PartResult, runner: Runner, rubric: Rubric, cases: Cases, failed: list[Case]
) -> PartResult:
    """Raise the mark of a part that small edits make right. Every check confirms them."""
    part, source, worker = result.part, runner.source, runner.worker
    most = sum(share > 0 for share in rubric.near_misses)
    if result.score >= rubric.near_miss(part, 2):
        most = min(most, 1)  # one edit may gain nothing either, but it does show the line
    if not failed or not most or (result.state is State.NOT_STARTED and not has_code(source)):
        return result
    at_stake = 1 - result.score / (rubric.near_miss(part, 1) or 1)
    effort = max(LEAST_EFFORT, at_stake)
    for edits, mended_source in proposals(worker, source, part, failed, most, effort):
        mended, still_failed = _check(Runner(mended_source, worker), rubric, cases, part)
        if still_failed:
            continue
        earned = min(rubric.near_miss(part, len(edits)), mended.score)
        capped = result.capped or mended.capped
        if any(failure.mistake is LOOP for failure in result.failures):
            capped = capped or earned > rubric.cap(part)
            earned = min(earned, rubric.cap(part))  # the loop ran, whatever an edit does to it
        # It is the mended code that shows whether the method is recursive.
        failures = [each for each in result.failures if each.mistake is not NO_RECURSION]
        if result.state is State.NOT_STARTED:
            happened = f"{result.function} gives no answer, though the file has code for the job."
            failures = [Failure("is defined", happened, UNUSED, edits[0].line)]
        shown = {failure.mistake for failure in failures}
        failures += [each for each in mended.failures if each.mistake not in shown]
        if mended.failures and earned <= result.score:  # it would still be wrong, and gain nothing
            break
        score = max(result.score, earned)
        return replace(
            result,
            score=score,
            state=State.PARTLY_RIGHT if score else State.WRONG,
            notes=() if result.state is State.NOT_STARTED else result.notes,
            failures=tuple(failures),
            breakdown=_brought_to(score, f"A near miss, raised to {score:g}", result.breakdown),
            capped=capped and score == rubric.cap(part),
            near_miss=tuple(
                replace(edit, before=printable(edit.before), after=printable(edit.after))
                for edit in edits
            ),
        )
    return result


def read_source(path: Path) -> str:
    """Raises ValueError, with a sentence for the report."""
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise ValueError(f"{path.name} is over the limit of {MAX_SOURCE_BYTES:,} bytes.")
        source = decoded(path.read_bytes())
    except OSError as error:
        raise ValueError(f"{path.name} cannot be read: {error.strerror}.") from error
    if "\0" in source:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as plain text, in UTF-8.")
    return source


def _runs(part: int, cases: Cases) -> list[CheckRun]:
    runs = []
    for number, check in enumerate(JUDGES[part].checks):
        chosen = cases.of(part, check)
        batch = Batch(part, [case.given for case in chosen], seed=number * SEEDS_PER_CHECK)
        runs.append(CheckRun(check, chosen, batch))
    return runs


def _judge(runs: list[CheckRun], runner: Runner) -> None:
    """The calls of a part share one module, as in the game. What fails gets a second chance
    with a new module for each call: if it passes then, the fault is state left by earlier calls.
    """
    reruns = []
    for run in runs:
        run.judge(runner)
        error = run.batch.error
        unwritten = error and error.kind in ("missing", "NotImplementedError")
        if run.findings and not (run.batch.stopped or unwritten or run.fails_alone(runner)):
            reruns.append((run, replace(run, batch=replace(run.batch, fresh=True, outcomes=[]))))
    runner.run([rerun.batch for _, rerun in reruns])
    for run, rerun in reruns:
        rerun.judge(runner)
        run.defer_to(rerun)


def _notes(runner: Runner) -> tuple[str, ...]:
    notes = [
        printable(
            f"Line {problem.line} {what_it_did(problem)}. The rest was checked without it, "
            "but the game cannot get past it."
            if problem.line
            else f"As it loaded, the file {what_it_did(problem)}."
        )
        for problem in runner.problems
        if problem.stops_the_game
    ][:MAX_NOTES]
    notes += [
        printable(f"Line {problem.line} needs {problem.lacking}, so it was passed over.")
        for problem in runner.problems[:MAX_NOTES]
        if problem.lacking
    ]
    if lines := [problem.line or 0 for problem in runner.problems if problem.kind == "test code"]:
        notes.append(
            f"There is test code at the top level, on {listed(lines, 'line')}. It runs whenever "
            'the game starts, so move it under `if __name__ == "__main__":`.'
        )
    if names := runner.outline.unknown_hints:
        notes.append(
            printable(f"Type hints name {', '.join(names[:MAX_NOTES])} with no import. ")
            + "That costs nothing here, but Python before 3.14 refuses to import such a file."
        )
    return tuple(notes)


def mark_part(
    part: int, runs: list[CheckRun], probe: Batch | None, runner: Runner, rubric: Rubric
) -> PartResult:
    function, checks = FUNCTIONS[part], JUDGES[part].checks
    nothing = PartResult(part, function, 0, rubric.max(part), State.WRONG)
    earned = sum(checks[run.check].marks for run in runs if run.passed)
    first_error = runs[0].batch.error
    missing = first_error is not None and first_error.kind == "missing"
    if missing or (not earned and runner.outline.functions.get(function, {}).get("empty")):
        cause = crashes.why_missing(
            function, runner.outline, runner.cause_of(CallError("missing"), function)
        )
        if cause and (missing or cause.mistake is crashes.SYNTAX):
            return replace(nothing, failures=(_failure("is defined", cause, runner),))
        return replace(nothing, state=State.NOT_STARTED, notes=(f"{function} is not written yet.",))

    found = [(checks[t.check].title, finding) for t in runs for finding in t.all_findings()]
    found += [("gives the same answer on a later call", t.leak) for t in runs if t.leak]
    if part == 1 and probe and not found:
        repeats = same_start(probe.outcomes, runner.outline.seed_line)
        found += [("deals a new board in every run", finding) for finding in repeats]
    found += _breaches_of_form(part, runner)
    costs = {finding.kind: finding for _, finding in found if finding.cost}
    breakdown = _marks_of_checks(part, runs, rubric)
    for finding in costs.values():
        if taken := min(earned, finding.cost):
            earned -= taken
            breakdown += (ScoreLine(finding.mistake.title, -rubric.scale(part, taken)),)
    score = uncapped = rubric.scale(part, earned)
    breakdown = _brought_to(score, "Rounding", breakdown)
    if probe and (breach := broken_rule(probe, runner.outline)):
        score = min(score, rubric.cap(part))
        breakdown = _brought_to(score, f"Capped at {score:g} by the recursion rule", breakdown)
        limit = f" That caps the part at {rubric.cap(part):g} of {rubric.max(part):g}."
        if probe.outcomes and not (breach.vague and found):
            found.append(("is recursive", replace(breach, happened=breach.happened + limit)))

    notes = [f"Not marked, but worth a look. {t.excused}" for t in runs if t.excused]
    notes += JUDGES[part].notes([outcome for run in runs for outcome in run.batch.outcomes])
    if untried := sum(not run.batch.outcomes for run in runs):
        notes.append(f"{function} had to be stopped, so {untried} of its checks were not tried.")
    correct = not found and not untried
    state = State.CORRECT if correct else State.PARTLY_RIGHT if score else State.WRONG
    failures = tuple(_failure(title, finding, runner) for title, finding in _worth_showing(found))
    return replace(
        nothing,
        score=score,
        state=state,
        notes=tuple(notes),
        failures=failures,
        breakdown=breakdown,
        capped=score < uncapped,
    )


def _marks_of_checks(part: int, runs: list[CheckRun], rubric: Rubric) -> tuple[ScoreLine, ...]:
    """It is the running sum that is scaled, so that the checks are worth exactly the part."""
    lines, before = [], 0
    for run in runs:
        check = JUDGES[part].checks[run.check]
        worth = round(rubric.scale(part, before + check.marks) - rubric.scale(part, before), 2)
        title = check.title if run.batch.outcomes else f"{check.title} (not tried)"
        lines.append(ScoreLine(title, worth if run.passed else 0, worth))
        before += check.marks
    return tuple(lines)


def _brought_to(score: float, why: str, lines: tuple[ScoreLine, ...]) -> tuple[ScoreLine, ...]:
    """With one more line, if they do not yet add up to the score."""
    change = round(score - sum(line.marks for line in lines), 2)
    return (*lines, ScoreLine(why, change)) if change else lines


def _breaches_of_form(part: int, runner: Runner) -> Iterator[tuple[str, Finding]]:
    defined = runner.outline.functions.get(FUNCTIONS[part])
    wanted = list(PARAMETERS[part])
    if defined and defined["parameters"][: len(wanted)] != wanted:
        happened = (
            f"Its parameters are ({', '.join(defined['parameters'])}), "
            f"but they should be ({', '.join(wanted)})."
        )
        finding = Finding(happened, crashes.CALL, line=defined["line"], cost=1)
        yield "keeps the assignment's parameters", finding
    if part == 2 and (line := runner.outline.table):
        happened = "It relies on hundreds of cell numbers that are typed into the file."
        yield "computes the neighbours", Finding(happened, TABULATED, line=line, cost=8)


def _worth_showing(found: list[tuple[str, Finding]]) -> list[tuple[str, Finding]]:
    """Each mistake once; and a vague one only if nothing comes before it."""
    shown: dict[Mistake, tuple[str, Finding]] = {}
    for title, finding in found:
        if not (finding.vague and shown):
            shown.setdefault(finding.kind, (title, finding))
    return list(shown.values())


def _failure(title: str, finding: Finding, runner: Runner) -> Failure:
    code = (
        "".join(runner.source.split("\n")[finding.line - 1 : finding.line]) if finding.line else ""
    )
    happened = finding.happened.replace("\n, it", "\nit")  # after a quoted file
    return Failure(
        title,
        printable(happened),
        finding.mistake,
        finding.line,
        printable(code.strip()[:120]),
        finding.picture,
        finding.given,
        printable(finding.printed),
    )


def printable(text: str) -> str:
    """Student text must not carry escape codes into a terminal, or bytes that UTF-8 lacks."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
