"""Every dig and chord of a recorded game, graded by what the player could see at the time."""

import heapq
import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from minesweeper.engine.board import Face
from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import cell_name
from minesweeper.engine.logic import Logic
from minesweeper.engine.position import Position
from minesweeper.engine.scatter import protected_cells
from minesweeper.engine.wording import counted
from minesweeper.play.clicks import Waste, is_comparable, waste_pages, wasted_clicks
from minesweeper.play.game import Action, Game, Move, Status
from minesweeper.play.record import Record, Result, Timeline, move_to_data
from minesweeper.solver.deduction import Chain, clues_near
from minesweeper.solver.frames import Mark, Page, listing, percent, titled
from minesweeper.solver.grading import Assessment, Judgement, Verdict, grade, verdict
from minesweeper.solver.hints import Explainer
from minesweeper.solver.odds import analyse

TIME_LIMIT = 60  # seconds of work; only thousands of guesses on a huge board come near it
RINGS = 4  # of numbers around the latest moves, from which to reason before analysing the board
HESITATIONS = 5
HESITATION_SECONDS = 1.0  # a shorter pause is the hand moving, not the head thinking


@dataclass(frozen=True)
class ReviewedMove:
    move: Move
    judgement: Judgement | None  # None for a flag, and for a move that dug nothing
    pause: float  # seconds since the move before
    # None without a judgement, except that a wrong flag takes the blame from the chord it misled.
    assessment: Assessment | None = None
    is_idle: bool = False  # it changed nothing
    waste: Waste | None = None  # only in a won game

    @property
    def is_mistake(self) -> bool:
        return self.assessment is not None and self.assessment.is_mistake

    @property
    def text(self) -> str:
        waste = f"A wasted click: {self.waste.reason}." if self.waste else ""
        return f"{self._grade_text} {waste}".strip()

    @property
    def _grade_text(self) -> str:
        if self.waste and not self.judgement:
            return ""
        judged = self.judgement
        if self.assessment is Assessment.WRONG_FLAG:
            return "Wrong flag: there was no mine here, and a chord relied on it."
        if judged is None:
            return "This click changed nothing." if self.is_idle else "A flag."
        risk, lowest = percent(judged.risk, judged.exact), percent(judged.lowest_risk, judged.exact)
        figures = f"the risk was {risk}, and the lowest {lowest}"
        if judged.chances:
            yours, best = (percent(judged.chances[cell]) for cell in (judged.cell, judged.best))
            figures = f"its chance of winning was {yours}, and the best {best}"
        return {
            None: "This chord relied on a wrong flag.",
            Assessment.SAFE: "Proven safe.",
            Assessment.FAIR_GUESS: f"Fair guess: {figures}.",
            Assessment.FIFTY_FIFTY: "A true 50/50: nothing could ever settle it.",
            Assessment.POOR_GUESS: f"Poor guess: {figures}.",
            Assessment.NEEDLESS_GUESS: f"Needless guess: the risk was {risk}, and a cell was safe.",
            Assessment.MINE: "Provable mine: the numbers showed that it was there.",
        }[self.assessment]


@dataclass(frozen=True)
class Review:
    record: Record
    status: Status
    result: Result
    steps: tuple[ReviewedMove, ...]  # one for each move; the properties below hold indices into it
    exploded: tuple[int, ...] = ()

    @cached_property
    def mistakes(self) -> tuple[int, ...]:
        return tuple(index for index, step in enumerate(self.steps) if step.is_mistake)

    @cached_property
    def hesitations(self) -> tuple[int, ...]:
        """The moves that came after the longest pauses."""
        slow = (i for i, step in enumerate(self.steps) if step.pause >= HESITATION_SECONDS)
        return tuple(sorted(heapq.nlargest(HESITATIONS, slow, key=lambda i: self.steps[i].pause)))

    @cached_property
    def marks(self) -> tuple[int, ...]:
        return tuple(sorted({*self.mistakes, *self.hesitations}))

    @cached_property
    def wasted(self) -> dict[int, Waste]:
        return {index: step.waste for index, step in enumerate(self.steps) if step.waste}

    @property
    def waste_pages(self) -> list[Page]:
        return waste_pages(self.record, self.wasted)

    @cached_property
    def assessments(self) -> dict[Assessment, int]:
        found = Counter(step.assessment for step in self.steps)
        return {kind: found[kind] for kind in Assessment}

    @property
    def accuracy(self) -> int:
        """The percentage of judged moves that were no mistake. Only a clean game has 100."""
        judged = sum(self.assessments.values())
        return 100 * (judged - len(self.mistakes)) // judged if judged else 100

    @property
    def summary(self) -> str:
        """Such as '7 needless guesses and 1 poor guess'."""
        made = [
            counted(n, kind.noun) for kind, n in self.assessments.items() if n and kind.is_mistake
        ]
        return listing(made) or "No mistakes"

    def why(self, index: int, before: Position) -> list[Page]:
        """Explain one move, on the position just `before` it."""
        step = self.steps[index]
        pages = [] if step.waste is Waste.IDLE else self._reasons(step, before)
        if step.waste:
            text = f"{step.waste.reason.capitalize()}."
            pages.append(Page("A wasted click", text, {step.move.cell: Mark.WASTED}))
        return pages

    def _reasons(self, step: ReviewedMove, before: Position) -> list[Page]:
        if step.is_idle:
            return [Page("A click", step.text)]
        cell = step.judgement.cell if step.judgement else step.move.cell
        found = None
        if step.assessment is Assessment.WRONG_FLAG:
            found = verdict(before, self.exploded[0], cell)
        elif step.judgement and step.assessment is None:
            blamed = next(
                other for other in self.steps if other.assessment is Assessment.WRONG_FLAG
            )
            found = verdict(before, self.exploded[0], blamed.move.cell)
        elif step.assessment not in (None, Assessment.SAFE):
            found = verdict(before, cell)
        if found:
            return titled(found.assessment.noun.capitalize(), found.frames)
        if step.judgement and all(number is None for number in before.numbers):
            return [Page("The first dig", "The first dig is always safe.", {cell: Mark.SAFE})]
        is_new_flag = step.move.action is Action.FLAG and cell not in before.flags
        if not (step.judgement or is_new_flag):
            return [Page("A click", "A flag comes off.")]
        explainer = Explainer(before, cell)
        if 0 < (risk := explainer.analysis.risk[cell]) < 1:
            text = f"Nothing proved this flag: the chance of a mine was {percent(risk)}."
            return [Page("An unproven flag", text, {cell: Mark.FLAG})]
        narrator = explainer.why([cell], mine=risk == 1)
        title = "A flag on a safe cell" if is_new_flag and risk == 0 else narrator.technique
        pages = titled(title, narrator.frames)
        if len(pages) == 1:
            return pages
        # An argument may begin far from the move, so say first where it is going.
        state, mark = ("a mine", Mark.FLAG) if risk else ("safe", Mark.SAFE)
        said = f"was certainly {state}. Here is why."
        spoken = f"{cell_name(cell, before.cols).capitalize()} {said}"
        return [Page(title, f"This cell {said}", {cell: mark}, spoken=spoken, dims=True), *pages]

    def to_dict(self) -> dict[str, Any]:
        """What `replay --json` prints."""
        settings, result = self.record.settings, self.result
        return {
            "rows": settings.rows,
            "cols": settings.cols,
            "mines": settings.mines,
            "won": result.won,
            "seconds": result.seconds,
            "bbbv": result.bbbv,
            "game_over": self.status in (Status.WON, Status.LOST),
            "name": self.record.name,
            "bbbv_done": result.bbbv_done,
            "clicks": result.clicks,
            "assessments": self.assessments,
            "accuracy": self.accuracy,
            "mistakes": list(self.mistakes),
            "hesitations": list(self.hesitations),
            "wasted": list(self.wasted),
            "review": [
                {"move": index, **move_to_data(step.move, settings.cols)}
                | {"assessment": step.assessment, "exact": judged.exact}
                | {"risk": judged.risk, "lowest_risk": judged.lowest_risk}
                for index, step in enumerate(self.steps)
                if (judged := step.judgement)
            ],
        }


def review(record: Record, logic: Logic | None = None) -> Review:
    clock, deadline = 0.0, time.thread_time() + TIME_LIMIT
    timeline = Timeline(record, logic)
    judge, steps = _Judge(timeline), list[ReviewedMove]()
    for move, changed in zip(record.moves, timeline.changes, strict=True):
        if time.thread_time() > deadline:
            raise InputError(f"this game is too tangled to review in {TIME_LIMIT} seconds")
        digs = changed and move.action is not Action.FLAG
        judgement = judge.judge(move, changed) if digs else None
        assessment = judgement.assessment if judgement else None
        pause = round(move.seconds - clock, 3)
        steps.append(ReviewedMove(move, judgement, pause, assessment, is_idle=not changed))
        timeline.seek(len(steps))
        clock = move.seconds
    game = timeline.end
    flag = _wrong_flag(game, record.moves[-1]) if game.exploded else None
    if flag is not None and steps[-1].assessment is not Assessment.FIFTY_FIFTY:
        placed = max(n for n, move in enumerate(record.moves) if move[:2] == (Action.FLAG, flag))
        steps[placed] = replace(steps[placed], assessment=Assessment.WRONG_FLAG)
        steps[-1] = replace(steps[-1], assessment=None)
    if is_comparable(record, game.status):
        for index, waste in wasted_clicks(record, timeline).items():
            steps[index] = replace(steps[index], waste=waste)
    result = Result.of(game, record.moves, record.seconds)
    return Review(record, game.status, result, tuple(steps), game.exploded)


def loss_verdict(game: Game, last: Move) -> Verdict | None:
    return verdict(game.position_before_loss, game.exploded[0], _wrong_flag(game, last))


def _wrong_flag(game: Game, last: Move) -> int | None:
    """The flag that misled a fatal chord."""
    flags = game.board.neighbours(last.cell, Face.FLAG) if last.action is Action.CHORD else ()
    return next((flag for flag in flags if flag not in (game.mines or ())), None)


class _Judge:
    """What was once proven stays so. That spares most safe moves an analysis of the board."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._safe: set[int] = set()
        self._mines: set[int] = set()
        self._opened: list[int] = []  # since the numbers were last looked at

    def judge(self, move: Move, opens: list[int]) -> Judgement:
        """Of the timeline's next move."""
        cells = self._timeline.aimed_at(move)
        if not self._safe.issuperset(cells):
            self._follow_new_numbers()
        if self._safe.issuperset(cells) or _is_protected(self._timeline, cells[0]):
            self._opened += opens
            return Judgement(Assessment.SAFE, cells[0], 0.0, 0.0, exact=True)
        position = self._timeline.position
        analysis = analyse(position)
        self._safe |= analysis.safe
        self._mines |= analysis.mines
        self._opened = list(opens)
        return grade(position, cells, analysis)

    def _follow_new_numbers(self) -> None:
        position = replace(self._timeline.position, flags=frozenset(self._mines))
        for steps in Chain(clues_near(position, position.around(self._opened), RINGS)).rounds():
            self._safe.update(*(step.safe for step in steps))
            self._mines.update(*(step.mines for step in steps))
        self._opened = []


def _is_protected(timeline: Timeline, cell: int) -> bool:
    """The rules promise a clear first dig. Only a fixed layout can break that promise."""
    is_first, mines = timeline.status is Status.READY, timeline.mines or ()
    return is_first and protected_cells(timeline.settings, cell).isdisjoint(mines)
