"""`fewest_clicks` beside ms-toollib's best of 100 greedy tries (Rust), on the same boards."""

from random import Random
from statistics import mean
from time import process_time

import ms_toollib

from minesweeper.engine.textboard import Layout
from minesweeper.solver.clicks import short_solution

# Rows, columns, mines and boards.
WORKLOADS = [(9, 9, 10, 2000), (16, 16, 40, 50), (16, 30, 99, 100), (100, 100, 2000, 3)]
WORKLOADS += [(30, 30, 200, 10), (100, 100, 500, 3), (100, 100, 6000, 3)]
FIRST_SEED = 1_000  # lower ones were used for tuning


def compare(rows: int, cols: int, mines: int, boards: int) -> None:
    ours, theirs, exact, seconds, their_seconds = [], [], 0, [], 0.0
    for seed in range(FIRST_SEED, FIRST_SEED + boards):
        layout = Layout(rows, cols, frozenset(Random(seed).sample(range(rows * cols), mines)))
        marked = [[-(mark == "*") for mark in row] for row in str(layout).splitlines()]
        board = ms_toollib.cal_board_numbers(marked)
        start = process_time()
        solution = short_solution(layout)
        seconds.append(process_time() - start)
        theirs.append(ms_toollib.cal_rzini(board, 100))
        their_seconds += process_time() - start - seconds[-1]
        ours.append(len(solution.clicks))
        exact += solution.exact
    longer = sum(a > b for a, b in zip(ours, theirs, strict=True))
    print(
        f"{rows}x{cols}/{mines}, {boards} boards, {exact} exact: {mean(ours):.2f} clicks against "
        f"{mean(theirs):.2f}, more on {longer}; {mean(seconds):.3f} s (slowest {max(seconds):.2f}),"
        f" {sum(seconds) / their_seconds:.1f} times as long",
        flush=True,
    )


if __name__ == "__main__":
    for workload in WORKLOADS:
        compare(*workload)
