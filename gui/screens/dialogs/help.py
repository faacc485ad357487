"""The rules and every control, on one sheet."""

from gui.keymap import key_label
from gui.paint.canvas import Command
from gui.paint.flow import Flow
from gui.screens.dialogs.dialog import Dialog
from gui.screens.parts import PROSE

RULES = (
    "Dig every cell that hides no mine. A number counts the mines in the eight cells around it. "
    "Once it has that many flags next to it, a chord digs the rest of those cells. "
    "Learn, in the top bar, teaches all this."
)
# By their standard keys, which the player can change.
COMMANDS = {
    "Keyboard": {
        "space": "Dig or chord",
        "f": "Flag",
        "up": "Move up",
        "down": "Move down",
        "left": "Move left",
        "right": "Move right",
    },
    "Games": {
        "f2": "New game",
        "f3": "The same board again",
        "y": "The daily board",
        "ctrl+z": "Back to the game you left",
        "b": "Choose a board",
        "p": "Pause",
    },
    "Learning": {
        "l": "Lessons",
        "a": "The analysis board",
        "h": "Hint, or its next page (unranked)",
        "g": "The page before",
        "d": "Make the hinted move",
        "o": "Odds of a mine (unranked)",
        "r": "Retry the fatal move (unranked)",
        "v": "Review the finished game",
        "s": "Progress: statistics and history",
        "c": "Step through game_logic.py",
    },
    "Large boards": {"+": "Zoom in", "-": "Zoom out"},
    "Sharing": {
        "ctrl+c": "Copy a board's code",
        "ctrl+v": "Paste a board",
        "ctrl+s": "Save the game",
        "ctrl+o": "Open a replay",
        "ctrl+y": "Copy the daily result",
    },
    "Window": {"comma": "Settings, and your own keys", "t": "Light or dark"},
}
FIXED = {
    "Mouse": {
        "Dig": "Click",
        "Flag": "Right-click or Ctrl+click",
        "Chord": "Click a number, middle, or both",
    },
    "Games": {
        "Beginner, Intermediate, Expert": "1  2  3",
        "Restart if lost": "Space or click the blast",
    },
    "Large boards": {"Whole board": "0", "Pan": "Wheel or Shift+drag"},
    "Window": {"Next button": "Tab"},
}
COLUMN = 270  # its least width


class HelpDialog(Dialog):
    title = "How to play"
    width = 940

    @property
    def keys(self) -> dict[str, Command]:
        return super().keys | {"f1": self.ui.close}

    def fill(self, flow: Flow) -> None:
        flow.paragraph(RULES, PROSE, gap=4)
        boxes = flow.row(0).columns(max(int(flow.box.width // COLUMN), 1), 28)
        columns = [Flow(flow.canvas, box) for box in boxes]
        for title in "Mouse", *COMMANDS:
            column = min(columns, key=lambda it: it.y)
            column.y += 12
            column.label(title)
            for what, key in self._shortcuts(title).items():
                column.shortcut(what, key)
        flow.y = max(it.y for it in columns)

    def _shortcuts(self, title: str) -> dict[str, str]:
        if title == "Mouse" and not self.ui.preferences.left_click_chords:
            return FIXED[title] | {"Chord": "Middle click, or both buttons"}
        own = {name: key_label(key) for key, name in COMMANDS.get(title, {}).items()}
        return own | FIXED.get(title, {})
