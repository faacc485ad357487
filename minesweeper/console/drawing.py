"""The board as text. Every state has its own symbol, so colour is only an aid."""

from collections.abc import Collection, Sequence

from minesweeper.engine.board import CellStatus, CellType
from minesweeper.game import Game, Status

LOSS_KEY = "X is the mine that was dug, * another mine, ! a wrong flag."
_SHARED = {"  ": " ", "] ": "]", " [": "[", "][": " "}
# ANSI styles that read on light and dark terminals alike.
_STYLES = {
    **{"1": "94", "2": "32", "3": "91", "4": "35", "5": "33", "6": "36", "7": "1", "8": "1"},
    **{".": "2", "F": "1;33", "*": "1", "X": "1;97;41", "!": "1;31"},
}


def draw_board(
    game: Game,
    *,
    colour: bool,
    marked: Collection[int] = (),
    risks: Sequence[float] | None = None,
    room: int | None = None,
) -> str:
    """`marked` cells stand in brackets; with `risks`, hidden cells show theirs.

    A board wider than `room` is drawn closer together and, if need be, some columns at a time.
    """
    rows, cols = game.board.rows, game.board.cols
    margin = len(str(rows)) + 1
    width, gap = 4 if risks else len(str(cols)), 2
    at_a_time = cols
    if room and margin + cols * (width + gap) > room:
        width, gap = 4 if risks else 1, 1
        at_a_time = max(1, (room - margin - 1) // (width + gap))

    def painted(text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour and style else text

    def line(cells: range) -> str:
        text = ""
        for index in cells:
            symbol = _symbol(game, index)
            if risks and symbol in "#F":
                symbol = _per_cent(risks[index])
            shown = painted(symbol, "1;7" if index in marked else _STYLES.get(symbol))
            before, after = "[]" if index in marked else "  "
            if gap == 1 and text:  # neighbours share the place between them
                text, before = text[:-1], _SHARED[text[-1] + before]
            text += " " * (width - len(symbol)) + before + shown + after
        return text.rstrip()

    parts = []
    for start in range(0, cols, at_a_time):
        stop = min(start + at_a_time, cols)
        lines = [painted(" " * margin + it, "2") for it in _heading(start, stop, width, gap)]
        for row in range(rows):
            cells = range(row * cols + start, row * cols + stop)
            lines.append(painted(f"{row + 1}|".rjust(margin), "2") + line(cells))
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _heading(start: int, stop: int, width: int, gap: int) -> list[str]:
    """Column numbers. Those too long for their cells read downwards."""
    numbers = [str(col + 1).rjust(max(width, len(str(stop)))) for col in range(start, stop)]
    lines = [numbers] if width > 1 else zip(*numbers, strict=True)
    return [(" " + (" " * gap).join(line)).rstrip() for line in lines]


def _symbol(game: Game, index: int) -> str:
    cell = game.board[index]
    is_mine, is_lost = cell.type is CellType.MINE, game.status is Status.LOST
    match cell.status:
        case CellStatus.DUG:
            return "X" if is_mine else str(cell.value or ".")
        case CellStatus.FLAG:
            return "!" if is_lost and not is_mine else "F"
        case CellStatus.UNKNOWN:
            return "*" if is_lost and is_mine else "#"


def _per_cent(risk: float) -> str:
    """0% and 100% are kept for what is proven."""
    return f"{risk:.0%}" if risk in (0, 1) else f"{min(max(risk, 0.01), 0.99):.0%}"
