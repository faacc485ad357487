"""Checks one game_logic.py. Students' pytest, the window and the marker all start here."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from minesweeper.course.cases import Cases, public_cases
from minesweeper.course.judges import JUDGES
from minesweeper.course.judges.base import listed
from minesweeper.course.judges.crashes import what_it_did
from minesweeper.course.marks import Trial, mark_part, printable
from minesweeper.course.results import PartResult, Report, State
from minesweeper.course.rubric import DEFAULT_RUBRIC, Rubric
from minesweeper.course.runner import Batch, Runner
from minesweeper.engine.contract import FUNCTIONS, MAX_SOURCE_BYTES, PARTS

MAX_NOTES = 10
PROBE = "probe"  # the cases that are watched for recursion, not judged
SEEDS_PER_CHECK = 10_000


def check_file(
    path: str | Path,
    *,
    rubric: Rubric = DEFAULT_RUBRIC,
    cases: Cases | None = None,
    parts: Iterable[int] = PARTS,
) -> Report:
    """Mark a file, by default on the public cases. Nothing that the file does raises here."""
    parts = sorted(set(parts))
    cases = cases or public_cases()
    try:
        runner = Runner(read_source(Path(path)))
    except ValueError as cause:
        zeros = (
            PartResult(part, FUNCTIONS[part], 0, rubric.max(part), State.WRONG) for part in parts
        )
        return Report(tuple(zeros), (str(cause),))

    trials = {part: _trials(part, cases) for part in parts}
    probes = {
        part: Batch(part, [case.given for case in watched], fresh=True, traced=True)
        for part in parts
        if (watched := cases.of(part, PROBE))
    }
    batches = []
    for part, (first, *rest) in trials.items():
        # The probe comes early, so that it is not lost if a harder check never ends.
        batches += [first.batch, *([probes[part]] if part in probes else [])]
        batches += [trial.batch for trial in rest]
    runner.run(batches)
    _judge([trial for part in parts for trial in trials[part]], runner)
    results = (mark_part(part, trials[part], probes.get(part), runner, rubric) for part in parts)
    return Report(tuple(results), _notes(runner))


def read_source(path: Path) -> str:
    """Raises ValueError, with a sentence for the report."""
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise ValueError(f"{path.name} is over the limit of {MAX_SOURCE_BYTES:,} bytes.")
        source = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ValueError(f"{path.name} cannot be read: {error.strerror}.") from error
    if "\0" in source:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as plain text, in UTF-8.")
    return source


def _trials(part: int, cases: Cases) -> list[Trial]:
    trials = []
    for number, check in enumerate(JUDGES[part].checks):
        chosen = cases.of(part, check)
        batch = Batch(part, [case.given for case in chosen], seed=number * SEEDS_PER_CHECK)
        trials.append(Trial(check, chosen, batch))
    return trials


def _judge(trials: list[Trial], runner: Runner) -> None:
    """The calls of a part share one module, as in the game. What fails gets a second chance
    with a new module for each call: if it passes then, the fault is state left by earlier calls.
    """
    reruns = []
    for trial in trials:
        trial.judge(runner)
        error = trial.batch.error
        unwritten = error and error.kind in ("missing", "NotImplementedError")
        if trial.findings and not trial.batch.stopped and not unwritten:
            reruns.append(
                (trial, replace(trial, batch=replace(trial.batch, fresh=True, outcomes=[])))
            )
    runner.run([rerun.batch for _, rerun in reruns])
    for trial, rerun in reruns:
        rerun.judge(runner)
        trial.defer_to(rerun)


def _notes(runner: Runner) -> tuple[str, ...]:
    notes = [
        printable(
            f"Line {problem.line} {what_it_did(problem)}. The rest was checked without it, "
            "but the game cannot get past it."
        )
        for problem in runner.problems
        if problem.kind != "test code"
    ][:MAX_NOTES]
    if lines := [problem.line or 0 for problem in runner.problems if problem.kind == "test code"]:
        notes.append(
            f"There is test code at the top level, on {listed(lines, 'line')}. It runs whenever "
            'the game starts, so move it under `if __name__ == "__main__":`.'
        )
    return tuple(notes)
