"""What a player's games say about each technique, and which is most worth practising."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import sqrt
from statistics import median
from typing import Any, NamedTuple

from minesweeper.engine.wording import counted
from minesweeper.learning.lessons import LESSONS, Lesson, lesson_on
from minesweeper.learning.puzzle import FLAG, HIDDEN, MINE, OPEN, Puzzle
from minesweeper.learning.reasons import Reason, deciding, easiest, with_evident_mines
from minesweeper.play.game import Action, Move
from minesweeper.play.record import Record
from minesweeper.solver.frames import Technique
from minesweeper.solver.grading import Assessment, grade

FEWEST_GAMES = 10
SURENESS = 2.5  # standard errors
AWAY_SECONDS = 60  # no longer pause is all thought


class Decision(NamedTuple):
    """A move that took, or should have taken, a technique."""

    puzzle: Puzzle  # just before it, with the mines that the player knew flagged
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
    pace = max(median(it.seconds for it in found) if found else 0, 1)
    return [
        it._replace(is_slow=it.seconds > pace * quick_seconds(it.reason.technique)) for it in found
    ]


def _decisions(record: Record) -> Iterator[Decision]:
    game, clock = record.new_game(), 0.0
    mines = record.mines or frozenset()
    known: set[int] = set()  # the mines that the player has shown to have worked out
    for move in record.moves:
        position, seconds = game.position, min(move.seconds - clock, AWAY_SECONDS)
        cells = game.chord_targets(move.cell) if move.action is Action.CHORD else [move.cell]
        changed = move.apply(game)
        if not changed:
            continue
        clock = move.seconds
        if move.cell in position.flags or all(it is None for it in position.numbers):
            continue
        symbols = (
            OPEN if number is not None else FLAG if at in known else MINE if at in mines else HIDDEN
            for at, number in enumerate(position.numbers)
        )
        puzzle = Puzzle(position.cols, "".join(symbols))
        cell = min(cells, key=lambda it: it not in mines)  # a fatal chord is judged by its mine
        if decision := _judged(puzzle, move._replace(cell=cell), seconds):
            yield decision
            if not decision.is_missed:
                known |= decision.reason.mines


def _judged(puzzle: Puzzle, move: Move, seconds: float) -> Decision | None:
    position, cell, is_flag = puzzle.position, move.cell, move.action is Action.FLAG
    if is_flag and cell in position.flags:  # worked out with an earlier cell
        return None
    if reason := deciding(position, cell):
        return Decision(puzzle, cell, reason, is_flag != (cell in reason.mines), seconds)
    if is_flag:
        return None
    assessment = grade(position, [cell]).assessment
    if assessment is not Assessment.NEEDLESS_GUESS:
        guess = Reason(Technique.SAFEST, (), frozenset(), frozenset())
        return Decision(puzzle, cell, guess, assessment.is_mistake, seconds)
    overlooked = easiest(with_evident_mines(position))
    return overlooked and Decision(puzzle, min(overlooked.cells), overlooked, True, seconds)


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
        return _sum(it for other, it in totals.items() if other is not lesson)

    def stands_out(lesson: Lesson) -> bool:
        own, rest = totals[lesson], others(lesson)
        return own.missed + own.slow >= 4 and own.trouble(-SURENESS) > rest.trouble(SURENESS)

    weak = [lesson for lesson in totals if stands_out(lesson)]
    if not weak:
        return Advice(f"In your last {len(games)} games, no one technique stands out.", None, lines)
    focus = max(weak, key=lambda it: totals[it].trouble(-SURENESS))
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
    worst = max(totals, key=lambda it: totals[it].share)
    if totals[worst].share > totals[focus].share:
        times = counted(totals[worst].met, "time")
        text += f" {worst.title} went worse, but came up only {times}: too few to be sure."
    return Advice(text, focus, lines)


def _sum(parts: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*parts, strict=True)))
