"""One recorded call, the place in it where things go wrong, and its calls as a few lines."""

import re
import textwrap
from dataclasses import dataclass, replace
from typing import Any

from minesweeper.course.results import PartResult
from minesweeper.course.runner import Batch, CallError, Runner
from minesweeper.course.text import WIDTH

RECORDED_PARTS = (1, 3)
HEAD = "call depth  function(arguments) -> result  [+3 = 3 more; helpers left out]"
INDENT = " " * 12
MOST_LINES = 15


@dataclass(frozen=True)
class Recording:
    """`steps`, `calls` and `holders` are as `worker.tracer` notes them. There may be none."""

    part: int
    given: dict[str, Any]
    source: list[str]
    error: CallError | None
    steps: list[dict[str, Any]]
    calls: list[dict[str, Any]]
    holders: list[dict[str, Any]]
    stopped: bool = False
    repeat: list[int] | None = None

    @property
    def recursive(self) -> set[str]:
        return {call["function"] for call in self.calls if call["recursive"]}


def record(runner: Runner, part: int, given: dict[str, Any], lines: bool) -> Recording:
    batch = Batch(part, [given], given.get("seed", 0), trace="lines" if lines else "calls")
    runner.run([batch])
    trace = batch.outcomes[0].trace
    noted = trace["recording"] if trace else {"steps": [], "calls": [], "holders": []}
    return Recording(part, given, runner.source.split("\n"), batch.error, **noted)


def trouble(run: Recording) -> tuple[int, str] | None:
    """The step at which None appears, progress stops or the crash comes, and a sentence on it."""
    if not run.steps:
        return None
    if run.stopped:
        return _no_progress(run)
    if not run.error:
        return _first_none(run, 0)
    raised = (n for n in reversed(range(len(run.steps))) if run.steps[n]["event"] == "raise")
    crash = next(raised, len(run.steps) - 1)
    inner = _last_inner_call(run, run.steps[crash]["call"])
    if "NoneType" in run.error.message and inner and (none := _first_none(run, inner)):
        return none
    cause = f"{run.error.kind}: {run.error.message}".rstrip(": .")
    return crash, f"Line {run.steps[crash]['line']} crashes here with {cause}."


def _last_inner_call(run: Recording, caller: int) -> int | None:
    later = reversed(range(caller, len(run.calls)))
    return next((number for number in later if run.calls[number]["caller"] == caller), None)


def _first_none(run: Recording, number: int) -> tuple[int, str] | None:
    """Follow a None inwards. A helper whose result nobody wanted is not to blame for it."""
    results = [call.get("result", [""])[0] for call in run.calls]
    if results[number] != "None":
        return None
    last_inner = {call["caller"]: inner for inner, call in enumerate(run.calls)}
    while True:
        call, inner = run.calls[number], last_inner.get(number)
        returns = re.search(r"\breturn\b", run.source[call["end"] - 1].partition("#")[0])
        if (
            inner is None
            or results[inner] != "None"
            or not (returns or call["function"] in run.recursive)
        ):
            break
        number = inner
    how = "returns None on" if returns else "ends with no return, after"
    text = f"None starts here: {call['function']} {how} line {call['end']}."
    if inner and results[inner] != "None" and run.calls[inner]["function"] in run.recursive:
        text += f" The call that it made gave back {results[inner]}, which is lost."
    return max(n for n, step in enumerate(run.steps) if step["call"] == number), text


def _no_progress(run: Recording) -> tuple[int, str]:
    changes: list[Any] = [
        (n, *change) for n, step in enumerate(run.steps) for change in step["changes"]
    ]
    first = {holder: size for _, holder, _, size in reversed(changes)}
    last = {holder: size for _, holder, _, size in changes}
    for number, holder, _, size in changes:
        name, wanted = run.holders[holder]["name"], run.given.get("number")
        if wanted is not None and not first[holder] and last[holder] >= size > wanted + 1:
            return number, f"{name} has {size} cells here, with {wanted} wanted, and it goes on."
    if run.repeat:
        again, before = (run.steps[number] for number in run.repeat)
        what = f"this call starts just as call {before['call'] + 1} did"
        if again["event"] == "line":
            what = f"the loop on line {again['line']} comes round with nothing changed"
        return run.repeat[0], f"It begins repeating here: {what}, so it never ends."
    for number, holder, cells, size in changes:
        facts = run.holders[holder]
        if 0 < len(cells) < size < last[holder] / 4 and not facts["is_grid"]:
            growth = f"It keeps growing, to {last[holder]:,} items."
            return number, f"It begins repeating here: {facts['name']} holds a cell twice. {growth}"
    depth = run.calls[run.steps[-1]["call"]]["depth"]
    return len(run.steps) - 1, f"It is still going here, at depth {depth:,}, with no end in sight."


def with_calls(result: PartResult, runner: Runner) -> PartResult:
    """Only a failure that has an input is run again, so a correct part costs nothing."""
    if result.part not in RECORDED_PARTS:
        return result
    inputs = {str(failure.given): failure.given for failure in result.failures if failure.given}
    runs = {key: record(runner, result.part, given, lines=False) for key, given in inputs.items()}
    calls = {key: list_calls(run) for key, run in runs.items()}
    failures = (replace(each, calls=calls.get(str(each.given), ())) for each in result.failures)
    return replace(result, failures=tuple(failures))


def list_calls(run: Recording) -> tuple[str, ...]:
    """The first calls, the last, and those around the trouble. Mere helpers are left out."""
    if not run.steps:
        return ()
    step, remark = trouble(run) or (-1, "")
    marked, recursive = run.steps[step]["call"], run.recursive
    main = [
        number
        for number, call in enumerate(run.calls)
        if number in (0, marked) or call["function"] in recursive or call["depth"] == 2
    ]
    place = main.index(marked)
    for reach in range(MOST_LINES, 0, -1):
        kept = {*main[: reach + 1], *main[max(place - reach // 2, 0) : place + 2]}
        kept |= set() if run.stopped else set(main[-reach:])
        lines, before = [HEAD], -1
        for position, number in enumerate(main):
            if number in kept:
                if position > before + 1:
                    lines.append(f"{INDENT}... {position - before - 1} more ...")
                lines += _call_lines(number, run.calls[number])
                lines += _wrapped(f"^ {remark}") if remark and number == marked else []
                before = position
        if run.stopped:
            lines.append(f"{INDENT}... stopped in call {len(run.calls):,}")
        if len(lines) <= MOST_LINES:
            break
    return tuple(lines)


def _call_lines(number: int, call: dict[str, Any]) -> list[str]:
    """With as many items as fit, and the result on a line of its own if need be."""
    start = f"{number + 1:>4} {call['depth']:>5}  "
    calls = [_ascii(f"{start}{call['function']}({form})") for form in call["arguments"]]
    results = [_ascii(f" -> {form}") for form in call.get("result", ())] or [""] * 3
    for text, result in (calls[0], results[0]), (calls[0], results[1]), (calls[1], results[1]):
        if len(text + result) <= WIDTH:
            return [text + result]
    text = next((form for form in calls if len(form) <= WIDTH), calls[-1][: WIDTH - 4] + "...)")
    return [text, *([(INDENT + results[0])[:WIDTH]] if results[0] else [])]


def _wrapped(text: str) -> list[str]:
    lines = textwrap.wrap(_ascii(text), WIDTH - len(INDENT), subsequent_indent="  ", max_lines=3)
    return [INDENT + line for line in lines]


def _ascii(text: str) -> str:
    return re.sub("[^ -~]", "?", text)
