"""CPU time of hints, grades and verdicts over whole Expert games.

Each game follows the hints one dig at a time. A guess that would lose is swapped for the safest
cell without a mine, so that every game reaches its end. One position in ten also gets a verdict,
on a mine chosen at random. Then `explain` is followed through Intermediate and Expert games, with
flags and without, to count its frames and words. Last come the hard steps of Hard boards. The form
of every sentence is checked.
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
from benchmarks.sentences import faults, hard_steps, lacks_a_reason
from minesweeper.engine.settings import PRESETS
from minesweeper.solver.grading import grade, verdict
from minesweeper.solver.hints import Explainer, explain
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
    wrong = list[str]()
    for seed in range(games):
        game, flags, near = QuickGame(*PRESETS[preset].shape, seed), frozenset[int](), None
        while not game.won:
            position = replace(game.position, flags=flags)
            step = timed(times, explain, position, near, flagging)
            frames.append(len(step.frames))
            words.append(sum(len(frame.text.split()) for frame in step.frames))
            wrong += faults(step.frames)
            near = step.cells[0]
            if step.action == "flag":
                flags |= set(step.cells)
            else:
                game.dig({safest_without_a_mine(game)} if near in game.mines else set(step.cells))
    print(
        f"explain, {preset}, {'with' if flagging else 'no'} flags: {len(times)} steps,"
        f" {sum(it <= 3 for it in frames) / len(frames):.1%} in three frames or fewer,"
        f" median {median(words):.0f} words, median {median(times):.1f} ms,"
        f" p99 {quantiles(times, n=100)[-1]:.1f} ms, {len(wrong)} faults of form",
        *wrong,
        sep="\n",
    )


def hard_boards(preset: str, flagging: bool, boards: int) -> None:
    times, wrong, longest, reasonless, others = list[float](), list[str](), [], 0, 0
    for seed in range(boards):
        hints = []
        for position in hard_steps(preset, seed):
            shown = position if flagging else replace(position, flags=frozenset())
            hints.append(timed(times, explain, shown, None, flagging).frames)
            wrong += faults(hints[-1])
            analysis = analyse(position)  # a verdict may have to explain any provable cell
            for cell in sorted((analysis.safe | analysis.mines) - position.flags)[:10]:
                why = Explainer(shown, cell, analysis).why([cell], cell in analysis.mines)
                wrong += faults(why.frames)
                others += 1
        longest.append(max(map(len, hints), default=0))
        reasonless += any(map(lacks_a_reason, hints))
    print(
        f"Hard {preset}, {'with' if flagging else 'no'} flags: {len(times)} hard steps,"
        f" {sum(it > 7 for it in longest)} of {boards} boards over seven frames"
        f" (most {max(longest)}), {reasonless} without a reason, median {median(times):.1f} ms,"
        f" most {max(times):.0f} ms, {len(wrong)} faults of form with {others} other proofs",
        *wrong,
        sep="\n",
    )


def safest_without_a_mine(game: QuickGame) -> int:
    hidden = {cell for cell, number in enumerate(game.position.numbers) if number is None}
    return min(hidden - game.mines, key=analyse(game.position).risk.__getitem__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--boards", type=int, default=300, help="Hard boards of each size")
    times: Times = defaultdict(list)
    options = parser.parse_args()
    games = options.games
    for seed in range(games):
        play(seed, times)
    print(f"{'ms':28}{'calls':>8}{'median':>8}{'p99':>8}{'most':>8}")
    for name, values in sorted(times.items()):
        p99 = quantiles(values, n=100, method="inclusive")[-1]
        print(f"{name:28}{len(values):8}{median(values):8.1f}{p99:8.1f}{max(values):8.1f}")
    for preset in ("intermediate", "expert"):
        for flagging in (True, False):
            follow(preset, flagging, games)
    for preset in PRESETS:
        for flagging in (True, False):
            hard_boards(preset, flagging, options.boards)


if __name__ == "__main__":
    main()
