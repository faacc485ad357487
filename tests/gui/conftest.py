from functools import partial

import pytest

from gui.screens.current import CurrentGame
from gui.screens.play import PlayScreen
from gui.ui import UI, Button
from minesweeper.engine.logic import load_logic
from minesweeper.engine.settings import Settings
from minesweeper.engine.textboard import Layout
from minesweeper.play.display import Face
from minesweeper.play.game import Action
from tests.gui.desktop import wait_for

NO_KEYS = frozenset()


class Player:
    """Uses the real screens, in place of both the person and the arcade window."""

    def __init__(self, logic_file, board=None, name=None):
        self.now = 1000.0
        self.size, self.ratio = (956, 686), 1
        self.clipboard = ""
        self.sounds = []
        self.ui = UI(lambda: self.now)
        self.ui.host = self
        self.current = CurrentGame(self.ui, load_logic(logic_file), name, "UPDATE_ME")
        if isinstance(board, str):
            layout = Layout.from_text(board)
            self.current.deal(Settings(layout.rows, layout.cols, len(layout.mines)), layout.mines)
        elif board:
            self.current.deal(board)
        else:
            self.current.resume_unfinished()
        self.screen = PlayScreen(self.ui, self.current)
        self.ui.open(self.screen)

    # The window's side

    def redraw(self):
        pass

    def draw(self):
        return self.ui.paint(self.size, self.ratio)

    def sound(self, name):
        self.sounds.append(name)

    def get_clipboard_text(self):
        return self.clipboard

    def set_clipboard_text(self, text):
        self.clipboard = text

    # The person's side

    @property
    def game(self):
        return self.current.game

    @property
    def board(self):
        return str(self.game.position).replace("\n", "/")

    @property
    def words(self):
        return " ".join(self.draw().words)

    @property
    def faces(self):
        return next(layer.grid.faces for layer in self.draw().layers if layer.grid)

    def point_of(self, place):
        """A cell by its index, a control by its name, or a point as it is."""
        canvas = self.ui.canvas if self.ui.canvas.box[2:] == self.size else self.draw()
        if isinstance(place, int):
            return getattr(self.ui.top, "view", self.screen.view).viewport.box_of(place).centre
        return canvas.controls[place].box.centre if isinstance(place, str) else place

    def move(self, place):
        self.ui.move(self.point_of(place))

    def press(self, place, button=Button.LEFT, keys=NO_KEYS):
        self.move(place)
        self.ui.attempt(lambda: self.ui.press(self.point_of(place), button, keys))

    def release(self, place, button=Button.LEFT):
        self.move(place)
        self.ui.attempt(lambda: self.ui.release(self.point_of(place), button))

    def click(self, *places, button=Button.LEFT, keys=NO_KEYS):
        for place in places:
            point = self.point_of(place)
            self.press(point, button, keys)
            self.release(point, button)

    def flag(self, *cells):
        self.click(*cells, button=Button.RIGHT)

    def keys(self, *names):
        for name in names:
            self.ui.attempt(lambda name=name: self.ui.key(name))

    def type(self, text):
        for letter in text:
            self.keys(letter.lower() if letter != " " else "space")
            self.ui.attempt(lambda letter=letter: self.ui.type(letter))

    def clear_board(self, seconds=10):
        """Win, from a first dig in the corner."""
        self.click(0)
        self.now += seconds
        self.dig_the_rest()

    def dig_the_rest(self):
        """Without the pointer, for which each dig would take several frames."""
        for cell in range(self.game.settings.cells):
            if cell not in self.game.mines and self.screen.view.unmarked_faces[cell] >= Face.HIDDEN:
                self.screen.view.settle()  # the clock stands still, so animations would pile up
                self.ui.attempt(partial(self.screen.play, Action.DIG, cell))

    def wait_to_read(self, text):
        wait_for(lambda: self.screen.tick() or text in self.words, repr(text))


@pytest.fixture
def start_window(logic_file):
    """Starts the program: on a layout, on `Settings`, or as it starts with no options."""
    players = []

    def start(board=None, **options):
        players.append(Player(logic_file, board, **options))
        return players[-1]

    yield start
    for player in players:
        player.current.close()
