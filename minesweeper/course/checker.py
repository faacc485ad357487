"""Checks and marks one game_logic.py. Students' pytest, the window and `mark` all start here."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from minesweeper.course.cases import Case, Cases, public_cases
from minesweeper.course.judges import JUDGES, crashes
from minesweeper.course.judges.base import Finding, listed
from minesweeper.course.judges.bombs import same_start
from minesweeper.course.judges.crashes import what_it_did
from minesweeper.course.judges.recursion import LOOP, NO_RECURSION, broken_rule
from minesweeper.course.method import Method, suspects, with_hidden_error
from minesweeper.course.near_miss import EditSearch, has_code
from minesweeper.course.results import (
    MAX_LINES,
    Failure,
    Mistake,
    PartResult,
    Report,
    ScoreLine,
    State,
)
from minesweeper.course.rubric import DEFAULT_RUBRIC, MARKS, Rubric
from minesweeper.course.runner import PLAIN, Batch, CallError, Connection, Held, Runner, WorkerHost
from minesweeper.course.stepping.recording import with_calls
from minesweeper.engine.contract import FUNCTIONS, MAX_SOURCE_BYTES, PARAMETERS, PARTS
from minesweeper.engine.runner.pieces import decoded, unindented

MAX_NOTES = 10
MAX_MENDINGS = 3  # that are put through every check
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
        self.together: list[Finding] = []  # which show only over all the cases
        self.leak: Finding | None = None
        self.excused = ""

    def share(self, among: Collection[int]) -> float:
        """How many of these cases are right, beyond those that doing nothing gets right."""
        if not all(finding.cost for finding in self.together):
            return 0
        tried = [number for number in among if number < len(self.batch.outcomes)]
        faults = filter(None, map(self.findings.get, tried))
        lost = sum(max(0 if f.cost else 1 - f.credit for f in each) for each in faults)
        right = len(tried) - lost
        free = sum(JUDGES[self.batch.part].takes_no_work(self.cases[number]) for number in among)
        return max(right - free, 0) / (len(among) - free) if len(among) > free else right / free

    def failed(self) -> list[Case]:
        if self.leak or self.together or not self.batch.finished:
            return self.cases
        return [self.cases[number] for number in self.findings]

    def first_findings(self) -> list[Finding]:
        """The first wrong answer, which is on the smallest case, and every deduction."""
        every = [finding for findings in self.findings.values() for finding in findings]
        wrong = next((finding for finding in every if not finding.cost), None)
        return [each for each in every if each.cost or each is wrong] + self.together

    def judge(self, runner: Runner) -> None:
        judge, outcomes = JUDGES[self.batch.part], self.batch.outcomes
        is_explained = False
        for number, (case, outcome) in enumerate(zip(self.cases, outcomes, strict=False)):
            if not outcome.error:
                findings = list(judge.judge(case, outcome))
            elif case.optional and not self.batch.stopped:
                findings = []
                self.excused = f"{judge.describe(case)}, it {crashes.what_it_did(outcome.error)}."
            else:
                situation, sketch = judge.describe(case), partial(judge.sketch, case)
                cause = runner.cause_of(outcome.error, FUNCTIONS[case.part])
                findings = [crashes.crash(situation, outcome.error, sketch, cause)]
            if findings:
                given = {**case.given, "seed": self.batch.seed + number}
                if not is_explained:
                    findings = [
                        judge.refine(each, outcome, self.batch, runner.outline) for each in findings
                    ]
                self.findings[number] = [
                    replace(finding, given=given, printed=outcome.printed) for finding in findings
                ]
                is_explained = is_explained or not all(finding.cost for finding in findings)
        if self.batch.finished and not is_explained:
            self.together = list(judge.judge_together(self.check, outcomes))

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
            if number < len(rerun.batch.outcomes) and number not in rerun.findings:
                happened = f"{finding.happened}\nThe same call is right when it is the first one."
                cost = MARKS[self.batch.part] // 3
                self.leak = Finding(happened, STATE_KEPT, finding.draw, cost=cost)
                break
        self.findings, self.together, self.batch = rerun.findings, rerun.together, rerun.batch


def check_file(
    path: str | Path,
    *,
    rubric: Rubric = DEFAULT_RUBRIC,
    cases: Cases | None = None,
    parts: Iterable[int] = PARTS,
    host: WorkerHost = PLAIN,
) -> Report:
    """Mark a file, by default on the public cases. Nothing that the file does raises here."""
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
            if result.state is not State.HELD:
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
    is_fresh = part == 3 or bool(runner.outline.seed_line)  # so that a seed shows as a repeat
    probe = Batch(part, watched, fresh=is_fresh, trace="") if watched else None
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
    """Raise the mark of a part that one small edit makes right. Every check confirms it."""
    part, is_started = result.part, result.state is not State.NOT_STARTED
    if not (failed and rubric.near_misses[0] and (is_started or has_code(runner.source))):
        return result
    search = EditSearch(runner.worker, unindented(runner.source)[0], part, failed)
    mendings = search.mendings(result.lines, may_gain=result.score < rubric.near_miss(part))
    for edit, mended_source in islice(mendings, MAX_MENDINGS):
        mended, still_failed = _check(Runner(mended_source, runner.worker), rubric, cases, part)
        if still_failed:
            continue
        earned = min(rubric.near_miss(part), mended.score)
        loops = [failure for failure in result.failures if failure.mistake is LOOP]
        if loops:
            earned = min(earned, rubric.cap(part))  # the loop ran, whatever an edit does to it
        if mended.failures and earned <= result.score:  # it would still be wrong, and gain nothing
            break
        # One edit mends all that was seen, so it is one mistake. And it is the mended code that
        # shows whether the method is recursive.
        seen = (failure for failure in result.failures if failure.mistake is not NO_RECURSION)
        happened = f"{result.function} gives no answer, though the file has code for the job."
        first = next(seen, Failure("is defined", happened, UNUSED, edit.line))
        failures = {each.mistake: each for each in (*mended.failures, *loops, first)}
        score = max(result.score, earned)
        return replace(
            result,
            score=score,
            state=State.PARTLY_RIGHT if score else State.WRONG,
            notes=result.notes if is_started else (),
            failures=tuple(replace(each, suspects=()) for each in reversed(failures.values())),
            breakdown=_brought_to(score, f"A near miss, raised to {score:g}", result.breakdown),
            capped=bool(result.capped or mended.capped or loops) and score == rubric.cap(part),
            near_miss=(replace(edit, before=printable(edit.before), after=printable(edit.after)),),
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
    method = Method(part, runner.source, runner.outline.used.get(function, []))
    shares = _shares(runs)
    earned = sum(checks[run.check].marks * share for run, share in zip(runs, shares, strict=True))
    found = [(checks[run.check].title, each) for run in runs for each in run.first_findings()]
    first_error = runs[0].batch.error
    missing = first_error is not None and first_error.kind == "missing"
    if missing or (not earned and runner.outline.is_placeholder(function)):
        problem = runner.cause_of(CallError("missing"), function)
        cause = crashes.why_missing(function, runner.outline, problem)
        if not (cause and (missing or cause.mistake is crashes.SYNTAX)):
            notes = (f"{function} is not written yet.",)
            return replace(nothing, state=State.NOT_STARTED, notes=notes)
        found, probe = [("is defined", cause)], None

    found += [("gives the same answer on a later call", run.leak) for run in runs if run.leak]
    if part == 1 and probe and not found:
        repeats = same_start(probe.outcomes, runner.outline.seed_line)
        found += [("deals a new board in every run", finding) for finding in repeats]
    found += _breaches_of_form(part, runner)
    breakdown = _marks_of_checks(part, runs, shares, rubric)
    for finding in {finding.kind: finding for _, finding in found if finding.cost}.values():
        if taken := round(min(earned, finding.cost), 2):
            earned = max(earned - taken, 0)
            breakdown += (ScoreLine(finding.mistake.title, -rubric.scale(part, taken)),)
    first_check = checks[runs[0].check].title
    untried = sum(not run.batch.outcomes for run in runs)
    score = rubric.max(part)
    if found or untried:
        mistakes = len(_worth_showing(found, first_check))
        score = rubric.partial(part, earned / MARKS[part], method.share, mistakes, min(shares) == 1)
        why = "For its method" if score > rubric.scale(part, earned + 0.5) else "To a whole mark"
        if score < rubric.scale(part, earned - 0.5):
            why = "For the mistake itself"
        breakdown = _brought_to(score, why, breakdown)
    uncapped = score
    if probe and (breach := broken_rule(probe, runner.outline)):
        score = rubric.capped(part, score)
        breakdown = _brought_to(
            score, f"Capped at {rubric.cap(part):g} by the recursion rule", breakdown
        )
        limit = f" That caps the part at {rubric.cap(part):g} of {rubric.max(part):g}."
        if probe.outcomes and not (breach.vague and found):
            found.append(("is recursive", replace(breach, happened=breach.happened + limit)))

    remarks = [f"Not marked, but worth a look. {run.excused}" for run in runs if run.excused]
    remarks += JUDGES[part].notes([outcome for run in runs for outcome in run.batch.outcomes])
    if untried:
        remarks.append(f"{function} had to be stopped, so {untried} of its checks were not tried.")
    state = State.PARTLY_RIGHT if score else State.WRONG
    shown = _worth_showing(found, first_check)
    return replace(
        nothing,
        score=score,
        state=state if found or untried else State.CORRECT,
        notes=tuple(remarks),
        failures=tuple(
            _failure(title, with_hidden_error(finding, part, runner), part, runner, method)
            for title, finding in shown
        ),
        breakdown=breakdown,
        capped=score < uncapped,
    )


def _shares(runs: list[CheckRun]) -> list[float]:
    """Of each check, on its public cases, so that `pytest` and `mark` agree.

    The unseen cases count instead if only they fail, or if they fail far more, as they do for
    answers learnt by heart.
    """
    public, unseen = [], []
    for run in runs:
        known = public_cases().of(run.batch.part, run.check)
        seen = [number for number, case in enumerate(run.cases) if case in known]
        others = sorted(set(range(len(run.cases))).difference(seen))
        public.append(run.share(seen or others))
        unseen.append(run.share(others or seen))
    return unseen if min(public) == 1 or sum(unseen) < sum(public) / 2 else public


def _marks_of_checks(
    part: int, runs: list[CheckRun], shares: list[float], rubric: Rubric
) -> tuple[ScoreLine, ...]:
    """It is the running sum that is scaled, so that the checks are worth exactly the part."""
    lines, before = [], 0
    for run, share in zip(runs, shares, strict=True):
        check = JUDGES[part].checks[run.check]
        worth = round(rubric.scale(part, before + check.marks) - rubric.scale(part, before), 2)
        title = check.title if run.batch.outcomes else f"{check.title} (not tried)"
        if share == 1 and run.first_findings():
            title += ", but for what is taken off below"
        lines.append(ScoreLine(title, round(worth * share, 2), worth))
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


def _worth_showing(found: list[tuple[str, Finding]], first_check: str) -> list[tuple[str, Finding]]:
    """Each mistake once. A later check can name a cause only if the simplest one passes."""
    wrong = [(title, finding) for title, finding in found if not finding.cost and finding.given]
    named = [pair for pair in wrong if not pair[1].vague]
    kept = wrong[:1] if not named or wrong[0][0] == first_check else named
    shown: dict[Mistake, tuple[str, Finding]] = {}
    for pair in found:
        finding = pair[1]
        is_apart = finding.cost or not finding.given
        if pair in kept or (is_apart and not (finding.vague and (shown or kept))):
            shown.setdefault(finding.kind, pair)
    return list(shown.values())


def _failure(title: str, finding: Finding, part: int, runner: Runner, method: Method) -> Failure:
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
        finding.draw() if finding.draw else None,
        finding.given,
        printable(finding.printed),
        suspects=suspects(finding, part, runner, method)[:MAX_LINES],
    )


def printable(text: str) -> str:
    """Student text must not carry escape codes into a terminal, or bytes that UTF-8 lacks."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
