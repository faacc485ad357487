"""What checking one file yields. Every report, from the terminal to the web page, draws on it."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, ClassVar

MAX_LINES = 3


class State(str, Enum):
    NOT_STARTED = "not started"
    WRONG = "wrong"
    PARTLY_RIGHT = "partly right"
    CORRECT = "correct"
    HELD = "held"  # the machine kept it from being marked, as its notes say. Its 0 is no mark

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Panel:
    """One view of the board, such as "expected": a short text for each of the 256 cells."""

    title: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Diagram:
    """The piece of the board that matters, in panels that stand side by side.

    `rows` and `cols` count from 0, as cell indices do; None stands for a stretch left out.
    `wrong` holds the indices of the cells to highlight, and `legend` explains the symbols.
    """

    rows: tuple[int | None, ...]
    cols: tuple[int | None, ...]
    panels: tuple[Panel, ...]
    wrong: frozenset[int]
    legend: str


@dataclass(frozen=True)
class Mistake:
    """A likely misconception. `key` is stable and `title` fixed, so a class can be tallied."""

    key: str
    title: str
    explanation: str
    next_step: str
    known: ClassVar[set["Mistake"]] = set()  # all that have been defined

    def __post_init__(self) -> None:
        self.known.add(self)


@dataclass(frozen=True)
class Failure:
    """One failed check. `happened` may span lines, and quotes what the student's code produced."""

    check: str
    happened: str
    mistake: Mistake
    line: int | None = None
    code: str = ""  # the student's own text at `line`
    picture: Diagram | None = None
    given: dict[str, Any] | None = field(default=None, compare=False)  # the failing case's input
    printed: str = ""  # by the student's code, on that input
    calls: tuple[str, ...] = ()  # of Parts 1 and 3 on that input: a line each, folded to a screen
    suspects: tuple[int, ...] = ()  # lines that may be at fault, where `line` is not known to be

    @property
    def where_to_look(self) -> str:
        lines = " or ".join(f"line {line}" for line in self.suspects)
        return lines and f"The mistake may be on {lines}."


@dataclass(frozen=True)
class Edit:
    """A small change to the student's code. Students are told only its `line` and `kind`."""

    line: int
    kind: str  # the slip that it mends, such as "a missing return"
    before: str
    after: str

    @property
    def clue(self) -> str:
        return f"line {self.line}: {self.kind}"

    def __str__(self) -> str:
        return f"{self.clue} ({self.before!r} -> {self.after!r})"


@dataclass(frozen=True)
class ScoreLine:
    """What a check earned of its `max`. With no `max`, it is a cost, a cap or a near miss."""

    title: str
    marks: float
    max: float | None = None


@dataclass(frozen=True)
class PartResult:
    """`failures` has the most basic first, and no mistake twice. `notes` cost no marks."""

    part: int
    function: str
    score: float
    max: float
    state: State
    notes: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    near_miss: tuple[Edit, ...] = ()  # the edit, if one makes it pass every check
    breakdown: tuple[ScoreLine, ...] = ()  # adds up to the score, before any adjustment
    capped: bool = False  # whether the recursion rule took marks away

    @property
    def lines(self) -> list[int]:
        """Those that the feedback points at, likeliest first."""
        pointed = [*(edit.line for edit in self.near_miss), *(each.line for each in self.failures)]
        pointed += [line for failure in self.failures for line in failure.suspects]
        return list(dict.fromkeys(filter(None, pointed)))[:MAX_LINES]

    @property
    def only_mistake(self) -> Mistake | None:
        """What is wrong with it, if that is one thing."""
        return self.failures[0].mistake if len(self.failures) == 1 else None

    @property
    def near_miss_note(self) -> str:
        """For the student: where to look, but not what to type. Empty unless it is a near miss."""
        where = "".join(edit.clue for edit in self.near_miss)
        return where and f"A near miss. One small edit would make this part right. Look at {where}."


@dataclass(frozen=True)
class Adjustment:
    """An instructor's own decision. `marks` replaces a part's score, or is added to the total."""

    part: int | None
    marks: float
    reason: str
    was: float | None = None  # what the checks gave that part

    def __str__(self) -> str:
        if self.part is None:
            return f"Total {self.marks:+g}: {self.reason}"
        was = "" if self.was is None else f" from {self.was:g}"
        return f"Part {self.part} changed{was} to {self.marks:g}: {self.reason}"


@dataclass(frozen=True)
class Report:
    """`notes` concern the whole file, such as test code left at the top level."""

    parts: tuple[PartResult, ...]
    notes: tuple[str, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()  # the parts' scores already include theirs
    blocking_lines: tuple[int, ...] = ()  # at the top level: the game cannot get past them

    @property
    def held(self) -> list[PartResult]:
        """The parts that still wait for a mark. While there are any, the total is no mark."""
        held = (part for part in self.parts if part.state is State.HELD)
        return [part for part in held if not self.adjustment(part.part)]

    @property
    def mark(self) -> float | None:
        return None if self.held else self.total

    def mark_of(self, part: PartResult) -> float | None:
        return None if part in self.held else part.score

    @property
    def total(self) -> float:
        added = sum(change.marks for change in self.adjustments if change.part is None)
        return round(min(max(sum(part.score for part in self.parts) + added, 0), self.max), 2)

    @property
    def max(self) -> float:
        return round(sum(part.max for part in self.parts), 2)

    def adjustment(self, part: int) -> Adjustment | None:
        return next((change for change in reversed(self.adjustments) if change.part == part), None)

    def faults_by_line(self, source: str) -> dict[int, list[str]]:
        """What to write beside the code."""
        faults = {line: ["The game cannot get past this line"] for line in self.blocking_lines}
        for part in self.parts:
            said = [(edit.line, f"A near miss ({edit.kind})") for edit in part.near_miss]
            for failure in part.failures:
                title = failure.mistake.title
                said += [(failure.line, title)] if failure.line else []
                said += [(line, f"{title} (perhaps here)") for line in failure.suspects]
            for line, fault in said:
                faults.setdefault(line, []).append(f"Part {part.part}: {fault}")
        return faults
