"""What every dialog has, and the small ones: options, a menu, a question, boards and help."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.field import Field
from gui.paint.fonts import HEADING, SMALL, STRONG, TITLE
from gui.paint.widgets import Flow, Scroller
from gui.preferences import key_label
from gui.screens import parts
from gui.screens.current import CurrentGame
from gui.ui import UI, Button, Screen
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import LEVELS, PRESETS, Level, Settings
from minesweeper.play.display import GOAL, LEVELS_MEAN, TIPS

HEAD = 64
MARGIN = 24

RULES = (
    f"{TIPS['numbers']} Use the numbers to work out where the mines are, and flag them if it "
    "helps. Dig a mine, and the game is lost. The first dig is always safe."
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
        "i": "The finished game's details",
        "s": "Progress: statistics and history",
        "c": "Step through your own game_logic.py",
    },
    "Large boards": {"+": "Zoom in", "-": "Zoom out"},
    "Sharing": {
        "ctrl+c": "Copy a board's code",
        "ctrl+v": "Paste a board",
        "ctrl+s": "Save the game",
        "ctrl+o": "Open a replay",
        "ctrl+y": "Copy the daily result",
    },
    "Window": {"comma": "Settings, and your own keys", "t": "Light or dark", "m": "Only the board"},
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
    "Window": {"Full screen": "F11", "Next button": "Tab"},
}
COLUMN = 270  # its least width


class Dialog(Screen):
    """A shade over the game, a title, and ways to close it."""

    floats = True
    title: str
    width = 480
    pinned = 0  # the height of what `fill_pinned` draws, which does not scroll

    def __init__(self, ui: UI) -> None:
        self.ui = ui
        self._scroller = Scroller("Scroll the dialog")
        self._box = Box(0, 0, 0, 0)

    def fill(self, flow: Flow) -> None:
        raise NotImplementedError

    def fill_pinned(self, flow: Flow) -> None: ...

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        if not self._box.holds(point):
            self.ui.close()

    def draw(self, canvas: Canvas) -> None:
        room = canvas.box.inset(14)
        width = min(self.width, room.width)
        height = min(HEAD + self.pinned + self._height(canvas, width) + MARGIN, room.height)
        self._box = Box.around(room.centre, width, height)
        canvas.fill(canvas.box, "#05080f", opacity=0.6)
        canvas.fill(self._box.inset(-1), canvas.theme.line, 13)
        widgets.card(canvas, self._box)
        head, body = self._box.cut_top(HEAD)
        top, body = body.cut_top(self.pinned)
        with self._scroller.flow(canvas, body.cut_bottom(MARGIN / 2)[1], MARGIN) as flow:
            self.fill(flow)
        self.fill_pinned(Flow(canvas, top.inset(MARGIN, 0)))
        head = widgets.tool(canvas, head.inset(14, 0), "Close", "cross", "Esc", self.ui.close)
        canvas.text(self.title, head.inset(MARGIN - 14, 0), TITLE)

    def _height(self, canvas: Canvas, width: float) -> float:
        flow = Flow(canvas.blank(), Box(0, 0, width - 2 * MARGIN, 0))
        self.fill(flow)
        return flow.height


class OptionsDialog(Dialog):
    width = 340

    def __init__(
        self,
        ui: UI,
        title: str,
        options: Mapping[object, str],
        chosen: object,
        choose: Callable[[object], None],
    ) -> None:
        super().__init__(ui)
        self.title, self._options, self._chosen, self._choose = title, options, chosen, choose

    def fill(self, flow: Flow) -> None:
        for place, (value, text) in enumerate(self._options.items(), 1):
            icon = "tick" if value == self._chosen else ""
            option(flow, f"Option {place}", icon, text, partial(self._pick, value))

    def _pick(self, value: object) -> None:
        self._choose(value)
        self.ui.close()


def option(flow: Flow, name: str, icon: str, text: str, click: Command) -> None:
    canvas, row = flow.canvas, flow.row(32)
    widgets.surface(canvas, Control(name, row.inset(-8, 0), click), None)
    picture, words = row.cut_left(20, 8)
    if icon:
        canvas.icon(icon, picture.centre, 18, canvas.theme.accent)
    canvas.text(text, words)


class MenuDialog(Dialog):
    """What the top bar and the side panel offer, while only the board is on show."""

    title = "Menu"
    width = 320

    def __init__(self, ui: UI, commands: Mapping[str, tuple[str, Command]]) -> None:
        super().__init__(ui)
        self._commands = commands

    def fill(self, flow: Flow) -> None:
        for name, (icon, command) in self._commands.items():
            option(flow, name, icon, name, partial(self.ui.close_and, command))


class StreakDialog(Dialog):
    title = "Give up today's streak?"
    width = 440

    def __init__(self, ui: UI, go_ahead: Command) -> None:
        super().__init__(ui)
        self._go_ahead = go_ahead

    def fill(self, flow: Flow) -> None:
        rule = "Only a first attempt counts, won without a hint, the odds or a copy of the board."
        flow.paragraph(rule, gap=18)
        yes, no = flow.row(40).columns(2)
        widgets.button(flow.canvas, yes, "Go ahead", partial(self.ui.close_and, self._go_ahead))
        widgets.button(flow.canvas, no, "Keep trying", self.ui.close, key="Esc", look="primary")


class BoardsDialog(Dialog):
    """A preset, a custom size, or a friend's code."""

    title = "Choose a board"

    def __init__(
        self, ui: UI, current: CurrentGame, choose: Callable[[Settings], None], paste: Command
    ) -> None:
        super().__init__(ui)
        self._current, self._choose, self._paste = current, choose, paste
        sizes = zip(("Rows", "Columns", "Mines"), self._board.shape, strict=True)
        self.fields = tuple(Field(name, str(size), limit=5) for name, size in sizes)

    @property
    def _board(self) -> Settings:
        return self._current.next_board

    @property
    def keys(self) -> dict[str, Command]:
        keys: dict[str, Command] = {"enter": self._start_custom}
        presets = enumerate(PRESETS.values(), 1)
        return keys | {str(number): partial(self._start, board) for number, board in presets}

    def fill(self, flow: Flow) -> None:
        canvas, theme = flow.canvas, flow.theme
        for box, preset in zip(flow.row(128, gap=12).columns(3, 10), PRESETS.values(), strict=True):
            self._preset(canvas, box, preset)
        detail = "Only boards that logic alone can clear"
        if self._board.variant != self._current.game.settings.variant:
            detail += ". From the next game" if self._board.no_guess else ". Off from the next game"
        widgets.switch(
            canvas, flow.row(48, gap=8), "No guessing", detail, self._board.no_guess, self._flip
        )
        if self._board.no_guess:
            levels = {(level or "any").title(): level for level in (None, *LEVELS)}
            widgets.choice(canvas, flow.row(34, gap=4), levels, self._board.level, self._set_level)
            canvas.text(LEVELS_MEAN[self._board.level], flow.row(18, gap=8), SMALL, theme.muted)
        flow.rule()
        flow.label("Custom")
        labels, boxes = flow.row(20).columns(4), flow.row(40, gap=8).columns(4)
        for field, label, box in zip(self.fields, labels, boxes, strict=False):
            canvas.text(field.name, label, SMALL, theme.muted)
            field.draw(canvas, box, "a quarter" if field.name == "Mines" else "1 to 100")
        try:
            custom = self._custom()
            start: Command | None = self._start_custom
            note = f"Mines on {custom.mines / custom.cells:.0%} of the cells"
        except InputError as error:
            note, start = str(error).capitalize(), None
        widgets.button(canvas, boxes[3], "Start", start, look="primary" if start else "plain")
        canvas.text(note, flow.row(18, gap=10), SMALL, theme.muted if start else theme.bad)
        flow.rule()
        widgets.button(
            canvas, flow.row(38), "Paste a board", self._paste, icon="copy", key="Ctrl+V"
        )

    def _preset(self, canvas: Canvas, box: Box, preset: Settings) -> None:
        theme, name = canvas.theme, preset.board_type
        if preset.shape == self._board.shape:
            canvas.fill(box.inset(-2), theme.accent, 12)
        widgets.surface(canvas, Control(name, box, partial(self._start, preset)), theme.control, 10)
        picture, words = box.inset(6, 12).cut_top(60, 6)
        rows, cols = preset.rows // 3, preset.cols // 3  # the board in miniature
        little = Box.around(picture.centre, cols * 11, rows * 11)
        for row in range(rows):
            for col in range(cols):
                canvas.fill(Box(little.x + col * 11, little.y + row * 11, 10, 10), theme.primary)
        upper, lower = words.cut_top(20)
        canvas.text(name, upper, STRONG, align="centre")
        canvas.text(parts.shape_text(preset), lower, SMALL, theme.muted, "centre")

    def _flip(self) -> None:
        self._current.choose_variant(not self._board.no_guess)

    def _set_level(self, level: Level | None) -> None:
        self._current.choose_variant(True, level)

    def _custom(self) -> Settings:
        rows, cols, mines = (field.number for field in self.fields)
        if rows is None or cols is None:
            raise InputError("give the rows and the columns")
        return Settings(rows, cols, mines)

    def _start_custom(self) -> None:
        self._start(self._custom())

    def _start(self, board: Settings) -> None:
        self._choose(replace(board, **self._board.variant))


class HelpDialog(Dialog):
    """The rules and five controls. The rest are one click away."""

    title = "How to play"

    def __init__(self, ui: UI, show_lessons: Command, show_stepping: Command) -> None:
        super().__init__(ui)
        self._show_lessons, self._show_stepping = show_lessons, show_stepping

    @property
    def keys(self) -> dict[str, Command]:
        return {"f1": self.ui.close}

    def fill(self, flow: Flow) -> None:
        flow.paragraph(GOAL, HEADING, gap=6)
        flow.paragraph(RULES, gap=12)
        chord = "Click the number" if self.ui.preferences.left_click_chords else "Middle click"
        flow.shortcut("Dig", "Click")
        flow.shortcut("Flag a mine", "Right-click")
        flow.shortcut("Dig around a number that has all its flags", chord)
        flow.shortcut("Hint", "H")
        flow.shortcut("New game", "F2")
        flow.y += 16
        button = partial(widgets.button, flow.canvas)
        learn, controls = flow.row(40, gap=8).columns(2)
        lessons = partial(self.ui.close_and, self._show_lessons)
        button(learn, "Teach me", lessons, icon="book", look="primary")
        every = partial(self.ui.open, ControlsDialog(self.ui))
        button(controls, "All the controls", partial(self.ui.close_and, every))
        step = partial(self.ui.close_and, self._show_stepping)
        button(flow.row(28), "Step through game_logic.py", step, icon="next", look="bare")


class ControlsDialog(Dialog):
    title = "All the controls"
    width = 940

    @property
    def keys(self) -> dict[str, Command]:
        return {"f1": self.ui.close}

    def fill(self, flow: Flow) -> None:
        boxes = flow.row(0).columns(max(int(flow.box.width // COLUMN), 1), 28)
        columns = [Flow(flow.canvas, box) for box in boxes]
        for title in "Mouse", *COMMANDS:
            column = min(columns, key=lambda column: column.y)
            column.y += 12
            column.label(title)
            for what, key in self._shortcuts(title).items():
                column.shortcut(what, key)
        flow.y = max(column.y for column in columns)

    def _shortcuts(self, title: str) -> dict[str, str]:
        if title == "Mouse" and not self.ui.preferences.left_click_chords:
            return FIXED[title] | {"Chord": "Middle click, or both buttons"}
        own = {name: key_label(key) for key, name in COMMANDS.get(title, {}).items()}
        return own | FIXED.get(title, {})
