"""The recursion rule of Parts 1 and 3, judged from a few watched calls.

Recursion counts when it does the work: there is more of it for a big job than for a small one.
"""

from typing import Any

from minesweeper.course.judges.base import Finding
from minesweeper.course.results import Mistake
from minesweeper.course.runner import Batch, Outline
from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.runner.worker import items_of

WHOLE_BOARD = 99  # recursion that visits every cell is as deep for a small job as for a big one

LOOP = Mistake(
    "loop-used",
    "Part 1 repeats with a loop or with random.sample",
    "The repeating has to be done by recursion alone, in the function and in its helpers.",
    "Let one call place one bomb. What smaller job is then left for the next call?",
)
NO_RECURSION = Mistake(
    "no-recursion",
    "The work is not done by recursion",
    "The function, or a helper, has to do one step and then call itself for the rest.",
    "Decide when there is nothing left to do, and what one step towards that looks like.",
)


def broken_rule(probe: Batch, outline: Outline) -> Finding | None:
    """`probe` runs from the smallest job to the biggest."""
    traces = [outcome.trace for outcome in probe.outcomes if outcome.trace]
    ran = {line for trace in traces for line in trace["lines"]}
    function, done = FUNCTIONS[probe.part], _did_the_big_job(probe)
    if probe.error:  # a loop that a crash kept from running is a loop all the same
        ran |= set(outline.used.get(function, ()))
    loops = [(first, kind) for first, kind in outline.loops if first in ran]
    if probe.part == 1:
        if loops:
            first, kind = loops[0]
            return Finding(f"Line {first} has a {kind}.", LOOP, line=first)
        for given, trace in zip(probe.inputs, traces, strict=False):
            for caller, picked in trace["samples"]:
                if picked == given["number"] > 2:
                    happened = f"On line {caller}, random.sample does the whole job."
                    return Finding(happened, LOOP, line=caller)
    recursed = any(trace["recursion"] for trace in traces)
    if done and _recursion_works(probe, traces):
        return None
    line = next((first for first, kind in loops if kind == "while loop"), None)
    # Another fault cut the work short, so how much recursion there was says little.
    seen = [each for trace in traces for each in trace["recursion"].values()]
    in_earnest = [each for each in seen if not (each["idle"] or (line and each["late"]))]
    could_recur = not (seen or line) and outline.clues.get(function, {}).get("recursive")
    if not done and (in_earnest or could_recur):
        return None
    if recursed:
        happened = "A function calls itself, but that is not how the cells are found."
    else:
        happened = f"While {function} ran, no function called itself."
    if line:
        happened += f" The loop on line {line} does the repeating."
    line = line or outline.functions.get(function, {}).get("line")
    return Finding(
        happened, NO_RECURSION, line=line, vague=bool(probe.error) or not (done or loops)
    )


def _did_the_big_job(probe: Batch) -> bool:
    """Whether it gave more than half of the cells that the last call asks for."""
    if probe.stopped or probe.error:
        return False
    given = probe.inputs[-1]
    wanted = given["number"] if probe.part == 1 else given["grid"].count("0")
    cells = {cell for cell in items_of(probe.outcomes[-1].value) or () if type(cell) is int}
    sizes = {len(items_of(outcome.value) or ()) for outcome in probe.outcomes}
    return len(sizes) > 1 and bool(len(cells) > wanted / 2)


def _recursion_works(probe: Batch, traces: list[dict[str, Any]]) -> bool:
    small, big = traces[0]["recursion"], traces[-1]["recursion"]
    # A search may call a small recursive helper for every cell, so there only depth tells.
    measure = "calls" if probe.part == 1 else "depth"
    return any(
        seen[measure] > small.get(name, {}).get(measure, 0) or seen[measure] >= WHOLE_BOARD
        for name, seen in big.items()
        if not _is_for_show(probe.part, seen)
    )


def _is_for_show(part: int, seen: dict[str, Any]) -> bool:
    """Part 1 may begin with a shuffled list of its picks, but not with the finished set."""
    return bool(seen["idle"] or ("set" in seen["late"] if part == 1 else seen["late"]))
