"""Cases whose answers come from a trusted solution. The handout leaves this module out."""

from dataclasses import replace
from pathlib import Path
from random import Random

from minesweeper.course import inputs
from minesweeper.course.cases import Case, Cases, public_cases
from minesweeper.course.checker import PROBE, check_file, read_source
from minesweeper.course.judges import JUDGES
from minesweeper.course.judges.crashes import what_it_did
from minesweeper.course.results import Report, State
from minesweeper.course.runner import Batch, Runner
from minesweeper.engine.contract import FUNCTIONS


class FaultyReference(ValueError):
    """The reference cannot be trusted with the answers. The message says why, in one line."""

    def __init__(self, reason: str, report: Report) -> None:
        super().__init__(" ".join(reason.split()))
        self.report = report


def reference_cases(path: str | Path) -> Cases:
    """The public cases, and after them unseen ones. The same every time."""
    path = Path(path)
    public = public_cases()
    report = _require_full_marks(path, public)
    try:
        drawn = solved_cases(path, seed="further")
    except ValueError as cause:
        raise FaultyReference(f"The reference {path.name} is faulty: {cause}", report) from cause
    seen = [case.given for case in public.all]
    unseen = [case for case in drawn if case.given not in seen and case.check != PROBE]
    cases = Cases((*public.all, *(case for case in unseen if not case.optional)))
    _require_full_marks(path, cases)
    return cases


def solved_cases(path: Path, seed: str) -> list[Case]:
    """Cases for Parts 2 to 6, with the answers that the file gives."""
    rng = Random(seed)
    runner = Runner(read_source(path))
    numbered = _solve(runner, list(inputs.number_cases(rng)))
    boards = [case.expected for case in numbered[-5:]]
    rest = [
        *inputs.blank_cases(rng, boards),
        *inputs.win_cases(rng),
        *inputs.writing_cases(rng),
        *inputs.top_five_cases(rng),
    ]
    return numbered + _solve(runner, rest)


def _solve(runner: Runner, cases: list[Case]) -> list[Case]:
    batches = [Batch(case.part, [case.given]) for case in cases]
    runner.run(batches)
    solved = []
    for case, batch in zip(cases, batches, strict=True):
        judge, function = JUDGES[case.part], FUNCTIONS[case.part]
        try:
            if batch.error:
                raise ValueError(f"it {what_it_did(batch.error)}")
            solved.append(replace(case, expected=judge.answer(case, batch.outcomes[0])))
        except (ValueError, TypeError, LookupError) as cause:
            if not case.optional:
                problem = cause if batch.error else "it gave no usable answer"
                raise ValueError(f"{function}: {judge.describe(case)}, {problem}.") from cause
    return solved


def _require_full_marks(path: Path, cases: Cases) -> Report:
    report = check_file(path, cases=cases)
    for part in report.parts:
        if part.state is not State.CORRECT:
            reasons = [failure.happened for failure in part.failures]
            reason = [*reasons, *part.notes, *report.notes][0]
            raise FaultyReference(
                f"The reference {path.name} scores {report.total:g}/{report.max:g}. "
                f"Part {part.part} ({part.function}): {reason}",
                report,
            )
    return report
