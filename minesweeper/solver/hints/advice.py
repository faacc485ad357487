"""`hint`: the easiest safe cell, proved from the numbers alone, or else the best guess."""

from dataclasses import dataclass

from minesweeper.engine.position import Position
from minesweeper.solver.guessing import best_guess
from minesweeper.solver.guessing.endgame import win_chances
from minesweeper.solver.hints.explanation import lowest_risk
from minesweeper.solver.hints.narrator import Narrator
from minesweeper.solver.hints.phrases import MAX_NAMED, numbers_at, percent, places, winning
from minesweeper.solver.hints.proof import Allowance, Proof, prove
from minesweeper.solver.odds import Analysis, analyse


@dataclass(frozen=True)
class Hint:
    cell: int
    risk: float
    safe: bool  # proven, by `clues` and the mine count if `uses_mine_count`
    steps: tuple[str, str, str]  # whether a safe move exists; where to look; then `text`
    clues: tuple[int, ...] = ()
    uses_mine_count: bool = False
    mines: tuple[int, ...] = ()  # established on the way
    wrong_flags: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        """The cell and all the reasoning, one paragraph to a line."""
        return self.steps[-1]


def hint(position: Position) -> Hint:
    """What to dig and why. Flags are not trusted."""
    time = Allowance()
    analysis = analyse(position)
    if not analysis.safe:
        return _guess(position, analysis)
    cells = analysis.safe - position.flags or analysis.safe  # under a flag only if it must be
    return _safe_move(position, analysis, prove(position, cells, mine=False, time=time))


def _safe_move(position: Position, analysis: Analysis, proof: Proof) -> Hint:
    wrong_flags = sorted(analysis.safe & position.flags)
    exists = "There is a safe move: you do not need to guess."
    if wrong_flags:
        exists += " Check your flags too: at least one is wrong."

    look_at = [numbers_at(position, proof.clues)] if proof.clues else []
    if proof.uses_mine_count:
        look_at.insert(0, "how many mines are left")

    cell = places(position, [proof.cell])
    move = f"Take the flag off {cell} and dig it" if proof.cell in wrong_flags else f"Dig {cell}"
    narrator = Narrator(position, {})
    narrator.prove(proof)
    paragraphs = [f"{move}. It is safe.", *(frame.spoken for frame in narrator.frames)]
    if "1-" in narrator.technique:
        paragraphs.append(f"This is {narrator.technique[0].lower()}{narrator.technique[1:]}.")
    if wrong_flags:
        paragraphs.append(_wrong_flags(position, wrong_flags))
    return Hint(
        cell=proof.cell,
        risk=0.0,
        safe=True,
        steps=(exists, f"Look at {', and at '.join(look_at)}.", "\n".join(paragraphs)),
        clues=proof.clues,
        uses_mine_count=proof.uses_mine_count,
        mines=proof.mines,
        wrong_flags=tuple(wrong_flags),
    )


def _wrong_flags(position: Position, flags: list[int]) -> str:
    where = places(position, flags[:MAX_NAMED])
    if len(flags) == 1:
        return f"The flag at {where} is wrong: that cell cannot be a mine."
    if len(flags) <= MAX_NAMED:
        return f"The flags at {where} are wrong: those cells cannot be mines."
    return f"{len(flags)} flags are wrong, among them those at {where}."


def _guess(position: Position, analysis: Analysis) -> Hint:
    cell = best_guess(position, analysis)
    risk = analysis.risk[cell]
    if len(position.hidden) == len(position.numbers):
        exists = "The first dig is safe in a dealt game."
        text = f"{exists}\nA good place to start is {places(position, [cell])}."
        return Hint(cell=cell, risk=risk, safe=False, steps=(exists, "Any cell will do.", text))
    if analysis.exact:
        exists = "No cell is certain to be safe, so you have to guess."
        look = "No number settles it. Look for a cell that is likely to be safe, and to help you."
    else:
        exists = "No safe cell was found, but the position is too tangled to be sure."
        look = "Look for the cell least likely to be a mine."
    its, lowest = (percent(it, analysis.exact) for it in (risk, lowest_risk(position, analysis)))
    text = f"{exists}\nThe best guess is {places(position, [cell])}."
    text += f" Its chance of being a mine is {its}."
    if lowest != its:
        text += f" The lowest is {lowest}, but this cell is likelier to help you on."
    if cell in (chances := win_chances(position, analysis, [cell])):
        text += " " + winning("this cell", chances[cell])
    if cell in position.flags:
        text += " Take its flag off first."
    return Hint(cell=cell, risk=risk, safe=False, steps=(exists, look, text))
