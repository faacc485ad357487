"""Results as plain ASCII text, which every terminal can show."""

import textwrap

from minesweeper.course.results import Diagram, Failure, Panel, PartResult, Report
from minesweeper.engine.contract import SIDE

WIDTH = 78
GAP = "    "


def draw(picture: Diagram) -> str:
    """The panels side by side as far as they fit, with the wrong cells in brackets."""
    blocks = [_draw_panel(picture, panel) for panel in picture.panels]
    width = max(len(line) for block in blocks for line in block)
    abreast = max(1, (WIDTH + len(GAP)) // (width + len(GAP)))
    lines = []
    for first in range(0, len(blocks), abreast):
        for pieces in zip(*blocks[first : first + abreast], strict=True):
            lines.append(GAP.join(piece.ljust(width) for piece in pieces).rstrip())
        lines.append("")
    legend = f"{picture.legend} A cell's index is its two labels added up."
    return "\n".join([*lines, wrap(legend)])


def _draw_panel(picture: Diagram, panel: Panel) -> list[str]:
    def cell(row: int, col: int | None) -> str:
        if col is None:
            return " ~ "
        text = panel.cells[row * SIDE + col]
        return f"[{text}]" if row * SIDE + col in picture.wrong else f" {text} "

    body = {
        row: [cell(row, col) for col in picture.cols] for row in picture.rows if row is not None
    }
    heads = ["" if col is None else f"+{col} " for col in picture.cols]
    width = max(len(text) for texts in [heads, *body.values()] for text in texts)
    lines = [panel.title, "    " + "".join(head.rjust(width) for head in heads)]
    for row in picture.rows:
        if row is None:
            lines.append("  ~")
        else:
            lines.append(f"{row * SIDE:3} " + "".join(text.rjust(width) for text in body[row]))
    return lines


def explain(failure: Failure) -> str:
    """One failure in full: what happened, where, the likely cause and what to try."""
    paragraphs = [f"Check: {failure.check}", wrap(failure.happened)]
    if failure.line:
        paragraphs.append(f"  line {failure.line}:  {failure.code}")
    if failure.suspects:
        paragraphs.append(failure.where_to_look)
    if failure.picture:
        paragraphs.append(draw(failure.picture))
    for title, lines in ("It printed", failure.printed.splitlines()), ("Its calls", failure.calls):
        if lines:
            paragraphs.append("\n".join([f"{title}:", *(f"  {line}" for line in lines)]))
    mistake = failure.mistake
    paragraphs.append(
        wrap(f"Likely cause: {mistake.title}. {mistake.explanation}\nNext: {mistake.next_step}")
    )
    return "\n\n".join(paragraphs)


def explain_part(part: PartResult) -> list[str]:
    """Paragraphs on all that is wrong with a part."""
    failures = [explain(failure) for failure in part.failures]
    return [wrap(part.near_miss_note), *failures] if part.near_miss else failures


def table(report: Report) -> str:
    """The marks, one part a line, then the total."""
    lines = [
        f"Part {part.part}  {part.function:<22} {spelt(report.mark_of(part)):>3}/{part.max:<3g} "
        + (f"{part.state}, a near miss" if part.near_miss else part.state)
        for part in report.parts
    ]
    total = f"{'Total':<30} {spelt(report.mark):>3}/{report.max:g}"
    if report.held:
        total += "  no mark while a part is held"
    return "\n".join([*lines, total])


def spelt(mark: float | None, held: str = "-") -> str:
    return held if mark is None else f"{mark:g}"


def why_held(report: Report) -> str:
    """Each cause once, with the parts that it holds."""
    parts: dict[str, list[str]] = {}
    for part in report.held:
        parts.setdefault(" ".join(part.notes), []).append(str(part.part))
    return " ".join(
        f"{'Parts' if len(numbers) > 1 else 'Part'} {', '.join(numbers)}: {why}"
        for why, numbers in parts.items()
    )


def wrap(text: str) -> str:
    """Wrap prose; an indented line is quoted data and stays as it is."""
    return "\n".join(
        line if line.startswith(" ") else textwrap.fill(line, WIDTH) for line in text.split("\n")
    )
