"""CPU time to deal each level on each preset, beside a plain no-guess deal in the same run."""

import argparse
from dataclasses import replace
from random import Random
from statistics import median
from time import process_time

from minesweeper import InputError, Settings, deal
from minesweeper.engine.settings import LEVELS, PRESETS

CUSTOM = [Settings(8, 8, 10), Settings(16, 16, 20), Settings(30, 30), Settings(100, 100, 2000)]


def timed(settings: Settings, boards: int, seeded: bool) -> tuple[list[float], int]:
    """Milliseconds for each deal, from a random first cell, and how many were refused."""
    times, refused = [], 0
    for seed in range(boards):
        first = Random(seed).randrange(settings.cells)
        start = process_time()
        try:
            deal(replace(settings, seed=seed if seeded else None), first)
        except InputError:
            refused += 1
        times.append(1000 * (process_time() - start))
    return times, refused


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=40)
    parser.add_argument("--seeded", action="store_true", help="a seed takes a slower search first")
    parser.add_argument("--custom", action="store_true", help="other sizes than the presets")
    args = parser.parse_args()
    for board in CUSTOM if args.custom else PRESETS.values():
        plain = median(timed(replace(board, no_guess=True), args.boards, args.seeded)[0])
        for level in LEVELS:
            settings = replace(board, level=level)
            times, refused = timed(settings, args.boards, args.seeded)
            print(
                f"{settings.board_type:20} median {median(times):6.1f} ms"
                f" ({median(times) / plain:6.1f} times plain), most {max(times):6.0f} ms,"
                f" {refused} of {args.boards} refused"
            )


if __name__ == "__main__":
    main()
