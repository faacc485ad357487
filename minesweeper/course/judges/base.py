"""What every part's judge has in common: findings, wording and diagrams."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.results import Diagram, Mistake, Panel
from minesweeper.course.runner import CallResult, show
from minesweeper.engine.contract import SIDE


@dataclass(frozen=True)
class Check:
    title: str
    marks: int


@dataclass(frozen=True)
class Finding:
    """Something wrong with one call.

    It fails the whole check, unless it has a `cost`. Then it is a slip: the rest of the answer is
    still judged, and the cost is taken once, however many checks the slip shows in.
    """

    happened: str
    mistake: Mistake
    picture: Diagram | None = None
    line: int | None = None
    cost: int = 0
    vague: bool = False  # not worth showing beside a finding that names a cause
    given: dict[str, Any] | None = None  # these two are added by the checker
    printed: str = ""


class Judge(ABC):
    checks: ClassVar[Mapping[str, Check]]

    @abstractmethod
    def describe(self, case: Case) -> str:
        """The input, as the start of a sentence: "With one bomb, on cell 0"."""

    @abstractmethod
    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        """Everything wrong with a call that returned."""

    def judge_together(self, check: str, outcomes: list[CallResult]) -> Iterator[Finding]:
        """What shows only across all the calls of a check."""
        return iter(())

    def sketch(self, case: Case) -> Diagram | None:
        """The input alone, for a call that gave no answer to compare."""
        return None

    def answer(self, case: Case, outcome: CallResult) -> Any:
        """A trusted solution's outcome, in the form that `Case.expected` stores."""
        return None


NO_RETURN = Mistake(
    "no-return",
    "Nothing is returned",
    "A function that reaches its end without a return gives None. In a recursive function, the "
    "result of the inner call has to be handed back too.",
    "Follow each path through the function and its helpers, and see that it ends in a return.",
)
PRINTED = Mistake(
    "printed-not-returned",
    "The answer is printed, not returned",
    "Printing shows a value to a person. The game only sees what the function returns.",
    "Hand the value back to the caller, and leave the printing to the game.",
)
WRONG_TYPE = Mistake(
    "wrong-type",
    "The wrong kind of value is returned",
    "The game can only use the kind of value that the assignment names.",
    "Print type(...) of your result, and compare it with the function's docstring.",
)


def unusable(situation: str, outcome: CallResult, wanted: str, cost: int = 0) -> Finding:
    """For a result that is not even the right kind of thing."""
    mistake = WRONG_TYPE
    if outcome.value is None:
        mistake = PRINTED if outcome.printed else NO_RETURN
    happened = f"{situation}, it returned {show(outcome.value)} instead of {wanted}."
    return Finding(happened, mistake, cost=cost)


def listed(cells: list[int], noun: str = "cell", most: int = 8) -> str:
    """Such as "cell 3" or "cells 3, 4 and 5"."""
    words = [str(cell) for cell in cells[:most]]
    if len(cells) > most:
        words.append(f"{len(cells) - most} more")
    if len(words) == 1:
        return f"{noun} {words[0]}"
    return f"{noun}s {', '.join(words[:-1])} and {words[-1]}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def quoted(lines: list[str], most: int = 8) -> str:
    """Lines of data, indented so that they are shown as they are."""
    shown = lines[:most] + ["..."] * (len(lines) > most)
    return "\n".join(f"    {line[:100]}" for line in shown or ["(nothing)"])


def diagram(
    panels: Mapping[str, Sequence[str]],
    around: Iterable[int],
    legend: str,
    wrong: Iterable[int] = (),
    margin: int = 1,
) -> Diagram:
    """The rows and columns within `margin` of the cells in `around`."""
    rows, cols = zip(*(divmod(cell, SIDE) for cell in around), strict=True)
    return Diagram(
        rows=_stretches(rows, margin),
        cols=_stretches(cols, margin),
        panels=tuple(Panel(title, tuple(cells)) for title, cells in panels.items()),
        wrong=frozenset(wrong),
        legend=legend,
    )


def _stretches(centres: Sequence[int], margin: int) -> tuple[int | None, ...]:
    near = [line for line in range(SIDE) if any(abs(line - c) <= margin for c in centres)]
    lines: list[int | None] = []
    for before, line in zip([near[0] - 1, *near], near, strict=False):
        if line - before > 1:
            lines.append(line - 1 if line - before == 2 else None)
        lines.append(line)
    return tuple(lines)
