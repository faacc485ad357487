"""The calls behind a failure, as a few lines of plain ASCII."""

import textwrap
from dataclasses import replace
from typing import Any

from minesweeper.course.results import PartResult
from minesweeper.course.runner import Runner
from minesweeper.course.stepping.recording import RECORDED_PARTS, Recording, record, trouble
from minesweeper.course.text import WIDTH

HEAD = "call depth  function(arguments) -> result  [+3 = 3 more; helpers left out]"
INDENT = " " * 12
MOST_LINES = 15


def with_calls(result: PartResult, runner: Runner) -> PartResult:
    """Only a failure that has an input is run again, so a correct part costs nothing."""
    if result.part not in RECORDED_PARTS:
        return result
    inputs = {str(it.given): it.given for it in result.failures if it.given}
    calls = {key: list_calls(record(runner, result.part, it, False)) for key, it in inputs.items()}
    failures = (replace(it, calls=calls.get(str(it.given), ())) for it in result.failures)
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
    calls = [_ascii(f"{start}{call['function']}({it})") for it in call["arguments"]]
    results = [_ascii(f" -> {it}") for it in call.get("result", ())] or [""] * 3
    for text, result in (calls[0], results[0]), (calls[0], results[1]), (calls[1], results[1]):
        if len(text + result) <= WIDTH:
            return [text + result]
    text = next((it for it in calls if len(it) <= WIDTH), calls[-1][: WIDTH - 4] + "...)")
    return [text, *([(INDENT + results[0])[:WIDTH]] if results[0] else [])]


def _wrapped(text: str) -> list[str]:
    lines = textwrap.wrap(_ascii(text), WIDTH - len(INDENT), subsequent_indent="  ", max_lines=3)
    return [INDENT + line for line in lines]


def _ascii(text: str) -> str:
    return "".join(letter if " " <= letter <= "~" else "?" for letter in text)
