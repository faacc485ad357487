"""CPU time of hints, grades and verdicts over whole Expert games.

Each game follows the hints one dig at a time. A guess that would lose is swapped for the safest
cell without a mine, so that every game reaches its end. One position in ten also gets a verdict,
on a mine chosen at random.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random
from statistics import median, quantiles
from time import process_time
from typing import TypeVar

from benchmarks.positions import QuickGame
from minesweeper.engine.settings import PRESETS
from minesweeper.solver.grading import grade, verdict
from minesweeper.solver.hints import Hint, hint
from minesweeper.solver.odds import analyse

T = TypeVar("T")
Times = dict[str, list[float]]


def timed(times: list[float], work: Callable[..., T], *args: object) -> T:
    start = process_time()
    result = work(*args)
    times.append(1000 * (process_time() - start))
    return result


def kind_of(advice: Hint) -> str:
    if not advice.safe:
        return "a guess"
    if "No short argument" in advice.text:
        return "no short argument"
    if advice.uses_mine_count:
        return "counting the mines"
    return "supposing the opposite" if "Suppose" in advice.text else "one or two numbers at a time"


def play(seed: int, times: Times, kinds: Counter[str]) -> None:
    game = QuickGame(*PRESETS["expert"].shape, seed)
    mines, random, grades = game.mines, Random(seed), list[float]()
    while not game.won:
        position = game.position
        advice = timed(times["hint"], hint, position)
        kinds[kind_of(advice)] += 1
        if not advice.safe:
            times["hint, when it is a guess"].append(times["hint"][-1])
        cell = advice.cell
        timed(grades, grade, position, [cell])
        if random.random() < 0.1:
            timed(times["verdict"], verdict, position, random.choice(sorted(mines)))
        if cell in mines:
            hidden = {cell for cell, number in enumerate(position.numbers) if number is None}
            cell = min(hidden - mines, key=analyse(position).risk.__getitem__)
        game.dig({cell})
    times["grading a whole game"].append(sum(grades))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    times: Times = defaultdict(list)
    kinds: Counter[str] = Counter()
    for seed in range(parser.parse_args().games):
        play(seed, times, kinds)
    print(f"{'ms':28}{'calls':>8}{'median':>8}{'p99':>8}{'most':>8}")
    for name, values in sorted(times.items()):
        p99 = quantiles(values, n=100, method="inclusive")[-1]
        print(f"{name:28}{len(values):8}{median(values):8.1f}{p99:8.1f}{max(values):8.1f}")
    for kind, number in kinds.most_common():
        print(f"{number / kinds.total():7.2%} of hints: {kind}")


if __name__ == "__main__":
    main()
