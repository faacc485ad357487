"""Watches one call: which lines run, what calls itself and, on request, each step on the way.

Watching, unlike reading the source, ignores dead code and sees through any style of recursion.
"""

import random
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from types import CodeType, FrameType
from typing import Any

from minesweeper.engine.contract import CELLS, SIDE
from minesweeper.engine.runner.pieces import STEP
from minesweeper.engine.runner.program import OutOfSteps, Program

SAMPLE = random.Random.sample.__code__
MAX_STEPS = 20_000
MAX_DEPTH = 2_500
MAX_ITEMS = 2_000
MAX_REPEATS = 25  # of one state, or of each cell in one list
MAX_PASSES = 12  # after these, a loop's line is a step only if a collection has changed size
UNORDERED = (set, frozenset, dict)
COLLECTIONS = (list, tuple, deque, *UNORDERED)
PART_OF_A_LINE = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>", "<module>"}
GENERATOR = 0x20  # inspect.CO_GENERATOR, without the time that importing inspect takes


class CellHolder:
    """One collection of the student's, followed through every name and copy that it has."""

    def __init__(self, number: int, name: str) -> None:
        self.number, self.name = number, name
        self.items: tuple[Any, ...] | None = None
        self.digest = 0
        self.unmarked: tuple[Any, ...] = ()  # of one with an entry for each cell: as first seen
        self.carried = False  # into a recursive call

    def changed_cells(self, value: Any) -> list[int] | None:
        items = tuple(filter(value.get, value) if isinstance(value, dict) else value)
        if items and type(items[0]) is list:
            items = tuple(chain(*items) if len(items[0]) == SIDE else map(tuple, items))
        if items == self.items:
            return None
        self.items, self.digest = items, hash(items)
        if len(items) > CELLS:  # a growing list, which only passed through a grid's length
            self.unmarked = ()
        elif not (self.unmarked or self.carried) and _is_grid(items):
            self.unmarked = items
        if self.unmarked and len(items) == CELLS:
            return [cell for cell in range(CELLS) if items[cell] != self.unmarked[cell]]
        return sorted({cell % CELLS for cell in cells_in(set(items))})


class Tracer:
    """`detail` says what is a step: "" nothing; "calls" calls, returns and the passes of `while`
    loops; "lines" every line too. A step has the variables and the collections of cells.
    "cells" has no steps, and notes for which cells each line runs.
    """

    def __init__(self, program: Program, detail: str) -> None:
        self._by_cell = detail == "cells"
        self._program, self._detail = program, "" if self._by_cell else detail
        self._values = defaultdict[object, dict[int, set[int]]](lambda: defaultdict(set))
        self._lines = detail == "lines"
        self._whiles = {
            line
            for piece in (program.pieces if detail else ())
            for line, text in enumerate(piece.text.split("\n"), piece.line)
            if text.lstrip().startswith(("while ", "while("))
        }
        self._ran: set[int] = set()
        self._raised: dict[int, str] = {}
        self._samples: set[tuple[int, int]] = set()
        self._active = Counter[CodeType]()
        self._recursion: dict[CodeType, dict[str, Any]] = {}
        self._steps: list[dict[str, Any]] = []
        self._calls: list[dict[str, Any]] = []
        self._numbers: dict[FrameType, int] = {}
        self._stack: list[int] = []
        self._holders: list[CellHolder] = []
        self._known: dict[object, tuple[CellHolder, object]] = {}  # by id, and by variable
        self._passes = Counter[object]()
        self._sizes: list[int] = []
        self._states: dict[object, list[int]] = {}
        self._repeat: tuple[int, int] | None = None
        self._raising = self._stopped = self._repeating = False

    def __enter__(self) -> None:
        sys.settrace(self._on_event)

    def __exit__(self, *error: object) -> None:
        sys.settrace(None)

    def report(self, result: list[Any]) -> dict[str, Any]:
        """`late` names the kinds of collection that held the result before a recursion began."""
        answer = _whole_numbers(result)
        for facts in self._recursion.values():
            known = facts.pop("known")
            facts["late"] = [kind for kind, cells in known if len(answer ^ cells) <= 1 < len(cells)]
        # The variable that goes through the board takes the most values, and is made first.
        sizes = {key: len(set().union(*seen.values())) for key, seen in self._values.items()}
        current = self._values[max(sizes, key=sizes.__getitem__, default=None)]
        return {
            "lines": sorted(self._ran),
            "raised": list(self._raised.items()),
            "cells": [(line, sorted(cells)) for line, cells in current.items()],
            "samples": sorted(self._samples),
            "recursion": {
                f"{code.co_name}:{code.co_firstlineno}": facts
                for code, facts in self._recursion.items()
            },
            "recording": {
                "steps": self._steps,
                "calls": self._calls,
                "holders": [
                    {"name": held.name, "is_grid": bool(held.unmarked), "carried": held.carried}
                    for held in self._holders
                ],
                "stopped": self._stopped,
                "repeat": self._repeat if self._repeating else None,
            },
        }

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        if code.co_filename != self._program.file:
            if code is SAMPLE and frame.f_back and isinstance(frame.f_locals["k"], int):
                self._samples.add((frame.f_back.f_lineno, frame.f_locals["k"]))
            return None
        if event == "line":
            self._ran.add(frame.f_lineno)
            for name, value in frame.f_locals.items() if self._by_cell else ():
                if type(value) is int and 0 <= value < CELLS:
                    self._values[code, name][frame.f_lineno].add(value)
        elif event == "call":
            self._active[code] += 1
            if self._active[code] > 1:
                self._on_recursion(frame)
        elif event == "return":
            self._active[code] -= 1
        elif arg[0] is OutOfSteps:
            self._stop()
        elif arg[0] not in (StopIteration, GeneratorExit):
            self._raised.setdefault(frame.f_lineno, arg[0].__name__)
        if self._detail and code.co_name not in PART_OF_A_LINE and not self._stopped:
            self._record(frame, event, arg)
        return self._on_event

    def _on_recursion(self, frame: FrameType) -> None:
        code = frame.f_code
        if code not in self._recursion:
            known, caller = [], frame
            while caller.f_back:
                if caller.f_code.co_filename == code.co_filename:
                    values = caller.f_locals.values()
                    known += [(type(value).__name__, _whole_numbers(value)) for value in values]
                caller = caller.f_back
            self._recursion[code] = {"depth": 0, "calls": 0, "known": known}
            self._recursion[code]["idle"] = _only_counts(frame)
        facts = self._recursion[code]
        facts["calls"] += 1
        facts["depth"] = max(facts["depth"], self._active[code])

    def _record(self, frame: FrameType, event: str, arg: Any) -> None:
        if event == "call":
            self._on_call(frame)
        elif event == "line":
            self._on_line(frame)
        elif event == "return":
            self._on_return(frame, arg)
        elif not self._raising and arg[0] not in (StopIteration, GeneratorExit):
            self._raising = True
            self._note(frame, "raise")
        if len(self._steps) >= MAX_STEPS or len(self._stack) >= MAX_DEPTH:
            self._stop()

    def _on_call(self, frame: FrameType) -> None:
        code, number = frame.f_code, self._numbers.setdefault(frame, len(self._calls))
        self._stack.append(number)
        if number == len(self._calls):  # else a generator is carrying on
            values = [(n, frame.f_locals.get(n)) for n in code.co_varnames[: code.co_argcount]]
            call = {
                "function": code.co_name,
                "caller": self._stack[-2] if len(self._stack) > 1 else None,
                "line": code.co_firstlineno,
                "depth": len(self._stack),
                "recursive": self._active[code] > 1,
                "arguments": [
                    ", ".join(brief(value, most, name) for name, value in values)
                    for most in (4, 1, 0)
                ],
            }
            self._calls.append(call)
            self._note(frame, "call", may_repeat=self._active[code] > 1)

    def _on_line(self, frame: FrameType) -> None:
        self._raising = False
        if frame.f_lineno in self._whiles:
            self._note(frame, "line", may_repeat=True)
        elif self._lines:
            place = self._stack[-1], frame.f_lineno
            self._passes[place] += 1
            sizes = [len(each) for each in frame.f_locals.values() if type(each) in COLLECTIONS]
            if self._passes[place] <= MAX_PASSES or sizes != self._sizes:
                self._note(frame, "line")
            self._sizes = sizes

    def _on_return(self, frame: FrameType, value: Any) -> None:
        call = self._calls[self._stack[-1]]
        if frame.f_code.co_flags & GENERATOR:
            call["result"] = ["<generator>"] * 3
            given = sorted(cell % CELLS for cell in cells_in([value]))
            if given and self._steps[-1].get("cells") != given:  # else it is only passed outwards
                self._note(frame, "yield")
                self._steps[-1]["cells"] = given
        elif not self._raising:
            call["result"] = [brief(value, most) for most in (4, 1, 0)]
            call["end"] = frame.f_lineno
            self._note(frame, "return")
            if isinstance(value, COLLECTIONS) and self._lines:
                cells = cells_in(islice(value, MAX_ITEMS))
                self._steps[-1]["cells"] = sorted({cell % CELLS for cell in cells})
        self._stack.pop()

    def _note(self, frame: FrameType, event: str, may_repeat: bool = False) -> None:
        variables = _variables(frame)
        step: dict[str, Any] = {"event": event, "line": frame.f_lineno, "call": self._stack[-1]}
        step |= {"changes": [], "numbers": {}, "shown": {}}
        # On the way out, each call still has its old copies, which would seem to undo the work.
        unwinding = event == "return" == self._steps[-1]["event"]
        self._steps.append(step)
        for name, value in variables.items():
            if self._lines:
                step["shown"][name] = brief(value, 6)
            if (type(value) is int and abs(value) < 10**9) or _is_pair(value):
                step["numbers"][name] = value
            elif isinstance(value, COLLECTIONS) and not unwinding:
                with suppress(TypeError, ValueError):  # it holds something other than cells
                    self._follow(frame, name, value, may_repeat and event == "call")
        if may_repeat:
            held = (holder.digest for holder in self._holders)
            self._count((frame.f_lineno, str(step["numbers"]), *held))

    def _follow(self, frame: FrameType, name: str, value: Any, carried: bool) -> None:
        variable = frame.f_code, name
        if known := self._known.get(id(value)) or self._known.get(variable):
            holder = known[0]
        elif len(value) > MAX_ITEMS:
            return
        else:
            self._holders.append(holder := CellHolder(len(self._holders), name))
        self._known.setdefault(variable, (holder, None))
        if not isinstance(value, tuple | frozenset):  # Python shares equal ones between names
            self._known[id(value)] = holder, value  # kept, so that its id is not used again
        if (cells := holder.changed_cells(value)) is not None:
            self._steps[-1]["changes"].append((holder.number, cells, len(value)))
            swollen = cells and not holder.unmarked and len(value) > MAX_REPEATS * len(cells)
            if (holder.carried and swollen) or (cells and len(value) > MAX_ITEMS):
                self._stop()
        holder.carried |= carried

    def _count(self, state: object) -> None:
        """`_repeat` is the step from which no state was new, and the step that it repeats."""
        seen = self._states.setdefault(state, [])
        seen.append(len(self._steps) - 1)
        self._repeat = (self._repeat or (seen[-1], seen[0])) if len(seen) > 1 else None
        if len(seen) >= MAX_REPEATS:
            self._repeating = True
            self._stop()

    def _stop(self) -> None:
        """The call ends at its next step."""
        self._stopped = True
        self._program.spend()
        sys.settrace(None)


def _only_counts(frame: FrameType) -> bool:
    """Whether a function has nothing in its reach but whole numbers and itself."""
    numbers = {name for name, value in frame.f_locals.items() if type(value) is int}
    return {*frame.f_locals, *frame.f_code.co_names} <= {*numbers, frame.f_code.co_name, STEP}


def _whole_numbers(value: object) -> set[int]:
    items = value if isinstance(value, COLLECTIONS) else ()
    return {item for item in items if type(item) is int}


def _variables(frame: FrameType) -> dict[str, Any]:
    """The call's own, the attributes of its objects, and the globals that it names."""
    found: dict[str, Any] = {}
    for name, value in frame.f_locals.items():
        if type(value).__module__ == frame.f_globals["__name__"] and hasattr(value, "__dict__"):
            found |= {f"{name}.{key}": inner for key, inner in vars(value).items()}
        elif not callable(value):
            found[name] = value
    outer = ((name, frame.f_globals.get(name)) for name in frame.f_code.co_names)
    return found | {name: value for name, value in outer if isinstance(value, (int, *COLLECTIONS))}


def _is_pair(value: Any) -> bool:
    return type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int


def _is_grid(items: Any) -> bool:
    """A list of cells has many different items, and a grid of counts or marks has few."""
    return len(items) == CELLS and len(set(items)) < SIDE


def cells_in(items: Iterable[Any]) -> list[int]:
    """The indices that Python would accept, and (row, column) pairs on the board as indices."""
    return [
        item if type(item) is int else item[0] * SIDE + item[1]
        for item in items
        if (type(item) is int and -CELLS <= item < CELLS)
        or (_is_pair(item) and min(item) >= 0 and max(item) < SIDE)
    ]


def brief(value: Any, most: int, name: str = "") -> str:
    """Such as [3, 4, +7], or `name` for a whole board. It runs none of the student's code.

    The first cell that a list holds twice is never hidden: [3, +5, 9, +1, 9].
    """
    kind = type(value)
    if (kind is int and abs(value) < 10**9) or value is None or kind in (bool, float, range):
        return repr(value)
    if kind is str:
        return ascii(value[:12])
    if not isinstance(value, COLLECTIONS):
        return f"<{kind.__name__}>"
    if name and kind is list and len(value) == CELLS:
        return name
    if _is_pair(value):
        return f"({', '.join(brief(item, 0) for item in value)})"
    ends = "{}" if isinstance(value, UNORDERED) else "()" if kind is tuple else "[]"
    if not most:
        return f"{ends[0]}+{len(value)}{ends[1]}" if len(value) else ends
    may_repeat = kind in (list, tuple, deque) and len(value) != CELLS
    items = list(islice(value, CELLS + 1 if may_repeat else most))
    twins = _first_twins(items) if may_repeat else ()
    others = [place for place in range(min(most, len(items))) if place not in twins]
    texts, after = [], 0
    for place in sorted([*twins, *others[: max(most - len(twins), 0)]]):
        if place > after:
            texts.append(f"+{place - after}")
        texts.append(brief(items[place], 0))
        after = place + 1
    if len(value) > after:
        texts.append(f"+{len(value) - after}")
    return ends[0] + ", ".join(texts) + ends[1]


def _first_twins(items: list[Any]) -> tuple[int, ...]:
    """The places of the first cell that is there twice."""
    places: dict[Any, int] = {}
    for place, item in enumerate(items):
        if (type(item) is int or _is_pair(item)) and places.setdefault(item, place) != place:
            return places[item], place
    return ()
