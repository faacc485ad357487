"""What a player's games say about each technique, and which is most worth practising."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import sqrt
from statistics import median
from typing import Any, NamedTuple

from minesweeper.engine.position import Position
from minesweeper.engine.wording import counted
from minesweeper.learning.lessons import LESSONS, Lesson, lesson_on
from minesweeper.learning.reasons import Reason, deciding, easiest
from minesweeper.play.game import Action, Status
from minesweeper.play.record import Record, Timeline
from minesweeper.solver.deduction import clues_at, evident_mines
from minesweeper.solver.frames import Technique
from minesweeper.solver.grading import Assessment, grade

FEWEST_GAMES = 10
SURENESS = 2.5  # standard errors
AWAY_SECONDS = 60  # no longer pause is all thought


class Decision(NamedTuple):
    """A move that took, or should have taken, a technique."""

    position: Position  # just before it, with a flag on each mine that was known or evident
    mines: frozenset[int]
    cell: int  # that the technique decides; for a guess, the one dug
    reason: Reason
    is_missed: bool
    seconds: float
    is_slow: bool = False


class Tally(NamedTuple):
    met: int = 0
    missed: int = 0
    slow: int = 0  # of those not missed
    seconds: float = 0.0  # over those not missed

    @property
    def share(self) -> float:
        """That were missed or slow."""
        return (self.missed + self.slow) / max(self.met, 1)

    def trouble(self, errors: float) -> float:
        """The share that were missed or slow, moved by so many errors (Wilson's interval)."""
        bad, square = self.missed + self.slow, errors * errors
        spread = sqrt(bad * (self.met - bad) / max(self.met, 1) + square / 4)
        return (bad + square / 2 + errors * spread) / (self.met + square)


class TechniqueLine(NamedTuple):
    lesson: Lesson
    met: int
    missed: int
    seconds: float | None  # the mean, when it was not missed


class Advice(NamedTuple):
    text: str
    focus: Lesson | None
    lines: list[TechniqueLine]


def quick_seconds(technique: Technique) -> float:
    """A player who knows the technique needs no longer."""
    hardness = technique.hardness()
    if hardness <= Technique.CORNER.hardness():
        return 5
    return 10 if hardness <= Technique.TWO_NUMBERS.hardness() else 25


def decisions(record: Record) -> list[Decision]:
    """Slowness is judged beside the player's own pace in this game."""
    found = list(_decisions(record))
    pace = max(median(decision.seconds for decision in found) if found else 0, 1)
    for index, decision in enumerate(found):
        if decision.seconds > pace * quick_seconds(decision.reason.technique):
            found[index] = decision._replace(is_slow=True)
    return found


def _decisions(record: Record) -> Iterator[Decision]:
    timeline, clock, mines = Timeline(record), 0.0, record.mines or frozenset()
    known: set[int] = set()  # the mines that the player has shown to have worked out
    evident: set[int] = set()
    for made, (move, changed) in enumerate(zip(record.moves, timeline.changes, strict=True)):
        if not changed:
            continue
        turned = timeline.seek(made)  # only the numbers there have anything new to show
        seconds, clock = min(move.seconds - clock, AWAY_SECONDS), move.seconds
        seen, is_flag = timeline.position, move.action is Action.FLAG
        evident |= evident_mines(clues_at(seen, seen.around(turned).union(turned)))
        is_known_flag = is_flag and move.cell in known  # worked out with an earlier cell
        if timeline.status is Status.READY or move.cell in seen.flags or is_known_flag:
            continue
        position = replace(seen, flags=frozenset(known | evident))
        cell = max(timeline.aimed_at(move), key=mines.__contains__)  # a fatal chord's is its mine
        if judged := _judged(position, cell, is_flag):
            yield (decision := Decision(position, mines, *judged, seconds))
            if not decision.is_missed:
                known |= decision.reason.mines


def _judged(position: Position, cell: int, is_flag: bool) -> tuple[int, Reason, bool] | None:
    """The cell to learn from, the reason that decides it, and whether that was missed."""
    if reason := deciding(position, cell):
        return cell, reason, is_flag != (cell in reason.mines)
    if is_flag:
        return None
    assessment = grade(position, [cell]).assessment
    if assessment is not Assessment.NEEDLESS_GUESS:
        return cell, Reason(Technique.SAFEST, (), frozenset(), frozenset()), assessment.is_mistake
    overlooked = easiest(position)
    return overlooked and (min(overlooked.cells), overlooked, True)


def tallies(of_game: Iterable[Decision]) -> dict[str, Tally]:
    """By the name of the lesson."""
    found: dict[str, Tally] = defaultdict(Tally)
    for decision in of_game:
        name = lesson_on(decision.reason.technique).name
        if decision.is_missed:
            one = Tally(1, missed=1)
        else:
            one = Tally(1, slow=int(decision.is_slow), seconds=decision.seconds)
        found[name] = _sum([found[name], one])
    return dict(found)


def tallies_from_data(data: Any) -> dict[str, Tally]:
    """Raises ValueError or TypeError for values that make no sense."""
    return {
        name: Tally(int(met), int(missed), int(slow), float(seconds))
        for name, (met, missed, slow, seconds) in dict(data).items()
    }


def advise(games: list[Mapping[str, Tally]], is_studying: bool = False) -> Advice:
    """A technique is named only if it surely gives more trouble than the others together."""
    if (wanted := FEWEST_GAMES - len(games)) > 0:
        if is_studying:  # there may well be enough
            return Advice("Looking over your games…", None, [])
        more = "one more game" if wanted == 1 else f"{wanted} more games"
        return Advice(f"Play {more}, and the coach will have enough to go on.", None, [])
    totals = {
        lesson: total
        for name, lesson in LESSONS.items()
        if (total := _sum(game[name] for game in games if name in game)).met
    }
    lines = [
        TechniqueLine(lesson, met, missed, seconds / (met - missed) if met > missed else None)
        for lesson, (met, missed, _, seconds) in totals.items()
    ]

    def others(lesson: Lesson) -> Tally:
        return _sum(tally for other, tally in totals.items() if other is not lesson)

    def stands_out(lesson: Lesson) -> bool:
        own, rest = totals[lesson], others(lesson)
        return own.missed + own.slow >= 4 and own.trouble(-SURENESS) > rest.trouble(SURENESS)

    weak = [lesson for lesson in totals if stands_out(lesson)]
    if not weak:
        return Advice(f"In your last {len(games)} games, no one technique stands out.", None, lines)
    focus = max(weak, key=lambda lesson: totals[lesson].trouble(-SURENESS))
    met, missed, slow, _ = totals[focus]
    troubles = []
    if missed:
        troubles.append(f"missed {missed:,}")
    if slow:
        troubles.append(f"were slow on {slow:,}")
    text = (
        f"It came up {met:,} times in your last {len(games)} games: you {' and '.join(troubles)}."
    )
    text += f" That is {totals[focus].share:.0%}, against {others(focus).share:.0%} for the rest."
    worst = max(totals, key=lambda lesson: totals[lesson].share)
    if totals[worst].share > totals[focus].share:
        times = counted(totals[worst].met, "time")
        text += f" {worst.title} went worse, but came up only {times}: too few to be sure."
    return Advice(text, focus, lines)


def _sum(parts: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*parts, strict=True)))
