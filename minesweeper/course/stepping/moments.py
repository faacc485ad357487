"""The inputs that a student can step through, and what the board shows at each step.

What a variable is for is told from how it behaves, so its name never matters.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from minesweeper.course.cases import public_cases
from minesweeper.course.results import Report
from minesweeper.course.runner import Connection, Held, Runner
from minesweeper.course.stepping.recording import Recording, record, trouble
from minesweeper.engine.contract import BOMB, CELLS, SIDE
from minesweeper.engine.runner.pieces import decoded
from minesweeper.engine.wording import counted

MOST_CALLERS = 3
UNKEPT = "not in a variable"
NO_CELLS = frozenset[int]()
Place = int | tuple[int, int]  # an index, or a row and a column; either may be off the board


@dataclass(frozen=True)
class Moment:
    line: int
    first_line: int  # of the function
    depth: int
    call: str
    callers: tuple[str, ...]  # the nearest few of the calls that wait for this one
    text: str
    variables: dict[str, str]
    current: int | None
    cells: dict[str, frozenset[int]]  # by role: "waiting", "visited" and "found"


@dataclass(frozen=True)
class Walkthrough:
    moments: list[Moment]
    names: dict[str, str]  # for each role, the student's variable or what stands in for one
    trouble: tuple[int, str] | None
    ending: str
    source: list[str]


def walk_through(source: bytes, part: int, given: dict[str, Any]) -> Walkthrough:
    try:
        with Connection() as worker:
            run = record(Runner(decoded(source), worker), part, given, lines=True)
    except Held as cause:
        return Walkthrough([], {}, None, f"It could not be recorded. {cause}", [])
    roles, places, recursive = _roles(run), _places(run), run.recursive
    names = {"found": "the results so far"}
    if run.part == 3:
        names = {"waiting": "calls not finished", "visited": UNKEPT} | names
    names |= {role: run.holders[holder]["name"] for role, holder in roles.items()}
    held: dict[int, frozenset[int]] = {}
    at: dict[int | None, Place | None] = {}  # by call
    above: dict[int | None, frozenset[int]] = {None: NO_CELLS}  # the cells of a call's callers
    stacks: dict[int | None, tuple[str, ...]] = {None: ()}
    cells = dict.fromkeys(names, NO_CELLS)
    moments, current = [], None
    for step in run.steps:
        number, call = step["call"], run.calls[step["call"]]
        held |= {holder: frozenset(now) for holder, now, _ in step["changes"]}
        if step["event"] == "call":
            above[number] = _with(above[call["caller"]], _cell(at.get(call["caller"])))
            written = f"{number + 1}: {call['function']}({call['arguments'][0]})"
            stacks[number] = written, *stacks[call["caller"]][: MOST_CALLERS - 1]
        variable = places.get(call["function"])
        at[number] = _candidates(step).get(variable) if variable else at.get(call["caller"])
        before = cells
        cells = cells | {role: held.get(holder, NO_CELLS) for role, holder in roles.items()}
        returned = frozenset(step.get("cells", ()))
        if returned and number == 0 and step["event"] == "return":
            cells["found"] = returned
        elif run.part == 1 or "found" not in roles:  # the answer may be built on the way out
            cells["found"] |= before["found"]
            if call["function"] in recursive:
                cells["found"] |= returned
        if run.part == 1:
            current = min(cells["found"] - before["found"], default=current)
        else:
            current = _cell(at[number])
            if "waiting" not in roles:
                cells["waiting"] = above[number]
            if "visited" not in roles:
                cells["visited"] = _with(cells["visited"], current)
        text = " ".join(
            [*_news(before, cells, roles, names), _event(step, call), _aside(at[number])]
        )
        title = f"Call {number + 1}: {call['function']}"
        place = step["line"], call["line"], call["depth"]
        callers = stacks[call["caller"]]
        moments.append(Moment(*place, title, callers, text.strip(), step["shown"], current, cells))
    snag = trouble(run)
    for index, cell, remark in _repeated_picks(run, moments) if run.part == 1 else ():
        moment = moments[index]
        moments[index] = replace(moment, current=cell, text=f"{remark} {moment.text}")
        if not snag and len(moments[-1].cells["found"]) < given["number"]:
            snag = index, "A pick is repeated here, and the call ends with too few bombs."
    return Walkthrough(moments, names, snag, _ending(run), run.source)


def _repeated_picks(run: Recording, moments: list[Moment]) -> list[tuple[int, int | None, str]]:
    """The steps at which Part 1 has just picked a bomb's cell again, with the cell if it is known.

    The pick is the variable that holds every new bomb. With none, the line that adds them tells.
    """
    found = [moment.cells["found"] for moment in moments]
    within = [
        (number, before, step)
        for number, (before, step) in enumerate(pairwise(run.steps), 1)
        if before["call"] == step["call"] and before["event"] == "line"
    ]
    holding, adding = [], set()
    for number, before, step in within:
        if len(new := found[number] - found[number - 1]) == 1:
            holding.append({name for name, value in step["numbers"].items() if value == min(new)})
            adding.add(before["line"])
    pick = min(set.intersection(*holding), default=None) if holding else None
    repeats = []
    for number, before, step in within:
        cell = step["numbers"].get(pick)
        if cell in found[number - 1] and cell != before["numbers"].get(pick):
            repeats.append((number, cell, f"Cell {cell} is picked again: it is a bomb already."))
        elif not pick and before["line"] in adding and found[number] == found[number - 1]:
            repeats.append((number, None, f"Line {before['line']} added no new bomb this time."))
    return repeats


def _roles(run: Recording) -> dict[str, int]:
    """Cells leave only the waiting collection. Of those that grow, the found one lags behind."""
    history = defaultdict[int, list[frozenset[int]]](list)
    shrinks, weight = set(), defaultdict[int, int](int)
    for number, step in enumerate(run.steps):
        for holder, cells, _ in step["changes"]:
            past = history[holder]
            change = len(cells) - len(past[-1] if past else ())
            weight[holder] += change * (len(run.steps) - number)
            if past and past[-1].difference(cells) and run.steps[number - 1]["event"] != "return":
                shrinks.add(holder)
            past.append(frozenset(cells))
    start = run.given.get("start")
    answer = frozenset(run.steps[-1].get("cells", ()) if run.steps else ())
    waiting, growing = [], []
    for holder, past in history.items():
        first, facts = next(filter(None, past), NO_CELLS), run.holders[holder]
        lasting = run.part == 1 or facts["carried"] or first == {start}
        if lasting and first and holder in shrinks and not facts["is_grid"]:
            waiting.append(holder)
        elif lasting and first and (len(set(past)) > 1 or first == {start}):
            growing.append(holder)
    if len(growing) > 2:  # one that only ever held the start is a first list, since replaced
        growing = [holder for holder in growing if len(set(history[holder])) > 1] or growing
    growing.sort(key=weight.__getitem__)
    if run.part == 1:
        return {"found": growing[-1]} if growing else {}
    waiting.sort(key=lambda holder: start not in history[holder][0])
    roles = {"waiting": waiting[0]} if waiting else {}
    lists = [holder for holder in growing if not run.holders[holder]["is_grid"]]
    growing = lists if len(lists) > 1 else growing  # marks left in the grid are then a side effect
    if len(growing) > 1:
        return roles | {"visited": growing[-1], "found": growing[0]}
    for holder in growing:
        most = max(history[holder], key=len)
        is_answer = most == answer or all(run.given["grid"][cell] == "0" for cell in most)
        roles["found" if is_answer else "visited"] = holder
    return roles


def _places(run: Recording) -> dict[str, str]:
    """For each function, the variable that begins on the start cell, and best one that moves."""
    if run.part == 1:
        return {}
    values = defaultdict[tuple[str, str], list[Place]](list)
    for step in run.steps:
        for name, place in _candidates(step).items():
            values[run.calls[step["call"]]["function"], name].append(place)
    start, recursive = run.given["start"], run.recursive
    ranked = []
    for order, ((function, name), places) in enumerate(values.items()):
        first, distinct = _cell(places[0]), set(places)
        if first is None or any(type(pair) is tuple and max(pair) > SIDE for pair in distinct):
            continue
        if first == start or (function in recursive and abs(first - start) in (1, SIDE)):
            ranked.append((first == start, len(distinct) > 1, -order, function, name))
    return {function: name for *_, function, name in sorted(ranked)}


def _candidates(step: dict[str, Any]) -> dict[str, Place]:
    """Two whole numbers side by side may be a row and a column."""
    numbers = step["numbers"]
    whole = [name for name in numbers if type(numbers[name]) is int]
    pairs = {f"{row} {col}": (numbers[row], numbers[col]) for row, col in pairwise(whole)}
    return pairs | {name: at if type(at) is int else tuple(at) for name, at in numbers.items()}


def _cell(place: Place | None) -> int | None:
    if isinstance(place, tuple):
        return place[0] * SIDE + place[1] if min(place) >= 0 and max(place) < SIDE else None
    return place % CELLS if place is not None and -CELLS <= place < CELLS else None


def _with(cells: frozenset[int], cell: int | None) -> frozenset[int]:
    return cells if cell is None or cell in cells else cells | {cell}


def _news(
    before: dict[str, frozenset[int]],
    now: dict[str, frozenset[int]],
    roles: dict[str, int],
    names: dict[str, str],
) -> list[str]:
    news = []
    for role in (role for role in roles if before[role] is not now[role]):
        for verb, cells in ("left", before[role] - now[role]), ("joined", now[role] - before[role]):
            if cells:
                who = f"Cell {min(cells)}" if len(cells) == 1 else f"{len(cells)} cells"
                news.append(f"{who} {verb} {names[role]}.")
    return news


def _event(step: dict[str, Any], call: dict[str, Any]) -> str:
    match step["event"]:
        case "call":
            return f"{call['function']}({call['arguments'][0]}) is called."
        case "return":
            caller = "the game" if call["caller"] is None else f"call {call['caller'] + 1}"
            return f"It returns {call['result'][0]} to {caller}."
        case "yield":
            return f"It yields cell {step['cells'][0]}."
        case "raise":
            return f"Line {step['line']} raises an error."
    return f"Line {step['line']} is next."


def _aside(place: Place | None) -> str:
    if place is not None and _cell(place) is None:
        return f"{place} is off the board."
    if isinstance(place, int) and place < 0:
        return f"Python reads index {place} as cell {_cell(place)}."
    return ""


def _ending(run: Recording) -> str:
    if run.stopped:
        return f"It had not ended after {len(run.steps):,} steps, so it was stopped."
    if not run.steps:
        if run.error and run.error.kind == "missing":
            return "The function is missing, or Python cannot read it. Mend the file and save it."
        return "It could not be recorded: it does not get as far as its first line."
    if run.error:
        return f"It crashed with {run.error.kind}."
    return f"It returned {run.calls[0].get('result', ['nothing'])[0]}."


def failing_input(report: Report | None, part: int) -> dict[str, Any] | None:
    failures = report.parts[part - 1].failures if report else ()
    return next((failure.given for failure in failures if failure.given), None)


def examples(part: int) -> list[dict[str, Any]]:
    """For Part 3, the dealt boards among the public cases: they come already numbered."""
    if part == 1:
        return [{"number": 5}, {"number": 40}]
    cases = sorted(public_cases().of(3, "boards"), key=lambda case: len(case.expected))
    boards = {case.given["grid"]: case.given for case in cases}  # each with its largest patch
    return [given for grid, given in boards.items() if grid.count(BOMB) == 40]


def describe(given: dict[str, Any], is_failing: bool) -> str:
    source = "The failing input: " if is_failing else ""
    if "number" in given:
        return f"{source}{counted(given['number'], 'bomb')} wanted."
    return f"{source or 'Starting '}from cell {given['start']}. Click any blank to start there."
