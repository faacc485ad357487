"""The window beside an empty arcade window, under Xvfb with software OpenGL.

Clicks go in, and pixels come out, through the X server, as a player's would.
"""

import argparse
import os
import random
import shutil
import time
from pathlib import Path
from statistics import median

import psutil
from Xlib import X
from Xlib.ext import xtest

from gui.preferences import Preferences, PreferencesFile
from gui.theme import THEMES
from minesweeper import Game, Settings, deal
from minesweeper.engine.paths import SHIPPED_LOGIC
from minesweeper.engine.textboard import Layout
from tests.gui.desktop import Desktop, Program, wait_for

STARTS = 5
IDLE_SECONDS = 10
CLICKS = 60
OPENINGS = 5
START_UP = ("First frame", "s"), ("CPU time to it", "s"), ("Memory", "MB")
EMPTY = """
import sys
import arcade
window = arcade.Window(956, 686, antialiasing=False)
window.background_color = arcade.types.Color.from_hex_string(sys.argv[1])
window.on_draw = window.clear
arcade.run()
"""


def play(desktop, theme, *options, shape=(16, 16)):
    os.environ["MINESWEEPER_HOME"] = str(desktop.folder / f"home-{time.monotonic_ns()}")
    PreferencesFile().write(Preferences(theme=theme.name))
    logic = shutil.copy(SHIPPED_LOGIC, desktop.folder)
    command = "-m", "minesweeper", "play", "--logic", logic, *options
    return Program(desktop, *command, background=theme.background, shape=shape)


def play_layout(desktop, theme, layout):
    path = desktop.folder / "layout.txt"
    path.write_text(str(layout), encoding="utf-8")
    return play(desktop, theme, "--layout", path, shape=(layout.rows, layout.cols))


def start_up(launch):
    """Wall and CPU seconds to the first frame, and resident megabytes a second later."""
    started = time.perf_counter()
    program = launch()
    seconds = time.perf_counter() - started
    cpu = cpu_seconds(program)
    time.sleep(1)
    memory = psutil.Process(program.process.pid).memory_info().rss / 1e6
    program.kill()
    return seconds, cpu, memory


def idle_cpu(program):
    time.sleep(1)
    return psutil.Process(program.process.pid).cpu_percent(IDLE_SECONDS)


def cpu_seconds(program):
    """Of all its threads, and finer than psutil's hundredths."""
    threads = Path(f"/proc/{program.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text(encoding="ascii").split()[0]) for path in threads) / 1e9


def release_to_pixel(program, theme, cell, watched, pause):
    """Wall and CPU milliseconds from letting go of the button to a change in a cell."""
    # The middle of a classic tile is the grey of a dug cell, so its bevel is watched.
    spot = (0.07, 0.5) if theme.is_bevelled else (0.5, 0.5)
    desktop, click, watch = program.desktop, program.place(cell), program.place(watched, *spot)
    xtest.fake_input(desktop.display, X.MotionNotify, x=click[0], y=click[1])
    xtest.fake_input(desktop.display, X.ButtonPress, 1)
    desktop.display.sync()
    wait_for(lambda: desktop.pixel(*click) == theme.control, "the press to show")
    time.sleep(0.05)  # a quick player holds the button about this long
    before, cpu = desktop.pixel(*watch), cpu_seconds(program)
    started = time.perf_counter()
    xtest.fake_input(desktop.display, X.ButtonRelease, 1)
    wait_for(lambda: desktop.pixel(*watch) != before, "the move to show", pause)
    return (time.perf_counter() - started) * 1000, (cpu_seconds(program) - cpu) * 1000


def expert(desktop, theme):
    layout = Layout(16, 30, deal(Settings(16, 30, 99, seed=1), first=0))
    game, program = Game.from_layout(str(layout)), play_layout(desktop, theme, layout)
    waiting = idle_cpu(program)
    safe = [cell for cell in range(480) if cell not in layout.mines]
    random.Random(1).shuffle(safe)
    times = []
    for cell in safe:
        if len(times) < CLICKS and game.dig(cell):
            times.append(release_to_pixel(program, theme, cell, cell, pause=0.0005))
            time.sleep(0.15)
    running = idle_cpu(program)
    program.kill()
    return waiting, running, times


def largest_opening(desktop, theme):
    """One mine in a corner: the first dig numbers the board and opens all of it."""
    program = play_layout(desktop, theme, Layout(100, 100, frozenset({0})))
    time.sleep(0.5)
    # Looking more often would take from the game much of the core that it needs.
    milliseconds = release_to_pixel(program, theme, 50 * 100 + 50, 55 * 100 + 55, pause=0.005)
    program.kill()
    return milliseconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--theme", choices=THEMES, default="dark")
    theme = THEMES[parser.parse_args().theme]
    with Desktop() as desktop:
        play(desktop, theme).kill()  # fills the caches of bytecode and shaders
        ours, empty = [], []
        for _ in range(STARTS):
            empty.append(
                start_up(
                    lambda: Program(
                        desktop, "-c", EMPTY, theme.background, background=theme.background
                    )
                )
            )
            ours.append(start_up(lambda: play(desktop, theme)))
        for index, (name, unit) in enumerate(START_UP):
            mine, peer = (median(run[index] for run in runs) for runs in (ours, empty))
            print(f"{name}: {mine:.3g} {unit}, empty window {peer:.3g} {unit}: {mine / peer:.2f}x")
        waiting, running, times = expert(desktop, theme)
        print(f"Idle CPU on Expert: {waiting:.1f}%, with the clock running {running:.1f}%")
        openings = [largest_opening(desktop, theme) for _ in range(OPENINGS)]
        for name, runs in ("a dig on Expert", times), ("the largest opening on 100x100", openings):
            wall, cpu = map(median, zip(*runs, strict=True))
            print(f"Click to pixel, {name}: {wall:.1f} ms, with {cpu:.1f} ms of CPU time")
        print(f"Load average: {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
