"""What a player waits for in the real window, on Beginner and 100x100, with 50,000 games stored.

The figures are CPU time under Xvfb with software OpenGL: to the first frame, and to the frame
that has whatever was worked out in the background. A screen's first opening includes its imports.
"""

import os
import shutil
import time
from concurrent.futures import wait
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import partial

from benchmarks.history import cleared, fill
from gui.shell.launch import open_window
from minesweeper.engine.paths import SHIPPED_LOGIC
from minesweeper.engine.settings import PRESETS, Settings
from minesweeper.play.game import Action
from minesweeper.records.history import History
from tests.gui.conftest import Player
from tests.gui.desktop import Desktop

BEGINNER = replace(PRESETS["beginner"], seed=11)
HUGE = Settings(100, 100, 1500, seed=11)
SCREENS = {"Boards": "b", "Settings": "comma", "Help": "f1", "Learn": "l", "Daily": "y"}


def cpu_seconds():
    return time.process_time() + sum(os.times()[2:4])  # with that of child processes


class Stopwatch:
    def __init__(self, player):
        self.player, self.window = player, open_window(player.ui)
        self.rows = []

    def frame(self):
        self.window.dispatch_events()
        self.window.draw()
        self.window.ctx.finish()

    def time(self, name, action, settles=True):
        player = self.player
        player.size = player.ui.canvas.box[2:]
        started, started_all = time.thread_time(), cpu_seconds()
        action()
        self.frame()
        first = time.thread_time() - started
        while settles and (work := player.ui.canvas.awaited):
            wait(work)
            self.frame()
        self.rows.append((name, first * 1000, (cpu_seconds() - started_all) * 1000))
        player.now += 10  # any animation ends
        self.frame()

    def resize(self, width):
        self.window.set_size(width, 760)
        self.window.on_resize(width, 760)

    def game(self, title, board):
        player, time_it = self.player, self.time

        def timed(name, action, *arguments):
            time_it(f"{title}: {name}", partial(action, *arguments))

        def click(cell):
            player.screen.view.viewport.bring_into_view(cell)
            player.click(cell)

        timed("new board", player.screen.choose_board, board)
        timed("first dig", click, board.cells // 2 + board.cols // 2)
        game, session = player.game, player.current.session
        safe = [cell for cell in range(board.cells) if cell not in game.mines]
        for cell in safe[len(safe) // 2 :]:
            session.play(Action.DIG, cell)
        timed("hint", player.keys, "h")
        timed("its next page", player.keys, "h")
        timed("odds", player.keys, "escape", "o")
        timed("resize", self.resize, 1100 + board.cols)
        timed("loss", click, max(game.mines))
        timed("review of it", player.keys, "v")
        timed("leave the review", player.keys, "escape")
        timed("retry", player.keys, "r")
        game, session = player.game, player.current.session
        for cell in safe:
            session.play(Action.DIG, cell)
        player.screen.retry()
        numbers = player.game.position.numbers
        timed("win", click, next(cell for cell in safe if numbers[cell] is None))
        timed("details", player.keys, "i")
        timed("review of it", player.keys, "v")
        timed("to its end", player.keys, "end")
        timed("a step back", player.keys, "left")
        timed("analyse that", player.keys, "a")
        player.keys("escape", "escape", "i")

    def screens(self):
        player = self.player
        for name, key in SCREENS.items():
            self.time(name, partial(player.keys, key))
            player.keys("escape")
            self.frame()
        for name in "Progress", "Statistics", "History", "Sort by Time":
            self.time(name, partial(player.click, name))
        self.time("Scroll the history", lambda: player.keys("pagedown"))
        self.time("Coach", partial(player.click, "Coach"), settles=False)


def main():
    with Desktop() as desktop:
        home = {"MINESWEEPER_HOME": str(desktop.folder / "home")}
        os.environ.update(desktop.env | home | {"LP_NUM_THREADS": "0"})  # so one thread draws
        fill(History(), [cleared(replace(BEGINNER, seed=seed)) for seed in range(5)])
        player = Player(shutil.copy(SHIPPED_LOGIC, desktop.folder / SHIPPED_LOGIC.name))
        with closing(player.current), redirect_stdout(None):
            stopwatch = Stopwatch(player)
            stopwatch.frame()
            stopwatch.game("Beginner", BEGINNER)
            stopwatch.game("100x100", HUGE)
            player.screen.choose_board(BEGINNER)
            stopwatch.screens()
            stopwatch.window.close()
    print(f"{'':32}{'First frame':>12}{'All of it':>12}")
    for name, first, whole in stopwatch.rows:
        print(f"{name:32}{first:9.0f} ms{whole:9.0f} ms")


if __name__ == "__main__":
    main()
