"""From the outcomes of one part to its marks and its feedback."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from minesweeper.course.cases import Case
from minesweeper.course.judges import JUDGES, crashes
from minesweeper.course.judges.base import Finding
from minesweeper.course.judges.bombs import same_start
from minesweeper.course.judges.recursion import broken_rule
from minesweeper.course.results import Failure, Mistake, PartResult, State
from minesweeper.course.rubric import MARKS, Rubric
from minesweeper.course.runner import Batch, Runner
from minesweeper.engine.contract import FUNCTIONS, PARAMETERS

STATE_KEPT = Mistake(
    "state-kept",
    "Something is remembered from one call to the next",
    "A variable outside the function, or a list or set as a parameter's default value, is made "
    "only once and keeps what earlier calls put in it.",
    "Call your function twice in a row. Make whatever it works on afresh in each call.",
)
TABULATED = Mistake(
    "tabulated",
    "The board is written out cell by cell",
    "The neighbours have to be worked out from the cell's index, not typed in for each cell.",
    "Compare a few cells with their neighbours in grid.xlsx. What stays the same?",
)


@dataclass
class Trial:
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
                findings = [crashes.crash(situation, outcome.error, sketch, runner.problems)]
            if findings:
                self.findings[number] = findings
            if not all(finding.cost for finding in findings):
                return
        if self.batch.finished and (findings := list(judge.judge_together(self.check, outcomes))):
            self.findings[len(outcomes) - 1] = findings

    def defer_to(self, rerun: "Trial") -> None:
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


def mark_part(
    part: int, trials: list[Trial], probe: Batch | None, runner: Runner, rubric: Rubric
) -> PartResult:
    function, checks = FUNCTIONS[part], JUDGES[part].checks
    nothing = PartResult(part, function, 0, rubric.max(part), State.WRONG)
    earned = sum(checks[trial.check].marks for trial in trials if trial.passed)
    first_error = trials[0].batch.error
    missing = first_error is not None and first_error.kind == "missing"
    if missing or (not earned and runner.outline.functions.get(function, {}).get("empty")):
        cause = crashes.why_missing(function, runner.outline, runner.problems)
        if cause and (missing or cause.mistake is crashes.SYNTAX):
            return replace(nothing, failures=(_failure("is defined", cause, runner),))
        return replace(nothing, state=State.NOT_STARTED, notes=(f"{function} is not written yet.",))

    found = [(checks[t.check].title, finding) for t in trials for finding in t.all_findings()]
    found += [("gives the same answer on a later call", t.leak) for t in trials if t.leak]
    if part == 1 and probe and not found:
        repeats = same_start(probe.outcomes, runner.outline.seed_line)
        found += [("deals a new board in every run", finding) for finding in repeats]
    found += _breaches_of_form(part, runner)
    costs = {finding.mistake: finding.cost for _, finding in found if finding.cost}
    score = rubric.scale(part, max(0, earned - sum(costs.values())))
    if probe and (breach := broken_rule(probe, runner.outline)):
        score = min(score, rubric.cap(part))
        limit = f" That caps the part at {rubric.cap(part):g} of {rubric.max(part):g}."
        if probe.outcomes and not (breach.vague and found):
            found.append(("is recursive", replace(breach, happened=breach.happened + limit)))

    notes = [f"Not marked, but worth a look. {t.excused}" for t in trials if t.excused]
    if untried := sum(not trial.batch.outcomes for trial in trials):
        notes.append(f"{function} had to be stopped, so {untried} of its checks were not tried.")
    correct = not found and not untried
    state = State.CORRECT if correct else State.PARTLY_RIGHT if score else State.WRONG
    failures = tuple(_failure(title, finding, runner) for title, finding in _worth_showing(found))
    return replace(nothing, score=score, state=state, notes=tuple(notes), failures=failures)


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
            shown.setdefault(finding.mistake, (title, finding))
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
    )


def printable(text: str) -> str:
    """Student text must not carry escape codes into a terminal, or bytes that UTF-8 lacks."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
