"""CPU time to deal each level on each preset, beside a plain no-guess deal in the same run."""

import argparse
from dataclasses import replace
from random import Random
from statistics import median
from time import process_time

from minesweeper import InputError, Settings, deal
from minesweeper.engine.settings import LEVELS, PRESETS


def timed(settings: Settings, boards: int) -> tuple[list[float], int]:
    """Milliseconds for each deal, from a random first cell, and how many were refused."""
    times, refused = [], 0
    for seed in range(boards):
        start = process_time()
        try:
            deal(replace(settings, seed=seed), Random(seed).randrange(settings.cells))
        except InputError:
            refused += 1
        times.append(1000 * (process_time() - start))
    return times, refused


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=40)
    boards = parser.parse_args().boards
    for preset in PRESETS.values():
        plain = median(timed(replace(preset, no_guess=True), boards)[0])
        for level in LEVELS:
            times, refused = timed(settings := replace(preset, level=level), boards)
            print(
                f"{settings.board_type:20} median {median(times):6.1f} ms"
                f" ({median(times) / plain:5.1f} times plain), most {max(times):6.0f} ms,"
                f" {refused} of {boards} refused"
            )


if __name__ == "__main__":
    main()
