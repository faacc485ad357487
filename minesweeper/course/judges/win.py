"""Part 4: check_win_condition."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from minesweeper.course.cases import Case
from minesweeper.course.judges.base import Check, Finding, Judge, diagram, listed, unusable
from minesweeper.course.results import Diagram, Mistake
from minesweeper.course.runner import Batch, CallResult, Outline
from minesweeper.engine.contract import BOMB, CELLS, FUNCTIONS
from minesweeper.engine.wording import counted

LEGEND = ". is pressed, # is not pressed, b is a bomb and X a pressed bomb."
SYMBOLS = {(False, "1"): ".", (False, "0"): "#", (True, "0"): BOMB, (True, "1"): "X"}

WIN_MISSED = Mistake(
    "win-missed",
    "A finished board is not seen as a win",
    "The bombs stay unpressed in a won game. `pressed_buttons` holds True or False for each "
    "cell, while `bomb_positions` holds indices.",
    "Say in words what must be true of each cell, then compare that with your test.",
)
TOO_SOON = Mistake(
    "win-too-soon",
    "A win is declared with a safe cell still hidden",
    "One hidden safe cell is enough to say no, but yes can only be said after all 256 are seen.",
    "Look at where your function returns, and at the first and last cell that it visits.",
)
COUNTED = Mistake(
    "presses-counted",
    "Presses are not matched to cells",
    "The right number of presses is no win if one of them is on a bomb.",
    "Ask which cells are pressed, not only how many.",
)
FORTY = Mistake(
    "bomb-count-assumed",
    "The number of bombs is assumed",
    "The answer has to follow from the `bomb_positions` that is passed in, however many it holds.",
    "Look for a fixed number such as 40 or 216 in your function.",
)


class WinJudge(Judge):
    checks: ClassVar = {
        "plain": Check("tells a won game from one under way", 2),
        "last": Check("notices a single safe cell left", 1),
        "bomb": Check("does not take a pressed bomb for a safe cell", 1),
        "any": Check("works for any number of bombs", 1),
    }

    def describe(self, case: Case) -> str:
        symbols = _symbols(case)
        hidden = [cell for cell in range(CELLS) if symbols[cell] == "#"]
        pressed = "every safe cell pressed"
        if hidden:
            left = f"safe {listed(hidden)}" if len(hidden) < 4 else f"{len(hidden)} safe cells"
            pressed = f"{left} not pressed"
        hit = f" ({symbols.count('X')} pressed)" if "X" in symbols else ""
        return f"With {counted(len(case.given['bombs']), 'bomb')}{hit} and {pressed}"

    def takes_no_work(self, case: Case) -> bool:
        return not case.expected

    def sketch(self, case: Case) -> Diagram:
        symbols = _symbols(case)
        cells = [symbols.index(symbol) for symbol in "#X" if symbol in symbols]
        return diagram(
            {"the board": symbols}, cells or case.given["bombs"][:1] or [0], LEGEND, cells
        )

    def answer(self, case: Case, outcome: CallResult) -> bool:
        return bool(outcome.value)

    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        answer = outcome.value
        if (said := str(answer or outcome.printed).strip()) in ("True", "False"):
            if type(answer) is not bool:  # as text, or only printed
                yield unusable(self.describe(case), outcome, said, cost=2, answer=[said])
            answer = said == "True" if answer is not False else False
        if answer in (True, False):
            if answer != case.expected:
                said = f"it returned {answer} instead of {case.expected}"
                mistake = WIN_MISSED if case.expected else TOO_SOON
                if case.check == "bomb" and not case.expected:
                    mistake = COUNTED
                happened = f"{self.describe(case)}, {said}."
                yield Finding(
                    happened, mistake, partial(self.sketch, case), vague=mistake is COUNTED
                )
        else:
            harmless = outcome.value is None and not case.expected
            wanted = str(case.expected)
            yield unusable(self.describe(case), outcome, wanted, int(harmless), answer=[wanted])

    def refine(
        self, finding: Finding, outcome: CallResult, batch: Batch, outline: Outline
    ) -> Finding:
        line = outline.clues.get(FUNCTIONS[4], {}).get("assumes_forty")
        given = batch.inputs[[each is outcome for each in batch.outcomes].index(True)]
        if line and finding.mistake in (WIN_MISSED, TOO_SOON) and len(given["bombs"]) != 40:
            return finding.caused_by(FORTY, line)
        return super().refine(finding, outcome, batch, outline)


def _symbols(case: Case) -> list[str]:
    bombs = set(case.given["bombs"])
    return [SYMBOLS[cell in bombs, flag] for cell, flag in enumerate(case.given["pressed"])]
