"""The board as text. Every state has its own symbol, so colour is only an aid."""

from collections.abc import Collection, Sequence

from minesweeper.engine.board import CellStatus, CellType
from minesweeper.game import Game, Status

LOSS_KEY = "X is the mine that was dug, * another mine, ! a wrong flag."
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
) -> str:
    """`marked` cells stand in brackets; with `risks`, hidden cells show theirs."""
    rows, cols = game.board.rows, game.board.cols
    width = 4 if risks else len(str(cols))
    margin = len(str(rows))

    def painted(text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour and style else text

    def cell_text(index: int) -> str:
        symbol = _symbol(game, index)
        if risks and symbol in "#F":
            symbol = _per_cent(risks[index])
        padding = " " * (width - len(symbol))
        if index in marked:
            return padding + painted(f"[{symbol}]", "1;7")
        return f"{padding} {painted(symbol, _STYLES.get(symbol))} "

    heading = " " * (margin + 1) + "".join(f" {col + 1:>{width}} " for col in range(cols))
    lines = [painted(heading.rstrip(), "2")]
    for row in range(rows):
        cells = "".join(cell_text(row * cols + col) for col in range(cols))
        lines.append(painted(f"{row + 1:>{margin}}|", "2") + cells.rstrip())
    return "\n".join(lines)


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
