"""The board as text. Every state has its own symbol, so colour is only an aid."""

from minesweeper.engine.board import Face
from minesweeper.play.display import View

LOSS_KEY = "X is the mine that was dug, * another mine, ! a wrong flag."
_SYMBOLS = {0: ".", Face.HIDDEN: "#", Face.FLAG: "F"}
_SYMBOLS |= {Face.WRONG_FLAG: "!", Face.MINE: "*", Face.BLAST: "X"}
_SHARED = {"  ": " ", "] ": "]", " [": "[", "][": " "}
# ANSI styles that read on light and dark terminals alike.
_STYLES = {
    **{"1": "94", "2": "32", "3": "91", "4": "35", "5": "33", "6": "36", "7": "1", "8": "1"},
    **{".": "2", "F": "1;33", "*": "1", "X": "1;97;41", "!": "1;31"},
}


def draw_board(view: View, *, colour: bool, room: int | None = None) -> str:
    """Marked cells stand in brackets.

    A board wider than `room` is drawn closer together and, if need be, some columns at a time.
    """
    cols, marked, risks = view.cols, view.marks, view.risks
    rows = len(view.faces) // cols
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
            symbol = _SYMBOLS.get(view.faces[index]) or str(view.faces[index])
            if risks and symbol in "#F":
                symbol = f"{risks.percents[index]}%"
            shown = painted(symbol, "1;7" if index in marked else _STYLES.get(symbol))
            before, after = "[]" if index in marked else "  "
            if gap == 1 and text:  # neighbours share the place between them
                text, before = text[:-1], _SHARED[text[-1] + before]
            text += " " * (width - len(symbol)) + before + shown + after
        return text.rstrip()

    parts = []
    for start in range(0, cols, at_a_time):
        stop = min(start + at_a_time, cols)
        lines = [painted(" " * margin + text, "2") for text in _heading(start, stop, width, gap)]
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
