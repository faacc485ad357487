"""What each cell shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from gui.paint.tiles import Face, risk_face
from minesweeper.engine.board import CellStatus
from minesweeper.game import Game, Status

if TYPE_CHECKING:
    from minesweeper.records.timeline import Timeline
    from minesweeper.solver.grading import Verdict
    from minesweeper.solver.hints import Hint
    from minesweeper.solver.odds import Analysis

Shown: TypeAlias = "Game | Timeline"


def faces_of(game: Shown) -> bytes:
    """Mines show only once the game is lost."""
    dug, flag = CellStatus.DUG, CellStatus.FLAG
    hidden, flagged = Face.HIDDEN, Face.FLAG
    faces = bytearray(
        cell.value if cell.status is dug else flagged if cell.status is flag else hidden
        for cell in game.board.cells
    )
    if game.status is Status.LOST and game.mines:
        for cell, face in enumerate(faces):
            if face == flagged and cell not in game.mines:
                faces[cell] = Face.WRONG_FLAG
        for cell in game.mines:
            if faces[cell] != flagged:
                faces[cell] = Face.BLAST if cell in game.exploded else Face.MINE
    return bytes(faces)


@dataclass(frozen=True)
class Marks:
    """Help that is drawn on the board."""

    faces: Mapping[int, int] = field(default_factory=dict)  # shown on cells that are hidden
    clues: tuple[int, ...] = ()
    wrong_flags: tuple[int, ...] = ()
    target: int | None = None
    named: tuple[int, ...] = ()  # the cells that the words beside the board speak of

    @classmethod
    def of_odds(cls, analysis: "Analysis") -> "Marks":
        return cls({cell: risk_face(risk) for cell, risk in enumerate(analysis.risk)})

    @classmethod
    def of_hint(cls, hint: "Hint", step: int) -> "Marks":
        """What steps 1, 2 and 3 give away."""
        if step < 3:
            clues = hint.clues if step == 2 else ()
            return cls(clues=clues, named=clues)
        faces: dict[int, int] = dict.fromkeys(hint.mines, Face.PROVEN_MINE)
        faces[hint.cell] = risk_face(hint.risk)
        return cls(faces, hint.clues, hint.wrong_flags, hint.cell, (*hint.clues, *faces))

    @classmethod
    def of_verdict(cls, verdict: "Verdict") -> "Marks":
        better = verdict.better
        faces = {} if better is None else {better: risk_face(verdict.lowest_risk)}
        return cls(faces, verdict.clues, (), better, (verdict.cell, *verdict.clues, *faces))

    def over(self, under: "Marks") -> "Marks":
        return replace(self, faces={**under.faces, **self.faces})

    def laid_on(self, faces: bytes) -> bytes:
        marked = bytearray(faces)
        for cell, face in self.faces.items():
            if marked[cell] == Face.HIDDEN:
                marked[cell] = face
        for cell in self.wrong_flags:
            marked[cell] = Face.WRONG_FLAG
        return bytes(marked)
