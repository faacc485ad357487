"""What every part's judge has in common: findings, wording and diagrams."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.results import Diagram, Mistake, Panel
from minesweeper.course.runner import Batch, CallResult, Outline, show
from minesweeper.engine.contract import FUNCTIONS, SIDE


@dataclass(frozen=True)
class Check:
    title: str
    marks: int


@dataclass(frozen=True)
class Finding:
    """Something wrong with one call.

    It fails the whole check, unless it has a `cost`. Then it is a deduction: the rest of the answer
    is still judged, and the cost is taken once, however many checks it shows in.
    """

    happened: str
    mistake: Mistake
    draw: Callable[[], Diagram | None] | None = None  # few findings are ever shown
    line: int | None = None
    cost: int = 0
    vague: bool = False  # not worth showing beside a finding that names a cause
    given: dict[str, Any] | None = None  # these two are added by the checker
    printed: str = ""
    credit: float = 0  # for the case, where the answer is wrong but only just
    cell: int | None = None  # the first that is wrongly counted, or wrongly listed
    symptom: Mistake | None = None  # what was seen, when `mistake` is the cause behind it

    @property
    def kind(self) -> Mistake:
        """Findings of one kind are shown and charged once, even if only some reveal the cause."""
        return self.symptom or self.mistake

    def caused_by(self, mistake: Mistake, line: int | None = None) -> "Finding":
        return replace(self, mistake=mistake, symptom=self.kind, line=line or self.line)


class Judge(ABC):
    checks: ClassVar[Mapping[str, Check]]

    @abstractmethod
    def describe(self, case: Case) -> str:
        """The input, as the start of a sentence: "With one bomb, on cell 0"."""

    @abstractmethod
    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        """Everything wrong with a call that returned."""

    def takes_no_work(self, case: Case) -> bool:
        """Whether a function that does nothing gets this case right."""
        return case.optional

    def judge_together(self, check: str, outcomes: list[CallResult]) -> Iterator[Finding]:
        """What shows only across all the calls of a check."""
        return iter(())

    def refine(
        self, finding: Finding, outcome: CallResult, batch: Batch, outline: Outline
    ) -> Finding:
        """Name the cause of a finding, if the code or the check's other calls single it out."""
        use = outline.clues.get(FUNCTIONS[batch.part], {}).get("uses_none")
        met_none = outcome.error and "NoneType" in outcome.error.message
        if use and (met_none or finding.kind is NO_RETURN):
            line, method = use
            happened = f"{finding.happened} Line {line} uses the result of {method}()."
            return replace(finding.caused_by(GIVES_NONE, line), happened=happened)
        return finding

    def notes(self, outcomes: list[CallResult]) -> Iterator[str]:
        """What is worth saying about a part's calls, apart from its failures."""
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
GIVES_NONE = Mistake(
    "method-returns-none",
    "A method that returns None is used as a value",
    "Methods such as add, append and sort change their set or list in place, and return None.",
    "Call the method on a line of its own, then go on using the set or list itself.",
)
WRONG_TYPE = Mistake(
    "wrong-type",
    "The wrong kind of value is returned",
    "The game can only use the kind of value that the assignment names.",
    "Print type(...) of your result, and compare it with the function's docstring.",
)


def unusable(
    situation: str, outcome: CallResult, wanted: str, cost: int = 0, answer: Sequence[Any] = ()
) -> Finding:
    """For a result that is not even the right kind of thing. `answer` has the right one's items."""
    happened = f"{situation}, it returned {show(outcome.value)} instead of {wanted}."
    if outcome.value is not None:
        return Finding(happened, WRONG_TYPE, cost=cost)
    finding = Finding(happened, NO_RETURN, cost=cost)
    # Prints that only follow the work show an item many times, or not at all.
    is_printed = answer and all(
        len(re.findall(rf"(?<!\w){re.escape(str(item))}(?!\w)", outcome.printed))
        == answer.count(item)
        for item in answer
    )
    return finding.caused_by(PRINTED) if is_printed else finding


def listed(cells: list[int], noun: str = "cell", most: int = 8) -> str:
    """Such as "cell 3" or "cells 3, 4 and 5"."""
    words = [str(cell) for cell in cells[:most]]
    if len(cells) > most:
        words.append(f"{len(cells) - most} more")
    if len(words) == 1:
        return f"{noun} {words[0]}"
    return f"{noun}s {', '.join(words[:-1])} and {words[-1]}"


def quoted(lines: list[str], most: int = 8) -> str:
    """Lines of data, indented so that they are shown as they are."""
    shown = [*lines[:most], "..."] if len(lines) > most else lines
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
