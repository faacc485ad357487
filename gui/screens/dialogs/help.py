"""The rules and every control, on one sheet."""

from gui.paint.canvas import Command
from gui.paint.flow import Flow
from gui.screens.dialogs.dialog import Dialog
from gui.screens.parts import PROSE

RULES = (
    "Dig every cell that hides no mine. A number counts the mines in the eight cells around it. "
    "Once it has that many flags next to it, a chord digs the rest of those cells. "
    "Learn, in the top bar, teaches all this."
)
COLUMNS = (
    {
        "Mouse": {
            "Dig": "Click",
            "Flag": "Right or Ctrl+click",
            "Chord": "Click a number, middle, or both",
        },
        "Keyboard": {"Move": "Arrows", "Dig or chord": "Space or Enter", "Flag": "F"},
        "Large boards": {
            "Zoom": "+  –  or Ctrl+wheel",
            "Whole board": "0",
            "Pan": "Wheel or Shift+drag",
        },
        "Sharing": {
            "Copy or paste a board's code": "Ctrl+C  Ctrl+V",
            "Save the game": "Ctrl+S",
            "Open a saved game": "Drop it here",
        },
    },
    {
        "Games": {
            "New game": "F2",
            "The same board again": "F3",
            "The daily board": "Y",
            "Beginner, Intermediate, Expert": "1  2  3",
            "Choose a board": "B",
            "Pause": "P",
        },
        "Learning": {
            "Lessons": "L",
            "Hint (unranked)": "H",
            "An explanation: back, next, do it": "G  H  D",
            "Odds of a mine (unranked)": "O",
            "Retry the fatal move (unranked)": "R",
            "Review the finished game": "V",
            "Progress: statistics and history": "S",
            "Step through game_logic.py": "C",
        },
        "Window": {"Settings": "Comma", "Light or dark": "T", "Next button": "Tab"},
    },
)


class HelpDialog(Dialog):
    title = "How to play"
    width = 660

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {"f1": self.ui.close}

    def fill(self, flow: Flow) -> None:
        flow.paragraph(RULES, PROSE, gap=4)
        side_by_side = flow.box.width > 560
        boxes = flow.row(0).columns(2, 36)
        for box, sections in zip(boxes, COLUMNS, strict=True):
            column = Flow(flow.canvas, box) if side_by_side else flow
            for title, shortcuts in sections.items():
                column.y += 12
                column.label(title)
                for what, key in shortcuts.items():
                    column.shortcut(what, key)
            flow.y = max(flow.y, column.y)
