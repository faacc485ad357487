"""A position or a layout that is being drawn, its undo history, and what there is to say of it."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from minesweeper.engine.board import NUMBER_ON, Face, faces_of
from minesweeper.engine.geometry import MAX_SIDE, neighbour_table
from minesweeper.engine.notations import TypedPosition
from minesweeper.engine.position import Position
from minesweeper.engine.settings import PRESETS, Settings, whole_number
from minesweeper.engine.textboard import Layout
from minesweeper.engine.wording import plural
from minesweeper.play.display import Risks, View
from minesweeper.play.record import SharedBoard
from minesweeper.solver.contradiction import numbers_at_fault, possible_mine_counts
from minesweeper.solver.deduction import read_clues
from minesweeper.solver.frames import Mark, Page, Technique, winning
from minesweeper.solver.guessing import win_chances
from minesweeper.solver.hints import Explainer, Step
from minesweeper.solver.odds import ImpossiblePosition, analyse

MAX_UNDO = 500
_USUAL_DENSITY = 0.2
_SHOWN_WITH_ODDS = Mark.CLUE, Mark.WRONG_FLAG


@dataclass(frozen=True)
class Draft:
    """A position has numbers and flags among its hidden cells, and a layout has mines."""

    cols: int
    faces: bytes
    mines: int | None = None  # of a position, if they are given

    @classmethod
    def blank(cls, rows: int, cols: int) -> "Draft":
        return cls(cols, bytes([Face.HIDDEN]) * (rows * cols))

    @classmethod
    def of_position(cls, position: Position | TypedPosition) -> "Draft":
        return cls(position.cols, faces_of(position.numbers, position.flags), position.mines)

    @classmethod
    def of_layout(cls, layout: Layout) -> "Draft":
        return cls.blank(layout.rows, layout.cols).painted(layout.mines, Face.MINE)

    @property
    def rows(self) -> int:
        return len(self.faces) // self.cols

    @property
    def is_blank(self) -> bool:
        return set(self.faces) == {Face.HIDDEN}

    def painted(self, cells: Iterable[int], face: int) -> "Draft":
        faces = bytearray(self.faces)
        for cell in cells:
            faces[cell] = face
        return replace(self, faces=bytes(faces))

    def resized(self, rows: int, cols: int, mines: int | None) -> "Draft":
        """The top left corner stays where it is."""
        whole_number("rows", rows, 1, MAX_SIDE)
        whole_number("columns", cols, 1, MAX_SIDE)
        if mines is not None:
            whole_number("mines", mines, 0, MAX_SIDE**2)
        lines = (self.faces[row * self.cols :][: self.cols] for row in range(rows))
        hidden = bytes([Face.HIDDEN])
        return Draft(cols, b"".join(line[:cols].ljust(cols, hidden) for line in lines), mines)

    def position(self, mines: int) -> Position:
        numbers = tuple(NUMBER_ON[face] for face in self.faces)
        return Position(self.rows, self.cols, mines, numbers, self._cells(Face.FLAG))

    def counted_position(self) -> Position:
        """With an assumed mine count, if none is given."""
        return self.position(_assumed_mines(self) if self.mines is None else self.mines)

    @property
    def layout(self) -> Layout:
        return Layout(self.rows, self.cols, self._cells(Face.MINE))

    @property
    def numbered(self) -> bytes:
        """The layout with every safe cell open."""
        faces, around = bytearray(len(self.faces)), neighbour_table(self.rows, self.cols)
        mines = self._cells(Face.MINE)
        for mine in mines:
            for cell in around[mine]:
                faces[cell] += 1
        return replace(self, faces=bytes(faces)).painted(mines, Face.MINE).faces

    @property
    def shared(self) -> SharedBoard:
        """The layout, begun at its lowest number: of those, the nearest to the middle."""
        mines, faces = self._cells(Face.MINE), self.numbered
        settings = Settings(self.rows, self.cols, len(mines))

        def rank(cell: int) -> tuple[int, int]:
            row, col = divmod(cell, self.cols)
            return faces[cell], abs(row - self.rows // 2) + abs(col - self.cols // 2)

        return SharedBoard(settings, mines, min(range(len(faces)), key=rank))

    def _cells(self, face: Face) -> frozenset[int]:
        return frozenset(cell for cell, shown in enumerate(self.faces) if shown == face)


class DraftEditor:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.earlier: deque[Draft] = deque(maxlen=MAX_UNDO)
        self.undone: list[Draft] = []

    def change(self, draft: Draft, since: Draft | None = None) -> None:
        """Changes with the same `since`, the draft before the first of them, are undone as one."""
        if draft != self.draft:
            if not (self.earlier and self.earlier[-1] is since):
                self.earlier.append(self.draft)
            self.draft, self.undone = draft, []

    def undo(self) -> None:
        if self.earlier:
            self.undone.append(self.draft)
            self.draft = self.earlier.pop()

    def redo(self) -> None:
        if self.undone:
            self.earlier.append(self.draft)
            self.draft = self.undone.pop()


@dataclass(frozen=True)
class Findings:
    """What the solver makes of a drawn position. Working it out can take seconds."""

    position: Position  # with an assumed mine count, if none was given
    pages: tuple[Page, ...]
    risks: Risks | None = None
    is_impossible: bool = False
    at_fault: tuple[int, ...] = ()
    mending_count: int | None = None  # the nearest that fits, if the mine count is at fault
    chances: Mapping[int, float] = field(default_factory=dict)  # of winning, after each guess

    @classmethod
    def of(cls, draft: Draft) -> "Findings":
        position = draft.counted_position()
        try:
            analysis = analyse(position)
            if position.numbers.count(None) == len(analysis.mines):
                mines = dict.fromkeys(analysis.mines - position.flags, Mark.MINE)
                return cls(position, (Page("Cleared", "Every safe cell is open.", mines),))
            risks = Risks.of(position, analysis)
            step = Explainer(position, analysis=analysis).step(flagging=False, with_chance=False)
        except ImpossiblePosition as error:
            return cls._impossible(position, error, is_assumed=draft.mines is None)
        chances = {}
        if step.action == "guess" and step.technique != Technique.FIRST_DIG:
            safest_first = sorted(position.hidden, key=analysis.risk.__getitem__)
            chances = win_chances(position, analysis, safest_first)
        return cls(position, _advice(step), risks, chances=chances)

    @classmethod
    def _impossible(
        cls, position: Position, error: ImpossiblePosition, is_assumed: bool
    ) -> "Findings":
        counts, mines = possible_mine_counts(position), position.mines
        if counts:
            low, high = counts[0], counts[-1]
            allowed = f"exactly {low}" if low == high else f"from {low} to {high}"
            but = ", though not every count between" if low < mines < high else ""
            text = f"The numbers agree, but not with a count of {mines}. They allow {allowed}{but}."
            page = Page("The mine count is at fault", text)
            return cls(position, (page,), None, True, mending_count=_nearest(counts, mines))
        numbers = numbers_at_fault(position)
        if len(numbers) == 1:
            text = "The marked number has too few hidden cells around it."
        elif numbers:
            text = f"The {len(numbers)} marked numbers cannot all hold. One at least must change."
        elif is_assumed:
            text = f"No layout of these numbers has {mines}. Type the count under Mines."
            return cls(position, (Page("How many mines?", text),), None, True)
        else:
            text = f"It is too tangled to mark the numbers at fault, but {error.args[0]}."
        return cls(position, (Page("Impossible position", text),), None, True, numbers)

    def chance_of_winning(self, pointed_at: int | None) -> str:
        """With the best guess, and with the cell that the player points at."""
        if not self.chances:
            return ""
        other = None
        if pointed_at is not None and pointed_at in self.chances:
            other = "the one you point at", self.chances[pointed_at]
        return winning("the best guess", max(self.chances.values()), other)

    def view(self, draft: Draft, page: Page) -> View:
        """A reason is easier to follow without the odds."""
        return View(draft.cols, draft.faces, page, None if page.dims else self.risks)


def _assumed_mines(draft: Draft) -> int:
    """A preset's count on a board of its size. Otherwise one that leaves room for doubt."""
    position = draft.position(0)
    possible = possible_mine_counts(position)
    counts = possible or list(range(position.numbers.count(None) + 1))
    for preset in PRESETS.values():
        if sorted((preset.rows, preset.cols)) == sorted((draft.rows, draft.cols)):
            return _nearest(counts, preset.mines)
    if possible is None:
        return _estimated_mines(position)
    usual = counts[0] + round(_USUAL_DENSITY * (counts[-1] - counts[0]))
    return _nearest(counts[1:-1] or counts, usual)  # either extreme would decide cells by itself


def _estimated_mines(position: Position) -> int:
    """As if every hidden cell were as likely to hold a mine as those beside the numbers."""
    clues, count = read_clues(position)
    mines, beside = sum(clue.mines for clue in clues), sum(len(clue.cells) for clue in clues)
    return round(len(count.cells) * mines / beside)


def _nearest(counts: list[int], wanted: int) -> int:
    return min(counts, key=lambda count: abs(count - wanted))


def _advice(step: Step) -> tuple[Page, ...]:
    """The move among the odds, and then its reason. A short reason shares the first page."""
    reasons = step.frames
    move = f"Best move: {step.action} the outlined {plural(len(step.cells), 'cell')}."
    if len(reasons) > 1 or reasons[0].area:
        return Page(step.technique, move, area=step.cells), *reasons
    (reason,) = reasons
    # The odds tick every safe cell, and not only these.
    words = (
        word.replace("ticked", "outlined") if isinstance(word, str) else word
        for word in reason.words
    )
    page = Page(
        step.technique,
        f"{move}\n{reason.spoken}",
        {cell: mark for cell, mark in reason.marks.items() if mark in _SHOWN_WITH_ODDS},
        words=(move, "\n", *words),
        shapes=reason.shapes,
        area=step.cells,
    )
    return (page,)
