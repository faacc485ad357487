"""Draws the diagrams of the assignment sheet."""

from string import Template

from minesweeper.engine.contract import BOMB, CELLS, SIDE

# In a drawing, a cell that ends in ! is the one in question, and one that ends in * is lit.
STYLES = {"!": "focus", "*": "lit"}
MAP = " / ".join(
    " ".join(f"{cell}{'*' * (cell in (15, 16))}" for cell in range(start, start + SIDE))
    for start in range(0, CELLS, SIDE)
)
FIGURES = {
    "map": (
        MAP,
        "The index of every cell, as in grid.xlsx. Cells 15 and 16 are next to each other in the "
        "list, but not on the board.",
    ),
    "middle": ("17* 18* 19* / 33* 34! 35* / 49* 50* 51*", "Most cells have 8 neighbours."),
    "edge": ("16* 17* 18 / 32! 33* 34 / 48* 49* 50", "On an edge there are 5."),
    "corner": ("0! 1* 2 / 16* 17* 18 / 32 33 34", "In a corner there are 3."),
    "unnumbered": (
        "b 0 0 0 0 / 0 0 b 0 0 / 0 0 b 0 0 / 0 0 0 0 0",
        "The top left of a grid before the call…",
    ),
    "numbered": ("b 2* 1* 1* 0 / 1* 3* b 2* 0 / 0 2* b 2* 0 / 0 1* 1* 1* 0", "…and after it."),
    "patch": (
        "0* 0* 0* 1 b 1 / 0* 0! 0* 1 1 1 / 1 1 1 0 0 0 / 1 b 1 0 0 0 / 1 1 1 0 0 0",
        "The top left of a grid. From cell 17, in blue, the answer is [0, 1, 2, 16, 17, 18]. The "
        "other zeros touch the patch only at a corner, so they are left out.",
    ),
    "won": ("✓ ✓ b ✓ / ✓ ✓ ✓ ✓ / b ✓ ✓ ✓", "Won: every cell but the bombs is pressed (✓)."),
    "not_won": ("✓ ✓ b ✓ / ✓ ✓ ✓ ?* / b ✓ ✓ ✓", "Not yet: one safe cell is still hidden."),
}


def illustrate(sheet: str) -> str:
    return Template(sheet).substitute({name: _figure(*figure) for name, figure in FIGURES.items()})


def _figure(drawing: str, caption: str) -> str:
    rows = "\n".join("<tr>" + "".join(map(_cell, row.split())) for row in drawing.split("/"))
    return f"<figure><table>\n{rows}\n</table><figcaption>{caption}</figcaption></figure>"


def _cell(text: str) -> str:
    style = "bomb" if text == BOMB else STYLES.get(text[-1])
    return f'<td class="{style}">{text.rstrip("!*")}' if style else f"<td>{text}"
