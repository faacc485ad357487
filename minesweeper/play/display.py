"""All that is shown and said of a game, as plain data. Every front end draws it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from minesweeper.engine.board import Face
from minesweeper.engine.position import Position
from minesweeper.play.game import Action, Game, Status
from minesweeper.play.record import DEFAULT_NAME, Unranked
from minesweeper.solver.frames import Mark, Page, Technique, numbers_at, titled

if TYPE_CHECKING:
    from minesweeper.engine.logic import LogicFault
    from minesweeper.play.record import Result, Timeline
    from minesweeper.solver.grading import Verdict
    from minesweeper.solver.hints import Step
    from minesweeper.solver.odds import Analysis

NOTHING = "–"
GOAL = "Dig every cell that hides no mine."
HIT_A_MINE = "You hit a mine"
TIPS = {
    "numbers": "A number counts the mines in the eight cells around it.",
    "flag": "Sure of a mine? Right-click it to flag it.",
    "chord": "Once a number has all its flags, {click} it to dig the other cells around it.",
    "hint": "Stuck? Press {hint} for a nudge. A hint makes the game unranked.",
}
FIGURES_MEAN = {
    "3BV": "the fewest digs that clear this board, without flags",
    "3BV/s": "how many of those digs you got done each second",
    "Efficiency": "3BV for each click; chording can take it past 100%",
    "Accuracy": "the share of your digs and chords that were no mistake",
}
LEVELS_MEAN = {
    None: "Whatever logic the deal happens to need",
    "easy": "One number at a time is enough",
    "medium": "You will have to compare two numbers",
    "hard": "You will need deeper logic once or twice",
    "evil": "You will need deeper logic again and again",
}
_NUDGES = {
    "dig": "There is a cell that is certainly safe. Can you find it?",
    "flag": "There is a mine that you can be sure of. Can you find it?",
    "unflag": "One of your flags is wrong. Can you find it?",
    "guess": "No cell is certain, so you have to guess. Which would you try?",
}
_WITHOUT_PART = {
    1: "Part 1 places the bombs of the 16x16 board. The other boards bring their own.",
    2: "Part 2 numbers the cells. Until then, a dig shows you where the bombs are.",
    3: "Part 3 opens a patch of blanks. Until then, a dig opens one cell.",
    4: "Part 4 spots a win. Until then, a game cannot be won.",
}
_REASONS: dict[str, str] = {
    Unranked.ASSISTED: "help taken",
    Unranked.SEEDED: "known board",
    Unranked.REPEATED: "played before",
    Unranked.IMPORTED: "imported or mistimed",
    Unranked.FAULTY_RULES: "rules not yet right",
}


@dataclass(frozen=True)
class Risks:
    percents: tuple[int, ...]  # for each cell
    best: frozenset[int]  # where to dig: every safe cell, or else the solver's guess
    common: frozenset[int]  # cells that touch no number. They share a risk, which `note` gives.
    note: str

    @classmethod
    def of(cls, position: Position, analysis: Analysis) -> Risks:
        from minesweeper.solver.guessing import best_guess

        percents, hidden = tuple(map(whole_percent, analysis.risk)), frozenset(position.hidden)
        best = frozenset(analysis.safe or [best_guess(position, analysis)])
        common = hidden - best - position.around(set(range(len(percents))) - hidden)
        notes = []
        if common:
            notes.append(f"Away from the numbers, each cell risks {percents[min(common)]}%.")
        if not analysis.exact:
            notes.append("This position is too tangled to count, so the percentages are estimates.")
        return cls(percents, best, common, " ".join(notes))


class Pager:
    """Some pages, and which of them is on show."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self.pages = tuple(pages)
        self.at = 0

    @property
    def page(self) -> Page:
        return self.pages[self.at]

    @property
    def count(self) -> str:
        return f"{self.at + 1} of {len(self.pages)}" if len(self.pages) > 1 else ""

    @property
    def has_next(self) -> bool:
        return self.at + 1 < len(self.pages)

    def turn(self, by: int) -> None:
        self.at = max(0, min(self.at + by, len(self.pages) - 1))


def hint_pages(step: Step, position: Position) -> list[Page]:
    """Each gives more away: that there is a move, then where to look, then why."""
    answer = list[Page](step.frames)
    if step.technique == Technique.FIRST_DIG:
        return answer
    nudge = Page("Hint", _NUDGES[step.action])
    shapes = {cell: shape for page in answer for cell, shape in page.shapes.items()}
    if not shapes:
        if any(frame.uses_mine_count for frame in step.frames):
            return [nudge, Page("Hint", "Count the mines that are left."), *answer]
        return [nudge, *answer]
    around = {cell: Mark.HIDDEN for page in answer if page.shapes for cell in page.marks}
    flags = dict.fromkeys(position.flags & around.keys(), Mark.FLAG)
    these = "do these numbers" if len(shapes) > 1 else "does this number"
    look = Page(
        "Hint",
        f"Look here. What {these} tell you?",
        around | flags | dict.fromkeys(shapes, Mark.CLUE),
        spoken=f"Look at {numbers_at(position, list(shapes))}.",
        shapes=shapes,
        dims=True,
    )
    return [nudge, look, *answer]


def absent_parts_pages(game: Game) -> list[Page]:
    text = "\n".join(_WITHOUT_PART[part] for part in sorted(game.absent_parts))
    return [Page("Not written yet", text)] if text else []


class Advice(NamedTuple):
    """What follows the news of a loss."""

    could_you_know: str
    lesson: str = "Learn to spot it"  # the way to the lesson that teaches it
    no_guess: str = ""  # the way to boards that need no guess


_BAD_LUCK = Advice(
    "Bad luck: you could not have known.", "Learn to guess well", "Play without guessing"
)
# By the value of an `Assessment`: the solver is not imported until it is needed.
_ADVICE = {
    "mine": Advice("This one could be worked out."),
    "wrong_flag": Advice("One flag was out of place."),
    "needless_guess": Advice("There was no need to guess yet."),
    "poor_guess": Advice("You could not have known for sure.", _BAD_LUCK.lesson),
    "forced_guess": _BAD_LUCK,
    "fifty_fifty": _BAD_LUCK,
}


@dataclass(frozen=True)
class Ending:
    """A faulty game_logic.py can leave a game without figures, or a loss without a verdict."""

    pager: Pager
    result: Result | None
    verdict: Verdict | None
    fault: LogicFault | None  # why there is no result

    @property
    def advice(self) -> Advice | None:
        return _ADVICE.get(self.verdict.assessment) if self.verdict else None


def ending_pages(game: Game, verdict: Verdict | None) -> list[Page]:
    """For a loss: what happened, whether the player could have known, and why."""
    if game.status is Status.WON:
        return [Page("You won!", "")]
    if 2 in game.absent_parts:
        return [Page(HIT_A_MINE, "Part 2 is not written yet, so no number warned you.")]
    if verdict is None:
        return [Page(HIT_A_MINE, "The numbers on this board contradict each other.")]
    advice = _ADVICE.get(verdict.assessment)
    first = verdict.frames[0].extended(before=f"{advice.could_you_know}\n" if advice else "")
    first = replace(first, title=HIT_A_MINE, dims=False)  # the player wants to see the mines
    return [first, *titled("Here is why", verdict.frames[1:])]


def against_best(seconds: float, best: float | None, is_best: bool) -> str:
    """A win beside the player's best before it. An unranked win can be faster, and no best."""
    if best is None:
        return "Your first win on this board" if is_best else ""
    gap = time_text(abs(seconds - best))
    if is_best:
        return f"Personal best, by {gap}"
    if seconds > best:
        return f"{gap} off your best of {time_text(best)}"
    return f"Your best is {time_text(best)}"


def player_text(name: str) -> str:
    return "You" if name == DEFAULT_NAME else name


def next_tip(known: Collection[str]) -> str | None:
    """A key of `TIPS`."""
    return next((tip for tip in TIPS if tip not in known), None)


# What is still to do to a hint's cell, by the face that it shows.
_DIGGING: Mapping[int, tuple[Action, ...]] = {
    Face.HIDDEN: (Action.DIG,),
    Face.FLAG: (Action.FLAG, Action.DIG),
}
TO_DO: dict[str, Mapping[int, tuple[Action, ...]]] = {
    "dig": _DIGGING,
    "guess": _DIGGING,
    "flag": {Face.HIDDEN: (Action.FLAG,)},
    "unflag": {Face.FLAG: (Action.FLAG,)},
}


@dataclass(frozen=True)
class View:
    """A board, with whatever is drawn over it."""

    cols: int
    faces: bytes
    page: Page | None
    risks: Risks | None

    @classmethod
    def of(
        cls, game: Game | Timeline, page: Page | None = None, risks: Risks | None = None
    ) -> View:
        return cls(game.board.cols, _faces(game), page, risks)

    @property
    def marks(self) -> Mapping[int, Mark]:
        return self.page.marks if self.page else {}


def faces_changed(game: Game | Timeline, cells: Iterable[int]) -> dict[int, int]:
    """The new faces after a move that changed these cells. A loss can change any cell's face."""
    if _shows_mines(game):
        return dict(enumerate(_faces(game)))
    return {cell: game.board.faces[cell] for cell in cells}


def _shows_mines(game: Game | Timeline) -> bool:
    """Until Part 2 is written, its bombs are all that a game has to show."""
    return game.status is Status.LOST or (2 in game.absent_parts and game.status is Status.PLAYING)


def _faces(game: Game | Timeline) -> bytes:
    faces = game.board.faces.copy()
    if _shows_mines(game) and (mines := game.mines):
        for cell in game.board.flags - mines:
            faces[cell] = Face.WRONG_FLAG
        for cell in mines.difference(game.board.flags, game.exploded):
            faces[cell] = Face.MINE
    return bytes(faces)


def whole_percent(risk: float) -> int:
    """Only a proof shows as certain, so no other risk is rounded to 0 or 100."""
    return round(100 * risk) if risk in (0, 1) else min(max(round(100 * risk), 1), 99)


def marks_text(marks: Iterable[str]) -> str:
    """A stored game's marks, in the words that its ending used."""
    return ", ".join(_REASONS.get(mark, mark) for mark in marks)


def figures(result: Result) -> dict[str, str]:
    done = "" if result.bbbv_done == result.bbbv else f"{result.bbbv_done}/"
    return {
        "Time": time_text(result.seconds),
        "3BV": f"{done}{result.bbbv}",
        "3BV/s": speed_text(result.speed),
        "Efficiency": share_text(result.efficiency),
    }


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def time_text(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    return f"{seconds:.{2 if seconds < 100 else 1}f} s" if seconds < 600 else clock_text(seconds)


def speed_text(speed: float | None) -> str:
    return NOTHING if speed is None else f"{speed:.2f}"


def share_text(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.0%}"


def ranking_note(reasons: Collection[Unranked]) -> str:
    """Empty for a ranked game."""
    return (
        "Unranked: " + ", ".join(_REASONS.get(reason, reason) for reason in sorted(reasons))
        if reasons
        else ""
    )
