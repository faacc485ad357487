"""Play seeded games with `best_move`, or compare it with other weights on the same boards."""

import argparse
import json
from ast import literal_eval
from copy import copy
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from math import sqrt
from multiprocessing import Pool
from pathlib import Path
from statistics import quantiles
from time import process_time
from unittest.mock import patch

from benchmarks.positions import QuickGame
from minesweeper.engine.position import Position
from minesweeper.engine.settings import PRESETS
from minesweeper.solver import guessing
from minesweeper.solver.guessing import best_move

BATCH = 500
EARLY = 3  # positions with this few open cells recur, so their moves are remembered
Z_95 = 1.96
BOARDS = {name: partial(QuickGame, *settings.shape) for name, settings in PRESETS.items()}
BOARDS["expert-opening"] = partial(BOARDS["expert"], first=3 * 30 + 3, first_click="opening")


@dataclass
class Batch:
    first_seed: int
    wins: int = 0
    gained: int = 0  # games that only the other weights won
    lost: int = 0
    guess_ms: list[float] = field(default_factory=list)  # CPU time of each guess worked out


class Policy:
    """`best_move`, with the constants of `guessing` that `changes` gives as NAME=VALUE."""

    def __init__(self, *changes: str) -> None:
        pairs = (change.split("=") for change in changes)
        self._constants = {name: literal_eval(value) for name, value in pairs}
        self._openings: dict[Position, int] = {}
        self.guess_ms: list[float] = []

    def move(self, position: Position) -> int:
        if position in self._openings:
            return self._openings[position]
        with patch.dict(vars(guessing), self._constants):
            start = process_time()
            cell = best_move(position)
            self.guess_ms.append(round(1000 * (process_time() - start), 1))
        if position.numbers.count(None) >= len(position.numbers) - EARLY:
            self._openings[position] = cell
        return cell


def play(game: QuickGame, *policies: Policy) -> list[bool]:
    """Whether each policy wins. They share the game until their moves first differ."""
    while True:
        game.dig_until_stuck()
        if game.won:
            return [True] * len(policies)
        cells = {policy.move(game.position) for policy in policies}
        if len(cells) > 1:
            return [won for policy in policies for won in play(copy(game), policy)]
        if cells <= game.mines:
            return [False] * len(policies)
        game.dig(cells)


_policy = cache(Policy)  # one for each process, so that its openings outlast a batch


def play_batch(board: str, against: list[str], first_seed: int) -> Batch:
    policies = [_policy(), _policy(*against)] if against else [_policy()]
    batch = Batch(first_seed)
    policies[0].guess_ms = batch.guess_ms
    for seed in range(first_seed, first_seed + BATCH):
        results = play(BOARDS[board](seed), *policies)
        batch.wins += results[0]
        batch.gained += results[-1] > results[0]
        batch.lost += results[-1] < results[0]
    return batch


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    centre = wins + Z_95**2 / 2
    margin = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return (centre - margin) / (games + Z_95**2), (centre + margin) / (games + Z_95**2)


def summary(batches: list[Batch]) -> str:
    games, wins = BATCH * len(batches), sum(batch.wins for batch in batches)
    low, high = wilson_interval(wins, games)
    times = [ms for batch in batches for ms in batch.guess_ms]
    centiles = quantiles(times, n=100)
    return (
        f"won {wins:,} of {games:,}: {wins / games:.2%} (95% interval {low:.2%} to {high:.2%}); "
        f"{len(times):,} guesses timed: median {centiles[49]:.0f} ms, "
        f"p99 {centiles[98]:.0f} ms, slowest {max(times):.0f} ms"
    )


def comparison(batches: list[Batch]) -> str:
    gained, lost = sum(it.gained for it in batches), sum(it.lost for it in batches)
    point = BATCH * len(batches) / 100
    return (
        f"the other weights gained {gained:,} games and lost {lost:,}: "
        f"{(gained - lost) / point:+.2f} points, ± {Z_95 * sqrt(gained + lost) / point:.2f} at 95%"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--board", choices=BOARDS, default="expert")
    parser.add_argument("--games", type=int, default=200_000, help=f"played in batches of {BATCH}")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--against", nargs="+", default=[], metavar="NAME=VALUE")
    parser.add_argument("--log", type=Path, help="keeps each batch, so that a run can be resumed")
    args = parser.parse_args()
    if unknown := {change.partition("=")[0] for change in args.against} - vars(guessing).keys():
        parser.error(f"guessing.py has no {', '.join(unknown)}")

    seeds = set(range(args.first_seed, args.first_seed + args.games, BATCH))
    lines = args.log.read_text("utf-8").splitlines() if args.log and args.log.exists() else []
    logged = (Batch(**json.loads(line)) for line in lines)
    batches = [batch for batch in logged if batch.first_seed in seeds]
    left = sorted(seeds - {batch.first_seed for batch in batches})
    with Pool() as pool:
        for batch in pool.imap(partial(play_batch, args.board, args.against), left):
            batches.append(batch)
            if args.log:
                with args.log.open("a", encoding="utf-8") as log:
                    print(json.dumps(asdict(batch)), file=log)
            print(f"{BATCH * len(batches):,} games", end="\r", flush=True)
    print(summary(batches))
    if args.against:
        print(comparison(batches))


if __name__ == "__main__":
    main()
