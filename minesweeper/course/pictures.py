"""Chooses the piece of the board that a failure needs."""

from collections.abc import Iterable, Mapping, Sequence

from minesweeper.course.results import Diagram, Panel
from minesweeper.engine.contract import SIDE


def picture(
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
