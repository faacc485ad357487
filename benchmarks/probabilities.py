"""Time `analyse` beside ms-toollib (Rust) on the same mid-game positions."""

import argparse
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from statistics import median
from time import process_time

import ms_toollib

from benchmarks.positions import mid_game, scattered
from minesweeper.engine.position import Position
from minesweeper.solver.odds import analyse

# Rows, columns, mines, positions, and runs of each.
WORKLOADS = [(16, 30, 99, 300, 3), (100, 100, 2000, 15, 2)]
PEER_HIDDEN = 10


def peer_board(position: Position) -> list[list[int]]:
    cells = [PEER_HIDDEN if number is None else number for number in position.numbers]
    return [cells[start : start + position.cols] for start in range(0, len(cells), position.cols)]


def milliseconds(work: Callable[[], object], runs: int) -> list[float]:
    times = []
    for _ in range(runs):
        start = process_time()
        work()
        times.append(1000 * (process_time() - start))
    return times


def compare(first_seed: int) -> None:
    for rows, cols, mines, count, runs in WORKLOADS:
        ours, theirs, exact = [], [], 0
        for seed in range(first_seed, first_seed + count):
            position = mid_game(rows, cols, mines, seed)
            peer = partial(ms_toollib.cal_probability_onboard, peer_board(position), mines)
            ours.append(milliseconds(partial(analyse, position), runs))
            theirs.append(milliseconds(peer, runs))
            exact += analyse(position).exact
        print(f"{rows}x{cols}/{mines}, {count} positions, {exact} exact")
        for name, pick in (f"quickest of {runs}", min), ("first run", itemgetter(0)):
            own, other = list(map(pick, ours)), list(map(pick, theirs))
            print(
                f"  {name}: median {median(own):.2f} ms against {median(other):.2f} ms, "
                f"{median(other) / median(own):.1f} times faster; "
                f"slowest {max(own):.1f} ms against {max(other):.1f} ms"
            )


def stress() -> None:
    """Scattered clues, which blow up any exact method. The peer is not asked."""
    positions = [
        scattered(100, 100, mines, digs, seed=0)
        for mines in (2000, 3500, 5000)
        for digs in (500, 1000, 1500, 2000, 3000)
    ]
    slowest = max(milliseconds(partial(analyse, position), runs=1)[0] for position in positions)
    print(f"scattered clues on 100x100, {len(positions)} positions: slowest {slowest:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    compare(parser.parse_args().first_seed)
    stress()
