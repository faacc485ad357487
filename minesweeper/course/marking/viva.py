"""Three questions on a student's own code, for the instructor to ask. Running it gives the answers.

They are drawn only from the start of a run: as far as a person can follow it, and no further than
the first line that chance or the order of a set may decide.
"""

import ast
import random
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from minesweeper.course.marking.marker import Marked
from minesweeper.course.results import Diagram, Panel, State
from minesweeper.course.runner import STOPS, CallResult, Connection, WorkerHost, show
from minesweeper.course.worker.tracer import MAX_PASSES
from minesweeper.engine.contract import BOMB, CELLS, FUNCTIONS, SIDE
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.runner.worker import items_of

QUESTIONS, MOST_AT_ONCE, LINES_TRIED = 3, 2, 4
TIMES = ("first", "second", "third", "fourth")
# The parts, best first, and the calls and loop passes that are watched in each.
WATCHED = {3: 90, 1: 30, 6: 60, 2: 40, 4: 300, 5: 30}
RUNAWAY = 1_000  # calls and loop passes
TEXT = re.compile(r"""(?s)"{3}.*?"{3}|'{3}.*?'{3}|"[^"\n]*"|'[^'\n]*'|#[^\n]*""")
CHANCE = r"\b(rand(om|int|range)|shuffle|choices?|sample|secrets|now|today|yield)\b"
ORDER = r"\b(for|pop|list|tuple|iter|extend\w*|deque|enumerate|map|filter|zip|key)\b|\+=|\*|, \w+ ="


@dataclass(frozen=True)
class Scene:
    """The call that a question is about. Names and values stand between `backticks`."""

    part: int
    text: str
    board: Diagram | None = None
    file: str = ""


@dataclass(frozen=True)
class Question:
    scene: Scene
    text: str
    answer: str
    line: int = 0  # the one that it names, if any


def examine(marked: Marked, host: WorkerHost, known: dict[str, list[Question]]) -> list[Question]:
    """Those for a student's page. `known` has earlier runs', by `key_of`, and gains these."""
    left_out, is_held = (State.NOT_STARTED, State.HELD), marked.report.held
    parts = [part.part for part in marked.report.parts if part.state not in left_out]
    if key_of(marked) in known or not (marked.source and parts):
        return known.get(key_of(marked), [])
    try:
        questions = questions_on(marked.source, marked.name, parts, host)
    except Exception:  # no mark depends on it, and the next run tries again
        return []
    if not is_held:  # more of that may run next time
        known[key_of(marked)] = questions
    return questions


def key_of(marked: Marked) -> str:
    return f"{marked.fingerprint} {marked.name}"


def questions_on(source: str, name: str, parts: list[int], host: WorkerHost) -> list[Question]:
    """The name decides the inputs and the choice, so two copies of a file get different ones."""
    chosen: list[Question] = []
    with Connection(host) as worker:
        code = _Code(source, worker)
        watched = (part for part in WATCHED if part in parts)
        offers = [code.questions(part, random.Random(f"{name} {part}")) for part in watched]
        for offer in offers * 2:  # each runs the code only when it is drawn from
            chosen += islice(offer, min(MOST_AT_ONCE, QUESTIONS - len(chosen)))
    return sorted(chosen, key=lambda question: question.scene.part)


def scene_for(part: int, rng: random.Random) -> tuple[Scene, dict[str, Any]]:
    """A tiny input, in words and as the worker takes it. Loops meet its bomb early."""
    cell, number, function = rng.randrange(5), rng.randint(2, 5), FUNCTIONS[part]
    games = [
        (name, f"2024-05-{rng.randint(10, 28)}", seconds, name != "Cy")
        for name, seconds in zip(("Al", "Bo", "Cy"), rng.sample(range(5, 40), 3), strict=True)
    ]
    file = "".join(",".join(map(str, game)) + "\n" for game in rng.sample(games, 3))
    if part == 3:
        return _patch(rng)
    inputs: dict[int, tuple[str, dict[str, Any]]] = {
        1: (
            f"set(), {number}, list(range(256)))`, and no cell is picked twice",
            {"number": number},
        ),
        2: (f"grid, {{{cell}}})`, on zeros with 'b' in cell {cell}", {"bombs": [cell]}),
        4: (
            f"pressed, {{{cell}}})`, with every cell pressed but {cell} and {cell + number}",
            {"bombs": [cell], "pressed": f"{'1' * cell}0{'1' * (number - 1)}0".ljust(CELLS, "1")},
        ),
        5: (
            "{!r}, date.fromisoformat({!r}), {}, {})`, with an empty file".format(*games[0]),
            {"file": "", "game": games[0]},
        ),
        6: (")`, with this score file", {"file": file}),
    }
    call, given = inputs[part]
    return Scene(part, f"`{function}({call}.", file=file if part == 6 else ""), given


def _patch(rng: random.Random) -> tuple[Scene, dict[str, Any]]:
    """Two or three zeros along the top or the left edge, their numbers, and bombs all round."""
    along, first = rng.choice((1, SIDE)), rng.choice((0, *range(2, 12)))
    zeros = [(first + n) * along for n in range(rng.randint(2, 3))]
    start, safe = rng.choice(zeros), set().union(*map(_around, zeros))
    cells = tuple(str(len(_around(n) - safe)) if n in safe else BOMB for n in range(CELLS))
    drawn = set().union(*map(_around, safe))
    rows, cols = sorted({n // SIDE for n in drawn}), sorted({n % SIDE for n in drawn})
    board = Diagram(tuple(rows), tuple(cols), (Panel("grid", cells),), frozenset([start]), "")
    text = f"`{FUNCTIONS[3]}(grid, {start})`, on this board. Every cell not drawn is a bomb."
    return Scene(3, text, board), {"grid": "".join(cells), "start": start}


def _around(cell: int) -> set[int]:
    return {cell, *neighbour_table(SIDE, SIDE)[cell]}


class _Code:
    """One file in a worker. It does without a `Runner`, whose outline would double the time."""

    def __init__(self, source: str, worker: Connection) -> None:
        self.lines, self.worker = source.split("\n"), worker
        self.skip: list[int] = []
        bare = TEXT.sub(lambda text: "\n" * text[0].count("\n"), source).split("\n")
        self.statements: dict[int, str] = {}  # the whole of the one on each line, without its text
        self.single: set[int] = set()  # the lines that are a statement each, and run only once
        first, depth = 0, 0
        for number, line in enumerate(bare, 1):
            depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
            if (depth <= 0 and not line.endswith("\\")) or line.startswith("def "):
                whole = " ".join(bare[first:number]).strip()
                self.statements |= dict.fromkeys(range(first + 1, number + 1), whole)
                if number == first + 1 and not re.search(r"\b(for|while|with|lambda)\b|;", whole):
                    self.single.add(number)
                first, depth = number, 0
        # The tracer shows a dictionary as the set of its keys.
        self.has_dict = re.search(r"dict|Counter|\{\s*\}|\{[^{}]*:", " ".join(bare))

    def run(self, part: int, call: dict[str, Any], without: int = 0) -> CallResult:
        lines = self.lines.copy()
        if without:
            lines[without - 1] = re.sub(r"\S.*", "pass", lines[without - 1])
        load = {"source": "\n".join(lines), "given": call["given"], "seed": 0, "skip": self.skip}
        problems = self.worker.ask("load_afresh", **load).get("problems", [])
        tests = {each["line"] for each in problems if each["kind"] in ("test code", *STOPS)}
        if tests and not self.skip:  # they may have left something in a global
            self.skip = sorted(tests)
            return self.run(part, call, without)
        return self.worker.check(part, [call])[0]

    def questions(self, part: int, rng: random.Random) -> Iterator[Question]:
        """One of each kind that this part allows."""
        scene, given = scene_for(part, rng)
        call = {"given": given, "seed": 0, "steps": WATCHED[part], "trace": "lines"}
        if not (trace := (result := self.run(part, call)).trace):
            return
        run = trace["recording"]
        unsure = self._unsure(part, run)
        facts = list(self._facts(scene, run, unsure))
        if part == 1:  # chance is all through it, so keep what holds however the picks fall
            for seed in 1, 2:
                other = self.run(part, call | {"seed": seed}).trace
                again = list(self._facts(scene, other["recording"], unsure)) if other else []
                facts = [fact for fact in facts if fact in again and fact[0] != "after"]
        rng.shuffle(facts)
        kinds = dict(facts)
        if kinds:
            yield kinds.pop(rng.choice(sorted(kinds)))
        call |= {"steps": RUNAWAY, "trace": ""}
        usual = _outcome(part, result, unsure) if part != 1 else ""
        is_whole = usual and not run["stopped"]
        # `pass` can stand in only for a simple statement.
        changing = r"return\b|continue|break|[\w.]+\(|[\w.]+(\[.*\])? *[-+|]?=[^=]"
        lines = sorted({step["line"] for step in run["steps"]} & self.single) if is_whole else []
        lines = [line for line in lines if re.match(changing, self.statements[line])]
        for line in rng.sample(lines, min(LINES_TRIED, len(lines))):
            answer = _outcome(part, self.run(part, call, line), unsure)
            if answer not in ("", usual):
                text = f"What happens if line {line} is replaced by `pass`?"
                yield Question(scene, text, answer, line)
                break
        yield from kinds.values()
        if is_whole:
            yield Question(scene, "What comes of this call?", usual)

    def _unsure(self, part: int, run: dict[str, Any]) -> set[int]:
        """The lines that may go through a set in order, or use chance. When in doubt, they do."""
        seen = [pair for step in run["steps"] for pair in step["shown"].items()]
        seen += [(call["function"], call.get("result", [""])[0]) for call in run["calls"]]
        names = {name for name, shown in seen if shown[:1] == "{" and (part == 3 or "," in shown)}
        a_set = "|".join(
            [r"\{.*(,|\bfor\b)|\b(frozen)?set\((?!\))", *(rf"\b{name}\b" for name in names)]
        )
        unsure = set()
        for line, text in self.statements.items() if part != 1 else ():
            text = re.sub(r"\bnot in [\w.]+|\b(len|sorted)\([\w.]+\)", "", text)
            if re.search(CHANCE, text) or (re.search(ORDER, text) and re.search(a_set, text)):
                unsure.add(line)
        return unsure

    def _facts(
        self, scene: Scene, run: dict[str, Any], unsure: set[int]
    ) -> Iterator[tuple[str, Question]]:
        """Every question that the trace can answer, with its kind."""
        calls, has_ended = run["calls"], False
        recursive = {call["function"] for call in calls if call["recursive"]}
        count = Counter[int | str]()  # of the times that a line has run, or a function been called
        before: dict[int, dict[str, Any]] = {}  # the last step of each call
        at_first: dict[str, dict[str, str]] = {}  # what has not changed since is not worth asking
        for step in run["steps"]:
            event, line, function = step["event"], step["line"], calls[step["call"]]["function"]
            last = before.get(step["call"], step)
            if event == "raise" or not function.isidentifier():
                return
            if event == "call":
                count[function] += 1
                at_first.setdefault(function, step["shown"])
            step["nth"] = last.get("nth", count[function])
            nth_call = f"call {step['nth']} of `{function}`"
            for name, shown in step["shown"].items():
                value = "" if shown[:1] == "{" and self.has_dict else _exact(shown)
                if not value or (scene.part == 1 and not shown.isdigit()):
                    continue
                if event == "call" and function in recursive and 1 < step["nth"] <= len(TIMES):
                    if shown != at_first[function].get(name):
                        text = f"What does `{name}` hold at the start of {nth_call}?"
                        yield "call", Question(scene, text, value)
                elif last.get("times") and shown != last["shown"].get(name):
                    when = f"line {last['line']} has run for the {TIMES[last['times'] - 1]} time"
                    if count[last["line"]] == last["times"]:  # or it has run again, inside itself
                        text = f"What does `{name}` hold just after {when}?"
                        yield "after", Question(scene, text, value, last["line"])
            if event == "line":
                count[line] += 1
                if line in unsure or count[line] >= MAX_PASSES:  # the trace has gaps from there on
                    return
                if line in self.single and count[line] <= len(TIMES):
                    step["times"] = count[line]
            elif event == "return" and function in recursive and not has_ended:
                has_ended = True
                if line in self.single and "return" in self.statements[line]:
                    text = f"Which call of `{function}` is the first to return, and on which line?"
                    yield "ends", Question(scene, text, f"Call {step['nth']}, on line {line}.")
            before[step["call"]] = step


def _exact(shown: str) -> str:
    """What the tracer shows, unless it may have cut it short. A set is put in order."""
    if re.search(r"[+<\\]|range|nan|inf|\([^,]*\)", shown) or re.search(r"'[^']{12}'", shown):
        return ""
    with suppress(SyntaxError, ValueError, TypeError):
        value = ast.literal_eval(shown)
        if shown[0] == "{":
            return f"`{{{repr(sorted(value))[1:-1]}}}`" if value else "An empty set."
        return f"`{shown}`" if not isinstance(value, str) or len(value) < 12 else ""
    return ""


def _outcome(part: int, result: CallResult, unsure: set[int]) -> str:
    """Nothing, if it is in doubt or too long to say."""
    error, items = result.error, items_of(result.value)
    if not result.trace or unsure & set(result.trace["lines"]):
        return ""
    if error and error.kind == "endless":
        if part != 3 or result.steps < RUNAWAY:
            return ""
        return f"It runs away: it is still going after {RUNAWAY:,} calls and loop passes."
    if error:
        # A name that is missing makes a dull question, and may be a failed import's doing.
        is_plain = error.line and re.fullmatch(r"(?!Name|Unbound|Memory)\w+Error", error.kind)
        return f"It crashes on line {error.line} with `{error.kind}`." if is_plain else ""
    if part == 5:
        return f"The file holds `{result.file!r}`." if len(result.file or "") < 80 else ""
    if part == 2 or (isinstance(result.value, dict) and result.value["kind"] != "list"):
        return ""
    is_short = len(items or ()) <= 8 and not any(isinstance(item, dict) for item in items or ())
    return f"It returns `{show(result.value) if items != [] else '[]'}`." if is_short else ""
