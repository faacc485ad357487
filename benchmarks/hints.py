"""CPU time of hints, grades and verdicts over whole Expert games.

Each game follows the hints one dig at a time. A guess that would lose is swapped for the safest
cell without a mine, so that every game reaches its end. One position in ten also gets a verdict,
on a mine chosen at random. Then `explain` is followed through Intermediate and Expert games, with
flags and without, to count its frames and words.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from random import Random
from statistics import median, quantiles
from time import process_time
from typing import TypeVar

from benchmarks.positions import QuickGame
from minesweeper.engine.settings import PRESETS
from minesweeper.solver.grading import grade, verdict
from minesweeper.solver.hints import explain
from minesweeper.solver.odds import analyse

T = TypeVar("T")
Times = dict[str, list[float]]


def timed(times: list[float], work: Callable[..., T], *args: object) -> T:
    start = process_time()
    result = work(*args)
    times.append(1000 * (process_time() - start))
    return result


def play(seed: int, times: Times) -> None:
    game = QuickGame(*PRESETS["expert"].shape, seed)
    mines, random, grades = game.mines, Random(seed), list[float]()
    while not game.won:
        position = game.position
        cell = explain(position, flagging=False).cells[0]
        timed(grades, grade, position, [cell])
        if random.random() < 0.1:
            timed(times["verdict"], verdict, position, random.choice(sorted(mines)))
        game.dig({safest_without_a_mine(game) if cell in mines else cell})
    times["grading a whole game"].append(sum(grades))


def follow(preset: str, flagging: bool, games: int) -> None:
    times, frames, words = list[float](), list[int](), list[int]()
    for seed in range(games):
        game, flags, near = QuickGame(*PRESETS[preset].shape, seed), frozenset[int](), None
        while not game.won:
            position = replace(game.position, flags=flags)
            step = timed(times, explain, position, near, flagging)
            frames.append(len(step.frames))
            words.append(sum(len(frame.text.split()) for frame in step.frames))
            near = step.cells[0]
            if step.action == "flag":
                flags |= set(step.cells)
            else:
                game.dig({safest_without_a_mine(game)} if near in game.mines else set(step.cells))
    print(
        f"explain, {preset}, {'with' if flagging else 'no'} flags: {len(times)} steps,"
        f" {sum(it <= 3 for it in frames) / len(frames):.1%} in three frames or fewer,"
        f" median {median(words):.0f} words, median {median(times):.1f} ms,"
        f" p99 {quantiles(times, n=100)[-1]:.1f} ms"
    )


def safest_without_a_mine(game: QuickGame) -> int:
    hidden = {cell for cell, number in enumerate(game.position.numbers) if number is None}
    return min(hidden - game.mines, key=analyse(game.position).risk.__getitem__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    times: Times = defaultdict(list)
    games = parser.parse_args().games
    for seed in range(games):
        play(seed, times)
    print(f"{'ms':28}{'calls':>8}{'median':>8}{'p99':>8}{'most':>8}")
    for name, values in sorted(times.items()):
        p99 = quantiles(values, n=100, method="inclusive")[-1]
        print(f"{name:28}{len(values):8}{median(values):8.1f}{p99:8.1f}{max(values):8.1f}")
    for preset in ("intermediate", "expert"):
        for flagging in (True, False):
            follow(preset, flagging, games)


if __name__ == "__main__":
    main()
