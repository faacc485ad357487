"""Turns the mouse and the keyboard into moves on a board, and answers them with effects."""

from functools import partial

from gui.board.view import BoardView, Effect, Pulse, Uncover
from gui.paint.box import Point
from gui.paint.canvas import Command
from gui.ui import UI, Button, Screen
from minesweeper.engine.board import Face
from minesweeper.engine.geometry import neighbour_table
from minesweeper.play.display import View
from minesweeper.play.game import Action

Gesture = tuple[Action, int]

# These sounds come with arcade.
DIG_SOUND, FLAG_SOUND = "hit3", "coin1"
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Mouse:
    """A press arms a dig or a chord, and the next release fires it where the pointer then is.

    A cell of None means that the pointer is off the board.
    """

    def __init__(self) -> None:
        self.armed: Action | None = None
        self._held: set[Button] = set()
        self._idle: Gesture | None = None  # a right press on an open cell, unless a chord follows

    def press(
        self, button: Button, cell: int | None, is_open: bool = False, digs_now: bool = False
    ) -> Gesture | None:
        self._held.add(button)
        if self._held == {Button.LEFT} and digs_now and cell is not None:
            return Action.DIG, cell
        if self._held == {Button.RIGHT} and is_open and cell is not None:
            self._idle = Action.FLAG, cell
            return None
        if self._held == {Button.RIGHT}:
            return None if cell is None else (Action.FLAG, cell)
        self.armed = Action.DIG if self._held == {Button.LEFT} else Action.CHORD
        return None

    def release(self, button: Button, cell: int | None) -> Gesture | None:
        if button not in self._held:
            return None
        self._held.remove(button)
        action, self.armed = self.armed, None
        idle, self._idle = self._idle, None
        return idle if action is None else None if cell is None else (action, cell)

    def reset(self) -> None:
        """Forget the buttons: a window that loses the focus never hears of their release."""
        self.armed = self._idle = None
        self._held.clear()


class BoardScreen(Screen):
    """A screen whose pointer and keys play on a board."""

    ui: UI

    @property
    def is_over(self) -> bool:
        raise NotImplementedError

    def play(self, action: Action, cell: int) -> None:
        raise NotImplementedError

    def lay_board(self, view: View) -> None:
        self.view = BoardView(view)
        rows, cols = self.view.viewport.rows, self.view.viewport.cols
        self._mouse = Mouse()
        # The engine shares this table, so making it now also takes it off the first dig.
        self._around = neighbour_table(rows, cols)
        self._left_is = Button.LEFT  # with Ctrl it stands in for the right button
        self._resting = rows // 2 * cols + cols // 2

    @property
    def pressed(self) -> list[int]:
        """The cells that a release now would act on."""
        cell = self.view.hovered
        if cell is None or self._mouse.armed is None:
            return []
        cells = [cell]
        if self._meaning(self._mouse.armed, cell) is Action.CHORD:
            cells += self._around[cell]
        return [place for place in cells if self.view.unmarked_faces[place] == Face.HIDDEN]

    # The mouse

    def point(self, point: Point | None) -> bool:
        if self.view.drag(point):
            return True
        cell = self.view.viewport.cell_at(point) if point and not self.is_over else None
        before, self.view.hovered = self.view.hovered, cell
        faces = (self.view.faces[place] for place in (before, cell) if place is not None)
        return cell != before and (bool(self._mouse.armed) or max(faces) >= Face.HIDDEN)

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        self.view.cursor = None
        if button is Button.LEFT:
            if "shift" in keys and self.view.viewport.overflows:
                self.view.dragged_from = point
                return
            button = self._left_is = Button.RIGHT if "ctrl" in keys else Button.LEFT
        self.point(point)
        cell, chosen = self.view.hovered, self.ui.preferences
        is_open = cell is not None and self._is_open(cell)
        # A number that this button cannot chord waits, since the other button may follow.
        digs_now = chosen.digs_on_press and (chosen.left_click_chords or not is_open)
        self._make(self._mouse.press(button, cell, is_open, digs_now))

    def release(self, point: Point, button: Button) -> None:
        if button is Button.LEFT:
            button, self.view.dragged_from = self._left_is, None
        self.point(point)
        self._make(self._mouse.release(button, self.view.hovered))

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)
        self.point(point)

    def blur(self) -> None:
        self._mouse.reset()
        self.view.dragged_from = self.view.hovered = None

    # The keyboard

    @property
    def board_keys(self) -> dict[str, Command]:
        keys: dict[str, Command] = {key: partial(self._step, *step) for key, step in _STEPS.items()}
        dig, flag = partial(self.act, Action.DIG), partial(self.act, Action.FLAG)
        return self.view.keys | keys | {"space": dig, "enter": dig, "f": flag}

    def rest_on(self, cell: int) -> None:
        """Have the keyboard's cursor go on from here."""
        self._resting = cell
        if self.view.cursor is not None:
            self.view.cursor = cell

    def _step(self, down: int, across: int) -> None:
        board = self.view.viewport
        row, col = divmod(self._resting, board.cols)
        row, col = row + down, col + across
        if 0 <= row < board.rows and 0 <= col < board.cols:
            self._resting = row * board.cols + col
        self._show_cursor()

    def act(self, action: Action) -> None:
        """At the cursor, or under the pointer while no cursor shows."""
        if self.view.cursor is None and self.view.hovered is not None:
            self._make((action, self.view.hovered), by_key=True)
        else:
            self._show_cursor()
            self._make((action, self._resting), by_key=True)

    def _show_cursor(self) -> None:
        self.view.cursor = self._resting
        self.view.viewport.bring_into_view(self._resting)

    def _make(self, gesture: Gesture | None, by_key: bool = False) -> None:
        if gesture:
            action, cell = gesture
            self.rest_on(cell)
            if action is Action.FLAG and self.ui.preferences.question_marks and not self.is_over:
                self._cycle_mark(cell)
            else:
                self.play(self._meaning(action, cell, by_key), cell)

    def _cycle_mark(self, cell: int) -> None:
        """A flag, a question mark, nothing. The game hears only of the flag."""
        if cell in self.view.questions:
            self.view.questions.remove(cell)
            return
        if self.view.unmarked_faces[cell] == Face.FLAG:
            self.view.questions.add(cell)
        self.play(Action.FLAG, cell)

    def _meaning(self, action: Action, cell: int, by_key: bool = False) -> Action:
        """To dig a number is to dig around it."""
        chords = self._is_open(cell) and (by_key or self.ui.preferences.left_click_chords)
        return Action.CHORD if action is Action.DIG and chords else action

    def _is_open(self, cell: int) -> bool:
        return self.view.unmarked_faces[cell] < Face.HIDDEN

    # Answers

    def answer_move(self, move: Gesture, changed: list[int], sound: str | None = None) -> None:
        action, cell = move
        if action is Action.FLAG:
            self.ui.sound(sound or FLAG_SOUND)
            self.animate(Pulse(cell, self.ui.theme.flag, reach=0.25, seconds=0.16))
        else:
            self.ui.sound(sound or DIG_SOUND)
            seconds = 0.3 if len(changed) > 9 else 0.2
            self.animate(Uncover(changed, cell, self.view.viewport.cols, seconds))

    def animate(self, effect: Effect) -> None:
        if self.ui.preferences.animations:
            self.view.animate(effect)
