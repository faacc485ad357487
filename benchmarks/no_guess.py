"""CPU time to deal a no-guess board, beside ms-toollib (Rust) and Simon Tatham's Mines (C).

Needs `pip install ms-toollib` and Debian's sgt-puzzles. Mines picks its own first cell, so all
three start from random cells. The time Mines takes just to start is measured and taken off.
"""

import argparse
import os
import resource
import shutil
import subprocess
from random import Random
from statistics import median
from time import process_time

import ms_toollib

from minesweeper.engine.settings import Settings
from minesweeper.solver.no_guess import CannotDeal, deal_no_guess

COMPARED = [(16, 30, 99), (16, 30, 170)]
ALONE = [(30, 30, 240), (16, 30, 240), (100, 100, 2000), (100, 100, 3500), (100, 100, 5000)]
MINES = shutil.which("sgt-mines", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
Shape = tuple[int, int, int]
Trial = tuple[float, bool]  # seconds, and whether a board was dealt


def ours(shape: Shape, seed: int) -> Trial:
    settings = Settings(*shape, seed=seed)
    first = Random(seed).randrange(settings.cells)
    start = process_time()
    try:
        deal_no_guess(settings, first)
    except CannotDeal:
        return process_time() - start, False
    return process_time() - start, True


def toollib(shape: Shape, seed: int) -> Trial:
    row, col = divmod(Random(seed).randrange(shape[0] * shape[1]), shape[1])
    start = process_time()
    _, dealt = ms_toollib.laymine_solvable_adjust(*shape, row, col)
    return process_time() - start, dealt


def tatham(shape: Shape, seed: int) -> Trial:
    def seconds(board: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [str(MINES), "--generate", "1", f"{board}#{seed}"]
        subprocess.run(command, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    rows, cols, mines = shape
    return seconds(f"{cols}x{rows}n{mines}") - seconds("4x4n1"), True


def report(shape: Shape, name: str, trials: list[Trial]) -> float:
    times = [1000 * seconds for seconds, _ in trials]
    dealt = sum(success for _, success in trials)
    print(
        f"{'{}x{}/{}'.format(*shape):14}{name:12}median {median(times):7.1f} ms,"
        f" most {max(times):7.1f} ms, dealt {dealt} of {len(trials)}"
    )
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    deals = parser.parse_args().deals
    if MINES is None:
        parser.error("sgt-mines was not found: install sgt-puzzles")
    dealers = {"ours": ours, "ms-toollib": toollib, "sgt-mines": tatham}
    for shape in COMPARED:
        trials: dict[str, list[Trial]] = {name: [] for name in dealers}
        for seed in range(deals):  # in turns, so that a busy spell slows all three alike
            for name, dealer in dealers.items():
                trials[name].append(dealer(shape, seed))
        own, *peers = (report(shape, name, trials[name]) for name in dealers)
        print(f"{'':14}the faster peer takes {min(peers) / own:.1f} times as long")
    for shape in ALONE:
        report(shape, "ours", [ours(shape, seed) for seed in range(max(deals // 10, 1))])


if __name__ == "__main__":
    main()
